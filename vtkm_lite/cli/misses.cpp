#include "vtkm_lite/cli/misses.hpp"
#include "vtkm_lite/detail/format.hpp"

#include <algorithm>
#include <cmath>

namespace vtkm_lite::cli {

double close_distance(const Box& bounds) {
  if (bounds.low.x > bounds.high.x) return 0;
  const Vec3<double> size = bounds.high - bounds.low;
  return 0.01 * std::hypot(size.x, size.y, size.z);
}

Misses::Misses(Span<const std::int8_t> found, const std::function<Vec3<double>(Id)>& position)
    : queries_(static_cast<Id>(found.size())) {
  constexpr Id kMostMeasured = 1000;
  const std::string_view marks(reinterpret_cast<const char*>(found.data()), found.size());
  const std::size_t first = marks.find('\0');
  if (first == std::string_view::npos) return;
  count_ = static_cast<Id>(std::ranges::count(marks.substr(first), '\0'));
  const Id stride = (count_ - 1) / kMostMeasured + 1;
  Id wait = 0;
  for (std::size_t query = first; query < marks.size(); ++query) {
    if (marks[query] != 0 || wait-- > 0) continue;
    sample_.push_back(position(static_cast<Id>(query)));
    wait = stride - 1;
  }
}

std::string Misses::describe(std::string_view noun, const Distances& distances) const {
  std::string text = fmt::format("{} of {} {} {} outside the mesh", count_, queries_, noun,
                                 count_ == 1 ? "is" : "are");
  Id close = 0;
  double farthest = 0;
  for (const double distance : distances) {
    if (!std::isfinite(distance)) continue;
    ++close;
    farthest = (std::max)(farthest, distance);
  }
  if (close == 0) return text;
  const std::string which = std::ssize(distances) < count_ ? "some" : std::to_string(close);
  // Printing two digits can round down by 5%, and the advice must still reach the farthest point.
  return fmt::format("{}; --tolerance {:.2g} would give {} of them the nearest cell", text,
                     farthest * 1.06, which);
}

}  // namespace vtkm_lite::cli

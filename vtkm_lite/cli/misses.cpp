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

Misses::Misses(Id queries, const std::function<bool(Id)>& missed,
               const std::function<Vec3<double>(Id)>& position)
    : queries_(queries) {
  constexpr Id kMostMeasured = 1000;
  for (Id query = 0; query < queries; ++query) count_ += missed(query) ? 1 : 0;
  const Id stride = (count_ - 1) / kMostMeasured + 1;
  for (Id query = 0, seen = 0; seen < count_; ++query) {
    if (missed(query) && seen++ % stride == 0) sample_.push_back(position(query));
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

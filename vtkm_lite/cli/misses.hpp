#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "locators/vec.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::cli {

/// The distance of each point from the input's cells, or infinity beyond `close_distance`.
using Distances = std::vector<double>;

/// The distance within which a point outside a mesh was probably meant to be on it.
[[nodiscard]] double close_distance(const Box& bounds);

/// The queries of a run that lie in no cell.
class Misses {
 public:
  Misses() = default;
  /// `found` is 0 for each query that missed, and `position` takes the number of one.
  Misses(Span<const std::int8_t> found, const std::function<Vec3<double>(Id)>& position);

  [[nodiscard]] bool any() const { return count_ > 0; }
  /// The positions of the misses. Of more than 1,000, an evenly spaced subset, so that measuring
  /// their distances stays quick.
  [[nodiscard]] const std::vector<Vec3<double>>& sample() const { return sample_; }
  /// Says how many there are, and names `--tolerance` if some of the sample are close. `distances`
  /// are those of the sample, or none; `noun` is such as "points".
  [[nodiscard]] std::string describe(std::string_view noun, const Distances& distances) const;

 private:
  Id queries_ = 0;
  Id count_ = 0;
  std::vector<Vec3<double>> sample_;
};

}  // namespace vtkm_lite::cli

#pragma once

#include <optional>

#include "vtkm_lite/cli/arguments.hpp"
#include "vtkm_lite/filters/slice.hpp"

namespace vtkm_lite::cli {

/// A plane as users write it: `y` for the middle of that axis, `y=0.5`, or `X,Y,Z:NX,NY,NZ` for a
/// point and a normal.
class PlaneArgument {
 public:
  PlaneArgument(const Arguments& arguments, const std::string& option);

  [[nodiscard]] const Vec3<double>& normal() const { return normal_; }
  [[nodiscard]] SlicePlane within(const Box& bounds) const {
    return {point_.value_or(bounds.low * 0.5 + bounds.high * 0.5), normal_};
  }

 private:
  std::optional<Vec3<double>> point_;
  Vec3<double> normal_{0, 0, 0};
};

}  // namespace vtkm_lite::cli

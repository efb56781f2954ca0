#pragma once

// The linear or logarithmic scale of a colour table.

#include <cmath>

#include "virtuals/portable.hpp"

namespace vtkm_lite::detail {

/// Places numbers along a colour table, whose range runs from position 0 to position 1.
class ValueScale {
 public:
  ValueScale(double low, double high, bool logarithmic)
      : logarithmic_(logarithmic), low_(spread(low)), high_(spread(high)) {}

  /// On a log scale, zero and negative numbers are below the range.
  [[nodiscard]] VTKM_LITE_HD double position(double value) const {
    const double offset = spread(logarithmic_ && value < 0 ? 0 : value) - low_;
    return offset == 0 ? 0 : offset / (high_ - low_);
  }

  [[nodiscard]] double value(double position) const {
    const double spread_value = std::lerp(low_, high_, position);
    return logarithmic_ ? std::exp(spread_value) : 2 * spread_value;
  }

 private:
  // Linear values are halved, so that the difference of two cannot overflow.
  [[nodiscard]] VTKM_LITE_HD double spread(double value) const {
    return logarithmic_ ? std::log(value) : value / 2;
  }

  bool logarithmic_;
  double low_;
  double high_;
  VTKM_LITE_MEMBERS(logarithmic_, low_, high_)
};

}  // namespace vtkm_lite::detail

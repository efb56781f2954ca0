#pragma once

// Evaluates a colour table on a device, in batches or from a user's kernel.

#include <memory>
#include <vector>

#include "virtuals/device.hpp"
#include "vtkm_lite/rendering/detail/color/color_function.hpp"

namespace vtkm_lite {

/// What a kernel needs of a `ColorMap`, which must outlive it.
class ColorMapView {
 public:
  [[nodiscard]] VTKM_LITE_HD Color operator()(double value) const { return (*function_)(value); }

 private:
  friend class ColorMap;
  explicit ColorMapView(const detail::ColorFunction* function) : function_(function) {}

  const detail::ColorFunction* function_;
  VTKM_LITE_MEMBERS(function_)
};

/// A `ColorTable`, constructed on a device. Copies share it.
class ColorMap {
 public:
  /// Throws if the table is not valid.
  ColorMap(const Device& device, const ColorTable& table);

  [[nodiscard]] ColorMapView view() const;
  /// The colour of each value. The values may be in host or device memory.
  [[nodiscard]] std::vector<Color> map(Span<const double> values) const;
  /// A look-up table: colours at even steps of the scale, with both ends of the range.
  [[nodiscard]] std::vector<Color> sample(Id count) const;

 private:
  struct Storage;
  std::shared_ptr<const Storage> storage_;
};

}  // namespace vtkm_lite

#include "vtkm_lite/rendering/color_map.hpp"

#include <string>

#include "virtuals/array.hpp"
#include "virtuals/device_object.hpp"

namespace vtkm_lite {
namespace {

/// The control points on the device, with each value replaced by its position on the scale.
template <class Point>
Array<Point> positioned(const Device& device, std::vector<Point> points,
                        const detail::ValueScale& scale) {
  // A range of no width would put points at infinity.
  for (Point& point : points)
    point.value = internal::clamped(scale.position(point.value), -1e9, 1e9);
  return Array<Point>(std::move(points)).on(device);
}

/// Maps each value to a colour. If `values` is empty, it samples the range evenly instead.
struct MapColors {
  const detail::ColorFunction* function;
  Span<const double> values;
  Span<Color> colors;

  VTKM_LITE_HD void operator()(Id i) const {
    const auto last = static_cast<double>(colors.size() - 1);
    colors[i] = values.empty() ? function->at(last == 0 ? 0.5 : i / last) : (*function)(values[i]);
  }
};

}  // namespace

struct ColorMap::Storage {
  Device device;
  Array<ColorPoint> colors;
  Array<OpacityPoint> opacities;
  DeviceObject<detail::ColorFunction> function;

  [[nodiscard]] std::vector<Color> evaluate(Span<const double> values, Id count) const {
    Buffer<Color> results(device, static_cast<std::size_t>(count));
    launch(device, "map colours", count, MapColors{function.get(), values, results.span()});
    return results.to_host();
  }
};

ColorMap::ColorMap(const Device& device, const ColorTable& table) {
  const ValueRange range = table.range();
  const detail::ValueScale scale(range.low, range.high, table.log_scale);
  const Array<ColorPoint> colors = positioned(device, table.colors, scale);
  const Array<OpacityPoint> opacities = positioned(device, table.opacities, scale);
  const detail::ColorControls controls{scale,
                                       colors.span(),
                                       opacities.span(),
                                       table.nan,
                                       table.below.value_or(table.colors.front().color),
                                       table.above.value_or(table.colors.back().color)};
  storage_ = std::make_shared<const Storage>(
      Storage{device, colors, opacities,
              DeviceObject<detail::ColorFunction>(device, table.space, controls)});
}

ColorMapView ColorMap::view() const { return ColorMapView(storage_->function.get()); }

std::vector<Color> ColorMap::map(Span<const double> values) const {
  if (values.size() > 0x7FFFFFFF) throw Error("too many values to map to colours at once");
  const Array<double> readable = Array<double>(values).on(storage_->device);
  return storage_->evaluate(readable.span(), static_cast<Id>(values.size()));
}

std::vector<Color> ColorMap::sample(Id count) const {
  if (count < 1)
    throw Error("a look-up table needs 1 colour or more, not " + std::to_string(count));
  return storage_->evaluate({}, count);
}

}  // namespace vtkm_lite

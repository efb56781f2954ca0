#include "vtkm_lite/rendering/actor.hpp"

#include <algorithm>
#include <cmath>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/seams.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/rendering/color_map.hpp"
#include "vtkm_lite/rendering/detail/actor_data.hpp"
#include "vtkm_lite/rendering/detail/color/colors.hpp"
#include "vtkm_lite/rendering/detail/field_choice.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// The number that each point or cell is coloured by, in host memory: a scalar field, one
/// component, or a magnitude.
class ScalarField {
 public:
  ScalarField(const Device& host, const DataSet& data, const std::string& name) : host_(host) {
    const FieldChoice choice = find_field(data, name);
    const Field& field = choice.field != nullptr ? *choice.field : data.field(name);
    if (choice.component >= field.components) {
      fail("field {} has the components 0 to {}, and no {}", excerpt(field.name),
           field.components - 1, choice.component);
    }
    on_points_ = field.association == Association::point;
    if (!on_points_) ghosts_ = data.mesh().ghosts().on(host);
    const Array<double> all = convert<double>(host, values_on(host, field.values));
    values_ = field.components == 1 ? all : reduced(all, field.components, choice.component);
  }

  [[nodiscard]] std::optional<ValueRange> range(bool positive) const {
    ValueRange found{kInfinity, -kInfinity};
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const double value = values_[i];
      if (!std::isfinite(value) || (positive && value <= 0)) continue;
      if (!ghosts_.empty() && (ghosts_[i] & kAbsentGhosts) != 0) continue;
      found = {lesser(found.low, value), greater(found.high, value)};
    }
    return found.low <= found.high ? std::optional(found) : std::nullopt;
  }

  [[nodiscard]] Scalars scalars(const ColorTable& table) const {
    const ValueRange ends = table.range();
    const ValueScale scale(ends.low, ends.high, table.log_scale);
    Buffer<float> result(host_, values_.size());
    for_each_range(host_, result.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        result.data()[i] = scalar_at(scale.position(values_[i]));
    });
    return {std::move(result), on_points_};
  }

 private:
  [[nodiscard]] Array<double> reduced(const Array<double>& all, int components,
                                      int component) const {
    Buffer<double> result(host_, all.size() / components);
    for_each_range(host_, result.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Span<const double> tuple = all.span().subspan(i * components, components);
        result.data()[i] = component < 0 ? magnitude(tuple) : tuple[component];
      }
    });
    return result;
  }

  static double magnitude(Span<const double> tuple) {
    double sum = 0;
    for (const double value : tuple) sum += value * value;
    if (std::isnormal(sum) || std::isnan(sum)) return std::sqrt(sum);
    double length = 0;
    for (const double value : tuple) length = std::hypot(length, value);
    return length;
  }

  Device host_;
  Array<double> values_;
  Array<std::uint8_t> ghosts_;
  bool on_points_;
};

/// Widens a range of one value, so that a constant field gets the middle colour of the table.
ValueRange with_width(const ValueRange& range, bool log_scale) {
  if (range.low != range.high) return range;
  const double value = range.low;
  constexpr double kMost = (std::numeric_limits<double>::max)();
  if (log_scale) return {value / 10, lesser(kMost, value * 10)};
  const double margin = std::isnormal(value) ? absolute(value) / 2 : 1;
  return {greater(-kMost, value - margin), lesser(kMost, value + margin)};
}

void check_style(const Style& style) {
  for (const double size : {style.line_width, style.point_size}) {
    if (!(size > 0 && size <= 256))
      fail("lines and points must be wider than 0 and at most 256 pixels, not {}", size);
  }
  const double distance = style.opacity_distance.value_or(1);
  if (!(distance > 0 && distance < kInfinity))
    fail("the opacity distance must be a length above 0, not {}", distance);
  if (style.color) check_color(*style.color, "the colour");
}

/// Rescales the style's colour table to the field's range, and returns the field as palette
/// scalars.
Scalars color_by_field(const Device& host, const DataSet& data, Style& style) {
  const ScalarField field(host, data, style.field);
  style.log_scale |= style.colors.log_scale;
  if (!style.range) style.range = field.range(style.log_scale);
  if (!style.range && style.log_scale && field.range(false))
    fail("a log scale needs values above 0, and field {} has none", excerpt(style.field));
  const ValueRange range =
      style.range.value_or(style.log_scale ? ValueRange{1, 10} : ValueRange{0, 1});
  style.colors = style.colors.rescaled(with_width(range, style.log_scale), style.log_scale);
  return field.scalars(style.colors);
}

void color_plainly(Style& style, bool only_lines) {
  const Color color =
      style.color.value_or(only_lines ? Color{0.15F, 0.17F, 0.2F} : Color{0.72F, 0.75F, 0.8F});
  style.colors = {{{0, color}, {1, color}}};
  if (color.opacity < 1)
    style.colors = {{{0, {color.red, color.green, color.blue}}}, {}, {{0, color.opacity}}};
}

}  // namespace

FieldChoice find_field(const DataSet& data, const std::string& name) {
  const auto named = [&](std::string_view text) -> const Field* {
    try {
      return &data.field(text);
    } catch (const Error&) {
      return nullptr;
    }
  };
  const std::size_t colon = name.rfind(':');
  if (const Field* field = named(name); field != nullptr || colon == std::string::npos)
    return {field};
  const std::int64_t component = parse_integer(name.substr(colon + 1)).value_or(-1);
  if (component < 0 || component > (std::numeric_limits<int>::max)()) return {};
  return {named(name.substr(0, colon)), static_cast<int>(component)};
}

std::vector<Color> sample_bins(const Device& device, const ColorTable& table) {
  const ColorMap map(device, table);
  const std::vector<Color> fine = map.sample(2 * kBins + 1);
  const std::vector<Color> outside = map.map(std::vector{-kInfinity, kInfinity});
  std::vector<Color> bins{outside.front()};
  for (int bin = 0; bin < kBins; ++bin) bins.push_back(fine[2 * bin + 1]);
  bins.push_back(outside.back());
  bins.push_back(table.nan);
  return bins;
}

Array<Vec3<double>> positions_of(const Device& host, const Mesh& mesh) {
  Buffer<Vec3<double>> points(host, static_cast<std::size_t>(mesh.point_count()));
  const MeshView view = view_of(mesh);
  for_each_range(host, points.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) points.data()[i] = view.point(static_cast<Id>(i));
  });
  return points;
}

}  // namespace detail

std::optional<ValueRange> range_of(const Device& device, const DataSet& data,
                                   const std::string& field, bool positive) {
  device.synchronize();
  return detail::ScalarField(internal::host_of(device), data, field).range(positive);
}

Actor::Actor(const Device& device, const DataSet& data, const Style& style) {
  detail::check_style(style);
  device.synchronize();
  const Device host = internal::host_of(device);
  detail::ActorData actor{device, style};
  const DataSet whole = detail::without_seams(device, data);
  Mesh mesh = whole.mesh();
  detail::Scalars scalars;
  if (style.field.empty()) {
    detail::color_plainly(actor.style,
                          style.mapper == Mapper::wireframe || detail::dimension(mesh) < 2);
  } else {
    scalars = detail::color_by_field(host, whole, actor.style);
  }
  if (mesh.cell_count() == 0 && mesh.point_count() > 0)
    mesh = detail::point_cloud(host, detail::explicit_points(host, mesh.on(host)));

  if (style.mapper != Mapper::volume || detail::dimension(mesh) < 3 ||
      !detail::prepare_volume(actor, mesh, scalars)) {
    detail::prepare_surface(actor, mesh, scalars);
  }
  data_ = std::make_shared<const detail::ActorData>(std::move(actor));
}

Box Actor::bounds() const { return data_->bounds; }

const ColorTable& Actor::colors() const { return data_->style.colors; }

}  // namespace vtkm_lite

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "locators/geometry.hpp"
#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/cli/plane_argument.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/rendering/canvas.hpp"
#include "vtkm_lite/rendering/color_bar.hpp"
#include "vtkm_lite/rendering/detail/camera_axes.hpp"
#include "vtkm_lite/rendering/detail/color/colors.hpp"
#include "vtkm_lite/rendering/detail/field_choice.hpp"
#include "vtkm_lite/rendering/detail/image_checks.hpp"

namespace vtkm_lite::cli {
namespace {

/// In the order of `Mapper`.
constexpr const char* kMapperChoices = "surface|quads|wireframe|volume";

/// Runs a library check on an option's value, and turns its error into a `UsageError`.
template <class Work>
auto as_usage(std::string_view option, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw UsageError(fmt::format("{}: {}", option, error.what()));
  }
}

std::array<Id, 2> size_of(const Invocation& call) {
  if (!call.has("--size")) return {1280, 960};
  const std::string text = detail::lower_case(call.text("--size"));
  const std::vector<std::string_view> parts =
      detail::split(text, text.find(',') < text.size() ? ',' : 'x');
  std::array<Id, 2> size{};
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t side =
        parts.size() == 2 ? detail::parse_integer(detail::trim(parts[i])).value_or(0) : 0;
    if (side < 1 || side > detail::kMostPixelsAlong)
      call.refuse("--size", fmt::format("WxH, each from 1 to {} pixels", detail::kMostPixelsAlong));
    size.at(i) = static_cast<Id>(side);
  }
  return size;
}

std::optional<Color> color_of(const Invocation& call, std::string_view option) {
  if (!call.has(option)) return std::nullopt;
  std::string text = detail::lower_case(detail::trim(call.text(option)));
  if (text == "white" || text == "black") text = text == "white" ? "ffffff" : "000000";
  if (text == "transparent" && option == "--background") text = "00000000";
  if (const auto color = detail::parse_hex_color(text.substr(text.starts_with('#') ? 1 : 0)))
    return color;
  call.refuse(option, "white, black, or hexadecimal RRGGBB such as 20242c");
}

/// Whether the library's dark lines would be lost against the background.
bool is_dark(const Invocation& call) {
  const Color back = color_of(call, "--background").value_or(Color{1, 1, 1});
  return back.opacity > 0.5F && back.red + back.green + back.blue < 1.2F;
}

std::vector<Mapper> mappers_of(const Invocation& call, std::size_t inputs) {
  if (!call.has("--mapper")) return std::vector(inputs, Mapper::surface);
  std::vector<Mapper> mappers;
  for (const std::string_view word : detail::split(call.text("--mapper"), ',')) {
    const Arguments one({{"--mapper", {std::string(detail::trim(word))}}});
    mappers.push_back(static_cast<Mapper>(one.choice("--mapper", kMapperChoices)));
  }
  if (mappers.size() == 1) mappers.resize(inputs, Mapper(mappers.front()));
  if (inputs != 1 && mappers.size() != inputs)
    call.refuse("--mapper", fmt::format("one mapper, or one for each of the {} inputs", inputs));
  return mappers;
}

ColorTable colors_of(const Invocation& call) {
  const ColorsArgument colors(call.has("--colors") ? call.text("--colors") : "viridis");
  ColorTable table = colors.file.empty()
                         ? as_usage("--colors", [&] { return ColorTable::preset(colors.name); })
                         : ColorTable::read(colors.file, colors.name);
  if (!call.has("--opacity")) return table;
  const std::vector<double> opacities = numbers_in(call.text("--opacity"));
  if (opacities.empty() || std::ranges::any_of(opacities, [](double a) { return a < 0 || a > 1; }))
    call.refuse("--opacity", "opacities from 0 to 1, such as 0,0.1,0.8");
  table = table.rescaled({0, 1});
  table.opacities.clear();
  const auto last = static_cast<double>((std::max<std::size_t>)(1, opacities.size() - 1));
  for (const double opacity : opacities)
    table.opacities.push_back({static_cast<double>(table.opacities.size()) / last, opacity});
  return table;
}

/// What the inputs' styles share.
Style style_of(const Invocation& call, Id height) {
  if (call.has("--color") && call.has("--field"))
    throw UsageError("--color draws without a field, so it cannot go with --field");
  Style style{.colors = colors_of(call),
              .log_scale = call.has("--log"),
              .color = color_of(call, "--color")};
  if (call.has("--range")) {
    const std::vector<double> ends = numbers_in(call.text("--range"));
    if (ends.size() != 2 || ends[0] >= ends[1])
      call.refuse("--range", "two numbers LOW,HIGH, the lower first");
    if (style.log_scale && ends[0] <= 0) call.refuse("--range", "numbers above 0 for --log");
    style.range = ValueRange{ends[0], ends[1]};
  }
  const auto positive = [&](const char* option, double absent, double most) {
    const double value = call.has(option) ? call.number(option) : absent;
    if (value > 0 && value <= most) return value;
    call.refuse(option, most < internal::kInfinity
                            ? fmt::format("a size above 0 and up to {}", most)
                            : "a length above 0");
  };
  const double zoom = (std::max)(0.75, height / 960.0);
  style.line_width = positive("--line-width", style.line_width * zoom, 256);
  style.point_size = positive("--point-size", style.point_size * zoom, 256);
  if (call.has("--opacity-distance"))
    style.opacity_distance = positive("--opacity-distance", 1, internal::kInfinity);
  return style;
}

/// A flat scene is seen from the front, and any other from above a corner.
Camera camera_of(const Invocation& call, const Box& bounds, double aspect, double margin) {
  Camera camera{.up = {0, 0, 1}, .parallel = call.has("--parallel")};
  if (call.has("--view-angle")) camera.view_angle = call.number("--view-angle");
  const bool empty = internal::is_empty(bounds);
  const Vec3<double> half = empty ? Vec3<double>{1, 1, 1} : bounds.high * 0.5 - bounds.low * 0.5;
  const double flat = 1e-6 * internal::largest(half);
  const bool angled = call.has("--azimuth") || call.has("--elevation");
  double azimuth = -55;
  double elevation = 25;
  if (!angled && (half.x <= flat || half.y <= flat || half.z <= flat)) {
    azimuth = half.z > flat && half.x <= flat ? 0 : -90;
    elevation = half.z <= flat ? 90 : 0;
  }
  if (!angled && call.has("--slice")) {
    Vec3<double> normal = PlaneArgument(call, "--slice").normal();
    // From the side on which the axes run to the right and up, as for a flat scene.
    if (normal.x == 0 && normal.z == 0) normal.y = -1;
    const double level = std::hypot(normal.x, normal.y);
    azimuth = level == 0 ? -90 : std::atan2(normal.y, normal.x) * 180 / std::numbers::pi;
    elevation = std::atan2(normal.z, level) * 180 / std::numbers::pi;
  }
  if (call.has("--azimuth")) azimuth = call.number("--azimuth");
  if (call.has("--elevation")) elevation = call.number("--elevation");
  azimuth = std::fmod(azimuth, 360) * std::numbers::pi / 180;
  elevation = std::fmod(elevation, 360) * std::numbers::pi / 180;
  const Vec3<double> level{std::cos(azimuth), std::sin(azimuth), 0};
  camera.position = level * std::cos(elevation) + Vec3<double>{0, 0, std::sin(elevation)};
  camera.up = level * -std::sin(elevation) + Vec3<double>{0, 0, std::cos(elevation)};

  if (call.has("--position")) {
    if (angled) throw UsageError("--position cannot go with --azimuth or --elevation");
    camera.position = call.point("--position");
    camera.target = empty ? camera.position + Vec3<double>{0, 1, 0} : bounds.low + half;
    if (call.has("--target")) camera.target = call.point("--target");
    const Vec3<double> sight = internal::absolute(camera.target - camera.position);
    camera.up = (std::max)(sight.x, sight.y) <= 1e-6 * sight.z ? Vec3<double>{0, 1, 0}
                                                               : Vec3<double>{0, 0, 1};
  }
  if (call.has("--up")) camera.up = call.point("--up");
  as_usage("the camera", [&] { return detail::axes_of(camera); });
  if (!call.has("--position")) {
    camera = camera.fitted(bounds, aspect, margin);
    if (call.has("--target")) {
      camera.position = camera.position - camera.target + call.point("--target");
      camera.target = call.point("--target");
    }
  }
  const double zoom = call.has("--zoom") ? call.number("--zoom") : 1;
  if (zoom <= 0) call.refuse("--zoom", "a factor above 0");
  if (zoom != 1) camera.position = camera.target + (camera.position - camera.target) * (1 / zoom);
  return camera;
}

/// Whether a field is bookkeeping or serves a renderer, and so is no result to look at.
bool is_auxiliary(const Field& field) {
  const std::string name = detail::lower_case(field.name);
  return name.empty() || field.name.starts_with("vtk") || name == "normals" || name == "tcoords" ||
         name == kCellIdField || name == "point:cell_id";
}

/// The active scalars, and then all the fields, with those of the points first.
std::vector<const Field*> fields_by_merit(const DataSet& data) {
  std::vector<const Field*> fields = {data.active(Attribute::scalars, Association::point),
                                      data.active(Attribute::scalars, Association::cell)};
  for (const Field& field : data.fields()) fields.push_back(&field);
  std::erase_if(fields,
                [](const Field* field) { return field == nullptr || is_auxiliary(*field); });
  return fields;
}

/// The field to colour by: the active scalars of a probe's output, or else the first field that
/// varies by more than rounding, or else the first field.
std::string default_field(const Device& host, const std::vector<DataSet>& inputs) {
  std::string first;
  for (const DataSet& data : inputs) {
    const Field* scalars = data.active(Attribute::scalars, Association::point);
    if (scalars != nullptr && !is_auxiliary(*scalars) &&
        data.find(kValidField, Association::point) != nullptr)
      return data.label(*scalars);
    for (const Field* field : fields_by_merit(data)) {
      std::string label = data.label(*field);
      const std::optional<ValueRange> range = range_of(host, data, label);
      if (range && range->high - range->low > 1e-6 * std::fabs(range->low)) return label;
      if (first.empty()) first = label;
    }
  }
  return first;
}

/// Gives `shared.field` to the inputs that have it, with one range for all.
std::vector<Style> styles_of(const Invocation& call, const Device& host, const Style& shared,
                             const std::vector<DataSet>& inputs,
                             const std::vector<Mapper>& mappers) {
  const std::vector<std::string> names = call.texts("INPUT");
  std::vector<Style> styles;
  std::optional<ValueRange> range = shared.range;
  for (std::size_t i = 0; i < mappers.size(); ++i) {
    Style& style = styles.emplace_back(shared);
    style.mapper = mappers[i];
    if (!style.color && is_dark(call)) style.color = Color{0.72F, 0.75F, 0.8F};
    // Edges in the colours of their own surface could not be seen.
    for (std::size_t other = 0; style.mapper == Mapper::wireframe && other < mappers.size();
         ++other) {
      if (mappers[other] == Mapper::wireframe ||
          names[other % names.size()] != names[i % names.size()])
        continue;
      style.field.clear();
      style.color.reset();
    }
    const DataSet& data = inputs[i % inputs.size()];
    if (detail::find_field(data, style.field).field == nullptr) style.field.clear();
    if (style.field.empty() || shared.range) continue;
    if (const auto own = range_of(host, data, style.field, style.log_scale)) {
      const ValueRange before = range.value_or(*own);
      range = {(std::min)(before.low, own->low), (std::max)(before.high, own->high)};
    }
  }
  for (Style& style : styles) style.range = range;
  return styles;
}

/// Applies `--cell-to-point` to the field that is drawn, and `--slice` to a solid mesh.
DataSet prepared(Invocation& call, const DataSet& data, const std::string& name, Id pixels) {
  const Field* field = name.empty() ? nullptr : detail::find_field(data, name).field;
  std::vector<std::string> labels;
  if (field != nullptr) labels.push_back(data.label(*field));
  if (!call.has("--slice") || detail::dimension(data.mesh()) < 3)
    return call.smoothed(data, labels);

  DataSet source(data.mesh());
  source.metadata() = data.metadata();
  if (field != nullptr) source.add(*field);
  // About one sample for each pixel, and no more than a picture can show.
  constexpr double kFinest = 4096;
  const double zoom = call.has("--zoom") ? (std::max)(1.0, call.number("--zoom")) : 1;
  const auto resolution = static_cast<Id>(std::clamp(pixels * zoom, 2.0, kFinest));
  const DataSet section =
      slice(call.device(), source, PlaneArgument(call, "--slice").within(data.mesh().bounds()),
            resolution, {.cell_to_point = call.has("--cell-to-point")});
  DataSet result(section.mesh());
  if (field == nullptr || field->name == kGhostField) return result;
  // The sample follows the cell ids. It gets the name that the user gave, less any component.
  Field sample = section.fields().at(1);
  sample.name =
      detail::find_field(data, name).component < 0 ? name : name.substr(0, name.rfind(':'));
  result.add(std::move(sample));
  return result;
}

void run_render(Invocation& call) {
  if (!call.has("--output")) throw UsageError("render needs -o FILE.png");
  call.require_output(".png");
  const std::array<Id, 2> size = size_of(call);
  const auto [width, height] = size;
  const std::vector<std::string> names = call.texts("INPUT");
  const std::vector<Mapper> mappers = mappers_of(call, names.size());
  Style shared = style_of(call, height);
  const bool has_volume = std::ranges::count(mappers, Mapper::volume) > 0;
  if (!has_volume && (call.has("--opacity") || call.has("--opacity-distance")))
    throw UsageError("surfaces are opaque, so an opacity needs --mapper volume");
  CanvasOptions options{has_volume ? 4 : 8};
  if (call.has("--samples")) options.samples = call.count("--samples", 0, detail::kMostSamples);
  options.background = color_of(call, "--background").value_or(options.background);
  static_cast<void>(camera_of(call, internal::empty_box(), 1, 0));  // Refuses before the work.

  if (call.has("--slice")) static_cast<void>(PlaneArgument(call, "--slice"));

  const double rays = 1.0 * width * height * options.samples;
  call.expect({.surface_rays = rays, .volume_rays = has_volume ? rays : 0});
  std::vector<DataSet> inputs = call.read_inputs_at_time();
  call.progress().stage("rendering");
  const Device host = Device::cpu(call.io().threads);
  if (!shared.color)
    shared.field = call.has("--field") ? call.text("--field") : default_field(host, inputs);
  const auto has_field = [&](const DataSet& data) {
    return detail::find_field(data, shared.field).field != nullptr;
  };
  if (call.has("--field") && std::ranges::none_of(inputs, has_field))
    detail::naming([&] { return names.front(); },
                   [&] { return inputs.front().field(shared.field); });
  const auto is_solid = [](const DataSet& data) { return detail::dimension(data.mesh()) == 3; };
  if (call.has("--slice") && std::ranges::none_of(inputs, is_solid))
    detail::fail("--slice cuts solid cells, and {} has none", names.front());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = detail::naming(
        [&] { return names[i]; },
        [&] { return prepared(call, inputs[i], shared.field, (std::max)(size[0], size[1])); });
  }

  std::vector<Actor> actors;
  Box bounds = internal::empty_box();
  std::optional<ColorTable> legend;
  std::string title = shared.field;
  for (const Style& style : styles_of(call, host, shared, inputs, mappers)) {
    const std::size_t input = actors.size() % inputs.size();
    actors.push_back(detail::naming([&] { return names[input]; },
                                    [&] { return Actor(call.device(), inputs[input], style); }));
    bounds = internal::merged(bounds, actors.back().bounds());
    if (style.field.empty() || call.has("--no-color-bar")) continue;
    legend = actors.back().colors();
    const detail::FieldChoice choice = detail::find_field(inputs[input], style.field);
    if (choice.component < 0 && choice.field->components > 1) title = shared.field + " magnitude";
  }

  Canvas canvas(call.device(), width, height, options);
  canvas.draw(camera_of(call, bounds, static_cast<double>(width) / height,
                        legend ? color_bar_margin(width, height) : 0),
              actors);
  Image image = canvas.image();
  if (legend) add_color_bar(image, *legend, call.has("--title") ? call.text("--title") : title);
  call.progress().stage("writing " + call.text("--output"));
  write(image, call.path("--output"));
}

}  // namespace

Command render_command() {
  return {
      .name = "render",
      .summary = "Draw surfaces, wireframes and volumes to a PNG",
      .run = run_render,
      .options =
          {{"--mapper", kMapperChoices, "How to draw; or a list with commas, for each input"},
           {"--field", "NAME", "What to colour by; NAME:1 is one component"},
           time_option(),
           cell_to_point_option(),
           {"--slice", "PLANE", "Draw a section of solids: y, y=0.5, or X,Y,Z:NX,NY,NZ"},
           {"--colors", "NAME|FILE.json", "A preset, or one of ParaView's; the default is viridis"},
           {"--range", "LOW,HIGH", "The ends of the colours; the default is the field's range"},
           {"--log", "", "Use a log scale"},
           {"--opacity", "A,B,...", "A volume's opacities, evenly spaced over the range"},
           {"--opacity-distance", "D", "The length of volume that has those opacities"},
           {"--color", "RRGGBB", "One colour, in place of a field"},
           {"--background", "RRGGBB", "Also white, the default, black or transparent"},
           {"--line-width", "PIXELS", "Of edges and lines"},
           {"--point-size", "PIXELS", "Of vertices"},
           {"--title", "TEXT", "Of the colour bar; the default is the field's name"},
           {"--no-color-bar", "", "Leave the colour bar out"},
           {"--size", "WxH", "In pixels; the default is 1280x960"},
           {"--samples", "N", "Rays for each pixel; the default is 8, or 4 with a volume"},
           {"--azimuth", "DEGREES", "Where the camera is, about z from the x axis"},
           {"--elevation", "DEGREES", "How far it is above the x-y plane"},
           {"--position", "X,Y,Z", "The camera's place, instead of those angles"},
           {"--target", "X,Y,Z", "The point in the middle of the picture"},
           {"--up", "X,Y,Z", "The direction that is up; the default is z"},
           {"--zoom", "FACTOR", "Move the camera this many times nearer"},
           {"--view-angle", "DEGREES", "From the bottom to the top; the default is 30"},
           {"--parallel", "", "Use parallel rays instead of perspective"}},
      .inputs = Inputs::many};
}

}  // namespace vtkm_lite::cli

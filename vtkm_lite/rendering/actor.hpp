#pragma once

// What to draw, and in what style. docs/rendering.md is the guide.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/rendering/color_table.hpp"

namespace vtkm_lite {

/// Vertices and lines look the same under each of the first three.
enum class Mapper : std::uint8_t {
  surface,    ///< Shaded external faces, with a quad as two triangles.
  quads,      ///< The same, with a quad as its bilinear patch.
  wireframe,  ///< The edges of the external faces that can be seen.
  volume,     ///< Solids that glow and absorb. A mesh without solids is drawn as `surface`.
};

struct Style {
  Mapper mapper = Mapper::surface;
  /// A field, whose magnitude counts if it has several components, or `name:1` for one of them.
  /// Without a field everything has `color`.
  std::string field{};
  ColorTable colors = ColorTable::preset("viridis");
  /// `colors` is stretched over this range, by default the field's.
  std::optional<ValueRange> range{};
  /// Whether that range is logarithmic. It also is if `colors` already has a log scale.
  bool log_scale = false;
  /// The default is a light gray, or a dark one for a mesh that shows only lines.
  std::optional<Color> color{};
  /// The distance through a volume over which a value reaches its opacity in the table. The default
  /// is in proportion to the mesh's mean thickness.
  std::optional<double> opacity_distance{};
  double line_width = 1.5;  ///< In pixels.
  double point_size = 6;    ///< In pixels.
};

/// The range of what a `Style::field` shows: its finite values, or with `positive` only those above
/// zero. It is empty if there are none.
[[nodiscard]] std::optional<ValueRange> range_of(const Device& device, const DataSet& data,
                                                 const std::string& field, bool positive = false);

namespace detail {
struct ActorData;
}

/// A data set that is ready to be drawn from any camera. It keeps what it needs in the device's
/// memory, which for a volume includes arrays that the mesh views. Copies share it.
class Actor {
 public:
  Actor(const Device& device, const DataSet& data, const Style& style = {});

  /// The bounds of what is drawn, which are empty if nothing is.
  [[nodiscard]] Box bounds() const;
  /// The table, stretched over the range, as a colour bar needs it.
  [[nodiscard]] const ColorTable& colors() const;

 private:
  friend class Canvas;
  std::shared_ptr<const detail::ActorData> data_;
};

}  // namespace vtkm_lite

// Builds the search structures of images and rectilinear meshes.

#include <optional>

#include "locators/detail/search/builder.hpp"
#include "virtuals/buffer.hpp"

namespace vtkm_lite::locators_detail {
namespace {

/// The edges of an image's cells. An axis without cells has one of unit length.
Vec3<Vec3<double>> cell_edges(const MeshView& image) {
  Vec3<Vec3<double>> edges{};
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = image.dimensions[axis] > 1 ? image.frame.spacing[axis] : 1;
    for (int row = 0; row < 3; ++row) edges[axis][row] = image.frame.direction[row][axis] * spacing;
  }
  return edges;
}

double inverse_volume(const Vec3<Vec3<double>>& edges) {
  return 1 / dot(edges.x, cross(edges.y, edges.z));
}

/// The rows of the map from positions to indices. Empty if there is no such map.
std::optional<Vec3<Vec3<double>>> inverse_of(const Vec3<Vec3<double>>& edges) {
  const double scale = inverse_volume(edges);
  const Vec3<Vec3<double>> rows{cross(edges.y, edges.z) * scale, cross(edges.z, edges.x) * scale,
                                cross(edges.x, edges.y) * scale};
  if (scale == 0 || !is_finite(rows.x + rows.y + rows.z)) return std::nullopt;
  return rows;
}

/// False, having done nothing, if the image's edges have no inverse.
bool construct_uniform(const BuildTarget& target) {
  const MeshView& mesh = target.mesh;
  const Vec3<Vec3<double>> edges = cell_edges(mesh);
  const auto rows = inverse_of(edges);
  if (!rows) return false;
  UniformGrid grid{mesh.frame.origin, *rows, {}, {}, {}, {}, 0, true};
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = greater(0, mesh.dimensions[axis] - 1);
    for (int row = 0; row < 3; ++row) {
      grid.aligned =
          grid.aligned && absolute(mesh.frame.direction[row][axis]) == (row == axis ? 1 : 0);
    }
    grid.spacing[axis] = edges[axis][axis];
    if (grid.cells[axis] > 0) size += max_norm(edges[axis]);
  }

  const Box bounds = mesh.grid_box({}, vec_cast<Id>(grid.cells));
  // The inverse loses as many digits as the axes are near to lying in one plane.
  const double skew =
      max_norm(edges.x) * max_norm(edges.y) * max_norm(edges.z) * absolute(inverse_volume(edges));
  const double noise = 0x1p-48 * greater(1.0, skew) * largest_coordinate(bounds);
  const double beyond = target.tolerance.reach_beyond(padded(bounds)) + kBoxPadding * size;
  grid.margin = kGridMargin * size;
  for (int axis = 0; axis < 3; ++axis) {
    const double rate = dot(absolute(grid.rows[axis]), splat(1.0));
    grid.doubt[axis] = (grid.margin + noise) * rate;
    grid.reach[axis] = beyond * rate + grid.doubt[axis];
    if (grid.cells[axis] > 0 && grid.doubt[axis] > 0.25) grid.aligned = false;
  }
  auto constructor = constructor_of(target, grid, nullptr, nullptr);
  constructor.image_bounds = padded(bounds);
  launch(target.device, "construct a cell locator", 1, constructor);
  return true;
}

class UniformBuilder final : public SearchBuilder {
 public:
  void rebuild(const BuildTarget& target) override { construct_uniform(target); }

  [[nodiscard]] std::size_t size_bytes() const override { return 0; }
};

/// The entries of the three axes, one after another in one array, so that a launch serves all.
struct AxisRuns {
  Vec3<Id> starts;

  static AxisRuns of(const Vec3<Id>& sizes) { return {{0, sizes.x, sizes.x + sizes.y}}; }

  [[nodiscard]] VTKM_LITE_HD int axis_of(Id index) const {
    return int{index >= starts.y} + int{index >= starts.z};
  }
};

struct CopyPlanes {
  MeshView mesh;
  AxisRuns runs;
  Span<double> planes;

  VTKM_LITE_HD void operator()(Id index) const {
    const int axis = runs.axis_of(index);
    planes[index] =
        GridAxis::sign_of(mesh, axis) * mesh.axis_value(axis, index - runs.starts[axis]);
  }
};

struct FillGuides {
  const LocatorState* state;
  AxisRuns runs;
  Span<Id> guides;

  VTKM_LITE_HD void operator()(Id index) const {
    const int axis = runs.axis_of(index);
    const Id slot = index - runs.starts[axis];
    const GridAxis& line = state->structure.unsafe_get<RectilinearGrid>().axes[axis];
    Id low = 0;
    for (Id high = line.count; low < high;) {
      const Id middle = low + (high - low) / 2;
      if (line.slot(line.planes[middle]) < slot) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    guides[index] = low;
  }
};

class RectilinearBuilder final : public SearchBuilder {
 public:
  explicit RectilinearBuilder(const BuildTarget& target)
      : slots_(lesser(target.mesh.dimensions, splat<Id>(1 << 22)) * 4),
        planes_(target.device,
                dot(vec_cast<std::size_t>(target.mesh.dimensions), splat<std::size_t>(1))),
        guides_(target.device, slots_.x + slots_.y + slots_.z + 3) {
    rebuild(target);
  }

  void rebuild(const BuildTarget& target) override {
    const Vec3<Id> counts = target.mesh.dimensions;
    const CopyPlanes copy_planes{target.mesh, AxisRuns::of(counts), planes_.span()};
    const FillGuides fill_guides{target.state, AxisRuns::of(slots_ + splat<Id>(1)), guides_.span()};
    RectilinearGrid grid{};
    for (int axis = 0; axis < 3; ++axis) {
      grid.axes[axis] = {planes_.data() + copy_planes.runs.starts[axis],
                         guides_.data() + fill_guides.runs.starts[axis],
                         counts[axis],
                         slots_[axis],
                         1,
                         0,
                         0};
    }
    launch(target.device, "copy the axes", static_cast<Id>(planes_.size()), copy_planes);
    construct_state(target, grid);
    launch(target.device, "index the axes", static_cast<Id>(guides_.size()), fill_guides);
  }

  [[nodiscard]] std::size_t size_bytes() const override {
    return planes_.size_bytes() + guides_.size_bytes();
  }

 private:
  Vec3<Id> slots_;
  Buffer<double> planes_;
  Buffer<Id> guides_;
};

}  // namespace

std::unique_ptr<SearchBuilder> build_uniform(const BuildTarget& target) {
  return construct_uniform(target) ? std::make_unique<UniformBuilder>() : nullptr;
}

void require_spacing(const MeshView& image) {
  if (image.kind == MeshKind::image && !inverse_of(cell_edges(image))) {
    throw Error("a uniform locator needs an image whose spacing is not zero");
  }
}

std::unique_ptr<SearchBuilder> build_rectilinear(const BuildTarget& target) {
  return std::make_unique<RectilinearBuilder>(target);
}

}  // namespace vtkm_lite::locators_detail

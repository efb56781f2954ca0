// Builds the search structures of images and rectilinear meshes.

#include <array>
#include <optional>

#include "locators/detail/search/builder.hpp"
#include "virtuals/buffer.hpp"

namespace vtkm_lite::locators_detail {
namespace {

/// Empty if the map from indices to positions cannot be inverted.
std::optional<UniformGrid> uniform_grid(const MeshView& mesh, const Tolerance& tolerance) {
  UniformGrid grid{mesh.frame.origin, {}, mesh.frame.spacing, {}, {}, {}, 0, true};
  Vec3<Vec3<double>> edges{};
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = greater(0, mesh.dimensions[axis] - 1);
    const double spacing = grid.cells[axis] == 0 ? 1 : grid.spacing[axis];
    for (int row = 0; row < 3; ++row) {
      const double part = mesh.frame.direction[row][axis];
      edges[axis][row] = part * spacing;
      grid.aligned = grid.aligned && absolute(part) == (row == axis ? 1 : 0);
    }
    grid.spacing[axis] = edges[axis][axis];
    if (grid.cells[axis] > 0) size += max_norm(edges[axis]);
  }
  const double scale = 1 / dot(edges.x, cross(edges.y, edges.z));
  grid.rows = {cross(edges.y, edges.z) * scale, cross(edges.z, edges.x) * scale,
               cross(edges.x, edges.y) * scale};
  if (scale == 0 || !is_finite(grid.rows.x + grid.rows.y + grid.rows.z)) return std::nullopt;

  const Box bounds = mesh.grid_box({}, vec_cast<Id>(grid.cells));
  // The inverse loses as many digits as the axes are near to lying in one plane.
  const double skew = max_norm(edges.x) * max_norm(edges.y) * max_norm(edges.z) * absolute(scale);
  const double noise = 0x1p-48 * greater(1.0, skew) * largest_coordinate(bounds);
  grid.margin = kGridMargin * size;
  for (int axis = 0; axis < 3; ++axis) {
    const double rate = dot(absolute(grid.rows[axis]), splat(1.0));
    grid.doubt[axis] = (grid.margin + noise) * rate;
    grid.reach[axis] =
        (tolerance.reach_beyond(padded(bounds)) + kBoxPadding * size) * rate + grid.doubt[axis];
    if (grid.cells[axis] > 0 && grid.doubt[axis] > 0.25) grid.aligned = false;
  }
  return grid;
}

class UniformBuilder final : public SearchBuilder {
 public:
  void rebuild(const BuildTarget& target) override {
    if (const auto grid = uniform_grid(target.mesh, target.tolerance)) {
      construct_state(target, *grid);
    }
  }

  [[nodiscard]] std::size_t size_bytes() const override { return 0; }
};

struct CopyPlanes {
  MeshView mesh;
  int axis;
  Span<double> planes;

  VTKM_LITE_HD void operator()(Id index) const {
    planes[index] = GridAxis::sign_of(mesh, axis) * mesh.axis_value(axis, index);
  }
};

struct FillGuide {
  const LocatorState* state;
  int axis;
  Span<Id> guide;

  VTKM_LITE_HD void operator()(Id slot) const {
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
    guide[slot] = low;
  }
};

class RectilinearBuilder final : public SearchBuilder {
 public:
  explicit RectilinearBuilder(const BuildTarget& target) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto count = static_cast<std::size_t>(target.mesh.dimensions[axis]);
      planes_[axis] = Buffer<double>(target.device, count);
      guides_[axis] = Buffer<Id>(target.device, lesser<std::size_t>(4 * count, 1U << 24) + 1);
    }
    rebuild(target);
  }

  void rebuild(const BuildTarget& target) override {
    RectilinearGrid grid{};
    for (int axis = 0; axis < 3; ++axis) {
      const Id count = target.mesh.dimensions[axis];
      launch(target.device, "copy an axis", count,
             CopyPlanes{target.mesh, axis, planes_[axis].span()});
      grid.axes[axis] = {planes_[axis].data(),
                         guides_[axis].data(),
                         count,
                         static_cast<Id>(guides_[axis].size()) - 1,
                         1,
                         0,
                         0};
    }
    construct_state(target, grid);
    for (int axis = 0; axis < 3; ++axis) {
      launch(target.device, "index an axis", static_cast<Id>(guides_[axis].size()),
             FillGuide{target.state, axis, guides_[axis].span()});
    }
  }

  [[nodiscard]] std::size_t size_bytes() const override {
    std::size_t bytes = 0;
    for (int axis = 0; axis < 3; ++axis)
      bytes += planes_[axis].size_bytes() + guides_[axis].size_bytes();
    return bytes;
  }

 private:
  std::array<Buffer<double>, 3> planes_;
  std::array<Buffer<Id>, 3> guides_;
};

}  // namespace

std::unique_ptr<SearchBuilder> build_uniform(const BuildTarget& target) {
  if (!uniform_grid(target.mesh, target.tolerance)) return nullptr;
  auto builder = std::make_unique<UniformBuilder>();
  builder->rebuild(target);
  return builder;
}

void require_spacing(const MeshView& image) {
  if (image.kind == MeshKind::image && !uniform_grid(image, {})) {
    throw Error("a uniform locator needs an image whose spacing is not zero");
  }
}

std::unique_ptr<SearchBuilder> build_rectilinear(const BuildTarget& target) {
  return std::make_unique<RectilinearBuilder>(target);
}

}  // namespace vtkm_lite::locators_detail

// Turns a mesh into the facets, lines and palette of an opaque actor.

#include <algorithm>
#include <string_view>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/filters/external_faces.hpp"
#include "vtkm_lite/rendering/detail/actor_data.hpp"

namespace vtkm_lite::detail {
namespace {

/// A curved cell as linear facets and an outline. Each digit is a node, and spaces separate facets.
struct Straightened {
  std::string_view facets;
  std::string_view outline;
};

Straightened straightened(CellType type) {
  switch (type) {
    case CellType::quadratic_edge: return {"", "021"};
    case CellType::quadratic_triangle: return {"035 314 542 345", "0314250"};
    case CellType::biquadratic_triangle: return {"0365 1463 2564", "0314250"};
    case CellType::quadratic_quad: return {"047 154 265 376 4567", "041526370"};
    case CellType::biquadratic_quad: return {"0487 4158 8526 7863", "041526370"};
    default: return {"0453 4125", "0412530"};
  }
}

/// Turns vertices, lines and surface cells into facets and strokes.
class Tessellator {
 public:
  Tessellator(const Mesh& mesh, Span<const Vec3<double>> points, bool with_edges)
      : mesh_(view_of(mesh)), points_(points), bvh_(points), with_edges_(with_edges) {}

  void add(Id id, float scalar) {
    scalar_ = scalar;
    const Cell cell = mesh_.cell(id);
    const bool is_surface = shape_of(cell.type).dimension == 2;
    if (is_curved(cell.type)) {
      const auto [facets, outline] = straightened(cell.type);
      for (const std::string_view nodes : split(facets, ' ')) {
        take(cell, nodes);
        add_facet();
      }
      take(cell, outline);
      return add_path(is_surface);
    }
    for (int index = 0, count = face_count(mesh_, cell); index < count; ++index) {
      const Face face = face_of(mesh_, cell, index);
      ids_.clear();
      for (int k = 0; k < face.count; ++k) ids_.push_back(face.point_id(cell, k));
      add_facet();
      if (face.count != 2) ids_.push_back(ids_.front());
      add_path(is_surface);
    }
  }

  void finish(ActorData& actor, SurfaceParts& parts) {
    // Most edges came from two faces, so remove the duplicates.
    const auto ends = [](const Stroke& edge) { return std::pair(edge.from, edge.to); };
    std::stable_sort(edges_.begin(), edges_.end(),
                     [&](const Stroke& a, const Stroke& b) { return ends(a) < ends(b); });
    edges_.erase(std::unique(edges_.begin(), edges_.end(),
                             [&](const Stroke& a, const Stroke& b) { return ends(a) == ends(b); }),
                 edges_.end());
    checked_id(greater(edges_.size(), lines_.size()), "lines to draw");
    actor.bounds = merged(stroke_bounds_, bvh_.bounds());
    parts.bvh = std::move(bvh_).build(actor.device);
    if (parts.point_scalars.empty())
      parts.facet_scalars = Array<float>(std::move(facet_scalars_)).on(actor.device);
    parts.lines = Array<Stroke>(std::move(lines_)).on(actor.device);
    parts.edges = Array<Stroke>(std::move(edges_)).on(actor.device);
  }

 private:
  void take(const Cell& cell, std::string_view nodes) {
    ids_.clear();
    for (const char node : nodes) ids_.push_back(cell.point_id(node - '0'));
  }

  void add_facet() {
    if (bvh_.add(ids_)) facet_scalars_.push_back(scalar_);
  }

  void add_path(bool of_surface) {
    if (of_surface && !with_edges_) return;
    for (std::size_t k = 1; k < ids_.size(); ++k) {
      const auto [from, to] = std::minmax(ids_[k - 1], ids_[k]);
      if (!is_finite(points_[from]) || !is_finite(points_[to])) continue;
      if (from == to && ids_.size() > 2) continue;
      (of_surface ? edges_ : lines_).push_back({from, to, scalar_});
      stroke_bounds_ = merged(merged(stroke_bounds_, points_[from]), points_[to]);
    }
  }

  MeshView mesh_;
  Span<const Vec3<double>> points_;
  FacetBvhBuilder bvh_;
  bool with_edges_;
  std::vector<float> facet_scalars_;
  std::vector<Stroke> lines_;
  std::vector<Stroke> edges_;
  Box stroke_bounds_ = empty_box();
  std::vector<Id> ids_;  ///< The points of the current facet or path.
  float scalar_ = 0;     ///< The current cell's scalar.
};

}  // namespace

void prepare_surface(ActorData& actor, const Mesh& mesh, const Scalars& scalars) {
  const Device& device = actor.device;
  const Device host = host_of(device);
  const DataSet faces = external_faces(device, DataSet(mesh), {.keep_other_cells = true}).on(host);
  Array<float> kept;
  if (!scalars.values.empty()) {
    const Field& sources =
        faces.field(scalars.on_points ? kOriginalPointField : kOriginalCellField);
    kept = std::get<Array<float>>(gather(host, scalars.values, 1, sources.as<Id>()));
  }

  const Array<Vec3<double>> points = positions_of(host, faces.mesh());
  Tessellator tessellator(faces.mesh(), points.span(), actor.style.mapper == Mapper::wireframe);
  for (Id cell = 0; cell < faces.mesh().cell_count(); ++cell)
    tessellator.add(cell, scalars.on_points || kept.empty() ? 0 : kept[cell]);
  SurfaceParts parts;
  parts.points = points.on(device);
  if (scalars.on_points) parts.point_scalars = kept.on(device);
  tessellator.finish(actor, parts);
  actor.parts = std::move(parts);

  std::vector<Vec3<float>> palette;
  for (const Color& color : sample_bins(device, actor.style.colors))
    palette.push_back(Vec3<float>{color.red, color.green, color.blue} * 255.0F);
  actor.palette = Array<Vec3<float>>(std::move(palette)).on(device);
}

}  // namespace vtkm_lite::detail

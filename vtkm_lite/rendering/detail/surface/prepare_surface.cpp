// Turns a mesh into the facets, lines and palette of an opaque actor.

#include <algorithm>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/filters/detail/topology/face_shapes.hpp"
#include "vtkm_lite/filters/external_faces.hpp"
#include "vtkm_lite/rendering/detail/actor_data.hpp"
#include "vtkm_lite/rendering/detail/linear_parts.hpp"

namespace vtkm_lite::detail {
namespace {

/// Turns vertices, lines and surface cells into facets and strokes.
class Tessellator {
 public:
  Tessellator(const Mesh& mesh, Span<const Vec3<double>> points, bool with_edges)
      : mesh_(view_of(mesh)), points_(points), bvh_(points), with_edges_(with_edges) {}

  void add(Id id, float scalar) {
    scalar_ = scalar;
    const Cell cell = mesh_.cell(id);
    const bool is_surface = shape_of(cell.type).dimension == 2;
    if (is_curved(cell.type)) return add_curved(cell, is_surface);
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
  void add_curved(const Cell& cell, bool is_surface) {
    const Element element = Element::of(mesh_, cell);
    const auto take = [&](int node) { ids_.push_back(cell.point_id(node)); };
    if (is_surface) {
      for_each_linear_part(element, [&](CellType, Span<const int> nodes) {
        ids_.clear();
        std::for_each(nodes.begin(), nodes.end(), take);
        add_facet();
      });
    }
    ids_.clear();
    const int corners = shape_of(element.linear).nodes;
    for (int k = 0; k < (is_surface ? corners : 1); ++k)
      for_each_edge_node(element, k, (k + 1) % corners, take);
    take(is_surface ? 0 : 1);
    add_path(is_surface);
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

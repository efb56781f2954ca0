#pragma once

// What an `Actor` keeps, and the steps that prepare it.

#include <optional>
#include <variant>

#include "vtkm_lite/filters/detail/topology/face_neighbors.hpp"
#include "vtkm_lite/rendering/actor.hpp"
#include "vtkm_lite/rendering/detail/surface/facet_bvh.hpp"
#include "vtkm_lite/rendering/detail/surface/stroke.hpp"
#include "vtkm_lite/rendering/detail/volume/medium.hpp"

namespace vtkm_lite::detail {

/// A field as palette scalars, which color/palette.hpp defines. Without a field, `values` is empty.
struct Scalars {
  Array<float> values;
  bool on_points = false;
};

struct SurfaceParts {
  Array<Vec3<double>> points;
  Array<float> point_scalars;
  FacetBvh bvh;
  Array<float> facet_scalars;
  Array<Stroke> lines;  ///< The cells that are vertices and lines.
  Array<Stroke> edges;  ///< The edges of a wireframe.
};

/// A volume on an image or a rectilinear grid.
struct GridParts {
  LocalFrame frame;  ///< Maps the grid to the unit cube.
  Vec3<Array<float>> planes;
  Scalars scalars;
  Array<std::uint8_t> ghosts;
};

/// A volume on any other mesh.
struct CellParts {
  Mesh mesh;
  std::shared_ptr<const FaceNeighbors> neighbors;
  Array<Vec3<double>> points;
  Scalars scalars;
  FacetBvh boundary;
  Array<SideId> entries;
};

struct ActorData {
  Device device;
  Style style;  ///< With its colours stretched over the range.
  Box bounds = empty_box();
  std::variant<SurfaceParts, GridParts, CellParts> parts{};
  Array<Vec3<float>> palette{};  ///< For a surface.
  Array<MediumBin> medium{};     ///< For a volume, per `medium_length` of world distance.
  double medium_length = 1;
};

/// The table's colour for each bin of the palette.
[[nodiscard]] std::vector<Color> sample_bins(const Device& device, const ColorTable& table);

/// These take scalars in host memory, and set the actor's bounds and parts. The second also sets
/// the medium, and returns false if the mesh encloses no volume.
void prepare_surface(ActorData& actor, const Mesh& mesh, const Scalars& scalars);
[[nodiscard]] bool prepare_volume(ActorData& actor, const Mesh& mesh, const Scalars& scalars);

/// The points of a mesh in host memory, converted to double.
[[nodiscard]] Array<Vec3<double>> positions_of(const Device& host, const Mesh& mesh);

}  // namespace vtkm_lite::detail

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "vtkm_lite/data_set.hpp"

namespace vtkm_lite::test {

using Point = Vec3<double>;

/// Collects the cells of an unstructured mesh.
struct MeshMaker {
  void add(CellType type, const std::vector<Id>& ids);
  void add_polyhedron(const std::vector<std::vector<Id>>& faces);
  [[nodiscard]] Mesh mesh() const;

  std::vector<double> points;
  std::vector<Id> connectivity;
  std::vector<Id> offsets{0};
  std::vector<std::uint8_t> types;
  std::vector<Id> face_connectivity;
  std::vector<Id> face_offsets{0};
  std::vector<Id> cell_faces{0};
};

/// The box from -1 to 1 in `cubes` along each axis, with its inner points moved by `warp`. A cube
/// is a hexahedron, a voxel, a polyhedron, two wedges or six tetrahedra, of which half are inside
/// out. `keep` chooses cubes by their number.
[[nodiscard]] Mesh lattice(CellType type, Id cubes, double warp = 0,
                           const std::function<bool(Id)>& keep = {});

/// The same box as an image.
[[nodiscard]] Mesh box_image(Id cubes);

/// The mesh with the point field "v".
[[nodiscard]] DataSet with_velocity(const Mesh& mesh, const std::function<Point(Point)>& velocity);

/// The mesh with the cell field "v".
[[nodiscard]] DataSet with_cell_velocity(const Mesh& mesh, const std::vector<Point>& velocities);

/// The point ids of a cell of an unstructured mesh that has offsets.
[[nodiscard]] std::vector<Id> corners_of(const Mesh& mesh, Id cell);

[[nodiscard]] double distance(const Point& a, const Point& b);

}  // namespace vtkm_lite::test

#include "tests/vtkm_lite/lattices.hpp"

#include <cmath>
#include <set>

namespace vtkm_lite::test {

void MeshMaker::add(CellType type, const std::vector<Id>& ids) {
  connectivity.insert(connectivity.end(), ids.begin(), ids.end());
  offsets.push_back(static_cast<Id>(connectivity.size()));
  types.push_back(static_cast<std::uint8_t>(type));
  cell_faces.push_back(static_cast<Id>(face_offsets.size()) - 1);
}

void MeshMaker::add_polyhedron(const std::vector<std::vector<Id>>& faces) {
  std::set<Id> ids;
  for (const std::vector<Id>& face : faces) {
    ids.insert(face.begin(), face.end());
    face_connectivity.insert(face_connectivity.end(), face.begin(), face.end());
    face_offsets.push_back(static_cast<Id>(face_connectivity.size()));
  }
  add(CellType::polyhedron, {ids.begin(), ids.end()});
}

Mesh MeshMaker::mesh() const {
  const auto owned = [](auto values) { return values; };
  Cells cells{owned(connectivity), owned(offsets), owned(types)};
  if (!face_connectivity.empty()) {
    cells.face_connectivity = owned(face_connectivity);
    cells.face_offsets = owned(face_offsets);
    cells.cell_faces = owned(cell_faces);
  }
  return Mesh::unstructured({owned(points)}, cells);
}

Mesh lattice(CellType type, Id cubes, double warp, const std::function<bool(Id)>& keep) {
  MeshMaker maker;
  const Mesh image = box_image(cubes);
  for (Id i = 0; i < image.point_count(); ++i) {
    const Point p = image.point(i);
    const double bulge = warp * (1 - p.x * p.x) * (1 - p.y * p.y) * (1 - p.z * p.z);
    maker.points.insert(maker.points.end(), {p.x + bulge, p.y - bulge * p.x, p.z + bulge * p.y});
  }
  const Id y = cubes + 1;
  const Id z = y * y;
  for (Id cube = 0; cube < image.cell_count(); ++cube) {
    if (keep && !keep(cube)) continue;
    const Id a = cube % cubes + cube / cubes % cubes * y + cube / cubes / cubes * z;
    const Id b = a + 1;
    const Id c = b + y;
    const Id d = a + y;
    if (type == CellType::hexahedron) maker.add(type, {a, b, c, d, a + z, b + z, c + z, d + z});
    if (type == CellType::voxel) maker.add(type, {a, b, d, c, a + z, b + z, d + z, c + z});
    if (type == CellType::wedge) {
      maker.add(type, {a, b, c, a + z, b + z, c + z});
      maker.add(type, {a, d, c, a + z, d + z, c + z});
    }
    if (type == CellType::tetrahedron) {
      for (const Id first : {1, y, z}) {
        for (const Id second : {1, y, z}) {
          if (first != second) maker.add(type, {a, a + first, a + first + second, c + z});
        }
      }
    }
    // Its faces run either way.
    if (type == CellType::polyhedron) {
      maker.add_polyhedron({{a, b, c, d},
                            {a + z, b + z, c + z, d + z},
                            {a, b, b + z, a + z},
                            {d, c, c + z, d + z},
                            {a, d, d + z, a + z},
                            {b, c, c + z, b + z}});
    }
  }
  return maker.mesh();
}

Mesh box_image(Id cubes) {
  const double spacing = 2.0 / cubes;
  return Mesh::image({cubes + 1, cubes + 1, cubes + 1},
                     {{-1, -1, -1}, {spacing, spacing, spacing}});
}

DataSet with_velocity(const Mesh& mesh, const std::function<Point(Point)>& velocity) {
  std::vector<double> values;
  for (Id i = 0; i < mesh.point_count(); ++i) {
    const Point v = velocity(mesh.point(i));
    values.insert(values.end(), {v.x, v.y, v.z});
  }
  DataSet data(mesh);
  data.add({"v", Association::point, std::move(values), 3});
  return data;
}

DataSet with_cell_velocity(const Mesh& mesh, const std::vector<Point>& velocities) {
  std::vector<double> values;
  for (const Point& v : velocities) values.insert(values.end(), {v.x, v.y, v.z});
  DataSet data(mesh);
  data.add({"v", Association::cell, std::move(values), 3});
  return data;
}

std::vector<Id> corners_of(const Mesh& mesh, Id cell) {
  const auto& ids = std::get<Array<Id>>(mesh.cells().connectivity);
  const auto& offsets = std::get<Array<Id>>(mesh.cells().offsets);
  return {ids.begin() + offsets[cell], ids.begin() + offsets[cell + 1]};
}

double distance(const Point& a, const Point& b) { return std::sqrt(dot(a - b, a - b)); }

}  // namespace vtkm_lite::test

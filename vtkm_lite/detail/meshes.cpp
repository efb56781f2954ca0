#include "vtkm_lite/detail/meshes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "locators/element.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::detail {
namespace {

template <class Real>
RealArray all_points(const Device& host, const Mesh& mesh) {
  const auto count = static_cast<std::size_t>(mesh.point_count());
  Buffer<Real> triples(host, 3 * count);
  list_points(host, mesh, 0, Span(reinterpret_cast<Vec3<Real>*>(triples.data()), count));
  return Array<Real>(std::move(triples));
}

Cells cells_of_one_type(const Device& host, std::size_t count, CellType type,
                        const Array<Id>& connectivity) {
  const auto corners = static_cast<Id>(count == 0 ? 0 : connectivity.size() / count);
  return {connectivity, sequence(host, count + 1, corners),
          std::vector<std::uint8_t>(count, static_cast<std::uint8_t>(type))};
}

Cells structured_cells(const Device& host, const Mesh& mesh) {
  const Vec3<Id> points = mesh.dimensions();
  const Vec3<Id> cells = cell_dimensions(points);
  const Vec3<Id> strides{1, points.x, points.x * points.y};
  std::array<Id, 3> steps{};
  std::size_t dimension = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (points[axis] > 1) steps.at(dimension++) = strides[axis];
  }
  const auto [r, s, t] = steps;
  const std::array<Id, 8> shifts = {0, r, r + s, s, t, r + t, r + s + t, s + t};
  constexpr std::array<CellType, 4> kTypes = {CellType::vertex, CellType::line, CellType::quad,
                                              CellType::hexahedron};

  const std::size_t corners = std::size_t{1} << dimension;
  const auto count = static_cast<std::size_t>(mesh.cell_count());
  checked_id(count * corners, "cell corners");
  Buffer<Id> connectivity(host, count * corners);
  for_each_range(host, count, [&](std::size_t begin, std::size_t end) {
    Id* to = connectivity.data() + begin * corners;
    for (auto cell = static_cast<Id>(begin); cell < static_cast<Id>(end); ++cell) {
      const Vec3<Id> index{cell % cells.x, cell / cells.x % cells.y, cell / cells.x / cells.y};
      for (std::size_t c = 0; c < corners; ++c) *to++ = dot(index, strides) + shifts[c];
    }
  });
  return cells_of_one_type(host, count, kTypes.at(dimension), std::move(connectivity));
}

/// Quick for the arrays that time steps share.
bool same_bytes(std::string_view a, std::string_view b) {
  return (a.data() == b.data() && a.size() == b.size()) || a == b;
}

template <class Variant>
bool same_array(const Variant& a, const Variant& b) {
  const auto bytes = [](const auto& array) { return bytes_of(array); };
  return a.index() == b.index() && same_bytes(std::visit(bytes, a), std::visit(bytes, b));
}

bool same_cells(const Cells& a, const Cells& b) {
  return same_array(a.connectivity, b.connectivity) && same_array(a.offsets, b.offsets) &&
         same_bytes(bytes_of(a.types), bytes_of(b.types)) &&
         same_bytes(bytes_of(a.degrees), bytes_of(b.degrees)) &&
         same_array(a.face_connectivity, b.face_connectivity) &&
         same_array(a.face_offsets, b.face_offsets) && same_array(a.cell_faces, b.cell_faces);
}

/// The cells with pixels as quads and voxels as hexahedra, as `structured_cells` lists a grid's.
Cells without_voxels(const Device& host, const Mesh& mesh) {
  Cells cells = explicit_cells(host, mesh);
  std::vector<Id> corners(ids(cells.connectivity).begin(), ids(cells.connectivity).end());
  std::vector<std::uint8_t> types(cells.types.begin(), cells.types.end());
  for (std::size_t cell = 0; cell < types.size(); ++cell) {
    const auto type = static_cast<CellType>(types[cell]);
    if (type != CellType::pixel && type != CellType::voxel) continue;
    types[cell] =
        static_cast<std::uint8_t>(type == CellType::pixel ? CellType::quad : CellType::hexahedron);
    for (Id at = ids(cells.offsets)[cell]; at < ids(cells.offsets)[cell + 1]; at += 4)
      std::swap(corners[at + 2], corners[at + 3]);
  }
  cells.connectivity = std::move(corners);
  cells.types = std::move(types);
  return cells;
}

}  // namespace

const Array<Id>& ids(const IdArray& array) { return std::get<Array<Id>>(array); }

bool has_triples(const Mesh& mesh) {
  return mesh.kind() != MeshKind::image && mesh.kind() != MeshKind::rectilinear &&
         size(to_values(mesh.coordinates().y)) == 0;
}

bool has_float_points(const Mesh& mesh) {
  return mesh.kind() != MeshKind::image &&
         std::holds_alternative<Array<float>>(mesh.coordinates().x);
}

RealArray explicit_points(const Device& host, const Mesh& mesh) {
  if (has_triples(mesh)) return mesh.coordinates().x;
  return has_float_points(mesh) ? all_points<float>(host, mesh) : all_points<double>(host, mesh);
}

Cells explicit_cells(const Device& host, const Mesh& mesh) {
  if (mesh.cell_count() == 0) return cells_of_one_type(host, 0, CellType::empty, {});
  if (mesh.kind() != MeshKind::unstructured) return structured_cells(host, mesh);
  if (!mesh.cells().types.empty()) return mesh.cells();
  return cells_of_one_type(host, static_cast<std::size_t>(mesh.cell_count()), mesh.cell_type(0),
                           ids(mesh.cells().connectivity));
}

Mesh point_cloud(const Device& host, const RealArray& triples) {
  const std::size_t count = size(to_values(triples)) / 3;
  checked_id(count, "points");
  return Mesh::unstructured({triples}, CellType::vertex, sequence(host, count));
}

Mesh grid_over(const Box& box, Vec3<Id> counts) {
  if (box.low.x > box.high.x)
    throw Error("the mesh has no points, so a grid has no bounds to span");
  ImageFrame frame;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = box.high[axis] - box.low[axis];
    frame.origin[axis] = box.low[axis] + (counts[axis] == 1 ? length / 2 : 0);
    if (counts[axis] == 1) continue;
    const double steps = counts[axis] - 1;
    frame.spacing[axis] = length / steps;
    // Rounding must not put the last point outside, where a tolerance of 0 would miss it.
    if (std::fma(frame.spacing[axis], steps, -length) > 0)
      frame.spacing[axis] = std::nextafter(frame.spacing[axis], 0.0);
  }
  return Mesh::image(counts, frame);
}

bool same_mesh(const Mesh& a, const Mesh& b) {
  if (a.kind() != b.kind() || a.cell_count() != b.cell_count() ||
      bytes_of(a.ghosts()) != bytes_of(b.ghosts())) {
    return false;
  }
  if (a.kind() == MeshKind::unstructured) {
    if (a.cell_count() > 0 && a.cell_type(0) != b.cell_type(0)) return false;
    if (!same_cells(a.cells(), b.cells())) return false;
  } else if (a.dimensions() != b.dimensions()) {
    return false;
  }
  if (a.kind() == MeshKind::image) {
    return a.frame().origin == b.frame().origin && a.frame().spacing == b.frame().spacing &&
           a.frame().direction == b.frame().direction;
  }
  const Coordinates& first = a.coordinates();
  const Coordinates& second = b.coordinates();
  return same_array(first.x, second.x) && same_array(first.y, second.y) &&
         same_array(first.z, second.z);
}

bool same_geometry(const Device& host, const Mesh& a, const Mesh& b) {
  if (a.point_count() != b.point_count() || a.cell_count() != b.cell_count()) return false;
  if (a.kind() == b.kind() && a.coordinates().x.index() == b.coordinates().x.index())
    return same_mesh(a.with_ghosts({}), b.with_ghosts({}));
  // One writer computes a grid's points and another lists them, perhaps with six digits. The second
  // bound keeps apart small neighbours that lie far from the origin.
  const Box box = a.bounds();
  Vec3<double> slack{};
  const Vec3<double> sides = box.high - box.low;
  const double longest = (std::max)({sides.x, sides.y, sides.z});
  for (int axis = 0; axis < 3; ++axis) {
    const double largest = (std::max)(-box.low[axis], box.high[axis]);
    const double side = sides[axis] > 0 ? sides[axis] : longest;
    slack[axis] = (std::min)(1e-5 * largest, 1e-3 * side);
  }
  const auto same_points = [&]<class A, class B>(const Array<A>& first, const Array<B>& second) {
    using Coarser = std::conditional_t<sizeof(A) < sizeof(B), A, B>;
    for (std::size_t i = 0; i < first.size(); ++i) {
      const double gap =
          std::fabs(static_cast<Coarser>(first[i]) - static_cast<Coarser>(second[i]));
      if (!(gap <= slack[static_cast<int>(i % 3)])) return false;
    }
    return true;
  };
  return std::visit(same_points, explicit_points(host, a), explicit_points(host, b)) &&
         same_cells(without_voxels(host, a), without_voxels(host, b));
}

Array<std::uint8_t> all_degrees(const Mesh& mesh) {
  const MeshView view = view_of(mesh);
  std::vector<std::uint8_t> degrees;
  for (Id id = 0; id < mesh.cell_count(); ++id) {
    Cell cell = view.cell(id);
    cell.type = mesh.cell_type(id);
    const Vec3<int> order = is_lagrange(cell.type) ? Element::of(view, cell).order : Vec3<int>{};
    for (int axis = 0; axis < 3; ++axis) degrees.push_back(static_cast<std::uint8_t>(order[axis]));
  }
  return degrees;
}

int dimension(const Mesh& mesh) {
  int highest = -1;
  for (int number = 0; number < kCellTypeLimit; ++number) {
    const auto type = static_cast<CellType>(number);
    if (mesh.cell_count(type) > 0) highest = (std::max)(highest, shape_of(type).dimension);
  }
  return highest;
}

Vec3<Id> cell_dimensions(Vec3<Id> points) {
  return {(std::max)(points.x - 1, 1), (std::max)(points.y - 1, 1), (std::max)(points.z - 1, 1)};
}

}  // namespace vtkm_lite::detail

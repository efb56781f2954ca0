// The factories and accessors of `Mesh`, and its view for kernels.

#include "locators/mesh.hpp"

#include <algorithm>
#include <string>

#include "locators/detail/mesh_data.hpp"
#include "locators/mesh_view.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite {
namespace {

using locators_detail::data_of;
using locators_detail::MeshData;
using locators_detail::size_of;

Id count_in_piece(double count, const char* what) {
  if (count >= (std::numeric_limits<Id>::max)()) {
    throw Error(std::string("the mesh has too many ") + what +
                " for one piece, whose ids have 32 bits; split it");
  }
  return static_cast<Id>(count);
}

MeshData structured(MeshKind kind, Vec3<Id> size) {
  if (size.x < 0 || size.y < 0 || size.z < 0) throw Error("a grid dimension is negative");
  MeshData mesh;
  mesh.kind = kind;
  mesh.dimensions = size;
  mesh.point_count = count_in_piece(static_cast<double>(size.x) * size.y * size.z, "points");
  if (mesh.point_count == 0) return mesh;
  const Vec3<Id> cells = internal::greater(internal::splat(1), size - internal::splat(1));
  mesh.cell_count = cells.x * cells.y * cells.z;
  const bool bent = kind == MeshKind::curvilinear;
  const std::array types{CellType::vertex, CellType::line, bent ? CellType::quad : CellType::pixel,
                         bent ? CellType::hexahedron : CellType::voxel};
  const int dimension = int{size.x > 1} + int{size.y > 1} + int{size.z > 1};
  mesh.cells_of_type[static_cast<int>(types[dimension])] = mesh.cell_count;
  return mesh;
}

Id count_points(const Coordinates& points) {
  const std::size_t size = size_of(points.x);
  if (size_of(points.y) + size_of(points.z) == 0) {
    if (size % 3 != 0) throw Error(std::to_string(size) + " coordinates are not x, y, z triples");
    return count_in_piece(static_cast<double>(size) / 3, "points");
  }
  if (size_of(points.y) != size || size_of(points.z) != size) {
    throw Error("the x, y and z arrays differ in length");
  }
  return count_in_piece(static_cast<double>(size), "points");
}

MeshData unchecked(Coordinates points, const Cells& cells) {
  MeshData mesh;
  mesh.point_count = count_points(points);
  mesh.coordinates = locators_detail::of_one_type(std::move(points));
  mesh.cells = {locators_detail::narrowed(cells.connectivity),
                locators_detail::narrowed(cells.offsets),
                cells.types,
                locators_detail::narrowed(cells.face_connectivity),
                locators_detail::narrowed(cells.face_offsets),
                locators_detail::narrowed(cells.cell_faces),
                cells.degrees};
  return mesh;
}

const Array<Id>& ids(const IdArray& array) { return std::get<Array<Id>>(array); }

/// The type of every cell, if they share one with a fixed number of points; or else `empty`.
/// Lagrange cells of order one count as linear.
CellType only_type(const MeshData& mesh) {
  const auto& counts = mesh.cells_of_type;
  const auto type = static_cast<CellType>(std::find(counts.begin(), counts.end(), mesh.cell_count) -
                                          counts.begin());
  const internal::Shape shape = internal::shape_of(type);
  if (internal::is_lagrange(type))
    return mesh.most_coefficients == 0 ? shape.linear : CellType::empty;
  return shape.dimension < 0 || shape.varies ? CellType::empty : type;
}

void require_host(const void* data) {
  if (data != nullptr && !host_can_access(data)) {
    throw Error("the mesh is in device memory; read it through mesh.on(Device::cpu())");
  }
}

void require_index(Id index, Id count, const char* what) {
  if (index < 0 || index >= count) {
    throw Error(std::string("the mesh has no ") + what + " " + std::to_string(index));
  }
}

}  // namespace

Mesh::Mesh() : data_(std::make_shared<const MeshData>()) {}

Mesh::Mesh(std::shared_ptr<const MeshData> data) : data_(std::move(data)) {}

Mesh Mesh::image(Vec3<Id> dimensions, const ImageFrame& frame) {
  const auto& [x, y, z] = frame.direction;
  for (const Vec3<double>& values : {frame.origin, frame.spacing, x, y, z}) {
    if (!internal::is_finite(values)) {
      throw Error("the image's origin, spacing or direction is not finite");
    }
  }
  if (dot(x, cross(y, z)) == 0) throw Error("the image's direction matrix is singular");
  MeshData mesh = structured(MeshKind::image, dimensions);
  mesh.frame = frame;
  return mesh.to_mesh();
}

Mesh Mesh::rectilinear(RealArray x, RealArray y, RealArray z) {
  const auto length = [](const RealArray& axis, char name) {
    const Id count = count_in_piece(static_cast<double>(size_of(axis)), "points");
    locators_detail::check_axis(axis, name);
    return count;
  };
  MeshData mesh =
      structured(MeshKind::rectilinear, {length(x, 'x'), length(y, 'y'), length(z, 'z')});
  mesh.coordinates = locators_detail::of_one_type({std::move(x), std::move(y), std::move(z)});
  return mesh.to_mesh();
}

Mesh Mesh::curvilinear(Vec3<Id> dimensions, Coordinates points) {
  MeshData mesh = structured(MeshKind::curvilinear, dimensions);
  if (const Id count = count_points(points); count != mesh.point_count) {
    throw Error("the grid's dimensions need " + std::to_string(mesh.point_count) +
                " points, but it has " + std::to_string(count));
  }
  mesh.coordinates = locators_detail::of_one_type(std::move(points));
  return mesh.to_mesh();
}

Mesh Mesh::unstructured(Coordinates points, Cells cells) {  // NOLINT(*-unnecessary-value-param)
  MeshData mesh = unchecked(std::move(points), cells);
  mesh.cell_count = count_in_piece(static_cast<double>(cells.types.size()), "cells");
  const auto require_ends = [&](const IdArray& array, bool optional, const char* name) {
    const std::size_t size = ids(array).size();
    if (size == cells.types.size() + 1 || (size == 0 && optional)) return;
    throw Error(std::to_string(mesh.cell_count) + " cells need " +
                std::to_string(mesh.cell_count + 1) + " " + name + ", but there are " +
                std::to_string(size));
  };
  require_ends(mesh.cells.offsets, mesh.cell_count == 0, "offsets");
  require_ends(mesh.cells.cell_faces, true, "values in cell_faces");
  if (!cells.degrees.empty() && cells.degrees.size() != 3 * cells.types.size()) {
    throw Error(std::to_string(mesh.cell_count) + " cells need three degrees each, but there are " +
                std::to_string(cells.degrees.size()));
  }
  locators_detail::check_cells(mesh, CellType::empty);
  return mesh.to_mesh();
}

Mesh Mesh::unstructured(Coordinates points, CellType type, IdArray connectivity) {
  const internal::Shape shape = internal::shape_of(type);
  if (shape.dimension < 0 || shape.varies || internal::is_lagrange(type)) {
    throw Error(cell_type_name(type) + " is not a supported type with a fixed number of points");
  }
  MeshData mesh = unchecked(std::move(points), {.connectivity = std::move(connectivity)});
  const auto size = static_cast<Id>(ids(mesh.cells.connectivity).size());
  if (size % shape.nodes != 0) {
    throw Error(std::to_string(size) + " point ids are not a whole number of " +
                cell_type_name(type) + " cells");
  }
  mesh.cell_count = size / shape.nodes;
  locators_detail::check_cells(mesh, type);
  return mesh.to_mesh();
}

Mesh Mesh::with_ghosts(Array<std::uint8_t> ghosts) const {
  if (!ghosts.empty() && ghosts.size() != static_cast<std::size_t>(cell_count())) {
    throw Error("the mesh has " + std::to_string(cell_count()) + " cells, but " +
                std::to_string(ghosts.size()) + " ghost flags");
  }
  MeshData mesh = *data_;
  mesh.ghosts = std::move(ghosts);
  return mesh.to_mesh();
}

MeshKind Mesh::kind() const { return data_->kind; }
Id Mesh::point_count() const { return data_->point_count; }
Id Mesh::cell_count() const { return data_->cell_count; }
Vec3<Id> Mesh::dimensions() const { return data_->dimensions; }
const ImageFrame& Mesh::frame() const { return data_->frame; }
const Coordinates& Mesh::coordinates() const { return data_->coordinates; }
const Cells& Mesh::cells() const { return data_->cells; }
const Array<std::uint8_t>& Mesh::ghosts() const { return data_->ghosts; }

Id Mesh::cell_count(CellType type) const {
  const int number = static_cast<int>(type);
  return number < internal::kCellTypeLimit ? data_->cells_of_type[number] : 0;
}

Vec3<double> Mesh::point(Id point) const {
  require_index(point, point_count(), "point");
  require_host(data_of(coordinates().x));
  return internal::view_of(*this).point(point);
}

CellType Mesh::cell_type(Id cell) const {
  require_index(cell, cell_count(), "cell");
  if (cells().types.empty()) return only_type(*data_);
  require_host(cells().types.data());
  return static_cast<CellType>(cells().types[cell]);
}

Box Mesh::bounds() const {
  require_host(data_of(coordinates().x));
  const internal::MeshView view = internal::view_of(*this);
  Box box = internal::empty_box();
  if (point_count() > 0 && (kind() == MeshKind::image || kind() == MeshKind::rectilinear)) {
    return view.grid_box({0, 0, 0}, dimensions() - internal::splat(1));
  }
  for (Id id = 0; id < point_count(); ++id) {
    const Vec3<double> point = view.point(id);
    if (internal::is_finite(point)) box = internal::merged(box, point);
  }
  return box;
}

Mesh Mesh::on(const Device& device) const {
  MeshData mesh = *data_;
  const auto move = [&](auto& array) { array = array.on(device); };
  auto& [x, y, z] = mesh.coordinates;
  for (RealArray* array : {&x, &y, &z}) std::visit(move, *array);
  Cells& cells = mesh.cells;
  for (IdArray* array : {&cells.connectivity, &cells.offsets, &cells.face_connectivity,
                         &cells.face_offsets, &cells.cell_faces}) {
    std::visit(move, *array);
  }
  move(cells.types);
  move(cells.degrees);
  move(mesh.ghosts);
  return mesh.to_mesh();
}

bool internal::has_curved_cells(const Mesh& mesh) {
  return MeshData::of(mesh).most_coefficients > 0;
}

bool internal::is_all_curved(const Mesh& mesh) {
  return has_curved_cells(mesh) && MeshData::of(mesh).curved_count == mesh.cell_count();
}

bool internal::needs_records(const Mesh& mesh) {
  return has_curved_cells(mesh) || locators_detail::has_type(mesh, is_polyhedral);
}

bool internal::are_copies(const Mesh& a, const Mesh& b) {
  return &MeshData::of(a) == &MeshData::of(b);
}

internal::MeshView internal::view_of(const Mesh& mesh) {
  const MeshData& data = MeshData::of(mesh);
  const auto or_null = [](const auto& array) { return array.empty() ? nullptr : array.data(); };
  MeshView view{};
  view.kind = data.kind;
  view.point_count = data.point_count;
  view.cell_count = data.cell_count;
  view.dimensions = data.dimensions;
  view.frame = data.frame;
  view.ghosts = or_null(data.ghosts);

  const auto& [x, y, z] = data.coordinates;
  view.doubles = data.kind == MeshKind::image || std::holds_alternative<Array<double>>(x);
  view.stride = 1;
  view.coordinates = {data_of(x), data_of(y), data_of(z)};
  if (data.kind != MeshKind::rectilinear && size_of(y) == 0 && size_of(x) > 0) {
    view.stride = 3;
    std::visit(
        [&](const auto& xyz) {
          view.coordinates = {xyz.data(), xyz.data() + 1, xyz.data() + 2};
        },
        x);
  }

  view.connectivity = or_null(ids(data.cells.connectivity));
  view.aligned = reinterpret_cast<std::uintptr_t>(view.connectivity) % 16 == 0;
  view.only_type = only_type(data);
  if (view.only_type == CellType::empty) {
    view.offsets = or_null(ids(data.cells.offsets));
    view.types = or_null(data.cells.types);
    view.degrees = or_null(data.cells.degrees);
    view.face_connectivity = or_null(ids(data.cells.face_connectivity));
    view.face_offsets = or_null(ids(data.cells.face_offsets));
    view.cell_faces = or_null(ids(data.cells.cell_faces));
  }
  return view;
}

}  // namespace vtkm_lite

// A data set never changes here, so that any number of threads may use it without the lock.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/io/detail/blocks.hpp"
#include "vtkm_lite/io/detail/cell_lists.hpp"
#include "vtkm_lite/io/detail/lagrange_cells.hpp"
#include "vtkm_lite/io/detail/piece.hpp"
#include "vtkm_lite/io/detail/shares.hpp"
#include "vtkm_lite/io/read.hpp"
#include "vtkm_lite/io/write.hpp"
#include "vtkm_lite/python/bindings.hpp"
#include "vtkm_lite/python/tensor.hpp"

namespace vtkm_lite::python {
namespace {

using Path = std::filesystem::path;
/// Ids, and where each list of them starts and the last ends.
using Lists = std::pair<Tensor, Tensor>;
/// A name, whether it is on cells, and the values.
using NamedValues = std::tuple<std::string, bool, Tensor>;

detail::IdLists on_host(const Lists& lists) {
  const Device host = Device::cpu();
  return {lists.first.as<Id>().on(host), lists.second.as<Id>().on(host)};
}

DataSet image(Triple<Id> dimensions, Triple<double> origin, Triple<double> spacing,
              Triple<Triple<double>> rows, Triple<Id> first_index) {
  const ImageFrame frame{
      to_vec(origin), to_vec(spacing), {to_vec(rows[0]), to_vec(rows[1]), to_vec(rows[2])}};
  DataSet data(detail::image_mesh({to_vec(first_index), to_vec(dimensions)}, frame));
  data.metadata().first_index = to_vec(first_index);
  data.metadata().index_origin = frame.origin;
  return data;
}

DataSet rectilinear(const Tensor& x, const Tensor& y, const Tensor& z) {
  return DataSet(Mesh::rectilinear(x.reals(), y.reals(), z.reals()));
}

DataSet curvilinear(Triple<Id> dimensions, const Tensor& points) {
  return DataSet(Mesh::curvilinear(to_vec(dimensions), {points.reals()}));
}

DataSet only_points(const Tensor& points) {
  return DataSet(Mesh::unstructured({points.reals()}, {}));
}

DataSet of_one_type(const Tensor& points, std::uint8_t type, const Tensor& connectivity) {
  return DataSet(
      Mesh::unstructured({points.reals()}, static_cast<CellType>(type), connectivity.ids()));
}

DataSet unstructured(const Tensor& points, const Lists& corners, const Tensor& types,
                     const std::optional<std::pair<Lists, Lists>>& faces,
                     const std::optional<Tensor>& degrees) {
  Cells cells{corners.first.ids(), corners.second.ids(), types.as<std::uint8_t>()};
  if (faces) detail::add_faces(cells, on_host(faces->first), on_host(faces->second));
  if (degrees) {
    const Device host = Device::cpu();
    detail::add_degrees(host, detail::values_on(host, degrees->values), cells);
  }
  return DataSet(Mesh::unstructured({points.reals()}, cells));
}

DataSet poly_data(const Tensor& points, const std::array<Lists, 4>& sections) {
  return DataSet(Mesh::unstructured(
      {points.reals()}, detail::from_sections({on_host(sections[0]), on_host(sections[1]),
                                               on_host(sections[2]), on_host(sections[3])})));
}

DataSet with_fields(const DataSet& data, const std::vector<NamedValues>& added) {
  const Device host = Device::cpu();
  std::vector<Field> fields = data.fields();
  for (const auto& [name, on_cells, tensor] : added) {
    fields.push_back({name, on_cells ? Association::cell : Association::point, tensor.values,
                      tensor.components});
  }
  for (Field& field : fields) {
    if (field.name == kGhostField) field.values = detail::values_on(host, field.values);
  }
  DataSet result = detail::with_fields(host, data.mesh(), std::move(fields));
  result.metadata() = data.metadata();
  return result;
}

/// `blocks` has the number of each piece's block.
DataSet of_blocks(const std::vector<std::string>& names, const std::vector<DataSet>& pieces,
                  const std::vector<std::size_t>& blocks) {
  std::vector<detail::BlockPiece> numbered;
  for (std::size_t i = 0; i < pieces.size(); ++i) numbered.push_back({pieces[i], blocks.at(i)});
  return detail::join_blocks({Device::cpu()}, names, std::move(numbered));
}

NamedValues named(const Field& field) {
  return {field.name, field.association == Association::cell, {field.values, field.components}};
}

std::vector<NamedValues> fields_of(const DataSet& data) {
  std::vector<NamedValues> fields;
  for (const Field& field : data.fields()) fields.push_back(named(field));
  return fields;
}

Tensor points_of(const DataSet& data) {
  const Device host = Device::cpu();
  const Mesh mesh = detail::has_triples(data.mesh()) ? data.mesh() : data.mesh().on(host);
  return {detail::to_values(detail::explicit_points(host, mesh)), 3};
}

std::vector<Tensor> cells_of(const DataSet& data) {
  const Device host = Device::cpu();
  const Mesh mesh = data.mesh().on(host);
  const Cells cells = detail::explicit_cells(host, mesh);
  const auto ids = [](const IdArray& array) { return Tensor{detail::ids(array)}; };
  return {ids(cells.connectivity),
          ids(cells.offsets),
          {cells.types},
          ids(cells.face_connectivity),
          ids(cells.face_offsets),
          ids(cells.cell_faces),
          {cells.degrees.empty() ? cells.degrees : detail::all_degrees(mesh)}};
}

const char* kind_of(const DataSet& data) {
  constexpr std::array kNames = {"image", "rectilinear", "curvilinear", "unstructured"};
  return kNames.at(static_cast<std::size_t>(data.mesh().kind()));
}

/// The data set, and whether any of it is an unstructured grid in its file.
std::pair<DataSet, bool> read_data(const Path& path, const std::vector<std::string>& columns,
                                   const std::vector<std::string>& blocks) {
  const detail::Reading reading{.host = Device::cpu(),
                                .options = {.columns = columns, .blocks = blocks}};
  DataSet data = detail::read_checked(reading, path);
  return {std::move(data), reading.found->unstructured_grid};
}

std::array<Triple<double>, 2> bounds_of(const DataSet& data) {
  const Box box = data.mesh().on(Device::cpu()).bounds();
  return {to_triple(box.low), to_triple(box.high)};
}

}  // namespace

void bind_data_sets(nb::module_& module) {
  nb::class_<DataSet>(module, "DataSet")
      .def_prop_ro("kind", kind_of)
      .def_prop_ro("point_count", [](const DataSet& data) { return data.mesh().point_count(); })
      .def_prop_ro("cell_count", [](const DataSet& data) { return data.mesh().cell_count(); })
      .def_prop_ro("dimensions",
                   [](const DataSet& data) { return to_triple(data.mesh().dimensions()); })
      .def("bounds", bounds_of, Unlocked())
      .def("points", points_of, Unlocked())
      .def("cells", cells_of, Unlocked())
      .def("fields", fields_of)
      .def("ignored",
           [](const DataSet& data) {
             return std::vector(data.metadata().ignored.begin(), data.metadata().ignored.end());
           })
      .def("field",
           [](const DataSet& data, const std::string& name) { return named(data.field(name)); })
      .def("block_names", [](const DataSet& data) { return data.metadata().block_names(); })
      .def("with_fields", with_fields, Unlocked())
      .def("on", &DataSet::on, Unlocked());
  module.def("image", image);
  module.def("rectilinear", rectilinear, Unlocked());
  module.def("curvilinear", curvilinear, Unlocked());
  module.def("only_points", only_points, Unlocked());
  module.def("of_one_type", of_one_type, Unlocked());
  module.def("unstructured", unstructured, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none(), Unlocked());
  module.def("poly_data", poly_data, Unlocked());
  module.def("of_blocks", of_blocks, Unlocked());

  nb::class_<TimeSeries>(module, "TimeSeries")
      .def(
          "__init__",
          [](TimeSeries* self, const Path& path, const std::vector<std::string>& blocks) {
            new (self) TimeSeries(path, {.blocks = blocks});
          },
          Unlocked())
      .def("at", &TimeSeries::at, Unlocked())
      .def_prop_ro("times", &TimeSeries::times)
      .def("read", &TimeSeries::read, Unlocked());
  module.def("read", read_data, Unlocked());
  module.def("left_out", left_out);
  module.def(
      "write", [](const DataSet& data, const Path& path) { write(data, path); }, Unlocked());
}

}  // namespace vtkm_lite::python

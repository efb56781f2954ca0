// All of a data set but its arrays, as plain values that Python can pickle.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/python/bindings.hpp"
#include "vtkm_lite/python/tensor.hpp"

namespace vtkm_lite::python {
namespace {

using Texts = std::vector<std::string>;

struct PlainMetadata {
  std::vector<std::tuple<std::string, Tensor, bool>> field_data;  ///< Name, values, whether text.
  std::vector<std::tuple<int, int, std::string>> active;          ///< Association, attribute, name.
  std::vector<Texts> component_names;                             ///< Of each field.
  Triple<Id> first_index;
  Triple<double> index_origin;
  std::vector<Id> piece_starts;
  Texts left_out;
  Texts ignored;
};

PlainMetadata plain_metadata(const DataSet& data) {
  const Metadata& own = data.metadata();
  PlainMetadata plain{{},
                      {},
                      {},
                      to_triple(own.first_index),
                      to_triple(own.index_origin),
                      own.piece_starts,
                      Texts(own.left_out.begin(), own.left_out.end()),
                      Texts(own.ignored.begin(), own.ignored.end())};
  for (const FieldData& array : own.field_data)
    plain.field_data.emplace_back(array.name, Tensor{array.values, array.components}, array.text);
  for (const auto& [role, name] : own.active)
    plain.active.emplace_back(static_cast<int>(role.first), static_cast<int>(role.second), name);
  for (const Field& field : data.fields()) plain.component_names.push_back(field.component_names);
  return plain;
}

DataSet with_metadata(const DataSet& data, const PlainMetadata& plain) {
  DataSet result = data;
  for (std::size_t k = 0; k < plain.component_names.size(); ++k) {
    Field field = data.fields().at(k);
    field.component_names = plain.component_names[k];
    if (!field.component_names.empty()) result.add(std::move(field));
  }
  Metadata& own = result.metadata();
  own = {.first_index = to_vec(plain.first_index),
         .index_origin = to_vec(plain.index_origin),
         .piece_starts = plain.piece_starts,
         .left_out = {plain.left_out.begin(), plain.left_out.end()},
         .ignored = {plain.ignored.begin(), plain.ignored.end()}};
  for (const auto& [name, tensor, text] : plain.field_data)
    own.field_data.push_back({name, tensor.values, tensor.components, text});
  for (const auto& [association, attribute, name] : plain.active)
    own.active[{static_cast<Association>(association), static_cast<Attribute>(attribute)}] = name;
  return result;
}

std::tuple<Triple<double>, Triple<double>, Triple<Triple<double>>> frame_of(const DataSet& image) {
  const auto& [origin, spacing, rows] = image.mesh().frame();
  return {to_triple(origin),
          to_triple(spacing),
          {to_triple(rows.x), to_triple(rows.y), to_triple(rows.z)}};
}

std::vector<Tensor> axes_of(const DataSet& grid) {
  const Coordinates& axes = grid.mesh().coordinates();
  return {{detail::to_values(axes.x)}, {detail::to_values(axes.y)}, {detail::to_values(axes.z)}};
}

}  // namespace

void bind_metadata(nb::module_& module) {
  nb::class_<PlainMetadata>(module, "Metadata")
      .def(nb::init<>())
      .def_rw("field_data", &PlainMetadata::field_data, nb::rv_policy::copy)
      .def_rw("active", &PlainMetadata::active)
      .def_rw("component_names", &PlainMetadata::component_names)
      .def_rw("first_index", &PlainMetadata::first_index)
      .def_rw("index_origin", &PlainMetadata::index_origin)
      .def_rw("piece_starts", &PlainMetadata::piece_starts)
      .def_rw("left_out", &PlainMetadata::left_out)
      .def_rw("ignored", &PlainMetadata::ignored);
  module.def("metadata_of", plain_metadata);
  module.def("with_metadata", with_metadata);
  module.def("frame_of", frame_of);
  module.def("axes_of", axes_of);
}

}  // namespace vtkm_lite::python

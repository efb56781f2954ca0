// Finding cells, and all that is done with the hits.

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/python/locators.hpp"
#include "vtkm_lite/python/tensor.hpp"

namespace vtkm_lite::python {
namespace {

Hits find_cells(const Shared<CellLocator>& cells, const Tensor& points,
                const std::optional<Tensor>& hints) {
  const Array<Id> hinted = hints ? hints->as<Id>() : Array<Id>();
  const Device home = points.home();
  const auto find_on = [&](const Device& keeper) {
    return std::visit(
        [&]<class Real>(const Array<Real>& triples) {
          const auto fill = [&](const CellLocator& locator, Span<Hit<Real>> hits) {
            locator.find(as_records<Vec3<Real>>(triples), hits, hinted.span());
          };
          return Hits{{answer<Hit<Real>>(cells, keeper, points.rows(), fill), keeper}, home};
        },
        points.reals());
  };
  const bool sent_to_gpu = !points.on_gpu() && cells.device().kind() == DeviceKind::cuda;
  return detail::keep_where_room_is(sent_to_gpu ? cells.device() : home, home, find_on);
}

Hits hits_from(const Tensor& cells, const Tensor& parametric) {
  const Device home = parametric.home();
  const Array<Id> ids = cells.as<Id>().on(home);
  return std::visit(
      [&]<class Real>(const Array<Real>& triples) {
        Hits hits{{detail::hits_of(home, ids.span(), as_records<Vec3<Real>>(triples)), home}, home};
        home.synchronize();
        return hits;
      },
      parametric.reals());
}

std::vector<Tensor> members_of(const Hits& hits) {
  return std::visit([&](const auto& records) { return cells_and_places(records.on(hits.home)); },
                    hits.records);
}

Tensor interpolate(const Shared<CellLocator>& cells, const Hits& found, const Tensor& field) {
  return std::visit(
      [&]<class Real, class T>(const Array<Hit<Real>>& hits, const Array<T>& values) {
        using Value = std::conditional_t<std::is_same_v<T, float>, Real, double>;
        const auto fill = [&](const CellLocator& locator, Span<Value> samples) {
          locator.interpolate(hits, values, field.components, samples);
        };
        return Tensor{answer<Value>(cells, found.home, hits.size() * field.components, fill),
                      field.components};
      },
      found.records, field.values);
}

Tensor cell_ids(const Hits& found) { return {found.cells_on(found.home)}; }

Tensor gather_cells(const Hits& found, const Tensor& field) {
  return {detail::gather_to(found.home, found.keeper, field.values, field.components,
                            found.cells_on(found.home)),
          field.components};
}

Tensor gradient(const Shared<CellLocator>& cells, const Hits& found, const Tensor& field) {
  return std::visit(
      [&](const auto& hits, const auto& values) {
        const auto fill = [&](const CellLocator& locator, Span<Vec3<double>> gradients) {
          locator.gradient(hits, values, field.components, gradients);
        };
        return member<double>(
            answer<Vec3<double>>(cells, found.home, hits.size() * field.components, fill), 0, 3);
      },
      found.records, field.values);
}

Tensor deposit(const Shared<CellLocator>& cells, const Hits& found, const Tensor& given,
               std::size_t points) {
  return std::visit(
      [&](const auto& hits, const auto& values) {
        const auto fill = [&](const CellLocator& locator, Span<double> sums) {
          locator.deposit(hits, values, given.components, sums);
        };
        return Tensor{answer<double>(cells, found.home, points * given.components, fill),
                      given.components};
      },
      found.records, given.values);
}

std::vector<Tensor> weights(const Shared<CellLocator>& cells, const Hits& found) {
  const Weights matrix = cells.query([&](const CellLocator& locator) {
    return std::visit([&](const auto& hits) { return locator.weights(hits); }, found.records);
  });
  return {member<std::int64_t>(matrix.offsets.on(found.home), 0),
          {matrix.points.on(found.home)},
          {matrix.values.on(found.home)}};
}

}  // namespace

void bind_hits(nb::module_& module, nb::class_<Shared<CellLocator>>& cells) {
  nb::class_<Hits>(module, "Hits")
      .def("members", members_of, Unlocked())
      .def("cells", cell_ids, Unlocked())
      .def("gather", gather_cells, Unlocked());
  module.def("hits_from", hits_from, Unlocked());
  cells.def("find", find_cells, nb::arg(), nb::arg().none(), Unlocked())
      .def("rebuilds", &Shared<CellLocator>::rebuilds)
      .def("interpolate", interpolate, Unlocked())
      .def("gradient", gradient, Unlocked())
      .def("deposit", deposit, Unlocked())
      .def("weights", weights, Unlocked());
}

}  // namespace vtkm_lite::python

// Finding cells, and all that is done with the hits.

#include "virtuals/gpu_memory.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/python/locators.hpp"
#include "vtkm_lite/python/tensor.hpp"

namespace vtkm_lite::python {
namespace {

struct Hits {
  /// On the locator's GPU, if it found them and has room.
  std::variant<Array<Hit<float>>, Array<Hit<double>>> records;
  Device home;  ///< Of the queries, where results belong.
};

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
          return Hits{answer<Hit<Real>>(cells, keeper, points.rows(), fill), home};
        },
        points.reals());
  };
  if (points.on_gpu() || cells.device().kind() != DeviceKind::cuda) return find_on(home);
  try {
    return find_on(cells.device());
  } catch (const OutOfMemory&) {
    return find_on(home);
  }
}

Hits hits_from(const Tensor& cells, const Tensor& parametric) {
  const Device home = parametric.home();
  const Array<Id> ids = cells.as<Id>().on(home);
  return std::visit(
      [&]<class Real>(const Array<Real>& triples) {
        Hits hits{detail::hits_of(home, ids.span(), as_records<Vec3<Real>>(triples)), home};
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

Tensor gather_cells(const Hits& found, const Tensor& field) {
  const Array<Id> ids = std::visit(
      [&]<class Real>(const Array<Hit<Real>>& hits) {
        const Device keeper = internal::device_holding(hits.data());
        const Array<Id> own = detail::cells_of(keeper, hits.span());
        keeper.synchronize();
        return own.on(found.home);
      },
      found.records);
  const Values values = detail::values_on(found.home, field.values);
  Tensor samples{detail::gather(found.home, values, field.components, ids.span()),
                 field.components};
  found.home.synchronize();
  return samples;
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

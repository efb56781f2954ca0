#include <nanobind/stl/pair.h>

#include <cstddef>
#include <map>
#include <set>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/workload.hpp"
#include "vtkm_lite/filters/advect.hpp"
#include "vtkm_lite/filters/cell_to_point.hpp"
#include "vtkm_lite/filters/detail/sampling/sampler.hpp"
#include "vtkm_lite/filters/external_faces.hpp"
#include "vtkm_lite/filters/probe.hpp"
#include "vtkm_lite/filters/regions.hpp"
#include "vtkm_lite/python/bindings.hpp"
#include "vtkm_lite/python/locators.hpp"
#include "vtkm_lite/python/tensor.hpp"

namespace vtkm_lite::python {
namespace {

using Names = std::vector<std::string>;

/// With `motion`, the points are seeds.
bool suits_gpu(const Device& host, const DataSet* source, double points,
               const AdvectOptions* motion) {
  using detail::Workload;
  Workload work =
      motion != nullptr ? Workload::of_advecting(points, *motion) : Workload{.queries = points};
  if (source != nullptr) work.cells = Workload::of_building(source->mesh()).cells;
  return work.suits_gpu(host.threads());
}

DataSet probe_with(const Shared<CellLocator>& cells, const DataSet& source, const DataSet& target,
                   const Names& fields, const Names& categorical, bool smooth, const Hits* hits) {
  return cells.query([&](const CellLocator& locator) {
    return detail::probe_hits(locator, source, target.mesh(), {fields, categorical, {}, smooth},
                              hits);
  });
}

/// Each field with the rows of one time after another, and what the files' readers ignored.
std::pair<std::vector<std::pair<std::string, Tensor>>, Names> probe_at(
    const Device& device, const TimeSeries& source, const std::vector<double>& times,
    const DataSet& target, const Names& fields, const Names& categorical, bool smooth,
    const LocatorOptions& locator) {
  DataSet last;
  std::set<std::string> ignored;
  std::map<std::string, std::vector<Values>> parts;
  probe(device, source, times, target.mesh(), {fields, categorical, locator, smooth},
        [&](std::size_t place, const DataSet& result) {
          last = result;
          ignored.insert(result.metadata().ignored.begin(), result.metadata().ignored.end());
          for (const Field& field : result.fields()) {
            if (field.association == Association::point)
              parts.try_emplace(field.name, times.size()).first->second[place] = field.values;
          }
        });
  std::vector<std::pair<std::string, Tensor>> joined;
  for (const Field& field : last.fields()) {
    if (field.association != Association::point) continue;
    joined.emplace_back(
        field.name,
        Tensor{detail::concatenate(Device::cpu(), std::move(parts[field.name])), field.components});
  }
  return {joined, {ignored.begin(), ignored.end()}};
}

std::vector<Tensor> members(const Array<ParticleEnd>& ends) {
  return {member<double>(ends, offsetof(ParticleEnd, position), 3),
          member<double>(ends, offsetof(ParticleEnd, time)),
          member<double>(ends, offsetof(ParticleEnd, length)),
          member<Id>(ends, offsetof(ParticleEnd, steps)),
          member<std::uint8_t>(ends, offsetof(ParticleEnd, status))};
}

std::vector<Tensor> advect(const Shared<CellLocator>& cells, const DataSet& data,
                           const std::string& velocity, const Tensor& seeds,
                           const AdvectOptions& options) {
  const Array<double> triples = seeds.as<double>();
  return cells.query([&](const CellLocator& locator) {
    const Field field = velocity_field(data, velocity);
    const auto first =
        cells.kept([&] { return std::make_shared<Advector>(locator, field, options); });
    const Advector advector = first->with(field, options);
    Buffer<ParticleEnd> ends(seeds.home(), seeds.rows());
    advector.advect(as_records<Vec3<double>>(triples), ends.span());
    locator.device().synchronize();
    return members(std::move(ends));
  });
}

template <class Source>
std::pair<std::vector<Tensor>, DataSet> trace(const Device& device, const Source& source,
                                              const std::string& velocity, const Tensor& seeds,
                                              const AdvectOptions& options, bool lines,
                                              const Names& fields, const LocatorOptions& locator,
                                              bool both_directions) {
  const Array<double> triples = seeds.as<double>().on(Device::cpu());
  const auto points = as_records<Vec3<double>>(triples);
  const TraceOptions kept{lines, fields, locator, both_directions};
  Traces traces;
  if constexpr (std::is_same_v<Source, DataSet>) {
    traces = streamlines(device, source, velocity, points, options, kept);
  } else {
    traces = pathlines(device, source, velocity, points, options, kept);
  }
  return {members(std::move(traces.ends)), traces.lines};
}

DataSet surface(const Device& device, const DataSet& data, bool keep_other_cells, bool straighten) {
  return external_faces(device, data, {keep_other_cells, straighten});
}

std::pair<Tensor, Tensor> label_regions(const Device& device, const DataSet& data, int through,
                                        const std::string& field) {
  Regions found = regions(device, data, {static_cast<Through>(through), field});
  device.synchronize();
  return {{found.ids.values}, {std::move(found.sizes)}};
}

}  // namespace

void bind_filters(nb::module_& module) {
  module.def("suits_gpu", suits_gpu, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none());
  module.def("probe", probe_with, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), Unlocked());
  module.def("probe_at", probe_at, Unlocked());
  module.def("cell_to_point", cell_to_point, Unlocked());

  nb::class_<AdvectOptions>(module, "AdvectOptions")
      .def(nb::init<>())
      .def_rw("step", &AdvectOptions::step)
      .def_rw("steps", &AdvectOptions::steps, nb::arg().none())
      .def_rw("duration", &AdvectOptions::duration, nb::arg().none())
      .def_rw("length", &AdvectOptions::length, nb::arg().none())
      .def_rw("start", &AdvectOptions::start, nb::arg().none())
      .def_rw("error", &AdvectOptions::error)
      .def_rw("min_speed", &AdvectOptions::min_speed)
      .def("use_integrator", [](AdvectOptions& options, int integrator) {
        options.integrator = static_cast<Integrator>(integrator);
      });
  module.def("advect", advect, Unlocked());
  module.def("trace", trace<DataSet>, Unlocked());
  module.def("trace", trace<TimeSeries>, Unlocked());
  module.def("surface", surface, Unlocked());
  module.def("regions", label_regions, Unlocked());
}

}  // namespace vtkm_lite::python

#include "vtkm_lite/filters/probe.hpp"

#include "virtuals/host_loop.hpp"
#include "virtuals/pointer.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/filters/detail/sampling/sampler.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

bool has_triples_on_gpu(const Device& device, const Mesh& mesh) {
  const char* triples = bytes_of(to_values(mesh.coordinates().x)).data();
  return device.kind() == DeviceKind::cuda && has_triples(mesh) && device.can_access(triples) &&
         !host_can_access(triples);
}

DataSet probe_requests(const CellLocator& locator, const DataSet& source,
                       const std::vector<Request>& wanted, const Mesh& target,
                       const KeptHits* hits) {
  const Device& device = locator.device();
  const Device place = has_triples_on_gpu(device, target) ? device : host_of(device);
  const Mesh placed = target.on(place);
  Sampler sampler =
      hits != nullptr ? Sampler(locator, place, *hits) : Sampler(locator, place, placed);
  return result_of(place, placed, sampler.sample(source, wanted), metadata_of(source, wanted));
}

}  // namespace

DataSet probe_hits(const CellLocator& locator, const DataSet& source, const Mesh& target,
                   const ProbeOptions& options, const KeptHits* hits) {
  if (locator.mesh().point_count() != source.mesh().point_count() ||
      locator.mesh().cell_count() != source.mesh().cell_count()) {
    fail("the locator was built on another mesh than the data set's");
  }
  return probe_requests(locator, source, requests(source, options), target, hits);
}

}  // namespace detail

DataSet probe(const Device& device, const DataSet& source, const Mesh& target,
              const ProbeOptions& options) {
  const auto wanted = detail::requests(source, options);
  return detail::probe_requests(CellLocator(device, source.mesh(), options.locator), source, wanted,
                                target, nullptr);
}

DataSet probe(const CellLocator& locator, const DataSet& source, const Mesh& target,
              const ProbeOptions& options) {
  return detail::probe_hits(locator, source, target, options, nullptr);
}

}  // namespace vtkm_lite

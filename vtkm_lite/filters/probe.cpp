#include "vtkm_lite/filters/probe.hpp"

#include <algorithm>

#include "locators/weighting.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/pointer.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// A field to sample, and its name in the result.
struct Request {
  Field field;
  std::string label;
  bool categorical;
};

/// Makes the samples of the source's active fields active. If it has no active scalars, another
/// sample is chosen, because viewers would otherwise show the first field, which is the cell ids.
Metadata metadata_of(const DataSet& source, const std::vector<Request>& wanted) {
  Metadata metadata;
  const auto activate = [&](Attribute attribute, const auto& suits) {
    const auto request = std::ranges::find_if(wanted, suits, &Request::field);
    if (request != wanted.end())
      metadata.active.try_emplace({Association::point, attribute}, request->label);
  };
  for (const Association association : {Association::point, Association::cell}) {
    for (const Attribute attribute : {Attribute::scalars, Attribute::vectors, Attribute::tensors}) {
      const Field* active = source.active(attribute, association);
      activate(attribute, [&](const Field& field) {
        return active != nullptr && field.name == active->name && field.association == association;
      });
    }
  }
  const auto is_result = [](const Field& field) {
    return !field.name.starts_with("vtk") && field.name != kCellIdField;
  };
  activate(Attribute::scalars,
           [&](const Field& field) { return is_result(field) && field.components == 1; });
  activate(Attribute::scalars, is_result);
  if (const FieldData* time = source.metadata().find(kTimeValue)) metadata.field_data = {*time};
  metadata.ignored = source.metadata().ignored;
  return metadata;
}

std::vector<Request> requests(const DataSet& source, const ProbeOptions& options) {
  std::vector<const Field*> chosen;
  for (const Field& field : source.fields()) {
    if (options.fields.empty() && field.name != kGhostField) chosen.push_back(&field);
  }
  const auto has = [](const auto& fields, const Field* field) {
    return std::find(fields.begin(), fields.end(), field) != fields.end();
  };
  for (const Field* field : source.select(options.fields)) {
    if (!has(chosen, field)) chosen.push_back(field);
  }
  const std::vector<const Field*> categorical = source.select(options.categorical);
  std::vector<Request> result;
  for (const Field* field : chosen) {
    const std::string label =
        source.label(*field, {"x", "y", "z", kCellIdField, kValidField, kGhostField});
    result.push_back({*field, label, has(categorical, field)});
  }
  return result;
}

template <class T, class Value>
Array<T> generate(const Device& host, std::size_t count, const Value& value) {
  Buffer<T> result(host, count);
  for_each_range(host, count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) result.data()[i] = value(i);
  });
  return Array<T>(std::move(result));
}

DataSet result_of(const Device& place, const Mesh& target, const Array<Id>& cells,
                  std::vector<Field> samples, Metadata metadata) {
  DataSet result(target);
  result.metadata() = std::move(metadata);
  result.add({kCellIdField, Association::point, cells});
  for (Field& sample : samples) result.add(std::move(sample));
  result.add({kValidField, Association::point, are_cells(place, cells.span())});
  place.synchronize();
  return result;
}

/// Locates points once, for any number of fields. Hits and samples are kept on `place`, the device
/// that holds the points, so a batch in host memory need not fit on the locator's device.
template <class Real>
class Sampler {
 public:
  Sampler(const CellLocator& locator, const Device& place, const Array<Real>& triples)
      : locator_(locator), place_(place), hits_(place, triples.size() / 3) {
    locator_.find(as_points(triples), hits_.span());
    locator_.device().synchronize();
    cells_ = cells_of<Real>(place, hits_.span());
  }

  [[nodiscard]] const Array<Id>& cells() const { return cells_; }

  Values sample(const Request& request) {
    const Field& field = request.field;
    if (field.association == Association::point && !request.categorical) {
      return std::visit(
          [&](const auto& array) { return this->interpolate(array, field.components); },
          field.values);
    }
    const Span<const Id> ids = field.association == Association::cell ? cells_.span() : nodes();
    return gather(place_, values_on(place_, field.values), field.components, ids);
  }

 private:
  template <class T>
  [[nodiscard]] Values interpolate(const Array<T>& field, int components) const {
    using Value = std::conditional_t<std::is_same_v<T, float>, Real, double>;
    Buffer<Value> values(place_, hits_.size() * static_cast<std::size_t>(components));
    locator_.interpolate(hits_.span(), field.span(), components, values.span());
    locator_.device().synchronize();
    return Array<Value>(std::move(values));
  }

  Span<const Id> nodes() {
    if (nodes_.size() != hits_.size()) {
      nodes_ = Buffer<Id>(place_, hits_.size());
      locator_.nearest_node(std::as_const(hits_).span(), nodes_.span());
      locator_.device().synchronize();
    }
    return nodes_.span();
  }

  const CellLocator& locator_;
  Device place_;
  Buffer<Hit<Real>> hits_;
  Array<Id> cells_;
  Buffer<Id> nodes_;
};

struct Samples {
  Array<Id> cells;
  std::vector<Field> fields;
};

Samples sample(const CellLocator& locator, const Device& place, const std::vector<Request>& wanted,
               const RealArray& points) {
  return std::visit(
      [&](const auto& triples) {
        Sampler sampler(locator, place, triples);
        Samples samples{sampler.cells(), {}};
        for (const Request& request : wanted) {
          samples.fields.push_back({request.label, Association::point, sampler.sample(request),
                                    request.field.components, request.field.component_names});
        }
        return samples;
      },
      points);
}

bool has_triples_on_gpu(const Device& device, const Mesh& mesh) {
  const char* triples = bytes_of(to_values(mesh.coordinates().x)).data();
  return device.kind() == DeviceKind::cuda && has_triples(mesh) && device.can_access(triples) &&
         !host_can_access(triples);
}

DataSet probe_requests(const CellLocator& locator, const DataSet& source,
                       const std::vector<Request>& wanted, const Mesh& target) {
  const Device& device = locator.device();
  const Device place = has_triples_on_gpu(device, target) ? device : host_of(device);
  const Mesh placed = target.on(place);
  Samples samples = sample(locator, place, wanted, explicit_points(place, placed));
  return result_of(place, placed, samples.cells, std::move(samples.fields),
                   metadata_of(source, wanted));
}

/// The same requests, on the fields of another time step.
std::vector<Request> requests_at(const DataSet& step, std::vector<Request> wanted) {
  for (Request& request : wanted) {
    const Field* field = step.find(request.field.name, request.field.association);
    if (field == nullptr || field->components != request.field.components) {
      fail("field '{}' is missing from the later time step, or has other components there",
           request.label);
    }
    request.field = *field;
  }
  return wanted;
}

Values mix(const Device& host, const Values& earlier, const Values& later, double weight) {
  const Array<double> a = convert<double>(host, earlier);
  const Array<double> b = convert<double>(host, later);
  return generate<double>(host, a.size(),
                          [&](std::size_t i) { return blended(a[i], b[i], weight); });
}

/// Interpolates between the samples of two time steps. A point that either step missed is a miss.
Samples blend(const Device& host, const std::vector<Request>& wanted, const Samples& earlier,
              const Samples& later, double weight) {
  const Samples& nearer = weight <= 0.5 ? earlier : later;
  const Array<Id> in_both = generate<Id>(host, nearer.cells.size(), [&](std::size_t i) {
    return earlier.cells[i] >= 0 && later.cells[i] >= 0 ? static_cast<Id>(i) : -1;
  });
  const auto cell = [&](std::size_t i) { return in_both[i] < 0 ? -1 : nearer.cells[i]; };
  Samples result{generate<Id>(host, in_both.size(), cell), nearer.fields};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Field& field = result.fields[i];
    if (!wanted[i].categorical)
      field.values = mix(host, earlier.fields[i].values, later.fields[i].values, weight);
    field.values = gather(host, field.values, field.components, in_both.span());
  }
  return result;
}

}  // namespace
}  // namespace detail

DataSet probe(const Device& device, const DataSet& source, const Mesh& target,
              const ProbeOptions& options) {
  const auto wanted = detail::requests(source, options);
  return detail::probe_requests(CellLocator(device, source.mesh(), options.locator), source, wanted,
                                target);
}

DataSet probe(const CellLocator& locator, const DataSet& source, const Mesh& target,
              const ProbeOptions& options) {
  if (locator.mesh().point_count() != source.mesh().point_count() ||
      locator.mesh().cell_count() != source.mesh().cell_count()) {
    detail::fail("the locator was built on another mesh than the data set's");
  }
  return detail::probe_requests(locator, source, detail::requests(source, options), target);
}

DataSet probe(const Device& device, const TimeSeries& source, double time, const Mesh& target,
              const ProbeOptions& options) {
  const std::vector<double>& times = source.times();
  if (!(time >= times.front() && time <= times.back())) {
    detail::fail("the time {} is outside the time steps, which run from {} to {}", time,
                 times.front(), times.back());
  }
  const auto step = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) -
                                             times.begin() - 1);
  DataSet earlier = source.read(step);
  earlier.metadata().field_data = {{kTimeValue, std::vector<double>{time}}};
  if (times[step] == time) return probe(device, earlier, target, options);

  const DataSet later = source.read(step + 1);
  earlier.metadata().ignored.merge(std::set(later.metadata().ignored));
  const auto wanted = detail::requests(earlier, options);
  const auto wanted_later = detail::requests_at(later, wanted);
  const Device host = internal::host_of(device);
  const Mesh on_host = target.on(host);
  const RealArray points = detail::explicit_points(host, on_host);
  CellLocator locator(device, earlier.mesh(), options.locator);
  const detail::Samples before = detail::sample(locator, host, wanted, points);
  if (!detail::same_mesh(earlier.mesh(), later.mesh()))
    locator = CellLocator(device, later.mesh(), options.locator);
  const detail::Samples after = detail::sample(locator, host, wanted_later, points);
  const double weight = (time - times[step]) / (times[step + 1] - times[step]);
  detail::Samples samples = detail::blend(host, wanted, before, after, weight);
  return detail::result_of(host, on_host, samples.cells, std::move(samples.fields),
                           detail::metadata_of(earlier, wanted));
}

}  // namespace vtkm_lite

// The probes of a time series.

#include <algorithm>
#include <map>
#include <numeric>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/filters/detail/sampling/sampler.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// Interpolates between the samples of two time steps. A point that either step missed is a miss.
Samples blend(const Device& host, const std::vector<Request>& wanted, const Samples& earlier,
              const Samples& later, double weight) {
  const Samples& nearer = weight <= 0.5 ? earlier : later;
  std::vector<Id> in_both(nearer.cells.size());
  std::vector<Id> cells(in_both.size());
  for_each_range(host, cells.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const bool found = earlier.cells[i] >= 0 && later.cells[i] >= 0;
      in_both[i] = found ? static_cast<Id>(i) : -1;
      cells[i] = found ? nearer.cells[i] : -1;
    }
  });
  Samples result{std::move(cells), nearer.fields};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Field& field = result.fields[i];
    if (!wanted[i].categorical)
      field.values = mix(host, earlier.fields[i].values, later.fields[i].values, weight);
    field.values = gather(host, field.values, field.components, in_both);
  }
  return result;
}

/// The fields of `data` on a mesh without points, so that they can be chosen and labelled as a
/// data set's are.
void add_field_names(DataSet& names, const DataSet& data) {
  for (Field field : data.fields()) {
    field.values = first_values(field.values, 0);
    if (names.find(field.name, field.association) == nullptr) names.add(std::move(field));
  }
}

std::optional<std::vector<std::string>> fields_to_read(const ProbeOptions& options) {
  if (options.fields.empty()) return std::nullopt;
  std::vector<std::string> names = options.fields;
  names.insert(names.end(), options.categorical.begin(), options.categorical.end());
  return names;
}

/// Samples a series at increasing times. It holds one step's data, and two steps' samples.
class History {
 public:
  /// The fields are chosen from the steps `first` to `last`. For `one_time`, both must have them.
  History(const Device& device, const TimeSeries& series, const Mesh& target,
          const ProbeOptions& options, std::size_t first, std::size_t last, bool one_time)
      : device_(device),
        host_(host_of(device)),
        series_(series),
        options_(options),
        reader_(series, fields_to_read(options)),
        target_(target.on(host_)),
        one_time_(one_time) {
    add_field_names(names_, read(first));
    // A solver's first step often lacks the fields that it derives, such as averages.
    if (!one_time && (options.fields.empty() || !has_named_fields()))
      add_field_names(names_, read(last));
    for (std::size_t step = first + 1; step < last && !has_named_fields(); ++step)
      add_field_names(names_, read(step));
    // The error should list the fields that were not asked for too.
    if (!has_named_fields()) add_field_names(names_, series.read(first));
    wanted_ = requests(names_, options);
  }

  [[nodiscard]] DataSet at(double time, const StepPair& pair) {
    std::erase_if(sampled_, [&](const auto& entry) { return entry.first < pair.earlier; });
    const Sampled& earlier = sampled(pair.earlier);
    const Sampled& later = sampled(pair.later);
    Metadata metadata = (pair.weight <= 0.5 ? earlier : later).metadata;
    for (const Sampled* step : {&earlier, &later})
      metadata.ignored.insert(step->metadata.ignored.begin(), step->metadata.ignored.end());
    std::erase_if(metadata.field_data,
                  [](const FieldData& array) { return array.name == kTimeValue; });
    metadata.field_data.push_back({kTimeValue, std::vector<double>{time}});
    return result_of(host_, target_,
                     pair.earlier == pair.later
                         ? earlier.samples
                         : blend(host_, wanted_, earlier.samples, later.samples, pair.weight),
                     std::move(metadata));
  }

 private:
  struct Sampled {
    Samples samples;
    Metadata metadata;
  };

  [[nodiscard]] bool has_named_fields() const {
    try {
      static_cast<void>(requests(names_, options_));
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  const DataSet& read(std::size_t step) {
    if (step_ != step) {
      step_.reset();
      data_ = {};
      data_ = reader_.read(step);
      step_ = step;
    }
    return data_;
  }

  Sampler& sampler_for(const Mesh& mesh) {
    if (!sampler_ || !same_mesh(mesh_, mesh)) {
      sampler_.reset();
      locator_.reset();
      mesh_ = mesh;
      sampler_.emplace(locator_.emplace(device_, mesh, options_.locator), host_, target_);
    }
    return *sampler_;
  }

  const Sampled& sampled(std::size_t step) {
    if (const auto known = sampled_.find(step); known != sampled_.end()) return known->second;
    const DataSet& data = read(step);
    Sampler& sampler = sampler_for(data.mesh());
    Sampled result{sampler.sample(data, {}), metadata_of(data, wanted_)};
    for (Request request : wanted_) {
      const Field* field = data.find(request.field.name, request.field.association);
      if (field == nullptr && one_time_)
        fail("field {} is missing from the later time step", excerpt(request.label));
      if (field == nullptr) {
        const std::size_t count =
            result.samples.cells.size() * static_cast<std::size_t>(request.field.components);
        result.samples.fields.push_back(
            {request.label, Association::point,
             std::vector<double>(count, std::numeric_limits<double>::quiet_NaN()),
             request.field.components, request.field.component_names});
        continue;
      }
      if (field->components != request.field.components) {
        fail("field {} has {} components at the time {}, and {} at another", excerpt(request.label),
             field->components, series_.times()[step], request.field.components);
      }
      request.field = *field;
      result.samples.fields.push_back(sampler.sample(data, {request}).fields.front());
    }
    for (const Field& field : data.fields()) {
      if (!one_time_ && options_.fields.empty() && field.name != kGhostField &&
          names_.find(field.name, field.association) == nullptr)
        result.metadata.ignored.insert(fmt::format(
            "the field {}, which the first and the last step lack", excerpt(field.name)));
    }
    return sampled_.emplace(step, std::move(result)).first->second;
  }

  Device device_;
  Device host_;
  const TimeSeries& series_;
  const ProbeOptions& options_;
  StepReader reader_;
  Mesh target_;
  bool one_time_;
  DataSet names_;
  std::vector<Request> wanted_;

  std::optional<std::size_t> step_;  ///< The one in `data_`.
  DataSet data_;
  Mesh mesh_;  ///< The locator's, in host memory.
  std::optional<CellLocator> locator_;
  std::optional<Sampler> sampler_;
  std::map<std::size_t, Sampled> sampled_;
};

}  // namespace
}  // namespace detail

void probe(const Device& device, const TimeSeries& source, const std::vector<double>& times,
           const Mesh& target, const ProbeOptions& options,
           const std::function<void(std::size_t place, const DataSet& result)>& take) {
  if (times.empty()) return;
  std::vector<StepPair> pairs;
  for (const double time : times) pairs.push_back(source.steps_around(time));
  std::vector<std::size_t> order(times.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(times[a], a) < std::pair(times[b], b);
  });
  detail::History history(device, source, target, options, pairs[order.front()].earlier,
                          pairs[order.back()].later, times.size() == 1);
  for (const std::size_t place : order) take(place, history.at(times[place], pairs[place]));
}

DataSet probe(const Device& device, const TimeSeries& source, double time, const Mesh& target,
              const ProbeOptions& options) {
  DataSet result;
  probe(device, source, {time}, target, options,
        [&](std::size_t /*place*/, const DataSet& one) { result = one; });
  return result;
}

}  // namespace vtkm_lite

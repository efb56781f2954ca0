#include "vtkm_lite/io/read.hpp"

#include <algorithm>
#include <cmath>

#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/blocks.hpp"
#include "vtkm_lite/io/detail/mesh_cache.hpp"
#include "vtkm_lite/io/detail/shares.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

Reading reading_of(const IoOptions& options, Role role = Role::input) {
  return {Device::cpu(options.threads), role, options};
}

}  // namespace

DataSet read_checked(const Reading& reading, const std::filesystem::path& path) {
  DataSet data = read_file(reading, path);
  check_chosen_blocks(reading, path, data);
  return data;
}

DataSet read_share(const std::filesystem::path& path, int reader, int readers,
                   const IoOptions& options) {
  Reading reading = reading_of(options);
  reading.share = {reader, readers};
  return read_checked(reading, path);
}

DataSet read_points_and_columns(const std::filesystem::path& path, const IoOptions& options,
                                Table* others) {
  Reading reading = reading_of(options, Role::points);
  reading.other_columns = others;
  reading.only_points = true;
  return read_checked(reading, path);
}

}  // namespace detail

DataSet read(const std::filesystem::path& path, const IoOptions& options) {
  return detail::read_checked(detail::reading_of(options), path);
}

DataSet read_points(const std::filesystem::path& path, const IoOptions& options) {
  return detail::read_points_and_columns(path, options, nullptr);
}

TimeSeries::TimeSeries(const std::filesystem::path& path, const IoOptions& options)
    : TimeSeries(path, options, detail::steps_in(path)) {}

TimeSeries::TimeSeries(std::filesystem::path path, IoOptions options,
                       std::vector<detail::StoredStep> steps)
    : path_(std::move(path)), options_(std::move(options)) {
  if (steps.empty()) {
    detail::fail("{}: it has no time steps, as a .pvd, a .series or a VTKHDF file may",
                 detail::to_utf8(path_));
  }
  for (const detail::StoredStep& step : steps) times_.push_back(step.time);
  steps_ = std::make_shared<const std::vector<detail::StoredStep>>(std::move(steps));
}

std::optional<TimeSeries> TimeSeries::open(const std::filesystem::path& path,
                                           const IoOptions& options) {
  // Looking into a pipe would consume it.
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return std::nullopt;
  std::vector<detail::StoredStep> steps = detail::steps_in(path);
  if (steps.empty()) return std::nullopt;
  return TimeSeries(path, options, std::move(steps));
}

DataSet TimeSeries::read(std::size_t step) const {
  return read_step(step, detail::reading_of(options_));
}

DataSet TimeSeries::read_step(std::size_t step, const detail::Reading& reading) const {
  DataSet data =
      detail::naming([&] { return detail::to_utf8(path_); },
                     [&] {
                       if (step >= times_.size())
                         detail::fail("there is no step {} among {}", step, times_.size());
                       return (*steps_)[step].read(reading);
                     });
  detail::check_chosen_blocks(reading, path_, data);
  return data;
}

StepPair TimeSeries::steps_around(double time) const {
  const auto later =
      static_cast<std::size_t>(std::ranges::lower_bound(times_, time) - times_.begin());
  // A solver that adds up its steps writes 0.30000000000000004 for 0.3.
  for (const double slack : {0.0, 1e-12}) {
    for (const std::size_t step : {later, later - 1}) {
      if (step < times_.size() && std::fabs(times_[step] - time) <= slack * std::fabs(times_[step]))
        return {step, step, 0};
    }
  }
  if (later == 0 || later == times_.size()) {
    detail::fail("the time {} is outside the time steps, which run from {} to {}", time,
                 times_.front(), times_.back());
  }
  return {later - 1, later, (time - times_[later - 1]) / (times_[later] - times_[later - 1])};
}

DataSet TimeSeries::at(double time) const {
  const StepPair pair = steps_around(time);
  const bool late = pair.weight > 0.5;
  const std::size_t nearer = late ? pair.later : pair.earlier;
  double shown = times_[nearer];
  DataSet data;
  if (pair.earlier == pair.later) {
    data = read(nearer);
  } else {
    StepReader reader(*this);
    data = reader.read(nearer);
    const DataSet other = reader.read(late ? pair.earlier : pair.later);
    if (detail::same_mesh(data.mesh(), other.mesh())) {
      shown = time;
      for (Field field : std::vector(data.fields())) {
        const Field* others = other.find(field.name, field.association);
        if (!detail::is_floating(field.values) || others == nullptr ||
            others->components != field.components)
          continue;
        field.values = detail::mix(Device::cpu(options_.threads), field.values, others->values,
                                   late ? 1 - pair.weight : pair.weight);
        data.add(std::move(field));
      }
    }
  }
  std::vector<FieldData>& arrays = data.metadata().field_data;
  std::erase_if(arrays, [](const FieldData& array) { return array.name == kTimeValue; });
  arrays.push_back({kTimeValue, std::vector<double>{shown}});
  return data;
}

StepReader::StepReader(TimeSeries series, std::optional<std::vector<std::string>> fields)
    : series_(std::move(series)),
      fields_(std::move(fields)),
      meshes_(std::make_shared<detail::MeshCache>()) {}

DataSet StepReader::read(std::size_t step) {
  detail::Reading reading = detail::reading_of(series_.options_);
  reading.fields = fields_;
  reading.meshes = meshes_.get();
  DataSet data = series_.read_step(step, reading);
  meshes_->end_step();
  return data;
}

}  // namespace vtkm_lite

#pragma once

// What the advect and lagrangian commands share.

#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/filters/advect.hpp"

namespace vtkm_lite::cli {

/// In the order of `Integrator`.
inline constexpr const char* kIntegratorChoices = "rk4|euler|rk45";

inline Integrator integrator_of(const Invocation& call) {
  return static_cast<Integrator>(call.choice("--integrator", kIntegratorChoices));
}

inline double step_of(const Invocation& call) {
  const double step = call.number("--step");
  if (step == 0) call.refuse("--step", "a number other than zero");
  return step;
}

/// The input's time steps, if it has several.
inline std::optional<TimeSeries> series_of(const Invocation& call) {
  if (call.has("--at")) return std::nullopt;
  std::optional<TimeSeries> series = TimeSeries::open(call.path("INPUT"), call.io());
  if (series && series->times().size() < 2) return std::nullopt;
  return series;
}

inline DataSet read_step(Invocation& call, const TimeSeries& series, std::size_t step) {
  call.progress().stage("time step " + std::to_string(step + 1) + " of " +
                        std::to_string(series.times().size()));
  DataSet data = series.read(step);
  call.note_ignored(call.text("INPUT"), data);
  return call.smoothed_flow(data);
}

}  // namespace vtkm_lite::cli

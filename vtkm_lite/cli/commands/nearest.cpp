#include "vtkm_lite/filters/nearest.hpp"

#include <algorithm>

#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/format.hpp"

namespace vtkm_lite::cli {
namespace {

constexpr const char* kTargets = "points|cells";

void run_nearest(Invocation& call) {
  NearestOptions options{.cells = call.choice("--to", kTargets) == 1, .locator = call.locator()};
  if (call.has("-k"))
    options.k = call.text("-k") == "all" ? NearestOptions::kAll : call.count("-k");
  if (call.has("--radius")) options.radius = call.limit("--radius");
  options.signed_distances = call.has("--signed");
  if (options.signed_distances && !options.cells) throw UsageError("--signed needs --to cells");
  call.require_output(".csv");

  const DataSet queries = call.read_points("--points");
  const DataSet source = call.read_at_time();
  // A search for cells takes several times as long as one for points.
  const double answers =
      (std::min)(options.k, source.mesh().point_count()) * (options.cells ? 10.0 : 1.0);
  call.expect({.queries = answers * queries.mesh().point_count()});
  call.progress().stage("searching");
  const Nearest found = nearest(call.device(), source.mesh(), queries.mesh(), options);
  const Span<const double> triples(reinterpret_cast<const double*>(found.points.data()),
                                   3 * found.points.size());
  call.write(Table{columns("query", found.queries),
                   columns("id", found.ids),
                   columns("distance", found.distances),
                   {{"x", "y", "z"}, triples}});

  std::vector<Id> answered = found.queries;
  const auto missed = queries.mesh().point_count() -
                      (std::unique(answered.begin(), answered.end()) - answered.begin());
  if (missed > 0) {
    call.note(fmt::format("{} of {} points {} no answer, and no row", missed,
                          queries.mesh().point_count(), missed == 1 ? "has" : "have"));
  }
}

}  // namespace

Command nearest_command() {
  return {.name = "nearest",
          .summary = "Find the points or cells that are nearest to each point",
          .run = run_nearest,
          .options = {{"--points", "FILE", "A CSV of points, or any VTK data set", true},
                      {"-k", "K|all", "The most answers for each point; the default is 1"},
                      {"--radius", "R", "The greatest distance of an answer"},
                      {"--to", kTargets, "What to look for"},
                      {"--signed", "", "Make distances negative inside a closed surface of cells"},
                      time_option()},
          .locates_cells = true};
}

}  // namespace vtkm_lite::cli

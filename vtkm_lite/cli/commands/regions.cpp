#include "vtkm_lite/filters/regions.hpp"

#include "vtkm_lite/cli/command.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::cli {
namespace {

/// In the order of `Through`.
constexpr const char* kThroughChoices = "points|edges|faces";

void run_regions(Invocation& call) {
  RegionOptions options{static_cast<Through>(call.choice("--through", kThroughChoices))};
  if (call.has("--field")) {
    options.field = call.text("--field");
    if (options.field.empty()) call.refuse("--field", "the name of a field");
  }
  DataSet data = call.read_at_time();
  call.require_output(data.mesh().kind());
  call.progress().stage("labelling");
  const Regions found = regions(call.device(), data, options);
  if (call.output_format() == ".csv") {
    return call.write(Table{columns("region", detail::sequence(Device::cpu(1), found.sizes.size())),
                            columns("cells", found.sizes)});
  }
  data.add(found.ids);
  call.write(data.on(Device::cpu(1)));
}

}  // namespace

Command regions_command() {
  return {.name = "regions",
          .summary = "Label the connected components",
          .run = run_regions,
          .options = {{"--through", kThroughChoices, "What two cells must share"},
                      {"--field", "F", "Join only cells with equal values of this field"},
                      time_option()}};
}

}  // namespace vtkm_lite::cli

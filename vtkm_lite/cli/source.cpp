#include "vtkm_lite/cli/source.hpp"

#include "vtkm_lite/cli/invocation.hpp"
#include "vtkm_lite/filters/nearest.hpp"

namespace vtkm_lite::cli {
namespace {

class WholeSource final : public Source {
 public:
  explicit WholeSource(Invocation& call) : call_(call), data_(call.read_source()) {}

  Box bounds() override { return data_.mesh().bounds(); }

  DataSet probe(const Mesh& target, const ProbeOptions& options) override {
    static_cast<void>(data_.select(options.fields));  // Refuses before the locator is built.
    return vtkm_lite::probe(locator(), data_, target, options);
  }

  Traces streamlines(const std::string& velocity, Span<const Vec3<double>> seeds,
                     const AdvectOptions& options, const TraceOptions& trace) override {
    return vtkm_lite::streamlines(call_.device(), data_, velocity, seeds, options, trace);
  }

  Distances distances(const std::vector<Vec3<double>>& points) override {
    if (points.empty()) return {};
    return distances_to_cells(locator(), points, close_distance(bounds()));
  }

 private:
  const CellLocator& locator() {
    if (!locator_) locator_.emplace(call_.device(), data_.mesh(), call_.locator());
    return *locator_;
  }

  Invocation& call_;
  DataSet data_;
  std::optional<CellLocator> locator_;
};

}  // namespace

std::unique_ptr<Source> Team::open(Invocation& call) { return std::make_unique<WholeSource>(call); }

}  // namespace vtkm_lite::cli

#pragma once

// What the probes of a data set and of a time series share.

#include <optional>
#include <variant>

#include "vtkm_lite/filters/detail/sampling/cell_averager.hpp"
#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite::detail {

/// A field to sample, and its name in the result.
struct Request {
  Field field;
  std::string label;
  bool categorical;
  bool averaged;  ///< A cell field that is first averaged to the points.
};

[[nodiscard]] std::vector<Request> requests(const DataSet& source, const ProbeOptions& options);

/// Makes the samples of the source's active fields active. If it has no active scalars, another
/// sample is chosen, because viewers would otherwise show the first field, which is the cell ids.
[[nodiscard]] Metadata metadata_of(const DataSet& source, const std::vector<Request>& wanted);

struct Samples {
  Array<Id> cells;
  std::vector<Field> fields;
};

/// A probe's result.
[[nodiscard]] DataSet result_of(const Device& place, const Mesh& target, Samples samples,
                                Metadata metadata);

/// Locates points once, for any number of fields. Hits and samples are kept on `place`, the device
/// that holds the points, so a batch in host memory need not fit on the locator's device.
class Sampler {
 public:
  Sampler(const CellLocator& locator, const Device& place, const RealArray& points);

  /// `source` has the locator's mesh, and the fields.
  [[nodiscard]] Samples sample(const DataSet& source, const std::vector<Request>& wanted);

 private:
  [[nodiscard]] Values values_of(const DataSet& source, const Request& request);
  [[nodiscard]] Values interpolate(const Values& values, int components) const;
  [[nodiscard]] Span<const Id> nodes();

  const CellLocator& locator_;
  Device place_;
  std::variant<Buffer<Hit<float>>, Buffer<Hit<double>>> hits_;
  Array<Id> cells_;
  Buffer<Id> nodes_;
  std::optional<CellAverager> averager_;
};

}  // namespace vtkm_lite::detail

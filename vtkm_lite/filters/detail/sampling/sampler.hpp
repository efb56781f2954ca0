#pragma once

// What the probes of a data set and of a time series share.

#include <optional>

#include "vtkm_lite/filters/detail/sampling/cell_averager.hpp"
#include "vtkm_lite/filters/detail/sampling/kept_hits.hpp"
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

/// `probe`, with the target's `hits` if the locator has found them already, and else null.
[[nodiscard]] DataSet probe_hits(const CellLocator& locator, const DataSet& source,
                                 const Mesh& target, const ProbeOptions& options,
                                 const KeptHits* hits);

/// Locates the points of a target once, for any number of fields. The hits stay on the locator's
/// device if it has room for them. The samples go to `place`, which can read the target.
class Sampler {
 public:
  Sampler(const CellLocator& locator, const Device& place, const Mesh& target);
  /// With hits that the locator has found.
  Sampler(const CellLocator& locator, const Device& place, KeptHits hits);

  /// `source` has the locator's mesh, and the fields.
  [[nodiscard]] Samples sample(const DataSet& source, const std::vector<Request>& wanted);

 private:
  template <class Real>
  [[nodiscard]] KeptHits locate(const Device& keeper, const Mesh& target) const;
  [[nodiscard]] Values values_of(const DataSet& source, const Request& request);
  [[nodiscard]] Values interpolate(const Values& values, int components) const;
  [[nodiscard]] const Array<Id>& nodes();

  const CellLocator& locator_;
  Device place_;
  KeptHits hits_;  ///< Their keeper holds the nodes too.
  Array<Id> cells_;
  Array<Id> nodes_;
  std::optional<CellAverager> averager_;
};

}  // namespace vtkm_lite::detail

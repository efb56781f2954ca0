#pragma once

// Samples the fields of a data set at given points.

#include <functional>
#include <string>
#include <vector>

#include "locators/cell_locator.hpp"
#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/io/read.hpp"

namespace vtkm_lite {

/// The Int32 field of a probe's result that holds each point's cell, or -1.
inline constexpr const char* kCellIdField = "cell_id";
/// The Int8 field of a probe's result that is 1 where a point is in a cell, and else 0.
inline constexpr const char* kValidField = "vtkValidPointMask";

struct ProbeOptions {
  /// Names as `DataSet::select` takes them. None means every field but the ghost marks.
  std::vector<std::string> fields{};
  /// Fields whose values are labels. They keep their type, and take the value of the cell's nearest
  /// point and of the nearest time step.
  std::vector<std::string> categorical{};
  LocatorOptions locator{};
  /// Samples cell fields smoothly, by way of their means at the points, as `cell_to_point` makes
  /// them. Categorical fields, and those whose names start with "vtk", keep the value of the cell.
  bool cell_to_point = false;
};

/// Samples `source` at the points of `target`. The result is `target` with these point fields:
/// `kCellIdField`, the samples under their `DataSet::label`, and `kValidField`. Outside `source`, a
/// sample is NaN, or 0 in an integer type. The active scalars are a sample: that of the source's if
/// there is one. The result has the source's `kTimeValue`, and is complete on return. It is in host
/// memory, unless the device is a GPU that holds the target's points as triples.
[[nodiscard]] DataSet probe(const Device& device, const DataSet& source, const Mesh& target,
                            const ProbeOptions& options = {});

/// With a locator that has been built on the mesh of `source`.
[[nodiscard]] DataSet probe(const CellLocator& locator, const DataSet& source, const Mesh& target,
                            const ProbeOptions& options = {});

/// Linear in time between the two steps around `time`. A point must lie in the mesh of both. The
/// result is in host memory.
[[nodiscard]] DataSet probe(const Device& device, const TimeSeries& source, double time,
                            const Mesh& target, const ProbeOptions& options = {});

/// A history: the same at each of `times`. `take` gets each result with its place among them, by
/// increasing time, so memory does not grow with their number. Points are located again only when
/// the mesh changes, and only the fields that are sampled are decoded.
///
/// With several times, all results have the same fields, which are NaN at a step that lacks them.
/// The default fields are those of the first and the last step that are used.
void probe(const Device& device, const TimeSeries& source, const std::vector<double>& times,
           const Mesh& target, const ProbeOptions& options,
           const std::function<void(std::size_t place, const DataSet& result)>& take);

}  // namespace vtkm_lite

#pragma once

#include "vtkm_lite/io/detail/hdf/hdf_file.hpp"
#include "vtkm_lite/io/detail/reading.hpp"

namespace vtkm_lite::detail {

/// One time step of a VTKHDF group that holds a mesh. Each of its arrays has all steps one after
/// another, and the group `Steps`, if there is one, says where each begins.
class HdfStep {
 public:
  HdfStep(HdfNode group, std::size_t index);

  [[nodiscard]] const HdfNode& group() const { return group_; }
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] bool is_temporal() const { return steps_.has_value(); }

  /// This step's row of the array `name` in `Steps`, or in its subgroup `within`. It is empty if
  /// there is no such array.
  [[nodiscard]] std::vector<std::size_t> entry(const std::string& name,
                                               const char* within = nullptr) const;
  /// One number of that row, or 0 if there is no such array.
  [[nodiscard]] std::size_t offset(const std::string& name, std::size_t column = 0) const;

 private:
  HdfNode group_;
  std::optional<HdfNode> steps_;
  std::size_t index_;
};

/// The time of each step of such a group, in the file's order. It may have none.
[[nodiscard]] std::vector<double> hdf_times(const HdfNode& group);

/// Rows of an array of counts or offsets, which cannot be negative.
[[nodiscard]] std::vector<std::size_t> sizes_in(const HdfNode& array, std::size_t first,
                                                std::size_t count);

/// Gives a field's values. `own_start` is its first row, if `Steps` says.
using HdfFieldReader = std::function<Field(const HdfNode& array, Association association,
                                           std::optional<std::size_t> own_start)>;

/// The mesh with the step's fields and field data.
[[nodiscard]] DataSet with_hdf_fields(const Reading& reading, const HdfStep& step, const Mesh& mesh,
                                      const HdfFieldReader& read_field);

/// An `UnstructuredGrid` or `PolyData`, with its partitions joined. `file` tells its mesh from
/// those of other files.
[[nodiscard]] DataSet read_hdf_cells(const Reading& reading, const HdfStep& step,
                                     const std::filesystem::path& file);
/// An `ImageData`, `RectilinearGrid` or `StructuredGrid`.
[[nodiscard]] DataSet read_hdf_grid(const Reading& reading, const HdfStep& step);

}  // namespace vtkm_lite::detail

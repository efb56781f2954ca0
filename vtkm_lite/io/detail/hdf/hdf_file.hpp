#pragma once

// The little of HDF5 that VTKHDF needs. Only hdf_file.cpp calls libhdf5.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vtkm_lite/field.hpp"

namespace vtkm_lite::detail {

/// A group or an array in an HDF5 file. Errors start with its path in the file.
///
/// libhdf5 is seldom built for threads, so the nodes of one file hold a lock, and must stay on the
/// thread that opened it.
class HdfNode {
 public:
  /// The root group.
  static HdfNode open(const std::filesystem::path& file);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_group() const;

  /// In the order that they were made, if the file records that, and else by name.
  [[nodiscard]] std::vector<std::string> child_names() const;
  [[nodiscard]] std::optional<HdfNode> find(const std::string& name) const;
  /// Throws if it is missing.
  [[nodiscard]] HdfNode child(const std::string& name) const;

  /// These are empty if the attribute is missing.
  [[nodiscard]] std::string text_attribute(const char* name) const;
  [[nodiscard]] std::vector<double> number_attribute(const char* name) const;

  [[nodiscard]] bool holds_numbers() const;
  /// The slowest axis first. A single value has the shape {1}.
  [[nodiscard]] std::vector<std::size_t> shape() const;
  [[nodiscard]] std::size_t row_count() const { return shape().front(); }
  /// The values in a row, which is one index of the slowest axis.
  [[nodiscard]] std::size_t row_size() const;
  /// Throws, before it allocates, unless the array has these rows and the file can hold them.
  [[nodiscard]] Values rows(const Device& host, std::size_t first, std::size_t count) const;

 private:
  struct File;
  class Handle;

  HdfNode(std::shared_ptr<File> file, std::shared_ptr<const Handle> object, std::string path);
  void check_size(std::size_t bytes) const;

  std::shared_ptr<File> file_;  ///< First, so that it outlives the handle.
  std::shared_ptr<const Handle> object_;
  std::string path_;
};

}  // namespace vtkm_lite::detail

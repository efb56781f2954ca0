#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "locators/mesh.hpp"
#include "vtkm_lite/field.hpp"
#include "vtkm_lite/metadata.hpp"

namespace vtkm_lite {

/// The UInt8 cell field that marks duplicate and hidden cells. A data set keeps it equal to
/// `Mesh::ghosts`.
inline constexpr const char* kGhostField = "vtkGhostType";

/// A mesh with named fields. Copies share the arrays.
class DataSet {
 public:
  DataSet() = default;
  explicit DataSet(Mesh mesh);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  /// The point fields and then the cell fields, each in the order that they were added.
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] Metadata& metadata() { return metadata_; }

  /// Replaces a field of the same name and association. Throws unless there is one tuple for each
  /// point or cell.
  void add(Field field);

  /// The field with exactly this name and association, or null.
  [[nodiscard]] const Field* find(std::string_view name, Association association) const;

  /// The field that the metadata names as the active scalars, vectors and so on, or null.
  [[nodiscard]] const Field* active(Attribute attribute, Association association) const;

  /// The field that a user means by `name`, `point:name` or `cell:name`. A bare name prefers the
  /// point field. If there is none, the `Error` lists the fields that there are.
  [[nodiscard]] const Field& field(std::string_view name) const;

  /// The fields that a user means by these names, each of which may be a list with commas. A comma
  /// that is part of a field's name does not separate.
  [[nodiscard]] std::vector<const Field*> select(const std::vector<std::string>& names) const;

  /// The shortest name by which `field()` finds this field and which is not in `reserved`.
  [[nodiscard]] std::string label(const Field& field,
                                  const std::vector<std::string_view>& reserved = {}) const;

  /// This data set where `device` can read it. Only arrays that it cannot read are copied.
  [[nodiscard]] DataSet on(const Device& device) const;

 private:
  [[nodiscard]] const Field* resolve(std::string_view name) const;

  Mesh mesh_;
  std::vector<Field> fields_;
  Metadata metadata_;
};

}  // namespace vtkm_lite

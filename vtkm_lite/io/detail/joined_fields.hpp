#pragma once

#include <vector>

#include "vtkm_lite/data_set.hpp"

// The fields and metadata of pieces that become one data set, in one process or across ranks.

namespace vtkm_lite::detail {

/// The fields of a piece, of which only the names, components and types are used.
struct FieldList {
  std::vector<Field> fields;
  bool has_points;
  bool has_cells;

  static FieldList of(const DataSet& piece);
};

/// Every field that some piece has, without values. Its type is double where the pieces' types
/// differ, and where a piece lacks an integer field.
[[nodiscard]] std::vector<Field> joined_fields(const std::vector<FieldList>& pieces);

/// A piece's values in the type of one of the `joined_fields`. If the piece lacks the field they
/// are NaN, or 0 for ghost marks.
[[nodiscard]] Values values_as(const Device& host, const DataSet& piece, const Field& joined);

/// Adds the field data and active fields that `metadata` does not have yet.
void add_piece(Metadata& metadata, const Metadata& piece);
/// Like `add_piece`, but `other` wins where both have an entry.
void overrule(Metadata& metadata, Metadata other);

}  // namespace vtkm_lite::detail

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "vtkm_lite/data_set.hpp"

// What the readers of all formats share.

namespace vtkm_lite::detail {

/// The most components in a field, and the most fields on a piece, that a file may have.
inline constexpr std::int64_t kMostComponents = 1 << 16;
inline constexpr std::size_t kMostFields = 10000;

/// The points of a structured piece, as a block of the whole grid.
struct Extent {
  Vec3<Id> low{0, 0, 0};
  Vec3<Id> dimensions{0, 0, 0};

  /// From the first and last index along x, then y, then z.
  static Extent from_bounds(const std::vector<std::int64_t>& bounds);
  /// The extent of a structured data set.
  static Extent of(const DataSet& data);

  [[nodiscard]] std::size_t point_count() const;
  /// The points that are in both.
  [[nodiscard]] Extent common_with(const Extent& other) const;
  /// The smallest extent that holds the points of both.
  [[nodiscard]] Extent spanning(const Extent& other) const;
};

struct Piece {
  DataSet data;
  /// The extent that a summary gives a structured piece. What lies beyond it is filler.
  std::optional<Extent> listed{};
};

/// The image of an extent. The origin of `frame` is the position of index (0, 0, 0), which need not
/// be in the extent.
[[nodiscard]] Mesh image_mesh(const Extent& extent, ImageFrame frame);
[[nodiscard]] Mesh rectilinear_mesh(const Extent& extent, const Coordinates& axes);

[[nodiscard]] int checked_components(std::int64_t components);
void check_field_count(std::size_t fields);

/// For `Metadata`: such as "the text array 'name' on the cells".
[[nodiscard]] std::string describe_array(std::string_view what, std::string_view name,
                                         Association association);
/// Notes an information key of an array as left out, unless it only caches the array's range.
void note_information(Metadata& metadata, std::string_view key, std::string_view array);

/// Of two arrays with one name the first counts. One that is not added is noted as left out.
void add_field_data(Metadata& metadata, FieldData array);

/// Adds fields as a file holds them: ghost marks may have any type, and a hidden point of a
/// structured mesh hides its cells.
[[nodiscard]] DataSet with_fields(const Device& host, const Mesh& mesh, std::vector<Field> fields);

}  // namespace vtkm_lite::detail

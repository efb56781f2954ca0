#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "locators/vec.hpp"
#include "vtkm_lite/field.hpp"

namespace vtkm_lite {

/// What a viewer uses a field for, with VTK's numbers.
enum class Attribute : std::uint8_t {
  scalars,
  vectors,
  normals,
  texture_coordinates,
  tensors,
  global_ids,
  pedigree_ids,
  edge_flags,
  tangents,
};

/// VTK's name for each `Attribute`, in their order.
inline constexpr std::array<const char*, 9> kAttributeNames = {
    "Scalars",   "Vectors",     "Normals",  "TCoords", "Tensors",
    "GlobalIds", "PedigreeIds", "EdgeFlag", "Tangents"};

/// The field data that holds a data set's time.
inline constexpr const char* kTimeValue = "TimeValue";

/// The Int32 cell field of a multi-block file that holds the number of each cell's block.
inline constexpr const char* kBlockField = "vtkBlockId";
/// The field data that holds the blocks' names. See `Metadata::block_names`.
inline constexpr const char* kBlockNames = "vtkBlockNames";

/// An array of any length that belongs to a data set as a whole, such as "TimeValue".
struct FieldData {
  std::string name;
  Values values;  ///< In host memory.
  int components = 1;
  /// The values are the UInt8 characters of strings, each of which ends with a zero.
  bool text = false;
};

/// What a file says about a data set besides its mesh and fields. `write` puts it back.
struct Metadata {
  std::vector<FieldData> field_data{};
  /// The names of the active scalars, vectors and so on, among the point and the cell fields.
  std::map<std::pair<Association, Attribute>, std::string> active{};

  /// Where the extent of a structured mesh starts.
  Vec3<Id> first_index{0, 0, 0};
  /// The origin as an image's file gave it: the place of index (0, 0, 0), not of the first point.
  Vec3<double> index_origin{0, 0, 0};

  /// If pieces were concatenated, the id of the first point of each piece after the first, in
  /// increasing order. Surfaces, regions and pictures join points that coincide across pieces.
  std::vector<Id> piece_starts{};

  /// What the source held and the data set cannot, such as "the text array 'name' on the cells".
  std::set<std::string> left_out{};
  /// What was wrong in the source and is ignored, as in VTK, such as an array's surplus values.
  std::set<std::string> ignored{};

  /// The field data of this name, or null.
  [[nodiscard]] const FieldData* find(std::string_view name) const {
    for (const FieldData& array : field_data) {
      if (array.name == name) return &array;
    }
    return nullptr;
  }

  /// The name of each block by its number, after the names of its groups: "boundary/inlet". Blocks
  /// that were not chosen are listed too. It is empty if the source has no blocks.
  [[nodiscard]] std::vector<std::string> block_names() const;
};

}  // namespace vtkm_lite

#pragma once

#include <array>
#include <vector>

#include "vtkm_lite/data_set.hpp"

// Conversions between `Cells` and the ways that files list cells.

namespace vtkm_lite::detail {

/// Lists of ids, one after another.
struct IdLists {
  Array<Id> ids;
  Array<Id> offsets;  ///< Where each list starts, and the end; or empty if there are none.

  [[nodiscard]] std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
  /// Throws if the offsets do not lie in order within the ids.
  [[nodiscard]] Span<const Id> list(std::size_t index) const;
  /// Throws unless the lists take up exactly the ids.
  void check_ends() const;
};

class IdListsBuilder {
 public:
  void add(Span<const Id> list);
  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] IdLists finish() && { return {std::move(ids_), std::move(offsets_)}; }

 private:
  std::vector<Id> ids_;
  std::vector<Id> offsets_ = {0};
};

/// Splits `count` lists, each of which follows its length, and which take up all of `stream`.
[[nodiscard]] IdLists split_counted(Span<const Id> stream, std::size_t count);

/// How many such lists start in `stream`.
[[nodiscard]] std::size_t count_lists(Span<const Id> stream);

/// Gathers the faces of polyhedra. Call `end_cell` for every cell, of any type.
class FacesBuilder {
 public:
  void add_face(Span<const Id> face) { faces_.add(face); }
  /// Adds the faces in a stream: their number, then each after its length. Returns their ids.
  Array<Id> add_stream(Span<const Id> stream);
  void end_cell() { cell_faces_.push_back(static_cast<Id>(faces_.size())); }
  void move_to(Cells& cells) &&;

 private:
  IdListsBuilder faces_;
  std::vector<Id> cell_faces_ = {0};
};

/// Gives the cells their faces, from VTK's list of all faces and of those that each cell uses.
void add_faces(Cells& cells, const IdLists& faces, const IdLists& uses);

[[nodiscard]] bool has_polyhedra(const Array<std::uint8_t>& types);

/// The types, with `empty` for each polygon, strip or the like that has too few points. Cutting and
/// clipping leave such cells, and VTK keeps them. There must be one more offset than types.
[[nodiscard]] Array<std::uint8_t> without_collapsed(const Device& host,
                                                    const Array<std::uint8_t>& types,
                                                    const Array<Id>& offsets);

/// Poly data's vertices, lines, polygons and strips, in the order of their cell ids.
using PolySections = std::array<IdLists, 4>;

/// The cells of all sections. The ids are not copied if only one section has cells.
[[nodiscard]] Cells from_sections(const PolySections& sections);
/// The section of each cell, or an error if poly data cannot hold one. An empty cell stays beside
/// the cell before it, so that ids do not change.
[[nodiscard]] std::vector<std::uint8_t> sections_of(const Cells& cells);
/// An unstructured data set with its cells in the order of the sections, and pixels as quads.
[[nodiscard]] DataSet in_section_order(const Device& host, const DataSet& data);

}  // namespace vtkm_lite::detail

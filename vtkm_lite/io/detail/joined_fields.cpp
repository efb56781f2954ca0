#include "vtkm_lite/io/detail/joined_fields.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

namespace vtkm_lite::detail {
namespace {

/// The pieces whose fields count for this association. Writers often declare wrong arrays in an
/// empty piece, so one is used only if all pieces are empty.
std::vector<const FieldList*> pieces_with(const std::vector<FieldList>& pieces,
                                          Association association) {
  std::vector<const FieldList*> chosen;
  for (const FieldList& piece : pieces) {
    if (association == Association::point ? piece.has_points : piece.has_cells)
      chosen.push_back(&piece);
  }
  if (!chosen.empty() || pieces.empty()) return chosen;
  const auto first = std::ranges::find(pieces, true, &FieldList::has_points);
  return {first != pieces.end() ? &*first : &pieces.front()};
}

void add_joined(const std::vector<const FieldList*>& pieces, Association association,
                std::vector<Field>& joined) {
  struct Seen {
    std::size_t place;
    std::size_t pieces;
  };
  std::map<std::string_view, Seen> seen;
  for (const FieldList* piece : pieces) {
    for (const Field& field : piece->fields) {
      if (field.association != association) continue;
      Seen& entry = seen.try_emplace(field.name, Seen{joined.size(), 0}).first->second;
      if (entry.pieces++ == 0) {
        joined.push_back(field);
        joined.back().values = first_values(field.values, 0);
      }
      Field& known = joined[entry.place];
      if (known.components != field.components) {
        fail("field {} has {} components in one piece and {} in another", excerpt(field.name),
             known.components, field.components);
      }
      if (known.values.index() != field.values.index()) known.values = Array<double>();
    }
  }
  for (const auto& [name, entry] : seen) {
    Values& type = joined[entry.place].values;
    if (entry.pieces < pieces.size() && !is_floating(type) && name != kGhostField)
      type = Array<double>();
  }
}

}  // namespace

FieldList FieldList::of(const DataSet& piece) {
  return {piece.fields(), piece.mesh().point_count() > 0, piece.mesh().cell_count() > 0};
}

std::vector<Field> joined_fields(const std::vector<FieldList>& pieces) {
  std::vector<Field> joined;
  for (const Association association : {Association::point, Association::cell})
    add_joined(pieces_with(pieces, association), association, joined);
  check_field_count(joined.size());
  return joined;
}

Values values_as(const Device& host, const DataSet& piece, const Field& joined) {
  const auto tuples = static_cast<std::size_t>(count_of(piece.mesh(), joined.association));
  if (tuples == 0) return joined.values;
  if (const Field* own = piece.find(joined.name, joined.association)) {
    if (own->values.index() == joined.values.index()) return own->values;
    return convert<double>(host, values_on(host, own->values));
  }
  return std::visit(
      [&]<class T>(const Array<T>&) {
        Buffer<T> absent(host, tuples * static_cast<std::size_t>(joined.components));
        for_each_range(host, absent.size(), [&](std::size_t begin, std::size_t end) {
          // For an integer type this is 0.
          std::fill(absent.data() + begin, absent.data() + end,
                    std::numeric_limits<T>::quiet_NaN());
        });
        return Values(Array<T>(std::move(absent)));
      },
      joined.values);
}

void add_piece(Metadata& metadata, const Metadata& piece) {
  for (const FieldData& array : piece.field_data) add_field_data(metadata, array);
  metadata.active.insert(piece.active.begin(), piece.active.end());
  metadata.left_out.insert(piece.left_out.begin(), piece.left_out.end());
  metadata.ignored.insert(piece.ignored.begin(), piece.ignored.end());
}

void overrule(Metadata& metadata, Metadata other) {
  add_piece(other, metadata);
  metadata.field_data = std::move(other.field_data);
  metadata.active = std::move(other.active);
  metadata.left_out = std::move(other.left_out);
  metadata.ignored = std::move(other.ignored);
}

}  // namespace vtkm_lite::detail

#include "vtkm_lite/io/detail/legacy/legacy_reader.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/cell_lists.hpp"
#include "vtkm_lite/io/detail/lagrange_cells.hpp"
#include "vtkm_lite/io/detail/legacy/legacy_cache.hpp"
#include "vtkm_lite/io/detail/legacy/legacy_scanner.hpp"
#include "vtkm_lite/io/detail/other_formats.hpp"
#include "vtkm_lite/io/detail/piece.hpp"

namespace vtkm_lite::detail {
namespace {

/// A polyhedron lists its faces in place of its points.
Cells with_polyhedra(const IdLists& lists, const Array<std::uint8_t>& types) {
  lists.check_ends();
  IdListsBuilder points;
  FacesBuilder faces;
  for (std::size_t cell = 0; cell < lists.size(); ++cell) {
    if (static_cast<CellType>(types[cell]) == CellType::polyhedron) {
      const Array<Id> corners = faces.add_stream(lists.list(cell));
      std::vector<Id> distinct(corners.begin(), corners.end());
      std::sort(distinct.begin(), distinct.end());
      distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
      points.add(distinct);
    } else {
      points.add(lists.list(cell));
    }
    faces.end_cell();
  }
  const IdLists joined = std::move(points).finish();
  Cells cells{joined.ids, joined.offsets, types};
  std::move(faces).move_to(cells);
  return cells;
}

struct AttributeKeyword {
  std::string_view keyword;
  Attribute attribute;
  int components;  ///< 0 if its header says.
};

constexpr AttributeKeyword kAttributeKeywords[] = {
    {"scalars", Attribute::scalars, 0},
    {"vectors", Attribute::vectors, 3},
    {"normals", Attribute::normals, 3},
    {"texture_coordinates", Attribute::texture_coordinates, 0},
    {"tensors", Attribute::tensors, 9},
    {"tensors6", Attribute::tensors, 6},
    {"global_ids", Attribute::global_ids, 1},
    {"pedigree_ids", Attribute::pedigree_ids, 1},
    {"edge_flags", Attribute::edge_flags, 1},
};

/// Whether `count` lists, each after its length, need more numbers than these.
bool ends_early(const Array<Id>& stream, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0 && at < stream.size(); --count) {
    poll_interrupt(count);
    at += 1 + static_cast<std::size_t>((std::max)(0, stream[at]));
  }
  return count > 0 || at > stream.size();
}

/// Whether the end of a file, where a keyword should stand, is no part of the data set. It would be
/// if it had a section, or enough values to be the rest of an array of `tuples`.
bool is_trailing_junk(std::string_view rest, std::size_t tuples) {
  constexpr std::string_view kSections =
      "points cells cell_types vertices lines polygons triangle_strips point_data cell_data field "
      "scalars vectors normals tensors lookup_table dimensions origin spacing";
  constexpr std::string_view kPadding("\0\x1A \t\r\n", 6);  // 1A ended a text file in DOS.
  rest = rest.substr(0, rest.find_last_not_of(kPadding) + 1);
  if (is_binary(rest)) return rest.size() < tuples;
  const std::vector<std::string_view> sections = split(kSections, ' ');
  std::size_t numbers = 0;
  while (!(rest = trim_front(rest)).empty()) {
    std::string_view line = take_line(rest);
    std::string_view word = take_word(line);
    if (std::ranges::count(sections, lower_case(word)) > 0) return false;
    for (; parse_double(word); word = take_word(line)) {
      if (++numbers >= tuples) return false;
    }
  }
  return true;
}

class LegacyReader {
 public:
  LegacyReader(const Reading& reading, std::string_view text)
      : reading_(reading), host_(reading.host), in_(host_, text), cache_(reading.meshes, in_) {
    std::string_view rest = trim_front(text);
    const std::string_view first_line = trim(take_line(rest));
    version_ = first_line.substr(first_line.find_last_of(" \t") + 1);
  }

  DataSet read() {
    naming([&] { return in_.place() + section_; }, [&] { read_sections(); });
    const Mesh mesh = make_mesh();
    for (const auto& [association, tuples] : blocks_) {
      const bool on_points = association == Association::point;
      const Id actual = on_points ? mesh.point_count() : mesh.cell_count();
      if (tuples == 0 && actual > 0) {
        metadata_.ignored.insert(on_points ? "POINT_DATA 0" : "CELL_DATA 0");
        std::erase_if(fields_, [on = association](const Field& field) {
          return field.association == on && size(field.values) == 0;
        });
      } else if (tuples != static_cast<std::size_t>(actual)) {
        fail("{} says {}, but the mesh has {} {}s", on_points ? "POINT_DATA" : "CELL_DATA", tuples,
             actual, to_string(association));
      }
    }
    DataSet data = with_fields(host_, mesh, std::move(fields_));
    if (extent_) metadata_.first_index = extent_->low;
    metadata_.index_origin = frame_.origin;
    data.metadata() = std::move(metadata_);
    return data;
  }

 private:
  /// A POINT_DATA or CELL_DATA line.
  struct Block {
    Association association;
    std::size_t tuples;
  };

  void read_sections() {
    in_.expect("DATASET");
    kind_ = in_.keyword();
    if (kind_ != "polydata" && kind_ != "unstructured_grid" && kind_ != "structured_points" &&
        kind_ != "rectilinear_grid" && kind_ != "structured_grid") {
      refuse_data_type(kind_);
    }
    while (true) {
      check_interrupt();
      section_.clear();
      const std::string_view rest = in_.rest();
      const std::string keyword = in_.keyword();
      if (keyword.empty()) return;
      section_ = ", in " + excerpt(keyword);
      if (read_grid(keyword) || read_cells(keyword) || read_attribute(keyword)) continue;
      section_.clear();
      if (is_trailing_junk(rest, blocks_.empty() ? 0 : blocks_.back().tuples)) {
        metadata_.ignored.insert("what follows the data, from " + in_.place());
        return;
      }
      fail("{} is not a keyword that can stand here; a count before it may be wrong",
           excerpt(keyword));
    }
  }

  bool read_grid(const std::string& keyword) {
    if (keyword == "dimensions" || keyword == "extent") {
      std::vector<std::int64_t> bounds;
      for (int axis = 0; axis < 3; ++axis) {
        bounds.push_back(keyword == "extent" ? in_.integer() : 0);
        bounds.push_back(keyword == "extent" ? in_.integer()
                                             : checked_id(in_.count(), "points") - 1);
      }
      extent_ = Extent::from_bounds(bounds);
    } else if (keyword == "origin") {
      frame_.origin = triple();
    } else if (keyword == "spacing" || keyword == "aspect_ratio") {
      frame_.spacing = triple();
    } else if (keyword == "direction") {
      frame_.direction = {triple(), triple(), triple()};
    } else if (keyword == "points") {
      points_ = cache_.section(kind_ + keyword, [&] { return reals(3); });
    } else if (keyword == "x_coordinates") {
      axes_.x = reals(1);
    } else if (keyword == "y_coordinates") {
      axes_.y = reals(1);
    } else if (keyword == "z_coordinates") {
      axes_.z = reals(1);
    } else if (keyword == "blanking" && kind_ == "structured_grid") {
      read_blanking();
    } else {
      return false;
    }
    return true;
  }

  /// Converts BLANKING, which older files have in place of ghost marks. 0 marks a hidden point.
  void read_blanking() {
    const std::size_t count = in_.count();
    std::vector<std::uint8_t> marks;
    for (const double visible : to_doubles(in_.numbers(in_.word(), count)))
      marks.push_back(visible == 0 ? kHiddenPoint : std::uint8_t{0});
    fields_.push_back({kGhostField, Association::point, std::move(marks)});
  }

  Vec3<double> triple() { return {in_.real(), in_.real(), in_.real()}; }

  RealArray reals(int components) {
    const std::size_t count = in_.count();
    return to_reals(host_, in_.numbers(in_.word(), count, components));
  }

  bool read_cells(const std::string& keyword) {
    constexpr std::array<std::string_view, 4> kSections = {"vertices", "lines", "polygons",
                                                           "triangle_strips"};
    const auto section = static_cast<std::size_t>(
        std::find(kSections.begin(), kSections.end(), keyword) - kSections.begin());
    if (section < kSections.size() && kind_ == "polydata") {
      sections_[section] = cache_.section(keyword, [&] { return id_lists(); });
    } else if (keyword == "cells" && kind_ == "unstructured_grid") {
      cells_ = cache_.section(kind_ + keyword, [&] { return id_lists(); });
    } else if (keyword == "cell_types" && kind_ == "unstructured_grid") {
      types_ = cache_.section(
          keyword, [&] { return convert<std::uint8_t>(host_, in_.numbers("int", in_.count())); });
    } else {
      return false;
    }
    return true;
  }

  IdLists id_lists() {
    const std::size_t count = in_.count();
    const std::size_t total = in_.count();
    if (!in_.accept("OFFSETS")) {
      Array<Id> stream = convert<Id>(host_, in_.numbers("int", total));
      // Some writers leave the lengths of the lists out of the size.
      if (kind_ == "unstructured_grid" && ends_early(stream, count))
        stream =
            convert<Id>(host_, concatenate(host_, {stream, in_.integers_before("CELL_TYPES")}));
      // For poly data VTK ignores the stated number of cells, and counts the lists.
      return split_counted(stream.span(), kind_ == "polydata" ? count_lists(stream.span()) : count);
    }
    IdLists lists;
    lists.offsets = convert<Id>(host_, in_.numbers(in_.word(), count));
    in_.expect("CONNECTIVITY");
    lists.ids = convert<Id>(host_, in_.numbers(in_.word(), total));
    return lists;
  }

  bool read_attribute(const std::string& keyword) {
    if (keyword == "point_data" || keyword == "cell_data") {
      blocks_.push_back(
          {keyword == "point_data" ? Association::point : Association::cell, in_.count()});
    } else if (keyword == "field") {
      read_field_block();
    } else if (blocks_.empty()) {
      return false;
    } else if (keyword == "lookup_table") {
      metadata_.left_out.insert("the lookup table " + excerpt(in_.name()));
      colors(in_.count(), 4);
    } else if (keyword == "color_scalars") {
      const std::string name = array_name();
      const int components = checked_components(in_.integer());
      keep_attribute(Attribute::scalars, name, {colors(blocks_.back().tuples, components)},
                     components);
    } else {
      const auto* known =
          std::ranges::find(kAttributeKeywords, keyword, &AttributeKeyword::keyword);
      if (known == std::end(kAttributeKeywords)) return false;
      read_typed_attribute(known->attribute, known->components);
    }
    return true;
  }

  void read_typed_attribute(Attribute attribute, int components) {
    const std::string name = array_name();
    if (attribute == Attribute::texture_coordinates) components = checked_components(in_.integer());
    const std::string_view type = in_.word();
    if (attribute == Attribute::scalars) {
      bool has_table = in_.accept("LOOKUP_TABLE");
      components = has_table || in_.at_end_of_line() ? 1 : checked_components(in_.integer());
      has_table = has_table || in_.accept("LOOKUP_TABLE");
      if (has_table) in_.word();
    }
    keep_attribute(attribute, name,
                   in_.array(type, blocks_.back().tuples, components, reading_.wants(name)),
                   components);
  }

  void read_field_block() {
    in_.word();
    for (std::size_t left = in_.count(); left > 0; --left) {
      if (in_.accept("NULL_ARRAY")) continue;
      const std::string name = array_name();
      const int components = checked_components(in_.integer());
      const std::size_t tuples = in_.count();
      LegacyArray array =
          in_.array(in_.word(), tuples, components, blocks_.empty() || reading_.wants(name));
      // The arrays of the data set as a whole come before any block.
      if (blocks_.empty()) {
        add_field_data(metadata_, {name, std::move(array.values), components, array.text});
      } else if (tuples != blocks_.back().tuples) {
        ignore("array of another length", name);
      } else {
        keep(name, std::move(array), components);
      }
    }
  }

  /// Bytes in a binary file, and fractions of 255 in an ASCII one.
  Values colors(std::size_t tuples, int components) {
    if (in_.binary()) return in_.numbers("unsigned_char", tuples, components);
    std::vector<double> levels = to_doubles(in_.numbers("float", tuples, components));
    for (double& level : levels) level = std::round(255 * std::clamp(level, 0.0, 1.0));
    return convert<std::uint8_t>(host_, Array<double>(levels));
  }

  std::string array_name() {
    std::string name = in_.name();
    section_ = ", in array " + excerpt(name);
    return name;
  }

  void ignore(std::string_view what, const std::string& name) {
    metadata_.ignored.insert(describe_array(what, name, blocks_.back().association));
  }

  /// As in VTK, the first of each attribute is the active one, and another of its name is ignored.
  void keep_attribute(Attribute attribute, const std::string& name, LegacyArray array,
                      int components) {
    const auto [active, first] =
        metadata_.active.try_emplace({blocks_.back().association, attribute}, name);
    if (!first && active->second == name) return ignore("second array named", name);
    keep(name, std::move(array), components);
  }

  /// As in VTK, any other array replaces an earlier one of its name.
  void keep(const std::string& name, LegacyArray array, int components) {
    const Association association = blocks_.back().association;
    if (array.text) {
      metadata_.left_out.insert(describe_array("text array", name, association));
      return;
    }
    if (!reading_.wants(name)) return;
    if (!names_.emplace(association, name).second) ignore("first array named", name);
    for (const std::string& key : array.information_keys) note_information(metadata_, key, name);
    fields_.push_back(
        {name, association, std::move(array.values), components, std::move(array.component_names)});
  }

  [[nodiscard]] Mesh make_mesh() {
    if (kind_ == "polydata") {
      return cache_.mesh(version_,
                         [&] { return Mesh::unstructured({points_}, from_sections(sections_)); });
    }
    if (kind_ == "unstructured_grid") {
      reading_.found->unstructured_grid = true;
      // The degrees are part of the mesh, but not of its sections.
      if (names_.contains({Association::cell, std::string(kDegreesField)}))
        return unstructured_mesh();
      return cache_.mesh(version_, [&] { return unstructured_mesh(); });
    }
    if (!extent_) fail("DIMENSIONS is missing");
    if (extent_->point_count() == 0) return {};
    if (kind_ == "structured_points") return image_mesh(*extent_, frame_);
    if (kind_ == "rectilinear_grid") return rectilinear_mesh(*extent_, axes_);
    return Mesh::curvilinear(extent_->dimensions, {points_});
  }

  [[nodiscard]] Mesh unstructured_mesh() {
    Cells cells = unstructured_cells();
    for (const Field& field : fields_) {
      if (field.name == kDegreesField && field.association == Association::cell &&
          may_have_degrees(cells))
        add_degrees(host_, field.values, cells);
    }
    if (is_before_version(version_, 5, 1)) update_node_order(cells);
    return mesh_of_file(reading_, points_, std::move(cells), metadata_);
  }

  [[nodiscard]] Cells unstructured_cells() const {
    if (cells_.size() != types_.size()) {
      fail("CELLS lists {} cells, but CELL_TYPES lists {}", cells_.size(), types_.size());
    }
    const Array<Id> offsets = cells_.offsets.empty() ? sequence(host_, 1) : cells_.offsets;
    const Array<std::uint8_t> types = without_collapsed(host_, types_, offsets);
    if (has_polyhedra(types)) return with_polyhedra(cells_, types);
    cells_.check_ends();
    return {cells_.ids, offsets, types};
  }

  const Reading& reading_;
  Device host_;
  LegacyScanner in_;
  LegacyCache cache_;
  std::string_view version_;
  std::string kind_;
  std::string section_;  ///< What is being read, for messages.

  std::optional<Extent> extent_;
  ImageFrame frame_;
  Coordinates axes_;
  RealArray points_;
  PolySections sections_;
  IdLists cells_;
  Array<std::uint8_t> types_;
  std::vector<Block> blocks_;
  std::vector<Field> fields_;
  std::set<std::pair<Association, std::string>> names_;
  Metadata metadata_;
};

bool is_legacy(const InputFile& file, Role /*role*/) {
  constexpr std::string_view kStart = "vtk datafile";
  const std::string_view text = trim_front(file.head());
  return text.starts_with('#') &&
         lower_case(trim_front(text.substr(1)).substr(0, kStart.size())) == kStart;
}

DataSet read_legacy_file(const Reading& reading, InputFile& file) {
  reading.refuse_columns();
  return read_legacy(reading, file.text());
}

}  // namespace

DataSet read_legacy(const Reading& reading, std::string_view text) {
  return LegacyReader(reading, text).read();
}

Format legacy_format() { return {is_legacy, read_legacy_file}; }

}  // namespace vtkm_lite::detail

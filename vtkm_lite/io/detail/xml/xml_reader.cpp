#include "vtkm_lite/io/detail/xml/xml_reader.hpp"

#include <algorithm>

#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/cell_lists.hpp"
#include "vtkm_lite/io/detail/join.hpp"
#include "vtkm_lite/io/detail/joined_fields.hpp"
#include "vtkm_lite/io/detail/lagrange_cells.hpp"
#include "vtkm_lite/io/detail/other_formats.hpp"
#include "vtkm_lite/io/detail/xml/xml_fields.hpp"

namespace vtkm_lite::detail {
namespace {

template <class T>
std::vector<T> numbers_in(const XmlElement& element, std::string_view attribute, std::size_t count,
                          std::optional<T> (*parse)(std::string_view)) {
  std::string_view text = element.attribute(attribute);
  std::vector<T> numbers;
  while (numbers.size() < count) {
    const std::optional<T> number = parse(take_word(text));
    if (!number) break;
    numbers.push_back(*number);
  }
  if (numbers.size() != count || !trim(text).empty()) {
    fail("{} must be {} {}, not {}", attribute, count, count == 1 ? "number" : "numbers",
         excerpt(element.attribute(attribute)));
  }
  return numbers;
}

std::size_t count_in(const XmlElement& element, std::string_view attribute) {
  const std::int64_t count = numbers_in(element, attribute, 1, parse_integer)[0];
  if (count < 0) fail("{} cannot be {}", attribute, count);
  return static_cast<std::size_t>(
      checked_id(static_cast<std::uint64_t>(count), fmt::format("in {}", attribute)));
}

std::size_t count_or(const XmlElement& element, std::string_view attribute, std::size_t absent) {
  return trim(element.find(attribute).value_or("")).empty() ? absent : count_in(element, attribute);
}

/// `frame` gives what the element does not say.
ImageFrame frame_of(const XmlElement& image, ImageFrame frame = {}) {
  const auto read = [&](std::string_view attribute, const std::vector<Vec3<double>*>& triples) {
    if (!image.find(attribute)) return;
    const std::vector<double> numbers =
        numbers_in(image, attribute, 3 * triples.size(), parse_double);
    for (std::size_t i = 0; i < triples.size(); ++i) {
      *triples[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
    }
  };
  read("Origin", {&frame.origin});
  read("Spacing", {&frame.spacing});
  read("Direction", {&frame.direction.x, &frame.direction.y, &frame.direction.z});
  return frame;
}

std::optional<Extent> extent_in(const XmlElement& element, std::string_view attribute) {
  if (!element.find(attribute)) return std::nullopt;
  return Extent::from_bounds(numbers_in(element, attribute, 6, parse_integer));
}

const XmlElement* find_array(const XmlElement& parent, std::string_view name) {
  for (const XmlElement* array : parent.arrays()) {
    if (array->find("Name") == name) return array;
  }
  return nullptr;
}

class PieceReader {
 public:
  PieceReader(const Reading& reading, XmlArrays& arrays, const XmlElement& grid,
              const XmlElement& piece, std::string_view version)
      : reading_(reading),
        host_(reading.host),
        arrays_(arrays),
        grid_(grid),
        piece_(piece),
        version_(version) {}

  DataSet read() {
    if (!lists_cells())
      extent_ = Extent::from_bounds(numbers_in(piece_, "Extent", 6, parse_integer));
    const Mesh mesh =
        reading_.meshes != nullptr && grid_.name != "ImageData" ? cached_mesh() : read_mesh();
    DataSet data =
        with_fields(host_, mesh, read_fields(reading_, arrays_, piece_, mesh, metadata_));
    read_field_data(arrays_, piece_, metadata_);
    metadata_.first_index = extent_.low;
    data.metadata() = std::move(metadata_);
    return data;
  }

 private:
  [[nodiscard]] bool lists_cells() const {
    return grid_.name == "UnstructuredGrid" || grid_.name == "PolyData";
  }

  Mesh cached_mesh() {
    MeshCache& cache = *reading_.meshes;
    if (!lists_cells()) return cache.mesh_of({source_of(true)}, [&] { return read_mesh(); });
    const auto known = cache.cells_of({source_of(false)}, [&] { return listed_cells(); });
    return cache.mesh_of({.bytes = source_of(true), .parts = {known}}, [&] {
      return mesh_of_file(reading_, points(count_in(piece_, "NumberOfPoints")), *known, metadata_);
    });
  }

  /// All the text and bytes that the points depend on, or else the cells.
  std::vector<std::string_view> source_of(bool of_points) {
    std::vector<std::string_view> source = {grid_.name};
    for (const auto& [key, value] : piece_.attributes) source.insert(source.end(), {key, value});
    for (const XmlElement& section : piece_.children) {
      if (of_points != (section.name == "Points" || section.name == "Coordinates")) continue;
      const bool fields = section.name.ends_with("Data");
      for (const XmlElement* array : section.arrays()) {
        if (fields && array != degrees_array()) continue;
        source.emplace_back(section.name);
        arrays_.add_encoding(*array, source);
      }
    }
    return source;
  }

  [[nodiscard]] const XmlElement* degrees_array() const {
    for (const XmlElement* block : piece_.all("CellData")) {
      if (const XmlElement* array =
              find_array(*block, block->find(kDegreesField).value_or(kDegreesField)))
        return array;
    }
    return nullptr;
  }

  Mesh read_mesh() {
    if (lists_cells()) {
      const RealArray triples = points(count_in(piece_, "NumberOfPoints"));
      return mesh_of_file(reading_, triples, listed_cells(), metadata_);
    }
    if (extent_.point_count() == 0) return {};
    if (grid_.name == "ImageData") {
      const ImageFrame frame = frame_of(grid_);
      metadata_.index_origin = frame.origin;
      return image_mesh(extent_, frame);
    }
    if (grid_.name == "StructuredGrid") {
      return Mesh::curvilinear(extent_.dimensions, {points(extent_.point_count())});
    }
    const std::vector<const XmlElement*> axes = piece_.child("Coordinates").arrays();
    if (axes.size() != 3) fail("<Coordinates> has {} arrays, not 3", axes.size());
    const auto axis = [&](int i) {
      const auto count = static_cast<std::size_t>(extent_.dimensions[i]);
      return to_reals(host_, kept(arrays_.decode(*axes[i], count), "Coordinates"));
    };
    return rectilinear_mesh(extent_, {axis(0), axis(1), axis(2)});
  }

  RealArray points(std::size_t count) {
    if (count == 0) return {};
    const std::vector<const XmlElement*> arrays = piece_.child("Points").arrays();
    if (arrays.empty()) fail("<Points> has no <DataArray>");
    const XmlElement& array = *arrays.front();
    if (count_or(array, "NumberOfComponents", 3) != 3) fail("points must have 3 components");
    return to_reals(host_, kept(arrays_.decode_tuples(array, 3 * count), "Points"));
  }

  Values kept(const XmlArrays::Decoded& decoded, std::string_view name) {
    if (decoded.surplus > 0) metadata_.ignored.insert("the surplus values of " + excerpt(name));
    return decoded.values;
  }

  template <class T = Id>
  Array<T> named(const XmlElement& parent, std::string_view name, std::size_t count) {
    const XmlElement* array = find_array(parent, name);
    if (array == nullptr) fail("<{}> has no array '{}'", parent.name, name);
    const XmlArrays::Decoded decoded = arrays_.decode(*array, count);
    const Array<T> values = naming([&] { return fmt::format("array '{}'", name); },
                                   [&] { return convert<T>(host_, decoded.values); });
    if (name == "offsets" && decoded.surplus > 0 && values[0] == 0)
      fail("the offsets must be where each cell ends, without a 0 in front");
    // OpenFOAM overstates the bytes of the connectivity, whose true length the offsets give.
    if (name != "connectivity") kept(decoded, name);
    return values;
  }

  /// The file gives where each list ends.
  IdLists lists(const XmlElement& parent, std::size_t count, std::string_view ids = "connectivity",
                std::string_view ends = "offsets") {
    const Values offsets = concatenate(host_, {sequence(host_, 1), named(parent, ends, count)});
    IdLists result{{}, std::get<Array<Id>>(offsets)};
    const Id total = result.offsets[count];
    if (total < 0) fail("the last of the {} is {}", ends, total);
    result.ids = named(parent, ids, static_cast<std::size_t>(total));
    return result;
  }

  Cells listed_cells() { return grid_.name == "PolyData" ? poly_cells() : cells(); }

  Cells poly_cells() {
    PolySections sections;
    std::size_t section = 0;
    for (const std::string name : {"Verts", "Lines", "Polys", "Strips"}) {
      const std::size_t count = count_or(piece_, "NumberOf" + name, 0);
      if (count > 0) sections[section] = lists(piece_.child(name), count);
      ++section;
    }
    return from_sections(sections);
  }

  Cells cells() {
    const std::size_t count = count_in(piece_, "NumberOfCells");
    if (count == 0) return from_sections({});
    const XmlElement& parent = piece_.child("Cells");
    const IdLists corners = lists(parent, count);
    Cells result{
        corners.ids, corners.offsets,
        without_collapsed(host_, named<std::uint8_t>(parent, "types", count), corners.offsets)};
    if (const XmlElement* degrees = degrees_array();
        degrees != nullptr && may_have_degrees(result)) {
      add_degrees(host_, arrays_.decode_tuples(*degrees, 3 * count).values, result);
    }
    if (is_before_version(version_, 2, 1)) update_node_order(result);
    if (!has_polyhedra(result.types)) return result;
    if (find_array(parent, "polyhedron_offsets") != nullptr) {
      add_shared_faces(parent, result);
    } else {
      streamed_faces(parent, result.types).move_to(result);
    }
    return result;
  }

  /// Each polyhedron has its faces in a stream, and other cells have the offset -1.
  FacesBuilder streamed_faces(const XmlElement& parent, const Array<std::uint8_t>& types) {
    const Array<Id> ends = named(parent, "faceoffsets", types.size());
    const Id total = (std::max)(0, *std::max_element(ends.begin(), ends.end()));
    const Array<Id> stream = named(parent, "faces", static_cast<std::size_t>(total));
    FacesBuilder faces;
    Id begin = 0;
    for (std::size_t cell = 0; cell < types.size(); ++cell) {
      const Id end = (std::max)(begin, ends[cell]);
      if (static_cast<CellType>(types[cell]) == CellType::polyhedron) {
        faces.add_stream({stream.data() + begin, static_cast<std::size_t>(end - begin)});
      }
      begin = end;
      faces.end_cell();
    }
    return faces;
  }

  /// Since VTK 9.4, polyhedra refer to one list of faces.
  void add_shared_faces(const XmlElement& parent, Cells& cells) {
    const IdLists uses =
        lists(parent, cells.types.size(), "polyhedron_to_faces", "polyhedron_offsets");
    Id last = -1;
    for (const Id face : uses.ids) {
      if (face < 0) fail("a polyhedron uses face {}", face);
      last = (std::max)(last, face);
    }
    const auto count = static_cast<std::size_t>(std::int64_t{last} + 1);
    add_faces(cells, lists(parent, count, "face_connectivity", "face_offsets"), uses);
  }

  const Reading& reading_;
  Device host_;
  XmlArrays& arrays_;
  const XmlElement& grid_;
  const XmlElement& piece_;
  std::string_view version_;
  Extent extent_;
  Metadata metadata_;
};

/// Puts the pieces together. `grid` is the element that lists them, in a summary or in their file.
DataSet joined(const Reading& reading, std::string_view type, const XmlElement& grid,
               std::vector<Piece> pieces, const std::optional<Extent>& whole) {
  const Device& host = reading.host;
  if (type == "UnstructuredGrid" || type == "PolyData") {
    const bool one = pieces.size() == 1;
    const DataSet data = append(host, std::move(pieces), reading.meshes);
    return type == "PolyData" && !one ? in_section_order(host, data) : data;
  }
  ImageFrame frame;
  for (const Piece& piece : pieces) {
    if (piece.data.mesh().kind() != MeshKind::image) continue;
    frame = piece.data.mesh().frame();
    frame.origin = piece.data.metadata().index_origin;
    break;
  }
  return assemble(host, std::move(pieces), whole, frame_of(grid, frame));
}

}  // namespace

DataSet read_xml_data(const Reading& reading, const XmlDocument& document) {
  const std::string_view type = document.root.attribute("type");
  constexpr std::array<std::string_view, 5> kTypes = {
      "ImageData", "RectilinearGrid", "StructuredGrid", "UnstructuredGrid", "PolyData"};
  if (std::find(kTypes.begin(), kTypes.end(), type) == kTypes.end()) refuse_data_type(type);
  const XmlElement& grid = document.root.child(type);
  std::string_view times = grid.find("TimeValues").value_or("");
  take_word(times);
  if (!take_word(times).empty()) {
    fail("several time steps in one file are not supported; list them in a .pvd");
  }

  if (type == "UnstructuredGrid") reading.found->unstructured_grid = true;
  XmlArrays arrays(reading.host, document);
  const std::vector<const XmlElement*> elements = grid.all("Piece");
  // The file of a piece often states the WholeExtent of the whole grid. So that extent only crops
  // the pieces here, and they need not fill it.
  const std::optional<Extent> whole = extent_in(grid, "WholeExtent");
  std::vector<Piece> pieces;
  for (const XmlElement* element : elements) {
    const auto read = [&] {
      return PieceReader(reading, arrays, grid, *element,
                         document.root.find("version").value_or(""))
          .read();
    };
    const auto place = [&] { return fmt::format("piece {}", pieces.size()); };
    pieces.push_back({elements.size() == 1 ? read() : naming(place, read)});
    if (whole && whole->common_with(Extent::of(pieces.back().data)).point_count() > 0)
      pieces.back().listed = whole;
  }
  DataSet data = joined(reading, type, grid, std::move(pieces), std::nullopt);
  Metadata own;
  read_field_data(arrays, grid, own);
  overrule(data.metadata(), std::move(own));
  return data;
}

DataSet join_summary(const Reading& reading, const XmlDocument& summary,
                     const std::vector<ListedPiece>& listed, const std::vector<DataSet>& files) {
  const std::string_view type = summary.root.attribute("type");
  const XmlElement& grid = summary.root.child(type);
  std::vector<Piece> pieces;
  for (const ListedPiece& piece : listed)
    pieces.push_back({files.at(piece.file), extent_in(*piece.element, "Extent")});
  DataSet data =
      joined(reading, type.substr(1), grid, std::move(pieces), extent_in(grid, "WholeExtent"));

  Metadata own;
  XmlArrays arrays(reading.host, summary);
  read_field_data(arrays, grid, own);
  for (const XmlElement* block : grid.all("PPointData"))
    read_active(*block, Association::point, own);
  for (const XmlElement* block : grid.all("PCellData")) read_active(*block, Association::cell, own);
  overrule(data.metadata(), std::move(own));
  return data;
}

}  // namespace vtkm_lite::detail

#include "vtkm_lite/io/detail/xml/xml_writer.hpp"

#include <algorithm>
#include <bit>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/text.hpp"
#include "vtkm_lite/io/detail/cell_lists.hpp"
#include "vtkm_lite/io/detail/lagrange_cells.hpp"
#include "vtkm_lite/io/detail/piece.hpp"
#include "vtkm_lite/io/detail/xml/appended_data.hpp"

namespace vtkm_lite::detail {
namespace {

std::string to_text(const Vec3<double>& v) { return fmt::format("{} {} {}", v.x, v.y, v.z); }

std::string extent_of(const DataSet& data) {
  const Extent extent = Extent::of(data);
  const auto ends = [&](int axis) {
    return fmt::format("{} {}", extent.low[axis],
                       std::int64_t{extent.low[axis]} + extent.dimensions[axis] - 1);
  };
  return fmt::format("\"{} {} {}\"", ends(0), ends(1), ends(2));
}

/// The position of index (0, 0, 0). Computing it would round, so the origin that was read is reused
/// if it still gives the mesh's first point.
Vec3<double> index_origin_of(const DataSet& image) {
  const Extent extent = Extent::of(image);
  const Vec3<double> first_point = image.mesh().frame().origin;
  ImageFrame frame = image.mesh().frame();
  frame.origin = image.metadata().index_origin;
  if (image_mesh(extent, frame).frame().origin == first_point) return frame.origin;
  frame.origin = {0, 0, 0};
  return first_point - image_mesh(extent, frame).frame().origin;
}

std::string active_attributes(const DataSet& data, Association association) {
  std::string text;
  for (std::size_t i = 0; i < kAttributeNames.size(); ++i) {
    if (const Field* field = data.active(static_cast<Attribute>(i), association))
      text += fmt::format(" {}={}", kAttributeNames[i], xml_quoted(field->name));
  }
  return text;
}

std::string component_attributes(const Field& field) {
  std::string text;
  for (std::size_t i = 0; i < field.component_names.size(); ++i) {
    if (!field.component_names[i].empty())
      text += fmt::format(" ComponentName{}={}", i, xml_quoted(field.component_names[i]));
  }
  return text;
}

class XmlWriter {
 public:
  explicit XmlWriter(Device host) : host_(std::move(host)) {}

  void write_image(const DataSet& data) {
    const ImageFrame& frame = data.mesh().frame();
    open_structured("ImageData", data,
                    fmt::format(R"( Origin="{}" Spacing="{}" Direction="{} {} {}")",
                                to_text(index_origin_of(data)), to_text(frame.spacing),
                                to_text(frame.direction.x), to_text(frame.direction.y),
                                to_text(frame.direction.z)));
  }

  void write_rectilinear(const DataSet& data) {
    open_structured("RectilinearGrid", data);
    const Coordinates& axes = data.mesh().coordinates();
    open("Coordinates");
    array("x", to_values(axes.x));
    array("y", to_values(axes.y));
    array("z", to_values(axes.z));
    close();
  }

  void write_curvilinear(const DataSet& data) {
    open_structured("StructuredGrid", data);
    points(data.mesh());
  }

  void write_unstructured(const DataSet& data) {
    const Mesh& mesh = data.mesh();
    const Cells cells = explicit_cells(host_, mesh);
    open_piece("UnstructuredGrid", data, "",
               fmt::format(R"( NumberOfPoints="{}" NumberOfCells="{}")", mesh.point_count(),
                           mesh.cell_count()));
    points(mesh);
    open("Cells");
    lists(cells, 0, cells.types.size());
    array("types", cells.types);
    if (mesh.cell_count(CellType::polyhedron) > 0) faces(cells);
    close();
  }

  void write_poly(const DataSet& unordered) {
    const DataSet data = in_section_order(host_, unordered);
    const Cells cells = explicit_cells(host_, data.mesh());
    constexpr std::array<const char*, 4> kSections = {"Verts", "Lines", "Polys", "Strips"};
    std::array<std::size_t, 4> counts{};
    for (const std::uint8_t section : sections_of(cells)) ++counts[section];
    std::string sizes = fmt::format(R"( NumberOfPoints="{}")", data.mesh().point_count());
    for (std::size_t i = 0; i < counts.size(); ++i)
      sizes += fmt::format(R"( NumberOf{}="{}")", kSections[i], counts[i]);

    open_piece("PolyData", data, "", sizes);
    points(data.mesh());
    for (std::size_t i = 0, first = 0; i < counts.size(); first += counts[i++]) {
      open(kSections[i]);
      lists(cells, first, counts[i]);
      close();
    }
  }

  void finish(const Output& output) {
    while (open_.size() > 1) close();
    text_ += "  <AppendedData encoding=\"base64\">\n    _";
    output.append(text_);
    const std::vector<std::size_t> offsets = write_appended(host_, arrays_, output, text_.size());
    output.append("\n  </AppendedData>\n</VTKFile>\n");
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const std::string quoted = fmt::format("\"{}\"", offsets[i]);
      text_.replace(offset_places_[i], quoted.size(), quoted);
    }
    output.replace(0, text_);
  }

 private:
  void line(std::string_view tag) {
    text_ += fmt::format("{:{}}<{}>\n", "", 2 * open_.size(), tag);
  }

  void open(const std::string& name, const std::string& attributes = "") {
    line(name + attributes);
    open_.push_back(name);
  }

  void close() {
    const std::string name = open_.back();
    open_.pop_back();
    line('/' + name);
  }

  void open_piece(const std::string& type, const DataSet& data, const std::string& of_grid,
                  const std::string& of_piece) {
    // Before 2.1, VTK would take the nodes of a Lagrange hexahedron to be in its older order.
    const char* version = data.mesh().cell_count(CellType::lagrange_hexahedron) > 0 ? "2.1" : "1.0";
    open("VTKFile",
         fmt::format(R"( type="{}" version="{}" byte_order="{}" header_type="UInt64")"
                     R"( compressor="vtkZLibDataCompressor")",
                     type, version,
                     std::endian::native == std::endian::big ? "BigEndian" : "LittleEndian"));
    open(type, of_grid);
    field_data(data.metadata().field_data);
    open("Piece", of_piece);
    for (const Association association : {Association::point, Association::cell}) {
      const bool with_degrees =
          association == Association::cell && !data.mesh().cells().degrees.empty();
      open(association == Association::point ? "PointData" : "CellData",
           active_attributes(data, association) +
               (with_degrees ? fmt::format(R"( {0}="{0}")", kDegreesField) : ""));
      if (with_degrees) array(std::string(kDegreesField), all_degrees(data.mesh()), 3);
      for (const Field& field : data.fields()) {
        if (field.association == association && !(with_degrees && field.name == kDegreesField))
          array(field.name, field.values, field.components, component_attributes(field));
      }
      close();
    }
  }

  void field_data(const std::vector<FieldData>& arrays) {
    if (arrays.empty()) return;
    open("FieldData");
    for (const FieldData& data : arrays) {
      if (data.components < 1) fail("the field data {} has no components", excerpt(data.name));
      const std::size_t count =
          data.text ? static_cast<std::size_t>(std::ranges::count(bytes_of(data.values), '\0'))
                    : size(data.values);
      array(
          data.name, data.values, data.components,
          fmt::format(R"( NumberOfTuples="{}")", count / static_cast<std::size_t>(data.components)),
          data.text);
    }
    close();
  }

  void open_structured(const std::string& type, const DataSet& data,
                       const std::string& of_grid = "") {
    const std::string extent = extent_of(data);
    open_piece(type, data, " WholeExtent=" + extent + of_grid, " Extent=" + extent);
  }

  void points(const Mesh& mesh) {
    open("Points");
    array("Points", to_values(explicit_points(host_, mesh)), 3);
    close();
  }

  void lists(const Cells& cells, std::size_t first, std::size_t count) {
    const Array<Id>& offsets = ids(cells.offsets);
    std::vector<Id> ends(count);
    for (std::size_t i = 0; i < count; ++i) ends[i] = offsets[first + i + 1] - offsets[first];
    const auto total = static_cast<std::size_t>(offsets[first + count] - offsets[first]);
    const Array<Id>& all = ids(cells.connectivity);
    array("connectivity",
          Array<Id>({all.data() + offsets[first], total}, std::make_shared<const Array<Id>>(all)));
    array("offsets", std::move(ends));
  }

  /// In the older of VTK's two forms, which every version reads.
  void faces(const Cells& cells) {
    const IdLists all{ids(cells.face_connectivity), ids(cells.face_offsets)};
    const Array<Id>& first = ids(cells.cell_faces);
    std::vector<Id> stream;
    std::vector<std::int64_t> ends(cells.types.size(), -1);
    for (std::size_t cell = 0; cell < ends.size(); ++cell) {
      poll_interrupt(cell);
      if (static_cast<CellType>(cells.types[cell]) != CellType::polyhedron) continue;
      stream.push_back(first[cell + 1] - first[cell]);
      for (Id face = first[cell]; face < first[cell + 1]; ++face) {
        const Span<const Id> corners = all.list(static_cast<std::size_t>(face));
        stream.push_back(static_cast<Id>(corners.size()));
        stream.insert(stream.end(), corners.begin(), corners.end());
      }
      ends[cell] = static_cast<std::int64_t>(stream.size());
    }
    array("faces", std::move(stream));
    array("faceoffsets", std::move(ends));
  }

  /// `values` must own their numbers, or view the data set's, since `finish` reads them.
  void array(std::string_view name, const Values& values, int components = 1,
             const std::string& attributes = "", bool text = false) {
    const std::string shape =
        components == 1 ? "" : fmt::format(R"( NumberOfComponents="{}")", components);
    // The offset is filled in later, so there is room for any in quotes.
    constexpr std::size_t kOffsetRoom = 22;
    line(fmt::format(R"({} type="{}" Name={}{}{} format="appended" offset={:{}}/)",
                     text ? "Array" : "DataArray", text ? "String" : type_name(values),
                     xml_quoted(name), shape, attributes, "", kOffsetRoom));
    offset_places_.push_back(text_.rfind('=') + 1);
    arrays_.push_back(values);
  }

  Device host_;
  std::string text_ = "<?xml version=\"1.0\"?>\n";
  std::vector<std::string> open_;
  std::vector<Values> arrays_;
  std::vector<std::size_t> offset_places_;  ///< In `text_`.
};

}  // namespace

void check_xml_format(std::string_view extension, MeshKind kind) {
  if (extension == ".vtu" || extension == ".vtp") return;
  if (extension != ".vti" && extension != ".vtr" && extension != ".vts") {
    fail("the name must end in .csv, .vti, .vtr, .vts, .vtu or .vtp, which chooses the format");
  }
  constexpr std::array<std::string_view, 4> kOwn = {".vti", ".vtr", ".vts", ".vtu"};
  const std::string_view own = kOwn.at(static_cast<std::size_t>(kind));
  if (extension != own && (extension != ".vts" || kind == MeshKind::unstructured)) {
    fail("a {} file cannot hold this kind of mesh; use {}", extension, own);
  }
}

void write_xml(const Device& host, const DataSet& data, std::string_view extension,
               const Output& output) {
  check_xml_format(extension, data.mesh().kind());
  XmlWriter writer(host);
  if (extension == ".vti") writer.write_image(data);
  if (extension == ".vtr") writer.write_rectilinear(data);
  if (extension == ".vts") writer.write_curvilinear(data);
  if (extension == ".vtu") writer.write_unstructured(data);
  if (extension == ".vtp") writer.write_poly(data);
  writer.finish(output);
}

}  // namespace vtkm_lite::detail

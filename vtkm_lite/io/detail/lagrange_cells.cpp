#include "vtkm_lite/io/detail/lagrange_cells.hpp"

#include <algorithm>
#include <bitset>

#include "locators/element.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/numbers.hpp"
#include "vtkm_lite/detail/text.hpp"

namespace vtkm_lite::detail {
namespace {

/// None unless it is a valid Lagrange cell. The mesh's own checks report what else is wrong.
std::optional<Element> lagrange_element(const Cells& cells, std::size_t cell) {
  const auto type = static_cast<CellType>(cells.types[cell]);
  const Array<Id>& offsets = ids(cells.offsets);
  if (!is_lagrange(type) || offsets[cell] < 0 || offsets[cell + 1] < offsets[cell] ||
      static_cast<std::size_t>(offsets[cell + 1]) > ids(cells.connectivity).size()) {
    return std::nullopt;
  }
  const Element element =
      Element::of(type, offsets[cell + 1] - offsets[cell],
                  cells.degrees.empty() ? nullptr : cells.degrees.data() + 3 * cell);
  return !is_lagrange(element.type) || element.is_valid() ? std::optional(element) : std::nullopt;
}

bool has_cell_of(const Cells& cells, CellType type) {
  return bytes_of(cells.types).find(static_cast<char>(type)) != std::string_view::npos;
}

}  // namespace

bool may_have_degrees(const Cells& cells) {
  return has_cell_of(cells, CellType::lagrange_quad) ||
         has_cell_of(cells, CellType::lagrange_hexahedron) ||
         has_cell_of(cells, CellType::lagrange_wedge);
}

void add_degrees(const Device& host, const Values& degrees, Cells& cells) {
  if (size(degrees) != 3 * cells.types.size())
    fail("{} must have 3 values for each cell", kDegreesField);
  cells.degrees = naming([] { return std::string(kDegreesField); },
                         [&] { return convert<std::uint8_t>(host, degrees); });
}

bool is_before_version(std::string_view version, int major, int minor) {
  const std::vector<std::string_view> parts = split(trim(version), '.');
  const auto part = [&](std::size_t k) {
    return k < parts.size() ? parse_integer(parts[k]).value_or(0) : 0;
  };
  return part(0) < major || (part(0) == major && part(1) < minor);
}

void update_node_order(Cells& cells) {
  if (!has_cell_of(cells, CellType::lagrange_hexahedron)) return;
  std::vector<Id> nodes(ids(cells.connectivity).begin(), ids(cells.connectivity).end());
  for (std::size_t cell = 0; cell < cells.types.size(); ++cell) {
    const std::optional<Element> element = lagrange_element(cells, cell);
    if (!element || element->type != CellType::lagrange_hexahedron) continue;
    const auto [p, q, r] = element->order;
    Id* own = nodes.data() + ids(cells.offsets)[cell];
    for (int k = 1; k < r; ++k)
      std::swap(own[element->node_at({p, q, k})], own[element->node_at({0, q, k})]);
  }
  cells.connectivity = Array<Id>(std::move(nodes));
}

Mesh mesh_of_file(const Reading& reading, const RealArray& triples, Cells cells,
                  Metadata& metadata) {
  if (!reading.only_points) return Mesh::unstructured({triples}, std::move(cells));
  std::vector<std::uint8_t> types(cells.types.begin(), cells.types.end());
  std::bitset<256> replaced;
  for (std::size_t cell = 0; cell < types.size(); ++cell) {
    const auto type = static_cast<CellType>(types[cell]);
    const bool supported = is_lagrange(type)
                               ? lagrange_element(cells, cell).has_value()
                               : type == CellType::empty || shape_of(type).dimension >= 0;
    if (supported) continue;
    if (!replaced[types[cell]])
      metadata.left_out.insert("the shapes of the " + cell_type_name(type) + " cells");
    replaced.set(types[cell]);
    const bool has_points = ids(cells.offsets)[cell + 1] > ids(cells.offsets)[cell];
    types[cell] = static_cast<std::uint8_t>(has_points ? CellType::poly_vertex : CellType::empty);
  }
  if (replaced.any()) cells.types = std::move(types);
  return Mesh::unstructured({triples}, std::move(cells));
}

}  // namespace vtkm_lite::detail

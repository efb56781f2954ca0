#pragma once

// Divides a curved cell into linear cells between its own nodes, which is how the mappers draw it.

#include <array>
#include <string_view>

#include "locators/element.hpp"
#include "virtuals/span.hpp"

namespace vtkm_lite::detail {

/// Calls `take(linear type, nodes)` for each part. A solid that lacks some nodes of its lattice is
/// the one cell of its corners.
template <class Take>
void for_each_linear_part(const Element& element, const Take& take) {
  std::array<int, 8> nodes{};
  // Each character is a node, or else the bits of a step from `place`. A space ends a part.
  const auto parts = [&](std::string_view list, const Vec3<int>* place) {
    std::size_t count = 0;
    for (const char each : list) {
      const int digit = each - '0';
      if (each != ' ') {
        nodes.at(count++) =
            place == nullptr
                ? digit
                : element.node_at(*place + Vec3<int>{digit & 1, digit >> 1 & 1, digit >> 2});
        continue;
      }
      const bool surface = shape_of(element.linear).dimension == 2;
      take(surface ? (count == 3 ? CellType::triangle : CellType::quad) : element.linear,
           Span<const int>(nodes.data(), count));
      count = 0;
    }
  };
  if (element.type == CellType::biquadratic_triangle) return parts("0365 1463 2564 ", nullptr);
  if (element.type == CellType::quadratic_quad) return parts("047 154 265 376 4567 ", nullptr);
  if (element.count < element.size()) {
    const int corners = shape_of(element.linear).nodes;
    return parts(corners == 8 ? "01234567 " : (corners == 6 ? "012345 " : "01234 "), nullptr);
  }
  element.for_each_place([&](const Vec3<int>& place) {
    const int room = element.last_i(place.y, place.z) - place.x;
    const bool at_end =
        (place.y == element.order.y && place.y > 0) || (place.z == element.order.z && place.z > 0);
    if (room == 0 || at_end) return;
    switch (element.linear) {
      case CellType::line: return parts("01 ", &place);
      case CellType::triangle: return parts(room > 1 ? "012 132 " : "012 ", &place);
      case CellType::quad: return parts("0132 ", &place);
      case CellType::wedge: return parts(room > 1 ? "012456 132576 " : "012456 ", &place);
      case CellType::hexahedron: return parts("01324576 ", &place);
      default:  // The corner of a cube, the octahedron beside it, and the opposite corner.
        parts("0124 ", &place);
        if (room > 1) parts("1624 1632 1653 1645 ", &place);
        if (room > 2) parts("3567 ", &place);
    }
  });
}

}  // namespace vtkm_lite::detail

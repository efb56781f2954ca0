#pragma once

// The reference element of a curved cell: a shape, and a lattice of places for its nodes. Quadratic
// cells are the lattices of order two, in the same node order as Lagrange cells, and serendipity
// cells lack the last places.
//
// Internal: this serves the layers above, and is not promised to users.

#include "locators/mesh_view.hpp"

namespace vtkm_lite::internal {

/// The places (i, j, k) up to an order along each axis. Place p has the parametric coordinates
/// p / order. The same indices number the coefficients of a polynomial of these degrees.
struct Lattice {
  Vec3<int> order;  ///< Zero along an axis that the shape lacks.
  int simplex;      ///< How many of the leading indices sum to at most the order: 0, 2 or 3.

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int last_j(int k) const {
    return simplex == 3 ? order.y - k : order.y;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int last_i(int j, int k) const {
    return simplex > 0 ? last_j(k) - j : order.x;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int size() const {
    const auto [p, q, r] = order + splat(1);
    if (simplex == 3) return p * (p + 1) * (p + 2) / 6;
    return (simplex == 2 ? p * (p + 1) / 2 : p * q) * r;
  }

  /// The size of the box that holds it.
  [[nodiscard]] VTKM_LITE_HD int box_size() const {
    return (order.x + 1) * (order.y + 1) * (order.z + 1);
  }

  /// Calls `take(place)` for each place, with i changing fastest.
  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each_place(Take&& take) const {
    for (int k = 0; k <= order.z; ++k) {
      for (int j = 0; j <= last_j(k); ++j) {
        for (int i = 0, last = last_i(j, k); i <= last; ++i) take(Vec3<int>{i, j, k});
      }
    }
  }

  [[nodiscard]] VTKM_LITE_HD Vec3<double> parametric(const Vec3<int>& place) const {
    const auto share = [](int at, int steps) { return at == 0 ? 0.0 : 1.0 * at / steps; };
    return {share(place.x, order.x), share(place.y, order.y), share(place.z, order.z)};
  }
};

struct Element : Lattice {
  CellType type;
  CellType linear;
  int count;  ///< Of the cell's nodes.

  /// For a curved `type`. `degrees` is null, or the cell's three.
  VTKM_LITE_HD static Element of(CellType type, int count, const std::uint8_t* degrees) {
    if (type == CellType::lagrange_triangle && count == 7) type = CellType::biquadratic_triangle;
    const Shape shape = shape_of(type);
    const Vec3<int> axes{1, shape.dimension > 1 ? 1 : 0, shape.dimension > 2 ? 1 : 0};
    Element element{{axes * 2, simplex_axes(shape.linear)}, type, shape.linear, count};
    if (type == CellType::quadratic_linear_quad) element.order.y = 1;
    if (type == CellType::quadratic_linear_wedge) element.order.z = 1;
    if (!is_lagrange(type)) return element;
    if (uses_degrees(type, degrees)) {
      element.order = {degrees[0], degrees[1], degrees[2] * axes.z};
      return element;
    }
    constexpr int kLastTried = 255;  // So that an order too high can be refused by its number.
    element.order = axes;
    while (element.size() < count && element.order.x < kLastTried) {
      element.order = element.order + axes;
    }
    return element;
  }

  VTKM_LITE_HD static Element of(const MeshView& mesh, const Cell& cell) {
    return of(cell.type, cell.count,
              mesh.degrees == nullptr ? nullptr : mesh.degrees + std::size_t{3} * cell.id);
  }

  VTKM_LITE_HD static bool uses_degrees(CellType type, const std::uint8_t* degrees) {
    const bool can_differ = type == CellType::lagrange_quad ||
                            type == CellType::lagrange_hexahedron ||
                            type == CellType::lagrange_wedge;
    return can_differ && degrees != nullptr && (degrees[0] | degrees[1] | degrees[2]) != 0;
  }

  /// For a Lagrange cell: whether it has the nodes of a supported order.
  [[nodiscard]] VTKM_LITE_HD bool is_valid() const {
    for (int axis = 0; axis < shape_of(type).dimension; ++axis) {
      if (order[axis] < 1 || order[axis] > kHighestOrder) return false;
    }
    return size() == count && (simplex == 0 || order.x == order.y);
  }

  /// The degrees of its shape functions. Only the bubble of a 7-node triangle exceeds the order.
  [[nodiscard]] VTKM_LITE_HD Lattice polynomial() const {
    return {type == CellType::biquadratic_triangle ? Vec3<int>{3, 3, 0} : order, simplex};
  }

  /// The node at a place, in VTK's order: corners, then the insides of edges, faces and the cell.
  /// It is `count` or more where the cell has none.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int node_at(const Vec3<int>& place) const {
    if (simplex == 3) return tetrahedron_node(place, order.x);
    if (linear == CellType::triangle) return triangle_node(place.x, place.y, order.x);
    if (simplex == 2) return wedge_node(place);
    if (order.y == 0) return place.x == order.x ? 1 : (place.x == 0 ? 0 : place.x + 1);
    const int node = box_node(place);
    if (linear != CellType::pyramid || node <= 4) return node;
    // A pyramid is a hexahedron whose top face has shrunk to node 4.
    if (node >= 8 && node < 12) return node - 3;
    return node >= 16 && node < 20 ? node - 7 : count;
  }

 private:
  /// The inside of a triangle is numbered as a triangle of an order three lower.
  VTKM_LITE_HD static VTKM_LITE_INLINE int triangle_node(int i, int j, int p) {
    const int ring = lesser(lesser(i, j), p - i - j);
    const int side = p - 3 * ring;
    const int first = 3 * ring * p - 9 * (ring * (ring - 1) / 2);
    i -= ring;
    j -= ring;
    if (i + j == 0) return first;
    if (i == side || j == side) return first + (i == side ? 1 : 2);
    if (j == 0) return first + 2 + i;
    return first + (i == 0 ? 3 * side - j : 1 + side + j);
  }

  /// The inside of a tetrahedron is numbered as one of an order four lower.
  VTKM_LITE_HD static VTKM_LITE_INLINE int tetrahedron_node(Vec3<int> place, int p) {
    int first = 0;
    for (; lesser(lesser(place.x, place.y), lesser(place.z, p - place.x - place.y - place.z)) > 0;
         p -= 4) {
      first += 2 * p * p + 2;
      place = place - splat(1);
    }
    const auto [i, j, k] = place;
    const int l = p - i - j - k;
    const int n = p - 1;
    if (l == p) return first;
    if (greater(greater(i, j), k) == p) return first + (i == p ? 1 : (j == p ? 2 : 3));
    first += 4;
    if (k == 0 && (j == 0 || l == 0 || i == 0)) {
      return first - 1 + (j == 0 ? i : (l == 0 ? n + j : 2 * n + l));
    }
    if (k + greater(greater(i, j), l) == p)
      return first + (l > 0 ? 3 : (i > 0 ? 4 : 5)) * n + k - 1;
    const int face = j == 0 ? 0 : (l == 0 ? 1 : (i == 0 ? 2 : 3));
    const int along = face == 0 ? i : (face == 3 ? j : k);
    const int across = face == 0 ? k : (face == 2 ? j : i);
    return first + 6 * n + face * (n * (n - 1) / 2) + triangle_node(along - 1, across - 1, p - 3);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int wedge_node(const Vec3<int>& place) const {
    const auto [i, j, k] = place;
    const int n = order.x - 1;
    const int m = order.z - 1;
    const int in_triangle = n * (n - 1) / 2;
    const int top = k == order.z ? 1 : 0;
    const bool at_end = k == 0 || top == 1;
    const int faces = 6 + 6 * n + 3 * m;
    if (i > 0 && j > 0 && i + j < order.x) {
      const int at = i + order.x * (j - 1) - j * (j + 1) / 2;
      return faces + at + (at_end ? top * in_triangle : 3 * n * m + (k + 1) * in_triangle);
    }
    const int around = triangle_node(i, j, order.x);
    if (around < 3) return at_end ? around + 3 * top : 6 + 6 * n + around * m + k - 1;
    if (at_end) return 3 + around + 3 * n * top;
    const int side = j == 0 ? 0 : (i > 0 ? 1 : 2);
    return faces + 2 * in_triangle + around - 3 + n * (side * (m - 1) + k - 1);
  }

  /// Of a quad or a hexahedron.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE int box_node(const Vec3<int>& place) const {
    const auto [i, j, k] = place - splat(1);
    const auto [p, q, r] = order - splat(1);
    const bool on_x = i < 0 || i == p;
    const bool on_y = j < 0 || j == q;
    const bool on_z = k < 0 || k == r;
    const int corners = order.z == 0 ? 4 : 8;
    const int corner = i < 0 ? (j < 0 ? 0 : 3) : (j < 0 ? 1 : 2);
    if (on_z && (on_x || on_y)) {
      if (on_x && on_y) return corner + (k < 0 ? 0 : 4);
      const int around = on_y ? i + (j < 0 ? 0 : p + q) : j + (i < 0 ? 2 * p + q : p);
      return corners + around + (k < 0 ? 0 : 2 * (p + q));
    }
    if (order.z == 0) return 4 + 2 * (p + q) + i + p * j;
    if (on_x && on_y) return 8 + 4 * (p + q) + corner * r + k;
    const int faces = 8 + 4 * (p + q + r);
    if (on_x) return faces + j + q * (k + (i < 0 ? 0 : r));
    if (on_y) return faces + 2 * q * r + i + p * (k + (j < 0 ? 0 : r));
    const int layer = on_z ? (k < 0 ? 0 : 1) : k + 2;
    return faces + 2 * (p + q) * r + i + p * (j + q * layer);
  }
};

/// A quadratic solid that is known at compile time. Its loops unroll, and its node order folds
/// away.
template <CellType kType>
struct FixedElement : Element {
  static constexpr CellType kLinear = describe_shape(kType).linear;

  VTKM_LITE_HD VTKM_LITE_INLINE FixedElement()
      : Element{{{2, 2, 2}, simplex_axes(kLinear)}, kType, kLinear, describe_shape(kType).nodes} {}

  template <class Take>
  VTKM_LITE_HD VTKM_LITE_INLINE void for_each_place(Take&& take) const {
    VTKM_LITE_UNROLL
    for (int k = 0; k <= 2; ++k) {
      VTKM_LITE_UNROLL
      for (int j = 0; j <= 2; ++j) {
        VTKM_LITE_UNROLL
        for (int i = 0; i <= 2; ++i) {
          if (kLinear == CellType::hexahedron || i + j + k <= 2) take(Vec3<int>{i, j, k});
        }
      }
    }
  }
};

/// Calls `use` with a cell's element: a `FixedElement` for the commonest, which is several times
/// quicker, and otherwise an `Element`.
template <class Use>
VTKM_LITE_HD VTKM_LITE_INLINE void with_element(const MeshView& mesh, const Cell& cell, Use&& use) {
  const CellType linear = shape_of(cell.type).linear;
  if (linear == CellType::tetrahedron && cell.count == 10) {
    use(FixedElement<CellType::quadratic_tetrahedron>{});
  } else if (linear == CellType::hexahedron && cell.count == 27) {
    use(FixedElement<CellType::triquadratic_hexahedron>{});
  } else if (cell.type == CellType::quadratic_hexahedron) {
    use(FixedElement<CellType::quadratic_hexahedron>{});
  } else {
    use(Element::of(mesh, cell));
  }
}

}  // namespace vtkm_lite::internal

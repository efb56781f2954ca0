#pragma once

// Generated meshes, and shorthand for querying them.

#include <array>
#include <functional>
#include <random>
#include <vector>

#include "locators/cell_locator.hpp"

namespace vtkm_lite::test {

using Point = Vec3<double>;
using Points = std::vector<Point>;
using Map = std::function<Point(Point)>;

inline constexpr std::array kGeneralKinds{LocatorKind::bins, LocatorKind::bih};

/// An unstructured mesh that a test can still read and change.
struct Soup {
  Points points;
  std::vector<CellType> types;
  std::vector<std::vector<Id>> cells;
  std::vector<std::uint8_t> degrees{};

  void add(CellType type, const Points& nodes);
  [[nodiscard]] Points nodes(Id cell) const;
  [[nodiscard]] Id size() const { return static_cast<Id>(cells.size()); }
  [[nodiscard]] Soup mapped(const Map& map) const;
  /// Hexahedra become polyhedra if `as_polyhedra`.
  [[nodiscard]] Mesh mesh(bool as_polyhedra = false) const;
  /// Rounds `points` too.
  [[nodiscard]] Mesh float_mesh();
};

/// The unit cube, square or interval in `n` steps a side, each filled with cells of `type`.
/// `order` is for a Lagrange type, and is the same along each axis of a simplex.
Soup lattice(CellType type, int n, Vec3<int> order = {});

/// The parametric coordinates of each node of a cell with a reference element.
Points node_places(CellType type, Vec3<int> order = {});

/// Keeps the unit cube, but bends every inner face.
Point warp(Point point);
/// Keeps the unit cube, with cells a thousand times smaller at one corner than at the other.
Point grade(Point point);
/// A rotation about the origin that keeps no axis.
Point turn(Point point);

/// VTK's map of a linear cell, written apart from the library's.
Point position_in(CellType type, const Points& nodes, Point parametric);

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  /// The same on every standard library.
  double number(double low = 0, double high = 1);
  Id index(Id count) { return static_cast<Id>(number(0, count)); }
  Point point(double low = 0, double high = 1);
  Points points(int count, double low = 0, double high = 1);
  /// At least `margin` inside a linear cell.
  Point parametric(CellType type, double margin);

 private:
  std::mt19937_64 engine_;
};

double length(const Point& vector);
double distance_to_triangle(const Point& p, const Point& a, const Point& b, const Point& c);

template <class Real>
std::vector<Hit<Real>> find(const CellLocator& locator, const std::vector<Vec3<Real>>& points) {
  std::vector<Hit<Real>> hits(points.size());
  locator.find(points, hits);
  return hits;
}

template <class Real>
std::vector<Id> cells_at(const CellLocator& locator, const std::vector<Vec3<Real>>& points) {
  std::vector<Id> cells;
  cells.reserve(points.size());
  for (const Hit<Real>& hit : find(locator, points)) cells.push_back(hit.cell);
  return cells;
}

inline Id cell_at(const CellLocator& locator, const Point& point) {
  return cells_at(locator, Points{point})[0];
}

template <class To, class From>
std::vector<Vec3<To>> cast(const std::vector<Vec3<From>>& points) {
  std::vector<Vec3<To>> result;
  result.reserve(points.size());
  for (const Vec3<From>& point : points) result.push_back(vec_cast<To>(point));
  return result;
}

template <class T>
std::vector<T> items_of(const Matches<T>& matches, std::size_t query) {
  return {matches.items.data() + matches.offsets[query],
          matches.items.data() + matches.offsets[query + 1]};
}

}  // namespace vtkm_lite::test

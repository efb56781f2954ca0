#include "tests/locators/meshes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "locators/element.hpp"

namespace vtkm_lite::test {
namespace {

using Corners = std::vector<int>;

/// Corners 0 to 7 are those of a hexahedron, and 8 is its centre.
const std::array<Point, 9> kCube{{{0, 0, 0},
                                  {1, 0, 0},
                                  {1, 1, 0},
                                  {0, 1, 0},
                                  {0, 0, 1},
                                  {1, 0, 1},
                                  {1, 1, 1},
                                  {0, 1, 1},
                                  {0.5, 0.5, 0.5}}};

const std::vector<Corners> kCubeFaces{{0, 3, 7, 4}, {1, 5, 6, 2}, {0, 4, 5, 1},
                                      {3, 2, 6, 7}, {0, 1, 2, 3}, {4, 7, 6, 5}};

std::vector<Corners> filling(CellType linear) {
  switch (linear) {
    case CellType::line: return {{0, 1}};
    case CellType::triangle: return {{0, 1, 2}, {0, 2, 3}};
    case CellType::quad: return {{0, 1, 2, 3}};
    case CellType::pixel: return {{0, 1, 3, 2}};
    case CellType::voxel: return {{0, 1, 3, 2, 4, 5, 7, 6}};
    case CellType::wedge: return {{0, 1, 2, 4, 5, 6}, {0, 3, 2, 4, 7, 6}};
    case CellType::tetrahedron:
      return {{0, 1, 2, 6}, {0, 3, 2, 6}, {0, 3, 7, 6}, {0, 4, 7, 6}, {0, 4, 5, 6}, {0, 1, 5, 6}};
    case CellType::pyramid: {
      std::vector<Corners> pyramids = kCubeFaces;
      for (Corners& pyramid : pyramids) pyramid.push_back(8);
      return pyramids;
    }
    default: return {{0, 1, 2, 3, 4, 5, 6, 7}};
  }
}

template <class T>
Mesh make_mesh(const Soup& soup, bool as_polyhedra) {
  std::vector<T> xyz;
  for (const Vec3<T>& point : cast<T>(soup.points))
    xyz.insert(xyz.end(), {point.x, point.y, point.z});
  std::vector<Id> connectivity;
  std::vector<Id> offsets{0};
  std::vector<std::uint8_t> types;
  std::vector<Id> face_connectivity;
  std::vector<Id> face_offsets{0};
  std::vector<Id> cell_faces{0};
  for (Id cell = 0; cell < soup.size(); ++cell) {
    const std::vector<Id>& ids = soup.cells[cell];
    connectivity.insert(connectivity.end(), ids.begin(), ids.end());
    offsets.push_back(static_cast<Id>(connectivity.size()));
    types.push_back(
        static_cast<std::uint8_t>(as_polyhedra ? CellType::polyhedron : soup.types[cell]));
    if (!as_polyhedra) continue;
    for (const Corners& face : kCubeFaces) {
      for (const int corner : face) face_connectivity.push_back(ids[corner]);
      face_offsets.push_back(static_cast<Id>(face_connectivity.size()));
    }
    cell_faces.push_back(static_cast<Id>(face_offsets.size()) - 1);
  }
  Cells cells{std::move(connectivity), std::move(offsets), std::move(types)};
  cells.degrees = std::vector(soup.degrees);
  if (as_polyhedra) {
    cells.face_connectivity = std::move(face_connectivity);
    cells.face_offsets = std::move(face_offsets);
    cells.cell_faces = std::move(cell_faces);
  }
  return Mesh::unstructured({std::move(xyz)}, std::move(cells));
}

}  // namespace

void Soup::add(CellType type, const Points& nodes) {
  types.push_back(type);
  cells.emplace_back();
  for (const Point& node : nodes) {
    cells.back().push_back(static_cast<Id>(points.size()));
    points.push_back(node);
  }
}

Points Soup::nodes(Id cell) const {
  Points result;
  for (const Id id : cells[cell]) result.push_back(points[id]);
  return result;
}

Soup Soup::mapped(const Map& map) const {
  Soup result = *this;
  for (Point& point : result.points) point = map(point);
  return result;
}

Mesh Soup::mesh(bool as_polyhedra) const { return make_mesh<double>(*this, as_polyhedra); }

Mesh Soup::float_mesh() {
  Mesh rounded = make_mesh<float>(*this, false);
  for (Id id = 0; id < rounded.point_count(); ++id) points[id] = rounded.point(id);
  return rounded;
}

Points node_places(CellType type, Vec3<int> order) {
  const internal::Shape shape = internal::shape_of(type);
  Points places;
  if (!internal::is_curved(type)) {
    for (int k = 0; k < shape.nodes; ++k) places.push_back(internal::corner_parametric(type, k));
    return places;
  }
  auto element = internal::Element::of(type, shape.nodes, nullptr);
  if (internal::is_lagrange(type)) {
    for (int axis = 0; axis < shape.dimension; ++axis) element.order[axis] = order[axis];
    element.count = element.size();
  }
  places.assign(element.count, {1.0 / 3, 1.0 / 3, 0});  // Only a triangle's centre has no place.
  element.for_each_place([&](const Vec3<int>& place) {
    if (const int node = element.node_at(place); node < element.count)
      places[node] = element.parametric(place);
  });
  return places;
}

Soup lattice(CellType type, int n, Vec3<int> order) {
  const Points places = node_places(type, order);
  const internal::Shape shape = internal::shape_of(type);
  const int corner_count = internal::shape_of(shape.linear).nodes;
  const int steps = n * (shape.dimension > 1 ? n : 1) * (shape.dimension > 2 ? n : 1);
  constexpr double kSteps = 10080;  // Every node is at a multiple of its inverse.
  Soup soup;
  std::map<std::array<long long, 3>, Id> known;
  for (int step = 0; step < steps; ++step) {
    const Point origin = vec_cast<double>(Vec3<int>{step % n, step / n % n, step / (n * n)});
    for (const Corners& corners : filling(shape.linear)) {
      Points nodes;
      for (const int corner : corners) nodes.push_back(origin + kCube[corner]);
      for (int node = corner_count; node < static_cast<int>(places.size()); ++node) {
        nodes.push_back(position_in(shape.linear, nodes, places[node]));
      }
      for (int axis = 0; axis < 3 && order != internal::splat(order.x); ++axis) {
        soup.degrees.push_back(static_cast<std::uint8_t>(order[axis]));
      }
      soup.types.push_back(type);
      soup.cells.emplace_back();
      for (const Point& node : nodes) {
        const auto [place, is_new] =
            known.try_emplace({std::llround(kSteps * node.x), std::llround(kSteps * node.y),
                               std::llround(kSteps * node.z)},
                              static_cast<Id>(soup.points.size()));
        if (is_new) soup.points.push_back({node.x / n, node.y / n, node.z / n});
        soup.cells.back().push_back(place->second);
      }
    }
  }
  return soup;
}

Point warp(Point point) {
  const auto shifted = [](double a, double b, double c) {
    return a + 0.2 * a * (1 - a) * std::sin(2 * std::numbers::pi * b + 1) * std::cos(5 * c);
  };
  const auto [x, y, z] = point;
  return {shifted(x, y, z), shifted(y, z, x), shifted(z, x, y)};
}

Point grade(Point point) {
  const auto graded = [](double t) { return std::expm1(7 * t) / std::expm1(7.0); };
  return {graded(point.x), graded(point.y), graded(point.z)};
}

Point turn(Point point) {
  return Point{dot(point, {2, -3, 6}), dot(point, {3, 6, 2}), dot(point, {-6, 2, 3})} * (1.0 / 7);
}

Point position_in(CellType type, const Points& nodes, Point parametric) {
  const auto [r, s, t] = parametric;
  const Point first = nodes[0];
  const auto mix = [](const Point& a, const Point& b, double share) { return a + (b - a) * share; };
  const auto at = [&](int node) { return nodes[node] - first; };
  const auto triangle = [&, r = r, s = s](int k) {
    return at(k) + (at(k + 1) - at(k)) * r + (at(k + 2) - at(k)) * s;
  };
  const bool boxy = type == CellType::pixel || type == CellType::voxel;
  const auto quad = [&, r = r, s = s](int k) {
    return mix(mix(at(k), at(k + 1), r), mix(at(k + 2), at(k + 3), boxy ? r : 1 - r), s);
  };
  switch (type) {
    case CellType::line: return first + at(1) * r;
    case CellType::triangle: return first + triangle(0);
    case CellType::pixel:
    case CellType::quad: return first + quad(0);
    case CellType::tetrahedron: return first + (triangle(0) + at(3) * t);
    case CellType::wedge: return first + mix(triangle(0), triangle(3), t);
    case CellType::pyramid: return first + mix(quad(0), at(4), t);
    default: return first + mix(quad(0), quad(4), t);
  }
}

double Random::number(double low, double high) {
  return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
}

Point Random::point(double low, double high) {
  return {number(low, high), number(low, high), number(low, high)};
}

Points Random::points(int count, double low, double high) {
  Points result(count);
  for (Point& each : result) each = point(low, high);
  return result;
}

Point Random::parametric(CellType type, double margin) {
  const int simplex = internal::simplex_axes(type);
  Point at = point(margin, 1 - margin);
  while (simplex > 0 && at.x + at.y + (simplex == 3 ? at.z : 0) > 1 - margin) {
    at = point(margin, 1 - margin);
  }
  for (int axis = internal::shape_of(type).dimension; axis < 3; ++axis) at[axis] = 0;
  return at;
}

double length(const Point& vector) { return std::sqrt(dot(vector, vector)); }

double distance_to_triangle(const Point& p, const Point& a, const Point& b, const Point& c) {
  const auto to_edge = [&](const Point& from, const Point& to) {
    const Point along = to - from;
    return length(from + along * std::clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0) -
                  p);
  };
  const Point normal = cross(b - a, c - a);
  const auto is_left = [&](const Point& from, const Point& to) {
    return dot(cross(to - from, p - from), normal) >= 0;
  };
  if (is_left(a, b) && is_left(b, c) && is_left(c, a)) {
    return std::abs(dot(p - a, normal)) / length(normal);
  }
  return std::min({to_edge(a, b), to_edge(b, c), to_edge(c, a)});
}

}  // namespace vtkm_lite::test

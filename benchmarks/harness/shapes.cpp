#include "benchmarks/harness/shapes.hpp"

#include <cmath>
#include <map>
#include <stdexcept>

namespace harness {
namespace {

using Step = std::array<int, 3>;
using Steps = std::vector<Step>;

constexpr Step kCorners[8] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                              {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};
/// Anticlockwise, seen from inside.
constexpr int kCubeFaces[6][4] = {{0, 3, 7, 4}, {1, 5, 6, 2}, {0, 4, 5, 1},
                                  {3, 2, 6, 7}, {0, 1, 2, 3}, {4, 7, 6, 5}};

/// The first `count` nodes of a Lagrange hexahedron. In each part of it, 2 marks an axis along
/// which the nodes run.
Steps hexahedron_nodes(int order, std::size_t count) {
  constexpr const char* kParts =
      "000 100 110 010 001 101 111 011 200 120 210 020 201 121 211 021 "
      "002 102 112 012 022 122 202 212 220 221 222";
  Steps nodes;
  for (int part = 0; part < 27; ++part) {
    Step low{}, high{};
    for (int axis = 0; axis < 3; ++axis) {
      const int digit = kParts[4 * part + axis] - '0';
      low[axis] = digit == 2 ? 1 : digit * order;
      high[axis] = digit == 2 ? order - 1 : digit * order;
    }
    for (int k = low[2]; k <= high[2]; ++k) {
      for (int j = low[1]; j <= high[1]; ++j) {
        for (int i = low[0]; i <= high[0]; ++i) nodes.push_back({i, j, k});
      }
    }
  }
  nodes.resize(count);
  return nodes;
}

/// Five to a cube, mirrored in every other cube so that their faces match.
std::vector<Steps> tetrahedra(int order, bool mirrored) {
  constexpr int kTetrahedra[5][4] = {
      {0, 1, 3, 4}, {2, 3, 1, 6}, {5, 4, 6, 1}, {7, 6, 4, 3}, {1, 3, 4, 6}};
  constexpr int kEnds[10][2] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {0, 1},
                                {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};
  std::vector<Steps> cells;
  for (const auto& corners : kTetrahedra) {
    cells.emplace_back();
    for (int node = 0; node < (order == 1 ? 4 : 10); ++node) {
      Step at{};
      for (const int end : kEnds[node]) {
        const Step& corner = kCorners[corners[mirrored && end < 2 ? 1 - end : end]];
        for (int axis = 0; axis < 3; ++axis)
          at[axis] += mirrored && axis == 0 ? 1 - corner[axis] : corner[axis];
      }
      for (int& step : at) step = step * order / 2;
      cells.back().push_back(at);
    }
  }
  return cells;
}

std::vector<Steps> pyramids() {
  const Steps corners = hexahedron_nodes(2, 8);
  std::vector<Steps> cells;
  for (const auto& [a, b, c, d] : kCubeFaces)
    cells.push_back({corners[a], corners[b], corners[c], corners[d], {1, 1, 1}});
  return cells;
}

/// What the even and the odd cubes hold, on a lattice with `order` steps to a cube.
struct Filling {
  int order;
  std::array<std::uint8_t, 2> types;
  std::array<std::vector<Steps>, 2> cells;
};

Filling filling_of(const std::string& name) {
  const auto hexahedra = [](int order, std::size_t nodes, std::uint8_t type) {
    const std::vector<Steps> cells{hexahedron_nodes(order, nodes)};
    return Filling{order, {type, type}, {cells, cells}};
  };
  const std::map<std::string, Filling> known{
      {"mixed", {2, {12, 14}, {std::vector<Steps>{hexahedron_nodes(2, 8)}, pyramids()}}},
      {"polyhedra", hexahedra(1, 8, 42)},
      {"tet4", {1, {10, 10}, {tetrahedra(1, false), tetrahedra(1, true)}}},
      {"tet10", {2, {24, 24}, {tetrahedra(2, false), tetrahedra(2, true)}}},
      {"hex8", hexahedra(1, 8, 12)},
      {"hex20", hexahedra(2, 20, 25)},
      {"hex27", hexahedra(2, 27, 29)},
      {"hex125", hexahedra(4, 125, 72)}};
  if (known.count(name) == 0)
    throw std::runtime_error("there is no shape '" + name + "'; see --help");
  return known.at(name);
}

/// Keeps the lattice points that cells use, and puts them on the warped lattice.
void place_points(ShapedMesh& mesh, std::size_t steps) {
  const std::size_t n = steps + 1;
  std::vector<std::int32_t> numbers(n * n * n);
  for (const std::int32_t id : mesh.connectivity) numbers[id] = 1;
  std::vector<std::size_t> used;
  for (std::size_t id = 0; id < numbers.size(); ++id) {
    if (numbers[id] == 0) continue;
    numbers[id] = static_cast<std::int32_t>(used.size());
    used.push_back(id);
  }
  for (std::int32_t& id : mesh.connectivity) id = numbers[id];
  const auto warp = [steps](std::size_t i, std::size_t j, std::size_t k) {
    const auto at = [steps](std::size_t index) {
      return static_cast<double>(index) / static_cast<double>(steps);
    };
    const double bulge = i < steps ? 0.05 * std::sin(kPi * at(i)) : 0;
    return at(i) + bulge * std::sin(2 * kPi * at(j)) * std::cos(2 * kPi * at(k));
  };
  generate(mesh.points, used.size(), [&](std::size_t point) {
    const std::size_t i = used[point] % n, j = used[point] / n % n, k = used[point] / n / n;
    return narrow({warp(i, j, k), warp(j, k, i), warp(k, i, j)});
  });
  generate(mesh.field, used.size(),
           [&](std::size_t point) { return static_cast<float>(linear_field(mesh.points[point])); });
}

}  // namespace

ShapedMesh make_shaped_mesh(const std::string& name, double cells) {
  const Filling filling = filling_of(name);
  const auto per_pair = static_cast<double>(filling.cells[0].size() + filling.cells[1].size());
  const int side = (std::max)(1, static_cast<int>(std::lround(std::cbrt(2 * cells / per_pair))));
  const int order = filling.order, n = side * order + 1;
  ShapedMesh mesh;
  for (int cube = 0; cube < side * side * side; ++cube) {
    const int i = cube % side, j = cube / side % side, k = cube / side / side;
    const int odd = (i + j + k) % 2;
    for (const Steps& nodes : filling.cells[odd]) {
      for (const auto& [x, y, z] : nodes) {
        mesh.connectivity.push_back(i * order + x + n * (j * order + y + n * (k * order + z)));
      }
      mesh.offsets.push_back(static_cast<std::int32_t>(mesh.connectivity.size()));
      mesh.types.push_back(filling.types[odd]);
    }
  }
  place_points(mesh, n - 1);
  for (std::size_t first = 0; name == "polyhedra" && first < mesh.connectivity.size(); first += 8) {
    for (const auto& face : kCubeFaces) {
      for (int k = 3; k >= 0; --k) mesh.faces.push_back(mesh.connectivity[first + face[k]]);
    }
  }
  return mesh;
}

Values<Point> make_shape_queries(const ShapedMesh& mesh, const std::string& where,
                                 std::size_t count) {
  Values<Point> queries;
  generate(queries, count, [&](std::size_t i) {
    if (where == "random") return narrow({uniform(3 * i), uniform(3 * i + 1), uniform(3 * i + 2)});
    const std::size_t cell = mix(i) % mesh.types.size();
    const std::int32_t* ids = &mesh.connectivity[mesh.offsets[cell]];
    if (where == "nodes") return mesh.points[ids[i % 4]];
    const bool simplex = mesh.types[cell] == 10 || mesh.types[cell] == 24;
    const int corners = simplex ? 3 : 4;
    Place mean{};
    for (int k = 0; k < corners; ++k) {
      const Point& corner = mesh.points[ids[simplex ? (i + k) % 4 : k]];
      for (int axis = 0; axis < 3; ++axis) mean[axis] += widen(corner)[axis] / corners;
    }
    return narrow(mean);
  });
  return queries;
}

}  // namespace harness

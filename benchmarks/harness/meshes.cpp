#include "benchmarks/harness/meshes.hpp"

#include <cmath>
#include <fstream>
#include <stdexcept>
#include <utility>

namespace harness {
namespace {

/// A cube's corners are numbered x + 2y + 4z. This list maps that order to VTK's, and back.
constexpr int kHexahedron[8] = {0, 1, 3, 2, 4, 5, 7, 6};
constexpr int kFiveTetrahedra[20] = {0, 1, 2, 4, 3, 2, 1, 7, 5, 4, 7, 1, 6, 7, 4, 2, 1, 2, 4, 7};
constexpr int kSlabs = 8;

void add_lattice_points(Mesh& mesh, std::size_t side, bool graded, bool warped) {
  const std::size_t n = side + 1;
  std::vector<double> t(n), bulge(n), sine(n), cosine(n);
  for (std::size_t i = 0; i < n; ++i) {
    const double a = static_cast<double>(i) / static_cast<double>(side);
    t[i] = graded ? grade(a) : a;
    bulge[i] = warped && i < side ? 0.05 * std::sin(kPi * a) : 0;
    sine[i] = std::sin(2 * kPi * a);
    cosine[i] = std::cos(2 * kPi * a);
    mesh.axis.push_back(static_cast<float>(t[i]));
  }
  const auto warp = [&](std::size_t a, std::size_t b, std::size_t c) {
    return t[a] + bulge[a] * sine[b] * cosine[c];
  };
  generate(mesh.points, n * n * n, [&](std::size_t point) {
    const std::size_t i = point % n, j = point / n % n, k = point / n / n;
    return narrow({warp(i, j, k), warp(j, k, i), warp(k, i, j)});
  });
}

void add_lattice_cells(Mesh& mesh, std::size_t side) {
  std::vector<std::size_t> layers;
  const std::size_t period = side / mesh.pieces;
  for (std::size_t k = 0; k < side; ++k) {
    const bool gap =
        k % period == period - 1 && k / period + 1 < static_cast<unsigned>(mesh.pieces);
    if (!gap) layers.push_back(k);
  }
  const std::size_t ids = mesh.corners == 4 ? 20 : 8, cubes = side * side * layers.size();
  mesh.connectivity.resize(cubes * ids);
  parallel_sum(cubes, [&](std::size_t cube) {
    const std::size_t i = cube % side, j = cube / side % side, k = layers[cube / side / side];
    // Every other cube is mirrored so that faces match; two nodes swap so that volumes stay
    // positive.
    const std::size_t mirror = (i + j + k) % 2;
    for (std::size_t id = 0; id < ids; ++id) {
      const std::size_t node = id % 4 < 2 ? id ^ mirror : id;
      const std::size_t c = ids == 8 ? kHexahedron[id] : kFiveTetrahedra[node] ^ mirror;
      mesh.connectivity[cube * ids + id] = static_cast<std::int32_t>(
          i + c % 2 + (side + 1) * (j + c / 2 % 2 + (side + 1) * (k + c / 4)));
    }
    return 0;
  });
}

/// A boundary layer round a cylinder of radius 0.5: 512 x 64 x 32 hexahedra in five tetrahedra
/// each, a thousand times as long as thick at the wall, and growing by 1.15.
void make_layer(Mesh& mesh) {
  constexpr std::size_t kAround = 512, kOut = 64, kAlong = 32;
  constexpr double kLength = kPi / kAround;
  const auto radius = [](std::size_t j) {
    return 0.5 + kLength / 1000 * (std::pow(1.15, j) - 1) / 0.15;
  };
  generate(mesh.points, kAround * (kOut + 1) * (kAlong + 1), [&](std::size_t point) {
    const double angle = 2 * kPi * static_cast<double>(point % kAround) / kAround;
    const double r = radius(point / kAround % (kOut + 1));
    const std::size_t k = point / kAround / (kOut + 1);
    return narrow({r * std::sin(angle), r * std::cos(angle), kLength * static_cast<double>(k)});
  });
  generate(mesh.connectivity, kAround * kOut * kAlong * 20, [](std::size_t at) {
    const std::size_t cube = at / 20, id = at % 20;
    const std::size_t i = cube % kAround, j = cube / kAround % kOut, k = cube / kAround / kOut;
    const std::size_t mirror = (i + j + k) % 2;
    const std::size_t c = kFiveTetrahedra[id % 4 < 2 ? id ^ mirror : id] ^ mirror;
    return static_cast<std::int32_t>((i + c % 2) % kAround +
                                     kAround * (j + c / 2 % 2 + (kOut + 1) * (k + c / 4)));
  });
  mesh.corners = 4;
  mesh.fills_box = false;
  mesh.low = {-radius(kOut), -radius(kOut), 0};
  mesh.high = {radius(kOut), radius(kOut), kLength * kAlong};
}

/// Adds the centre of each edge, face and cell once, however many cells ask for it.
class Centres {
 public:
  explicit Centres(Values<Point>& points) : points_(points), known_(points.size()) {}

  /// Opposite corners are at mirrored places in `ids`, so the lowest and its opposite are a key.
  std::int32_t of(const std::int32_t* ids, int count) {
    if (count == 1) return ids[0];
    const std::ptrdiff_t lowest = std::min_element(ids, ids + count) - ids;
    const std::int32_t opposite = ids[count - 1 - lowest];
    auto& known = known_[ids[lowest]];
    for (const auto& [other, centre] : known) {
      if (other == opposite) return centre;
    }
    Place mean{};
    for (int i = 0; i < count; ++i) {
      for (int axis = 0; axis < 3; ++axis) mean[axis] += widen(points_[ids[i]])[axis] / count;
    }
    known.emplace_back(opposite, static_cast<std::int32_t>(points_.size()));
    points_.push_back(narrow(mean));
    return known.back().second;
  }

 private:
  Values<Point>& points_;
  std::vector<std::vector<std::pair<std::int32_t, std::int32_t>>> known_;
};

void split_tetrahedron(const std::int32_t* ids, Centres& centres, std::int32_t* children) {
  constexpr int kEdges[6][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
  constexpr int kChildren[32] = {0, 4, 5, 6, 4, 1, 7, 8, 5, 7, 2, 9, 6, 8, 9, 3,
                                 4, 5, 6, 8, 4, 8, 7, 5, 5, 6, 8, 9, 5, 9, 8, 7};
  std::int32_t nodes[10] = {ids[0], ids[1], ids[2], ids[3]};
  for (int edge = 0; edge < 6; ++edge) {
    const std::int32_t ends[2] = {ids[kEdges[edge][0]], ids[kEdges[edge][1]]};
    nodes[4 + edge] = centres.of(ends, 2);
  }
  for (int i = 0; i < 32; ++i) children[i] = nodes[kChildren[i]];
}

void split_hexahedron(const std::int32_t* ids, Centres& centres, std::int32_t* children) {
  std::int32_t nodes[27];
  for (int node = 0; node < 27; ++node) {
    std::int32_t around[8];
    int count = 0;
    for (int c = 0; c < 8; ++c) {
      if (node % 3 != 2 - c % 2 * 2 && node / 3 % 3 != 2 - c / 2 % 2 * 2 &&
          node / 9 != 2 - c / 4 * 2) {
        around[count++] = ids[kHexahedron[c]];
      }
    }
    nodes[node] = centres.of(around, count);
  }
  const auto offset = [](int c) { return c % 2 + c / 2 % 2 * 3 + c / 4 * 9; };
  for (int i = 0; i < 64; ++i) children[i] = nodes[offset(i / 8) + offset(kHexahedron[i % 8])];
}

void refine(Mesh& mesh) {
  Centres centres(mesh.points);
  Values<std::int32_t> children(mesh.connectivity.size() * 8);
  const auto split = mesh.corners == 4 ? split_tetrahedron : split_hexahedron;
  for (std::size_t first = 0; first < mesh.connectivity.size(); first += mesh.corners) {
    split(&mesh.connectivity[first], centres, &children[first * 8]);
  }
  mesh.connectivity = std::move(children);
}

/// The file is text: the counts of corners, points and cells; the coordinates; the connectivity.
void load(Mesh& mesh, const std::string& path) {
  std::ifstream file(path);
  std::uint32_t points = 0, cells = 0;
  file >> mesh.corners >> points >> cells;
  if (!file || cells == 0 || points == 0 || (mesh.corners != 4 && mesh.corners != 8)) {
    throw std::runtime_error("'" + mesh.name + "' is no generated mesh, and " + path +
                             " is not a file that export_mesh wrote");
  }
  mesh.points.resize(points);
  mesh.connectivity.resize(std::size_t{cells} * mesh.corners);
  for (Point& point : mesh.points) file >> point[0] >> point[1] >> point[2];
  for (std::int32_t& id : mesh.connectivity) {
    if (!(file >> id) || static_cast<std::uint32_t>(id) >= points) {
      throw std::runtime_error(path + " is cut short, or names a point that it lacks");
    }
  }
  mesh.fills_box = false;
  mesh.low = mesh.high = widen(mesh.points[0]);
  for (const Point& point : mesh.points) {
    for (int axis = 0; axis < 3; ++axis) {
      mesh.low[axis] = std::fmin(mesh.low[axis], widen(point)[axis]);
      mesh.high[axis] = std::fmax(mesh.high[axis], widen(point)[axis]);
    }
  }
}

}  // namespace

Place Mesh::position(std::size_t cell, const Place& parametric) const {
  const auto [r, s, t] = parametric;
  Place sum{};
  for (int i = 0; i < corners; ++i) {
    const int c = kHexahedron[i];
    const double weight = corners == 4
                              ? (i == 0 ? 1 - r - s - t : parametric[i - 1])
                              : (c & 1 ? r : 1 - r) * (c & 2 ? s : 1 - s) * (c & 4 ? t : 1 - t);
    for (int axis = 0; axis < 3; ++axis) sum[axis] += weight * corner(cell, i)[axis];
  }
  return sum;
}

double grade(double t) { return std::expm1(7 * t) / std::expm1(7.0); }

Mesh make_mesh(const std::string& name, int side, const std::string& folder) {
  Mesh mesh;
  mesh.name = name;
  if (name == "tet" || name == "graded") {
    mesh.corners = 4;
  } else if (name == "layer") {
    make_layer(mesh);
    return mesh;
  } else if (name == "slabs") {
    mesh.pieces = std::clamp(side / 2, 1, kSlabs);
    mesh.fills_box = false;
  } else if (name == "uniform" || name == "rectilinear") {
    mesh.structure = name == "uniform" ? Structure::uniform : Structure::rectilinear;
  } else if (name != "hex") {
    load(mesh, folder + "/" + name + ".mesh");
    while (static_cast<double>(mesh.cell_count()) < std::pow(side, 3)) refine(mesh);
    return mesh;
  }
  const bool graded = name == "graded" || name == "rectilinear";
  add_lattice_points(mesh, side, graded, !graded && name != "uniform");
  add_lattice_cells(mesh, side);
  return mesh;
}

}  // namespace harness

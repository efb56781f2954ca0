#include "benchmarks/harness/checks.hpp"

#include <cmath>
#include <limits>

#include "benchmarks/harness/queries.hpp"

namespace harness {
namespace {

/// In parametric units. It is this loose because the peers accept points 1e-3 outside a cell.
constexpr double kSlack = 2e-3;

bool is_right(const Mesh& mesh, const Point& query, const Found& answer) {
  if (static_cast<std::size_t>(answer.cell) >= mesh.cell_count()) return false;
  const Place p = widen(answer.parametric);
  for (const double t : p) {
    if (!(t >= -kSlack && t <= 1 + kSlack)) return false;
  }
  if (mesh.corners == 4 && p[0] + p[1] + p[2] > 1 + kSlack) return false;
  const Place found = mesh.position(answer.cell, p);
  for (int axis = 0; axis < 3; ++axis) {
    float low = query[axis], high = query[axis];
    for (int i = 0; i < mesh.corners; ++i) {
      low = (std::min)(low, mesh.corner(answer.cell, i)[axis]);
      high = (std::max)(high, mesh.corner(answer.cell, i)[axis]);
    }
    const double allowed = kSlack * (high - low) + 1e-6 * std::abs(query[axis]);
    if (std::abs(found[axis] - query[axis]) > allowed) return false;
  }
  return true;
}

Place cross(const Place& a, const Place& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Place unit(const Place& a) {
  const double length = std::sqrt(squared_distance(a, {}));
  return {a[0] / length, a[1] / length, a[2] / length};
}

/// Whether a ray meets the unit cube, grown by `margin` on every side.
bool meets_cube(const Place& from, const Place& along, double margin) {
  double enter = 0, leave = std::numeric_limits<double>::infinity();
  for (int a = 0; a < 3; ++a) {
    const double low = (-margin - from[a]) / along[a], high = (1 + margin - from[a]) / along[a];
    enter = (std::max)(enter, (std::min)(low, high));
    leave = (std::min)(leave, (std::max)(low, high));
  }
  return enter < leave;
}

}  // namespace

Verdict check_cells(const Mesh& mesh, const Values<Point>& queries, const Values<Found>& answers,
                    bool all_inside) {
  Verdict verdict{queries.size()};
  verdict.wrong = parallel_sum(queries.size(), [&](std::size_t i) {
    return answers[i].cell >= 0 && !is_right(mesh, queries[i], answers[i]);
  });
  (all_inside ? verdict.missed : verdict.outside) =
      parallel_sum(queries.size(), [&](std::size_t i) { return answers[i].cell < 0; });
  return verdict;
}

Verdict check_nearest(const Values<Point>& points, const Values<Point>& queries,
                      const Values<std::int32_t>& answers) {
  Verdict verdict{(std::min)(queries.size(), std::size_t{256})};
  verdict.wrong = parallel_sum(verdict.checked, [&](std::size_t sample) {
    const std::size_t i = mix(sample) % queries.size();
    if (static_cast<std::size_t>(answers[i]) >= points.size()) return true;
    const Place query = widen(queries[i]);
    const double claimed = squared_distance(query, widen(points[answers[i]])) * (1 - 1e-6);
    return std::any_of(points.begin(), points.end(), [&](const Point& point) {
      return squared_distance(query, widen(point)) < claimed;
    });
  });
  return verdict;
}

Verdict check_ends(const Flow& flow, const Values<Point>& ends, double within) {
  Verdict verdict{ends.size()};
  verdict.wrong = parallel_sum(ends.size(), [&](std::size_t i) {
    return !(squared_distance(widen(ends[i]), exact_end(flow, flow.seeds[i])) < within * within);
  });
  return verdict;
}

std::size_t external_face_count(const Mesh& mesh) {
  const std::size_t side = mesh.axis.size() - 1, pieces = mesh.pieces;
  const std::size_t squares = 2 * pieces * side * side + 4 * side * (side + 1 - pieces);
  return mesh.corners == 4 ? 2 * squares : squares;
}

Verdict check_picture(const Scene& scene, const Values<std::uint8_t>& drawn) {
  const Place& eye = scene.eye;
  const Place ahead =
      unit({scene.target[0] - eye[0], scene.target[1] - eye[1], scene.target[2] - eye[2]});
  const Place right = unit(cross(ahead, {0, 0, 1})), up = cross(right, ahead);
  const double pixel = 2 * std::tan(scene.vertical_degrees * kPi / 360) / scene.height;
  // A volume fades towards its outline, where rays cross little of it.
  const double margin = 8 * pixel + (scene.volume ? 0.02 : 0);
  const auto meets = [&](std::size_t i, double growth) {
    const std::size_t column = i % scene.width, row = i / scene.width;
    const double x = (static_cast<double>(column) + 0.5 - scene.width / 2.0) * pixel;
    const double y = (static_cast<double>(row) + 0.5 - scene.height / 2.0) * pixel;
    Place along{};
    for (int a = 0; a < 3; ++a) along[a] = ahead[a] + x * right[a] + y * up[a];
    return meets_cube(eye, along, growth);
  };
  Verdict verdict{drawn.size()};
  verdict.wrong =
      parallel_sum(drawn.size(), [&](std::size_t i) { return drawn[i] && !meets(i, margin); });
  verdict.missed =
      parallel_sum(drawn.size(), [&](std::size_t i) { return !drawn[i] && meets(i, -margin); });
  return verdict;
}

}  // namespace harness

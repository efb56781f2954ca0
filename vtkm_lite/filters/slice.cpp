#include "vtkm_lite/filters/slice.hpp"

#include <algorithm>
#include <cmath>

#include "locators/geometry.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/fail.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

Vec3<double> of_unit_length(const Vec3<double>& vector) {
  const double length = std::hypot(vector.x, vector.y, vector.z);
  return {vector.x / length, vector.y / length, vector.z / length};
}

/// Two directions in the plane, and its normal. The first is the axis that lies closest to the
/// plane, so a plane across an axis gets the other two, in their order.
Vec3<Vec3<double>> axes_in(const SlicePlane& plane) {
  const Vec3<double> normal = of_unit_length(plane.normal);
  if (!is_finite(normal) || !is_finite(plane.point))
    fail("a plane needs a finite point, and a normal that is finite and not zero");
  Vec3<double> axis{0, 0, 0};
  int closest = 0;
  for (const int other : {1, 2}) {
    if (std::fabs(normal[other]) < std::fabs(normal[closest])) closest = other;
  }
  axis[closest] = 1;
  const Vec3<double> first = of_unit_length(axis - normal * dot(axis, normal));
  Vec3<double> second = cross(normal, first);
  if (second[largest_axis(absolute(second))] < 0) second = second * -1.0;
  return {first, second, cross(first, second)};
}

/// The box, in the plane's directions, of the points where it meets the edges of `box`.
Box section_of(const Box& box, const Vec3<Vec3<double>>& directions, double height) {
  // A plane that was typed with the digits of a face must not miss a mesh of floats.
  const double slack =
      1e-7 * dot(absolute(directions.z), greater(absolute(box.low), absolute(box.high)));
  Box section = empty_box();
  const auto add = [&](const Vec3<double>& point) {
    section =
        merged(section, Vec3<double>{dot(point, directions.x), dot(point, directions.y), height});
  };
  for (int corner = 0; corner < 8; ++corner) {
    Vec3<double> from{};
    for (int axis = 0; axis < 3; ++axis)
      from[axis] = (corner >> axis & 1) != 0 ? box.high[axis] : box.low[axis];
    const double gap = height - dot(from, directions.z);
    if (std::fabs(gap) <= slack) add(from);
    for (int axis = 0; axis < 3; ++axis) {
      if (directions.z[axis] == 0) continue;
      Vec3<double> crossing = from;
      crossing[axis] += gap / directions.z[axis];
      if (crossing[axis] >= box.low[axis] && crossing[axis] <= box.high[axis]) add(crossing);
    }
  }
  return section;
}

}  // namespace
}  // namespace detail

Mesh lattice_on(const SlicePlane& plane, const Box& box, Id resolution) {
  if (resolution < 2) detail::fail("a plane needs a resolution of 2 or more, not {}", resolution);
  if (internal::is_empty(box))
    throw Error("the mesh has no points, so a plane has no bounds to span");
  const Vec3<Vec3<double>> directions = detail::axes_in(plane);
  const Box section = detail::section_of(box, directions, dot(plane.point, directions.z));
  if (internal::is_empty(section)) {
    detail::fail("the plane misses the bounds, which are x {} to {}, y {} to {} and z {} to {}",
                 box.low.x, box.high.x, box.low.y, box.high.y, box.low.z, box.high.z);
  }
  const Vec3<double> size = section.high - section.low;
  Vec3<Id> counts{1, 1, 1};
  for (const int axis : {0, 1}) {
    if (size[axis] > 0)
      counts[axis] =
          1 + static_cast<Id>(std::ceil((resolution - 1) * (size[axis] / internal::largest(size))));
  }
  detail::checked_id(static_cast<std::uint64_t>(counts.x) * static_cast<std::uint64_t>(counts.y),
                     "points");
  ImageFrame frame = detail::grid_over(section, counts).frame();
  frame.origin =
      directions.x * frame.origin.x + directions.y * frame.origin.y + directions.z * frame.origin.z;
  for (int row = 0; row < 3; ++row)
    frame.direction[row] = {directions.x[row], directions.y[row], directions.z[row]};
  return Mesh::image(counts, frame);
}

DataSet slice(const Device& device, const DataSet& source, const SlicePlane& plane, Id resolution,
              const ProbeOptions& options) {
  const Mesh lattice =
      lattice_on(plane, source.mesh().on(internal::host_of(device)).bounds(), resolution);
  DataSet result = probe(device, source, lattice, options);
  const Span<const std::int8_t> valid = result.field(kValidField).as<std::int8_t>();
  const Vec3<Id> points = lattice.dimensions();
  const Vec3<Id> cells = detail::cell_dimensions(points);
  std::vector<std::uint8_t> marks;
  for (Id y = 0; y < cells.y; ++y) {
    internal::check_interrupt();
    for (Id x = 0; x < cells.x; ++x) {
      bool inside = true;
      for (int corner = 0; corner < 4; ++corner) {
        const Vec3<Id> index{(std::min)(x + corner % 2, points.x - 1),
                             (std::min)(y + corner / 2, points.y - 1), 0};
        inside = inside && valid[detail::flat_index(index, points)] != 0;
      }
      marks.push_back(inside ? std::uint8_t{0} : detail::kHiddenCell);
    }
  }
  result.add({kGhostField, Association::cell, std::move(marks)});
  return result;
}

}  // namespace vtkm_lite

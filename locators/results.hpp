#pragma once

// What queries return. A miss has the id -1, and NaN in every floating-point member.

#include <cstdint>
#include <limits>
#include <vector>

#include "locators/vec.hpp"
#include "virtuals/array.hpp"

namespace vtkm_lite {

/// The radius that excludes nothing.
inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// A cell, and a place in it in the parametric coordinates of docs/locators.md.
template <class Real>
struct Hit {
  Id cell;
  Vec3<Real> parametric;

  VTKM_LITE_HD explicit operator bool() const { return cell >= 0; }
};

/// The point of a cell that is closest to a query.
struct ClosestCell {
  Id cell;
  double distance;
  Vec3<double> point;
  Vec3<double> parametric;

  VTKM_LITE_HD explicit operator bool() const { return cell >= 0; }
};

struct Segment {
  Vec3<double> from;
  Vec3<double> to;
};

/// A segment in half the memory. It has the answers of the `Segment` with the same ends.
struct FloatSegment {
  Vec3<float> from;
  Vec3<float> to;
};

/// Where a segment first touches a cell.
struct Crossing {
  Id cell;
  double fraction;  ///< 0 at the segment's start, 1 at its end.
  Vec3<double> point;
  Vec3<double> parametric;

  VTKM_LITE_HD explicit operator bool() const { return cell >= 0; }
};

struct Neighbor {
  Id point;
  double distance;

  VTKM_LITE_HD explicit operator bool() const { return point >= 0; }
};

/// Any number of answers to each query: those of query i are `items[offsets[i]]` up to
/// `items[offsets[i + 1]]`.
template <class T>
struct Matches {
  std::vector<std::uint64_t> offsets;
  std::vector<T> items;
};

/// `Matches` that stay in the memory of the locator's device.
template <class T>
struct DeviceMatches {
  Buffer<std::uint64_t> offsets;
  Buffer<T> items;
};

/// A matrix in compressed sparse rows. Row i has the entries from `offsets[i]` up to
/// `offsets[i + 1]`, by increasing point and without zeros. The row of a miss is empty.
struct Weights {
  Array<std::uint64_t> offsets;
  Array<Id> points;
  Array<double> values;
};

namespace internal {

template <class Real>
VTKM_LITE_HD constexpr Vec3<Real> no_point() {
  constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();
  return {kNan, kNan, kNan};
}

template <class Real>
VTKM_LITE_HD constexpr Hit<Real> no_hit() {
  return {-1, no_point<Real>()};
}

/// The miss of `ClosestCell` or `Crossing`.
template <class Result>
VTKM_LITE_HD constexpr Result no_cell() {
  return {-1, no_point<double>().x, no_point<double>(), no_point<double>()};
}

}  // namespace internal
}  // namespace vtkm_lite

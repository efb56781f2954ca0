#pragma once

// Plane sections of a mesh, sampled on a lattice.

#include "vtkm_lite/filters/probe.hpp"

namespace vtkm_lite {

struct SlicePlane {
  Vec3<double> point;
  Vec3<double> normal;  ///< Of any length but 0.
};

/// A flat image that covers the part of the plane within `box`, with `resolution` points along its
/// longer side and nearly square pixels. Throws if the plane misses the box.
[[nodiscard]] Mesh lattice_on(const SlicePlane& plane, const Box& box, Id resolution);

/// A probe of `source` on such a lattice over its bounds, in host memory. Pixels that reach outside
/// the source are hidden cells, so the result can be drawn as it is.
[[nodiscard]] DataSet slice(const Device& device, const DataSet& source, const SlicePlane& plane,
                            Id resolution, const ProbeOptions& options = {});

}  // namespace vtkm_lite

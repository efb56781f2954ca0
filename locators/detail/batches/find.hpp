#pragma once

// What the two kernels of a batch of finds share.

#include "locators/detail/batches/query_order.hpp"
#include "locators/detail/batches/undecided.hpp"
#include "locators/detail/predicates/filter.hpp"

namespace vtkm_lite::locators_detail {

template <class Real>
struct FindBatch {
  const LocatorState* state;
  Span<const Vec3<Real>> points;
  Span<Hit<Real>> hits;
  UndecidedMark mark;
  /// Null, or a count and then the indices of the undecided points. With this list, whole warps
  /// work on those however few they are, and in the order in which they were sorted.
  Id* undecided;

  VTKM_LITE_HD VTKM_LITE_INLINE void store(Id index, const Hit<Real>& hit) const {
    store_whole(hits[index], hit);
    if (hit.cell != kUndecided) return;
    if (undecided != nullptr) {
      undecided[1 + atomic_add(undecided, 1)] = index;
    } else {
      mark.set();
    }
  }
};

/// The first kernel of a batch, for bins of linear cells on a CPU.
/// False, having done nothing, for anything else.
template <class Real>
bool find_in_lanes(const CellLocatorStorage& storage, const FindBatch<Real>& batch,
                   const QueryOrder& order);

/// The second kernel's test in double, of a cell that a float filter is unsure of. For a CPU.
Containment classify_touching(const MeshView& mesh, Id cell, Vec3<double> point,
                              Vec3<double>& parametric);

/// The second kernel of a batch. The deciding test needs many registers, so it runs on its own.
void decide_the_rest(const Device& device, const FindBatch<float>& batch);
void decide_the_rest(const Device& device, const FindBatch<double>& batch);

}  // namespace vtkm_lite::locators_detail

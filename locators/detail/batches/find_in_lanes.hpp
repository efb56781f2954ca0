#pragma once

// The first kernel of a batch of finds, as a CPU runs it best. It takes a run of queries through
// one stage after another, so that their loads overlap, and tests their candidates several at once.
//
// It is compiled for each width of vectors, in a file of its own. A function that such a file
// shares with others, but did not inline, could reach processors that lack its instructions. So all
// is inlined, an unoptimised build leaves the wider forms out, and CI checks the objects.

#include "locators/detail/batches/find.hpp"
#include "locators/detail/batches/lane_candidates.hpp"

namespace vtkm_lite::locators_detail {

template <class Real>
struct FindRuns {
  /// Answers the queries of one run.
  using Kernel = void (*)(const FindRuns& runs, Id run);

  MeshView mesh;
  FindBatch<Real> batch;
  QueryOrder order;
};

// These give the kernel for a mesh of stored points and without records, or null if the build lacks
// it. Call one only on a processor that has its instructions.

template <class Real>
typename FindRuns<Real>::Kernel avx2_kernel(const MeshView& mesh);
template <class Real>
typename FindRuns<Real>::Kernel avx512_kernel(const MeshView& mesh);

#if VTKM_LITE_HAS_LANES

template <class Arch, class Reader, class Real>
VTKM_LITE_FLATTEN void find_run(const FindRuns<Real>& runs, Id run) {
  const FindBatch<Real> batch = runs.batch;
  const Id first = run * kRunLength;
  const int length = lesser(kRunLength, static_cast<Id>(batch.points.size()) - first);
  const bool sorted = runs.order.is_sorted();
  const Bins bins = batch.state->structure.template unsafe_get<Bins>();
  Candidates<Arch, Reader, Real> candidates(runs.mesh);
  Id indices[kRunLength];
  for (int query = 0; query < length; ++query) {
    indices[query] = sorted ? runs.order.indices[first + query] : first + query;
    candidates.points[query] = batch.points[indices[query]];
    prefetch(batch.hits.data() + indices[query]);
  }
  for (int query = 0; query < length; ++query) {
    const Vec3<Real> point = candidates.points[query];
    candidates.hits[query] = no_hit<Real>();
    if (!may_hit(*batch.state, point)) continue;
    candidates.hits[query] = undecided_hit<Real>(-1);
    int earlier = 0;
    auto add = [&](Id cell) { candidates.add(query, cell, earlier++); };
    // Without slabs, gathering the cells first would help only a GPU's warps.
    if (bins.slabs.cells != nullptr) {
      bins.for_each_in_slab(vec_cast<double>(point), add);
    } else {
      bins.for_each_at(vec_cast<double>(point), add);
    }
  }
  candidates.finish();
  for (int query = 0; query < length; ++query) batch.store(indices[query], candidates.hits[query]);
}

template <class Arch, class Real>
typename FindRuns<Real>::Kernel kernel_of(const MeshView& mesh) {
  if (mesh.only_type == CellType::tetrahedron) {
    return mesh.doubles ? find_run<Arch, CellReader<Shapes::tetrahedra, double>, Real>
                        : find_run<Arch, CellReader<Shapes::tetrahedra, float>, Real>;
  }
  if (mesh.only_type == CellType::hexahedron) {
    return mesh.doubles ? find_run<Arch, CellReader<Shapes::hexahedra, double>, Real>
                        : find_run<Arch, CellReader<Shapes::hexahedra, float>, Real>;
  }
  return mesh.doubles ? find_run<Arch, StraightCell<double>, Real>
                      : find_run<Arch, StraightCell<float>, Real>;
}

#endif

}  // namespace vtkm_lite::locators_detail

#pragma once

// The first kernel of a batch of finds, as a CPU runs it best. It takes a run of queries through
// one stage after another, so that their loads overlap, and tests their candidates several at once.
//
// It is compiled for each width of vectors, in a file of its own. A function that such a file
// shares with others, but did not inline, could reach processors that lack its instructions. So all
// is inlined, an unoptimised build leaves the wider forms out, and CI checks the objects.

#include "locators/detail/batches/find.hpp"
#include "locators/detail/queries/find.hpp"
#include "virtuals/lanes.hpp"

namespace vtkm_lite::locators_detail {

inline constexpr int kRunLength = 32;

template <class Real>
struct FindRuns {
  /// Answers the queries of one run.
  using Kernel = void (*)(const FindRuns& runs, Id run);

  MeshView mesh;
  FindBatch<Real> batch;
  QueryOrder order;
};

// These give the kernel for a mesh of only tetrahedra or only hexahedra, or null if the build lacks
// it. Call one only on a processor that has its instructions.

template <class Real>
typename FindRuns<Real>::Kernel avx2_kernel(const MeshView& mesh);
template <class Real>
typename FindRuns<Real>::Kernel avx512_kernel(const MeshView& mesh);

#if VTKM_LITE_HAS_LANES

/// A run of queries, and the pairs of a query and a cell that wait to be tested.
template <class Arch, class Reader, class Real>
class Candidates {
 public:
  Vec3<Real> points[kRunLength];
  Hit<Real> hits[kRunLength];

  explicit Candidates(const MeshView& mesh) : mesh_(mesh) {
    for (Id& owner : owners_) owner = (std::numeric_limits<Id>::max)();
  }

  /// `earlier` counts the query's candidates before this one. They come roughly by rising id, so
  /// where there are many, as at a node, the first few usually hold the owner and the rest wait.
  VTKM_LITE_INLINE void add(int query, Id cell, int earlier) {
    if (earlier < kFirstCandidates || waiting_count_ == kMostWaiting) return add({query, cell});
    waiting_[waiting_count_++] = {query, cell};
  }

  VTKM_LITE_INLINE void finish() {
    test();
    for (int k = 0; k < waiting_count_; ++k) {
      if (waiting_[k].cell < owners_[waiting_[k].query]) add(waiting_[k]);
    }
    test();
  }

 private:
  using Several = Lanes<Real, Arch>;
  static constexpr int kMostPairs = 256;
  static constexpr int kPairsAtATime = 32;
  static constexpr int kFirstCandidates = Reader::kCorners == 4 ? 6 : 2;
  static constexpr int kMostWaiting = 1024;
  /// Relative to their queries: for each corner and axis, a number for each lane.
  using Corners = Real[Reader::kCorners][3][Several::kCount];

  struct Pair {
    int query;
    Id cell;
  };

  VTKM_LITE_INLINE void add(const Pair& pair) {
    if (mesh_.connectivity != nullptr) prefetch(mesh_.connectivity + pair.cell * Reader::kCorners);
    pairs_[count_] = pair;
    if (++count_ == kMostPairs) test();
  }

  VTKM_LITE_FLATTEN VTKM_LITE_NOINLINE void test() {
    // Testing a pair again changes nothing.
    for (; count_ % Several::kCount != 0; ++count_) pairs_[count_] = pairs_[0];
    for (int first = 0; first < count_; first += kPairsAtATime) {
      // A vector load must wait for the narrower stores that it spans, so many groups are stored
      // before the first is loaded.
      Corners groups[kPairsAtATime / Several::kCount];
      const int count = lesser(kPairsAtATime, count_ - first) / Several::kCount;
      const auto pairs = [&](int group) { return pairs_ + first + group * Several::kCount; };
      for (int group = 0; group < count; ++group) gather(pairs(group), groups[group]);
      for (int group = 0; group < count; ++group) test_several(pairs(group), groups[group]);
    }
    count_ = 0;
  }

  VTKM_LITE_INLINE void gather(const Pair* pairs, Corners& coordinates) const {
    for (int lane = 0; lane < Several::kCount; ++lane) {
      Id ids[Reader::kCorners];
      Reader::corner_ids(mesh_, pairs[lane].cell, ids);
      const Vec3<Real> point = points[pairs[lane].query];
      VTKM_LITE_UNROLL
      for (int k = 0; k < Reader::kCorners; ++k) {
        const Vec3<Real> corner = Reader::relative(mesh_, ids[k], point);
        coordinates[k][0][lane] = corner.x;
        coordinates[k][1][lane] = corner.y;
        coordinates[k][2][lane] = corner.z;
      }
    }
  }

  VTKM_LITE_INLINE void test_several(const Pair* pairs, const Corners& coordinates) {
    Vec3<Several> corners[Reader::kCorners];
    VTKM_LITE_UNROLL
    for (int k = 0; k < Reader::kCorners; ++k) {
      const auto& [x, y, z] = coordinates[k];
      corners[k] = {Several::load(x), Several::load(y), Several::load(z)};
    }
    Vec3<Several> at{};
    const CertainContainment<Several> certain = Reader::classify_shape(corners, Several(0), at);
    const std::uint32_t inside = certain.inside.lanes();
    for (std::uint32_t rest = (!certain.outside).lanes(); rest != 0; rest &= rest - 1) {
      const int lane = lowest_bit(rest);
      const auto [query, cell] = pairs[lane];
      if (cell >= owners_[query]) continue;
      owners_[query] = cell;
      hits[query] = (inside >> lane & 1) != 0
                        ? Hit<Real>{cell, {at.x[lane], at.y[lane], at.z[lane]}}
                        : undecided_hit<Real>(cell);
    }
  }

  const MeshView mesh_;
  Id owners_[kRunLength];
  Pair pairs_[kMostPairs];
  int count_ = 0;
  Pair waiting_[kMostWaiting];
  int waiting_count_ = 0;
};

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
    offer_candidates<true>(bins, vec_cast<double>(point), add);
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
  return mesh.doubles ? find_run<Arch, CellReader<Shapes::hexahedra, double>, Real>
                      : find_run<Arch, CellReader<Shapes::hexahedra, float>, Real>;
}

#endif

}  // namespace vtkm_lite::locators_detail

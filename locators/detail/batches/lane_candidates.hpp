#pragma once

// Tests the candidate cells of a run of queries, several at once, with a CPU's vector instructions.
// find_in_lanes.hpp says why everything here is inlined.

#include "locators/detail/batches/find.hpp"
#include "locators/detail/queries/find.hpp"
#include "virtuals/lanes.hpp"

namespace vtkm_lite::locators_detail {

inline constexpr int kRunLength = 32;

#if VTKM_LITE_HAS_LANES

/// A run of queries, and the pairs of a query and a cell that wait to be tested.
template <class Arch, class Reader, class Real>
class Candidates {
 public:
  Vec3<Real> points[kRunLength];
  Hit<Real> hits[kRunLength];

  explicit Candidates(const MeshView& mesh) : mesh_(mesh) {
    for (Rank& owner : owners_) owner = ~Rank{0};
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
      if (may_own(waiting_[k])) add(waiting_[k]);
    }
    test();
  }

 private:
  using Several = Lanes<Real, Arch>;
  using Rank = typename QuickOwner<Reader, Real>::Rank;
  static constexpr int kLanes = Several::kCount;
  static constexpr int kMostPairs = 256;
  static constexpr int kPairsAtATime = 32;
  static constexpr int kFirstCandidates = Reader::kCorners == 4 ? 6 : 2;
  static constexpr int kMostWaiting = 1024;

  struct Pair {
    int query;
    Id cell;
  };

  /// Relative to their queries: for each corner and axis, a number for each lane.
  struct Corners {
    Real of[Reader::kCorners][3][kLanes];

    VTKM_LITE_INLINE void set(int lane, int corner, const Vec3<Real>& at) {
      of[corner][0][lane] = at.x;
      of[corner][1][lane] = at.y;
      of[corner][2][lane] = at.z;
    }

    VTKM_LITE_INLINE void load(Vec3<Several> (&corners)[Reader::kCorners]) const {
      VTKM_LITE_UNROLL
      for (int k = 0; k < Reader::kCorners; ++k) {
        corners[k] = {Several::load(of[k][0]), Several::load(of[k][1]), Several::load(of[k][2])};
      }
    }
  };

  /// Cells of a mixed mesh whose stand-ins have the same embedding.
  struct StandIns {
    int count = 0;
    Pair pairs[kLanes];
    StandIn<Real> boxes[kLanes];
  };

  [[nodiscard]] VTKM_LITE_INLINE bool may_own(const Pair& pair) const {
    return Reader::rank(mesh_, pair.cell) < owners_[pair.query];
  }

  VTKM_LITE_INLINE void add(const Pair& pair) {
    if constexpr (Reader::kOneShape) {
      if (mesh_.connectivity != nullptr)
        prefetch(mesh_.connectivity + pair.cell * Reader::kCorners);
    } else if (mesh_.offsets != nullptr) {
      prefetch(mesh_.offsets + pair.cell);
    }
    pairs_[count_] = pair;
    if (++count_ == kMostPairs) test();
  }

  /// For a cell that the filter has not ruled out.
  VTKM_LITE_INLINE void keep(const Pair& pair, bool inside, const Vec3<Real>& parametric) {
    if (!may_own(pair)) return;
    owners_[pair.query] = Reader::rank(mesh_, pair.cell);
    hits[pair.query] = inside ? Hit<Real>{pair.cell, parametric} : undecided_hit<Real>(pair.cell);
  }

  VTKM_LITE_FLATTEN VTKM_LITE_NOINLINE void test() {
    if constexpr (Reader::kOneShape) {
      test_one_shape();
    } else {
      test_mixed();
    }
    count_ = 0;
  }

  VTKM_LITE_INLINE void test_one_shape() {
    // Testing a pair again changes nothing.
    for (; count_ % kLanes != 0; ++count_) pairs_[count_] = pairs_[0];
    for (int first = 0; first < count_; first += kPairsAtATime) {
      // A vector load must wait for the narrower stores that it spans, so many groups are stored
      // before the first is loaded.
      Corners groups[kPairsAtATime / kLanes];
      const int count = lesser(kPairsAtATime, count_ - first) / kLanes;
      const auto pairs = [&](int group) { return pairs_ + first + group * kLanes; };
      for (int group = 0; group < count; ++group) gather(pairs(group), groups[group]);
      for (int group = 0; group < count; ++group) test_several(pairs(group), groups[group]);
    }
  }

  VTKM_LITE_INLINE void gather(const Pair* pairs, Corners& corners) const {
    for (int lane = 0; lane < kLanes; ++lane) {
      Id ids[Reader::kCorners];
      Reader::corner_ids(mesh_, pairs[lane].cell, ids);
      const Vec3<Real> point = points[pairs[lane].query];
      VTKM_LITE_UNROLL
      for (int k = 0; k < Reader::kCorners; ++k)
        corners.set(lane, k, Reader::relative(mesh_, ids[k], point));
    }
  }

  VTKM_LITE_INLINE void test_several(const Pair* pairs, const Corners& stored) {
    Vec3<Several> corners[Reader::kCorners];
    stored.load(corners);
    Vec3<Several> at{};
    const CertainContainment<Several> certain = Reader::classify_shape(corners, Several(0), at);
    const std::uint32_t inside = certain.inside.lanes();
    for (std::uint32_t rest = (!certain.outside).lanes(); rest != 0; rest &= rest - 1) {
      const int lane = lowest_bit(rest);
      if ((inside >> lane & 1) != 0) {
        keep(pairs[lane], true, {at.x[lane], at.y[lane], at.z[lane]});
      } else if (may_own(pairs[lane])) {
        retry(pairs[lane]);
      }
    }
  }

  /// For a point on a cell's boundary. The cell is in the cache now, and the second kernel would
  /// have to list the candidates again.
  VTKM_LITE_INLINE void retry(const Pair& pair) {
    Vec3<double> parametric{};
    const Containment containment =
        classify_touching(mesh_, pair.cell, vec_cast<double>(points[pair.query]), parametric);
    if (containment == Containment::outside) return;
    keep(pair, containment == Containment::inside, vec_cast<Real>(parametric));
  }

  /// Only the filter of the stand-ins is in lanes. It is most of the work.
  VTKM_LITE_INLINE void test_mixed() {
    for (int k = 0; k < count_ && mesh_.offsets != nullptr; ++k) {
      prefetch(mesh_.connectivity + mesh_.offsets[pairs_[k].cell]);
    }
    StandIns groups[4];
    for (int k = 0; k < count_; ++k) {
      const Pair pair = pairs_[k];
      if (!may_own(pair)) continue;
      StandIn<Real> box{};
      Containment answer{};
      Vec3<Real> parametric{};
      if (!Reader::read_stand_in(mesh_, mesh_.cell(pair.cell), points[pair.query], box, answer,
                                 parametric)) {
        if (answer != Containment::outside) keep(pair, answer == Containment::inside, parametric);
        continue;
      }
      StandIns& group = groups[(box.embedding.half ? 1 : 0) + (box.embedding.sheet ? 2 : 0)];
      group.pairs[group.count] = pair;
      group.boxes[group.count] = box;
      if (++group.count == kLanes) test_stand_ins(group);
    }
    for (StandIns& group : groups) {
      if (group.count > 0) test_stand_ins(group);
    }
  }

  VTKM_LITE_FLATTEN VTKM_LITE_NOINLINE void test_stand_ins(StandIns& group) {
    Corners stored;
    Real reaches[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const StandIn<Real>& box = group.boxes[lane < group.count ? lane : 0];
      reaches[lane] = box.reach;
      VTKM_LITE_UNROLL
      for (int k = 0; k < 8; ++k) stored.set(lane, k, box.corners[k]);
    }
    Vec3<Several> corners[8];
    stored.load(corners);
    Vec3<Several> at{};
    const CertainContainment<Several> certain =
        classify_hexahedron(corners, Several::load(reaches), at, group.boxes[0].embedding);
    const std::uint32_t inside = certain.inside.lanes();
    const std::uint32_t used = (1U << group.count) - 1;
    for (std::uint32_t rest = (!certain.outside).lanes() & used; rest != 0; rest &= rest - 1) {
      const int lane = lowest_bit(rest);
      keep(group.pairs[lane], (inside >> lane & 1) != 0,
           group.boxes[lane].in_cell({at.x[lane], at.y[lane], at.z[lane]}));
    }
    group.count = 0;
  }

  const MeshView mesh_;
  Rank owners_[kRunLength];
  Pair pairs_[kMostPairs];
  int count_ = 0;
  Pair waiting_[kMostWaiting];
  int waiting_count_ = 0;
};

#endif

}  // namespace vtkm_lite::locators_detail

// The first kernel of a batch of finds, as a CPU runs it best. It takes a run of queries through
// one stage after another, so that their loads overlap, and tests their candidates several at once.

#include "locators/detail/batches/find.hpp"
#include "locators/detail/queries/find.hpp"
#include "virtuals/lanes.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::locators_detail {

#if VTKM_LITE_SSE2

namespace {

constexpr int kRunLength = 32;

/// A run of queries, and the pairs of a query and a cell that wait to be tested.
template <class Reader, class Real>
class Candidates {
 public:
  Vec3<Real> points[kRunLength];
  Hit<Real> hits[kRunLength];

  explicit Candidates(const MeshView& mesh) : mesh_(mesh) {
    for (Id& owner : owners_) owner = std::numeric_limits<Id>::max();
  }

  VTKM_LITE_INLINE void add(int query, Id cell) {
    if (mesh_.connectivity != nullptr) prefetch(mesh_.connectivity + cell * Reader::kCorners);
    pairs_[count_] = {query, cell};
    if (++count_ == kMostPairs) test();
  }

  VTKM_LITE_NOINLINE void test() {
    // Testing a pair again changes nothing.
    for (; count_ % Several::kCount != 0; ++count_) pairs_[count_] = pairs_[0];
    for (int first = 0; first < count_; first += Several::kCount) test_several(pairs_ + first);
    count_ = 0;
  }

 private:
  using Several = Lanes<Real>;
  static constexpr int kMostPairs = 256;

  struct Pair {
    int query;
    Id cell;
  };

  VTKM_LITE_INLINE void test_several(const Pair* pairs) {
    Id ids[Several::kCount][Reader::kCorners];
    VTKM_LITE_UNROLL
    for (int lane = 0; lane < Several::kCount; ++lane) {
      Reader::corner_ids(mesh_, pairs[lane].cell, ids[lane]);
    }
    Vec3<Several> corners[Reader::kCorners];
    VTKM_LITE_UNROLL
    for (int k = 0; k < Reader::kCorners; ++k) {
      corners[k] = gather([&](int lane) {
        return Reader::relative(mesh_, ids[lane][k], points[pairs[lane].query]);
      });
    }
    Vec3<Several> at{};
    const CertainContainment<Several> certain = Reader::classify_shape(corners, Several(0), at);
    for (std::uint32_t near = (!certain.outside).lanes(); near != 0; near &= near - 1) {
      const int lane = lowest_bit(near);
      const auto [query, cell] = pairs[lane];
      if (cell >= owners_[query]) continue;
      owners_[query] = cell;
      const bool inside = (certain.inside.lanes() >> lane & 1) != 0;
      hits[query] = {inside ? cell : kUndecided, {at.x[lane], at.y[lane], at.z[lane]}};
    }
  }

  template <class PointOfLane>
  static VTKM_LITE_INLINE Vec3<Several> gather(const PointOfLane& point_of) {
    Vec3<Real> each[Several::kCount];
    VTKM_LITE_UNROLL
    for (int lane = 0; lane < Several::kCount; ++lane) each[lane] = point_of(lane);
    return {Several::of([&](int lane) { return each[lane].x; }),
            Several::of([&](int lane) { return each[lane].y; }),
            Several::of([&](int lane) { return each[lane].z; })};
  }

  const MeshView mesh_;
  Id owners_[kRunLength];
  Pair pairs_[kMostPairs];
  int count_ = 0;
};

template <class Reader, class Real>
struct FindRun {
  static constexpr int kGrain = 2;

  MeshView mesh;
  FindBatch<Real> batch;
  QueryOrder order;

  void operator()(Id run) const {
    const Id first = run * kRunLength;
    const int length = lesser(kRunLength, static_cast<Id>(batch.points.size()) - first);
    const bool sorted = order.is_sorted();
    const Bins bins = batch.state->structure.template unsafe_get<Bins>();
    Candidates<Reader, Real> candidates(mesh);
    Id indices[kRunLength];
    for (int query = 0; query < length; ++query) {
      indices[query] = sorted ? order.indices[first + query] : first + query;
      candidates.points[query] = batch.points[indices[query]];
      prefetch(batch.hits.data() + indices[query]);
    }
    for (int query = 0; query < length; ++query) {
      const Vec3<Real> point = candidates.points[query];
      candidates.hits[query] = no_hit<Real>();
      if (!may_hit(*batch.state, point)) continue;
      candidates.hits[query].cell = kUndecided;
      bins.for_each_at(vec_cast<double>(point), [&](Id cell) { candidates.add(query, cell); });
    }
    candidates.test();
    for (int query = 0; query < length; ++query)
      batch.store(indices[query], candidates.hits[query]);
  }
};

template <Shapes kShape, class Real>
bool find_if_only(const CellLocatorStorage& storage, const FindBatch<Real>& batch,
                  const QueryOrder& order) {
  if (!has_only(storage.view, kShape)) return false;
  const auto runs = static_cast<Id>((batch.points.size() + kRunLength - 1) / kRunLength);
  const auto run = [&]<class Reader>(Reader) {
    launch(storage.device, "find cells", runs, FindRun<Reader, Real>{storage.view, batch, order});
  };
  storage.view.doubles ? run(CellReader<kShape, double>{}) : run(CellReader<kShape, float>{});
  return true;
}

}  // namespace

#endif

template <class Real>
bool find_in_lanes([[maybe_unused]] const CellLocatorStorage& storage,
                   [[maybe_unused]] const FindBatch<Real>& batch,
                   [[maybe_unused]] const QueryOrder& order) {
#if VTKM_LITE_SSE2
  return storage.device.kind() == DeviceKind::cpu && storage.kind == LocatorKind::bins &&
         (find_if_only<Shapes::tetrahedra>(storage, batch, order) ||
          find_if_only<Shapes::hexahedra>(storage, batch, order));
#else
  return false;
#endif
}

template bool find_in_lanes(const CellLocatorStorage&, const FindBatch<float>&, const QueryOrder&);
template bool find_in_lanes(const CellLocatorStorage&, const FindBatch<double>&, const QueryOrder&);

}  // namespace vtkm_lite::locators_detail

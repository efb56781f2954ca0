// The second kernel of a batch of finds, for the points that the first left undecided.

#include "locators/detail/batches/find.hpp"
#include "locators/detail/predicates/touching.hpp"
#include "locators/detail/queries/find.hpp"
#include "locators/detail/queries/miss.hpp"
#include "virtuals/resumable.hpp"

namespace vtkm_lite::locators_detail {
namespace {

/// Tries again in double, with the shortcuts for points on a boundary: first the suspect, and if
/// that is ruled out, the cells that rank after it.
template <class Reader, class Structure>
VTKM_LITE_HD VTKM_LITE_NOINLINE Hit<double> retry_with(const MeshView& mesh,
                                                       const Structure& search, Vec3<double> point,
                                                       Id suspect) {
  QuickOwner<Reader, double> owner{mesh, point};
  if (suspect < 0) return owner.hit;
  owner(suspect);
  if (owner.hit || suspect_of(owner.hit) >= 0) return owner.hit;
  owner.first = Reader::rank(mesh, suspect) + 1;
  offer_candidates<true>(search, point, owner);
  return owner.hit;
}

/// This settles most of what the first kernel leaves, in a small part of the deciding test's time.
VTKM_LITE_HD VTKM_LITE_NOINLINE Hit<double> retry(const LocatorState& state, Vec3<double> point,
                                                  Hit<double> first, bool float_query) {
  if (state.structure.holds<Bins>() && suspect_of(first) < 0 &&
      is_surely_missed<CompactCellReader<Shapes::all, void>>(
          state, state.mesh, state.structure.unsafe_get<Bins>(), point, float_query)) {
    return no_hit<double>();
  }
  return state.structure.visit([&](const auto& search) -> Hit<double> {
    if constexpr (kIsGrid<std::remove_cvref_t<decltype(search)>>) {
      return {kUndecided, {}};
    } else if (state.mesh.only_type == CellType::tetrahedron) {
      return retry_with<TouchingTetrahedron>(state.mesh, search, point, suspect_of(first));
    } else {
      return retry_with<TouchingCell>(state.mesh, search, point, suspect_of(first));
    }
  });
}

/// The second kernel of a find: resolves the hits that are marked `kUndecided`. It serves both
/// precisions, so one of the two batches is empty.
struct DecideTheRest {
  static constexpr int kBlockSize = 64;
  static constexpr int kMinBlocks = 8;
  static constexpr int kGrain = 16;
  static constexpr int kBudget = 16;

  struct Progress {
    std::uint32_t undecided;  ///< A bit for each point still to do. The lowest is current.
    bool searching;
    OwnerSearch search;
  };

  FindBatch<float> floats;
  FindBatch<double> doubles;
  Id threads;
  Id share;      ///< Points for each thread, at most 32.
  bool strided;  ///< Whether adjacent threads take adjacent points, so that GPU loads coalesce.

  [[nodiscard]] VTKM_LITE_HD bool is_idle(Id thread) const {
    const bool wide = floats.points.empty();
    const Id* list = wide ? doubles.undecided : floats.undecided;
    if (list != nullptr) return place_in_list(thread, 0, *list) >= *list;
    return !(wide ? doubles.mark : floats.mark).may_be_set();
  }

  VTKM_LITE_HD void start(Id thread, Progress& progress) const {
    progress.undecided =
        floats.points.empty() ? undecided(doubles, thread) : undecided(floats, thread);
    progress.searching = false;
  }

  VTKM_LITE_HD bool advance(Id thread, Progress& progress, int budget) const {
    const bool wide = floats.points.empty();
    const LocatorState& state = wide ? *doubles.state : *floats.state;
    OwnerSearch& search = progress.search;
    for (; progress.undecided != 0 && budget > 0; --budget) {
      const Id* list = wide ? doubles.undecided : floats.undecided;
      const int k = lowest_bit(progress.undecided);
      const Id index =
          list != nullptr ? list[1 + place_in_list(thread, k, *list)] : index_of(thread, k);
      if (!progress.searching) {
        const Vec3<double> point =
            wide ? doubles.points[index] : vec_cast<double>(floats.points[index]);
        search.hit = retry(state, point,
                           {kUndecided, wide ? doubles.hits[index].parametric
                                             : vec_cast<double>(floats.hits[index].parametric)},
                           !wide);
        progress.searching = search.hit.cell == kUndecided;
        if (progress.searching) search.start(state, point, !wide);
      }
      // An inner loop, so that the threads of a warp begin their next points together.
      for (; progress.searching && budget > 0; --budget) {
        progress.searching = search.advance<Shapes::all>(state);
      }
      if (progress.searching) break;
      if (wide) {
        doubles.hits[index] = search.hit;
      } else {
        floats.hits[index] = {search.hit.cell, vec_cast<float>(search.hit.parametric)};
      }
      progress.undecided &= progress.undecided - 1;
    }
    return progress.undecided == 0;
  }

  [[nodiscard]] VTKM_LITE_HD Id index_of(Id thread, int k) const {
    return strided ? thread + k * threads : thread * share + k;
  }

  /// The threads of a warp run one after another wherever their paths differ. So a short list is
  /// spread thinly over as many warps as a large GPU runs at once.
  [[nodiscard]] VTKM_LITE_HD Id place_in_list(Id thread, int k, Id length) const {
    constexpr Id kWarps = 2048;
    if (!strided || length >= kWarps * kWarpSize || threads < kWarps * kWarpSize)
      return index_of(thread, k);
    const Id lanes = (length + kWarps - 1) / kWarps;
    const Id lane = thread % kWarpSize;
    return k == 0 && lane < lanes ? thread / kWarpSize * lanes + lane : length;
  }

  template <class Real>
  [[nodiscard]] VTKM_LITE_HD std::uint32_t undecided(const FindBatch<Real>& batch,
                                                     Id thread) const {
    if (batch.undecided != nullptr) {
      const Id length = *batch.undecided;
      std::uint32_t listed = 0;
      for (int k = 0; k < share && place_in_list(thread, k, length) < length; ++k)
        listed |= 1U << k;
      return listed;
    }
    if (!batch.mark.may_be_set()) return 0;
    const auto count = static_cast<Id>(batch.points.size());
    std::uint32_t bits = 0;
    // Most threads find nothing to do, so these loads are their whole cost. Unrolling overlaps
    // them.
    for (int first = 0; first < share; first += 8) {
      VTKM_LITE_UNROLL
      for (int k = first; k < first + 8; ++k) {
        const bool exists = k < share && index_of(thread, k) < count;
        if (exists && batch.hits[index_of(thread, k)].cell == kUndecided) bits |= 1U << k;
      }
    }
    return bits;
  }
};

void launch_decisions(const Device& device, const FindBatch<float>& floats,
                      const FindBatch<double>& doubles) {
  // Few points are undecided, so in a large batch each thread looks at several.
  const auto count = static_cast<Id>(floats.points.size() + doubles.points.size());
  const Id threads = (count - 1) / clamped(count >> 16, 1, 32) + 1;
  launch_resumable(device, "decide the points near faces", threads,
                   DecideTheRest{floats, doubles, threads, (count - 1) / threads + 1,
                                 device.kind() == DeviceKind::cuda});
}

}  // namespace

Containment classify_touching(const MeshView& mesh, Id cell, Vec3<double> point,
                              Vec3<double>& parametric) {
  return mesh.only_type == CellType::tetrahedron
             ? TouchingTetrahedron::classify(mesh, cell, point, 0, parametric)
             : TouchingCell::classify(mesh, cell, point, 0, parametric);
}

void decide_the_rest(const Device& device, const FindBatch<float>& batch) {
  launch_decisions(device, batch, {});
}

void decide_the_rest(const Device& device, const FindBatch<double>& batch) {
  launch_decisions(device, {}, batch);
}

}  // namespace vtkm_lite::locators_detail

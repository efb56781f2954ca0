#pragma once

// Which cell owns a point. `quick_find` settles nearly all points with the filters, in the query's
// precision; `decide` settles the rest.

#include "locators/detail/locator_state.hpp"
#include "locators/detail/queries/cell_distance.hpp"
#include "locators/detail/queries/off_surface.hpp"

namespace vtkm_lite::locators_detail {

/// A `kUndecided` hit keeps, in place of its coordinates, the cell that the filter was unsure of:
/// its suspect. All better ranked cells are ruled out, so if that one holds the point, it owns it.
template <class Real>
VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> undecided_hit(Id suspect) {
  return {kUndecided, {static_cast<Real>(suspect >> 16), static_cast<Real>(suspect & 0xFFFF), 0}};
}

/// -1 if there is none.
template <class Real>
VTKM_LITE_HD VTKM_LITE_INLINE Id suspect_of(const Hit<Real>& hit) {
  return static_cast<Id>(hit.parametric.x) * 0x10000 + static_cast<Id>(hit.parametric.y);
}

/// Keeps the best ranked candidate that the filter does not rule out. If the filter is unsure of
/// that one, the hit is `kUndecided`.
template <class Reader, class Real>
struct QuickOwner {
  using Rank = decltype(Reader::rank(MeshView{}, 0));

  const MeshView& mesh;
  Vec3<Real> point;
  Hit<Real> hit = undecided_hit<Real>(-1);
  Rank best = ~Rank{0};
  Rank first = 0;  ///< Better ranks are already ruled out.

  VTKM_LITE_HD VTKM_LITE_INLINE void operator()(Id cell) {
    const Rank rank = Reader::rank(mesh, cell);
    if (rank >= best || rank < first) return;
    Vec3<Real> parametric{};
    const Containment containment = Reader::classify(mesh, cell, point, Real{0}, parametric);
    if (containment == Containment::outside) return;
    best = rank;
    hit = containment == Containment::inside ? Hit<Real>{cell, parametric}
                                             : undecided_hit<Real>(cell);
  }
};

/// The hint, if it certainly contains the point.
template <class Reader, class Real>
VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> try_hint(const MeshView& mesh, const Vec3<Real>& point,
                                                 Id hint) {
  QuickOwner<Reader, Real> owner{mesh, point};
  if (hint >= 0 && hint < mesh.cell_count && !mesh.is_ghost(hint)) owner(hint);
  return owner.hit;
}

/// Gives `owner` each cell that may hold the point. Without `kSlabs`, it has no code for slabs.
template <bool kSlabs, class Structure, class Owner>
VTKM_LITE_HD VTKM_LITE_INLINE void offer_candidates(const Structure& search,
                                                    const Vec3<double>& point, Owner& owner) {
  if constexpr (kSlabs && std::is_same_v<Structure, Bins>) {
    search.for_each_in_slab(point, owner);
  } else {
    search.for_each_at(point, owner);
  }
}

/// A hit, a miss or `kUndecided`, for a point within the locator's bounds.
template <class Reader, bool kSlabs = true, class Structure, class Real>
VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> quick_find(const MeshView& mesh, const Structure& search,
                                                   const Vec3<Real>& point) {
  if constexpr (kIsGrid<Structure>) {
    return search.template locate<Real>(mesh, vec_cast<double>(point));
  } else if constexpr (std::is_same_v<Reader, CurvedCells>) {
    // Few cells survive the quick test. The lowest two wait until the end, so that the threads of a
    // warp iterate together, and the second is not tested if the first holds the point.
    constexpr Id kNone = (std::numeric_limits<Id>::max)();
    QuickOwner<Reader, Real> owner{mesh, point};
    Id first = kNone;
    Id second = kNone;
    search.for_each_at(vec_cast<double>(point), [&](Id cell) {
      if (Reader::is_clearly_outside(mesh, cell, point, Real{0})) return;
      if (cell < first) exchange(cell, first);
      if (cell < second) exchange(cell, second);
      if (cell != kNone) owner(cell);
    });
    VTKM_LITE_NO_UNROLL
    for (; first != kNone; first = second, second = kNone) owner(first);
    return owner.hit;
  } else {
    QuickOwner<Reader, Real> owner{mesh, point};
    offer_candidates<kSlabs>(search, vec_cast<double>(point), owner);
    return owner.hit;
  }
}

template <class Real>
VTKM_LITE_HD VTKM_LITE_INLINE bool may_hit(const LocatorState& state, const Vec3<Real>& point) {
  const Vec3<double> wide = vec_cast<double>(point);
  return overlap(state.bounds, {wide, wide});
}

/// Finds a point's owner with the deciding test, one candidate for each `advance`. The first pass
/// finds the least distance. If that is not zero, several cells may tie for it within rounding, and
/// a second pass ranks them; a single pass would depend on the order of the candidates.
struct OwnerSearch {
  Traversal traversal;
  Hit<double> hit;
  std::uint64_t best_rank;
  double least;  ///< The least distance to a cell so far.
  double radius;
  double given;  ///< The tolerance, or a negative number for the default.
  double step;   ///< The default tolerance, as a share of a cell's largest coordinate.
  Id suspect;    ///< Tried first, and then -1. See `undecided_hit`.
  bool second_pass;
  bool may_tie;  ///< Whether a second cell has come within the limit.

  VTKM_LITE_HD void start(const LocatorState& state, const Vec3<double>& point, bool float_query,
                          Id first = -1) {
    const PulledIn query = state.horizon.pull_in(point);
    step = kToleranceSteps * (float_query || !state.mesh.doubles ? kFloatStep : kDoubleStep);
    given = state.tolerance;
    // With `kBoxPadding`, this radius covers any cell's default tolerance (docs/exactness.md).
    radius = (given >= 0 ? given : 1.25 * step * max_norm(point)) - query.skipped;
    if (given >= 0) given = greater(0.0, radius);
    hit = no_hit<double>();
    best_rank = ~std::uint64_t{0};
    least = kInfinity;
    suspect = first;
    second_pass = may_tie = false;
    traversal.start(SearchRegion::around(query.point, radius));
  }

  /// False once `hit` is final. It has code only for the cells of `kShapes`.
  template <Shapes kShapes>
  VTKM_LITE_HD VTKM_LITE_NOINLINE bool advance(const LocatorState& state) {
    const Id cell = suspect >= 0 ? suspect : state.next<kShapes != Shapes::all>(traversal);
    if (cell >= 0) consider<kShapes>(state, cell);
    if (suspect >= 0 && least == 0) return false;
    suspect = -1;
    if (cell != kEndOfTraversal) return true;
    const Vec3<double> point = traversal.region.origin;
    if (!second_pass && least != 0 && may_tie) {
      second_pass = true;
      traversal.start(SearchRegion::around(point, radius));
      return true;
    }
    if constexpr (kShapes == Shapes::all) {
      if (!hit && state.surface_tolerance > 0) hit = surface_under(state, point, step, traversal);
    }
    return false;
  }

  template <Shapes kShapes>
  VTKM_LITE_HD VTKM_LITE_INLINE void consider(const LocatorState& state, Id cell) {
    const MeshView& mesh = state.mesh;
    const std::uint64_t rank = AnyCell::rank(mesh, cell);
    const bool by_rank = second_pass || least == 0;
    if (by_rank ? rank >= best_rank : rank == best_rank) return;
    const LocalCell local(mesh, cell, traversal.region.origin);
    const double tolerance = given >= 0 ? given : step * largest_coordinate(local.box);
    const double tie = least == 0 ? 0 : least + local.slack.value;
    const double limit = lesser(tolerance, tie);
    // Near a thin cell the filter is unsure far beyond the limit, and the deciding test is slow.
    if (state.structure.holds<Bins>() &&
        SlabFilter(state.structure.unsafe_get<Bins>().slabs, local.origin, limit).excludes(cell)) {
      return;
    }
    const CellPoint found = distance_to_cell<kShapes>(local, limit);
    const double distance = root(found.distance2).value;
    if (!(distance <= limit) || distance == kInfinity) return;
    may_tie = hit.cell >= 0;
    if (!by_rank && distance >= least) return;
    hit = {cell, plain(found.parametric)};
    best_rank = rank;
    if (second_pass) return;
    least = distance;
    radius = lesser(radius, least * (1 + 0x1p-40));
    traversal.region.limit = radius * radius;
  }
};

template <Shapes kShapes>
VTKM_LITE_HD VTKM_LITE_NOINLINE Hit<double> decide(const LocatorState& state, Vec3<double> point,
                                                   bool float_query, Id suspect) {
  OwnerSearch search;
  search.start(state, point, float_query, suspect);
  while (search.advance<kShapes>(state)) {
  }
  return search.hit;
}

/// Settles an `undecided` result of `quick_find`.
template <Shapes kShapes, class Real>
VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> decide(const LocatorState& state, const Vec3<Real>& point,
                                               const Hit<Real>& undecided) {
  const bool has_suspects = state.structure.holds<Bins>() || state.structure.holds<Bih>();
  const Hit<double> hit =
      decide<kShapes>(state, vec_cast<double>(point), std::is_same_v<Real, float>,
                      has_suspects ? suspect_of(undecided) : -1);
  return {hit.cell, vec_cast<Real>(hit.parametric)};
}

}  // namespace vtkm_lite::locators_detail

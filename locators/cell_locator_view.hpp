#pragma once

// A cell locator's single queries, for use inside a kernel.

#include <type_traits>

#include "locators/cell_locator.hpp"
#include "locators/detail/elements/weights.hpp"
#include "locators/detail/queries/find.hpp"
#include "locators/detail/queries/miss.hpp"
#include "locators/detail/queries/neighbourhood.hpp"
#include "locators/detail/queries/parity.hpp"

namespace vtkm_lite {
namespace locators_detail {

/// What a field of `T` interpolates to, at a hit of `Real`.
template <class T, class Real>
struct Interpolated {
  using Scalar = std::conditional_t<std::is_same_v<T, float>, Real, double>;
  using type = Scalar;
  VTKM_LITE_HD static type from(const T& value) { return static_cast<Scalar>(value); }
};

template <class T, class Real>
struct Interpolated<Vec3<T>, Real> {
  using Scalar = typename Interpolated<T, Real>::Scalar;
  using type = Vec3<Scalar>;
  VTKM_LITE_HD static type from(const Vec3<T>& value) { return vec_cast<Scalar>(value); }
};

}  // namespace locators_detail

namespace internal {

/// Whether a view that is compiled for `shapes` can handle every cell of the mesh.
[[nodiscard]] bool view_fits(const Mesh& mesh, Shapes shapes);

}  // namespace internal

/// A `CellLocator`'s queries, one at a time, for a kernel on its device. It is one pointer, and is
/// valid while the locator lives. Callbacks come in no particular order.
template <Shapes kShapes, class Coordinate>
class CellLocatorView {
  static_assert(std::is_void_v<Coordinate> || std::is_same_v<Coordinate, float> ||
                    std::is_same_v<Coordinate, double>,
                "vtkm_lite: coordinates are float or double.");
  using Reader = locators_detail::CellReader<kShapes, Coordinate>;
  using Filter = std::conditional_t<Reader::kOneShape, Reader,
                                    locators_detail::CompactCellReader<kShapes, Coordinate>>;
  static constexpr bool kCurved = Reader::kCurved;

 public:
  /// `launch` limits the registers of a functor that holds a view, so that this many threads fit.
  static constexpr int kResidentThreads = 1024;

  /// A view that may only be assigned to.
  CellLocatorView() = default;

  /// The cell that owns the point. A point that lies in its hint may be given that cell instead.
  template <class Real>
  [[nodiscard]] VTKM_LITE_HD Hit<Real> find(const Vec3<Real>& point, Id hint = -1) const {
    static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                  "vtkm_lite: a query is a Vec3 of float or double.");
    const locators_detail::LocatorState& state = *state_;
    if (!locators_detail::may_hit(state, point)) return internal::no_hit<Real>();
    const Hit<Real> hit = state.structure.visit([&]<class Structure>(const Structure& search) {
      if constexpr (!locators_detail::kIsGrid<Structure>) {
        if (const auto hinted = locators_detail::try_hint<Filter>(state.mesh, point, hint))
          return hinted;
      }
      if constexpr (std::is_same_v<Structure, locators_detail::Bins>) {
        return find_in_bins(search, point);
      } else {
        return locators_detail::quick_find<Filter>(state.mesh, search, point);
      }
    });
    return hit.cell == locators_detail::kUndecided
               ? locators_detail::decide<kShapes>(state, point, hit)
               : hit;
  }

  /// Calls `take(Hit<double>)` for each cell that contains the point.
  template <class Take>
  VTKM_LITE_HD void containing(const Vec3<double>& point, Take&& take) const {
    within(point, 0, [&take](const ClosestCell& found) {
      take(Hit<double>{found.cell, found.parametric});
    });
  }

  template <class Real = double>
  [[nodiscard]] VTKM_LITE_HD ClosestCell closest(const Vec3<Real>& point,
                                                 double radius = kUnlimited) const {
    if (const locators_detail::CellTree* const tree = tree_of_triangles()) {
      const Vec3<double> query = vec_cast<double>(point);
      internal::TreeStack stack;
      locators_detail::ClosestTriangle search{};
      search.start(*tree, stack, query, radius);
      search.advance(state_->mesh, *tree, stack, query, radius, locators_detail::kNoBudget);
      if (search.cell != locators_detail::kUndecided) return search.result(state_->mesh, query);
    }
    ClosestCell best[1] = {};
    closest(point, best, radius);
    return best[0];
  }

  /// Fills `cells` with the closest within `radius`, nearest first, then misses.
  template <class Real = double>
  VTKM_LITE_HD void closest(const Vec3<Real>& point, Span<ClosestCell> cells,
                            double radius = kUnlimited) const {
    locators_detail::Traversal traversal;
    locators_detail::ClosestSearch search;
    search.start(*state_, state_->tree, traversal, vec_cast<double>(point), radius, cells);
    while (search.advance<kCurved>(*state_, traversal, cells)) {
    }
  }

  /// Calls `take(ClosestCell)` for each cell within `radius`.
  template <class Take, class Real = double>
  VTKM_LITE_HD void within(const Vec3<Real>& point, double radius, Take&& take) const {
    locators_detail::Traversal traversal;
    locators_detail::RadiusSearch search;
    search.start(*state_, state_->tree, traversal, vec_cast<double>(point), radius);
    while (search.advance<kCurved>(*state_, traversal, take)) {
    }
  }

  /// Calls `take(Id)` for each cell whose bounding box meets `box`.
  template <class Take>
  VTKM_LITE_HD void overlapping(const Box& box, Take&& take) const {
    locators_detail::Traversal traversal;
    traversal.start(locators_detail::SearchRegion::in_box(box), state_->tree);
    while (locators_detail::advance_in_box(*state_, traversal, take)) {
    }
  }

  [[nodiscard]] VTKM_LITE_HD Crossing first_crossing(const Segment& segment) const {
    if (const locators_detail::CellTree* const tree = tree_of_triangles()) {
      internal::TreeStack stack;
      locators_detail::FirstTriangle search{};
      search.start(stack);
      search.advance(state_->mesh, *tree, stack, segment, locators_detail::kNoBudget);
      if (search.cell != locators_detail::kUndecided) return search.result(segment);
    }
    return next_crossing(segment, 0, -1);
  }

  /// The crossing that follows `previous` along the same segment.
  [[nodiscard]] VTKM_LITE_HD Crossing next_crossing(const Segment& segment,
                                                    const Crossing& previous) const {
    if (!previous) return previous;
    return next_crossing(segment, previous.fraction, previous.cell);
  }

  /// Calls `take(Id point, Real weight)` for the points of a hit's cell, some perhaps repeatedly.
  template <class Real, class Take>
  VTKM_LITE_HD void for_each_weight(const Hit<Real>& hit, Take&& take) const {
    if (hit) locators_detail::for_each_value_weight<Reader>(state_->mesh, hit, take);
  }

  /// The value at a hit, or NaN at a miss, where `field[point]` is a number or a `Vec3`. It is
  /// double, or float if both the hit and the field are.
  template <class Real, class Field>
  [[nodiscard]] VTKM_LITE_HD auto interpolate(const Hit<Real>& hit, const Field& field) const {
    using Result = locators_detail::Interpolated<std::remove_cvref_t<decltype(field[0])>, Real>;
    using Scalar = typename Result::Scalar;
    typename Result::type sum{};
    if (!hit) return sum * internal::no_point<Scalar>().x;
    for_each_weight(
        Hit<Scalar>{hit.cell, vec_cast<Scalar>(hit.parametric)}, [&](Id point, Scalar weight) {
          const auto value = Result::from(field[point]);
          sum = sum +
                internal::unless_weightless(value, internal::is_negligible<Real>(weight)) * weight;
        });
    return sum;
  }

  /// The gradient at a hit, or NaN at a miss, where `field[point]` is a number.
  template <class Real, class Field>
  [[nodiscard]] VTKM_LITE_HD Vec3<double> gradient(const Hit<Real>& hit, const Field& field) const {
    if (!hit) return internal::no_point<double>();
    Vec3<double> sum{};
    locators_detail::for_each_gradient_weight<kCurved>(
        state_->mesh, widened(hit), [&](Id point, const Vec3<double>& weight, double slope) {
          const auto value = static_cast<double>(field[point]);
          sum = sum +
                weight * internal::unless_weightless(value, internal::is_negligible<Real>(slope));
        });
    return sum;
  }

  /// The point of a hit's cell that is nearest to it, or -1 at a miss.
  template <class Real>
  [[nodiscard]] VTKM_LITE_HD Id nearest_node(const Hit<Real>& hit) const {
    return hit ? locators_detail::nearest_node_to<kCurved>(state_->mesh, widened(hit)) : -1;
  }

 private:
  friend class CellLocator;
  friend struct locators_detail::LocatorState;
  VTKM_LITE_MEMBERS(state_)

  explicit CellLocatorView(const locators_detail::LocatorState* state) : state_(state) {}

  template <class Real>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Hit<Real> find_in_bins(
      const locators_detail::Bins& bins, const Vec3<Real>& point) const {
    using locators_detail::quick_find;
    const internal::MeshView& mesh = state_->mesh;
    // Tetrahedra are common, and a loop with no call in it is 1.5 times as fast. A view of linear
    // solids goes without that second loop, which would add a sixth to its compile time.
    using Tetrahedra =
        std::conditional_t<kShapes == Shapes::all,
                           locators_detail::CellReader<Shapes::tetrahedra, void>, Filter>;
    const Hit<Real> hit = kShapes == Shapes::all && mesh.only_type == CellType::tetrahedron
                              ? quick_find<Tetrahedra>(mesh, bins, point)
                              : quick_find<Filter>(mesh, bins, point);
    const bool missed = hit.cell == locators_detail::kUndecided &&
                        locators_detail::suspect_of(hit) < 0 &&
                        locators_detail::is_surely_missed<Filter>(*state_, mesh, bins, point,
                                                                  std::is_same_v<Real, float>);
    return missed ? internal::no_hit<Real>() : hit;
  }

  [[nodiscard]] VTKM_LITE_HD const locators_detail::CellTree* tree_of_triangles() const {
    const bool suits = kShapes == Shapes::all && state_->mesh.only_type == CellType::triangle;
    return suits ? state_->tree : nullptr;
  }

  [[nodiscard]] VTKM_LITE_HD Crossing next_crossing(const Segment& segment, double fraction,
                                                    Id after) const {
    locators_detail::Traversal traversal;
    locators_detail::SegmentSearch search;
    search.start(state_->tree, traversal, segment, fraction, after);
    while (search.advance<kCurved>(*state_, traversal)) {
    }
    return search.best;
  }

  template <class Real>
  VTKM_LITE_HD static Hit<double> widened(const Hit<Real>& hit) {
    return {hit.cell, vec_cast<double>(hit.parametric)};
  }

  const locators_detail::LocatorState* state_ = nullptr;
};

/// The inside of a closed surface, for a kernel. It is valid while the locator lives.
class ClosedSurfaceView {
 public:
  static constexpr int kResidentThreads = CellLocatorView<>::kResidentThreads;

  /// A view that may only be assigned to.
  ClosedSurfaceView() = default;

  /// Negative inside, zero on the surface, and NaN for a point that is not finite.
  template <class Real = double>
  [[nodiscard]] VTKM_LITE_HD double signed_distance(const Vec3<Real>& point) const {
    const ClosestCell closest = cells_.closest(point);
    const double distance = closest.distance;
    if (!(distance > 0)) return distance;
    const locators_detail::LocatorState& state = locators_detail::LocatorState::of(cells_);
    locators_detail::Traversal traversal;
    locators_detail::ParitySearch search{};
    search.start(state.tree, traversal, vec_cast<double>(point), closest.point);
    while (search.advance(state, traversal)) {
    }
    return search.inside ? -distance : distance;
  }

 private:
  friend class CellLocator;
  VTKM_LITE_MEMBERS(cells_)

  explicit ClosedSurfaceView(CellLocatorView<> cells) : cells_(cells) {}

  CellLocatorView<> cells_;
};

}  // namespace vtkm_lite

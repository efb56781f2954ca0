#include <cstdlib>
#include <new>

#include "ci/ms_layout/sides.hpp"
#include "locators/cell_locator_view.hpp"
#include "locators/point_locator_view.hpp"

using namespace vtkm_lite;

void microsoft_make_counter(void* place) { ::new (place) test::Counter; }

std::int32_t microsoft_find_cell(const void* view, const double* xyz) {
  return static_cast<const CellLocatorView<>*>(view)
      ->find(Vec3<double>{xyz[0], xyz[1], xyz[2]})
      .cell;
}

std::int32_t microsoft_find_point(const void* view, const double* xyz) {
  return static_cast<const PointLocatorView*>(view)
      ->nearest(Vec3<double>{xyz[0], xyz[1], xyz[2]})
      .point;
}

void microsoft_make_state(void* place, const void* view) {
  const locators_detail::LocatorState& from =
      locators_detail::LocatorState::of(*static_cast<const CellLocatorView<>*>(view));
  from.structure.visit([&](const auto& structure) {
    ::new (place) locators_detail::LocatorState{
        from.mesh, from.bounds, from.horizon, from.tolerance, from.surface_tolerance, structure};
  });
}

// The library is linked under Itanium's names, so this side needs its own.
void virtuals_detail::throw_out_of_bounds(std::size_t, std::size_t) { std::abort(); }

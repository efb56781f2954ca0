#pragma once

// The distance from a query to one cell: the filter in double, then the deciding test.

#include "locators/detail/predicates/classify.hpp"
#include "locators/detail/predicates/closest.hpp"

namespace vtkm_lite::locators_detail {

using AnyCell = CellReader<Shapes::all, void>;

template <Shapes kShapes>
VTKM_LITE_HD VTKM_LITE_NOINLINE Containment filter_cell(const LocalCell& local, double reach,
                                                        Vec3<double>& parametric) {
  return CellReader<kShapes, void>::classify(local.mesh, local.cell.id, local.origin, reach,
                                             parametric);
}

/// The distance is zero if the cell contains the query, and may be infinite if it exceeds `limit`.
template <Shapes kShapes>
VTKM_LITE_HD VTKM_LITE_NOINLINE CellPoint distance_to_cell(const LocalCell& local, double limit) {
  const double reach = limit + 2 * local.slack.value;
  if (!(squared_gap(local.box, local.origin) <= reach * reach)) return nowhere();
  Vec3<double> parametric{};
  const Containment containment = filter_cell<kShapes>(local, limit, parametric);
  if (containment == Containment::outside) return nowhere();
  CellPoint found{Local{}, strict(parametric), 0.0};
  if (containment == Containment::unsure)
    found = closest_in_cell<kShapes == Shapes::all>(local, limit);
  // With a limit, the filter is unsure of more points, and the deciding test rounds their
  // coordinates differently. The limit depends on the cells visited earlier, so take the
  // coordinates that the filter gives without one.
  if (limit > 0 && found.distance2 == 0.0 &&
      filter_cell<kShapes>(local, 0, parametric) == Containment::inside) {
    found.parametric = strict(parametric);
  }
  return found;
}

}  // namespace vtkm_lite::locators_detail

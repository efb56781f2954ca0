#pragma once

// Hits that stay where they were found, for the sampler and for Python.

#include <variant>

#include "locators/results.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::detail {

struct KeptHits {
  std::variant<Array<Hit<float>>, Array<Hit<double>>> records;
  Device keeper;

  /// The cell of each hit, complete on return.
  [[nodiscard]] Array<Id> cells_on(const Device& place) const {
    const Array<Id> cells =
        std::visit([&](const auto& hits) { return cells_of(keeper, hits.span()); }, records);
    keeper.synchronize();
    return cells.on(place);
  }
};

/// Calls `find` with the device that is to keep its hits: `preferred`, or if that lacks room,
/// `place`.
template <class Find>
auto keep_where_room_is(const Device& preferred, const Device& place, const Find& find) {
  try {
    return find(preferred);
  } catch (const OutOfMemory&) {
    if (preferred.kind() == place.kind()) throw;
    return find(place);
  }
}

/// The tuples at `ids`, on `place` and complete on return. If that cannot read the field, `device`
/// gathers them, since a field may be far larger than its ids and samples.
[[nodiscard]] inline Values gather_to(const Device& place, const Device& device,
                                      const Values& field, int components, const Array<Id>& ids) {
  const Device& holder = place.can_access(bytes_of(field).data()) ? place : device;
  const Array<Id> placed_ids = ids.on(holder);
  const Values placed_field = values_on(holder, field);
  const Values samples = gather(holder, placed_field, components, placed_ids.span());
  holder.synchronize();
  return values_on(place, samples);
}

}  // namespace vtkm_lite::detail

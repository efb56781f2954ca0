#include "vtkm_lite/filters/detail/topology/side_table.hpp"

#include "virtuals/launch.hpp"

namespace vtkm_lite::detail {
namespace {

struct CountSides {
  static constexpr Id kGrain = 4096;

  Sides sides;
  std::uint64_t* counts;
  std::uint32_t* most;

  VTKM_LITE_HD void operator()(Id cell) const {
    const auto count = static_cast<std::uint32_t>(sides.count(cell));
    counts[cell] = count;
    if (count > atomic_load(most)) atomic_max(most, count);
  }
};

}  // namespace

SideIndex::SideIndex(const Device& device, const Sides& sides)
    : most_in_cell_(static_cast<std::uint32_t>(sides.listed_faces)),
      point_count_(sides.mesh.point_count) {
  const auto cells = static_cast<std::size_t>(sides.mesh.cell_count);
  side_count_ = cells * most_in_cell_;
  if (most_in_cell_ > 0) return;
  first_sides_ = Buffer<std::uint64_t>(device, cells + 1);
  auto most = filled<std::uint32_t>(device, 1, 0);
  launch(device, "count sides", sides.mesh.cell_count,
         CountSides{sides, first_sides_.data(), most.data()});
  side_count_ = counts_to_offsets(device, first_sides_);
  most_in_cell_ = most.to_host().front();
}

SideTable SideIndex::make_table(const Device& device, Buffer<std::uint64_t>& entries) const {
  const std::uint64_t home_slots = side_count_ + side_count_ / 8 + 1;
  if (home_slots >> 32 != 0)
    throw Error("the mesh has too many faces or edges for one piece; split it");
  entries = filled<std::uint64_t>(device, home_slots + SideTable::kWindow + SideTable::kRun, 0xFF);
  const auto points = static_cast<std::uint64_t>(greater(1, point_count_));
  return {entries.data(), home_slots, (home_slots << 24) / points,
          (1U << bit_width(most_in_cell_)) - 1};
}

}  // namespace vtkm_lite::detail

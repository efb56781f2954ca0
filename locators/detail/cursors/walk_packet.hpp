#pragma once

// Cursors that a CPU thread moves together. Entering a cell is a chain of loads, each of which
// waits for the last. So a packet takes all its cursors through one phase at a time, and prefetches
// for the next.

#include "locators/detail/cursors/grid_cursor.hpp"
#include "locators/detail/cursors/walk_cursor.hpp"
#include "virtuals/lanes.hpp"

namespace vtkm_lite::locators_detail {

inline constexpr int kPacketSize = 16;

/// A cursor, and the segment that it is to follow.
template <class Cursor>
struct PacketSlot {
  Cursor cursor;
  Vec3<double> from{};
  Vec3<double> to{};
  bool lost = false;  ///< Set if it could not follow.
  Id previous = -1;
  Id next = -1;
};

template <class Cursor>
struct SlotList {
  PacketSlot<Cursor>* all[kPacketSize + 1];
  int count = 0;

  /// Without a branch, which the processor could not predict.
  void add_if(bool wanted, PacketSlot<Cursor>* slot) {
    all[count] = slot;
    count += wanted ? 1 : 0;
  }

  [[nodiscard]] PacketSlot<Cursor>* const* begin() const { return all; }
  [[nodiscard]] PacketSlot<Cursor>* const* end() const { return all + count; }
};

/// Those whose point is not in their cursor's cell.
template <class Cursor>
VTKM_LITE_INLINE SlotList<Cursor> strays(const SlotList<Cursor>& slots) {
  SlotList<Cursor> found;
  for (PacketSlot<Cursor>* slot : slots) found.add_if(!slot->cursor.holds(slot->to), slot);
  return found;
}

#if VTKM_LITE_HAS_LANES

/// `HexahedronMap::holds` for two cells at once, in phases.
class HexahedronPair {
 public:
  template <class Slot>
  VTKM_LITE_INLINE void start(Slot& first, Slot& second) {
    const HexahedronMap& a = first.cursor.map();
    const HexahedronMap& b = second.cursor.map();
    const Vec3<Two> offset = both(first.to, second.to) - both(a.origin, b.origin);
    const Vec3<Two> local{dot(both(a.inverse.rows.x, b.inverse.rows.x), offset),
                          dot(both(a.inverse.rows.y, b.inverse.rows.y), offset),
                          dot(both(a.inverse.rows.z, b.inverse.rows.z), offset)};
    at_ = local * Two(8) - both(a.centre, b.centre);
    map_ = {at_, both(a.map.rs, b.map.rs), both(a.map.rt, b.map.rt), both(a.map.st, b.map.st),
            both(a.map.rst, b.map.rst)};
    bend_ = both(a.bend, b.bend);
  }

  VTKM_LITE_INLINE void step() { at_ = map_.step(at_); }

  VTKM_LITE_INLINE void finish() {
    const auto near = max_norm(map_.centre) < bend_ + (1 + kCursorSlack);
    at_ = choose_point(bend_ < HexahedronMap::kMildBend, at_, map_.centre);
    const auto open = map_.refine<false>(at_, near, bend_, Two(HexahedronMap::kSettled));
    at_ = choose_point(near && !open, at_, map_.centre);
    inside_ = (near && !open && max_norm(at_) < 1 + kCursorSlack).lanes();
  }

  [[nodiscard]] Vec3<double> at(int lane) const { return {at_.x[lane], at_.y[lane], at_.z[lane]}; }
  [[nodiscard]] bool is_inside(int lane) const { return (inside_ >> lane & 1) != 0; }

 private:
  using Two = Lanes<double>;

  static VTKM_LITE_INLINE Two both(double a, double b) {
    return Two::of([=](int lane) { return lane == 0 ? a : b; });
  }

  static VTKM_LITE_INLINE Vec3<Two> both(const Vec3<double>& a, const Vec3<double>& b) {
    return {both(a.x, b.x), both(a.y, b.y), both(a.z, b.z)};
  }

  Trilinear<Two> map_;
  Vec3<Two> at_;
  Two bend_;
  std::uint32_t inside_;
};

template <int kFields>
SlotList<WalkCursor<HexahedronMap, kFields>> strays(
    const SlotList<WalkCursor<HexahedronMap, kFields>>& slots) {
  HexahedronPair pairs[kPacketSize / 2];
  const int count = (slots.count + 1) / 2;
  for (int i = 0; i < slots.count; i += 2) {
    pairs[i / 2].start(*slots.all[i], *slots.all[lesser(i + 1, slots.count - 1)]);
  }
  for (int step = 0; step < 3; ++step) {
    for (int pair = 0; pair < count; ++pair) pairs[pair].step();
  }
  for (int pair = 0; pair < count; ++pair) pairs[pair].finish();
  SlotList<WalkCursor<HexahedronMap, kFields>> found;
  for (int i = 0; i < slots.count; ++i) {
    slots.all[i]->cursor.map().at = pairs[i / 2].at(i % 2);
    found.add_if(!pairs[i / 2].is_inside(i % 2), slots.all[i]);
  }
  return found;
}

#endif

/// Has each cursor follow its slot's segment, or marks it as lost.
template <class Map, int kFields>
VTKM_LITE_INLINE void move_cursors(const SlotList<WalkCursor<Map, kFields>>& slots) {
  using Cursor = WalkCursor<Map, kFields>;
  SlotList<Cursor> walking = strays(slots);
  for (int hops = 0; walking.count > 0; ++hops) {
    SlotList<Cursor> entering;
    for (PacketSlot<Cursor>* slot : walking) {
      slot->next = slot->cursor.next_cell(slot->from, hops == 0 ? -1 : slot->previous);
      slot->previous = slot->cursor.cell();
      slot->lost = slot->next < 0 || hops == kMostHops;
      if (!slot->lost) slot->cursor.prefetch_cell(slot->next);
      entering.add_if(!slot->lost, slot);
    }
    for (const PacketSlot<Cursor>* slot : entering) slot->cursor.prefetch_corners(slot->next);
    walking.count = 0;
    for (PacketSlot<Cursor>* slot : entering) {
      slot->lost = !slot->cursor.enter(slot->next);
      walking.add_if(!slot->lost, slot);
    }
    walking = strays(walking);
  }
}

template <int kFields>
VTKM_LITE_INLINE void move_cursors(const SlotList<GridCursor<kFields>>& slots) {
  for (auto* slot : strays(slots)) {
    slot->lost = !slot->cursor.hop(slot->from, slot->to, -1) || !slot->cursor.holds(slot->to);
  }
}

}  // namespace vtkm_lite::locators_detail

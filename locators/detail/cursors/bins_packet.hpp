#pragma once

// Cursors on bins that a CPU thread moves together. One cursor's search is a chain of loads, each
// of which waits for the last. So a packet takes all its cursors through one phase at a time, and
// prefetches for the next.

#include <optional>

#include "locators/detail/cursors/bins_cursor.hpp"
#include "virtuals/lanes.hpp"

namespace vtkm_lite::locators_detail {

inline constexpr int kPacketSize = 16;

/// What the bins gave for a point. If `count` exceeds the room, the list is not whole.
struct CandidateCells {
  static constexpr int kRoom = 15;

  Id cells[kRoom];
  int count;

  VTKM_LITE_INLINE void add(Id cell) {
    if (count < kRoom) cells[count] = cell;
    ++count;
  }

  template <class Take>
  VTKM_LITE_INLINE void for_each_at(const Vec3<double>&, const Take& take) const {
    for (int k = 0; k < count; ++k) take(cells[k]);
  }
};

template <class Map>
struct PacketSlot {
  Vec3<double> point;
  BinsCursor<Map> cursor;
  bool in_mesh;
  CandidateCells candidates;
};

template <class Map>
struct SlotList {
  PacketSlot<Map>* all[kPacketSize + 1] = {};
  int count = 0;

  /// Without a branch, which the processor could not predict.
  void add_if(bool wanted, PacketSlot<Map>* slot) {
    all[count] = slot;
    count += wanted ? 1 : 0;
  }

  [[nodiscard]] PacketSlot<Map>* const* begin() const { return all; }
  [[nodiscard]] PacketSlot<Map>* const* end() const { return all + count; }
};

/// Those whose point is not in their cursor's cell.
template <class Map>
VTKM_LITE_INLINE SlotList<Map> strays(const SlotList<Map>& slots) {
  SlotList<Map> found;
  for (PacketSlot<Map>* slot : slots) found.add_if(!slot->cursor.holds(slot->point), slot);
  return found;
}

#if VTKM_LITE_HAS_LANES

/// `HexahedronMap::depth` for two cells at once, in phases.
class HexahedronPair {
 public:
  VTKM_LITE_INLINE void start(PacketSlot<HexahedronMap>& first, PacketSlot<HexahedronMap>& second) {
    const HexahedronMap& a = first.cursor.map();
    const HexahedronMap& b = second.cursor.map();
    const Vec3<Two> offset = both(first.point, second.point) - both(a.origin, b.origin);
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
    inside_ = (near && !open && max_norm(at_) < 1 + 2 * kCursorSlack).lanes();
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

inline SlotList<HexahedronMap> strays(const SlotList<HexahedronMap>& slots) {
  HexahedronPair pairs[kPacketSize / 2];
  const int count = (slots.count + 1) / 2;
  for (int i = 0; i < slots.count; i += 2) {
    pairs[i / 2].start(*slots.all[i], *slots.all[lesser(i + 1, slots.count - 1)]);
  }
  for (int step = 0; step < 3; ++step) {
    for (int pair = 0; pair < count; ++pair) pairs[pair].step();
  }
  for (int pair = 0; pair < count; ++pair) pairs[pair].finish();
  SlotList<HexahedronMap> found;
  for (int i = 0; i < slots.count; ++i) {
    slots.all[i]->cursor.map().at = pairs[i / 2].at(i % 2);
    found.add_if(!pairs[i / 2].is_inside(i % 2), slots.all[i]);
  }
  return found;
}

#endif

template <class Map>
void prefetch_entries(const Bins& bins, const SlotList<Map>& slots) {
  constexpr int kEntriesInALine = 16;
  std::uint32_t leaves[kPacketSize];
  for (int i = 0; i < slots.count; ++i) {
    leaves[i] = bins.leaf_of(slots.all[i]->point);
    prefetch(bins.starts + leaves[i]);
  }
  for (int i = 0; i < slots.count; ++i) {
    const std::uint32_t first = bins.starts[leaves[i]];
    for (const auto entry : {first, lesser(first + kEntriesInALine, bins.starts[leaves[i] + 1])}) {
      prefetch(bins.codes + entry);
      prefetch(bins.cells + entry);
    }
  }
}

template <class Reader>
VTKM_LITE_INLINE void prefetch_corners(const MeshView& mesh, const VectorField& field, Id cell) {
  const auto* coordinates = static_cast<const char*>(mesh.coordinates.x);
  Id ids[Reader::kCorners];
  Reader::corner_ids(mesh, cell, ids);
  for (const Id id : ids) {
    prefetch(coordinates + std::int64_t{id} * mesh.stride * (mesh.doubles ? 8 : 4));
    prefetch(field.triple_address(id));
  }
}

template <class Map>
void enter_cells(CellLocatorView<> cells, const VectorField& field, const SlotList<Map>& slots) {
  // Neighbours share their corners, so a few candidates bring in nearly all.
  constexpr int kPrefetchedCells = 3;
  using Reader = typename Map::Reader;
  const LocatorState& state = LocatorState::of(cells);
  const Bins& bins = state.structure.unsafe_get<Bins>();
  const MeshView& mesh = state.mesh;
  SlotList<Map> in_bounds;
  for (PacketSlot<Map>* slot : slots) {
    slot->in_mesh = may_hit(state, slot->point);
    in_bounds.add_if(slot->in_mesh, slot);
  }
  prefetch_entries(bins, in_bounds);
  for (PacketSlot<Map>* slot : in_bounds) {
    slot->candidates.count = 0;
    bins.for_each_at(slot->point, [&](Id cell) {
      if (cell == slot->cursor.id()) return;
      slot->candidates.add(cell);
      if (mesh.connectivity != nullptr) prefetch(mesh.connectivity + cell * Reader::kCorners);
    });
  }
  for (const PacketSlot<Map>* slot : in_bounds) {
    for (int k = 0; k < lesser(slot->candidates.count, kPrefetchedCells); ++k) {
      prefetch_corners<Reader>(mesh, field, slot->candidates.cells[k]);
    }
  }
  for (PacketSlot<Map>* slot : in_bounds) {
    const Vec3<double>& query = slot->point;
    slot->in_mesh = slot->candidates.count <= CandidateCells::kRoom
                        ? slot->cursor.enter_among(slot->candidates, query, field)
                        : slot->cursor.enter(query, field);
  }
}

/// A set of its cursors is a bit for each.
template <class Map>
class BinsPacket {
 public:
  static constexpr int kSize = kPacketSize;

  BinsPacket(CellLocatorView<> cells, const VectorField& field) : cells_(cells), field_(field) {
    for (auto& slot : slots_) slot.emplace(PacketSlot<Map>{{}, BinsCursor<Map>(cells), true, {}});
  }

  /// Where a cursor goes next.
  [[nodiscard]] Vec3<double>& point(int cursor) { return slots_[cursor]->point; }

  /// Takes cursors to their first points.
  void enter(std::uint32_t cursors) { enter_cells(cells_, field_, list(cursors)); }
  /// Takes cursors that are in the mesh to their next points.
  void move(std::uint32_t cursors) { enter_cells(cells_, field_, strays(list(cursors))); }

  [[nodiscard]] bool is_in_mesh(int cursor) const { return slots_[cursor]->in_mesh; }
  [[nodiscard]] Vec3<double> value(int cursor) const { return slots_[cursor]->cursor.value(); }

 private:
  [[nodiscard]] SlotList<Map> list(std::uint32_t cursors) {
    SlotList<Map> slots;
    for (; cursors != 0; cursors &= cursors - 1) slots.add_if(true, &*slots_[lowest_bit(cursors)]);
    return slots;
  }

  CellLocatorView<> cells_;
  VectorField field_;
  std::optional<PacketSlot<Map>> slots_[kSize];
};

}  // namespace vtkm_lite::locators_detail

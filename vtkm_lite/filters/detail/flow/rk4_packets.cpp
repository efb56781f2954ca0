// cruise.cu's kernel as a CPU runs it best. One particle is a chain of loads and of arithmetic in
// which each link waits for the last, so a fleet of them goes through each phase together.

#include <optional>

#include "virtuals/detail/lanes.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"
#include "vtkm_lite/filters/detail/flow/rk4_stages.hpp"
#include "vtkm_lite/filters/detail/held_cells.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr int kFleetSize = 16;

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
  VTKM_LITE_INLINE void for_each_at(const Point&, const Take& take) const {
    for (int k = 0; k < count; ++k) take(cells[k]);
  }
};

template <class Map>
struct Ship {
  Voyage<double> voyage;
  HeldCell<Map> cell;
  bool in_mesh;
  CandidateCells candidates;
};

template <class Map>
struct Ships {
  Ship<Map>* all[kFleetSize + 1] = {};
  int count = 0;

  /// Without a branch, which the processor could not predict.
  void add_if(bool wanted, Ship<Map>* ship) {
    all[count] = ship;
    count += wanted ? 1 : 0;
  }

  [[nodiscard]] Ship<Map>* const* begin() const { return all; }
  [[nodiscard]] Ship<Map>* const* end() const { return all + count; }
};

/// Those whose query is not in the cell that they hold.
template <class Map>
Ships<Map> strays(const Ships<Map>& ships) {
  Ships<Map> found;
  for (Ship<Map>* ship : ships) found.add_if(!ship->cell.holds(ship->voyage.query), ship);
  return found;
}

#if VTKM_LITE_SSE2

/// `HexahedronMap::depth` for two cells at once, in phases.
class HexahedronPair {
 public:
  VTKM_LITE_INLINE void start(Ship<HexahedronMap>& first, Ship<HexahedronMap>& second) {
    const HexahedronMap& a = first.cell.map();
    const HexahedronMap& b = second.cell.map();
    const Vec3<Two> offset =
        both(first.voyage.query, second.voyage.query) - both(a.origin, b.origin);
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
    const auto near = max_norm(map_.centre) < bend_ + (1 + kHeldSlack);
    at_ = choose_point(bend_ < HexahedronMap::kMildBend, at_, map_.centre);
    auto open = near;
    for (int step = 0; step < HexahedronMap::kNewtonSteps && any(open); ++step) {
      const Vec3<Two> move = map_.newton_move(at_);
      at_ = choose_point(open, at_ + move, at_);
      open = open && !(bend_ * dot(move, move) < HexahedronMap::kSettled);
    }
    inside_ = (near && !open && max_norm(at_) < 1 + 2 * kHeldSlack).lanes();
  }

  [[nodiscard]] Point at(int lane) const { return {at_.x[lane], at_.y[lane], at_.z[lane]}; }
  [[nodiscard]] bool is_inside(int lane) const { return (inside_ >> lane & 1) != 0; }

 private:
  using Two = Lanes<double>;

  static VTKM_LITE_INLINE Two both(double a, double b) {
    return Two::of([=](int lane) { return lane == 0 ? a : b; });
  }

  static VTKM_LITE_INLINE Vec3<Two> both(const Point& a, const Point& b) {
    return {both(a.x, b.x), both(a.y, b.y), both(a.z, b.z)};
  }

  Trilinear<Two> map_;
  Vec3<Two> at_;
  Two bend_;
  std::uint32_t inside_;
};

Ships<HexahedronMap> strays(const Ships<HexahedronMap>& ships) {
  HexahedronPair pairs[kFleetSize / 2];
  const int count = (ships.count + 1) / 2;
  for (int i = 0; i < ships.count; i += 2) {
    pairs[i / 2].start(*ships.all[i], *ships.all[lesser(i + 1, ships.count - 1)]);
  }
  for (int step = 0; step < 3; ++step) {
    for (int pair = 0; pair < count; ++pair) pairs[pair].step();
  }
  for (int pair = 0; pair < count; ++pair) pairs[pair].finish();
  Ships<HexahedronMap> found;
  for (int i = 0; i < ships.count; ++i) {
    ships.all[i]->cell.map().at = pairs[i / 2].at(i % 2);
    found.add_if(!pairs[i / 2].is_inside(i % 2), ships.all[i]);
  }
  return found;
}

#endif

template <class Map>
void prefetch_entries(const Bins& bins, const Ships<Map>& ships) {
  constexpr int kEntriesInALine = 16;
  std::uint32_t leaves[kFleetSize];
  for (int i = 0; i < ships.count; ++i) {
    leaves[i] = bins.leaf_of(ships.all[i]->voyage.query);
    prefetch(bins.starts + leaves[i]);
  }
  for (int i = 0; i < ships.count; ++i) {
    const std::uint32_t first = bins.starts[leaves[i]];
    for (const auto entry : {first, lesser(first + kEntriesInALine, bins.starts[leaves[i] + 1])}) {
      prefetch(bins.codes + entry);
      prefetch(bins.cells + entry);
    }
  }
}

template <class Reader>
VTKM_LITE_INLINE void prefetch_corners(const MeshView& mesh, const Velocity& velocity, Id cell) {
  const auto* coordinates = static_cast<const char*>(mesh.coordinates.x);
  Id ids[Reader::kCorners];
  Reader::corner_ids(mesh, cell, ids);
  for (const Id id : ids) {
    prefetch(coordinates + std::int64_t{id} * mesh.stride * (mesh.doubles ? 8 : 4));
    prefetch(velocity.triple_address(id));
  }
}

template <class Map>
void enter_cells(const Course& course, const Ships<Map>& ships) {
  // Neighbours share their corners, so a few candidates bring in nearly all.
  constexpr int kPrefetchedCells = 3;
  using Reader = typename Map::Reader;
  const LocatorState& state = state_of(course.cells);
  const Bins& bins = state.structure.unsafe_get<Bins>();
  const MeshView& mesh = state.mesh;
  Ships<Map> in_bounds;
  for (Ship<Map>* ship : ships) {
    ship->in_mesh = may_hit(state, ship->voyage.query);
    in_bounds.add_if(ship->in_mesh, ship);
  }
  prefetch_entries(bins, in_bounds);
  for (Ship<Map>* ship : in_bounds) {
    ship->candidates.count = 0;
    bins.for_each_at(ship->voyage.query, [&](Id cell) {
      if (cell == ship->cell.id()) return;
      ship->candidates.add(cell);
      if (mesh.connectivity != nullptr) prefetch(mesh.connectivity + cell * Reader::kCorners);
    });
  }
  for (const Ship<Map>* ship : in_bounds) {
    for (int k = 0; k < lesser(ship->candidates.count, kPrefetchedCells); ++k) {
      prefetch_corners<Reader>(mesh, course.velocity, ship->candidates.cells[k]);
    }
  }
  for (Ship<Map>* ship : in_bounds) {
    const Point& query = ship->voyage.query;
    ship->in_mesh = ship->candidates.count <= CandidateCells::kRoom
                        ? ship->cell.enter_among(ship->candidates, query, course.velocity)
                        : ship->cell.enter(query, course.velocity);
  }
}

template <class Map>
struct SailFleet {
  static constexpr Id kGrain = 1;

  Course course;

  void operator()(Id number) const {
    const Id first = number * kFleetSize;
    const int size = lesser(kFleetSize, static_cast<Id>(course.ends.size()) - first);
    std::optional<Ship<Map>> fleet[kFleetSize];
    Ships<Map> sailing;
    for (int i = 0; i < size; ++i) {
      const HeldCell<Map> none(state_of(course.cells));
      const Ship<Map> ship{Voyage<double>::from(course.seeds[first + i]), none, true, {}};
      sailing.add_if(true, &fleet[i].emplace(ship));
    }
    Ships<Map> searching = sailing;
    for (std::uint32_t round = 1; sailing.count > 0; ++round) {
      if (round % 1024 == 0) check_interrupt();
      const auto stage = static_cast<int>((round - 1) % 4);
      enter_cells(course, searching);
      int going_on = 0;
      for (Ship<Map>* ship : sailing) {
        if (ship->in_mesh && ship->voyage.take(stage, ship->cell.velocity(), course)) {
          sailing.all[going_on++] = ship;
        }
      }
      sailing.count = going_on;
      searching = strays(sailing);
    }
    for (int i = 0; i < size; ++i) course.ends[first + i] = end_of(fleet[i]->voyage, course);
  }
};

}  // namespace

bool cruise_in_fleets(const Device& device, CellType type, const Course& course) {
  if (device.kind() != DeviceKind::cpu) return false;
  const auto fleets = static_cast<Id>((course.ends.size() + kFleetSize - 1) / kFleetSize);
  if (type == CellType::tetrahedron) {
    launch(device, "cruise", fleets, SailFleet<TetrahedronMap>{course});
  } else {
    launch(device, "cruise", fleets, SailFleet<HexahedronMap>{course});
  }
  return true;
}

}  // namespace vtkm_lite::detail

// cruise.cu's kernel for an image, as an x86-64 CPU runs it best. Nearly all of it is arithmetic,
// so each instruction serves two particles, and several pairs hide each other's latency.

#include <cstring>

#include "virtuals/detail/lanes.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"
#include "vtkm_lite/filters/detail/flow/rk4_stages.hpp"
#include "vtkm_lite/filters/detail/held_cells.hpp"

namespace vtkm_lite::detail {

#if VTKM_LITE_SSE2

namespace {

using Two = Lanes<double>;

/// Copies every number of a `Record`, which has nothing else.
template <template <class> class Record>
VTKM_LITE_INLINE void set_lane(Record<Two>& both, int lane, const Record<double>& one) {
  static_assert(sizeof(both) == 2 * sizeof(one));
  auto* to = reinterpret_cast<std::byte*>(&both) + lane * sizeof(double);
  const auto* from = reinterpret_cast<const std::byte*>(&one);
  for (std::size_t at = 0; at < sizeof(one); at += sizeof(double)) {
    std::memcpy(to + 2 * at, from + at, sizeof(double));
  }
}

Point lane_of(const Vec3<Two>& both, int lane) {
  return {both.x[lane], both.y[lane], both.z[lane]};
}

/// Particles that are all at one stage. A set of them is a bit for each.
class Convoy {
 public:
  static constexpr int kSize = 16;

  Convoy(const Course& course, Id first)
      : course_(course),
        frame_(VoxelFrame<Two>::of(state_of(course.cells).structure.unsafe_get<UniformGrid>())),
        first_(first) {
    const int size = lesser(kSize, static_cast<Id>(course.ends.size()) - first);
    for (int i = 0; i < size; ++i) {
      set_lane(voyages_[i / 2], i % 2, Voyage<double>::from(course.seeds[first + i]));
    }
    sailing_ = (1U << size) - 1;
  }

  void sail() {
    enter_cells(sailing_);
    for (std::uint32_t step = 1; sailing_ != 0; ++step) {
      if (step % 1024 == 0) check_interrupt();
      take_stage<0>();
      take_stage<1>();
      take_stage<2>();
      take_stage<3>();
      prefetch_next_step();
    }
  }

 private:
  template <int kStage>
  void take_stage() {
    std::uint32_t going = 0;
    std::uint32_t strays = 0;
    const Course course = course_;
    const VoxelFrame<Two> frame = frame_;
    for (int pair = kSize / 2; pair-- > 0;) {
      Voxel<Two>& voxel = voxels_[pair];
      going = 4 * going + voyages_[pair].take(kStage, voxel.values.at(voxel.at), course).lanes();
      const Vec3<Two> at = voxel.at = frame.steps_to(voyages_[pair].query) - voxel.corner;
      // NaN may pass, but then the velocity is NaN, which ends the voyage.
      strays = 4 * strays + (lesser(lesser(at.x, at.y), at.z) < 0 || largest(at) > 1).lanes();
    }
    for (std::uint32_t rest = sailing_ & ~going; rest != 0; rest &= rest - 1)
      stop(lowest_bit(rest));
    enter_cells(strays & sailing_);
  }

  VTKM_LITE_NOINLINE void enter_cells(std::uint32_t particles) {
    for (; particles != 0; particles &= particles - 1) {
      HeldVoxel cell(state_of(course_.cells));
      const int i = lowest_bit(particles);
      if (cell.enter(lane_of(voyages_[i / 2].query, i % 2), course_.velocity)) {
        set_lane(voxels_[i / 2], i % 2, cell.voxel());
      } else {
        stop(i);
      }
    }
  }

  /// Where the particles will be if their next step is like their last.
  void prefetch_next_step() const {
    const Vec3<Id> size = state_of(course_.cells).mesh.dimensions;
    const Vec3<Two> last = vec_cast<Two>(vec_cast<double>(size) - splat(2.0));
    for (const Voyage<Two>& both : voyages_) {
      const Vec3<Two> ahead = frame_.steps_to(both.query + (both.query - both.position));
      const Vec3<Two> steps = lesser(greater(splat<Two>(0), ahead), last);
      for (int lane = 0; lane < 2; ++lane) {
        const Id low = MeshView::flatten(vec_cast<Id>(lane_of(steps, lane)), size);
        for (const Id row : {low, low + size.x}) {
          prefetch(course_.velocity.triple_address(row));
          prefetch(course_.velocity.triple_address(row + size.x * size.y));
        }
      }
    }
  }

  VTKM_LITE_NOINLINE void stop(int i) {
    const Voyage<Two>& both = voyages_[i / 2];
    auto voyage = Voyage<double>::from(lane_of(both.position, i % 2));
    voyage.length = both.length[i % 2];
    voyage.steps = both.steps[i % 2];
    course_.ends[first_ + i] = end_of(voyage, course_);
    sailing_ &= ~(1U << i);
  }

  const Course course_;
  const VoxelFrame<Two> frame_;
  Id first_;
  std::uint32_t sailing_;
  Voyage<Two> voyages_[kSize / 2] = {};
  Voxel<Two> voxels_[kSize / 2] = {};
};

struct SailConvoy {
  static constexpr Id kGrain = 1;

  Course course;

  void operator()(Id number) const { Convoy(course, number * Convoy::kSize).sail(); }
};

}  // namespace

bool cruise_in_lanes(const Device& device, const Course& course) {
  if (device.kind() != DeviceKind::cpu) return false;
  const auto convoys = static_cast<Id>((course.ends.size() + Convoy::kSize - 1) / Convoy::kSize);
  launch(device, "cruise", convoys, SailConvoy{course});
  return true;
}

#else

bool cruise_in_lanes(const Device&, const Course&) { return false; }

#endif

}  // namespace vtkm_lite::detail

// The kernel of rk4_stages.hpp as a CPU runs it best: each thread takes a packet of particles
// through every stage together. A set of a packet's particles is a bit for each.

#include "locators/cursor_packet.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"
#include "vtkm_lite/filters/detail/flow/rk4_stages.hpp"

namespace vtkm_lite::detail {

namespace {

constexpr std::uint32_t kStepsBetweenInterrupts = 1024;

/// The particles of one packet in a batch.
template <class Packet>
struct PacketRange {
  Id first;
  int size;

  PacketRange(const Rk4Batch& batch, Id number)
      : first(number * Packet::kSize),
        size(lesser(Packet::kSize, static_cast<Id>(batch.ends.size()) - first)) {}

  [[nodiscard]] std::uint32_t all() const { return (1U << size) - 1; }
};

template <class Cursors>
struct AdvectPacket {
  using Packet = Cursors;
  static constexpr Id kGrain = 1;

  Rk4Batch batch;

  void operator()(Id number) const {
    const PacketRange<Packet> range(batch, number);
    Packet cursors(batch.cells, batch.velocity);
    Rk4Particle<double> particles[Packet::kSize];
    for (int i = 0; i < range.size; ++i) {
      particles[i] = Rk4Particle<double>::from(cursors.point(i) = batch.seeds[range.first + i]);
    }
    std::uint32_t moving = range.all();
    cursors.enter(moving);
    for (std::uint32_t stage = 0; moving != 0; cursors.move(moving)) {
      for (std::uint32_t rest = moving; rest != 0; rest &= rest - 1) {
        const int i = lowest_bit(rest);
        const bool goes_on = cursors.is_in_mesh(i) && particles[i].take(static_cast<int>(stage % 4),
                                                                        cursors.value(i), batch);
        if (!goes_on) moving &= ~(1U << i);
        cursors.point(i) = particles[i].query;
      }
      if (++stage % (4 * kStepsBetweenInterrupts) == 0) check_interrupt();
    }
    for (int i = 0; i < range.size; ++i) batch.ends[range.first + i] = end_of(particles[i], batch);
  }
};

#if VTKM_LITE_HAS_LANES

/// In an image the integrator's arithmetic counts too, so particles are in pairs as their cursors
/// are.
class ParticlePairs {
 public:
  ParticlePairs(const Rk4Batch& batch, Id number)
      : batch_(batch), range_(batch, number), cursors_(batch.cells, batch.velocity) {
    for (int i = 0; i < range_.size; ++i) {
      set_lane(pairs_[i / 2], i % 2, Rk4Particle<double>::from(batch.seeds[range_.first + i]));
    }
  }

  void advect() {
    enter_cells(moving_);
    for (std::uint32_t step = 1; moving_ != 0; ++step) {
      if (step % kStepsBetweenInterrupts == 0) check_interrupt();
      take_stage<0>();
      take_stage<1>();
      take_stage<2>();
      take_stage<3>();
      // Where they will be if their next step is like their last.
      for (const auto& pair : pairs_)
        cursors_.prefetch_at(pair.query + (pair.query - pair.position));
    }
  }

 private:
  static constexpr int kPairs = VoxelPacket::kSize / 2;

  template <int kStage>
  void take_stage() {
    LaneBits going;
    LaneBits strays;
    const Rk4Batch batch = batch_;  // A copy, which the stores below cannot alias.
    for (int pair = kPairs; pair-- > 0;) {
      going.push(pairs_[pair].take(kStage, cursors_.value(pair), batch));
      strays.push(cursors_.move(pair, pairs_[pair].query));
    }
    for (std::uint32_t rest = moving_ & ~going.bits(); rest != 0; rest &= rest - 1) {
      stop(lowest_bit(rest));
    }
    enter_cells(strays.bits() & moving_);
  }

  VTKM_LITE_NOINLINE void enter_cells(std::uint32_t particles) {
    for (; particles != 0; particles &= particles - 1) {
      const int i = lowest_bit(particles);
      if (!cursors_.enter(i, lane_of(pairs_[i / 2].query, i % 2))) stop(i);
    }
  }

  VTKM_LITE_NOINLINE void stop(int i) {
    batch_.ends[range_.first + i] = end_of(lane_of(pairs_[i / 2], i % 2), batch_);
    moving_ &= ~(1U << i);
  }

  const Rk4Batch batch_;
  const PacketRange<VoxelPacket> range_;
  std::uint32_t moving_ = range_.all();
  VoxelPacket cursors_;
  Rk4Particle<VoxelPacket::Two> pairs_[kPairs] = {};
};

struct AdvectPairs {
  using Packet = VoxelPacket;
  static constexpr Id kGrain = 1;

  Rk4Batch batch;

  void operator()(Id number) const { ParticlePairs(batch, number).advect(); }
};

#endif

}  // namespace

bool advect_in_packets(const Device& device, CellType type, const Rk4Batch& batch) {
  if (device.kind() != DeviceKind::cpu) return false;
  const auto run = [&]<class Kernel>(const Kernel& kernel) {
    const auto packets = static_cast<Id>(divide_up(batch.ends.size(), Kernel::Packet::kSize));
    launch(device, "advect with RK4", packets, kernel);
    return true;
  };
  if (type == CellType::tetrahedron) return run(AdvectPacket<TetrahedronPacket>{batch});
  if (type == CellType::hexahedron) return run(AdvectPacket<HexahedronPacket>{batch});
#if VTKM_LITE_HAS_LANES
  return run(AdvectPairs{batch});
#else
  return false;
#endif
}

}  // namespace vtkm_lite::detail

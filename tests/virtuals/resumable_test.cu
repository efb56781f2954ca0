#include "virtuals/resumable.hpp"

#include "tests/support/devices.hpp"
#include "virtuals/buffer.hpp"
#include "virtuals/graph.hpp"
#include "virtuals/interrupt.hpp"

namespace vtkm_lite::test {
namespace {

using Resumable = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Resumable);

/// Adds 0 + 1 + ... + (length - 1) to each sum, so an index that is lost or repeated shows.
struct SumUpTo {
  static constexpr int kBudget = 100;

  struct Progress {
    std::uint64_t next;
    std::uint64_t sum;
  };

  Span<const std::uint64_t> lengths;
  Span<std::uint64_t> sums;

  VTKM_LITE_HD static void start(Id, Progress& progress) { progress = {0, 0}; }

  VTKM_LITE_HD bool advance(Id index, Progress& progress, int budget) const {
    for (; budget > 0 && progress.next < lengths[index]; --budget) progress.sum += progress.next++;
    if (progress.next < lengths[index]) return false;
    sums[index] += progress.sum;
    return true;
  }
};

class Sums {
 public:
  Sums(const Device& device, const std::vector<std::uint64_t>& lengths)
      : device_(device), lengths_(device, lengths), sums_(device, lengths.size()) {
    fill_bytes(device, sums_.span(), 0);
    device.synchronize();
  }

  void add() {
    internal::launch_resumable(device_, "sum", static_cast<Id>(sums_.size()),
                               SumUpTo{lengths_, sums_});
  }

  [[nodiscard]] bool were_added(std::uint64_t times) const {
    std::vector<std::uint64_t> expected = lengths_.to_host();
    for (std::uint64_t& value : expected) value = times * (value * (value - 1) / 2);
    return sums_.to_host() == expected;
  }

 private:
  Device device_;
  Buffer<std::uint64_t> lengths_;
  Buffer<std::uint64_t> sums_;
};

/// More indices than a GPU holds at once, a few of them long.
std::vector<std::uint64_t> uneven_lengths() {
  std::vector<std::uint64_t> lengths(400'000);
  for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = i % 50'021 == 7 ? 300'000 : i % 5;
  return lengths;
}

TEST_P(Resumable, DoesEachIndexOnce) {
  Sums sums(device(), uneven_lengths());
  sums.add();
  EXPECT_TRUE(sums.were_added(1));
  const internal::Interruptible in_slices([] { return false; });
  sums.add();
  EXPECT_TRUE(sums.were_added(2));
}

TEST_P(Resumable, IsReplayedByAGraph) {
  Sums sums(device(), uneven_lengths());
  Graph graph(device());
  graph.task("sum", {}, [&] { sums.add(); });
  graph.fence();
  graph.replay();
  graph.finalize();
  EXPECT_TRUE(sums.were_added(2));
}

TEST_P(Resumable, AnEndlessOneCanBeInterrupted) {
  std::vector<std::uint64_t> lengths(1000, 1);
  lengths[900] = UINT64_MAX;
  Sums endless(device(), lengths);
  {
    int asked = 0;
    const internal::Interruptible second_time([&] { return ++asked == 2; });
    EXPECT_THROW(endless.add(), internal::Interrupted);
  }
  Sums sums(device(), {3, 4});
  sums.add();
  EXPECT_TRUE(sums.were_added(1));
}

}  // namespace
}  // namespace vtkm_lite::test

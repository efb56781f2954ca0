#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <variant>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/array.hpp"
#include "virtuals/detail/host/host_pool.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite::test {
namespace {

using Memory = OnEachDevice;

template <class T>
std::vector<T> random_values(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random());
  return values;
}

TEST_P(Memory, CopiesRoundTripAtAnySize) {
  for (const std::size_t count : {0, 1, 300'001}) {
    const auto values = random_values<std::uint64_t>(count);
    const Buffer first(device(), values);
    Buffer<std::uint64_t> second(device(), count);
    copy(device(), first, second);
    EXPECT_EQ(second.to_host(), values);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(second.data()) % 64, 0U);
  }
}

TEST_P(Memory, FillsOnlyTheSpan) {
  Buffer<int> buffer(device(), std::vector{1, 2, 3, 4});
  fill_bytes(device(), buffer.span().subspan(1, 2), 0xFF);
  EXPECT_EQ(buffer.to_host(), (std::vector{1, -1, -1, 4}));
}

TEST_P(Memory, RefusesACopyBetweenSizes) {
  Buffer<int> buffer(device(), 2);
  EXPECT_TRUE(fails_with([&] { copy(device(), std::vector{1, 2, 3}, buffer); }, {"12 bytes", "8"}));
}

TEST_P(Memory, RunningOutIsAnExceptionThatLeavesTheDeviceUsable) {
  EXPECT_THROW(Buffer<char>(device(), std::size_t{1} << 56), OutOfMemory);
  EXPECT_THROW(Buffer<double>(device(), SIZE_MAX / 4), OutOfMemory);
  EXPECT_EQ(Buffer(device(), std::vector{5}).to_host()[0], 5);
}

TEST_P(Memory, AnArrayIsCopiedOnlyToADeviceThatCannotReadIt) {
  const std::vector values{1.0F, 2.0F};
  const Array<float> there = Array<float>(values).on(device());
  EXPECT_EQ(there.data() == values.data(), GetParam() != DeviceKind::cuda);
  EXPECT_EQ(there.on(device()).data(), there.data());
  EXPECT_EQ(there.on(Device::cpu())[1], 2.0F);
}

TEST_P(Memory, AReadAheadFollowsEarlierWorkAndKeepsLaterWork) {
  Buffer<std::uint8_t> earlier(device(), 1 << 24);
  Buffer<std::uint8_t> later(device(), 1);
  for (std::uint8_t round = 1; round < 5; ++round) {
    fill_bytes(device(), earlier.span(), round);
    EXPECT_EQ(internal::read_ahead(device(), earlier.data() + earlier.size() - 1,
                                   [&] { fill_bytes(device(), later.span(), round); }),
              round);
    EXPECT_EQ(later.to_host()[0], round);
  }
}

TEST_P(Memory, ScansMatchTheStandardLibrary) {
  for (const std::size_t count : {0, 1, 30'011}) {
    auto values = random_values<std::uint32_t>(count);
    Buffer buffer(device(), values);
    Buffer<std::byte> scratch(device(), internal::scan_scratch_bytes(device(), count));
    internal::exclusive_scan(device(), buffer.span(), scratch);
    std::vector<std::uint32_t> sums(count);
    std::exclusive_scan(values.begin(), values.end(), sums.begin(), 0U);
    EXPECT_EQ(buffer.to_host(), sums);
  }
}

TEST_P(Memory, SortsAreStableOnTheBitsAskedFor) {
  constexpr std::size_t kCount = 25'013;
  const auto keys = random_values<std::uint64_t>(kCount);
  std::vector<Id> ids(kCount);
  std::iota(ids.begin(), ids.end(), 0);
  for (const int bits : {5, 23, 64}) {
    Buffer<std::uint64_t> key_buffers[] = {{device(), keys}, {device(), kCount}};
    Buffer<Id> id_buffers[] = {{device(), ids}, {device(), kCount}};
    Buffer<std::byte> scratch(device(),
                              internal::sort_scratch_bytes<std::uint64_t>(device(), kCount));
    internal::DoubleBuffer<std::uint64_t> sorted_keys{key_buffers[0], key_buffers[1]};
    internal::DoubleBuffer<Id> sorted_ids{id_buffers[0], id_buffers[1]};
    internal::sort_pairs(device(), sorted_keys, sorted_ids, bits, scratch);

    std::vector<Id> expected = ids;
    std::stable_sort(expected.begin(), expected.end(),
                     [&](Id a, Id b) { return keys[a] << (64 - bits) < keys[b] << (64 - bits); });
    EXPECT_EQ(Buffer<Id>(device(), sorted_ids.current).to_host(), expected) << bits << " bits";
  }
}

VTKM_LITE_TEST_ON_EACH_DEVICE(Memory);

TEST(Array, ViewsWhatIsLentAndOwnsWhatIsGiven) {
  std::vector values{1.0, 2.0};
  const double* const elements = values.data();
  std::variant<Array<float>, Array<double>> array = values;
  EXPECT_EQ(std::get<1>(array).data(), elements);
  array = std::move(values);
  const Array<double> copied = std::get<1>(array);
  array = std::vector{3.0F};
  EXPECT_EQ(copied.data(), elements);
  EXPECT_EQ(copied[1], 2.0);
}

TEST(Pointers, OrdinaryMemoryIsForTheHostAndNullForNoOne) {
  const int local = 0;
  EXPECT_TRUE(host_can_access(&local));
  EXPECT_FALSE(cuda_can_access(&local));
  EXPECT_FALSE(host_can_access(nullptr));
  EXPECT_FALSE(cuda_can_access(nullptr));
}

TEST(Device, CudaIsNeverAFallback) {
  if (Device::cuda_available()) {
    EXPECT_EQ(Device::best().kind(), DeviceKind::cuda);
  } else {
    EXPECT_EQ(Device::best().kind(), DeviceKind::cpu);
    EXPECT_TRUE(fails_with([] { return Device::cuda(); }, {"no CUDA device: "}));
  }
}

TEST(Device, RefusesAThreadCountThatCannotBe) {
  EXPECT_EQ(Device::cpu(5).threads(), 5);
  EXPECT_TRUE(fails_with([] { return Device::cpu(-1); }, {"threads", "-1"}));
}

TEST(HostPool, ReusesABlockThatFitsAndKeepsNoMoreThanItsLimit) {
  using virtuals_detail::HostPool;
  constexpr std::size_t kBytes = HostPool::kMostSpareBytes / 4;
  HostPool pool;
  void* first = pool.allocate(kBytes);
  pool.deallocate(first);
  pool.deallocate(pool.allocate(HostPool::kLeastBytesOfBlock - 1));
  EXPECT_EQ(pool.spare_bytes(), kBytes);

  std::vector<void*> blocks{pool.allocate(kBytes + 1), pool.allocate(kBytes / 2)};
  EXPECT_EQ(pool.spare_bytes(), kBytes);
  blocks.push_back(pool.allocate(kBytes - 100));
  EXPECT_EQ(blocks.back(), first);
  for (int more = 0; more < 3; ++more) blocks.push_back(pool.allocate(kBytes));
  EXPECT_EQ(std::count(blocks.begin(), blocks.end(), first), 1);
  for (void* block : blocks) pool.deallocate(block);
  EXPECT_EQ(pool.spare_bytes(), HostPool::kMostSpareBytes);
}

TEST(DebugDevice, BuffersStartAsNaN) {
  EXPECT_TRUE(std::isnan(Buffer<float>(Device::debug(), 3).to_host()[2]));
  EXPECT_TRUE(std::isnan(Buffer<double>(Device::debug(), 3).to_host()[2]));
}

}  // namespace
}  // namespace vtkm_lite::test

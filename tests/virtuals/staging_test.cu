// Batches and large copies between ordinary host memory and a device.

#include "virtuals/staging.hpp"

#include <numeric>
#include <vector>

#include "tests/support/devices.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::test {

struct AddRow {
  Span<const std::uint32_t> pairs;
  Span<const std::uint32_t> extras;
  Span<std::uint32_t> sums;

  VTKM_LITE_HD void operator()(Id i) const {
    sums[i] = pairs[2 * std::size_t{1} * i] + pairs[2 * std::size_t{1} * i + 1] + extras[i];
  }
};

namespace {

using Staging = OnEachDevice;
VTKM_LITE_TEST_ON_EACH_DEVICE(Staging);

TEST_P(Staging, EachPartMeetsItsOwnRowsWhereverTheArraysAre) {
  const bool on_gpu = device().kind() == DeviceKind::cuda;
  const std::size_t count = on_gpu ? 20'000'003 : 1003;
  std::vector<std::uint32_t> pairs(2 * count);
  std::iota(pairs.begin(), pairs.end(), 0U);
  const Buffer<std::uint32_t> extras(device(), Span<const std::uint32_t>(pairs.data(), count));
  std::vector<std::uint32_t> sums(count);
  int parts = 0;
  using Input = Span<const std::uint32_t>;
  const auto run = [&](Id size, Input some_pairs, Input some_extras, Input absent,
                       Span<std::uint32_t> out) {
    EXPECT_TRUE(absent.empty());
    launch(device(), "add", size, AddRow{some_pairs, some_extras, out});
    ++parts;
  };
  internal::in_parts(device(), count, run, internal::Staged(Input(pairs), 2),
                     internal::Staged(extras.span()), internal::Staged(Input()),
                     internal::Staged(Span<std::uint32_t>(sums)));
  EXPECT_EQ(parts, on_gpu ? 4 : 1);
  std::size_t wrong = 0;
  for (std::size_t k = 0; k < count; ++k) wrong += sums[k] == 5 * k + 1 ? 0 : 1;
  EXPECT_EQ(wrong, 0U);
}

TEST_P(Staging, ALargeCopyKeepsItsPlaceInTheStream) {
  constexpr std::size_t kBytes = (std::size_t{9} << 20) + 5;
  std::vector<std::uint8_t> bytes(kBytes);
  for (std::size_t k = 0; k < kBytes; ++k) bytes[k] = static_cast<std::uint8_t>(k % 251);
  Buffer<std::uint8_t> buffer(device(), kBytes);
  fill_bytes(device(), buffer.span(), 0);
  copy(device(), bytes, buffer);
  fill_bytes(device(), buffer.span().subspan(kBytes - 2, 2), 255);
  bytes[kBytes - 2] = bytes[kBytes - 1] = 255;
  EXPECT_TRUE(buffer.to_host() == bytes);
  EXPECT_TRUE(Buffer<std::uint8_t>(Device::cpu(), buffer.span()).to_host() == bytes);
}

}  // namespace
}  // namespace vtkm_lite::test

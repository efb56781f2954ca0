// Scans and radix sorts on host threads. A CUDA device's are passed on to CUB.

#include "virtuals/algorithms.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "virtuals/detail/backend.hpp"
#include "virtuals/detail/cuda/cuda_algorithms.hpp"
#include "virtuals/host_loop.hpp"

namespace vtkm_lite::internal {
namespace {

constexpr bool kHasCuda = VTKM_LITE_HAS_CUDA;
constexpr int kMostDigitBits = 11;

/// A host array cut into at most one block for each thread.
class Blocks {
 public:
  Blocks(const Device& device, std::size_t size)
      : size_(size),
        count_(std::clamp<std::size_t>(size / kSmallest, 1,
                                       static_cast<std::size_t>(device.threads()))) {}

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Calls `work(block, begin, end)` for each, in parallel.
  template <class Work>
  void run(const Device& device, const Work& work) const {
    for_each_task(device, count_, [&](std::size_t block) {
      work(block, size_ * block / count_, size_ * (block + 1) / count_);
    });
  }

 private:
  static constexpr std::size_t kSmallest = 8192;

  std::size_t size_;
  std::size_t count_;
};

void require_room(const char* algorithm, std::size_t count, std::size_t needed,
                  Span<std::byte> scratch) {
  if (count > UINT32_MAX) throw Error(std::string("too many values to ") + algorithm);
  if (scratch.size() < needed) {
    throw Error(std::string("a ") + algorithm + " needs " + std::to_string(needed) +
                " bytes of scratch, and has " + std::to_string(scratch.size()));
  }
}

template <class T>
void scan(const Device& device, Span<T> values, Span<std::byte> scratch) {
  if (values.empty()) return;
  require_room("scan", values.size(), scan_scratch_bytes(device, values.size()), scratch);
  if constexpr (kHasCuda) {
    if (device.kind() == DeviceKind::cuda) {
      virtuals_detail::cuda_scan(device, values, scratch);
      return;
    }
  }
  const Blocks blocks(device, values.size());
  T* const data = values.data();
  T* const sums = reinterpret_cast<T*>(scratch.data());
  blocks.run(device, [&](std::size_t block, std::size_t begin, std::size_t end) {
    sums[block] = block + 1 < blocks.count() ? std::accumulate(data + begin, data + end, T{0}) : 0;
  });
  std::exclusive_scan(sums, sums + blocks.count(), sums, T{0});
  blocks.run(device, [&](std::size_t block, std::size_t begin, std::size_t end) {
    T sum = sums[block];
    for (std::size_t i = begin; i < end; ++i) sum += std::exchange(data[i], sum);
  });
}

/// Moves the pairs from `current` to `spare`, ordered by the key's `bits` bits above `shift`.
template <class Key>
void radix_pass(const Device& device, const DoubleBuffer<Key>& keys, const DoubleBuffer<Id>& values,
                int shift, int bits, std::uint32_t* counts) {
  const Blocks blocks(device, keys.current.size());
  const std::size_t digits = std::size_t{1} << bits;
  const Key* const from = keys.current.data();

  blocks.run(device, [=](std::size_t block, std::size_t begin, std::size_t end) {
    std::uint32_t* const own = counts + block * digits;
    std::fill_n(own, digits, 0);
    const int down = shift;
    for (std::size_t i = begin; i < end; ++i) ++own[(from[i] >> down) & (digits - 1)];
  });
  std::uint32_t start = 0;
  for (std::size_t digit = 0; digit < digits; ++digit) {
    for (std::size_t block = 0; block < blocks.count(); ++block) {
      start += std::exchange(counts[block * digits + digit], start);
    }
  }
  blocks.run(device, [=](std::size_t block, std::size_t begin, std::size_t end) {
    std::uint32_t* const next = counts + block * digits;
    const int down = shift;
    const std::size_t mask = digits - 1;
    for (std::size_t i = begin; i < end; ++i) {
      const Key key = from[i];
      const std::uint32_t to = next[(key >> down) & mask]++;
      keys.spare.data()[to] = key;
      values.spare.data()[to] = values.current.data()[i];
    }
  });
}

}  // namespace

std::size_t scan_scratch_bytes(const Device& device, std::size_t count) {
  if constexpr (kHasCuda) {
    if (device.kind() == DeviceKind::cuda) {
      return (std::max)(
          virtuals_detail::cuda_scan(device, Span<std::uint32_t>(nullptr, count), {}),
          virtuals_detail::cuda_scan(device, Span<std::uint64_t>(nullptr, count), {}));
    }
  }
  return Blocks(device, count).count() * sizeof(std::uint64_t);
}

void exclusive_scan(const Device& device, Span<std::uint32_t> values, Span<std::byte> scratch) {
  scan(device, values, scratch);
}

void exclusive_scan(const Device& device, Span<std::uint64_t> values, Span<std::byte> scratch) {
  scan(device, values, scratch);
}

template <class Key>
std::size_t sort_scratch_bytes(const Device& device, std::size_t count) {
  if constexpr (kHasCuda) {
    if (device.kind() == DeviceKind::cuda) {
      DoubleBuffer<Key> keys{{nullptr, count}, {nullptr, count}};
      DoubleBuffer<Id> values{{nullptr, count}, {nullptr, count}};
      return virtuals_detail::cuda_sort(device, keys, values, 8 * sizeof(Key), {});
    }
  }
  return (Blocks(device, count).count() << kMostDigitBits) * sizeof(std::uint32_t);
}

template <class Key>
void sort_pairs(const Device& device, DoubleBuffer<Key>& keys, DoubleBuffer<Id>& values,
                int key_bits, Span<std::byte> scratch) {
  const std::size_t count = keys.current.size();
  if (keys.spare.size() != count || values.current.size() != count ||
      values.spare.size() != count) {
    throw Error("the four spans of a sort must have one size");
  }
  if (key_bits < 0 || key_bits > static_cast<int>(8 * sizeof(Key))) {
    throw Error("cannot sort by " + std::to_string(key_bits) + " bits of these keys");
  }
  if (count < 2 || key_bits == 0) return;
  require_room("sort", count, sort_scratch_bytes<Key>(device, count), scratch);
  if constexpr (kHasCuda) {
    if (device.kind() == DeviceKind::cuda) {
      virtuals_detail::cuda_sort(device, keys, values, key_bits, scratch);
      return;
    }
  }
  const int passes = (key_bits + kMostDigitBits - 1) / kMostDigitBits;
  for (int pass = 0; pass < passes; ++pass) {
    const int shift = key_bits * pass / passes;
    radix_pass(device, keys, values, shift, key_bits * (pass + 1) / passes - shift,
               reinterpret_cast<std::uint32_t*>(scratch.data()));
    std::swap(keys.current, keys.spare);
    std::swap(values.current, values.spare);
  }
}

template std::size_t sort_scratch_bytes<std::uint32_t>(const Device&, std::size_t);
template std::size_t sort_scratch_bytes<std::uint64_t>(const Device&, std::size_t);
template void sort_pairs(const Device&, DoubleBuffer<std::uint32_t>&, DoubleBuffer<Id>&, int,
                         Span<std::byte>);
template void sort_pairs(const Device&, DoubleBuffer<std::uint64_t>&, DoubleBuffer<Id>&, int,
                         Span<std::byte>);

void read_bytes_ahead(const Device& device, const void* from, void* to, std::size_t bytes,
                      const std::function<void()>& queue_more) {
  virtuals_detail::Backend::of(device).read_ahead({from, to, bytes}, queue_more);
}

}  // namespace vtkm_lite::internal

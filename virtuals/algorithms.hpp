#pragma once

// Scans and sorts on any device, precompiled for std::uint32_t and std::uint64_t. Those that take
// scratch neither allocate nor synchronise. Scratch must be in the device's memory, at the start of
// a Buffer or at a multiple of 16 bytes into one.
//
// Internal: this serves the layers above, and is not promised to users.

#include <cstddef>
#include <functional>

#include "virtuals/buffer.hpp"

namespace vtkm_lite::internal {

/// Two spans of one size. A sort takes its input from `current`, and swaps the two as needed to
/// leave its result there.
template <class T>
struct DoubleBuffer {
  Span<T> current;
  Span<T> spare;
};

/// Enough for a scan of either type, of up to `count` values.
[[nodiscard]] std::size_t scan_scratch_bytes(const Device& device, std::size_t count);

/// Replaces each value with the sum of those before it.
void exclusive_scan(const Device& device, Span<std::uint32_t> values, Span<std::byte> scratch);
void exclusive_scan(const Device& device, Span<std::uint64_t> values, Span<std::byte> scratch);

/// Enough for a sort of up to `count` pairs.
template <class Key>
[[nodiscard]] std::size_t sort_scratch_bytes(const Device& device, std::size_t count);

/// A stable sort by the lowest `key_bits` bits of the keys.
template <class Key>
void sort_pairs(const Device& device, DoubleBuffer<Key>& keys, DoubleBuffer<Id>& values,
                int key_bits, Span<std::byte> scratch);

/// One value from the device's memory. Synchronises.
template <class T>
T read_back(const Device& device, const T* address) {
  T value{};
  copy<T>(device, {address, 1}, Span<T>(&value, 1));
  device.synchronize();
  return value;
}

void read_bytes_ahead(const Device& device, const void* from, void* to, std::size_t bytes,
                      const std::function<void()>& queue_more);

/// As `read_back`, but a GPU goes on with what `queue_more` gives it, and so does not idle while
/// the host waits. That work must not change the value, and may not have finished on return.
template <class T>
T read_ahead(const Device& device, const T* address, const std::function<void()>& queue_more) {
  T value{};
  read_bytes_ahead(device, address, &value, sizeof(T), queue_more);
  return value;
}

/// A buffer in which every byte is `byte`.
template <class T>
[[nodiscard]] Buffer<T> filled(const Device& device, std::size_t count, std::uint8_t byte) {
  Buffer<T> buffer(device, count);
  fill_bytes(device, buffer.span(), byte);
  return buffer;
}

/// Replaces each count with the sum of those before it, and returns the total. The last element is
/// not a count: it only receives the total. Synchronises.
template <class Count>
Count counts_to_offsets(const Device& device, Buffer<Count>& counts) {
  const Span<Count> last = counts.span().subspan(counts.size() - 1, 1);
  fill_bytes(device, last, 0);
  Buffer<std::byte> scratch(device, scan_scratch_bytes(device, counts.size()));
  exclusive_scan(device, counts.span(), scratch.span());
  return read_back(device, last.data());
}

}  // namespace vtkm_lite::internal

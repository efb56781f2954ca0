#pragma once

// Runs a batch whose arrays may be in host or device memory. Arrays that the device cannot read are
// staged through a buffer in chunks, so a batch may be larger than the device's memory.

#include <string>
#include <type_traits>
#include <vector>

#include "locators/geometry.hpp"
#include "locators/results.hpp"
#include "virtuals/buffer.hpp"
#include "virtuals/host_loop.hpp"

namespace vtkm_lite::locators_detail {

/// An array with `width` values for each query. It is an input if they are const.
template <class T>
class Staged {
 public:
  Staged(const Device& device, Span<T> whole, std::size_t width = 1)
      : device_(device),
        whole_(whole),
        width_(width),
        resident_(whole.empty() || device.can_access(whole.data())) {}

  /// The bytes of device memory that each query of a part takes.
  [[nodiscard]] std::size_t staged_bytes() const { return resident_ ? 0 : width_ * sizeof(T); }

  /// The device's span for these queries. An input is copied in now, and an output back by `leave`.
  Span<T> enter(std::size_t first, std::size_t count) {
    if (whole_.empty()) return {};
    part_ = whole_.subspan(first * width_, count * width_);
    if (resident_) return part_;
    if (buffer_.empty()) buffer_ = Buffer<Value>(device_, part_.size());
    const Span<Value> room = buffer_.span().subspan(0, part_.size());
    if constexpr (std::is_const_v<T>) copy<Value>(device_, part_, room);
    return room;
  }

  void leave() {
    if constexpr (!std::is_const_v<T>) {
      if (!resident_) copy<T>(device_, buffer_.span().subspan(0, part_.size()), part_);
    }
  }

 private:
  using Value = std::remove_const_t<T>;

  const Device& device_;
  Span<T> whole_;
  Span<T> part_;
  std::size_t width_;
  bool resident_;
  Buffer<Value> buffer_;
};

/// Calls `run(count, a span of each array)` for each part.
template <class Run, class... Ts>
void in_parts(const Device& device, std::size_t count, const Run& run, Staged<Ts>... arrays) {
  constexpr std::size_t kPartBytes = std::size_t{128} << 20;
  constexpr std::size_t kLargestLaunch = std::size_t{1} << 30;
  const std::size_t staged = (arrays.staged_bytes() + ...);
  const std::size_t part =
      staged == 0 ? kLargestLaunch : greater<std::size_t>(1, kPartBytes / staged);
  for (std::size_t first = 0; first < count; first += part) {
    check_interrupt();
    const std::size_t size = lesser(part, count - first);
    run(static_cast<Id>(size), arrays.enter(first, size)...);
    (arrays.leave(), ...);
  }
  if (staged != 0) device.synchronize();
}

inline void require_size(std::size_t size, std::size_t wanted, const char* what) {
  if (size != wanted) {
    throw Error("the batch needs " + std::to_string(wanted) + " " + what + ", not " +
                std::to_string(size));
  }
}

inline void require_positive(int count, const char* what) {
  if (count < 1)
    throw Error(std::string(what) + " must be at least 1, not " + std::to_string(count));
}

inline void require_distance(double distance, const char* what) {
  if (!(distance >= 0)) throw Error(std::string(what) + " must be zero or more");
}

/// Stores any number of answers for each query, in two passes. With `items` empty it counts them in
/// `offsets`; in the second pass `offsets` holds where each query's answers start.
template <class Item>
struct ListWriter {
  Span<std::uint64_t> offsets;
  Span<Item> items;

  struct Cursor {
    const ListWriter& list;
    Id query;
    std::uint64_t& count;

    VTKM_LITE_HD void operator()(const Item& item) {
      if (list.items.empty()) {
        list.offsets[query] = count + 1;
      } else {
        list.items[list.offsets[query] + count] = item;
      }
      ++count;
    }
  };
};

/// Collects what `run(count, queries, ListWriter)` finds, by running it to count and then to write.
template <class Item, class Query, class Run>
Matches<Item> collect(const Device& device, Span<const Query> queries, const Run& run) {
  Matches<Item> matches{{0}, {}};
  const auto collect_part = [&](Id count, Span<const Query> part) {
    Buffer<std::uint64_t> offsets(device, count);
    fill_bytes(device, offsets.span(), 0);
    run(count, part, ListWriter<Item>{offsets.span(), {}});
    std::vector<std::uint64_t> starts = offsets.to_host();
    const std::uint64_t before = matches.offsets.back();
    for (std::uint64_t& start : starts) {
      matches.offsets.push_back(matches.offsets.back() + start);
      start = matches.offsets.back() - start - before;
    }
    Buffer<Item> items(device, matches.offsets.back() - before);
    if (items.empty()) return;
    copy<std::uint64_t>(device, starts, offsets.span());
    run(count, part, ListWriter<Item>{offsets.span(), items.span()});
    matches.items.resize(matches.offsets.back());
    copy<Item>(device, items.span(), Span<Item>(matches.items).subspan(before, items.size()));
    device.synchronize();
  };
  in_parts(device, queries.size(), collect_part, Staged(device, queries));
  return matches;
}

/// Calls `order(first, end)` on the items of each query.
template <class Item, class Order>
void order_each(const Device& device, Matches<Item>& matches, const Order& order) {
  constexpr std::size_t kItemsInATask = 1 << 15;
  const std::size_t queries = matches.offsets.size() - 1;
  const std::size_t grain = divide_up(queries + 1, matches.items.size() / kItemsInATask + 1);
  const auto order_range = [&](std::size_t begin, std::size_t end) {
    for (std::size_t query = begin; query < end; ++query) {
      order(matches.items.data() + matches.offsets[query],
            matches.items.data() + matches.offsets[query + 1]);
    }
  };
  for_each_range(host_of(device), queries, order_range, grain);
}

}  // namespace vtkm_lite::locators_detail

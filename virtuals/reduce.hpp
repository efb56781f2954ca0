#pragma once

// A reduction on any device, which neither allocates nor synchronises. The value type has a
// function `merged(a, b)`, which is associative and commutative.
//
// Internal: this serves the layers above, and is not promised to users.

#include <algorithm>

#include "virtuals/algorithms.hpp"
#include "virtuals/atomic.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::internal {

/// How many values of scratch `reduce` needs.
inline std::size_t reduce_scratch(Id count) {
  return static_cast<std::size_t>(std::clamp(count / 32, 1, 1 << 12));
}

/// The items are divided into parts, each with a partial result. One host thread reduces a part. On
/// a GPU a warp does, so that its loads overlap.
VTKM_LITE_HD VTKM_LITE_INLINE Id threads_of_part() { return in_lockstep() ? kWarpSize : 1; }

/// Merges the values of a part's threads by warp shuffles. The first thread has the result.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE T merge_part(T sum) {
  for (Id distance = threads_of_part() / 2; distance > 0; distance /= 2) {
    sum = merged(sum, from_later_lane(sum, distance));
  }
  return sum;
}

/// The items of one launch.
struct ReducedItems {
  Id offset;
  Id count;
  Id parts;

  /// Maps a thread's items and merges them with `sum`, and then with the rest of its part.
  template <class T, class Map>
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE T merge(Id thread, const Map& map, T sum) const {
    const std::int64_t threads = std::int64_t{parts} * threads_of_part();
    // Neighbouring threads of a GPU read neighbouring items.
    const bool strided = in_lockstep();
    const std::int64_t first = strided ? thread : std::int64_t{count} * thread / threads;
    const std::int64_t end = strided ? count : std::int64_t{count} * (thread + 1) / threads;
    for (std::int64_t i = first; i < end; i += strided ? threads : 1) {
      sum = merged(sum, map(offset + static_cast<Id>(i)));
    }
    return merge_part(sum);
  }
};

inline Id threads_of_part(const Device& device) {
  return device.kind() == DeviceKind::cuda ? kWarpSize : 1;
}

/// Launches `kernel` on each chunk of its items, short enough for a display's watchdog on any GPU.
template <class Kernel>
void launch_on_items(const Device& device, const Label& label, Id count, Kernel kernel) {
  constexpr Id kChunk = 1 << 23;
  const auto parts = static_cast<Id>(reduce_scratch(count));
  Id done = 0;
  do {
    kernel.items = {done, (std::min)(kChunk, count - done), parts};
    launch(device, label, parts * threads_of_part(device), kernel);
    done += kernel.items.count;
  } while (done < count);
}

/// The first stage: maps the items, and reduces them to one value for each part.
template <class T, class Map>
struct ReduceParts {
  static constexpr int kBlockSize = 4 * kWarpSize;
  static constexpr int kGrain = 8;

  Map map;
  T identity;
  Span<T> parts;
  ReducedItems items{};  ///< A chunk after the first adds to what the parts hold.

  VTKM_LITE_HD void operator()(Id thread) const {
    const bool is_first = thread % threads_of_part() == 0;
    T& part = parts[thread / threads_of_part()];
    const T sum = items.merge(thread, map, is_first && items.offset > 0 ? part : identity);
    if (is_first) part = sum;
  }
};

/// A later stage: merges the partial results, in place, into the first `survivors`.
template <class T>
struct FoldParts {
  static constexpr int kBlockSize = kWarpSize;

  T identity;
  Span<T> parts;
  Id survivors;

  VTKM_LITE_HD void operator()(Id thread) const {
    const Id width = threads_of_part();
    T sum = identity;
    for (Id i = thread / width + thread % width * survivors; i < static_cast<Id>(parts.size());
         i += width * survivors) {
      sum = merged(sum, parts[i]);
    }
    sum = merge_part(sum);
    if (thread % width == 0) parts[thread / width] = sum;
  }
};

/// All of `reduce` but its last stage, which it returns. The first `threads_of_part` threads of the
/// caller's next kernel run that, which saves a launch.
template <class T, class Map>
[[nodiscard]] FoldParts<T> start_reduction(const Device& device, const Label& label, Id count,
                                           const Map& map, const T& identity, Span<T> scratch) {
  constexpr Id kFan = 64;
  launch_on_items(device, label, count, ReduceParts<T, Map>{map, identity, scratch});
  auto parts = static_cast<Id>(reduce_scratch(count));
  while (parts > 2 * kFan) {
    const Id survivors = (parts + kFan - 1) / kFan;
    launch(device, label, survivors * threads_of_part(device),
           FoldParts<T>{identity, scratch.subspan(0, parts), survivors});
    parts = survivors;
  }
  return {identity, scratch.subspan(0, parts), 1};
}

/// Leaves the result in the first value of `scratch`.
template <class T, class Map>
void reduce(const Device& device, const Label& label, Id count, const Map& map, const T& identity,
            Span<T> scratch) {
  const FoldParts<T> last = start_reduction(device, label, count, map, identity, scratch);
  if (last.parts.size() > 1) launch(device, label, threads_of_part(device), last);
}

template <int kCount>
struct Counts {
  std::uint64_t of[kCount];

  VTKM_LITE_HD friend Counts merged(Counts a, const Counts& b) {
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) a.of[k] += b.of[k];
    return a;
  }
};

template <class Map>
concept MayBeSkipped = requires(const Map& map) {
  map.is_needed();
};

template <int kCount, class Map>
struct AddParts {
  static constexpr int kBlockSize = 4 * kWarpSize;
  static constexpr int kGrain = 8;

  Map map;
  Counts<kCount>* total;
  ReducedItems items{};

  VTKM_LITE_HD void operator()(Id thread) const {
    if constexpr (MayBeSkipped<Map>) {
      if (!map.is_needed()) return;
    }
    const auto sum = items.merge(thread, map, Counts<kCount>{});
    if (thread % threads_of_part() != 0) return;
    VTKM_LITE_UNROLL
    for (int k = 0; k < kCount; ++k) {
      if (sum.of[k] != 0) atomic_add(&total->of[k], sum.of[k]);
    }
  }
};

/// Adds the items' counts to `total`. Integers sum alike in any order, so this needs one launch and
/// no scratch. A map may have `is_needed()`, by which the device skips it altogether.
template <int kCount, class Map>
void add_up(const Device& device, const Label& label, Id count, const Map& map,
            Counts<kCount>* total) {
  launch_on_items(device, label, count, AddParts<kCount, Map>{map, total});
}

}  // namespace vtkm_lite::internal

#pragma once

// A reduction on any device, which neither allocates nor synchronises. The value type has a
// function `merged(a, b)`, which is associative and commutative.
//
// Internal: this serves the layers above, and is not promised to users.

#include <algorithm>

#include "virtuals/algorithms.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::internal {

/// How many values of scratch `reduce` needs.
inline std::size_t reduce_scratch(Id count) {
  return static_cast<std::size_t>(std::clamp(count / 48, 1, 1 << 12));
}

/// The items are divided into parts, each with a partial result. One host thread reduces a part. On
/// a GPU a warp does, so that its loads overlap.
VTKM_LITE_HD VTKM_LITE_INLINE Id threads_of_part() { return in_lockstep() ? kWarpSize : 1; }

/// Merges the values of a part's threads by warp shuffles. The first thread stores the result.
template <class T>
VTKM_LITE_HD VTKM_LITE_INLINE void store_part(Span<T> parts, Id thread, T sum) {
  for (Id distance = threads_of_part() / 2; distance > 0; distance /= 2) {
    sum = merged(sum, from_later_lane(sum, distance));
  }
  if (thread % threads_of_part() == 0) parts[thread / threads_of_part()] = sum;
}

/// The first stage: maps the items, and reduces them to one value for each part.
template <class T, class Map>
struct ReduceParts {
  static constexpr int kBlockSize = 4 * kWarpSize;
  static constexpr int kGrain = 8;

  Map map;
  T identity;
  Span<T> parts;
  Id offset;  ///< A launch that does not start at zero adds to what the parts hold.
  Id count;

  VTKM_LITE_HD void operator()(Id thread) const {
    const auto threads = static_cast<std::int64_t>(parts.size()) * threads_of_part();
    // Neighbouring threads of a GPU read neighbouring items.
    const bool strided = in_lockstep();
    const std::int64_t first = strided ? thread : std::int64_t{count} * thread / threads;
    const std::int64_t end = strided ? count : std::int64_t{count} * (thread + 1) / threads;
    const bool goes_on = offset > 0 && thread % threads_of_part() == 0;
    T sum = goes_on ? parts[thread / threads_of_part()] : identity;
    for (std::int64_t i = first; i < end; i += strided ? threads : 1) {
      sum = merged(sum, map(offset + static_cast<Id>(i)));
    }
    store_part(parts, thread, sum);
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
    store_part(parts, thread, sum);
  }
};

/// Leaves the result in the first value of `scratch`.
template <class T, class Map>
void reduce(const Device& device, const Label& label, Id count, const Map& map, const T& identity,
            Span<T> scratch) {
  constexpr Id kFan = 64;
  const Id width = device.kind() == DeviceKind::cuda ? kWarpSize : 1;
  auto parts = static_cast<Id>(reduce_scratch(count));
  // Items in one launch: few enough to stay clear of a display's watchdog on any GPU.
  constexpr Id kChunk = 1 << 23;
  Id done = 0;
  do {
    const Id chunk = (std::min)(kChunk, count - done);
    launch(device, label, parts * width,
           ReduceParts<T, Map>{map, identity, scratch.subspan(0, parts), done, chunk});
    done += chunk;
  } while (done < count);
  while (parts > 1) {
    const Id survivors = (parts + kFan - 1) / kFan;
    launch(device, label, survivors * width,
           FoldParts<T>{identity, scratch.subspan(0, parts), survivors});
    parts = survivors;
  }
}

}  // namespace vtkm_lite::internal

#pragma once

// Batches that have any number of answers to each query. They are found and sorted on
// the device, and copied to the host only if the caller wants them there.

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "locators/geometry.hpp"
#include "locators/results.hpp"
#include "virtuals/array.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/reduce.hpp"
#include "virtuals/staging.hpp"

namespace vtkm_lite::locators_detail {

/// Stores the answers in two passes. With `items` empty it counts them in `offsets`; in the second
/// pass `offsets` holds where each query's answers start.
template <class Item>
struct ListWriter {
  Span<std::uint64_t> offsets;
  Span<Item> items;

  /// The position of a query's first answer.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t open(Id query) const {
    return items.empty() ? 0 : offsets[query];
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void add(std::uint64_t& position, const Item& item) const {
    if (!items.empty()) items[position] = item;
    ++position;
  }

  VTKM_LITE_HD VTKM_LITE_INLINE void close(Id query, std::uint64_t position) const {
    if (items.empty()) offsets[query] = position;
  }
};

/// Collects what `run(ListWriter)` finds for `count` queries, by running it twice.
template <class Item, class Run>
DeviceMatches<Item> collect(const Device& device, Id count, const Run& run) {
  DeviceMatches<Item> lists{{device, static_cast<std::size_t>(count) + 1}, {}};
  run(ListWriter<Item>{lists.offsets.span(), {}});
  lists.items = Buffer<Item>(device, counts_to_offsets(device, lists.offsets));
  if (!lists.items.empty()) run(ListWriter<Item>{lists.offsets.span(), lists.items.span()});
  return lists;
}

/// The same in one pass, which a CPU can do because its threads may allocate. `list(query, room)`
/// returns the number of a query's answers, and writes them if they fit. `order` gives the query at
/// each position.
///
/// The answers wait in runs until all are counted. Those beyond `most_waiting` are only counted,
/// and are searched for again, so that a total beyond the memory is an error and not a crash.
template <class Item, class Order, class List>
DeviceMatches<Item> collect_on_cpu(const Device& device, Id count, const Order& order,
                                   const List& list,
                                   std::size_t most_waiting = std::size_t{1} << 26) {
  const auto queries = static_cast<std::size_t>(count);
  const std::size_t run = clamped<std::size_t>(queries / 16 / device.threads(), 1, 256);
  std::vector<std::vector<Item>> runs(divide_up(queries, run));
  std::atomic<std::size_t> waiting = 0;
  DeviceMatches<Item> lists{{device, queries + 1}, {}};
  std::uint64_t* const offsets = lists.offsets.data();
  const auto search = [&](std::size_t begin, std::size_t end) {
    std::vector<Item> items(waiting <= most_waiting ? 64 * (end - begin) : 0);
    std::size_t used = 0;
    const auto room = [&] { return Span<Item>(items).subspan(used, items.size() - used); };
    for (std::size_t position = begin; position < end; ++position) {
      const Id query = order[static_cast<Id>(position)];
      const std::size_t size = offsets[query] = list(query, room());
      if (size > room().size()) {
        if (items.empty() || used + size > most_waiting / device.threads()) {
          items.clear();
          used = 0;
          continue;
        }
        items.resize(2 * (used + size));
        list(query, room());
      }
      used += size;
    }
    waiting += used;
    runs[begin / run].assign(items.data(), items.data() + used);
  };
  for_each_range(device, queries, search, run);
  lists.items = Buffer<Item>(device, counts_to_offsets(device, lists.offsets));
  const auto place = [&](std::size_t begin, std::size_t end) {
    const std::vector<Item> items = std::move(runs[begin / run]);
    std::size_t used = 0;
    for (std::size_t position = begin; position < end; ++position) {
      const Id query = order[static_cast<Id>(position)];
      const auto own =
          lists.items.span().subspan(offsets[query], offsets[query + 1] - offsets[query]);
      if (own.empty()) continue;
      if (items.empty()) {
        list(query, own);
      } else {
        std::copy_n(items.data() + std::exchange(used, used + own.size()), own.size(), own.data());
      }
    }
  };
  for_each_range(device, queries, place, run);
  return lists;
}

/// The first of `count` positions for which `is_before(position)` is false.
template <class IsBefore>
VTKM_LITE_HD VTKM_LITE_INLINE std::uint64_t count_before(std::uint64_t count,
                                                         const IsBefore& is_before) {
  std::uint64_t low = 0;
  while (low < count) {
    const std::uint64_t middle = low + (count - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// Calls `step(list, index, results)` for an item, where `results` is the place of its list in a
/// second array.
template <class Item, class Result, class Step>
struct StepListItems {
  Span<const std::uint64_t> offsets;
  Span<const Item> items;
  Span<Result> results;
  Step step;
  std::uint64_t first;

  VTKM_LITE_HD void operator()(Id thread) const {
    const std::uint64_t item = first + thread;
    const std::uint64_t next =
        count_before(offsets.size(), [&](std::uint64_t query) { return offsets[query] <= item; });
    const std::uint64_t start = offsets[next - 1];
    const std::uint64_t size = offsets[next] - start;
    step(items.subspan(start, size), item - start, results.subspan(start, size));
  }
};

/// The items that a step makes of these. Each has a thread, so one long list is no slower than
/// many short ones.
template <class Result, class Item, class Step>
Buffer<Result> step_items(const Device& device, const DeviceMatches<Item>& lists,
                          const Step& step) {
  constexpr std::size_t kItemsInALaunch = std::size_t{1} << 30;
  Buffer<Result> results(device, lists.items.size());
  for (std::size_t first = 0; first < results.size(); first += kItemsInALaunch) {
    launch(device, "order the answers",
           static_cast<Id>(lesser(kItemsInALaunch, results.size() - first)),
           StepListItems<Item, Result, Step>{lists.offsets.span(), lists.items.span(),
                                             results.span(), step, first});
  }
  return results;
}

/// A pass of a merge sort. The first sorts short runs, by counting the items that precede each.
/// Later ones merge pairs of runs, by searching for each item's place in the other run.
template <class Precedes>
struct MergePass {
  static constexpr std::uint64_t kFirstRun = 128;

  std::uint64_t run;  ///< Zero in the first pass.

  template <class Item>
  VTKM_LITE_HD void operator()(Span<const Item> list, std::uint64_t index,
                               Span<Item> sorted) const {
    const Item item = list[index];
    const std::uint64_t size = list.size();
    const std::uint64_t own = index & ~((run == 0 ? kFirstRun : run) - 1);
    // Equal items keep their order, and so get places of their own.
    const auto goes_first = [&](std::uint64_t at) {
      return at < index ? !Precedes{}(item, list[at]) : Precedes{}(list[at], item);
    };
    std::uint64_t place = own;
    if (run == 0) {
      const auto count = static_cast<int>(lesser(+kFirstRun, size - own));
      int before = 0;
      for (int k = 0; k < count; ++k) before += goes_first(own + k) ? 1 : 0;
      place += before;
    } else {
      const std::uint64_t other = own ^ run;
      const std::uint64_t count = other < size ? lesser(run, size - other) : 0;
      place = (own & other) + (index - own) +
              count_before(count, [&](std::uint64_t k) { return goes_first(other + k); });
    }
    sorted[place] = item;
  }
};

struct LongestList {
  std::uint64_t size;

  VTKM_LITE_HD friend LongestList merged(const LongestList& a, const LongestList& b) {
    return {greater(a.size, b.size)};
  }
};

struct SizeOfList {
  Span<const std::uint64_t> offsets;

  VTKM_LITE_HD LongestList operator()(Id query) const {
    return {offsets[query + 1] - offsets[query]};
  }
};

/// Sorts each list. `Precedes` must tell any two of a list's items apart.
template <class Precedes, class Item>
void sort_lists(const Device& device, DeviceMatches<Item>& lists) {
  const std::size_t queries = lists.offsets.size() - 1;
  if (device.kind() == DeviceKind::cpu) {
    constexpr std::size_t kItemsInATask = 1 << 15;
    const auto sort_range = [&](std::size_t begin, std::size_t end) {
      const std::uint64_t* const offsets = lists.offsets.data();
      for (std::size_t query = begin; query < end; ++query) {
        std::sort(lists.items.data() + offsets[query], lists.items.data() + offsets[query + 1],
                  Precedes{});
      }
    };
    return for_each_range(device, queries, sort_range,
                          divide_up(queries + 1, lists.items.size() / kItemsInATask + 1));
  }
  Buffer<LongestList> sizes(device, reduce_scratch(static_cast<Id>(queries)));
  reduce(device, "measure the lists", static_cast<Id>(queries), SizeOfList{lists.offsets.span()},
         LongestList{0}, sizes.span());
  const std::uint64_t longest = read_back(device, sizes.data()).size;
  using Pass = MergePass<Precedes>;
  for (std::uint64_t run = 0; run < longest; run = run == 0 ? Pass::kFirstRun : 2 * run) {
    lists.items = step_items<Item>(device, lists, Pass{run});
  }
}

/// The lists that `list(queries in the device's memory)` makes, left on the device.
template <class Query, class List>
auto lists_on_device(const Device& device, Span<const Query> queries, const List& list) {
  if (queries.size() > INT32_MAX / 2) throw Error("too many queries for lists on the device");
  const Array<Query> resident = Array<Query>(queries).on(device);
  auto lists = list(resident.span());
  device.synchronize();
  return lists;
}

/// The same on the host. The device holds only a part of the batch at a time.
template <class Item, class Query, class List>
Matches<Item> lists_on_host(const Device& device, Span<const Query> queries, const List& list) {
  Matches<Item> matches{{0}, {}};
  const auto append = [&](Id, Span<const Query> part) {
    const DeviceMatches<Item> lists = list(part);
    const std::size_t before = matches.items.size();
    const std::vector<std::uint64_t> offsets = lists.offsets.to_host();
    for (std::size_t k = 1; k < offsets.size(); ++k) matches.offsets.push_back(before + offsets[k]);
    matches.items.resize(matches.offsets.back());
    copy<Item>(device, lists.items.span(),
               Span<Item>(matches.items).subspan(before, lists.items.size()));
    device.synchronize();
  };
  in_parts(device, queries.size(), append, Staged(queries));
  return matches;
}

}  // namespace vtkm_lite::locators_detail

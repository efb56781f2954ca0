#pragma once

// The best k of a stream, as a binary heap with the worst at its root. `precedes(a, b)` says
// whether `a` is the better.

#include <cstddef>

#include "virtuals/span.hpp"

namespace vtkm_lite::locators_detail {

/// Puts `item` in place of the root of a heap of `count`.
template <class T, class Precedes>
VTKM_LITE_HD VTKM_LITE_INLINE void replace_worst(T* heap, std::size_t count, const T& item,
                                                 const Precedes& precedes) {
  std::size_t place = 0;
  for (std::size_t child = 1; child < count; child = 2 * place + 1) {
    if (child + 1 < count) child += precedes(heap[child], heap[child + 1]) ? 1 : 0;
    if (!precedes(item, heap[child])) break;
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = item;
}

/// Keeps `item` if the heap has room, or if it precedes the worst.
template <class T, class Precedes>
VTKM_LITE_HD VTKM_LITE_INLINE void offer_to_heap(Span<T> heap, std::size_t& count, const T& item,
                                                 const Precedes& precedes) {
  T* const items = heap.data();
  if (count == heap.size()) {
    if (precedes(item, items[0])) replace_worst(items, count, item, precedes);
    return;
  }
  std::size_t place = count++;
  for (; place > 0 && precedes(items[(place - 1) / 2], item); place = (place - 1) / 2) {
    items[place] = items[(place - 1) / 2];
  }
  items[place] = item;
}

/// Leaves the best first.
template <class T, class Precedes>
VTKM_LITE_HD void sort_heap(T* heap, std::size_t count, const Precedes& precedes) {
  for (; count > 1; --count) {
    const T last = heap[count - 1];
    heap[count - 1] = heap[0];
    replace_worst(heap, count - 1, last, precedes);
  }
}

}  // namespace vtkm_lite::locators_detail

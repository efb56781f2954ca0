#pragma once

// The order in which a batch runs its queries, which is chosen for locality of memory access.

#include "locators/detail/cell_locator_storage.hpp"
#include "locators/detail/point_locator_storage.hpp"

namespace vtkm_lite::locators_detail {

/// Queries of either precision. One of the two is empty.
struct AnyPoints {
  Span<const Vec3<float>> floats;
  Span<const Vec3<double>> doubles;

  static AnyPoints of(Span<const Vec3<float>> points) { return {points, {}}; }
  static AnyPoints of(Span<const Vec3<double>> points) { return {{}, points}; }

  [[nodiscard]] VTKM_LITE_HD Id size() const {
    return static_cast<Id>(floats.size() + doubles.size());
  }

  VTKM_LITE_HD VTKM_LITE_INLINE Vec3<double> operator[](Id index) const {
    return floats.empty() ? doubles[index] : vec_cast<double>(floats[index]);
  }

  [[nodiscard]] VTKM_LITE_HD const void* address(Id index) const {
    if (floats.empty()) return doubles.data() + index;
    return floats.data() + index;
  }
};

/// Segments of either precision.
struct AnySegments {
  AnyPoints ends;

  template <class AnySegment>
  static AnySegments of(Span<const AnySegment> segments) {
    using End = decltype(AnySegment::from);
    return {AnyPoints::of(
        Span<const End>(reinterpret_cast<const End*>(segments.data()), 2 * segments.size()))};
  }

  [[nodiscard]] VTKM_LITE_HD Id size() const { return ends.size() / 2; }

  VTKM_LITE_HD VTKM_LITE_INLINE Segment operator[](Id index) const {
    return {ends[2 * index], ends[2 * index + 1]};
  }
};

/// The order in which a batch takes its queries.
struct QueryOrder {
  const std::uint32_t* scattered;  ///< A device flag. Null or zero keeps the caller's order.
  Span<const Id> indices;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool is_sorted() const {
    return scattered != nullptr && *scattered != 0;
  }

  /// The query at a position.
  VTKM_LITE_HD VTKM_LITE_INLINE Id operator[](Id position) const {
    return is_sorted() ? indices[position] : position;
  }

  /// In a sorted batch, the query a few positions ahead, for a CPU thread to prefetch.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Id soon_after(Id position) const {
    return indices[lesser<std::size_t>(static_cast<std::size_t>(position) + 8, indices.size() - 1)];
  }
};

struct QueryKeys;

/// Sorts scattered queries by where they fall, so that a large structure is read from memory about
/// once. The device decides whether they are scattered, so the host never waits. It sorts nothing
/// if the batch or the structure is small, while a graph is recorded, or if there is no room.
class QuerySorter {
 public:
  QuerySorter(const CellLocatorStorage& storage, const AnyPoints& points);
  /// A query for `several` points reads several leaves, so fewer queries make a sort pay.
  QuerySorter(const PointLocatorStorage& storage, const AnyPoints& points, bool several);
  /// For a search of a tree, which may be null. `points` holds `width` for each query.
  QuerySorter(const Device& device, const CellTreeStorage* tree, const AnyPoints& points,
              int width);

  [[nodiscard]] QueryOrder order() const { return order_; }

 private:
  void sort(const Device& device, QueryKeys key_of, std::uint32_t leaves, int bits);

  Buffer<std::uint32_t> counters_;
  Buffer<Id> indices_;
  QueryOrder order_{};
};

}  // namespace vtkm_lite::locators_detail

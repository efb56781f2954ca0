#pragma once

// A cell's slab: the space between two parallel planes that hold it. The box of a thin cell that is
// oblique to the axes is mostly empty, so in a boundary layer a point is in the boxes of hundreds
// of cells. It is in the slabs of only a few. docs/exactness.md derives the margin.

#include <cstdint>

#include "locators/detail/search/cell_selection.hpp"

namespace vtkm_lite::locators_detail {

/// The coordinates of slabs, which are between -1 and 1 within the mesh's bounds.
struct SlabFrame {
  Vec3<double> origin;
  double scale;

  /// The origin is as near to the world's as it can be, because that is where a mesh can be finest.
  VTKM_LITE_HD static SlabFrame over(const Box& bounds) {
    return {lesser(greater(bounds.low, splat(0.0)), bounds.high),
            lesser(1e300, 1 / largest(bounds.high - bounds.low))};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<float> local(const Vec3<double>& point) const {
    return vec_cast<float>((point - origin) * scale);
  }
};

struct alignas(8) CellSlab {
  /// From the top: the normal's x and y in twelve bits each, and the half width in eight.
  std::uint32_t shape;
  float middle;

  /// The sum of its absolute values is about one. z is implied, as a normal's sign does not matter.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<float> normal() const {
    // The twelve bits lead the mantissa of a float from 2 to 4.
    const float x = copy_bits<float>(0x40000000U | (shape >> 9 & 0x7FF800U)) - 3;
    const float y = copy_bits<float>(0x40000000U | (shape << 3 & 0x7FF800U)) - 3;
    return {x, y, 1 - absolute(x) - absolute(y)};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE float half_width() const {
    return copy_bits<float>(((shape & 0xFFU) + kNarrowest) << kWidthShift);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool excludes(const Vec3<float>& point,
                                                            float reach) const {
    return absolute(dot(normal(), point) - middle) > half_width() + reach;
  }

  /// A width is a float cut to three bits of mantissa, from 2^-30 to 3.75.
  static constexpr int kWidthShift = 20;
  static constexpr std::uint32_t kNarrowest = (127 - 30) << 3;

  VTKM_LITE_HD static CellSlab everywhere() { return {0x800800FFU, 0}; }
};

/// The slabs of a mesh's cells.
struct CellSlabs {
  SlabFrame frame;
  const CellSlab* cells;  ///< Null if they would rule out too few cells to be worth keeping.
};

/// Rules out cells that are farther from one point than `reach` plus the slack.
class SlabFilter {
 public:
  static constexpr int kMostKept = 32;

  VTKM_LITE_HD VTKM_LITE_INLINE SlabFilter(const CellSlabs& slabs, const Vec3<double>& point,
                                           double reach = 0)
      : cells_(slabs.cells),
        point_(slabs.frame.local(point)),
        reach_(reach == 0 ? 0 : static_cast<float>(2 * reach * slabs.frame.scale)) {}

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE bool excludes(Id cell) const {
    return cells_ != nullptr && CellSlab(cells_[cell]).excludes(point_, reach_);
  }

  /// Moves the cells that it does not rule out into `kept`, until that is nearly full, and returns
  /// how many. There must be slabs. It takes several cells at once, so that their loads overlap.
  VTKM_LITE_HD VTKM_LITE_INLINE int sift(GatheredCells& gathered, Id (&kept)[kMostKept]) const {
    constexpr int kAtOnce = 4;
    int count = 0;
    VTKM_LITE_NO_UNROLL
    while (count <= kMostKept - kAtOnce && gathered.size() > 0) {
      const int left = gathered.size();
      Id ids[kAtOnce] = {};
      CellSlab slabs[kAtOnce];
      VTKM_LITE_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        if (k < left) ids[k] = gathered.pop();
      }
      VTKM_LITE_UNROLL
      for (int k = 0; k < kAtOnce; ++k) slabs[k] = cells_[static_cast<std::uint32_t>(ids[k])];
      VTKM_LITE_UNROLL
      for (int k = 0; k < kAtOnce; ++k) {
        if (k < left && !slabs[k].excludes(point_, reach_)) kept[count++] = ids[k];
      }
    }
    return count;
  }

 private:
  const CellSlab* cells_;
  Vec3<float> point_;
  float reach_;
};

}  // namespace vtkm_lite::locators_detail

#pragma once

// The integer geometry of adaptive bins. A position is a fixed-point number: the index of its root
// bin, then 32 bits of fraction. Everything after that one conversion is exact, so building and
// searching agree on a point's bin at every level.

#include <cstdint>

#include "locators/detail/search/descent.hpp"

namespace vtkm_lite::locators_detail {

using Fixed = std::int64_t;

inline constexpr int kFractionBits = 32;
inline constexpr int kBinLevels = 6;
inline constexpr Id kMostRootsAlongAxis = 1 << 19;

struct FixedBox {
  Vec3<Fixed> low;
  Vec3<Fixed> high;
};

/// The map from the mesh's bounds to the root bins.
struct BinFrame {
  Vec3<double> origin;
  Vec3<double> scale;
  Vec3<double> last;  ///< The highest position, in root bins.
  Vec3<double> unit;  ///< The length of one fixed-point step.
  Vec3<Id> size;

  VTKM_LITE_HD static BinFrame over(const Box& bounds, const Vec3<Id>& size) {
    BinFrame frame{bounds.low, {}, {}, {}, size};
    for (int axis = 0; axis < 3; ++axis) {
      const double extent = bounds.high[axis] - bounds.low[axis];
      frame.scale[axis] = extent > 0 ? lesser(1e300, size[axis] / extent) : 0;
      frame.last[axis] = size[axis] - 0x1p-32;
      frame.unit[axis] = extent > 0 ? 0x1p-32 / frame.scale[axis] : 0;
    }
    return frame;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<Fixed> fixed(const Vec3<double>& point) const {
    Vec3<Fixed> result{};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double bins = clamped((point[axis] - origin[axis]) * scale[axis], 0.0, last[axis]);
      // Doubles from 2^20 to 2^21 are 2^-32 apart, so the sum's mantissa is the fixed-point number.
      // That avoids a slow conversion to an integer.
      result[axis] = static_cast<Fixed>(to_bits(bins + 0x1p20) - to_bits(0x1p20));
    }
    return result;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE FixedBox fixed(const Box& box) const {
    return {fixed(box.low), fixed(box.high)};
  }

  /// A world box that holds every position of the bounds that maps into `box`. docs/exactness.md
  /// derives the margins.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_NOINLINE Box world(const FixedBox& box) const {
    Box result{};
    for (int axis = 0; axis < 3; ++axis) {
      const double start = origin[axis];
      const double noise = 0x1p-51 * absolute(start);
      result.low[axis] = start + (static_cast<double>(box.low[axis] - 4) * unit[axis] - noise);
      result.high[axis] = start + (static_cast<double>(box.high[axis] + 4) * unit[axis] + noise);
    }
    return result;
  }
};

/// How a bin is subdivided, or zero if it is not. Bits 0 to 8 hold log2 of the number of children
/// along each axis, in three bits each. The rest hold the first child's index, counted from the end
/// of the roots and divided by `kAlignment`.
struct Split {
  static constexpr int kAlignment = 8;
  static constexpr std::uint32_t kMostChildren = kAlignment << 23;

  std::uint32_t word;

  VTKM_LITE_HD static Split of(const Vec3<int>& bits, std::uint32_t first) {
    return {static_cast<std::uint32_t>(bits.x | bits.y << 3 | bits.z << 6) | first / kAlignment
                                                                                 << 9};
  }
  [[nodiscard]] VTKM_LITE_HD int bits(int axis) const {
    return static_cast<int>((word >> (3 * axis)) & 7);
  }
  [[nodiscard]] VTKM_LITE_HD std::uint32_t first() const { return (word >> 9) * kAlignment; }
};

/// A bin's number, in a grid of `width` by `height` bins a layer whose numbers begin at `first`.
VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t bin_number(std::uint32_t first, Id width, Id height,
                                                       const Vec3<Id>& index) {
  return first + static_cast<std::uint32_t>(index.x + width * (index.y + height * index.z));
}

/// The roots, or the children of one bin.
struct BinGrid {
  std::uint32_t first;
  Vec3<Id> size;
  Vec3<int> shift;  ///< log2 of a bin's width in fixed-point steps.
  Vec3<Fixed> origin;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<Id> index_of(const Vec3<Fixed>& at) const {
    Vec3<Id> index{};
    VTKM_LITE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Fixed steps = (at[axis] - origin[axis]) >> shift[axis];
      index[axis] = static_cast<Id>(clamped<Fixed>(steps, 0, size[axis] - 1));
    }
    return index;
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE IndexRange range(const FixedBox& box) const {
    return {index_of(box.low), index_of(box.high)};
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE std::uint32_t bin(const Vec3<Id>& index) const {
    return bin_number(first, size.x, size.y, index);
  }

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<Fixed> corner(const Vec3<Id>& index) const {
    return origin + Vec3<Fixed>{Fixed{index.x} << shift.x, Fixed{index.y} << shift.y,
                                Fixed{index.z} << shift.z};
  }

  [[nodiscard]] VTKM_LITE_HD FixedBox box(const IndexRange& range) const {
    return {corner(range.low), corner(range.high + splat<Id>(1))};
  }

  [[nodiscard]] VTKM_LITE_HD BinGrid children(const Vec3<Id>& index, Split split,
                                              std::uint32_t roots) const {
    const Vec3<int> bits{split.bits(0), split.bits(1), split.bits(2)};
    return {roots + split.first(),
            {1 << bits.x, 1 << bits.y, 1 << bits.z},
            shift - bits,
            corner(index)};
  }
};

/// A box quantised to 32 slots along each axis of a bin, in six fields of five bits: the three low
/// sides, then 31 minus each high side. Storing the high sides reversed makes all six tests of
/// overlap the same comparison.
///
/// A low side of 0 is reserved for a box that begins before the bin, so slot 0 is stored as 1.
struct BoxCode {
  static constexpr int kBits = 5;
  static constexpr int kTop = 31;

  VTKM_LITE_HD static VTKM_LITE_INLINE std::uint32_t pack(int axis, int low, int high) {
    return static_cast<std::uint32_t>(low | (kTop - high) << (3 * kBits)) << (kBits * axis);
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE int slot(Fixed offset, int shift) {
    return static_cast<int>(clamped<Fixed>(offset >> (shift - kBits), 0, kTop));
  }

  /// One axis of what `meets` compares with, for a query from slot `low` to slot `high`.
  VTKM_LITE_HD static VTKM_LITE_INLINE std::uint32_t of_query(int axis, int low, int high) {
    return pack(axis, greater(1, high), low);
  }

  /// Six comparisons in one subtraction: the boxes meet if no field borrows from the next.
  VTKM_LITE_HD static VTKM_LITE_INLINE bool meets(std::uint32_t cell, std::uint32_t query) {
    return borrows(cell, query) == 0;
  }

  VTKM_LITE_HD static VTKM_LITE_INLINE std::uint32_t borrows(std::uint32_t cell,
                                                             std::uint32_t query) {
    return ((query - cell) ^ query ^ cell) & 0x42108420U;
  }

  VTKM_LITE_HD static int field(std::uint32_t code, int index) {
    return static_cast<int>(code >> (kBits * index)) & kTop;
  }

  VTKM_LITE_HD static FixedBox unpack(std::uint32_t code, const Vec3<Fixed>& corner,
                                      const Vec3<int>& shift) {
    FixedBox box{corner, corner};
    for (int axis = 0; axis < 3; ++axis) {
      const int low = field(code, axis);
      box.low[axis] += Fixed{low == 1 ? 0 : low} << (shift[axis] - kBits);
      box.high[axis] += Fixed{kTop + 1 - field(code, 3 + axis)} << (shift[axis] - kBits);
    }
    return box;
  }
};

}  // namespace vtkm_lite::locators_detail

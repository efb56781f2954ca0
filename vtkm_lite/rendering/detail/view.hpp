#pragma once

// All drawing happens in view space. Its origin is the camera's target, x is right, y is up, z is
// depth, and its unit is the size of a pixel at the target. Points are transformed to it in double,
// once a frame. Float is then enough at any scale and offset, and cells that share a point see
// exactly the same coordinates.

#include "locators/geometry.hpp"
#include "vtkm_lite/rendering/detail/platform.hpp"

namespace vtkm_lite::detail {

inline constexpr float kFar = std::numeric_limits<float>::infinity();

struct alignas(16) ViewPoint {
  float x;
  float y;
  float z;
  float scalar;

  [[nodiscard]] VTKM_LITE_HD Vec3<float> position() const { return {x, y, z}; }
};

/// A point projected along a ray, in a plane where the ray is at (0, 0).
struct Offset {
  float x;
  float y;
};

/// The line (x, y, 0) + depth * (slope_x, slope_y, 1).
struct Ray {
  float x;
  float y;
  float slope_x;
  float slope_y;

  /// Watertightness needs this to round identically wherever it is inlined, so it is never fused.
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Offset offset(const ViewPoint& point) const {
    return {(point.x - x) - rounded_product(slope_x, point.z),
            (point.y - y) - rounded_product(slope_y, point.z)};
  }

  [[nodiscard]] VTKM_LITE_HD Vec3<float> direction() const { return {slope_x, slope_y, 1}; }
};

template <class T>
struct Affine {
  Vec3<Vec3<T>> rows;
  Vec3<T> shift;

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> vector(const Vec3<T>& v) const {
    return {dot(rows.x, v), dot(rows.y, v), dot(rows.z, v)};
  }
  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Vec3<T> point(const Vec3<T>& p) const {
    return vector(p) + shift;
  }
};

/// Maps the world to an object's own coordinates, which are of order 1 and so fit a float.
struct LocalFrame {
  Vec3<double> origin;
  Vec3<Vec3<double>> rows;

  [[nodiscard]] VTKM_LITE_HD Vec3<double> operator()(const Vec3<double>& world) const {
    return Affine<double>{rows, {}}.vector(world - origin);
  }
};

/// The rays of one pass, which takes one sample of every pixel.
struct View {
  Id width;
  Id height;
  float left;     ///< The x of the first column's rays.
  float top;      ///< The y of the first row's rays.
  float spread;   ///< How much a pixel grows with each unit of depth. Zero for parallel rays.
  float nearest;  ///< The depth of the near plane.

  [[nodiscard]] VTKM_LITE_HD VTKM_LITE_INLINE Ray ray(Id column, Id row) const {
    const float x = left + static_cast<float>(column);
    const float y = top - static_cast<float>(row);
    return {x, y, rounded_product(x, spread), rounded_product(y, spread)};
  }

  [[nodiscard]] VTKM_LITE_HD float pixel_size(float depth) const { return 1 + spread * depth; }
};

/// A rectangle of pixels, numbered tile by tile so that neighbouring threads meet the same cells.
struct Window {
  Id first_column;
  Id first_row;
  Id tiles_across;
  Id tiles_down;

  static constexpr Id kTile = 8;

  [[nodiscard]] Id count() const { return tiles_across * tiles_down * kTile * kTile; }

  /// Gives the column and row of `index`. Returns false if they are outside the picture.
  VTKM_LITE_HD VTKM_LITE_INLINE bool pixel(Id index, const View& view, Id& column, Id& row) const {
    const auto place = static_cast<std::uint32_t>(index);
    const std::uint32_t tile = place / (kTile * kTile);
    const auto across = static_cast<std::uint32_t>(tiles_across);
    column = first_column + static_cast<Id>(tile % across * kTile + place % kTile);
    row = first_row + static_cast<Id>(tile / across * kTile + place / kTile % kTile);
    return column < view.width && row < view.height;
  }
};

}  // namespace vtkm_lite::detail

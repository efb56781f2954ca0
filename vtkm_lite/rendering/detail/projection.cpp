#include "vtkm_lite/rendering/detail/projection.hpp"

namespace vtkm_lite::detail {

Projection::Projection(const Camera& camera, Id width, Id height)
    : axes_(axes_of(camera)),
      target_(camera.target),
      width_(width),
      height_(height),
      unit_(2 * axes_.slope * axes_.distance / height),
      spread_(camera.parallel ? 0 : unit_ / axes_.distance) {}

LocalFrame Projection::to_view() const {
  const double scale = 1 / unit_;
  return {target_, {axes_.right * scale, axes_.up * scale, axes_.forward * scale}};
}

Affine<float> Projection::from_view(const LocalFrame& to) const {
  Affine<float> map{{}, vec_cast<float>(to(target_))};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3<double> row = to.rows[axis] * unit_;
    map.rows[axis] = vec_cast<float>(
        Vec3<double>{dot(row, axes_.right), dot(row, axes_.up), dot(row, axes_.forward)});
  }
  return map;
}

View Projection::view(int sample, int samples) const {
  // Hammersley points: a sample's row is its rank among all the samples' bit-reversed numbers.
  const auto reversed = [](int number) {
    int bits = 0;
    for (int bit = 0; bit < 8; ++bit) bits = bits << 1 | (number >> bit & 1);
    return bits;
  };
  int rank = 0;
  for (int other = 0; other < samples; ++other) rank += reversed(other) < reversed(sample) ? 1 : 0;
  const double x = (sample + 0.5) / samples;
  const double y = ((rank + samples / 4) % samples + 0.5) / samples;
  // The near plane. Much closer to the camera, float could not tell the rays apart.
  const double nearest = -axes_.distance / unit_ * (spread_ == 0 ? 1 : 1 - 1e-4);
  return {width_,
          height_,
          static_cast<float>(x - width_ / 2.0),
          static_cast<float>(height_ / 2.0 - y),
          static_cast<float>(spread_),
          static_cast<float>(nearest)};
}

Window Projection::window(const Box& box) const {
  if (is_empty(box)) return {};
  Box seen = empty_box();
  for (int corner = 0; corner < 8; ++corner) {
    Vec3<double> world = box.low;
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) != 0) world[axis] = box.high[axis];
    }
    const Vec3<double> p = to_view()(world);
    const double size = 1 + spread_ * p.z;
    const Vec3<double> pixel{width_ / 2.0 + p.x / size, height_ / 2.0 - p.y / size, 0};
    seen = size > 1e-3 && is_finite(pixel) ? merged(seen, pixel) : box_around({}, kInfinity);
  }
  const auto tiles = [](double pixels, Id most) {
    return static_cast<Id>(clamped<double>(pixels, 0, most + Window::kTile - 1)) / Window::kTile;
  };
  const Id left = tiles(seen.low.x - 1, width_);
  const Id top = tiles(seen.low.y - 1, height_);
  return {left * Window::kTile, top * Window::kTile,
          tiles(seen.high.x + Window::kTile + 1, width_) - left,
          tiles(seen.high.y + Window::kTile + 1, height_) - top};
}

std::pair<float, float> Projection::depths(const Box& box) const {
  const double middle = to_view()(box.low * 0.5 + box.high * 0.5).z;
  const double half = dot(absolute(to_view().rows.z), box.high * 0.5 - box.low * 0.5);
  return {static_cast<float>(middle - half), static_cast<float>(middle + half)};
}

}  // namespace vtkm_lite::detail

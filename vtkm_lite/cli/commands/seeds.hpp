#pragma once

// The seeds of the advect command: from a file, or on a line, a lattice or a sphere.

#include <cmath>
#include <functional>
#include <numbers>

#include "vtkm_lite/cli/invocation.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::cli {

class Seeds {
 public:
  /// Checks the options, and reads or makes all but a lattice, which needs the input.
  explicit Seeds(Invocation& call) : host_(Device::cpu(call.io().threads)) {
    const int sources = int{call.has("--seeds")} + int{call.has("--line")} +
                        int{call.has("--grid")} + int{call.has("--sphere")};
    if (sources != 1) {
      throw UsageError("advect needs exactly one of --seeds, --line, --grid and --sphere");
    }
    if (call.has("--seeds")) take_points(call.read_points("--seeds").mesh());
    if (call.has("--line")) place_on_line(call);
    if (call.has("--sphere")) place_on_sphere(call);
    if (call.has("--grid")) lattice_ = call.counts("--grid");
  }

  [[nodiscard]] double count() const {
    return lattice_ ? 1.0 * lattice_->x * lattice_->y * lattice_->z
                    : static_cast<double>(detail::as_points(triples_).size());
  }

  /// `bounds` gives those of the input, and is called only for a lattice.
  [[nodiscard]] Span<const Vec3<double>> points(const std::function<Box()>& bounds) {
    if (lattice_) take_points(detail::grid_over(bounds(), *std::exchange(lattice_, {})));
    return detail::as_points(triples_);
  }

 private:
  void take_points(const Mesh& mesh) {
    triples_ =
        detail::convert<double>(host_, detail::to_values(detail::explicit_points(host_, mesh)));
  }

  void generate(Id count, const std::function<Vec3<double>(Id)>& place) {
    std::vector<double> triples;
    triples.reserve(3 * static_cast<std::size_t>(count));
    for (Id i = 0; i < count; ++i) {
      const Vec3<double> point = place(i);
      triples.insert(triples.end(), {point.x, point.y, point.z});
    }
    triples_ = std::move(triples);
  }

  void place_on_line(const Invocation& call) {
    const Vec3<double> from = call.point("--line", 0);
    const Vec3<double> to = call.point("--line", 1);
    const Id count = call.count("--line", 2);
    generate(count, [&](Id i) {
      const double share = count == 1 ? 0 : static_cast<double>(i) / (count - 1);
      return Vec3<double>{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
                          std::lerp(from.z, to.z, share)};
    });
  }

  /// A Fibonacci spiral, whose points are evenly spread for any count.
  void place_on_sphere(const Invocation& call) {
    const Vec3<double> centre = call.point("--sphere", 0);
    const double radius = call.number("--sphere", 1);
    if (radius < 0) call.refuse("--sphere", "a radius of 0 or more", 1);
    const Id count = call.count("--sphere", 2);
    generate(count, [&](Id i) {
      const double z = 1 - (2.0 * i + 1) / count;
      const double angle = 2 * std::numbers::pi * i / std::numbers::phi;
      const double ring = std::sqrt(1 - z * z);
      return centre + Vec3<double>{ring * std::cos(angle), ring * std::sin(angle), z} * radius;
    });
  }

  Device host_;
  Array<double> triples_;
  std::optional<Vec3<Id>> lattice_;
};

}  // namespace vtkm_lite::cli

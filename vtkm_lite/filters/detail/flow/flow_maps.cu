#include "vtkm_lite/filters/detail/flow/flow_maps.hpp"

#include "locators/mesh_view.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::detail {
namespace {

struct ResetParticles {
  MeshView lattice;
  StepRules rules;
  Span<Particle> particles;

  VTKM_LITE_HD void operator()(Id i) const { particles[i] = rules.particle_at(lattice.point(i)); }
};

struct RestartParticles {
  double step;
  Span<Particle> particles;

  VTKM_LITE_HD void operator()(Id i) const {
    Particle& p = particles[i];
    if (p.status == ParticleStatus::limit_reached)
      p = {p.position, 0, 0, step, {}, 0, p.cell, kMoving};
  }
};

struct ComputeDisplacements {
  MeshView lattice;
  Span<const Particle> particles;
  Span<double> displacements;
  Span<std::uint8_t> valid;

  VTKM_LITE_HD void operator()(Id i) const {
    valid[i] = particles[i].status == ParticleStatus::limit_reached ? 1 : 0;
    const Point moved =
        valid[i] != 0 ? particles[i].position - lattice.point(i) : no_point<double>();
    for (int axis = 0; axis < 3; ++axis) {
      displacements[3 * static_cast<std::size_t>(i) + axis] = moved[axis];
    }
  }
};

/// The largest eigenvalue of the Cauchy-Green tensor, transpose(F) F, where F has these columns. It
/// solves the characteristic cubic in closed form.
VTKM_LITE_HD double largest_eigenvalue(const Vec3<Point>& columns) {
  const auto& [a, b, c] = columns;
  const double mean = (dot(a, a) + dot(b, b) + dot(c, c)) / 3;
  const Point x{dot(a, a) - mean, dot(a, b), dot(a, c)};
  const Point y{x.y, dot(b, b) - mean, dot(b, c)};
  const Point z{x.z, y.z, dot(c, c) - mean};
  const double spread = std::sqrt((dot(x, x) + dot(y, y) + dot(z, z)) / 6);
  if (spread == 0) return mean;
  const double scale = 1 / spread;
  const double cosine = dot(x * scale, cross(y * scale, z * scale)) / 2;
  return mean + 2 * spread * std::cos(std::acos(clamped(cosine, -1.0, 1.0)) / 3);
}

/// The gradient of the flow map is a central difference, or one-sided beside an invalid point or
/// the lattice's edge.
struct ComputeFtle {
  MeshView lattice;
  Span<const double> displacements;
  Span<const std::uint8_t> valid;
  double duration;
  Span<double> rates;

  [[nodiscard]] VTKM_LITE_HD Point displacement(Id point) const {
    const std::size_t at = 3 * static_cast<std::size_t>(point);
    return {displacements[at], displacements[at + 1], displacements[at + 2]};
  }

  VTKM_LITE_HD void operator()(Id i) const {
    rates[i] = no_point<double>().x;
    if (valid[i] == 0) return;
    const Vec3<Id> size = lattice.dimensions;
    const Vec3<Id> at = MeshView::unflatten(i, size);
    const Vec3<Id> strides{1, size.x, size.x * size.y};
    Vec3<Point> columns{};
    for (int axis = 0; axis < 3; ++axis) {
      if (size[axis] == 1 || lattice.frame.spacing[axis] == 0) continue;
      const Id stride = strides[axis];
      const Id low = at[axis] > 0 && valid[i - stride] != 0 ? i - stride : i;
      const Id high = at[axis] + 1 < size[axis] && valid[i + stride] != 0 ? i + stride : i;
      if (low == high) return;
      const Point apart = lattice.point(high) - lattice.point(low);
      columns[axis] = (apart + (displacement(high) - displacement(low))) * (1 / norm(apart));
    }
    const double stretch2 = largest_eigenvalue(columns);
    if (stretch2 > 0) rates[i] = std::log(stretch2) / (2 * duration);
  }
};

}  // namespace

void reset_to_lattice(const Device& device, const Mesh& lattice, const StepRules& rules,
                      Span<Particle> particles) {
  launch(device, "reset basis flows", lattice.point_count(),
         ResetParticles{view_of(lattice), rules, particles});
}

void restart_particles(const Device& device, const StepRules& rules, Span<Particle> particles) {
  launch(device, "restart particles", static_cast<Id>(particles.size()),
         RestartParticles{rules.step, particles});
}

DataSet flow_map(const Device& device, const Mesh& lattice, Span<const Particle> particles) {
  Buffer<double> displacements(device, 3 * particles.size());
  Buffer<std::uint8_t> valid(device, particles.size());
  launch(device, "measure basis flows", lattice.point_count(),
         ComputeDisplacements{view_of(lattice), particles, displacements.span(), valid.span()});
  device.synchronize();
  DataSet map(lattice);
  map.add({"displacement", Association::point, Array<double>(std::move(displacements)), 3});
  map.add({"valid", Association::point, Array<std::uint8_t>(std::move(valid))});
  return map;
}

Buffer<double> compute_ftle(const Device& device, const Mesh& lattice,
                            Span<const double> displacements, Span<const std::uint8_t> valid,
                            double duration) {
  Buffer<double> rates(device, valid.size());
  launch(device, "Lyapunov exponents", lattice.point_count(),
         ComputeFtle{view_of(lattice), displacements, valid, duration, rates.span()});
  device.synchronize();
  return rates;
}

}  // namespace vtkm_lite::detail

#include "vtkm_lite/filters/detail/flow/seeds.hpp"

#include "locators/cell_locator_view.hpp"
#include "virtuals/resumable.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::size_t kManySeeds = 1 << 13;

VTKM_LITE_HD VTKM_LITE_INLINE Particle located_in(Id cell, Particle seed) {
  seed.cell = cell;
  seed.status = cell >= 0 ? kMoving : ParticleStatus::started_outside;
  return seed;
}

struct PlaceSeeds {
  static constexpr Id kGrain = 4096;

  StepRules rules;
  Span<const Point> seeds;
  Particles particles;
  Span<const Hit<double>> hits{};  ///< Empty if the particles are yet to be located.

  VTKM_LITE_HD void operator()(Id i) const {
    const Particle seed = rules.particle_at(seeds[i]);
    particles.store_with_watch(i, hits.empty() ? seed : located_in(hits[i].cell, seed), rules);
  }
};

template <Shapes kShapes>
struct LocateSeeds {
  static constexpr int kBlockSize = 128;
  static constexpr int kMinBlocks = kShapes == Shapes::tetrahedra ? 6 : 4;

  CellLocatorView<kShapes> cells;
  StepRules rules;
  Span<const Point> seeds;
  Particles particles;

  VTKM_LITE_HD void operator()(Id i) const {
    const Particle seed = rules.particle_at(seeds[i]);
    particles.store_with_watch(i, located_in(cells.find(seed.position).cell, seed), rules);
  }
};

template <Shapes kShapes>
bool locate_among(const CellLocator& locator, const StepRules& rules, Span<const Point> seeds,
                  const Particles& particles) {
  if (!view_fits(locator.mesh(), kShapes)) return false;
  launch(locator.device(), "locate seeds", particles.size(),
         LocateSeeds<kShapes>{locator.view<kShapes>(), rules, seeds, particles});
  return true;
}

/// A batch sorts scattered seeds, and has shortcuts for those on nodes and faces. But it takes more
/// launches than a view does, and memory for its hits.
bool locate_as_batch(const CellLocator& locator, const StepRules& rules, Span<const Point> seeds,
                     const Particles& particles) {
  const Device& device = locator.device();
  if (seeds.size() < kManySeeds || locator.kind() != LocatorKind::bins || device.is_recording() ||
      !view_fits(locator.mesh(), Shapes::linear_solids)) {
    return false;
  }
  Buffer<Hit<double>> hits;
  try {
    hits = Buffer<Hit<double>>(device, seeds.size());
  } catch (const OutOfMemory&) {
    return false;
  }
  locator.find(seeds, hits.span());
  launch(device, "place seeds", particles.size(), PlaceSeeds{rules, seeds, particles, hits.span()});
  return true;
}

}  // namespace

Buffer<Particle> particles_at(const Device& device, const StepRules& rules,
                              Span<const Point> seeds) {
  Buffer<Particle> particles(device, checked_id(seeds.size(), "seeds"));
  const Array<Point> resident = Array<Point>(seeds).on(device);
  place_seeds(device, rules, resident.span(), {particles.span()});
  return particles;
}

void place_seeds(const Device& device, const StepRules& rules, Span<const Point> seeds,
                 const Particles& particles) {
  launch(device, "place seeds", particles.size(), PlaceSeeds{rules, seeds, particles});
}

bool locate_seeds(const CellLocator& locator, const StepRules& rules, Span<const Point> seeds,
                  const Particles& particles) {
  if (locate_as_batch(locator, rules, seeds, particles)) return true;
  // The general stepper can pause between seeds, and these kernels cannot.
  if (seeds.size() >= kManySeeds && has_watchdog(locator.device())) return false;
  return locate_among<Shapes::tetrahedra>(locator, rules, seeds, particles) ||
         locate_among<Shapes::hexahedra>(locator, rules, seeds, particles) ||
         locate_among<Shapes::linear_solids>(locator, rules, seeds, particles);
}

}  // namespace vtkm_lite::detail

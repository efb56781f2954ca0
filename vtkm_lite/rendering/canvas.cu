// Draws a frame. For each sample it traces surfaces, rasterises lines, and blends volumes on top.

#include "vtkm_lite/rendering/canvas.hpp"

#include <new>
#include <string>
#include <variant>

#include "virtuals/launch.hpp"
#include "vtkm_lite/rendering/detail/actor_data.hpp"
#include "vtkm_lite/rendering/detail/color/colors.hpp"
#include "vtkm_lite/rendering/detail/image_checks.hpp"
#include "vtkm_lite/rendering/detail/projection.hpp"
#include "vtkm_lite/rendering/detail/surface/stroke_kernel.hpp"
#include "vtkm_lite/rendering/detail/surface/surface_kernels.hpp"
#include "vtkm_lite/rendering/detail/surface/trace_tiles.hpp"
#include "vtkm_lite/rendering/detail/volume/volume_kernels.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// An opaque actor, as one camera sees it.
struct SurfaceInView {
  const ActorData* actor;
  const SurfaceParts* parts;
  FacetTree tree;
  Window window;
  std::pair<float, float> depths;
};

/// The actors in view space, prepared once for all the samples of a frame.
struct Scene {
  std::vector<SurfaceInView> surfaces;
  std::vector<std::variant<OneVolume<GridWalk>, OneVolume<CellWalk>>> volumes;
  Box volume_bounds = empty_box();
  bool has_strokes = false;
  float line_reach = 0;

  void add(const ActorData& actor, const SurfaceParts& parts, const Projection& projection,
           Span<const ViewPoint> points) {
    surfaces.push_back({&actor, &parts, tree_of(parts.bvh, projection, points),
                        projection.window(actor.bounds), projection.depths(actor.bounds)});
    if (parts.lines.empty() && parts.edges.empty()) return;
    has_strokes = true;
    line_reach = greater(line_reach, static_cast<float>(actor.style.line_width / 2));
  }

  void add(const ActorData& actor, const CellParts& parts, const Projection& projection,
           Span<const ViewPoint> points) {
    const Span<const float> of_cells =
        parts.scalars.on_points ? Span<const float>() : parts.scalars.values.span();
    add_volume<CellWalk>(
        actor, projection,
        {view_of(parts.mesh), parts.neighbors->view(), tree_of(parts.boundary, projection, points),
         parts.entries.span(), of_cells});
  }

  void add(const ActorData& actor, const GridParts& parts, const Projection& projection) {
    GridVolume grid{projection.from_view(parts.frame),
                    {},
                    {},
                    parts.scalars.values.span(),
                    parts.scalars.on_points,
                    parts.ghosts.empty() ? nullptr : parts.ghosts.data()};
    for (int axis = 0; axis < 3; ++axis) {
      grid.planes[axis] = parts.planes[axis].data();
      grid.cells[axis] = static_cast<Id>(parts.planes[axis].size() - 1);
    }
    add_volume<GridWalk>(actor, projection, grid);
  }

 private:
  static FacetTree tree_of(const FacetBvh& bvh, const Projection& projection,
                           Span<const ViewPoint> points) {
    const Affine<float> from_view = projection.from_view(bvh.frame);
    const View view = projection.view(0, 1);
    const float reach = max_norm(from_view.rows.x) * (absolute(view.left) + absolute(view.top));
    return {bvh.nodes.span(), bvh.facets.span(), bvh.polygon_ids.span(),
            points,           from_view,         2e-6F * (1 + max_norm(from_view.shift) + reach)};
  }

  template <class Walk>
  void add_volume(const ActorData& actor, const Projection& projection,
                  const typename Walk::Volume& volume) {
    if (volumes.size() == kMostVolumes)
      throw Error("a picture holds at most " + std::to_string(kMostVolumes) + " volumes");
    const double unit = lesser(1e20, projection.unit() / actor.medium_length);
    volumes.emplace_back(OneVolume<Walk>{volume, {actor.medium.span(), static_cast<float>(unit)}});
    volume_bounds = merged(volume_bounds, actor.bounds);
  }
};

/// Constructs the variant on the device that will visit it, as the host's layout of it may differ.
template <class Volume>
struct ConstructVolume {
  AnyVolume* place;
  Volume volume;

  VTKM_LITE_HD void operator()(Id) const { ::new (static_cast<void*>(place)) AnyVolume(volume); }
};

/// The first `size` elements of a buffer, which grows if it must.
template <class T>
Span<T> reserve(const Device& device, Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer = Buffer<T>(device, size);
  return buffer.span().subspan(0, size);
}

class Renderer {
 public:
  Renderer(const Device& device, Id width, Id height, const CanvasOptions& options)
      : device_(device), width_(width), height_(height), options_(options) {
    check_size(width, height);
    check_color(options.background, "the background");
    if (options.samples < 1 || options.samples > kMostSamples) {
      throw Error("a pixel takes from 1 to " + std::to_string(kMostSamples) + " samples, not " +
                  std::to_string(options.samples));
    }
    const auto pixels = static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    colors_ = Buffer<PackedColor>(device, pixels);
    depths_ = Buffer<float>(device, pixels);
    if (options.samples > 1) sums_ = Buffer<std::uint64_t>(device, pixels);
  }

  void draw(const Camera& camera, const std::vector<const ActorData*>& actors) {
    const Projection projection(camera, width_, height_);
    const Scene scene = scene_of(actors, projection);
    projection_ = projection;
    Layers layers{colors_.span(), depths_.span(), {}, {}};
    if (scene.has_strokes) {
      layers.line_limits = reserve(device_, line_limits_, colors_.size());
      layers.fragments = reserve(device_, fragments_, colors_.size());
    }
    if (scene.volumes.size() > 1) construct_volumes(scene);

    const Color& back = options_.background;
    const float opacity = 255 * back.opacity;
    const PackedColor background =
        pack_color(Vec3<float>{back.red, back.green, back.blue} * opacity, opacity);
    const int samples = actors.empty() ? 1 : options_.samples;
    for (int sample = 0; sample < samples; ++sample) {
      const View view = projection.view(sample, samples);
      launch(device_, "clear the canvas", pixels(), ClearLayers{layers, background});
      draw_opaque(scene, view, layers);
      blend_volumes(scene, view, layers);
      if (samples > 1 || back.opacity < 1) {
        launch(device_, "add a sample", pixels(),
               AddSample{layers.colors, sums_.span(), sample, samples});
      }
    }
  }

  [[nodiscard]] Image image() const {
    Image result{width_, height_, std::vector<Pixel>(colors_.size())};
    static_assert(sizeof(Pixel) == sizeof(PackedColor) &&
                  std::endian::native == std::endian::little);
    copy<PackedColor>(device_, colors_.span(),
                      {reinterpret_cast<PackedColor*>(result.pixels.data()), colors_.size()});
    device_.synchronize();
    return result;
  }

  [[nodiscard]] std::vector<double> depths() const {
    std::vector<double> distances;
    distances.reserve(depths_.size());
    for (const float depth : depths_.to_host()) distances.push_back(projection_.from_camera(depth));
    return distances;
  }

 private:
  [[nodiscard]] Id pixels() const { return width_ * height_; }

  Scene scene_of(const std::vector<const ActorData*>& actors, const Projection& projection) {
    if (projected_.size() < actors.size()) projected_.resize(actors.size());
    Scene scene;
    for (std::size_t i = 0; i < actors.size(); ++i) {
      const ActorData& actor = *actors[i];
      const bool on_gpu =
          actor.device.kind() == DeviceKind::cuda || device_.kind() == DeviceKind::cuda;
      if (on_gpu && !(actor.device == device_))
        throw Error("an actor must be made on the canvas's own Device, or on a copy of it");
      const auto project = [&](const Array<Vec3<double>>& points, Span<const float> scalars) {
        const Span<ViewPoint> projected = reserve(device_, projected_[i], points.size());
        launch(device_, "project points", static_cast<Id>(points.size()),
               ProjectPoints{projection.to_view(), points.span(), scalars, projected});
        return projected;
      };
      if (const auto* surface = std::get_if<SurfaceParts>(&actor.parts)) {
        scene.add(actor, *surface, projection,
                  project(surface->points, surface->point_scalars.span()));
      } else if (const auto* cells = std::get_if<CellParts>(&actor.parts)) {
        const Scalars& scalars = cells->scalars;
        scene.add(actor, *cells, projection,
                  project(cells->points,
                          scalars.on_points ? scalars.values.span() : Span<const float>()));
      } else {
        scene.add(actor, std::get<GridParts>(actor.parts), projection);
      }
    }
    return scene;
  }

  void construct_volumes(const Scene& scene) {
    AnyVolume* place = reserve(device_, volumes_, scene.volumes.size()).data();
    const auto construct = [&]<class Volume>(const Volume& volume) {
      launch(device_, "construct a volume", 1, ConstructVolume<Volume>{place++, volume});
    };
    for (const auto& volume : scene.volumes) std::visit(construct, volume);
  }

  /// Wireframes come last, because their faces must hide their edges but not other actors' lines.
  void draw_opaque(const Scene& scene, const View& view, const Layers& layers) {
    for (const bool wireframes : {false, true}) {
      for (const SurfaceInView& surface : scene.surfaces) {
        const Mapper mapper = surface.actor->style.mapper;
        if ((mapper == Mapper::wireframe) != wireframes || surface.tree.nodes.empty()) continue;
        if (wireframes && !scene.has_strokes) continue;
        const TraceSurface trace{view,
                                 surface.window,
                                 surface.tree,
                                 surface.parts->facet_scalars.span(),
                                 {surface.actor->palette.span()},
                                 mapper == Mapper::quads || wireframes,
                                 wireframes,
                                 scene.line_reach,
                                 layers};
        if (trace_in_tiles(device_, trace, surface.depths.first, surface.depths.second)) continue;
        launch(device_, "trace a surface", surface.window.count(), trace);
      }
      for (const SurfaceInView& surface : scene.surfaces) {
        const Array<Stroke>& strokes = wireframes ? surface.parts->edges : surface.parts->lines;
        if (strokes.empty()) continue;
        const Style& style = surface.actor->style;
        launch(device_, "draw lines", static_cast<Id>(strokes.size()),
               DrawStrokes{view,
                           strokes.span(),
                           surface.tree.points,
                           !surface.parts->point_scalars.empty(),
                           {surface.actor->palette.span()},
                           static_cast<float>(style.line_width / 2),
                           static_cast<float>(style.point_size / 2),
                           layers});
      }
    }
    if (scene.has_strokes) launch(device_, "merge lines", pixels(), MergeLineFragments{layers});
  }

  void blend_volumes(const Scene& scene, const View& view, const Layers& layers) {
    const Window window = projection_.window(scene.volume_bounds);
    const auto blend = [&]<class Volumes>(const Volumes& volumes) {
      launch(device_, "blend volumes", window.count(),
             BlendVolumes<Volumes>{view, window, volumes, layers});
    };
    if (scene.volumes.size() > 1) {
      blend(SeveralVolumes{volumes_.span().subspan(0, scene.volumes.size())});
    } else if (!scene.volumes.empty()) {
      std::visit(blend, scene.volumes[0]);
    }
  }

  Device device_;
  Id width_;
  Id height_;
  CanvasOptions options_;
  Projection projection_{Camera(), 1, 1};
  Buffer<PackedColor> colors_;
  Buffer<float> depths_;
  Buffer<std::uint64_t> sums_;
  Buffer<float> line_limits_;
  Buffer<std::uint64_t> fragments_;
  Buffer<AnyVolume> volumes_;
  std::vector<Buffer<ViewPoint>> projected_;  ///< For each actor.
};

}  // namespace
}  // namespace detail

struct Canvas::State {
  detail::Renderer renderer;
};

Canvas::Canvas(const Device& device, Id width, Id height, const CanvasOptions& options)
    : state_(std::make_unique<State>(State{{device, width, height, options}})) {
  draw({}, {});
}

Canvas::Canvas(Canvas&&) noexcept = default;
Canvas& Canvas::operator=(Canvas&&) noexcept = default;
Canvas::~Canvas() = default;

void Canvas::draw(const Camera& camera, const std::vector<Actor>& actors) {
  std::vector<const detail::ActorData*> prepared;
  for (const Actor& actor : actors) prepared.push_back(actor.data_.get());
  state_->renderer.draw(camera, prepared);
}

Image Canvas::image() const { return state_->renderer.image(); }

std::vector<double> Canvas::depths() const { return state_->renderer.depths(); }

}  // namespace vtkm_lite

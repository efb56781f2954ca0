// vtkm_lite's side of the flow, topology and rendering cases.

#include <optional>

#include "benchmarks/locators/on_device.hpp"
#include "benchmarks/vtkm_lite/tracing.hpp"
#include "vtkm_lite/filters/external_faces.hpp"
#include "vtkm_lite/filters/regions.hpp"
#include "vtkm_lite/rendering/canvas.hpp"

namespace vtkm_lite::benchmarks {
namespace {

using harness::Timer;

Vec3<double> to_vector(const harness::Place& p) { return {p[0], p[1], p[2]}; }

Style style_of(const harness::Scene& scene) {
  Style style{.field = "field", .colors = {{{0, {0, 0.5F, 1}}, {1, {1, 0.5F, 0}}}}};
  style.range = ValueRange{0, 1};
  if (scene.volume) {
    style.mapper = Mapper::volume;
    style.colors.opacities = {{0, 0.63}, {1, 0.63}};
    style.opacity_distance = 1;
  }
  return style;
}

class Pipeline : public harness::Contender {
 public:
  explicit Pipeline(const Device& device) : device_(device) {}

  [[nodiscard]] std::string description() const override {
    return "vtkm_lite, " + device_.description();
  }

  void advect(const harness::Mesh& mesh, const harness::Flow& flow, Timer& time,
              harness::Values<harness::Point>& ends) override {
    TracedFlow(device_, mesh, flow, ends).to_ends({.step = flow.step, .steps = flow.steps}, time);
  }

  double advect_as(harness::Tracing tracing, const harness::Mesh& mesh, const harness::Flow& flow,
                   Timer& time, harness::Values<harness::Point>& ends) override {
    using harness::Tracing;
    TracedFlow traced(device_, mesh, flow, ends);
    switch (tracing) {
      case Tracing::euler:
        return traced.to_ends(
                   {.step = flow.step, .steps = flow.steps, .integrator = Integrator::euler},
                   time) /
               4;
      case Tracing::rk45:
        // It takes six velocities a step, and its longest step is a hundred times its first.
        return 1.5 * traced.to_ends({.step = flow.step / 100,
                                     .duration = flow.step * flow.steps,
                                     .integrator = Integrator::rk45},
                                    time);
      case Tracing::pathlines: return traced.as_pathlines(time);
      case Tracing::mixed:
        if (mesh.corners != 8 || mesh.structure != harness::Structure::unstructured) return 0;
        traced.mix_cells(mesh);
        return traced.to_ends({.step = flow.step, .steps = flow.steps}, time);
      case Tracing::cells:
        if (mesh.structure != harness::Structure::unstructured) return 0;
        traced.average_over_cells(mesh);
        [[fallthrough]];
      case Tracing::one_step: return traced.to_ends({.step = flow.step, .steps = flow.steps}, time);
      default: return traced.as_lines(tracing == Tracing::host_lines, time);
    }
  }

  std::size_t external_faces(const harness::Mesh& mesh, Timer& time) override {
    const DataSet data(on_device(device_, mesh));
    DataSet faces;
    time_on(device_, time, [&] { faces = vtkm_lite::external_faces(device_, data); });
    return faces.mesh().cell_count();
  }

  std::size_t regions(const harness::Mesh& mesh, harness::Through through, Timer& time) override {
    const DataSet data(on_device(device_, mesh));
    const RegionOptions options{through == harness::Through::points ? Through::points
                                                                    : Through::edges};
    std::size_t count = 0;
    time_on(device_, time,
            [&] { count = vtkm_lite::regions(device_, data, options).sizes.size(); });
    return count;
  }

  void draw(const harness::Mesh& mesh, const harness::Scene& scene, Timer& first, Timer& next,
            harness::Values<std::uint8_t>& drawn) override {
    DataSet data(on_device(device_, mesh));
    data.add(
        {"field", Association::point, Array<float>(Span<const float>(scene.field)).on(device_)});
    const Camera camera{
        to_vector(scene.eye), to_vector(scene.target), {0, 0, 1}, scene.vertical_degrees};
    Canvas canvas(device_, scene.width, scene.height, {.background = {0, 0, 0}});
    std::vector<Actor> actors;
    const auto set_up_and_draw = [&] {
      actors.emplace_back(device_, data, style_of(scene));
      canvas.draw(camera, actors);
    };
    time_on(device_, first, set_up_and_draw, [&] { actors.clear(); });
    time_on(device_, next, [&] { canvas.draw(camera, actors); });
    const Image image = canvas.image();
    harness::generate(drawn, drawn.size(), [&](std::size_t i) {
      const std::size_t row = scene.height - 1 - i / scene.width;
      const Pixel& pixel = image.pixels[row * scene.width + i % scene.width];
      return pixel.red + pixel.green + pixel.blue > 0;
    });
  }

 private:
  Device device_;
};

std::unique_ptr<harness::Contender> make(const std::string& device, int threads) {
  return std::make_unique<Pipeline>(make_device(device, threads));
}

}  // namespace
}  // namespace vtkm_lite::benchmarks

int main(int argc, char** argv) {
  return harness::run(argc, argv, vtkm_lite::benchmarks::make,
                      "advect:uniform advect:tet advect:hex faces:tet faces:hex regions:slabs "
                      "surface:tet surface:hex volume:tet:64 volume:hex:64");
}

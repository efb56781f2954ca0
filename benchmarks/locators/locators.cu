// vtkm_lite's side of the locator cases, through the public batch calls.

#include <cmath>
#include <optional>

#include "benchmarks/locators/on_device.hpp"
#include "benchmarks/locators/proximity.hpp"
#include "benchmarks/locators/shapes.hpp"
#include "locators/cell_locator_view.hpp"
#include "locators/point_locator.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite::benchmarks {

using harness::Form;
using harness::Found;
using harness::Point;
using harness::Timer;
using harness::Values;

/// The memory traffic that no locator can avoid.
struct CopyQueries {
  const Vec3<float>* points;
  Hit<float>* hits;

  VTKM_LITE_HD void operator()(Id i) const { hits[i] = {i, points[i]}; }
};

template <class View>
struct FindInKernel {
  View cells;
  const Vec3<float>* points;
  Hit<float>* hits;

  VTKM_LITE_HD void operator()(Id i) const { hits[i] = cells.find(points[i]); }
};

namespace {

LocatorKind kind_named(const std::string& name) {
  if (name == "auto") return LocatorKind::automatic;
  if (name == "bins") return LocatorKind::bins;
  if (name == "bih") return LocatorKind::bih;
  throw Error("the locator is auto, bins or bih, not '" + name + "'");
}

template <class Base, class Locator, class... Options>
class Built : public Base {
 public:
  Built(const Device& device, const Mesh& mesh, const Options&... options)
      : device_(device),
        mesh_(mesh),
        build_([=, this] { locator_.emplace(device, mesh, options...); }) {}

  void build(Timer& time) override {
    time_on(device_, time, build_, [&] { locator_.reset(); });
  }
  void rebuild(Timer& time) override {
    time_on(device_, time, [&] { locator_->rebuild(mesh_); });
  }
  [[nodiscard]] std::size_t bytes() const override { return locator_->size_bytes(); }

 protected:
  Device device_;
  Mesh mesh_;
  std::optional<Locator> locator_;

 private:
  std::function<void()> build_;
};

class OurCells : public Built<harness::CellSearch, CellLocator, LocatorOptions> {
 public:
  using Built::Built;

  void find(const Values<Point>& queries, Timer& time, Values<Found>& answers) override {
    const Buffer<Vec3<float>> points(device_, as_vectors(queries));
    Buffer<Hit<float>> hits(device_, as_hits(answers));
    time_on(device_, time, [&] { locator_->find(points.span(), hits.span()); });
    copy<Hit<float>>(device_, hits.span(), as_hits(answers));
    device_.synchronize();
  }

  void find_as(Form form, const Values<Point>& queries, Timer& time,
               Values<Found>& answers) override {
    if (form == Form::doubles) {
      find_doubles(queries, time, answers);
    } else if (form == Form::copy_only) {
      const Buffer<Vec3<float>> points(device_, as_vectors(queries));
      Buffer<Hit<float>> hits(device_, queries.size());
      const CopyQueries kernel{points.data(), hits.data()};
      time_on(device_, time,
              [&] { launch(device_, "copy", static_cast<Id>(hits.size()), kernel); });
    } else if (form == Form::narrow_view) {
      find_in_kernel(locator_->view<Shapes::tetrahedra, float>(), queries, time, answers);
    } else if (form == Form::general_view) {
      find_in_kernel(locator_->view(), queries, time, answers);
    } else if (form == Form::host && device_.kind() == DeviceKind::cuda) {
      time_on(device_, time, [&] { locator_->find(as_vectors(queries), as_hits(answers)); });
    } else if (form == Form::host_field && device_.kind() == DeviceKind::cuda) {
      sample_on_host(queries, time, as_hits(answers), answers);
    } else if (form == Form::kept_hits && device_.kind() == DeviceKind::cuda) {
      Buffer<Hit<float>> hits(device_, queries.size());
      sample_on_host(queries, time, hits.span(), answers);
    }
  }

 private:
  static Span<Hit<float>> as_hits(Values<Found>& answers) {
    static_assert(sizeof(Found) == sizeof(Hit<float>));
    return {reinterpret_cast<Hit<float>*>(answers.data()), answers.size()};
  }

  template <class View>
  void find_in_kernel(View view, const Values<Point>& queries, Timer& time,
                      Values<Found>& answers) {
    const Buffer<Vec3<float>> points(device_, as_vectors(queries));
    Buffer<Hit<float>> hits(device_, queries.size());
    const FindInKernel<View> kernel{view, points.data(), hits.data()};
    time_on(device_, time, [&] { launch(device_, "find", static_cast<Id>(hits.size()), kernel); });
    copy<Hit<float>>(device_, hits.span(), as_hits(answers));
    device_.synchronize();
  }

  /// The field is x. An answer whose value is not is made a miss, for the harness to count.
  void sample_on_host(const Values<Point>& queries, Timer& time, Span<Hit<float>> hits,
                      Values<Found>& answers) {
    const Mesh mesh = mesh_.on(Device::cpu());
    std::vector<float> field(mesh.point_count());
    for (Id i = 0; i < mesh.point_count(); ++i) field[i] = static_cast<float>(mesh.point(i).x);
    std::vector<float> values(queries.size());
    time_on(device_, time, [&] {
      locator_->find(as_vectors(queries), hits);
      locator_->interpolate(hits, field, 1, values);
    });
    if (hits.data() != as_hits(answers).data()) copy<Hit<float>>(device_, hits, as_hits(answers));
    device_.synchronize();
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!(std::abs(values[i] - queries[i][0]) < 1e-5F)) answers[i].cell = -1;
    }
  }

  void find_doubles(const Values<Point>& queries, Timer& time, Values<Found>& answers) {
    Values<Vec3<double>> wide;
    // The factor moves each query off the floats, so that it needs its doubles.
    harness::generate(wide, queries.size(), [&](std::size_t i) {
      return vec_cast<double>(as_vectors(queries)[i]) * (1 - 0x1p-40);
    });
    const Buffer<Vec3<double>> points(device_, wide);
    Buffer<Hit<double>> hits(device_, queries.size());
    time_on(device_, time, [&] { locator_->find(points.span(), hits.span()); });
    Values<Hit<double>> found;
    harness::generate(found, hits.size(), [](std::size_t) { return Hit<double>{}; });
    copy(device_, hits, found);
    device_.synchronize();
    harness::generate(answers, found.size(), [&](std::size_t i) {
      const Vec3<double>& p = found[i].parametric;
      return Found{found[i].cell, harness::narrow({p.x, p.y, p.z})};
    });
  }
};

class OurPoints : public Built<harness::PointSearch, PointLocator> {
 public:
  using Built::Built;

  void nearest(const Values<Point>& queries, Timer& time, Values<Id>& answers) override {
    const Buffer<Vec3<float>> points(device_, as_vectors(queries));
    Buffer<Neighbor> neighbors(device_, queries.size());
    time_on(device_, time, [&] { locator_->nearest(points.span(), neighbors.span()); });
    const std::vector<Neighbor> found = neighbors.to_host();
    for (std::size_t i = 0; i < found.size(); ++i) answers[i] = found[i].point;
  }
};

class Locators : public harness::Contender {
 public:
  explicit Locators(const Device& device) : device_(device) {}

  [[nodiscard]] std::string description() const override {
    return "vtkm_lite, " + device_.description();
  }
  [[nodiscard]] std::vector<std::string> cell_locators(const harness::Mesh&) const override {
    return {"auto"};
  }
  [[nodiscard]] std::vector<std::string> point_locators(bool) const override { return {"auto"}; }

  std::unique_ptr<harness::CellSearch> cell_search(const harness::Mesh& mesh,
                                                   const std::string& kind) override {
    return std::make_unique<OurCells>(device_, on_device(device_, mesh),
                                      LocatorOptions{kind_named(kind)});
  }

  std::unique_ptr<harness::Probe> probe(const harness::ShapedMesh& mesh,
                                        const std::string&) override {
    return std::make_unique<OurProbe>(device_, mesh);
  }

  std::unique_ptr<harness::PointSearch> point_search(const Values<Point>& points,
                                                     const std::string&) override {
    const Mesh cloud = Mesh::unstructured({as_floats(points)}, Cells{});
    return std::make_unique<OurPoints>(device_, cloud.on(device_));
  }

  std::unique_ptr<harness::ProximitySearch> proximity_search(
      const harness::Surface& surface) override {
    return make_proximity_search(device_, surface);
  }

 private:
  Device device_;
};

std::unique_ptr<harness::Contender> make(const std::string& device, int threads) {
  return std::make_unique<Locators>(make_device(device, threads));
}

}  // namespace
}  // namespace vtkm_lite::benchmarks

int main(int argc, char** argv) {
  return harness::run(argc, argv, vtkm_lite::benchmarks::make,
                      "cells:tet cells:hex cells:graded cells:uniform cells:rectilinear "
                      "points:even points:clustered triangles:torus cloud:even cloud:torus");
}

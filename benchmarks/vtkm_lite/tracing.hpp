#pragma once

// The ways of tracing particles that are measured beside RK4's ends.

#include <cmath>

#include "benchmarks/locators/on_device.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/filters/lagrangian.hpp"

namespace vtkm_lite::benchmarks {

/// One flow of the harness on a device. Each measure fills `ends`, and returns its count of steps.
class TracedFlow {
 public:
  TracedFlow(const Device& device, const harness::Mesh& mesh, const harness::Flow& flow,
             harness::Values<harness::Point>& ends)
      : device_(device), flow_(flow), ends_(ends), data_(on_device(device, mesh)) {
    data_.add({"v", Association::point, as_floats(flow.velocity).on(device), 3});
    std::vector<Vec3<double>> wide;
    wide.reserve(flow.seeds.size());
    for (const harness::Point& seed : flow.seeds) wide.push_back({seed[0], seed[1], seed[2]});
    seeds_ = Buffer<Vec3<double>>(device, wide);
  }

  double to_ends(const AdvectOptions& options, harness::Timer& time) {
    const Advector advector(CellLocator(device_, data_.mesh()), data_.field("v"), options);
    Buffer<ParticleEnd> moved(device_, seeds_.size());
    time_on(device_, time, [&] { advector.advect(seeds_.span(), moved.span()); });
    double steps = 0;
    std::size_t i = 0;
    for (const ParticleEnd& end : moved.to_host()) {
      set_end(i++, end.position);
      steps += end.steps;
    }
    return steps;
  }

  double as_lines(bool to_host, harness::Timer& time) {
    std::vector<float> first;
    first.reserve(flow_.velocity.size());
    for (const harness::Point& velocity : flow_.velocity) first.push_back(velocity[0]);
    const std::vector<Field> fields{
        {"u", Association::point, Array<float>(std::move(first)).on(device_)}};
    const Advector advector(CellLocator(device_, data_.mesh()), data_.field("v"),
                            {.step = flow_.step, .steps = flow_.steps});
    const Device host = internal::host_of(device_);
    DataSet lines;
    const auto trace = [&] {
      lines = advector.lines(seeds_.span(), fields).on(to_host ? host : device_);
    };
    time_on(device_, time, trace, [&] { lines = {}; });
    const Mesh mesh = lines.mesh().on(host);
    for (Id i = 0; i < mesh.cell_count(); ++i)
      set_end(i, mesh.point((i + 1) * (flow_.steps + 1) - 1));
    return mesh.point_count() - mesh.cell_count();
  }

  /// The Lagrangian filter keeps its locator from one time step to the next. Its seeds are a
  /// lattice, as the flow's must be.
  double as_pathlines(harness::Timer& time) {
    const auto side = static_cast<Id>(std::lround(std::cbrt(flow_.seeds.size())));
    const double low = flow_.seeds.front()[0];
    const double spacing = (flow_.seeds.back()[0] - low) / (side - 1);
    const Mesh lattice =
        Mesh::image({side, side, side}, {{low, low, low}, {spacing, spacing, spacing}});
    LagrangianFilter filter(device_, lattice, {.velocity = "v", .step = flow_.step});
    double now = 0;
    std::optional<BasisFlow> basis = filter.feed(data_, now);
    time_on(device_, time,
            [&] { basis = filter.feed(data_, now += flow_.steps * double{flow_.step}); });
    const std::vector<double> moves = to_doubles(basis.value().map.field("displacement").values);
    for (std::size_t i = 0; i < ends_.size(); ++i) {
      set_end(i, lattice.point(static_cast<Id>(i)) +
                     Vec3<double>{moves[3 * i], moves[3 * i + 1], moves[3 * i + 2]});
    }
    return static_cast<double>(ends_.size()) * flow_.steps;
  }

  void average_over_cells(const harness::Mesh& mesh) {
    std::vector<float> means(3 * mesh.cell_count());
    for (std::size_t k = 0; k < mesh.connectivity.size(); ++k) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        means[k / mesh.corners * 3 + axis] +=
            flow_.velocity[mesh.connectivity[k]][axis] / static_cast<float>(mesh.corners);
      }
    }
    data_ = DataSet(data_.mesh());
    data_.add({"v", Association::cell, Array<float>(std::move(means)).on(device_), 3});
  }

  /// Cuts one in seven of a mesh's hexahedra into six pyramids about its centre.
  void mix_cells(const harness::Mesh& mesh) {
    constexpr int kBases[6][4] = {{0, 3, 7, 4}, {1, 5, 6, 2}, {0, 4, 5, 1},
                                  {3, 2, 6, 7}, {0, 1, 2, 3}, {4, 7, 6, 5}};
    const Array<float> corners = as_floats(mesh.points);
    const Array<float> known = as_floats(flow_.velocity);
    std::vector<float> points(corners.begin(), corners.end());
    std::vector<float> velocities(known.begin(), known.end());
    std::vector<Id> connectivity;
    std::vector<Id> offsets{0};
    std::vector<std::uint8_t> types;
    const auto close = [&](CellType type) {
      offsets.push_back(static_cast<Id>(connectivity.size()));
      types.push_back(static_cast<std::uint8_t>(type));
    };
    for (std::size_t cell = 0; cell < mesh.cell_count(); ++cell) {
      const Id* ids = &mesh.connectivity[8 * cell];
      if (cell % 7 != 0) {
        connectivity.insert(connectivity.end(), ids, ids + 8);
        close(CellType::hexahedron);
        continue;
      }
      for (const auto& base : kBases) {
        for (const int node : base) connectivity.push_back(ids[node]);
        connectivity.push_back(static_cast<Id>(points.size() / 3));
        close(CellType::pyramid);
      }
      for (std::vector<float>* triples : {&points, &velocities}) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          float sum = 0;
          for (int k = 0; k < 8; ++k)
            sum += (*triples)[3 * static_cast<std::size_t>(ids[k]) + axis];
          triples->push_back(sum / 8);
        }
      }
    }
    DataSet mixed(Mesh::unstructured(
        {std::move(points)}, {std::move(connectivity), std::move(offsets), std::move(types)}));
    mixed.add({"v", Association::point, std::move(velocities), 3});
    data_ = mixed.on(device_);
  }

 private:
  void set_end(std::size_t i, const Vec3<double>& p) {
    ends_[i] = harness::narrow({p.x, p.y, p.z});
  }

  Device device_;
  const harness::Flow& flow_;
  harness::Values<harness::Point>& ends_;
  DataSet data_;
  Buffer<Vec3<double>> seeds_;
};

}  // namespace vtkm_lite::benchmarks

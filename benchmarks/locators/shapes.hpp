#pragma once

// vtkm_lite's side of the cases that find and interpolate in each shape of cell.

#include <optional>

#include "benchmarks/locators/on_device.hpp"
#include "locators/cell_locator.hpp"

namespace vtkm_lite::benchmarks {

class OurProbe : public harness::Probe {
 public:
  OurProbe(const Device& device, const harness::ShapedMesh& mesh)
      : device_(device), field_(device, Span<const float>(mesh.field)) {
    Cells cells{Array<Id>(mesh.connectivity), Array<Id>(mesh.offsets),
                Array<std::uint8_t>(mesh.types)};
    if (!mesh.faces.empty()) {
      const auto multiples = [](std::size_t last, Id step) {
        std::vector<Id> values(last + 1);
        for (std::size_t k = 1; k <= last; ++k) values[k] = values[k - 1] + step;
        return Array<Id>(std::move(values));
      };
      cells.face_connectivity = Array<Id>(mesh.faces);
      cells.face_offsets = multiples(mesh.faces.size() / 4, 4);
      cells.cell_faces = multiples(mesh.types.size(), 6);
    }
    mesh_ = Mesh::unstructured({as_floats(mesh.points)}, cells).on(device);
  }

  void build(harness::Timer& time) override {
    time_on(
        device_, time, [&] { locator_.emplace(device_, mesh_); }, [&] { locator_.reset(); });
  }
  [[nodiscard]] std::size_t bytes() const override { return locator_->size_bytes(); }

  void sample(const harness::Values<harness::Point>& queries, harness::Timer& time,
              harness::Values<float>& values) override {
    const Buffer<Vec3<float>> points(device_, as_vectors(queries));
    Buffer<Hit<float>> hits(device_, queries.size());
    Buffer<float> found(device_, queries.size());
    time_on(device_, time, [&] {
      locator_->find(points.span(), hits.span());
      locator_->interpolate(hits.span(), field_.span(), 1, found.span());
    });
    copy<float>(device_, found.span(), Span<float>(values));
    device_.synchronize();
  }

 private:
  Device device_;
  Buffer<float> field_;
  Mesh mesh_;
  std::optional<CellLocator> locator_;
};

}  // namespace vtkm_lite::benchmarks

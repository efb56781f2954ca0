#include "locators/cell_records.hpp"

#include <new>

#include "locators/detail/elements/curved_record.hpp"
#include "locators/detail/elements/polyhedral_weights.hpp"
#include "locators/detail/mesh_data.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

struct MeasureRecords {
  MeshView mesh;
  Span<std::uint32_t> units;

  VTKM_LITE_HD void operator()(Id id) const {
    const Cell cell = mesh.cell(id);
    std::size_t bytes = 0;
    if (is_curved(cell.type)) {
      bytes =
          sizeof(CurvedRecord) + sizeof(Vec3<float>) * Element::of(mesh, cell).polynomial().size();
    } else if (is_polyhedral(cell.type)) {
      bytes = sizeof(PolyhedronRecord) + face_count(mesh, cell);
    }
    units[id] = static_cast<std::uint32_t>((bytes + sizeof(RecordUnit) - 1) / sizeof(RecordUnit));
  }
};

/// Each index takes a run of cells, which share its room in `scratch`.
struct WriteRecords {
  static constexpr int kBlockSize = 64;
  static constexpr Id kGrain = 1;

  MeshView mesh;
  RecordUnit* units;
  double* scratch;
  Id room;  ///< In coefficients.
  Id run;

  VTKM_LITE_HD void operator()(Id thread) const {
    const std::int64_t first = std::int64_t{thread} * run;
    const auto end = static_cast<Id>(lesser<std::int64_t>(first + run, mesh.cell_count));
    for (std::int64_t id = first; id < end; ++id) {
      const Cell cell = mesh.cell(static_cast<Id>(id));
      void* place = units + mesh.record_starts[id];
      if (is_curved(cell.type)) {
        Local* own = reinterpret_cast<Local*>(scratch) + std::int64_t{thread} * room;
        with_element(mesh, cell, [&](const auto& element) {
          write_curved_record(mesh, cell, element, own, *::new (place) CurvedRecord);
        });
      } else if (is_polyhedral(cell.type)) {
        write(cell, *::new (place) PolyhedronRecord);
      }
    }
  }

  VTKM_LITE_HD VTKM_LITE_NOINLINE void write(const Cell& cell, PolyhedronRecord& record) const {
    record.box = node_box(mesh, cell);
    const PolyhedronCorners corners(mesh, cell, record.box, {});
    Vec3<double> sum{};
    for (int node = 0; node < cell.count; ++node) sum = sum + corners.point(cell.point_id(node));
    record.mean = is_finite(sum) ? sum * (1.0 / cell.count) : Vec3<double>{};
    record.is_star_shaped = is_star_shaped(mesh, cell, {mesh, cell, record.box, record.mean});
    if (record.is_star_shaped) return;
    auto* marks = reinterpret_cast<std::uint8_t*>(&record + 1);
    for (int face = 0; face < face_count(mesh, cell); ++face) marks[face] = 0;
    if (cell.type == CellType::polyhedron) align_faces(mesh, cell, marks);
  }
};

}  // namespace
}  // namespace locators_detail

internal::CellRecords::CellRecords(Device device, const Mesh& mesh) : device_(std::move(device)) {
  if (!needs_records(mesh)) return;
  const auto cells = static_cast<std::size_t>(mesh.cell_count());
  // A record takes at most 16 units, and two more for each node or face.
  const auto ids = [](const IdArray& array) { return std::get<Array<Id>>(array).size(); };
  if (2 * (ids(mesh.cells().connectivity) + ids(mesh.cells().face_offsets)) + 16 * cells >
      UINT32_MAX) {
    throw Error("the mesh has too many curved or polyhedral cells for one piece; split it");
  }
  starts_ = Buffer<std::uint32_t>(device_, cells + 1);
  launch(device_, "measure the cells' records", mesh.cell_count(),
         locators_detail::MeasureRecords{internal::view_of(mesh), starts_.span()});
  units_ = Buffer<RecordUnit>(device_, counts_to_offsets(device_, starts_));

  const std::size_t doubles =
      std::size_t{3} * locators_detail::MeshData::of(mesh).most_coefficients;
  constexpr std::size_t kMostScratch = std::size_t{1} << 22;
  const std::size_t wanted = device_.kind() == DeviceKind::cuda
                                 ? divide_up(cells, 4)
                                 : lesser<std::size_t>(divide_up(cells, 64), 1024);
  threads_ = static_cast<Id>(doubles == 0 ? wanted : lesser(wanted, kMostScratch / doubles));
  scratch_ = Buffer<double>(device_, doubles * threads_);
  update(mesh);
}

void internal::CellRecords::update(const Mesh& moved) {
  if (threads_ == 0) return;
  launch(device_, "write the cells' records", threads_,
         locators_detail::WriteRecords{view_of(moved), units_.data(), scratch_.data(),
                                       locators_detail::MeshData::of(moved).most_coefficients,
                                       (moved.cell_count() - 1) / threads_ + 1});
}

internal::MeshView internal::CellRecords::view_of(const Mesh& mesh) const {
  MeshView view = internal::view_of(mesh);
  if (threads_ > 0) {
    view.record_starts = starts_.data();
    view.records = units_.data();
  }
  return view;
}

}  // namespace vtkm_lite

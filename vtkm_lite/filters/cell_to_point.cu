// Each point sums its cells in the order of their ids, so the result does not depend on the device.

#include "vtkm_lite/filters/cell_to_point.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "locators/mesh_view.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/atomic.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/meshes.hpp"
#include "vtkm_lite/detail/seams.hpp"
#include "vtkm_lite/filters/detail/sampling/cell_averager.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// Lists each use of a point by a cell. `joined` is the connectivity without seams.
struct ListPointUses {
  static constexpr int kGrain = 2048;

  MeshView mesh;
  const Id* own;
  const Id* joined;
  Span<std::uint32_t> points;
  Span<Id> cells;
  Span<Id> joined_points;
  Span<int> dimensions;

  VTKM_LITE_HD void operator()(Id id) const {
    const Cell cell = mesh.cell(id);
    const int dimension = shape_of(cell.type).dimension;
    const auto first = static_cast<Id>(cell.ids - mesh.connectivity);
    for (Id use = first; use < first + cell.count; ++use) {
      points[use] = static_cast<std::uint32_t>(joined[use]);
      cells[use] = id;
      atomic_max(&joined_points[own[use]], joined[use]);
      atomic_max(&dimensions[own[use]], dimension);
    }
  }
};

/// Replaces each point's joined point by the first use of that one.
struct FindFirstUses {
  static constexpr int kGrain = 2048;

  Span<const std::uint32_t> points;
  Span<Id> first_uses;

  VTKM_LITE_HD void operator()(Id point) const {
    if (first_uses[point] < 0) return;
    const auto wanted = static_cast<std::uint32_t>(first_uses[point]);
    Id low = 0;
    for (auto high = static_cast<Id>(points.size()); low < high;) {
      const Id middle = low + (high - low) / 2;
      if (points[middle] < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    first_uses[point] = low;
  }
};

template <class Real>
struct AverageCells {
  static constexpr int kGrain = 1024;

  MeshView mesh;
  Span<const std::uint32_t> points;
  Span<const Id> cells;
  Span<const Id> first_uses;
  Span<const int> dimensions;
  Span<const Real> values;
  Span<Real> means;
  std::size_t components;
  Real missing;

  template <class Visit>
  VTKM_LITE_HD void for_each_cell(Id point, const Visit& visit) const {
    if (mesh.kind != MeshKind::unstructured) {
      const Vec3<Id> size = mesh.cell_dimensions();
      const Vec3<Id> index = MeshView::unflatten(point, mesh.dimensions);
      const Vec3<Id> low = greater(index - splat<Id>(1), splat<Id>(0));
      const Vec3<Id> high = lesser(index, size - splat<Id>(1));
      for (Id z = low.z; z <= high.z; ++z) {
        for (Id y = low.y; y <= high.y; ++y) {
          for (Id x = low.x; x <= high.x; ++x) visit(MeshView::flatten({x, y, z}, size));
        }
      }
      return;
    }
    const Id first = first_uses[point];
    if (first < 0) return;
    for (Id use = first; use < static_cast<Id>(points.size()) && points[use] == points[first];
         ++use) {
      // A collapsed cell lists a point more than once.
      if (use > first && cells[use] == cells[use - 1]) continue;
      if (shape_of(mesh.type(cells[use])).dimension == dimensions[point]) visit(cells[use]);
    }
  }

  VTKM_LITE_HD void operator()(Id point) const {
    // A duplicate ghost counts: it is there to complete the means at the edge of a piece.
    constexpr std::uint8_t kUncounted = kAbsentGhosts & ~kDuplicateGhost;
    for (std::size_t component = 0; component < components; ++component) {
      double sum = 0;
      int count = 0;
      for_each_cell(point, [&](Id cell) {
        const Real value = values[static_cast<std::size_t>(cell) * components + component];
        if (value != value || (mesh.ghosts != nullptr && (mesh.ghosts[cell] & kUncounted) != 0))
          return;
        sum += value;
        ++count;
      });
      means[static_cast<std::size_t>(point) * components + component] =
          count > 0 ? static_cast<Real>(sum / count) : missing;
    }
  }
};

}  // namespace

CellAverager::CellAverager(const Device& device, const DataSet& data) : device_(device) {
  DataSet bare(data.mesh());
  bare.metadata().piece_starts = data.metadata().piece_starts;
  mesh_ = without_seams(device, bare).mesh().on(device);
  if (mesh_.kind() != MeshKind::unstructured) return;

  const Array<Id>& joined = ids(mesh_.cells().connectivity);
  const Array<Id> own = bare.metadata().piece_starts.empty()
                            ? joined
                            : ids(data.mesh().cells().connectivity).on(device);
  const auto point_count = static_cast<std::size_t>(mesh_.point_count());
  first_uses_ = filled<Id>(device, point_count, 0xFF);
  dimensions_ = filled<int>(device, point_count, 0xFF);
  if (joined.empty()) return;
  // Ids that no cell lists keep a key above every point's.
  points_ = filled<std::uint32_t>(device, joined.size(), 0xFF);
  cells_ = Buffer<Id>(device, joined.size());
  launch(device, "list the cells of points", mesh_.cell_count(),
         ListPointUses{view_of(mesh_), own.data(), joined.data(), points_.span(), cells_.span(),
                       first_uses_.span(), dimensions_.span()});

  Buffer<std::uint32_t> spare_points(device, joined.size());
  Buffer<Id> spare_cells(device, joined.size());
  Buffer<std::byte> scratch(device, sort_scratch_bytes<std::uint32_t>(device, joined.size()));
  DoubleBuffer<std::uint32_t> keys{points_.span(), spare_points.span()};
  DoubleBuffer<Id> values{cells_.span(), spare_cells.span()};
  sort_pairs(device, keys, values, static_cast<int>(std::bit_width(point_count)), scratch.span());
  if (keys.current.data() != points_.data()) std::swap(points_, spare_points);
  if (values.current.data() != cells_.data()) std::swap(cells_, spare_cells);
  launch(device, "find the cells of points", mesh_.point_count(),
         FindFirstUses{points_.span(), first_uses_.span()});
  device.synchronize();
}

Values CellAverager::average(const Field& field) const {
  const Device host = host_of(device_);
  const auto components = static_cast<std::size_t>(field.components);
  const auto means_of = [&]<class Real>(const Array<Real>& reals) -> Values {
    const Array<Real> values = reals.on(device_);
    Buffer<Real> means(device_, static_cast<std::size_t>(mesh_.point_count()) * components);
    launch(device_, "average cells at points", mesh_.point_count(),
           AverageCells<Real>{view_of(mesh_), points_.span(), cells_.span(), first_uses_.span(),
                              dimensions_.span(), values.span(), means.span(), components,
                              std::numeric_limits<Real>::quiet_NaN()});
    device_.synchronize();
    return Array<Real>(std::move(means));
  };
  const RealArray given =
      to_reals(host, is_floating(field.values) ? field.values : values_on(host, field.values));
  // Under std::visit, the kernel would be instantiated before nvcc for Windows has specialised it.
  if (const auto* floats = std::get_if<Array<float>>(&given)) return means_of(*floats);
  return means_of(std::get<Array<double>>(given));
}

}  // namespace detail

DataSet cell_to_point(const Device& device, const DataSet& data,
                      const std::vector<std::string>& fields) {
  const std::vector<const Field*> named = data.select(fields);
  const auto is_chosen = [&](const Field& field) {
    if (fields.empty()) return detail::is_averaged(field);
    return field.association == Association::cell && field.name != kGhostField &&
           std::ranges::count(named, &field) > 0;
  };
  if (std::ranges::none_of(data.fields(), is_chosen)) return data;

  const detail::CellAverager averager(device, data);
  DataSet result(data.mesh());
  result.metadata() = data.metadata();
  auto& active = result.metadata().active;
  for (const Field& field : data.fields()) {
    if (!is_chosen(field)) {
      result.add(field);
      continue;
    }
    const std::string label = data.label(field);
    result.add({label, Association::point, averager.average(field), field.components,
                field.component_names});
    for (const auto& [role, name] : data.metadata().active) {
      if (role.first != Association::cell || name != field.name) continue;
      active.erase(role);
      active.try_emplace({Association::point, role.second}, label);
    }
  }
  return result;
}

}  // namespace vtkm_lite

// Connected components, by a parallel union-find over cells or points.

#include "vtkm_lite/filters/regions.hpp"

#include "virtuals/launch.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/seams.hpp"
#include "vtkm_lite/filters/detail/topology/match_sides.hpp"

namespace vtkm_lite {
namespace detail {
namespace {

/// A lock-free union-find. A parent's id is never greater than its child's, so a set's root is its
/// lowest member. An item that takes no part, such as a ghost cell, has the parent -1.
struct UnionFind {
  Id* parents;

  [[nodiscard]] VTKM_LITE_HD bool has(Id item) const { return atomic_load(parents + item) >= 0; }

  [[nodiscard]] VTKM_LITE_HD Id root(Id item) const {
    for (;;) {
      const Id parent = atomic_load(parents + item);
      const Id grandparent = atomic_load(parents + parent);
      if (grandparent == parent) return parent;
      atomic_min(parents + item, grandparent);
      item = grandparent;
    }
  }

  VTKM_LITE_HD void join(Id a, Id b) const {
    for (;;) {
      a = root(a);
      b = root(b);
      if (a == b) return;
      if (a < b) exchange(a, b);
      if (atomic_compare_exchange(parents + a, a, b) == a) return;
    }
  }
};

/// The field whose values must be equal within a region. It may have any type, and all NaNs count
/// as equal. With no components, every item matches.
struct Labels {
  const void* data;
  int components;
  int bytes;
  bool floating;

  [[nodiscard]] VTKM_LITE_HD std::uint64_t word(Id item, int component) const {
    const std::size_t at = static_cast<std::size_t>(item) * components + component;
    if (floating) {
      const double value =
          bytes == 4 ? static_cast<const float*>(data)[at] : static_cast<const double*>(data)[at];
      return value != value ? ~std::uint64_t{0} : (value == 0 ? 0 : to_bits(value));
    }
    if (bytes == 1) return static_cast<const std::uint8_t*>(data)[at];
    if (bytes == 2) return static_cast<const std::uint16_t*>(data)[at];
    if (bytes == 4) return static_cast<const std::uint32_t*>(data)[at];
    return static_cast<const std::uint64_t*>(data)[at];
  }

  [[nodiscard]] VTKM_LITE_HD bool equal(Id a, Id b) const {
    for (int k = 0; k < components; ++k) {
      if (word(a, k) != word(b, k)) return false;
    }
    return true;
  }

  [[nodiscard]] VTKM_LITE_HD std::uint64_t hash(Id item) const {
    std::uint64_t sum = 0;
    for (int k = 0; k < components; ++k) sum = mix_bits(mix_bits(sum + word(item, k)) >> 16);
    return sum;
  }
};

struct MakeSets {
  static constexpr Id kGrain = 4096;

  const std::uint8_t* ghosts;
  Span<Id> parents;

  VTKM_LITE_HD void operator()(Id i) const {
    parents[i] = ghosts != nullptr && (ghosts[i] & kAbsentGhosts) != 0 ? -1 : i;
  }
};

struct JoinInGrid {
  Vec3<Id> size;
  int most_axes;  ///< Along how many axes two neighbours may differ.
  Labels labels;
  UnionFind sets;

  VTKM_LITE_HD void operator()(Id i) const {
    if (!sets.has(i)) return;
    const Vec3<Id> at = MeshView::unflatten(i, size);
    // Joining is symmetric, so only the 13 of the 26 neighbours that have lower ids are tried.
    VTKM_LITE_UNROLL
    for (int k = 12; k >= 0; --k) {
      const Vec3<Id> step{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
      const Vec3<Id> to = at + step;
      if (dot(step, step) > most_axes || to.x < 0 || to.y < 0 || to.z < 0 || to.x == size.x ||
          to.y == size.y) {
        continue;
      }
      const Id other = MeshView::flatten(to, size);
      if (labels.equal(i, other) && sets.has(other)) sets.join(i, other);
    }
  }
};

/// Joins each cell to the first one that reached each of its points. Only valid without labels.
struct JoinAtPoints {
  MeshView mesh;
  Span<Id> first_cells;
  UnionFind sets;

  VTKM_LITE_HD void operator()(Id id) const {
    if (!sets.has(id)) return;
    const Cell cell = mesh.cell(id);
    for (int node = 0; node < cell.count; ++node) {
      Id* place = &unchecked(first_cells, cell.ids[node]);
      Id other = atomic_load(place);
      if (other < 0) other = atomic_compare_exchange(place, -1, id);
      if (other >= 0) sets.join(id, other);
    }
  }
};

struct JoinAtSides {
  Labels labels;
  UnionFind sets;

  [[nodiscard]] VTKM_LITE_HD bool includes(Id cell) const { return sets.has(cell); }
  [[nodiscard]] VTKM_LITE_HD bool can_match(Id cell, Id other) const {
    return labels.equal(cell, other);
  }
  [[nodiscard]] VTKM_LITE_HD std::uint64_t hash(Id cell) const { return labels.hash(cell); }

  VTKM_LITE_HD void on_match(const SideId& side, const SideId& first) const {
    if (side.cell != first.cell) sets.join(side.cell, first.cell);
  }
};

struct MarkRoots {
  static constexpr Id kGrain = 4096;

  UnionFind sets;
  Span<Id> roots;
  Span<std::uint32_t> marks;

  VTKM_LITE_HD void operator()(Id i) const {
    unchecked(roots, i) = sets.has(i) ? sets.root(i) : -1;
    unchecked(marks, i) = unchecked(roots, i) == i ? 1 : 0;
  }
};

/// Replaces roots by region numbers, and counts each region. A thread adds up a run of items first,
/// so that threads do not all contend for the counter of one large region.
struct NumberRegions {
  static constexpr Id kGrain = 16;

  Id run_length;
  Span<const std::uint32_t> numbers;
  Span<Id> ids;
  Span<Id> sizes;

  VTKM_LITE_HD void operator()(Id run) const {
    const Id begin = run * run_length;
    const Id end = begin + lesser(run_length, static_cast<Id>(ids.size()) - begin);
    for (Id first = begin, next = begin; first < end; first = next) {
      const Id root = ids[first];
      const Id region = root < 0 ? -1 : static_cast<Id>(numbers[root]);
      while (next < end && unchecked(ids, next) == root) unchecked(ids, next++) = region;
      if (region >= 0) atomic_add(&sizes[region], next - first);
    }
  }
};

void join_all(const Device& device, const Mesh& mesh, Association items, Through through,
              const Labels& labels, const UnionFind& sets) {
  const MeshView view = view_of(mesh);
  if (mesh.kind() != MeshKind::unstructured) {
    const Vec3<Id> points = mesh.dimensions();
    const Vec3<Id> size = items == Association::point ? points : view.cell_dimensions();
    const int dimension = int{points.x > 1} + int{points.y > 1} + int{points.z > 1};
    const int most_axes = greater(1, dimension - static_cast<int>(through));
    launch(device, "join neighbours", size.x * size.y * size.z,
           JoinInGrid{size, most_axes, labels, sets});
  } else if (through == Through::points && labels.components == 0) {
    auto first_cells = filled<Id>(device, static_cast<std::size_t>(mesh.point_count()), 0xFF);
    launch(device, "join cells at points", mesh.cell_count(),
           JoinAtPoints{view, first_cells.span(), sets});
  } else {
    match_sides(device, "join cells at sides", Sides::of(view, through), JoinAtSides{labels, sets});
  }
}

Regions label_regions(const Device& device, const Mesh& mesh, Association items, Through through,
                      const Labels& labels) {
  const bool of_cells = items == Association::cell;
  const Id count = of_cells ? mesh.cell_count() : mesh.point_count();
  if (count == 0) return {{"RegionId", items, Array<Id>()}, {}};
  const auto size = static_cast<std::size_t>(count);
  Buffer<Id> parents(device, size);
  const UnionFind sets{parents.data()};
  launch(device, "start regions", count,
         MakeSets{of_cells ? view_of(mesh).ghosts : nullptr, parents.span()});
  join_all(device, mesh, items, through, labels, sets);

  Buffer<Id> ids(device, size);
  Buffer<std::uint32_t> numbers(device, size + 1);
  launch(device, "mark regions", count, MarkRoots{sets, ids.span(), numbers.span()});
  auto sizes = filled<Id>(device, counts_to_offsets(device, numbers), 0);
  // A GPU needs many threads, and a CPU's contended atomics are the slower.
  const Id run_length = device.kind() == DeviceKind::cuda ? 64 : 1024;
  launch(device, "number regions", (count - 1) / run_length + 1,
         NumberRegions{run_length, numbers.span(), ids.span(), sizes.span()});
  return {{"RegionId", items, Array<Id>(std::move(ids))}, sizes.to_host()};
}

}  // namespace
}  // namespace detail

Regions regions(const Device& device, const DataSet& data, const RegionOptions& options) {
  const Mesh mesh = detail::without_seams(device, data).mesh().on(device);
  if (options.field.empty()) {
    return detail::label_regions(device, mesh, Association::cell, options.through, {});
  }
  const Field& field = data.field(options.field);
  if (field.association == Association::point && data.mesh().kind() == MeshKind::unstructured) {
    const bool twin = data.find(field.name, Association::cell) != nullptr;
    throw Error("the regions of an unstructured mesh need a cell field, but '" + field.name +
                "' is a point field" + (twin ? "; use 'cell:" + field.name + "'" : ""));
  }
  const Values values = detail::values_on(device, field.values);
  return detail::label_regions(
      device, mesh, field.association, options.through,
      {detail::bytes_of(values).data(), field.components,
       static_cast<int>(detail::element_size(values)), detail::is_floating(values)});
}

}  // namespace vtkm_lite

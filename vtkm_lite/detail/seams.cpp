#include "vtkm_lite/detail/seams.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "virtuals/atomic.hpp"
#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/detail/interrupts.hpp"
#include "vtkm_lite/detail/meshes.hpp"

namespace vtkm_lite::detail {
namespace {

using Place = Vec3<std::int64_t>;

template <class Work>
void for_each_id(const Device& host, std::size_t count, const Work& work) {
  for_each_range(host, count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(static_cast<Id>(i));
  });
}

/// A lock-free hash table from each position to the lowest point id there.
///
/// Pieces usually repeat a point exactly, but images compute theirs from different origins. So a
/// `Place` is a position rounded to 2^-40 of the largest coordinate, which is far coarser than the
/// rounding of a double and far finer than that of a float.
template <class Real>
class FirstPoints {
 public:
  FirstPoints(const Device& host, Span<const Vec3<Real>> points, const Box& bounds)
      : points_(points), slots_(std::bit_ceil(2 * points.size()), -1) {
    double largest = 0;
    for (int axis = 0; axis < 3; ++axis)
      largest = (std::max)({largest, -bounds.low[axis], bounds.high[axis]});
    // A power of two scales exactly.
    scale_ = std::ldexp(1.0, 39 - std::ilogb((std::max)(largest, 1e-200)));
    for_each_id(host, points.size(), [&](Id point) {
      if (is_finite(point)) atomic_min(slot_of(point), point);
    });
  }

  [[nodiscard]] Id first_at(Id point) { return is_finite(point) ? *slot_of(point) : point; }

 private:
  [[nodiscard]] bool is_finite(Id point) const {
    const Vec3<Real>& p = points_[point];
    return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
  }

  [[nodiscard]] Place place_of(Id point) const {
    const Vec3<double> p = vec_cast<double>(points_[point]) * scale_;
    return {std::llround(p.x), std::llround(p.y), std::llround(p.z)};
  }

  /// The slot of the point's place. The point takes it if it is free.
  Id* slot_of(Id point) {
    const Place place = place_of(point);
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      hash = (hash + static_cast<std::uint64_t>(place[axis])) * 0x9E3779B97F4A7C15;
      hash ^= hash >> 32;
    }
    hash = hash * 0x9E3779B97F4A7C15 >> 24;
    for (;; ++hash) {
      Id* slot = &slots_[hash & (slots_.size() - 1)];
      Id other = atomic_load(slot);
      if (other < 0) other = atomic_compare_exchange(slot, -1, point);
      if (other < 0 || other == point || place_of(other) == place) return slot;
    }
  }

  Span<const Vec3<Real>> points_;
  std::vector<Id> slots_;
  double scale_ = 1;
};

/// For each point, the point that replaces it in the cells. Points that coincide only within one
/// piece, as on the two sides of a crack, stay apart.
std::vector<Id> representatives(const Device& host, const Mesh& mesh,
                                const std::vector<Id>& starts) {
  std::vector<Id> first(static_cast<std::size_t>(mesh.point_count()));
  std::visit(
      [&](const auto& triples) {
        FirstPoints table(host, as_points(triples), mesh.bounds());
        for_each_id(host, first.size(), [&](Id point) { first[point] = table.first_at(point); });
      },
      explicit_points(host, mesh));

  const auto piece_of = [&](Id point) { return std::ranges::upper_bound(starts, point); };
  std::vector<bool> on_seam(first.size());
  for (Id point = 0; point < mesh.point_count(); ++point) {
    poll_interrupt(static_cast<std::size_t>(point));
    if (first[point] != point && piece_of(first[point]) != piece_of(point))
      on_seam[first[point]] = true;
  }
  for_each_id(host, first.size(), [&](Id point) {
    if (!on_seam[first[point]]) first[point] = point;
  });
  return first;
}

/// The ghost marks, with each duplicate cell hidden if all its points belong to real cells. Once
/// points are joined, such a cell shares every face with its original, so external faces would look
/// internal.
Array<std::uint8_t> with_duplicates_hidden(const Mesh& mesh, const Cells& cells) {
  std::vector<std::uint8_t> marks(mesh.ghosts().begin(), mesh.ghosts().end());
  const auto points_of = [&](std::size_t cell) {
    const Array<Id>& offsets = ids(cells.offsets);
    return ids(cells.connectivity)
        .span()
        .subspan(static_cast<std::size_t>(offsets[cell]),
                 static_cast<std::size_t>(offsets[cell + 1] - offsets[cell]));
  };
  std::vector<bool> real(static_cast<std::size_t>(mesh.point_count()));
  for (std::size_t cell = 0; cell < marks.size(); ++cell) {
    poll_interrupt(cell);
    if ((marks[cell] & kDuplicateGhost) != 0) continue;
    for (const Id point : points_of(cell)) real[point] = true;
  }
  for (std::size_t cell = 0; cell < marks.size(); ++cell) {
    poll_interrupt(cell);
    if ((marks[cell] & kDuplicateGhost) != 0 &&
        std::ranges::all_of(points_of(cell), [&](Id point) { return real[point]; })) {
      marks[cell] |= kHiddenCell;
    }
  }
  return marks;
}

/// Gives each representative the values that it lacks. The array is copied only if there are any.
template <class T>
Array<T> completed(const Array<T>& values, std::size_t components, const std::vector<Id>& joined,
                   const std::vector<Id>& representative) {
  std::vector<T> copy;
  if constexpr (std::is_floating_point_v<T>) {
    for (const Id point : joined) {
      for (std::size_t c = 0; c < components; ++c) {
        const std::size_t to = representative[point] * components + c;
        const T value = values[point * components + c];
        if (!std::isnan(values[to]) || std::isnan(value)) continue;
        if (copy.empty()) copy.assign(values.begin(), values.end());
        if (std::isnan(copy[to])) copy[to] = value;
      }
    }
  }
  return copy.empty() ? values : Array<T>(std::move(copy));
}

}  // namespace

DataSet without_seams(const Device& device, const DataSet& data) {
  const std::vector<Id>& starts = data.metadata().piece_starts;
  if (starts.empty() || data.mesh().kind() != MeshKind::unstructured) return data;
  device.synchronize();
  const Device host = host_of(device);
  const Mesh mesh = data.mesh().on(host);
  const std::vector<Id> representative = representatives(host, mesh, starts);
  std::vector<Id> joined;
  for (Id point = 0; point < mesh.point_count(); ++point) {
    poll_interrupt(static_cast<std::size_t>(point));
    if (representative[point] != point) joined.push_back(point);
  }

  Cells cells = explicit_cells(host, mesh);
  const Values new_ids = Array<Id>(Span<const Id>(representative));
  for (IdArray* points : {&cells.connectivity, &cells.face_connectivity})
    *points = std::get<Array<Id>>(gather(host, new_ids, 1, ids(*points).span()));
  DataSet result(Mesh::unstructured(mesh.coordinates(), cells));
  for (Field field : data.fields()) {
    if (field.association == Association::cell) {
      if (field.name == kGhostField) field.values = with_duplicates_hidden(mesh, cells);
    } else if (is_floating(field.values)) {
      const auto complete = [&](const auto& values) -> Values {
        return completed(values, static_cast<std::size_t>(field.components), joined,
                         representative);
      };
      field.values = std::visit(complete, values_on(host, field.values));
    }
    result.add(std::move(field));
  }
  result.metadata() = data.metadata();
  result.metadata().piece_starts.clear();
  return result;
}

}  // namespace vtkm_lite::detail

// The weights of a batch of hits, as a sparse matrix.

#include "locators/detail/batches/weight_matrix.hpp"

#include "locators/detail/batches/any_arrays.hpp"
#include "locators/detail/cell_locator_storage.hpp"
#include "locators/detail/elements/weights.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/host_loop.hpp"
#include "virtuals/launch.hpp"
#include "virtuals/pointer.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

struct WeightRow {
  Id* points;
  double* values;
  int size;

  /// Shell's method, which is quick for four entries and for thousands, and needs no room.
  VTKM_LITE_HD void sort() const {
    int gap = 1;
    while (gap < size / 3) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
      for (int next = gap; next < size; ++next) {
        const Id point = points[next];
        const double value = values[next];
        int at = next;
        for (; at >= gap && points[at - gap] > point; at -= gap) {
          points[at] = points[at - gap];
          values[at] = values[at - gap];
        }
        points[at] = point;
        values[at] = value;
      }
    }
  }

  /// Adds up the entries of each point, and drops those that are only rounding, which would pass on
  /// a NaN.
  VTKM_LITE_HD void merge() {
    int kept = 0;
    for (int next = 0; next < size;) {
      const Id point = points[next];
      double sum = 0;
      for (; next < size && points[next] == point; ++next) sum += values[next];
      if (absolute(sum) <= 0x1p-48) continue;
      points[kept] = point;
      values[kept++] = sum;
    }
    size = kept;
  }
};

/// Runs twice: to count the room that each row needs, while `starts` is null, and then to write it.
template <bool kRecorded>
struct WriteRows {
  static constexpr int kBlockSize = 128;

  MeshView mesh;
  AnyHits hits;
  Span<std::uint64_t> sizes;
  const std::uint64_t* starts = nullptr;
  Id* points = nullptr;
  double* values = nullptr;

  VTKM_LITE_HD void operator()(Id index) const {
    const Hit<double> hit = hit_at<double>(mesh, hits, index);
    sizes[index] = 0;
    if (!hit) return;
    const Cell cell = mesh.cell(hit.cell);
    const bool writing = starts != nullptr;
    if (!writing && !is_polyhedral(cell.type) &&
        (is_curved(cell.type) || !shape_of(cell.type).varies)) {
      sizes[index] = static_cast<std::uint64_t>(cell.count);
      return;
    }
    const std::uint64_t start = writing ? starts[index] : 0;
    WeightRow row{points + start, values + start, 0};
    for_each_weight<kRecorded>(mesh, cell, hit.parametric, hit.parametric,
                               [&](Id point, double weight) {
                                 if (writing) {
                                   row.points[row.size] = point;
                                   row.values[row.size] = weight;
                                 }
                                 ++row.size;
                               });
    if (writing) {
      row.sort();
      row.merge();
    }
    sizes[index] = static_cast<std::uint64_t>(row.size);
  }
};

struct CloseGaps {
  static constexpr int kGrain = 4096;

  Span<const std::uint64_t> old_starts;
  Span<const Id> old_points;
  Span<const double> old_values;
  Span<const std::uint64_t> offsets;
  Span<Id> points;
  Span<double> values;

  VTKM_LITE_HD void operator()(Id row) const {
    std::uint64_t from = old_starts[row];
    for (std::uint64_t to = offsets[row]; to < offsets[row + 1]; ++to, ++from) {
      points[to] = old_points[from];
      values[to] = old_values[from];
    }
  }
};

template <bool kRecorded>
Weights write_matrix(const Device& device, const MeshView& mesh, const AnyHits& hits) {
  using Write = WriteRows<kRecorded>;
  const auto rows = static_cast<Id>(hits.size);
  Buffer<std::uint64_t> starts(device, hits.size + 1);
  launch(device, "count the weights", rows, Write{mesh, hits, starts.span()});
  const std::uint64_t room = counts_to_offsets(device, starts);

  Buffer<std::uint64_t> offsets(device, hits.size + 1);
  Buffer<Id> points(device, room);
  Buffer<double> values(device, room);
  launch(device, "write the weights", rows,
         Write{mesh, hits, offsets.span(), starts.data(), points.data(), values.data()});
  const std::uint64_t entries = counts_to_offsets(device, offsets);
  if (entries == room) return {std::move(offsets), std::move(points), std::move(values)};

  Buffer<Id> kept_points(device, entries);
  Buffer<double> kept_values(device, entries);
  launch(device, "close the gaps between weights", rows,
         CloseGaps{starts.span(), points.span(), values.span(), offsets.span(), kept_points.span(),
                   kept_values.span()});
  return {std::move(offsets), std::move(kept_points), std::move(kept_values)};
}

}  // namespace

Weights weight_matrix(const Device& device, const MeshView& mesh, const AnyHits& hits) {
  if (hits.size >= INT32_MAX) throw Error("a matrix of weights has fewer than 2^31 rows");
  return mesh.records != nullptr ? write_matrix<true>(device, mesh, hits)
                                 : write_matrix<false>(device, mesh, hits);
}

}  // namespace locators_detail

Weights CellLocator::weigh(const AnyHits& hits) const {
  const Array<std::byte> resident = Array<std::byte>(bytes_in(hits)).on(device());
  Weights matrix = weight_matrix(device(), storage_->view, hits_like(hits, resident.span()));
  device().synchronize();
  if (hits.size > 0 && !host_can_access(hits.data)) return matrix;
  const Device host = internal::host_of(device());
  return {matrix.offsets.on(host), matrix.points.on(host), matrix.values.on(host)};
}

}  // namespace vtkm_lite

// The transpose of interpolation. Atomic sums would round differently on each run, so the weights
// are sorted by point, and each point's are added in the order of the hits.

#include "locators/detail/arguments.hpp"
#include "locators/detail/batches/any_arrays.hpp"
#include "locators/detail/batches/weight_matrix.hpp"
#include "locators/detail/cell_locator_storage.hpp"
#include "virtuals/algorithms.hpp"
#include "virtuals/launch.hpp"

#include <bit>

namespace vtkm_lite {
namespace locators_detail {
namespace {

/// Notes the point, the place and the row of each entry of a matrix.
struct ListEntries {
  static constexpr int kGrain = 4096;

  Span<const std::uint64_t> offsets;
  Span<const Id> points;
  Span<std::uint32_t> keys;
  Span<Id> entries;
  Span<Id> rows;

  VTKM_LITE_HD void operator()(Id row) const {
    for (std::uint64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      keys[entry] = static_cast<std::uint32_t>(points[entry]);
      entries[entry] = static_cast<Id>(entry);
      rows[entry] = row;
    }
  }
};

/// The entries of a matrix by point, and the values that they weigh.
struct Columns {
  /// So many entries of one point are summed ahead, lest one thread get all the hits of a crowded
  /// cell.
  static constexpr Id kBlock = 256;

  Span<const std::uint32_t> points;
  Span<const Id> entries;
  Span<const Id> rows;
  Span<const double> weights;
  Numbers values;
  std::size_t components;
  Span<double> block_sums;

  [[nodiscard]] VTKM_LITE_HD bool starts_block(std::size_t at) const {
    return at % kBlock == 0 && at + kBlock <= points.size() &&
           points[at] == points[at + kBlock - 1];
  }

  [[nodiscard]] VTKM_LITE_HD double term(std::size_t at, std::size_t component) const {
    const Id entry = entries[at];
    return unfused_multiply(weights[entry],
                            number_at(values, rows[entry] * components + component));
  }
};

struct SumBlocks {
  Columns columns;

  VTKM_LITE_HD void operator()(Id block) const {
    const std::size_t first = static_cast<std::size_t>(block) * Columns::kBlock;
    if (!columns.starts_block(first)) return;
    for (std::size_t k = 0; k < columns.components; ++k) {
      double sum = 0;
      for (std::size_t at = first; at < first + Columns::kBlock; ++at) sum += columns.term(at, k);
      columns.block_sums[block * columns.components + k] = sum;
    }
  }
};

/// The thread of a point's first entry adds all of them.
struct SumColumns {
  static constexpr int kGrain = 4096;

  Columns columns;
  Span<double> sums;

  VTKM_LITE_HD void operator()(Id first) const {
    const std::uint32_t point = columns.points[first];
    if (first > 0 && columns.points[first - 1] == point) return;
    for (std::size_t k = 0; k < columns.components; ++k) {
      double sum = 0;
      for (std::size_t at = first; at < columns.points.size() && columns.points[at] == point;) {
        const bool block = columns.starts_block(at);
        sum += block ? columns.block_sums[at / Columns::kBlock * columns.components + k]
                     : columns.term(at, k);
        at += block ? Columns::kBlock : 1;
      }
      sums[point * columns.components + k] += sum;
    }
  }
};

/// Everything is in the device's memory.
void add_deposits(const Device& device, const MeshView& mesh, const AnyHits& hits,
                  const Numbers& values, std::size_t components, Span<double> sums) {
  const Weights matrix = weight_matrix(device, mesh, hits);
  const std::size_t count = matrix.points.size();
  if (count == 0) return;
  if (count >= INT32_MAX)
    throw Error("these cells have too many points to deposit so many hits at once");
  Buffer<std::uint32_t> key_room[] = {{device, count}, {device, count}};
  Buffer<Id> entry_room[] = {{device, count}, {device, count}};
  Buffer<Id> rows(device, count);
  DoubleBuffer<std::uint32_t> keys{key_room[0].span(), key_room[1].span()};
  DoubleBuffer<Id> entries{entry_room[0].span(), entry_room[1].span()};
  launch(device, "list the weights", static_cast<Id>(hits.size),
         ListEntries{matrix.offsets.span(), matrix.points.span(), keys.current, entries.current,
                     rows.span()});
  Buffer<std::byte> scratch(device, sort_scratch_bytes<std::uint32_t>(device, count));
  sort_pairs(device, keys, entries,
             static_cast<int>(std::bit_width(static_cast<unsigned>(mesh.point_count))),
             scratch.span());

  const std::size_t blocks = count / Columns::kBlock;
  Buffer<double> block_sums(device, blocks * components);
  const Columns columns{keys.current, entries.current, rows.span(),      matrix.values.span(),
                        values,       components,      block_sums.span()};
  launch(device, "sum crowded deposits", static_cast<Id>(blocks), SumBlocks{columns});
  launch(device, "sum the deposits", static_cast<Id>(count), SumColumns{columns, sums});
}

/// How many hits are sorted together. It depends only on the mesh and the kind of device, as the
/// sums' rounding depends on it.
std::size_t hits_in_a_round(const CellLocatorStorage& storage) {
  const std::size_t entries = std::size_t{1}
                              << (storage.device.kind() == DeviceKind::cuda ? 23 : 21);
  const Mesh& mesh = storage.mesh.get();
  const std::size_t nodes =
      std::get<Array<Id>>(mesh.cells().connectivity).size() / greater<Id>(1, mesh.cell_count());
  return entries / clamped<std::size_t>(nodes, 4, 4096);
}

void deposit_all(const CellLocatorStorage& storage, const AnyHits& hits, const Numbers& values,
                 int components, Span<double> sums) {
  const Device& device = storage.device;
  require_positive(components, "the number of components");
  const auto width = static_cast<std::size_t>(components);
  require_size(values.size, hits.size * width, "values");
  require_size(sums.size(), static_cast<std::size_t>(storage.view.point_count) * width, "sums");
  Buffer<double> own(device, device.can_access(sums.data()) ? 0 : sums.size());
  const Span<double> resident = own.empty() ? sums : own.span();
  fill_bytes(device, resident, 0);

  const std::size_t round = hits_in_a_round(storage);
  for (std::size_t first = 0; first < hits.size; first += round) {
    const auto part_of = [&](Span<const std::byte> bytes) {
      const std::size_t each = bytes.size() / hits.size;
      return Array<std::byte>(bytes.subspan(first * each, lesser(round, hits.size - first) * each))
          .on(device);
    };
    const Array<std::byte> some_hits = part_of(bytes_in(hits));
    const Array<std::byte> some_bytes = part_of(bytes_in(values));
    Numbers some_values = values;
    some_values.data = some_bytes.data();
    add_deposits(device, storage.view, hits_like(hits, some_hits.span()), some_values, width,
                 resident);
  }
  copy<double>(device, resident, sums);
  device.synchronize();
}

}  // namespace
}  // namespace locators_detail

void CellLocator::spread(const AnyHits& hits, const Numbers& values, int components,
                         Span<double> sums) const {
  locators_detail::deposit_all(*storage_, hits, values, components, sums);
}

}  // namespace vtkm_lite

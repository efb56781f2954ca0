// The first kernel of a batch of finds. It runs only the floating-point filters, so it is small and
// can be specialised for the mesh. What they cannot settle is left to decide.cu.

#include "locators/detail/batches/find.hpp"

#include "locators/detail/arguments.hpp"
#include "locators/detail/batches/query_order.hpp"
#include "locators/detail/queries/find.hpp"
#include "locators/detail/queries/miss.hpp"
#include "virtuals/staging.hpp"

namespace vtkm_lite {
namespace locators_detail {
namespace {

template <class Reader>
constexpr bool kIsTetrahedra = false;
template <class Coordinate>
constexpr bool kIsTetrahedra<CellReader<Shapes::tetrahedra, Coordinate>> = true;

template <class Reader>
concept OfOneShape = Reader::kOneShape;

/// Proving misses and trying slabs each cost a kernel a few percent of its speed. So a mesh of one
/// shape gets the first only if it leaves gaps in its box or has slabs, and the second only if it
/// has them. Other meshes always try slabs, and the second kernel proves their misses.
template <class Reader, class Structure, class Real, bool kProvesMisses, bool kSlabs>
struct QuickFind {
  static constexpr int kBlockSize = 128;
  /// The search is bound by memory latency, so higher occupancy is worth some register spills.
  static constexpr int kMinBlocks =
      kIsGrid<Structure> || kIsTetrahedra<Reader> ? 0 : (sizeof(Real) == 4 ? 6 : 4);

  MeshView mesh;
  FindBatch<Real> batch;
  Span<const Id> hints;
  QueryOrder order;

  VTKM_LITE_HD VTKM_LITE_FLATTEN void operator()(Id index) const {
    if (std::is_same_v<Structure, Bins> && order.is_sorted()) {
      const Id later = order.soon_after(index);
      prefetch(batch.points.data() + later);
      prefetch(batch.hits.data() + later);
      index = order.indices[index];
    }
    const Vec3<Real> point = batch.points[index];
    Hit<Real> hit = no_hit<Real>();
    if (may_hit(*batch.state, point)) {
      if constexpr (!kIsGrid<Structure>) {
        if (!hints.empty()) hit = try_hint<Reader>(mesh, point, hints[index]);
      }
      if (!hit) {
        hit = quick_find<Reader, kSlabs>(
            mesh, batch.state->structure.template unsafe_get<Structure>(), point);
      }
      if constexpr (kProvesMisses) {
        if (hit.cell == kUndecided && suspect_of(hit) < 0 &&
            is_surely_missed<Reader>(*batch.state, mesh,
                                     batch.state->structure.template unsafe_get<Bins>(), point,
                                     std::is_same_v<Real, float>)) {
          hit = no_hit<Real>();
        }
      }
    }
    batch.store(index, hit);
  }
};

template <class Real>
void find_quickly(const CellLocatorStorage& storage, const FindBatch<Real>& batch,
                  Span<const Id> hints) {
  const MeshView& mesh = storage.view;
  // A query with a good hint never reads the bins, so sorting would gain nothing.
  const QuerySorter sorter(storage, hints.empty() ? AnyPoints::of(batch.points) : AnyPoints{});
  if (hints.empty() && find_in_lanes(storage, batch, sorter.order())) return;
  const auto start = [&](const auto& kernel) {
    launch(storage.device, "find cells", static_cast<Id>(batch.points.size()), kernel);
  };
  const auto run = [&]<class Reader, class Structure>(Reader, const Structure*) {
    if constexpr (std::is_same_v<Structure, Bins> && OfOneShape<Reader>) {
      if (storage.builder->has_slabs()) {
        return start(QuickFind<Reader, Bins, Real, true, true>{mesh, batch, hints, sorter.order()});
      }
      if (storage.builder->has_gaps()) {
        return start(
            QuickFind<Reader, Bins, Real, true, false>{mesh, batch, hints, sorter.order()});
      }
    }
    constexpr bool kSlabs = !OfOneShape<Reader>;
    start(QuickFind<Reader, Structure, Real, false, kSlabs>{mesh, batch, hints, sorter.order()});
  };
  const Bins* const bins = nullptr;
  const auto run_one_shape = [&]<Shapes kShape>(std::integral_constant<Shapes, kShape>) {
    mesh.doubles ? run(CellReader<kShape, double>{}, bins) : run(CellReader<kShape, float>{}, bins);
  };
  if (storage.kind == LocatorKind::uniform) {
    run(StraightCell<void>{}, static_cast<const UniformGrid*>(nullptr));
  } else if (storage.kind == LocatorKind::rectilinear) {
    run(StraightCell<void>{}, static_cast<const RectilinearGrid*>(nullptr));
  } else if (storage.kind == LocatorKind::bih) {
    run(AnyCell{}, static_cast<const Bih*>(nullptr));
  } else if (has_only(mesh, Shapes::tetrahedra)) {
    run_one_shape(std::integral_constant<Shapes, Shapes::tetrahedra>{});
  } else if (has_only(mesh, Shapes::hexahedra)) {
    run_one_shape(std::integral_constant<Shapes, Shapes::hexahedra>{});
  } else if (is_all_curved(storage.mesh.get())) {
    run(CurvedCells{}, bins);
  } else if (mesh.records != nullptr || mesh.kind == MeshKind::image ||
             mesh.kind == MeshKind::rectilinear) {
    run(AnyCell{}, bins);
  } else {
    mesh.doubles ? run(StraightCell<double>{}, bins) : run(StraightCell<float>{}, bins);
  }
}

/// Room to list the undecided points. A CPU does better without, as its threads would contend for
/// the count. A small batch, or one as quick as a grid's, would not repay clearing it. The debug
/// device tests it.
Buffer<Id> undecided_list(const CellLocatorStorage& storage, std::size_t points) {
  const Device& device = storage.device;
  if (storage.kind == LocatorKind::uniform || storage.kind == LocatorKind::rectilinear) return {};
  constexpr std::size_t kFewestPoints = 1 << 16;
  const bool pays = device.kind() == DeviceKind::cuda ? points >= kFewestPoints
                                                      : device.kind() == DeviceKind::debug;
  if (!pays || device.is_recording()) return {};
  try {
    Buffer<Id> list(device, points + 1);
    fill_bytes(device, list.span().subspan(0, 1), 0);
    return list;
  } catch (const OutOfMemory&) {
    return {};
  }
}

template <class Real>
void find_all(CellLocatorStorage& storage, Span<const Vec3<Real>> points, Span<Hit<Real>> hits,
              Span<const Id> hints) {
  require_size(hits.size(), points.size(), "hits");
  if (!hints.empty()) require_size(hints.size(), points.size(), "hints");
  const Device& device = storage.device;
  const auto find_part = [&](Id, Span<const Vec3<Real>> in, Span<Hit<Real>> out,
                             Span<const Id> hinted) {
    Buffer<Id> undecided = undecided_list(storage, in.size());
    const FindBatch<Real> batch{storage.state.data(), in, out,
                                UndecidedMark::for_new_batch(storage),
                                undecided.empty() ? nullptr : undecided.data()};
    find_quickly(storage, batch, hinted);
    decide_the_rest(device, batch);
  };
  in_parts(device, points.size(), find_part, Staged(points), Staged(hits), Staged(hints));
}

}  // namespace
}  // namespace locators_detail

void CellLocator::find(Span<const Vec3<float>> points, Span<Hit<float>> hits,
                       Span<const Id> hints) const {
  locators_detail::find_all(*storage_, points, hits, hints);
}

void CellLocator::find(Span<const Vec3<double>> points, Span<Hit<double>> hits,
                       Span<const Id> hints) const {
  locators_detail::find_all(*storage_, points, hits, hints);
}

}  // namespace vtkm_lite

// The first kernels of the batches of closest cells and first crossings, for a mesh of triangles.
// Each works on a copy of its search, because a GPU keeps `Progress` in memory beside the stack.

#include "locators/detail/queries/triangles.hpp"

#include "locators/detail/batches/neighbourhood.hpp"
#include "virtuals/resumable.hpp"

namespace vtkm_lite::locators_detail {
namespace {

struct FindClosestTriangles {
  static constexpr int kBlockSize = 64;
  static constexpr int kMinBlocks = 10;
  [[maybe_unused]] static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 512;

  struct Progress {
    TreeStack stack;
    ClosestTriangle search;
  };

  const LocatorState* state;
  const CellTree* tree;
  AnyPoints points;
  double radius;
  QueryOrder order;
  UndecidedMark mark;
  Span<ClosestCell> cells;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(Id position, Progress& progress) const {
    if (order.is_sorted()) {
      prefetch(points.address(order.soon_after(position)));
      prefetch(cells.data() + order.soon_after(position));
    }
    progress.search.start(*tree, progress.stack, points[order[position]], radius);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id position, Progress& progress, int budget) const {
    const Id index = order[position];
    const Vec3<double> point = points[index];
    const MeshView mesh = state->mesh;
    ClosestTriangle search = progress.search;
    const bool done = search.advance(mesh, *tree, progress.stack, point, radius, budget);
    if (done) {
      if (search.cell == kUndecided) mark.set();
      store_whole(cells[index], search.result(mesh, point));
    } else {
      progress.search = search;
    }
    return done;
  }
};

struct FindFirstTriangles {
  static constexpr int kBlockSize = 64;
  static constexpr int kMinBlocks = 10;
  [[maybe_unused]] static constexpr bool kCompileTwice = true;
  static constexpr int kBudget = 512;

  struct Progress {
    TreeStack stack;
    FirstTriangle search;
  };

  const LocatorState* state;
  const CellTree* tree;
  AnySegments segments;
  QueryOrder order;
  UndecidedMark mark;
  Span<Crossing> crossings;

  VTKM_LITE_HD VTKM_LITE_INLINE void start(Id position, Progress& progress) const {
    if (order.is_sorted()) {
      prefetch(segments.ends.address(2 * order.soon_after(position)));
      prefetch(crossings.data() + order.soon_after(position));
    }
    progress.search.start(progress.stack);
  }

  VTKM_LITE_HD VTKM_LITE_INLINE bool advance(Id position, Progress& progress, int budget) const {
    const Id index = order[position];
    const Segment segment = segments[index];
    const MeshView mesh = state->mesh;
    FirstTriangle search = progress.search;
    const bool done = search.advance(mesh, *tree, progress.stack, segment, budget);
    if (done) {
      if (search.cell == kUndecided) mark.set();
      store_whole(crossings[index], search.result(segment));
    } else {
      progress.search = search;
    }
    return done;
  }
};

}  // namespace

void find_closest_triangles(const CellLocatorStorage& storage, const TreeBatch& batch,
                            const AnyPoints& points, double radius, Span<ClosestCell> cells) {
  launch_resumable(storage.device, "find the closest triangles", points.size(),
                   FindClosestTriangles{storage.state.data(), batch.tree(), points, radius,
                                        batch.order(), batch.mark(), cells});
}

void find_first_triangles(const CellLocatorStorage& storage, const TreeBatch& batch,
                          const AnySegments& segments, Span<Crossing> crossings) {
  launch_resumable(storage.device, "cross the triangles", segments.size(),
                   FindFirstTriangles{storage.state.data(), batch.tree(), segments, batch.order(),
                                      batch.mark(), crossings});
}

}  // namespace vtkm_lite::locators_detail

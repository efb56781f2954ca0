// The functions of arrays.hpp that run on any device.

#include <limits>

#include "locators/mesh_view.hpp"
#include "virtuals/gather.hpp"
#include "vtkm_lite/detail/arrays.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr int kCopiesWorthAThread = 1 << 14;

template <class Real>
struct TakeCell {
  static constexpr int kGrain = kCopiesWorthAThread;

  Span<const Hit<Real>> hits;
  Span<Id> cells;

  VTKM_LITE_HD void operator()(Id i) const { cells[i] = hits[i].cell; }
};

template <class Real>
struct MakeHit {
  static constexpr int kGrain = kCopiesWorthAThread;

  Span<const Id> cells;
  Span<const Vec3<Real>> parametric;
  Span<Hit<Real>> hits;

  VTKM_LITE_HD void operator()(Id i) const { hits[i] = {cells[i], parametric[i]}; }
};

template <class Real>
struct TakePoint {
  static constexpr int kGrain = kCopiesWorthAThread;

  MeshView mesh;
  Id first;
  Span<Vec3<Real>> points;

  VTKM_LITE_HD void operator()(Id i) const { points[i] = vec_cast<Real>(mesh.point(first + i)); }
};

struct MarkCell {
  static constexpr int kGrain = kCopiesWorthAThread;

  Span<const Id> cells;
  Span<std::int8_t> marks;

  VTKM_LITE_HD void operator()(Id i) const { marks[i] = cells[i] >= 0 ? 1 : 0; }
};

template <class T>
Values gather_array(const Device& device, const Array<T>& values, std::size_t components,
                    Span<const Id> indices) {
  Buffer<T> tuples(device, indices.size() * components);
  launch(device, "gather a field", checked_id(indices.size(), "tuples"),
         Gather<T>{values.span(), indices, tuples.span(), components,
                   std::numeric_limits<T>::quiet_NaN()});
  return Array<T>(std::move(tuples));
}

}  // namespace

Values gather(const Device& device, const Values& values, int components, Span<const Id> indices) {
  const auto width = static_cast<std::size_t>(components);
  return std::visit([&](const auto& array) { return gather_array(device, array, width, indices); },
                    values);
}

template <class Real>
Array<Id> cells_of(const Device& device, Span<const Hit<Real>> hits) {
  Buffer<Id> cells(device, hits.size());
  launch(device, "list the cells of hits", checked_id(hits.size(), "points"),
         TakeCell<Real>{hits, cells.span()});
  return Array<Id>(std::move(cells));
}

template Array<Id> cells_of(const Device&, Span<const Hit<float>>);
template Array<Id> cells_of(const Device&, Span<const Hit<double>>);

template <class Real>
void list_points(const Device& device, const Mesh& mesh, Id first, Span<Vec3<Real>> points) {
  launch(device, "list the points", checked_id(points.size(), "points"),
         TakePoint<Real>{view_of(mesh), first, points});
}

template void list_points(const Device&, const Mesh&, Id, Span<Vec3<float>>);
template void list_points(const Device&, const Mesh&, Id, Span<Vec3<double>>);

template <class Real>
Array<Hit<Real>> hits_of(const Device& device, Span<const Id> cells,
                         Span<const Vec3<Real>> parametric) {
  Buffer<Hit<Real>> hits(device, cells.size());
  launch(device, "make hits", checked_id(cells.size(), "hits"),
         MakeHit<Real>{cells, parametric, hits.span()});
  return Array<Hit<Real>>(std::move(hits));
}

template Array<Hit<float>> hits_of(const Device&, Span<const Id>, Span<const Vec3<float>>);
template Array<Hit<double>> hits_of(const Device&, Span<const Id>, Span<const Vec3<double>>);

Array<std::int8_t> are_cells(const Device& device, Span<const Id> cells) {
  Buffer<std::int8_t> marks(device, cells.size());
  launch(device, "mark valid points", checked_id(cells.size(), "points"),
         MarkCell{cells, marks.span()});
  return Array<std::int8_t>(std::move(marks));
}

}  // namespace vtkm_lite::detail

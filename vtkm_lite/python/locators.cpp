// Results are made where their queries are, and their members are lent as strided arrays.

#include "vtkm_lite/python/locators.hpp"

#include <cstddef>

#include "locators/point_locator.hpp"
#include "vtkm_lite/data_set.hpp"
#include "vtkm_lite/python/bindings.hpp"
#include "vtkm_lite/python/tensor.hpp"

namespace vtkm_lite::python {
namespace {

using Cells = Shared<CellLocator>;
using Points = Shared<PointLocator>;
using Tensors = std::vector<Tensor>;
using Point = Vec3<double>;

Tensors members(const Array<Hit<double>>& hits) { return cells_and_places(hits); }

/// Of a `ClosestCell` or a `Crossing`, which differ only in the name of their number.
template <class Place>
Tensors members(const Array<Place>& places) {
  static_assert(offsetof(ClosestCell, distance) == offsetof(Crossing, fraction));
  return {member<Id>(places, offsetof(Place, cell)),
          member<double>(places, offsetof(ClosestCell, distance)),
          member<double>(places, offsetof(Place, point), 3),
          member<double>(places, offsetof(Place, parametric), 3)};
}

Tensors members(const Array<Neighbor>& neighbors) {
  return {member<Id>(neighbors, offsetof(Neighbor, point)),
          member<double>(neighbors, offsetof(Neighbor, distance))};
}

Tensors members(const Array<Id>& ids) { return {{ids}}; }

/// The offsets, and then the members.
template <class T>
Tensors members(Matches<T> matches) {
  Tensors tensors = members(Array<T>(std::move(matches.items)));
  const std::vector<std::uint64_t>& offsets = matches.offsets;
  tensors.insert(tensors.begin(), {std::vector<std::int64_t>(offsets.begin(), offsets.end())});
  return tensors;
}

template <class T>
Tensors members(DeviceMatches<T> matches) {
  Tensors tensors = members(Array<T>(std::move(matches.items)));
  tensors.insert(tensors.begin(),
                 member<std::int64_t>(Array<std::uint64_t>(std::move(matches.offsets)), 0));
  return tensors;
}

Tensors closest(const Cells& cells, const Tensor& points, int k, double radius) {
  return std::visit(
      [&]<class Real>(const Array<Real>& triples) {
        const auto fill = [&](const CellLocator& locator, Span<ClosestCell> results) {
          locator.closest(as_records<Vec3<Real>>(triples), results, k, radius);
        };
        return members(answer<ClosestCell>(cells, points.home(), points.rows() * k, fill));
      },
      points.reals());
}

Tensor signed_distance(const Cells& cells, const Tensor& points) {
  return std::visit(
      [&]<class Real>(const Array<Real>& triples) {
        const auto fill = [&](const CellLocator& locator, Span<double> results) {
          locator.signed_distance(as_records<Vec3<Real>>(triples), results);
        };
        return Tensor{answer<double>(cells, points.home(), points.rows(), fill)};
      },
      points.reals());
}

template <class Real>
using SegmentOf = std::conditional_t<std::is_same_v<Real, float>, FloatSegment, Segment>;

Tensors first_crossing(const Cells& cells, const Tensor& segments) {
  return std::visit(
      [&]<class Real>(const Array<Real>& ends) {
        const auto fill = [&](const CellLocator& locator, Span<Crossing> results) {
          locator.first_crossing(as_records<SegmentOf<Real>>(ends), results);
        };
        return members(answer<Crossing>(cells, segments.home(), segments.rows(), fill));
      },
      segments.reals());
}

Tensors nearest(const Points& shared, const Tensor& points, int k, double radius) {
  return std::visit(
      [&]<class Real>(const Array<Real>& triples) {
        const auto fill = [&](const PointLocator& locator, Span<Neighbor> results) {
          locator.nearest(as_records<Vec3<Real>>(triples), results, k, radius);
        };
        return members(answer<Neighbor>(shared, points.home(), points.rows() * k, fill));
      },
      points.reals());
}

/// The lists of `list(locator)`, or of `list(locator, DeviceMatches&)` if both the queries and the
/// locator are on a GPU.
template <class Item, class Locator, class List>
Tensors lists(const Shared<Locator>& shared, const Tensor& queries, const List& list) {
  return shared.query([&](const Locator& locator) {
    if (!queries.on_gpu() || shared.device().kind() != DeviceKind::cuda) {
      return members(list(locator));
    }
    DeviceMatches<Item> matches;
    list(locator, matches);
    return members(std::move(matches));
  });
}

template <class Item, class Locator>
Tensors within(const Shared<Locator>& shared, const Tensor& points, double radius) {
  return std::visit(
      [&]<class Real>(const Array<Real>& triples) {
        const Span<const Vec3<Real>> queries = as_records<Vec3<Real>>(triples);
        return lists<Item>(shared, points, [&](const Locator& locator, auto&... out) {
          return locator.within(queries, radius, out...);
        });
      },
      points.reals());
}

Tensors crossings(const Cells& cells, const Tensor& segments) {
  return std::visit(
      [&]<class Real>(const Array<Real>& ends) {
        const Span<const SegmentOf<Real>> queries = as_records<SegmentOf<Real>>(ends);
        return lists<Crossing>(cells, segments, [&](const CellLocator& locator, auto&... out) {
          return locator.crossings(queries, out...);
        });
      },
      segments.reals());
}

Tensors containing(const Cells& cells, const Tensor& points) {
  const Array<double> triples = points.as<double>();
  return lists<Hit<double>>(cells, points, [&](const CellLocator& locator, auto&... out) {
    return locator.containing(as_records<Point>(triples), out...);
  });
}

Tensors overlapping(const Cells& cells, const Tensor& boxes) {
  const Array<double> corners = boxes.as<double>();
  return lists<Id>(cells, boxes, [&](const CellLocator& locator, auto&... out) {
    return locator.overlapping(as_records<Box>(corners), out...);
  });
}

template <class Locator>
nb::class_<Shared<Locator>> bind_shared(nb::module_& module, const char* name) {
  const auto rebuild = [](Shared<Locator>& shared, const DataSet& moved) {
    shared.rebuild(moved.mesh());
  };
  const auto size_bytes = [](const Shared<Locator>& shared) {
    return shared.query([](const Locator& locator) { return locator.size_bytes(); });
  };
  return nb::class_<Shared<Locator>>(module, name)
      .def("rebuild", rebuild, Unlocked())
      .def("size_bytes", size_bytes, Unlocked());
}

}  // namespace

void bind_locators(nb::module_& module) {
  nb::class_<LocatorOptions>(module, "LocatorOptions")
      .def(
          "__init__",
          [](LocatorOptions* self, int kind, std::optional<double> tolerance) {
            new (self) LocatorOptions{static_cast<LocatorKind>(kind), tolerance};
          },
          nb::arg(), nb::arg().none());

  const auto build_cells = [](Cells* self, const Device& device, const DataSet& data,
                              const LocatorOptions& options) {
    new (self) Cells(device, data.mesh(), options);
  };
  const auto kind = [](const Cells& self) {
    return self.query([](const CellLocator& locator) { return static_cast<int>(locator.kind()); });
  };
  nb::class_<Cells> cells = bind_shared<CellLocator>(module, "CellLocator");
  bind_hits(module, cells);
  cells.def("__init__", build_cells, Unlocked())
      .def("kind", kind, Unlocked())
      .def("closest", closest, Unlocked())
      .def("signed_distance", signed_distance, Unlocked())
      .def("first_crossing", first_crossing, Unlocked())
      .def("containing", containing, Unlocked())
      .def("within", within<ClosestCell, CellLocator>, Unlocked())
      .def("overlapping", overlapping, Unlocked())
      .def("crossings", crossings, Unlocked());

  const auto build_points = [](Points* self, const Device& device, const DataSet& data) {
    new (self) Points(device, data.mesh());
  };
  bind_shared<PointLocator>(module, "PointLocator")
      .def("__init__", build_points, Unlocked())
      .def("nearest", nearest, Unlocked())
      .def("within", within<Neighbor, PointLocator>, Unlocked());
}

}  // namespace vtkm_lite::python

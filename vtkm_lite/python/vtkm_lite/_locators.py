"""The cell and point locators. A miss has the id -1, and NaN in every other array."""

import math
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar, get_args

from . import _core
from ._arrays import (
    Array,
    borrow,
    borrow_points,
    detached,
    is_torch,
    library_of,
    refuse_gradients,
    shape_of,
    to_numpy,
    wants_gradients,
)
from ._data_set import Association, DataLike, DataSet, Field, points_of
from ._hits import AnyHits, ClosestCells, Crossings, Found, Hits, Weights, found_in
from ._options import DeviceName, LocatorName, choice, distance, positive, to_device, to_locator
from ._wrong_calls import explained

T = TypeVar("T")


class Neighbors(NamedTuple):
    point: Array
    distance: Array


@dataclass(frozen=True, eq=False)
class Matches(Generic[T]):
    """The answers to query i are the rows of `items` from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: Array
    items: T


def _arrays(queries: Array, tensors: list[_core.Tensor]) -> list[Array]:
    return list(map(library_of(queries), tensors))


def _by_query(queries: Array, tensors: list[_core.Tensor], k: int | None) -> list[Array]:
    arrays = _arrays(queries, tensors)
    if k is None:
        return arrays
    return [array.reshape(len(array) // k, k, *array.shape[1:]) for array in arrays]


def _pairs(array: Array, name: str) -> _core.Tensor:
    return borrow_points(array, name, pairs=True)


def _as_data_set(data: DataLike) -> DataSet:
    return data if isinstance(data, DataSet) else DataSet(data)


def _with_gradients(found: Found, array: Array) -> Found:
    """A result that carries gradients is a tensor, even if the queries were not."""
    if wants_gradients(found.points):
        return found
    is_tensor = is_torch(found.library)
    return found._replace(points=None, library=found.library if is_tensor else library_of(array))


class _SharedByCopies:
    """A pickle builds a locator again, which a shallow copy should not."""

    def __copy__(self) -> Any:
        same = object.__new__(type(self))
        same.__dict__ = self.__dict__
        return same


@explained
class CellLocator(_SharedByCopies):
    """Finds the cells of a mesh. Many threads may query one locator.

    Results are arrays of the queries' library, in the queries' memory.
    """

    def __init__(
        self,
        data: DataLike,
        *,
        device: DeviceName = "auto",
        locator: LocatorName = "auto",
        tolerance: float | None = None,
    ) -> None:
        self._source, self._data = data, _as_data_set(data)
        self._settings: dict[str, Any] = {
            "device": device,
            "locator": locator,
            "tolerance": tolerance,
        }
        self._device = to_device(device)
        self._options = to_locator(locator, tolerance)
        self._core = _core.CellLocator(self._device, self._data._core, self._options)

    @property
    def data(self) -> DataSet:
        """The data set whose fields are named in `interpolate`, `gradient` and `probe`.

        It has the fields that its source has now, also those added after the locator was built.
        """
        self._data._catch_up(self._source)
        return self._data

    @property
    def kind(self) -> LocatorName:
        return get_args(LocatorName)[self._core.kind()]

    @property
    def size_bytes(self) -> int:
        """The memory that it holds, beside the mesh."""
        return self._core.size_bytes()

    def rebuild(self, moved: DataLike) -> None:
        """Takes a data set with other points. One with other cells is refused."""
        data = _as_data_set(moved)
        self._core.rebuild(data._core)
        self._source, self._data = moved, data

    def find(self, points: Array, hints: Array | None = None) -> Hits:
        """The cell that owns each point. A point that lies in its hint may be given that cell."""
        queries = borrow_points(detached(points))
        hinted = None if hints is None else borrow(hints, "hints", (queries.rows,), integers=True)
        found = self._core.find(queries, hinted)
        tracked = points if wants_gradients(points) else None
        shape, has_tolerance = (queries.rows,), bool(self._settings["tolerance"])
        return Hits._of(Found(found, library_of(points), shape, self._core, tracked, has_tolerance))

    def interpolate(
        self, hits: AnyHits, field: str | Array, on: Association | None = None
    ) -> Array:
        """A field's values at each hit, with the field's trailing shape.

        `field` is a name, or an array with a row for each point or else for each cell; `on` says
        which, in a mesh with as many of both.
        """
        found, given = self._found(hits), self._field(field, on)
        if wants_gradients(given.source) or (wants_gradients(found.points) and not given.on_cells):
            from . import _autograd

            found = _with_gradients(found, given.source)
            if given.on_cells:
                values = _autograd.of_cells(found, given.source)
            else:
                values = _autograd.Interpolate.apply(
                    found, given.values, given.source, found.points
                )
        elif given.on_cells:
            values = found.library(found.core.gather(given.values))
        else:
            values = found.library(self._core.interpolate(found.core, given.values))
        return values.reshape((*found.shape, *given.shape))

    def gradient(self, hits: AnyHits, field: str | Array) -> Array:
        """That of a point field: what `interpolate` gives, with a last axis for x, y and z."""
        found, given = self._found(hits), self._field(field, None)
        if given.on_cells:
            raise ValueError("a cell field has no gradient; make it smooth with cell_to_point")
        if wants_gradients(given.source):
            refuse_gradients("field")
        if wants_gradients(found.points):
            refuse_gradients("the array of points")
        rows = found.library(self._core.gradient(found.core, given.values))
        return rows.reshape((*found.shape, *given.shape, 3))

    def weights(self, hits: AnyHits) -> Weights:
        """The sparse matrix that takes any point field to its values at the hits."""
        found = self._found(hits)
        if wants_gradients(found.points):
            refuse_gradients("the array of points")
        indptr, indices, data = map(found.library, self._core.weights(found.core))
        return Weights(data, indices, indptr, (math.prod(found.shape), self._data.point_count))

    def deposit(self, hits: AnyHits, values: Array) -> Array:
        """Shares each hit's values among the points of its cell, by the transpose of `weights`.

        The result has a row for each point of the mesh, in float64, and is the same on every run.
        It keeps the sum of the values, but for those of misses.
        """
        found, shape, count = self._found(hits), shape_of(values), self._data.point_count
        axes = len(found.shape)
        if shape[:axes] != found.shape:
            raise ValueError(f"values must start with the hits' shape {found.shape}, not {shape}")
        rows = detached(values)
        if axes > 1:
            rows = library_of(rows)(borrow(rows, "values", None))
            rows = rows.reshape((math.prod(found.shape), *shape[axes:]))
        given = borrow(rows, "values", None)
        if wants_gradients(values) or wants_gradients(found.points):
            from . import _autograd

            found = _with_gradients(found, values)
            sums = _autograd.Deposit.apply(found, given, count, values, found.points)
        else:
            sums = found.library(self._core.deposit(found.core, given, count))
        return sums.reshape((count, *shape[axes:]))

    def containing(self, points: Array) -> Matches[Hits]:
        """All the cells that contain each point, by id."""
        offsets, cell, parametric = _arrays(points, self._core.containing(borrow_points(points)))
        return Matches(offsets, Hits(cell, parametric))

    def closest(
        self, points: Array, k: int | None = None, radius: float = math.inf
    ) -> ClosestCells:
        """The closest cell to each point; or the `k` closest, in order along a second axis."""
        limits = positive("k", 1 if k is None else k), distance("radius", radius)
        return ClosestCells(
            *_by_query(points, self._core.closest(borrow_points(points), *limits), k)
        )

    def within(self, points: Array, radius: float) -> Matches[ClosestCells]:
        """All the cells within `radius` of each point, nearest first."""
        found = self._core.within(borrow_points(points), distance("radius", radius))
        offsets, *members = _arrays(points, found)
        return Matches(offsets, ClosestCells(*members))

    def signed_distance(self, points: Array) -> Array:
        """The distance to a closed surface: negative inside, whichever way its faces point.

        Any other mesh is refused, with the reason.
        """
        return library_of(points)(self._core.signed_distance(borrow_points(points)))

    def overlapping(self, boxes: Array) -> Matches[Array]:
        """The cells whose bounding boxes meet each box, which is its lowest and highest corner."""
        offsets, cells = _arrays(boxes, self._core.overlapping(_pairs(boxes, "boxes")))
        return Matches(offsets, cells)

    def first_crossing(self, segments: Array) -> Crossings:
        """Where each segment, which is its start and its end, first touches a cell."""
        return Crossings(
            *_arrays(segments, self._core.first_crossing(_pairs(segments, "segments")))
        )

    def crossings(self, segments: Array) -> Matches[Crossings]:
        """Every cell that each segment touches, in order along it."""
        offsets, *members = _arrays(segments, self._core.crossings(_pairs(segments, "segments")))
        return Matches(offsets, Crossings(*members))

    def __repr__(self) -> str:
        return f"<CellLocator: {self.kind}, {self._data.cell_count} cells, {self._device}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"data": self.data, **self._settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        CellLocator.__init__(self, **state)

    def _found(self, hits: AnyHits) -> Found:
        return found_in(hits, self._core, self._data.cell_count)

    def _field(self, field: str | Array, on: Association | None) -> Field:
        on_cells = on is not None and choice("on", on, Association) == 1
        if isinstance(field, str):
            return self.data._field(field if on is None else f"{on}:{field}")
        values = borrow(detached(field), "field", None)
        counts = {"point": self._data.point_count, "cell": self._data.cell_count}
        allowed = {kind: count for kind, count in counts.items() if on in (None, kind)}
        if values.rows not in allowed.values():
            wanted = " or ".join(f"{count} {kind}s" for kind, count in allowed.items())
            raise ValueError(f"field must have a row for each of {wanted}, not {values.rows}")
        return Field(on_cells or values.rows != counts["point"], values, shape_of(field)[1:], field)


@explained
class PointLocator(_SharedByCopies):
    """Finds the nearest points of a data set or an array: exactly, with ties to the lowest id."""

    def __init__(self, data: DataLike, *, device: DeviceName = "auto") -> None:
        self._data, self._device = points_of(data), device
        self._core = _core.PointLocator(to_device(device), self._data._core)

    def __getstate__(self) -> dict[str, Any]:
        return {"data": to_numpy(self._data._core.points()), "device": self._device}

    def __setstate__(self, state: dict[str, Any]) -> None:
        PointLocator.__init__(self, **state)

    @property
    def size_bytes(self) -> int:
        """The memory that it holds, beside the points."""
        return self._core.size_bytes()

    def rebuild(self, moved: DataLike) -> None:
        """Takes as many other points into the existing storage."""
        data = points_of(moved)
        self._core.rebuild(data._core)
        self._data = data

    def nearest(self, points: Array, k: int | None = None, radius: float = math.inf) -> Neighbors:
        """The nearest point to each query; or the `k` nearest, in order along a second axis."""
        limits = positive("k", 1 if k is None else k), distance("radius", radius)
        return Neighbors(*_by_query(points, self._core.nearest(borrow_points(points), *limits), k))

    def within(self, points: Array, radius: float) -> Matches[Neighbors]:
        """All the points within `radius` of each query, nearest first."""
        found = self._core.within(borrow_points(points), distance("radius", radius))
        offsets, *members = _arrays(points, found)
        return Matches(offsets, Neighbors(*members))

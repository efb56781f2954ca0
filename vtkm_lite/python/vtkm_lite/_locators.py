"""The cell and point locators. A miss has the id -1, and NaN in every other array."""

import math
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar, get_args

from . import _core
from ._arrays import Array, Library, borrow, borrow_points, library_of, read_only
from ._data_set import DataLike, DataSet, points_of
from ._options import DeviceName, LocatorName, distance, positive, to_device, to_locator

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Hits:
    """The cell of each point, and the parametric coordinates in it."""

    cell: Array
    parametric: Array
    _found: tuple[_core.Hits, _core.CellLocator, Library] | None = field(default=None, repr=False)


class ClosestCells(NamedTuple):
    cell: Array
    distance: Array
    point: Array
    parametric: Array


class Crossings(NamedTuple):
    cell: Array
    fraction: Array
    point: Array
    parametric: Array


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
    return borrow(array, name, (None, 2, 3))


def _as_data_set(data: DataLike) -> DataSet:
    return data if isinstance(data, DataSet) else DataSet(data)


class CellLocator:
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
        queries = borrow_points(points)
        hinted = None if hints is None else borrow(hints, "hints", (queries.rows,), integers=True)
        found = self._core.find(queries, hinted)
        cell, parametric = map(read_only, _arrays(points, found.members()))
        return Hits(cell, parametric, (found, self._core, library_of(points)))

    def interpolate(self, hits: Hits, field: str | Array) -> Array:
        """A point field, or an array with a row for each point of the mesh, at each hit."""
        found, library = self._found(hits)
        return library(self._core.interpolate(found, self._point_values(field)))

    def gradient(self, hits: Hits, field: str | Array) -> Array:
        """Of the shape (hits, 3), or (hits, components, 3) for several components."""
        found, library = self._found(hits)
        values = self._point_values(field)
        rows = library(self._core.gradient(found, values))
        return (
            rows if values.components == 1 else rows.reshape(len(hits.cell), values.components, 3)
        )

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

    def _found(self, hits: Hits) -> tuple[_core.Hits, Library]:
        if not isinstance(hits, Hits):
            raise TypeError(f"hits must be what find returns, not {type(hits).__name__}")
        if hits._found is None or hits._found[1] is not self._core:
            raise ValueError("hits must come from this locator's find")
        return hits._found[0], hits._found[2]

    def _point_values(self, field: str | Array) -> _core.Tensor:
        if isinstance(field, str):
            on_cells, values = self.data._field(field)
            if on_cells:
                raise ValueError(f"'{field}' is a cell field; probe samples those")
            return values
        values, count = borrow(field, "field", None), self._data.point_count
        if values.rows != count:
            raise ValueError(f"field must have a row for each of {count} points, not {values.rows}")
        return values


class PointLocator:
    """Finds the nearest points of a data set or an array: exactly, with ties to the lowest id."""

    def __init__(self, data: DataLike, *, device: DeviceName = "auto") -> None:
        self._core = _core.PointLocator(to_device(device), points_of(data)._core)

    @property
    def size_bytes(self) -> int:
        """The memory that it holds, beside the points."""
        return self._core.size_bytes()

    def rebuild(self, moved: DataLike) -> None:
        """Takes as many other points into the existing storage."""
        self._core.rebuild(points_of(moved)._core)

    def nearest(self, points: Array, k: int | None = None, radius: float = math.inf) -> Neighbors:
        """The nearest point to each query; or the `k` nearest, in order along a second axis."""
        limits = positive("k", 1 if k is None else k), distance("radius", radius)
        return Neighbors(*_by_query(points, self._core.nearest(borrow_points(points), *limits), k))

    def within(self, points: Array, radius: float) -> Matches[Neighbors]:
        """All the points within `radius` of each query, nearest first."""
        found = self._core.within(borrow_points(points), distance("radius", radius))
        offsets, *members = _arrays(points, found)
        return Matches(offsets, Neighbors(*members))

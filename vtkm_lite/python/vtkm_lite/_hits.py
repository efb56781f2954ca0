"""Places in cells, as the cell locator's queries give them, and their weights."""

import importlib
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from . import _core
from ._arrays import (
    Array,
    Library,
    borrow,
    is_instance,
    library_of,
    read_only,
    refuse_gradients,
    shape_of,
    to_numpy,
    wants_gradients,
)


class Found(NamedTuple):
    """Hits as the library holds them."""

    core: _core.Hits
    library: Library
    shape: tuple[int, ...]
    locator: _core.CellLocator
    #: The queries, if gradients are to flow to them.
    points: Array | None = None
    has_tolerance: bool = False


class Hits:
    """The cell of each point, and the parametric coordinates in it.

    Those that a GPU found stay there, and reach the host only if their arrays are read.
    """

    _found: Found | None = None

    def __init__(self, cell: Array, parametric: Array) -> None:
        self._members = cell, parametric

    @staticmethod
    def _of(found: Found) -> "Hits":
        hits = Hits.__new__(Hits)
        hits._found = found
        return hits

    @cached_property
    def _members(self) -> tuple[Array, ...]:
        assert self._found is not None
        return tuple(read_only(self._found.library(m)) for m in self._found.core.members())

    @property
    def cell(self) -> Array:
        return self._members[0]

    @property
    def parametric(self) -> Array:
        return self._members[1]

    def __copy__(self) -> "Hits":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Hits, self._members

    def __repr__(self) -> str:
        return f"Hits(cell={self.cell!r}, parametric={self.parametric!r})"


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


AnyHits: TypeAlias = Hits | ClosestCells | Crossings


def found_in(hits: AnyHits, locator: _core.CellLocator, cell_count: int) -> Found:
    if not isinstance(hits, AnyHits):
        raise TypeError(f"hits must be what a query of cells returns, not {type(hits).__name__}")
    if isinstance(hits, Hits) and hits._found is not None:
        if hits._found.locator is not locator:
            raise ValueError("hits must come from this locator's find")
        return hits._found

    shape = shape_of(hits.cell)
    cells = borrow(hits.cell, "hits.cell", (None,) * max(1, len(shape)), integers=True)
    parametric = borrow(hits.parametric, "hits.parametric", (*shape, 3))
    library = library_of(hits.cell)
    if math.prod(shape) > 0 and (highest := int(library(cells).max())) >= cell_count:
        raise ValueError(f"the hits have the cell {highest}, but the mesh has {cell_count} cells")
    return Found(_core.hits_from(cells, parametric), library, shape, locator)


@dataclass(frozen=True, eq=False)
class Weights:
    """An interpolation as compressed sparse rows, under SciPy's names.

    It has a row for each hit and a column for each point of the mesh. The row of a miss is empty.
    """

    data: Array
    indices: Array
    indptr: Array
    shape: tuple[int, int]

    def to_scipy(self) -> Any:
        """A `csr_array` on the host."""
        arrays = self.data, self.indices, self.indptr
        on_host = tuple(to_numpy(borrow(array, "weights")) for array in arrays)
        return importlib.import_module("scipy.sparse").csr_array(on_host, shape=self.shape)

    def __matmul__(self, field: Array) -> Array:
        """By the sparse matrices of PyTorch, CuPy or SciPy. A miss gives 0."""
        if is_instance(self.data, "torch", "Tensor"):
            field = importlib.import_module("torch").as_tensor(field).to(self.data)
        elif wants_gradients(field):
            refuse_gradients("a field that is multiplied by weights of NumPy or CuPy")
        else:
            field = library_of(self.data)(borrow(field, "field", None)).reshape(shape_of(field))
        if field.shape[:1] != self.shape[1:]:
            raise ValueError(f"field must have a row for each of {self.shape[1]} points")
        columns = field.reshape(len(field), math.prod(field.shape[1:]))
        return (self._native @ columns).reshape(self.shape[0], *field.shape[1:])

    @cached_property
    def _native(self) -> Any:
        if is_instance(self.data, "torch", "Tensor"):
            parts = self.indptr, self.indices.long(), self.data
            make = importlib.import_module("torch").sparse_csr_tensor
            return make(*parts, self.shape, check_invariants=False)
        if is_instance(self.data, "cupy", "ndarray"):
            make = importlib.import_module("cupyx.scipy.sparse").csr_matrix
            return make((self.data, self.indices, self.indptr), shape=self.shape)
        return self.to_scipy()

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.data, self.indices, self.indptr, self.shape)

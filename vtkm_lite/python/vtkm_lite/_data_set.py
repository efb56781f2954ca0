"""Meshes with their fields, and their files."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _core, _foreign, _pickles, _pyvista
from ._arrays import (
    Array,
    Library,
    borrow,
    borrow_points,
    detached,
    is_instance,
    library_of,
    read_only,
    refuse_gradients,
    shape_of,
    to_numpy,
    wants_gradients,
)
from ._cell_type import CellType
from ._options import DeviceName, choice, to_device
from ._wrong_calls import explained

#: A DataSet, a data set of PyVista or VTK, a mesh of meshio, or an array of points.
DataLike: TypeAlias = Any
Path: TypeAlias = str | os.PathLike[str]
#: Names or numbers: one, several, or a string with commas.
Choices: TypeAlias = str | int | Sequence[str | int]
Association: TypeAlias = Literal["point", "cell"]
MeshKind: TypeAlias = Literal["image", "rectilinear", "curvilinear", "unstructured"]


class Cells(NamedTuple):
    """Cell i has the type `types[i]` and the points `connectivity[offsets[i]:offsets[i + 1]]`."""

    connectivity: Array
    offsets: Array
    types: Array


class Field(NamedTuple):
    on_cells: bool
    values: _core.Tensor
    #: Of one point's or cell's value.
    shape: tuple[int, ...]
    #: The user's own array, where gradients may have to flow to it.
    source: Array | None


def three(name: str, values: Sequence[Any]) -> list[Any]:
    if len(values) != 3:
        raise ValueError(f"{name} must have 3 values, not {len(values)}")
    return list(values)


@explained
class DataSet:
    """A mesh with point and cell fields. It views the arrays that it is made of."""

    def __init__(self, source: DataLike) -> None:
        """From a data set or `MultiBlock` of PyVista or VTK, a mesh of meshio, or points."""
        self._library: Library = to_numpy
        self._added: set[tuple[str, bool]] = set()
        self._shapes = _foreign.shapes_of(source)
        self._tracked: dict[tuple[str, bool], Array] = {}
        self._may_be_poly_data = not _foreign.is_vtk(source) or source.IsA("vtkPolyData") == 1
        if isinstance(source, _core.DataSet):
            self._core = source
        elif isinstance(source, DataSet):
            source._catch_up(None)
            self._core, self._library = source._core, source._library
            self._shapes, self._tracked = dict(source._shapes), dict(source._tracked)
            self._may_be_poly_data = source._may_be_poly_data
        elif _foreign.is_vtk(source):
            self._core = _foreign.from_vtk(source)
        elif _foreign.is_composite(source):
            self._core = _foreign.from_composite(source)
        elif _foreign.is_meshio(source):
            self._core = _foreign.from_meshio(source)
        elif isinstance(source, list | tuple) or any(
            hasattr(source, protocol) for protocol in ("__array__", "__dlpack__")
        ):
            self._core, self._library = _core.only_points(borrow_points(source)), library_of(source)
        else:
            raise TypeError(
                f"expected a data set or an array of points, not {type(source).__name__}"
            )

    @staticmethod
    def _of(core: _core.DataSet, library: Library) -> "DataSet":
        data = DataSet(core)
        data._library = library
        return data

    def _derived(self, core: _core.DataSet) -> "DataSet":
        """A filter's result, whose fields keep their shapes though they may change places."""
        data = DataSet._of(core, self._library)
        data._shapes = {(name, not cells): shape for (name, cells), shape in self._shapes.items()}
        data._shapes.update(self._shapes)
        return data

    @staticmethod
    def image(
        dimensions: Sequence[int],
        origin: Sequence[float] = (0, 0, 0),
        spacing: Sequence[float] = (1, 1, 1),
        direction: Sequence[Sequence[float]] = ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ) -> "DataSet":
        """Point (i, j, k) is at origin + direction @ (spacing * (i, j, k)); i runs fastest."""
        rows = [three("a row of direction", row) for row in three("direction", direction)]
        frame = three("origin", origin), three("spacing", spacing), rows
        return DataSet(_core.image(three("dimensions", dimensions), *frame, (0, 0, 0)))

    @staticmethod
    def rectilinear(x: Array, y: Array, z: Array) -> "DataSet":
        """From three axes, each of which increases or decreases."""
        core = _core.rectilinear(borrow(x, "x"), borrow(y, "y"), borrow(z, "z"))
        return DataSet._of(core, library_of(x))

    @staticmethod
    def curvilinear(dimensions: Sequence[int], points: Array) -> "DataSet":
        """From the counts of points along i, j and k, and the points, with i fastest."""
        core = _core.curvilinear(three("dimensions", dimensions), borrow_points(points))
        return DataSet._of(core, library_of(points))

    @staticmethod
    def unstructured(
        points: Array,
        connectivity: Array,
        types: int | Array,
        offsets: Array | None = None,
        faces: Sequence[Sequence[Sequence[int]]] | None = None,
        degrees: Array | None = None,
    ) -> "DataSet":
        """From one `CellType` and a row of point ids for each cell; or from the arrays of `Cells`.

        With polyhedra, `faces[i]` lists the faces of cell i, and is empty for other cells.
        `degrees` has a row of three for each Lagrange cell, if their orders differ between axes.
        """
        if (
            offsets is None
            and isinstance(types, int | np.integer)
            and types >= CellType.LAGRANGE_CURVE
        ):
            rows = borrow(connectivity, "connectivity", (None, None), integers=True)
            offsets = np.arange(rows.rows + 1) * np.shape(connectivity)[1]
            connectivity, types = to_numpy(rows).ravel(), np.full(rows.rows, types, np.uint8)
        if offsets is not None:
            core = _core.unstructured(
                borrow_points(points),
                _foreign.id_lists(connectivity, offsets, "connectivity"),
                borrow(types, "types", integers=True),
                None if faces is None else _foreign.face_lists(list(faces)),
                None if degrees is None else borrow(degrees, "degrees", None),
            )
        elif isinstance(types, int | np.integer) and faces is None:
            rows = borrow(connectivity, "connectivity", (None, None), integers=True)
            core = _core.of_one_type(borrow_points(points), CellType(int(types)), rows)
            if core.cell_count != rows.rows:
                raise ValueError(f"a row of connectivity is not one {CellType(int(types)).name}")
        else:
            raise TypeError("types must be a CellType or an array, which like faces needs offsets")
        data = DataSet._of(core, library_of(points))
        data._may_be_poly_data = False
        return data

    @property
    def kind(self) -> MeshKind:
        return self._core.kind

    @property
    def point_count(self) -> int:
        return self._core.point_count

    @property
    def cell_count(self) -> int:
        return self._core.cell_count

    @property
    def dimensions(self) -> tuple[int, ...] | None:
        """The points along each index of a structured mesh."""
        return None if self.kind == "unstructured" else tuple(self._core.dimensions)

    @property
    def bounds(self) -> Array:
        """The lowest and the highest corner, as a NumPy array of the shape (2, 3)."""
        return np.array(self._core.bounds())

    @property
    def points(self) -> Array:
        return self._lend(self._core.points())

    @property
    def cells(self) -> Cells:
        """Structured cells come as lines, quads or hexahedra."""
        return Cells(*map(self._lend, self._core.cells()[:3]))

    @property
    def point_fields(self) -> Mapping[str, Array]:
        return self._fields(on_cells=False)

    @property
    def cell_fields(self) -> Mapping[str, Array]:
        return self._fields(on_cells=True)

    @property
    def block_names(self) -> list[str]:
        """By the numbers in the cell field `vtkBlockId`. Empty if there are no blocks."""
        return self._core.block_names()

    def __getitem__(self, name: str) -> Array:
        """The field `name`, `point:name` or `cell:name`. A bare name prefers the point field."""
        return self._values(self._field(name))

    def __contains__(self, name: str) -> bool:
        try:
            return bool(self._field(name))
        except KeyError:
            return False

    def add(self, name: str, values: Array, on: Association = "point") -> None:
        """Adds or replaces a field, which has a row of any shape for each point or cell."""
        on_cells = choice("on", on, Association) == 1
        tensor = borrow(detached(values), name, None)
        count = self.cell_count if on_cells else self.point_count
        if tensor.rows != count:
            raise ValueError(f"{name} must have a row for each of {count} {on}s, not {tensor.rows}")
        self._core = self._core.with_fields([(name, on_cells, tensor)])
        self._added.add((name, on_cells))
        self._shapes[name, on_cells] = shape_of(values)[1:]
        self._tracked.pop((name, on_cells), None)
        if is_instance(values, "torch", "Tensor"):
            self._tracked[name, on_cells] = values

    def on(self, device: DeviceName) -> "DataSet":
        """This data set in the device's memory, so that no later call has to copy it there."""
        moved = DataSet(self)
        moved._core = moved._core.on(to_device(device))
        return moved

    def to_pyvista(self) -> Any:
        """A copy of the same kind: an image, a grid of any kind, or poly data."""
        return _pyvista.to_pyvista(DataSet(self)._core, self._may_be_poly_data)

    def __getstate__(self) -> dict[str, Any]:
        own = {"shapes": self._shapes, "may_be_poly_data": self._may_be_poly_data}
        return {**_pickles.to_plain(DataSet(self)._core), **own}

    def __setstate__(self, state: dict[str, Any]) -> None:
        DataSet.__init__(self, _pickles.from_plain(state))
        self._shapes, self._may_be_poly_data = dict(state["shapes"]), state["may_be_poly_data"]

    def __copy__(self) -> "DataSet":
        return DataSet(self)

    def __repr__(self) -> str:
        fields = [name for name, _, _ in self._core.fields()]
        return (
            f"<{self.kind} DataSet: {self.point_count} points, {self.cell_count} cells, {fields}>"
        )

    def _catch_up(self, source: DataLike) -> None:
        """Takes the fields that another library's data set has now, but for those of `add`."""
        fields = [f for f in _foreign.fields_of(source) if f[:2] not in self._added]
        # An optimiser changes its tensors in place, and ours may be copies.
        for (name, on_cells), values in self._tracked.items():
            if values.requires_grad:
                fields.append((name, on_cells, borrow(values.detach(), name, None)))
        if fields:
            self._core = self._core.with_fields(fields)

    def _refuse_gradients(self) -> None:
        for (name, _), values in self._tracked.items():
            if wants_gradients(values):
                refuse_gradients(f"the field {name}")

    def _lend(self, tensor: _core.Tensor) -> Array:
        return read_only(self._library(tensor))

    def _describe(self, name: str, on_cells: bool, values: _core.Tensor) -> Field:
        shape = self._shapes.get((name, on_cells))
        if shape is None or math.prod(shape) != values.components:
            shape = () if values.components == 1 else (values.components,)
        return Field(on_cells, values, shape, self._tracked.get((name, on_cells)))

    def _field(self, name: str) -> Field:
        try:
            return self._describe(*self._core.field(name))
        except _core.Error as error:
            raise KeyError(str(error)) from None

    def _values(self, field: Field) -> Array:
        if field.source is not None and field.source.requires_grad:
            return field.source
        return self._lend(field.values).reshape((field.values.rows, *field.shape))

    def _fields(self, on_cells: bool) -> Mapping[str, Array]:
        fields = (field for field in self._core.fields() if field[1] == on_cells)
        return MappingProxyType({f[0]: self._values(self._describe(*f)) for f in fields})


def points_of(source: DataLike) -> DataSet:
    """Leaves out the cells and fields of another library's data set, which may be of any type."""
    if _foreign.is_vtk(source):
        return DataSet(_foreign.vtk_points(source))
    if _foreign.is_meshio(source):
        return DataSet(_core.only_points(_foreign.meshio_points(source)))
    return DataSet(source)


def _existing(path: Path) -> Path:
    os.stat(os.fspath(path))  # Raises the OSError that Python's own functions would.
    return path


def _noting_faults(core: _core.DataSet, source: str) -> DataSet:
    if ignored := core.ignored():
        warnings.warn(f"{source}: ignored {'; '.join(ignored)}", stacklevel=4)
    return DataSet(core)


def _choices(given: Choices) -> list[str]:
    if isinstance(given, str):
        return [choice.strip() for choice in given.split(",")]
    return [str(given)] if isinstance(given, int) else [str(choice) for choice in given]


@explained
def read(path: Path, columns: Choices = (), *, blocks: Choices = ()) -> DataSet:
    """Reads a legacy, XML or VTKHDF file, the first step of a time series, or a CSV of points.

    `columns` chooses a CSV's x, y and perhaps z, each by its name or its number from 1. `blocks`
    chooses among a file's blocks, each by its name or its number from 0.
    """
    core, has_unstructured_grid = _core.read(_existing(path), _choices(columns), _choices(blocks))
    data = _noting_faults(core, os.fspath(path))
    data._may_be_poly_data = not has_unstructured_grid
    return data


@explained
def write(data: DataLike, path: Path) -> None:
    """Writes the format that the extension names. Only a complete file replaces an old one.

    A warning names what a VTK file does not keep of the file that `data` was read from.
    """
    core = DataSet(data)._core
    _core.write(core, path)
    if not os.fspath(path).lower().endswith(".csv") and (lost := _core.left_out(core, path)):
        warnings.warn(f"{os.fspath(path)} does not keep {'; '.join(lost)}", stacklevel=3)


@explained
class TimeSeries:
    """The time steps of a .pvd, .series or VTKHDF file, which are read when they are needed."""

    def __init__(self, path: Path, *, blocks: Choices = ()) -> None:
        self._core = _core.TimeSeries(_existing(path), _choices(blocks))
        self._arguments = {"path": os.path.abspath(path), "blocks": _choices(blocks)}

    def __getstate__(self) -> dict[str, Any]:
        return self._arguments

    def __setstate__(self, state: dict[str, Any]) -> None:
        TimeSeries.__init__(self, **state)

    @property
    def times(self) -> list[float]:
        return self._core.times

    def read(self, step: int) -> DataSet:
        return _noting_faults(self._core.read(range(len(self.times))[step]), f"step {step}")

    def at(self, time: float) -> DataSet:
        """Linear between two steps with the same mesh, and otherwise the nearer step."""
        return _noting_faults(self._core.at(time), f"time {time}")

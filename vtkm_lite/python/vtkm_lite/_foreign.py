"""The data sets of VTK, PyVista and meshio. None of them is imported before a user has."""

import importlib
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, borrow, borrow_points, is_instance
from ._cell_type import CellType

Lists = tuple[_core.Tensor, _core.Tensor]
#: The name of each field, whether it is on cells, and its values.
Fields = list[tuple[str, bool, _core.Tensor]]

_MESHIO_TYPES = {
    "vertex": CellType.VERTEX,
    "line": CellType.LINE,
    "triangle": CellType.TRIANGLE,
    "polygon": CellType.POLYGON,
    "pixel": CellType.PIXEL,
    "quad": CellType.QUAD,
    "tetra": CellType.TETRAHEDRON,
    "hexahedron": CellType.HEXAHEDRON,
    "wedge": CellType.WEDGE,
    "pyramid": CellType.PYRAMID,
    "penta_prism": CellType.PENTAGONAL_PRISM,
    "hexa_prism": CellType.HEXAGONAL_PRISM,
    "line3": CellType.QUADRATIC_EDGE,
    "triangle6": CellType.QUADRATIC_TRIANGLE,
    "quad8": CellType.QUADRATIC_QUAD,
    "tetra10": CellType.QUADRATIC_TETRAHEDRON,
    "hexahedron20": CellType.QUADRATIC_HEXAHEDRON,
    "wedge15": CellType.QUADRATIC_WEDGE,
    "pyramid13": CellType.QUADRATIC_PYRAMID,
    "quad9": CellType.BIQUADRATIC_QUAD,
    "hexahedron27": CellType.TRIQUADRATIC_HEXAHEDRON,
    "quad6": CellType.QUADRATIC_LINEAR_QUAD,
    "wedge12": CellType.QUADRATIC_LINEAR_WEDGE,
    "wedge18": CellType.BIQUADRATIC_QUADRATIC_WEDGE,
    "hexahedron24": CellType.BIQUADRATIC_QUADRATIC_HEXAHEDRON,
    "triangle7": CellType.BIQUADRATIC_TRIANGLE,
    "VTK_LAGRANGE_CURVE": CellType.LAGRANGE_CURVE,
    "VTK_LAGRANGE_TRIANGLE": CellType.LAGRANGE_TRIANGLE,
    "VTK_LAGRANGE_QUADRILATERAL": CellType.LAGRANGE_QUAD,
    "VTK_LAGRANGE_TETRAHEDRON": CellType.LAGRANGE_TETRAHEDRON,
    "VTK_LAGRANGE_HEXAHEDRON": CellType.LAGRANGE_HEXAHEDRON,
    "VTK_LAGRANGE_WEDGE": CellType.LAGRANGE_WEDGE,
}


def is_vtk(value: object) -> bool:
    return is_instance(value, "vtkmodules.vtkCommonDataModel", "vtkDataSet")


def is_composite(value: object) -> bool:
    return is_instance(value, "vtkmodules.vtkCommonDataModel", "vtkDataObjectTree")


def is_meshio(value: object) -> bool:
    return is_instance(value, "meshio", "Mesh")


def id_lists(ids: Array, offsets: Array, name: str) -> Lists:
    return borrow(ids, name, integers=True), borrow(offsets, f"offsets of {name}", integers=True)


def _offsets(lengths: Array) -> Array:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def face_lists(cells: list[Any]) -> tuple[Lists, Lists]:
    """From the faces of each cell, each of which is a list of point ids."""
    faces = list(chain.from_iterable(cells))
    ids: Array = np.concatenate(faces) if faces else []
    return (
        id_lists(ids, _offsets([len(face) for face in faces]), "faces"),
        id_lists(np.arange(len(faces)), _offsets([len(cell) for cell in cells]), "faces"),
    )


def _numbers(array: Any) -> Array:
    """NumPy's view holds a reference to VTK's array."""
    if array.GetNumberOfTuples() == 0:
        return np.empty((0, array.GetNumberOfComponents()), np.float32)
    if array.IsA("vtkBitArray"):
        return np.array([array.GetTuple(i) for i in range(array.GetNumberOfTuples())], np.uint8)
    if not array.HasStandardMemoryLayout():
        plain = array.CreateDataArray(array.GetDataType())
        plain.DeepCopy(array)
        array = plain
    return importlib.import_module("vtkmodules.util.numpy_support").vtk_to_numpy(array)


def _vtk_lists(cells: Any) -> Lists:
    if cells is None or cells.GetNumberOfCells() == 0:
        return id_lists([], [0], "cells")
    ids = _numbers(cells.GetConnectivityArray()).ravel()
    return id_lists(ids, _numbers(cells.GetOffsetsArray()), "cells")


def _vtk_unstructured(grid: Any, points: _core.Tensor) -> _core.DataSet:
    if grid.GetNumberOfCells() == 0:
        return _core.only_points(points)
    try:
        types = _numbers(grid.GetCellTypes())
    except TypeError:  # Before VTK 9.6.
        types = _numbers(grid.GetCellTypesArray())
    faces = None
    if CellType.POLYHEDRON.value in types:
        faces = _vtk_lists(grid.GetPolyhedronFaces()), _vtk_lists(grid.GetPolyhedronFaceLocations())
    array = grid.GetCellData().GetHigherOrderDegrees()
    degrees = None if array is None else borrow(_numbers(array), "degrees", None)
    return _core.unstructured(
        points, _vtk_lists(grid.GetCells()), borrow(types, "types"), faces, degrees
    )


def _vtk_mesh(data: Any, with_cells: bool) -> _core.DataSet:
    if data.GetNumberOfPoints() == 0:
        return _core.only_points(borrow_points(np.empty((0, 3))))
    if data.IsA("vtkRectilinearGrid"):
        axes = data.GetXCoordinates(), data.GetYCoordinates(), data.GetZCoordinates()
        return _core.rectilinear(*(borrow(_numbers(axis), "an axis") for axis in axes))
    if data.IsA("vtkImageData") or data.IsA("vtkStructuredGrid"):
        first, last = data.GetExtent()[0::2], data.GetExtent()[1::2]
        dimensions = [high - low + 1 for low, high in zip(first, last, strict=True)]
    if data.IsA("vtkImageData"):
        matrix = data.GetDirectionMatrix()
        rows = [[matrix.GetElement(i, j) for j in range(3)] for i in range(3)]
        return _core.image(dimensions, data.GetOrigin(), data.GetSpacing(), rows, first)

    points = borrow_points(_numbers(data.GetPoints().GetData()))
    if not with_cells or data.GetNumberOfCells() == 0:
        return _core.only_points(points)
    if data.IsA("vtkStructuredGrid"):
        return _core.curvilinear(dimensions, points)
    if data.IsA("vtkPolyData"):
        sections = data.GetVerts(), data.GetLines(), data.GetPolys(), data.GetStrips()
        return _core.poly_data(points, [_vtk_lists(cells) for cells in sections])
    if data.IsA("vtkUnstructuredGrid"):
        return _vtk_unstructured(data, points)
    raise TypeError(f"a {data.GetClassName()} is not supported; cast it to an unstructured grid")


def vtk_points(data: Any) -> _core.DataSet:
    return _vtk_mesh(data, with_cells=False)


def _vtk_fields(data: Any) -> Fields:
    fields = []
    for on_cells, arrays in ((False, data.GetPointData()), (True, data.GetCellData())):
        for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
            if array is not None and (name := array.GetName()) is not None:
                fields.append((name, on_cells, borrow(_numbers(array), name, None)))
    return fields


def from_vtk(data: Any) -> _core.DataSet:
    return _vtk_mesh(data, with_cells=True).with_fields(_vtk_fields(data))


def _blocks(tree: Any, group: str = "") -> Iterator[tuple[str, list[Any]]]:
    """The name and the pieces of each block."""
    if tree.IsA("vtkMultiBlockDataSet"):
        children = [tree.GetBlock(i) for i in range(tree.GetNumberOfBlocks())]
    else:
        children = [
            tree.GetPartitionedDataSet(i) for i in range(tree.GetNumberOfPartitionedDataSets())
        ]
    for index, child in enumerate(children):
        own = tree.GetMetaData(index).Get(tree.NAME()) if tree.HasMetaData(index) else None
        name = group + (own or f"block_{index}")
        if is_composite(child) and not child.IsA("vtkPartitionedDataSet"):
            yield from _blocks(child, f"{name}/")
        else:
            yield name, _pieces(child)


def _pieces(block: Any) -> list[Any]:
    pieces = [block]
    if is_composite(block):
        pieces = [block.GetPartitionAsDataObject(i) for i in range(block.GetNumberOfPartitions())]
    for piece in pieces:
        if piece is not None and not is_vtk(piece):
            raise TypeError(f"a block cannot be a {piece.GetClassName()}")
    return [piece for piece in pieces if piece is not None]


def from_composite(tree: Any) -> _core.DataSet:
    if tree.IsA("vtkPartitionedDataSet"):
        only = [from_vtk(piece) for piece in _pieces(tree)]
        return _core.of_blocks([], only, [0] * len(only))
    if not (tree.IsA("vtkMultiBlockDataSet") or tree.IsA("vtkPartitionedDataSetCollection")):
        raise TypeError(f"a {tree.GetClassName()} is not supported")
    blocks = list(_blocks(tree))
    pieces = [from_vtk(piece) for _, some in blocks for piece in some]
    numbers = [number for number, (_, some) in enumerate(blocks) for _ in some]
    return _core.of_blocks([name for name, _ in blocks], pieces, numbers)


def _meshio_cells(points: _core.Tensor, blocks: list[Any]) -> _core.DataSet:
    ids, lengths = [], []
    types: list[Array] = []
    faces: list[Any] = []
    for block in blocks:
        if block.type.startswith("polyhedron"):
            corners = [np.unique(np.concatenate(cell)) for cell in block.data]
            ids += corners
            lengths.append(np.array([len(cell) for cell in corners]))
            faces += [()] * (sum(map(len, types)) - len(faces)) + list(block.data)
            cell_type = CellType.POLYHEDRON
        elif block.type == "VTK_LAGRANGE_HEXAHEDRON" and block.data.shape[1] > 8:
            raise _core.Error(
                "meshio does not keep which of VTK's two node orders a Lagrange hexahedron has; "
                "read the file with vtkm_lite.read"
            )
        elif block.type in _MESHIO_TYPES:
            ids.append(block.data.ravel())
            lengths.append(np.full(len(block), block.data.shape[1]))
            cell_type = _MESHIO_TYPES[block.type]
        else:
            raise _core.Error(f"meshio's cell type '{block.type}' is not supported")
        types.append(np.full(len(block), cell_type, np.uint8))
    connectivity = ids[0] if len(ids) == 1 else np.concatenate(ids, dtype=np.int64)
    return _core.unstructured(
        points,
        id_lists(connectivity, _offsets(np.concatenate(lengths)), "cells"),
        borrow(np.concatenate(types), "types"),
        face_lists(faces) if faces else None,
        None,
    )


def meshio_points(mesh: Any) -> _core.Tensor:
    on_a_line = mesh.points.ndim == 2 and mesh.points.shape[1] == 1
    return borrow_points(np.pad(mesh.points, ((0, 0), (0, 2))) if on_a_line else mesh.points)


def _meshio_arrays(mesh: Any) -> list[tuple[str, bool, Array]]:
    arrays = [(name, False, np.asarray(values)) for name, values in mesh.point_data.items()]
    for name, parts in mesh.cell_data.items():
        if parts := [np.asarray(part) for part in parts if len(part) > 0]:
            arrays.append((name, True, parts[0] if len(parts) == 1 else np.concatenate(parts)))
    return [array for array in arrays if array[2].dtype.kind in "biuf"]


def _meshio_fields(mesh: Any) -> Fields:
    return [(name, on_cells, borrow(v, name, None)) for name, on_cells, v in _meshio_arrays(mesh)]


def shapes_of(source: object) -> dict[tuple[str, bool], tuple[int, ...]]:
    """The trailing shape of each field. Those of VTK have only components."""
    arrays = _meshio_arrays(source) if is_meshio(source) else []
    return {(name, on_cells): values.shape[1:] for name, on_cells, values in arrays}


def from_meshio(mesh: Any) -> _core.DataSet:
    points = meshio_points(mesh)
    blocks = [block for block in mesh.cells if len(block) > 0]
    data = _meshio_cells(points, blocks) if blocks else _core.only_points(points)
    return data.with_fields(_meshio_fields(mesh))


def fields_of(source: object) -> Fields:
    """Those that a data set of VTK or meshio has now. Anything else has none."""
    if is_vtk(source):
        return _vtk_fields(source)
    if is_composite(source):
        return from_composite(source).fields()
    return _meshio_fields(source) if is_meshio(source) else []

"""Copies a data set into the PyVista class of its kind."""

import importlib
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, to_numpy
from ._cell_type import CellType

#: Poly data numbers its cells section by section, in this order.
_SECTIONS = {
    "Verts": (CellType.VERTEX, CellType.POLY_VERTEX),
    "Lines": (CellType.LINE, CellType.POLY_LINE),
    "Polys": (CellType.TRIANGLE, CellType.QUAD, CellType.POLYGON),
    "Strips": (CellType.TRIANGLE_STRIP,),
}


def _to_vtk(values: Array) -> Any:
    return importlib.import_module("vtkmodules.util.numpy_support").numpy_to_vtk(values, deep=True)


def _cell_array(ids: Array, offsets: Array) -> Any:
    support = importlib.import_module("vtkmodules.util.numpy_support")
    cells = importlib.import_module("vtkmodules.vtkCommonDataModel").vtkCellArray()
    parts = (support.numpy_to_vtkIdTypeArray(a.astype(np.int64), True) for a in (offsets, ids))
    cells.SetData(*parts)
    return cells


def _structured(pyvista: Any, data: _core.DataSet) -> Any:
    first = np.array(_core.metadata_of(data).first_index)
    if data.kind == "image":
        origin, spacing, rows = _core.frame_of(data)
        grid = pyvista.ImageData()
        grid.SetOrigin(origin - np.array(rows) @ (first * spacing))
        grid.SetSpacing(spacing)
        grid.SetDirectionMatrix(*np.ravel(rows))
    elif data.kind == "rectilinear":
        grid = pyvista.RectilinearGrid()
        for name, axis in zip("XYZ", _core.axes_of(data), strict=True):
            getattr(grid, f"Set{name}Coordinates")(_to_vtk(to_numpy(axis)))
    else:
        grid = pyvista.StructuredGrid()
        grid.points = to_numpy(data.points()).copy()
    grid.SetExtent(*np.column_stack([first, first + data.dimensions - 1]).ravel().tolist())
    return grid


def _unstructured(pyvista: Any, data: _core.DataSet, may_be_poly_data: bool) -> Any:
    ids, offsets, types, face_ids, face_offsets, cell_faces, degrees = map(to_numpy, data.cells())
    sections = np.select([np.isin(types, some) for some in _SECTIONS.values()], range(4), -1)
    is_poly_data = may_be_poly_data and bool(np.all(np.diff(sections, prepend=0) >= 0))
    grid = pyvista.PolyData() if is_poly_data else pyvista.UnstructuredGrid()
    grid.points = to_numpy(data.points()).copy()
    if is_poly_data:
        starts = np.searchsorted(sections, range(5))
        for name, first, end in zip(_SECTIONS, starts, starts[1:], strict=False):
            own = offsets[first : end + 1]
            getattr(grid, f"Set{name}")(_cell_array(ids[own[0] : own[-1]], own - own[0]))
        return grid

    cells = _to_vtk(types), _cell_array(ids, offsets)
    if len(cell_faces) > 0:
        uses = _cell_array(np.arange(len(face_offsets) - 1), cell_faces)
        grid.SetPolyhedralCells(*cells, uses, _cell_array(face_ids, face_offsets))
    else:
        grid.SetCells(*cells)
    if len(degrees) > 0:
        array = _to_vtk(degrees.reshape(-1, 3))
        array.SetName("HigherOrderDegrees")
        grid.GetCellData().SetHigherOrderDegrees(array)
    return grid


def to_pyvista(data: _core.DataSet, may_be_poly_data: bool) -> Any:
    pyvista = importlib.import_module("pyvista")
    if data.kind != "unstructured":
        grid = _structured(pyvista, data)
    else:
        grid = _unstructured(pyvista, data, may_be_poly_data)
    for name, on_cells, values in data.fields():
        (grid.cell_data if on_cells else grid.point_data)[name] = to_numpy(values).copy()
    metadata = _core.metadata_of(data)
    for on, attribute, name in metadata.active:
        (grid.GetCellData() if on else grid.GetPointData()).SetActiveAttribute(name, attribute)
    for name, values, is_text in metadata.field_data:
        array = to_numpy(values).copy()
        texts = array.tobytes().decode(errors="replace").split("\0")[:-1] if is_text else []
        if is_text and not all(map(str.isascii, texts)):
            continue  # PyVista refuses other text.
        grid.field_data[name] = texts if is_text else array
    return grid

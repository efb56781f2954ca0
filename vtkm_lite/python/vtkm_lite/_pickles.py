"""A data set as plain values and NumPy arrays, which is what its pickle holds.

Users keep pickles. So a key here never changes its meaning, and `from_plain` reads every earlier
`version`.
"""

from typing import Any

import numpy as np

from . import _core
from ._arrays import borrow, borrow_points, to_numpy
from ._foreign import id_lists

VERSION = 1
_CELL_ARRAYS = (
    "connectivity",
    "offsets",
    "types",
    "face_connectivity",
    "face_offsets",
    "cell_faces",
    "degrees",
)
_METADATA = (
    "active",
    "component_names",
    "first_index",
    "index_origin",
    "piece_starts",
    "left_out",
    "ignored",
)


def _plain_mesh(data: _core.DataSet) -> dict[str, Any]:
    if data.kind == "image":
        return {"dimensions": data.dimensions, "frame": _core.frame_of(data)}
    if data.kind == "rectilinear":
        return {"axes": [to_numpy(axis) for axis in _core.axes_of(data)]}
    points = to_numpy(data.points())
    if data.kind == "curvilinear":
        return {"dimensions": data.dimensions, "points": points}
    return {"points": points, **dict(zip(_CELL_ARRAYS, map(to_numpy, data.cells()), strict=True))}


def _mesh_from(mesh: dict[str, Any]) -> _core.DataSet:
    if "frame" in mesh:
        origin, spacing, rows = mesh["frame"]
        return _core.image(mesh["dimensions"], origin, spacing, rows, (0, 0, 0))
    if "axes" in mesh:
        return _core.rectilinear(*(borrow(axis, "an axis") for axis in mesh["axes"]))
    points = borrow_points(mesh["points"])
    if "dimensions" in mesh:
        return _core.curvilinear(mesh["dimensions"], points)
    if len(mesh["types"]) == 0:
        return _core.only_points(points)
    faces = None
    if len(mesh["cell_faces"]) > 0:
        every = id_lists(mesh["face_connectivity"], mesh["face_offsets"], "faces")
        uses = id_lists(np.arange(len(mesh["face_offsets"]) - 1), mesh["cell_faces"], "faces")
        faces = every, uses
    return _core.unstructured(
        points,
        id_lists(mesh["connectivity"], mesh["offsets"], "cells"),
        borrow(mesh["types"], "types"),
        faces,
        borrow(mesh["degrees"], "degrees") if len(mesh["degrees"]) > 0 else None,
    )


def to_plain(data: _core.DataSet) -> dict[str, Any]:
    metadata = _core.metadata_of(data)
    return {
        "version": VERSION,
        "mesh": _plain_mesh(data),
        "fields": [(name, on_cells, to_numpy(values)) for name, on_cells, values in data.fields()],
        "field_data": [(name, to_numpy(v), is_text) for name, v, is_text in metadata.field_data],
        **{key: getattr(metadata, key) for key in _METADATA},
    }


def from_plain(plain: dict[str, Any]) -> _core.DataSet:
    if plain["version"] > VERSION:
        raise _core.Error(
            f"this pickle has version {plain['version']}; upgrade vtkm_lite to read it"
        )
    fields = [(name, on_cells, borrow(v, name, None)) for name, on_cells, v in plain["fields"]]
    metadata = _core.Metadata()
    metadata.field_data = [
        (n, borrow(v, n, None), is_text) for n, v, is_text in plain["field_data"]
    ]
    for key in _METADATA:
        setattr(metadata, key, plain[key])
    return _core.with_metadata(_mesh_from(plain["mesh"]).with_fields(fields), metadata)

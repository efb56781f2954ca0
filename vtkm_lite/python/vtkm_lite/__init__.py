"""Cell and point locators, and the filters on them, on all CPU cores or a CUDA GPU."""

from importlib.metadata import version as _version

from ._cell_type import CellType
from ._core import Error
from ._data_set import Cells, DataSet, TimeSeries, read, write
from ._filters import (
    ParticleStatus,
    Regions,
    Traces,
    advect,
    cell_to_point,
    external_faces,
    probe,
    regions,
)
from ._hits import ClosestCells, Crossings, Hits, Weights
from ._locators import CellLocator, Matches, Neighbors, PointLocator
from ._options import cuda_available, set_threads
from ._rendering import Actor, Camera, render

__version__ = _version("vtkm-lite")
__all__ = [
    "Actor",
    "Camera",
    "CellLocator",
    "CellType",
    "Cells",
    "ClosestCells",
    "Crossings",
    "DataSet",
    "Error",
    "Hits",
    "Matches",
    "Neighbors",
    "ParticleStatus",
    "PointLocator",
    "Regions",
    "TimeSeries",
    "Traces",
    "Weights",
    "advect",
    "cell_to_point",
    "cuda_available",
    "external_faces",
    "probe",
    "read",
    "regions",
    "render",
    "set_threads",
    "write",
]

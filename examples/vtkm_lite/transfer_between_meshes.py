"""Transfers a field between two curved meshes of one pipe bend, which differ in cells and order.

The two do not quite share a boundary, so each node of the target takes the closest place in the
source. One search then serves every time step, and the transpose carries loads back.
"""

import numpy as np

import vtkm_lite

# The nodes of VTK's 27-node hexahedron, each as its place along the three axes.
NODES = (
    "000 200 220 020 002 202 222 022 100 210 120 010 102 212 122 012 001 201 221 021 "
    "011 211 101 121 110 112 111"
)


def bend(cells: int, cell_type: vtkm_lite.CellType, nodes: int) -> vtkm_lite.DataSet:
    """A quarter of a ring, with so many quadratic hexahedra along each side."""
    side = 2 * cells + 1
    across, along, height = np.indices((side,) * 3).reshape(3, -1) / (side - 1)
    points = np.column_stack(
        [(1 + across) * np.cos(along * np.pi / 2), (1 + across) * np.sin(along * np.pi / 2), height]
    )
    strides = np.array([side * side, side, 1])
    places = np.array([[int(digit) for digit in node] for node in NODES.split()[:nodes]])
    first = 2 * np.indices((cells,) * 3).reshape(3, -1).T @ strides
    return vtkm_lite.DataSet.unstructured(points, first[:, None] + places @ strides, cell_type)


def temperature(points: np.ndarray, time: float) -> np.ndarray:
    return np.sin(points[:, 0] + time) * points[:, 1] + points[:, 2]


source = bend(9, vtkm_lite.CellType.TRIQUADRATIC_HEXAHEDRON, 27)
target = bend(7, vtkm_lite.CellType.QUADRATIC_HEXAHEDRON, 20)

cells = vtkm_lite.CellLocator(source)
places = cells.closest(target.points)
weights = cells.weights(places).to_scipy()
for time in 0, 1, 2:
    moved = weights @ temperature(source.points, time)
    error = np.abs(moved - temperature(target.points, time)).max()
    print(f"time {time}: the largest error is {error:.1e}")
    assert error < 2e-3

loads = np.ones(target.point_count)
on_source = cells.deposit(places, loads)
print(f"a load of {loads.sum():g} on the target is {on_source.sum():g} on the source")

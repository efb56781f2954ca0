"""Curved cells against VTK's own shape functions."""

import numpy as np
import pytest

import vtkm_lite as vl

pyvista = pytest.importorskip("pyvista")
C = vl.CellType

CELLS = [
    (C.LAGRANGE_CURVE, 8, None),
    (C.LAGRANGE_TRIANGLE, 7, None),
    (C.LAGRANGE_TRIANGLE, 66, None),
    (C.LAGRANGE_QUAD, 20, (3, 4, 0)),
    (C.LAGRANGE_TETRAHEDRON, 10, None),
    (C.LAGRANGE_TETRAHEDRON, 286, None),
    (C.LAGRANGE_HEXAHEDRON, 27, None),
    (C.LAGRANGE_HEXAHEDRON, 120, (5, 3, 4)),
    (C.LAGRANGE_WEDGE, 40, None),
    (C.LAGRANGE_WEDGE, 84, (5, 5, 3)),
    (C.QUADRATIC_PYRAMID, 13, None),
    (C.QUADRATIC_WEDGE, 15, None),
    (C.QUADRATIC_HEXAHEDRON, 20, None),
    (C.BIQUADRATIC_QUADRATIC_HEXAHEDRON, 24, None),
]


def weights_at(cell, place):
    weights = [0.0] * cell.GetNumberOfPoints()
    cell.InterpolateFunctions(list(place), weights)
    return weights


@pytest.mark.parametrize("cell_type, nodes, degrees", CELLS)
def test_values_are_vtks_also_through_a_file(cell_type, nodes, degrees, tmp_path):
    random = np.random.default_rng(1)
    rows = None if degrees is None else [degrees]
    data = vl.DataSet.unstructured(np.zeros((nodes, 3)), [range(nodes)], cell_type, degrees=rows)
    grid = data.to_pyvista()
    places = np.reshape(grid.GetCell(0).GetParametricCoords(), (-1, 3))
    if cell_type == C.QUADRATIC_PYRAMID:
        places[:, :2] *= 1 - places[:, 2:]
    grid.points = places + 0.1 * np.sin(2 * places[:, [1, 2, 0]])
    grid.point_data["f"] = random.random(nodes)

    vl.write(grid, tmp_path / "cell.vtu")
    grid = pyvista.read(tmp_path / "cell.vtu")
    cell = grid.GetCell(0)
    made = random.uniform(0.05, 0.3, (5, 3)) * (np.arange(3) < cell.GetCellDimension())
    weights = np.array([weights_at(cell, place) for place in made])
    for source in (grid, vl.read(tmp_path / "cell.vtu")):
        locator = vl.CellLocator(source)
        hits = locator.find(weights @ grid.points)
        np.testing.assert_allclose(hits.parametric, made, atol=1e-9)
        values = locator.interpolate(hits, np.asarray(grid["f"]))
        np.testing.assert_allclose(values, weights @ grid["f"], atol=1e-8)

"""What is done with hits: fields of any shape, weights and deposits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl


@pytest.mark.parametrize("shape", [(), (1,), (3,), (3, 3), (2, 1, 2)])
def test_fields_keep_their_trailing_shape(block, rng, device, shape):
    factors, points, data = rng.random(shape), rng.random((6, 3)), block.data()
    field = np.multiply.outer(block.f, factors)
    data.add("t", field)
    data.add("c", np.multiply.outer(np.arange(64), factors), on="cell")
    cells = vl.CellLocator(data.on(device), device=device)
    hits, samples = cells.find(points), vl.probe(cells, points)

    expected = np.multiply.outer(points @ block.gradient, factors)
    for values in cells.interpolate(hits, "t"), cells.interpolate(hits, field), samples["t"]:
        assert_allclose(values, expected, strict=True)
    for values in cells.interpolate(hits, "c"), cells.interpolate(hits, data["c"]), samples["c"]:
        assert_allclose(values, np.multiply.outer(block.cell_of(points), factors), strict=True)
    slope = np.multiply.outer(factors, block.gradient)
    assert_allclose(cells.gradient(hits, "t")[5], slope, strict=True)
    assert cells.deposit(hits, expected).shape == data.point_fields["t"].shape == field.shape
    assert vl.cell_to_point(data)["c"].shape == field.shape
    assert vl.external_faces(data)["t"].shape[1:] == shape


def test_an_array_for_as_many_cells_as_points(device):
    ring = vl.DataSet.unstructured([[0, 0], [1, 0], [0, 1]], [[0, 1], [1, 2], [2, 0]], 3)
    cells = vl.CellLocator(ring, device=device)
    hits = cells.find([[0.25, 0], [5, 5]])
    assert_array_equal(cells.interpolate(hits, [4.0, 8, 0]), [5, np.nan])
    assert_array_equal(cells.interpolate(hits, [4.0, 8, 0], on="cell"), [4, np.nan])
    assert cells.first_crossing([[[0.5, -1], [0.5, 1]]]).fraction == pytest.approx(0.5)
    assert vl.PointLocator(ring.points[:, :2]).nearest([[0.1, 0.8]]).point == 2


def test_every_query_of_cells_gives_hits(block, rng, device):
    cells, points = vl.CellLocator(block.data(), device=device), rng.uniform(-1, 2, (9, 3))
    segments = np.stack([points, np.full_like(points, 0.4)], axis=1)
    for places in (
        cells.closest(points),
        cells.closest(points, k=2),
        cells.within(points, 1).items,
        cells.first_crossing(segments),
        cells.crossings(segments).items,
    ):
        assert_allclose(cells.interpolate(places, "f"), places.point @ block.gradient, atol=1e-12)
        assert_array_equal(cells.interpolate(places, "number"), places.cell)
        assert cells.gradient(places, "f").shape == places.point.shape
        assert cells.weights(places).shape == (places.cell.size, 125)
        assert_allclose(cells.deposit(places, places.point).sum(), places.point.sum())
    assert_allclose(cells.interpolate(cells.containing([[0.5] * 3]).items, "f"), [3] * 8)
    with pytest.raises(ValueError, match="the mesh has 1 cells"):
        vl.CellLocator(vl.DataSet.image((2, 2, 2))).weights(cells.closest([[1, 1, 1]]))


def test_weights_and_deposits_are_a_matrix_and_its_transpose(block, rng, device):
    pytest.importorskip("scipy")
    cells, points = vl.CellLocator(block.data(), device=device), rng.uniform(-0.1, 1, (200, 3))
    hits, masses = cells.find(points), rng.random(200)
    inside = (points > 0).all(axis=1)
    weights = cells.weights(hits)
    matrix = weights.to_scipy()
    assert matrix.has_canonical_format and matrix.shape == (200, 125)
    assert_allclose(weights @ block.points, points * inside[:, None], atol=1e-14)
    assert_allclose(cells.deposit(hits, masses), matrix.T @ masses)
    assert cells.deposit(hits, masses).sum() == pytest.approx(masses[inside].sum(), 1e-14)


def test_a_wrong_call_names_the_public_argument(block):
    data = block.data()
    cells, actor = vl.CellLocator(data, device="cpu"), vl.Actor(data, device="cpu")
    points = block.points
    for message, mistake in [
        ("k must be a whole number", lambda: cells.closest(points, k=1.5)),
        ("radius must be a number", lambda: cells.within(points, "1")),
        ("step must be a number", lambda: vl.advect(data, "f", points, step="a")),
        ("steps must be", lambda: vl.advect(data, "f", points, step=1, steps=1e3)),
        ("velocity must be a string", lambda: vl.advect(data, points, points, step=1)),
        ("fields must be", lambda: vl.probe(data, points, [1])),
        ("name must be a string", lambda: data.add(3, block.f)),
        ("name must be a string", lambda: data[0]),
        ("dimensions must be", lambda: vl.DataSet.image((2.5, 2, 2))),
        ("path must be", lambda: vl.write(data, None)),
        ("size must be 2 values", lambda: vl.render(actor, size=(1, 2, 3))),
        ("line_width must be", lambda: vl.Actor(data, line_width=None)),
        ("count must be", lambda: vl.set_threads(1.5)),
        ("wrong type", lambda: vl.render(actor, camera=vl.Camera(("a", 0, 0)))),
    ]:
        with pytest.raises(TypeError, match=message) as caught:
            mistake()
        assert "_core" not in str(caught.value) and caught.value.__context__ is None

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_one_search_serves_values_and_gradients(block, rng, device, real):
    points = rng.random((100, 3)).astype(real)
    points[0] = 2
    cells = vl.CellLocator(block.data(), device=device, locator="bih")
    hits = cells.find(points)
    assert cells.kind == "bih" and hits.parametric.dtype == real
    assert_array_equal(hits.cell, [-1, *block.cell_of(points[1:])])
    assert_allclose(hits.parametric[1:], points[1:] * 4 % 1, atol=1e-5)
    assert_array_equal(cells.find(points, hints=hits.cell).cell, hits.cell)

    points[0] = np.nan
    assert_allclose(cells.interpolate(hits, "f"), points @ block.gradient, atol=1e-5)
    positions = cells.interpolate(hits, block.points.astype(real))
    assert positions.dtype == real
    assert_allclose(positions, points, atol=1e-5)
    assert_allclose(cells.gradient(hits, "f")[1:], np.tile(block.gradient, (99, 1)))
    assert_allclose(cells.gradient(hits, block.points[:, :2])[1], np.eye(2, 3), atol=1e-12)


def test_the_other_queries_of_cells(block, device):
    cells = vl.CellLocator(block.data(), device=device)
    containing = cells.containing([[2, 0, 0], [0.25, 0.1, 0.1]])
    assert_array_equal(containing.offsets, [0, 0, 2])
    assert_array_equal(containing.items.cell, [0, 1])

    closest = cells.closest([[-1, 0.1, 0.05]])
    assert (closest.cell, closest.distance) == ([0], [1])
    assert_allclose(closest.point, [[0, 0.1, 0.05]], atol=1e-15)
    assert_allclose(closest.parametric, [[0, 0.4, 0.2]], atol=1e-15)
    assert_array_equal(cells.closest([[-1, 0.1, 0.05]], k=3, radius=1.015).cell, [[0, 4, -1]])
    assert_array_equal(cells.within([[-1, 0.1, 0.05]], 1.015).items.cell, [0, 4])
    assert_array_equal(cells.overlapping([[[0.1] * 3, [0.3, 0.1, 0.1]]]).items, [0, 1])

    segments = [[[-1, 0.1, 0.1], [3, 0.1, 0.1]]]
    first = cells.first_crossing(segments)
    assert (first.cell, first.fraction) == ([0], [0.25])
    assert_allclose(cells.crossings(segments).items.point[:, 0], [0, 0.25, 0.5, 0.75], atol=1e-15)


def test_nearest_points_are_those_of_brute_force(rng, device):
    cloud, queries = rng.random((300, 3)), rng.random((40, 3))
    distances = np.linalg.norm(queries[:, None] - cloud, axis=2)
    points = vl.PointLocator(cloud, device=device)
    assert_array_equal(points.nearest(queries).point, distances.argmin(axis=1))
    assert_allclose(points.nearest(queries, k=4).distance, np.sort(distances)[:, :4])
    assert_array_equal(np.diff(points.within(queries, 0.2).offsets), (distances <= 0.2).sum(axis=1))
    points.rebuild(cloud[::-1])
    assert_array_equal(points.nearest(queries).point, 299 - distances.argmin(axis=1))


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_signed_distances_are_negative_inside(block, rng, device, real):
    points = (rng.random((200, 3)) * 2 - 0.5).astype(real)
    surface = vl.CellLocator(vl.external_faces(block.data()), device=device)
    gaps = np.abs(points.astype(float) - 0.5) - 0.5
    expected = np.linalg.norm(np.maximum(gaps, 0), axis=1) + np.minimum(gaps.max(axis=1), 0)
    assert_allclose(surface.signed_distance(points), expected, atol=1e-12)
    segments = np.stack([points, np.full_like(points, 0.4)], axis=1)
    assert_array_equal(surface.first_crossing(segments).cell >= 0, expected > 0)
    assert_array_equal(np.diff(surface.crossings(segments).offsets), expected > 0)
    assert_array_equal(np.diff(surface.within(points, 0.1).offsets) > 0, abs(expected) <= 0.1)
    triangle = vl.DataSet.unstructured(np.eye(3), [[0, 1, 2]], vl.CellType.TRIANGLE)
    with pytest.raises(vl.Error, match="is open"):
        vl.CellLocator(triangle, device=device).signed_distance(points)


def test_no_queries_give_no_answers(block, device):
    none = np.empty((0, 3))
    cells = vl.CellLocator(block.data(), device=device)
    assert cells.gradient(cells.find(none), block.points).shape == (0, 3, 3)
    assert cells.closest(none, k=2).point.shape == (0, 2, 3)
    assert_array_equal(cells.containing(none).offsets, [0])
    assert vl.probe(cells, none)["f"].shape == (0,)


def test_threads_query_a_locator_that_another_rebuilds(block, rng, device):
    points = rng.random((2000, 3))
    here = block.data()
    away = vl.DataSet.unstructured(block.points + 5, block.cells, 12)
    cells = vl.CellLocator(here, device=device)

    def work(turn):
        if turn % 4 == 0:
            cells.rebuild(away if turn % 8 == 0 else here)
        found = cells.find(points).cell
        return (found == -1).all() or (found == block.cell_of(points)).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(40)))
    cells.rebuild(away)
    assert_array_equal(cells.find(points + 5).cell, block.cell_of(points))


def test_a_query_releases_the_interpreter_lock(block, rng):
    cells, points = vl.CellLocator(block.data(), device="cpu"), rng.random((20000, 3))
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    # Python now never takes the lock away, so the other thread runs only if a call gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(cells.find(points) and ran for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_locator_sees_the_fields_that_are_added_to_its_data(block, device, rng):
    data, points = block.data(), rng.random((20, 3))
    cells = vl.CellLocator(data, device=device)
    data.add("later", 2 * block.f)
    data.add("f", 3 * block.f)
    samples = vl.probe(cells, points)
    assert_allclose(samples["later"], 2 * points @ block.gradient)
    assert_allclose(cells.interpolate(cells.find(points), "f"), 3 * points @ block.gradient)


def test_a_rebuild_refuses_other_cells(block, device):
    cells = vl.CellLocator(block.data(), device=device)
    other = vl.DataSet.unstructured(block.points, block.cells[::-1], vl.CellType.HEXAHEDRON)
    with pytest.raises(vl.Error, match="same cells"):
        cells.rebuild(other)
    assert cells.find([[0.1, 0.1, 0.1]]).cell[0] == 0

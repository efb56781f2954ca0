"""Gradients in PyTorch, against finite differences."""

import numpy as np
import pytest

import vtkm_lite as vl

torch = pytest.importorskip("torch")
gradcheck = torch.autograd.gradcheck


@pytest.fixture
def tensor(device):
    return lambda values: torch.tensor(values, device=device, requires_grad=True)


@pytest.fixture
def curved(rng):
    """One quadratic tetrahedron and points well inside it."""
    corners = np.vstack([np.zeros(3), np.eye(3)])
    edges = [(0, 1), (1, 2), (0, 2), (0, 3), (1, 3), (2, 3)]
    nodes = np.vstack([corners, [corners[list(edge)].mean(0) for edge in edges]])
    nodes += 0.03 * rng.standard_normal(nodes.shape)
    data = vl.DataSet.unstructured(nodes, [np.arange(10)], vl.CellType.QUADRATIC_TETRAHEDRON)
    return data, rng.uniform(0.15, 0.25, (4, 3))


@pytest.mark.parametrize("shape", [(), (3,), (2, 2)])
def test_interpolation_and_deposits_in_a_curved_cell(curved, rng, device, tensor, shape):
    data, points = curved
    cells = vl.CellLocator(data, device=device)
    field, values = tensor(rng.random((10, *shape))), tensor(rng.random((4, *shape)))
    assert gradcheck(lambda f, p: cells.interpolate(cells.find(p), f), (field, tensor(points)))
    assert gradcheck(lambda v, p: cells.deposit(cells.find(p), v), (values, tensor(points)))


def test_a_probe_of_point_and_cell_fields(block, rng, device, tensor):
    def sample(on_points, on_cells, points):
        data = block.data()
        data.add("p", on_points)
        data.add("c", on_cells, on="cell")
        samples = vl.probe(data, points, device=device)
        return samples["p"], samples["c"], samples["f"]

    points = (rng.integers(0, 4, (3, 3)) + rng.uniform(0.1, 0.9, (3, 3))) / 4
    given = tensor(rng.random(125)), tensor(rng.random((64, 2))), tensor(points)
    assert gradcheck(sample, given, fast_mode=True)
    assert all(values.requires_grad for values in sample(*given)[::2])


def test_a_probe_gives_the_same_samples_with_gradients(block, rng, device, tensor):
    data = block.data()
    data.add("label", np.arange(125))
    points = rng.uniform(-0.2, 1.2, (50, 3))
    plain = vl.probe(data, points, categorical="label", device=device)
    tracked = vl.probe(data, tensor(points), categorical="label", device=device)
    assert tracked.keys() == plain.keys() and tracked["f"].requires_grad
    for name, values in plain.items():
        np.testing.assert_array_equal(tracked[name].detach().cpu(), values, name)


def test_points_in_a_plane_and_misses(rng, device, tensor):
    cells = vl.CellLocator(vl.DataSet.image((3, 3, 1)), device=device)
    field = tensor((cells.data.points @ [2, 5, 0]).astype(np.float32))
    points = tensor(np.array([[0.5, 1.5], [7, 7]], np.float32))
    values = cells.interpolate(cells.find(points), field)
    values.nansum().backward()
    assert points.grad.tolist() == [[2, 5], [0, 0]]
    assert field.grad.tolist() == [0, 0, 0, 0.25, 0.25, 0, 0.25, 0.25, 0]


def test_numpy_queries_and_a_field_that_an_optimiser_changes(block, rng, device, tensor):
    field = tensor(np.zeros((2, 125)))
    data = block.data()
    data.add("g", field.T)
    cells, points = vl.CellLocator(data, device=device), rng.random((5, 3))
    vl.probe(cells, points, "g")["g"].sum().backward()
    assert field.grad.sum().item() == pytest.approx(10)
    with torch.no_grad():
        field += 3
        np.testing.assert_allclose(vl.probe(cells, points)["g"], 3)


def test_other_calls_refuse_to_drop_gradients(block, device, tensor):
    data, points = block.data(), tensor(np.full((2, 3), 0.1))
    data.add("v", tensor(block.points))
    cells = vl.CellLocator(data, device=device)
    for call in (
        lambda: cells.closest(points),
        lambda: cells.weights(cells.find(points)),
        lambda: cells.gradient(cells.find(points), "f"),
        lambda: cells.gradient(cells.find(block.points), "v"),
        lambda: vl.advect(cells, "v", block.points, step=0.1, steps=1),
        lambda: vl.probe(cells, points, "number", cell_to_point=True),
        lambda: vl.external_faces(data),
    ):
        with pytest.raises(ValueError, match="requires gradients"):
            call()
        with torch.no_grad():
            call()


def test_weights_multiply_tensors(block, rng, device):
    cells, points = vl.CellLocator(block.data(), device=device), rng.random((5, 3))
    weights = cells.weights(cells.find(torch.tensor(points, device=device)))
    assert weights.data.device.type == weights.indptr.device.type == device
    np.testing.assert_allclose((weights @ torch.tensor(block.points)).cpu(), points)
    np.testing.assert_allclose(weights.to_scipy() @ block.points, points)


def test_points_that_a_tolerance_takes_to_a_face_an_edge_or_a_corner(block, device, tensor):
    cells = vl.CellLocator(block.data(), device=device, tolerance=1)
    points = tensor(np.array([[0.6, 0.4, 0.3], [1.2, 0.4, 0.3], [1.2, -0.1, 0.3], [1.1] * 3]))
    cells.interpolate(cells.find(points), "f").sum().backward()
    expected = [[1, 2, 3], [0, 2, 3], [0, 0, 3], [0, 0, 0]]
    np.testing.assert_allclose(points.grad.cpu(), expected, atol=1e-9)


def test_a_backward_pass_is_never_silently_wrong(block, device, tensor):
    cells, field = vl.CellLocator(block.data(), device=device), torch.tensor(block.f)
    points = tensor(np.full((1, 3), 0.1))

    def total():
        return cells.interpolate(cells.find(points), field).sum()

    (slope,) = torch.autograd.grad(total(), points, create_graph=True)
    with pytest.raises(RuntimeError, match="second derivatives"):
        (total() + slope.square().sum()).backward()
    for message, change in ("inplace", field.zero_), ("rebuilt", lambda: cells.rebuild(cells.data)):
        before = total()
        change()
        with pytest.raises(RuntimeError, match=message):
            before.backward()


def test_a_field_that_requires_gradients_only_later(block):
    data, field = block.data(), torch.zeros(2, 125).T
    data.add("g", field)
    field += 1
    field.requires_grad_()
    assert vl.probe(data, block.points[:2])["g"].requires_grad
    with torch.no_grad():
        assert (vl.external_faces(data)["g"] == 1).all()

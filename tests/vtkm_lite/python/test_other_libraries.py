"""PyVista and meshio."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl

GRADIENT = np.array([1.0, 2.0, 3.0])


@pytest.fixture
def pv():
    return pytest.importorskip("pyvista")


@pytest.fixture
def meshio():
    return pytest.importorskip("meshio")


def test_each_kind_of_pyvista_mesh_is_sampled(pv, block):
    image = pv.ImageData(dimensions=(4, 3, 5), spacing=(1, 2, 0.5), origin=(1, 0, 0))
    image.offset = (2, -1, 0)
    turned = image.copy()
    turned.direction_matrix = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    grid = image.cast_to_rectilinear_grid()
    tetrahedra = grid.to_tetrahedra()
    faces = [16 + 1, 4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3]
    polyhedron = pv.UnstructuredGrid(faces, [42], np.eye(4, 3))
    surface = pv.Plane().merge(pv.Line((2, 0, 0), (3, 0, 0)))
    for mesh in (
        image,
        turned,
        grid,
        grid.cast_to_structured_grid(),
        tetrahedra,
        polyhedron,
        surface,
    ):
        mesh.clear_data()
        mesh["f"] = mesh.points @ GRADIENT
        mesh.cell_data["words"] = ["text"] * mesh.n_cells
        target = mesh.cell_centers()
        target.point_data.update(vl.probe(mesh, target))
        assert_array_equal(target["cell_id"], range(mesh.n_cells))
        assert_allclose(target["f"], target.points @ GRADIENT, atol=1e-5)
        assert_allclose(vl.probe(mesh, mesh)["f"], mesh["f"], atol=1e-5)


def test_pyvista_arrays_are_viewed_and_outlive_their_mesh(pv, block):
    mesh = block.data().to_pyvista()
    assert mesh.volume == pytest.approx(1)
    data = vl.DataSet(mesh)
    assert np.shares_memory(data.points, mesh.points) and np.shares_memory(data["f"], mesh["f"])
    mesh.Initialize()
    del mesh
    assert_array_equal(data["f"], block.f)


def test_hidden_cells_and_points_own_nothing(pv):
    grid = pv.ImageData(dimensions=(5, 2, 2)).cast_to_structured_grid()
    centres = grid.cell_centers().points
    grid.BlankCell(1)
    grid.BlankPoint(4)
    assert_array_equal(vl.probe(grid, centres)["cell_id"], [0, -1, 2, -1])


def test_lines_become_poly_data(pv, block):
    data = block.data()
    data.add("v", np.cross([0, 0, 1], block.points - 0.5))
    seeds = [[0.75, 0.5, 0.5], [0.5, 0.6, 0.5]]
    lines = vl.advect(data, "v", seeds, step=0.1, steps=9, lines=True).lines.to_pyvista()
    assert isinstance(lines, pv.PolyData)
    assert (lines.n_lines, lines.n_cells, lines.n_points) == (2, 2, 20)
    assert list(lines["seed"]) == [0, 1] and lines.tube(radius=0.01).n_cells > 0


def test_real_polyhedra_pass_to_pyvista_and_back(pv, shared):
    answers = np.loadtxt(
        shared / "expected/openfoam_polyhedra.probe.csv", delimiter=",", skiprows=1
    )
    path = shared / "openfoam_polyhedra.vtu"
    for mesh in pv.read(path), vl.read(path).to_pyvista():
        assert_array_equal(vl.probe(mesh, answers[:, :3])["cell_id"], answers[:, 3])


def test_meshio_blocks_follow_one_another(meshio, block, rng):
    blocks = [("line", [[0, 1]]), ("hexahedron", block.cells)]
    numbers = {"number": [[-1], np.arange(64)]}
    mesh = meshio.Mesh(block.points, blocks, {"f": block.f.astype(">f8")}, numbers)
    points = rng.random((20, 3))
    samples = vl.probe(mesh, points)
    assert_array_equal(samples["cell_id"], block.cell_of(points) + 1)
    assert_array_equal(samples["number"], block.cell_of(points))
    assert_allclose(samples["f"], points @ GRADIENT)


def test_meshio_planes_polyhedra_and_unknown_cells(meshio):
    plane = meshio.Mesh([[0.0, 0], [1, 0], [0, 1]], [("triangle", [[0, 1, 2]])])
    assert_array_equal(vl.probe(plane, [[0.2, 0.2, 0], [0.2, 0.2, 1]])["cell_id"], [0, -1])
    faces = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]
    solid = meshio.Mesh(np.eye(4, 3), [("vertex", [[0]]), ("polyhedron4", [faces])])
    assert_array_equal(vl.probe(solid, [[0.2] * 3, [0.4] * 3])["cell_id"], [1, -1])
    with pytest.raises(vl.Error, match="line4"):
        vl.DataSet(meshio.Mesh(np.eye(4, 3), [("line4", [[0, 1, 2, 3]])]))


def test_a_locator_sees_the_fields_that_are_added_to_a_pyvista_mesh(block, rng):
    pytest.importorskip("pyvista")
    mesh, points = block.data().to_pyvista(), rng.random((20, 3))
    cells = vl.CellLocator(mesh)
    mesh["later"] = 2 * block.f
    cells.data.add("f", 3 * block.f)
    samples = vl.probe(cells, points)
    np.testing.assert_allclose(samples["later"], 2 * points @ block.gradient)
    np.testing.assert_allclose(samples["f"], 3 * points @ block.gradient)


def test_pyvista_gets_back_its_own_kind(pv):
    image = pv.ImageData(dimensions=(3, 4, 2), origin=(1, 2, 3), spacing=(0.5, 1, 2))
    mixed = pv.PolyData(np.eye(4, 3), verts=[1, 3], lines=[2, 0, 3], faces=[3, 0, 1, 2])
    for mesh in (
        image.rotate_z(30),
        image.extract_subset((1, 2, 1, 3, 0, 1), rebase_coordinates=False),
        image.cast_to_rectilinear_grid(),
        image.cast_to_structured_grid(),
        image.triangulate(),
        mixed,
        mixed.cast_to_unstructured_grid(),
        pv.Sphere().strip(),
    ):
        mesh.cell_data["c"] = np.arange(mesh.n_cells)
        back = vl.DataSet(mesh).to_pyvista()
        assert type(back) is type(mesh)
        assert_allclose(back.points, mesh.points, atol=1e-14)
        assert_allclose(back.cell_centers().points, mesh.cell_centers().points, atol=1e-14)
        assert_array_equal(back["c"], mesh["c"])

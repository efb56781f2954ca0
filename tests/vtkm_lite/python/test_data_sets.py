import gc
import shutil
import subprocess
import sysconfig
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl


def test_arrays_are_viewed_in_both_directions(block):
    data = block.data()
    assert np.shares_memory(data.points, block.points)
    assert np.shares_memory(data.cells.connectivity, block.cells)
    assert np.shares_memory(data["f"], block.f)
    assert not data.cells.connectivity.flags.writeable
    assert (data.kind, data.point_count, data.cell_count) == ("unstructured", 125, 64)
    assert (list(data.point_fields), list(data.cell_fields)) == (["f"], ["number"])
    assert "cell:number" in data and "point:number" not in data
    assert_array_equal(data.bounds, [[0, 0, 0], [1, 1, 1]])


def test_an_array_lives_exactly_as_long_as_it_is_viewed(block):
    points = block.points.copy()
    alive = weakref.ref(points)
    locator = vl.CellLocator(vl.DataSet.unstructured(points, block.cells, 12), device="cpu")
    del points
    gc.collect()
    hits = locator.find([[0.9, 0.9, 0.9]])
    cell, view = hits.cell, locator.data.points
    del locator, hits
    gc.collect()
    assert alive() is not None and view[-1, 0] == 1
    del view
    gc.collect()
    assert alive() is None and cell[0] == 63


@pytest.mark.parametrize(
    "change",
    [
        np.asfortranarray,
        lambda a: np.repeat(a, 2, axis=0)[::2],
        lambda a: a.astype(a.dtype.newbyteorder()),
        lambda a: np.frombuffer(b" " + a.tobytes(), a.dtype, offset=1).reshape(a.shape),
        lambda a: a.astype(np.uint64) if a.dtype.kind == "i" else a.astype(np.float32),
        lambda a: a.tolist(),
    ],
    ids=["fortran", "strided", "swapped", "unaligned", "other types", "lists"],
)
def test_any_layout_gives_the_same_answers(block, rng, change):
    points = rng.random((20, 3))
    samples = vl.probe(block.data(change), change(points))
    assert_allclose(samples["f"], points @ block.gradient, rtol=1e-6)
    assert_array_equal(samples["number"], block.cell_of(points))


def test_each_kind_of_mesh_is_written_and_read(block, rng, tmp_path):
    axis = np.linspace(0, 1, 5)
    points = rng.random((20, 3))
    meshes = {
        "vti": vl.DataSet.image((5, 5, 5), spacing=(0.25, 0.25, 0.25)),
        "vtr": vl.DataSet.rectilinear(axis, axis, axis),
        "vts": vl.DataSet.curvilinear((5, 5, 5), block.points),
        "vtu": vl.DataSet.unstructured(
            block.points, block.cells.ravel(), [12] * 64, np.arange(65) * 8
        ),
    }
    for extension, data in meshes.items():
        data.add("压力", block.f)
        vl.write(data, tmp_path / f"网格.{extension}")
        again = vl.read(tmp_path / f"网格.{extension}")
        assert (again.kind, again.dimensions) == (data.kind, data.dimensions)
        assert_array_equal(again.cells.connectivity, block.cells.ravel())
        assert_allclose(vl.probe(again, points)["压力"], points @ block.gradient)


def test_polyhedra_come_from_their_faces():
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    faces = [[], [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]]
    types = [vl.CellType.VERTEX, vl.CellType.POLYHEDRON]
    data = vl.DataSet.unstructured(corners, [0, 0, 1, 2, 3], types, [0, 1, 5], faces)
    assert_array_equal(vl.CellLocator(data).find([[0.2] * 3, [0.4] * 3]).cell, [1, -1])


def test_a_name_that_is_not_utf8_still_finds_its_field(tmp_path):
    (tmp_path / "old.vtk").write_bytes(
        b"# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 1 1 1\n"
        b"POINT_DATA 1\nSCALARS T\xb0 int\nLOOKUP_TABLE default\n20\n"
    )
    data = vl.read(tmp_path / "old.vtk")
    assert [data[name][0] for name in data.point_fields] == [20]


def test_mistakes_raise_ordinary_exceptions(block, tmp_path):
    data = block.data()
    cells = vl.CellLocator(data, device="cpu")
    other_hits = vl.CellLocator(data, device="cpu").find(block.points)
    hits = cells.find(block.points)
    (tmp_path / "cut.vtu").write_text("<VTKFile type=")
    build = vl.DataSet.unstructured
    for error, message, mistake in [
        (ValueError, r"points .* \(n, 3\), not \(4, 4\)", lambda: cells.find(np.zeros((4, 4)))),
        (ValueError, r"not \(3,\)", lambda: cells.find([0, 0, 0])),
        (TypeError, "not complex128", lambda: cells.find(np.zeros((4, 3), complex))),
        (TypeError, "not float16", lambda: cells.find(np.zeros((4, 3), np.float16))),
        (TypeError, "points must hold", lambda: cells.find([["a", "b", "c"]])),
        (ValueError, "masked", lambda: cells.find(np.ma.masked_less(block.points, 0.5))),
        (ValueError, "hints", lambda: cells.find(block.points, [0])),
        (ValueError, "k must be", lambda: cells.closest(block.points, k=0)),
        (ValueError, "radius", lambda: cells.within(block.points, float("nan"))),
        (ValueError, "this locator", lambda: cells.interpolate(other_hits, "f")),
        (ValueError, "cell field", lambda: cells.gradient(hits, "number")),
        (ValueError, "125 points or 64 cells, not 5", lambda: cells.interpolate(hits, block.f[:5])),
        (ValueError, "64 cells, not 125", lambda: data.add("g", block.f, on="cell")),
        (KeyError, "the fields are 'f'", lambda: data["g"]),
        (TypeError, "not str", lambda: vl.probe("mesh.vtu", block.points)),
        (TypeError, "needs a time", lambda: vl.probe(data, block.points, time=1)),
        (ValueError, "auto, cpu, cuda", lambda: vl.CellLocator(data, device="gpu")),
        (ValueError, "its own device", lambda: vl.probe(cells, block.points, tolerance=1)),
        (TypeError, "integers, not float64", lambda: build(block.points, block.cells * 1.0, 12)),
        (ValueError, "TETRAHEDRON", lambda: build(block.points, block.cells, 10)),
        (vl.Error, "cell 63", lambda: build(block.points[:-1], block.cells, 12)),
        (FileNotFoundError, "absent", lambda: vl.read(tmp_path / "absent.vtu")),
        (vl.Error, "cut.vtu", lambda: vl.read(tmp_path / "cut.vtu")),
    ]:
        with pytest.raises(error, match=message):
            mistake()


@pytest.mark.skipif(vl.cuda_available(), reason="there is a CUDA device")
def test_cuda_is_never_replaced_by_the_cpu(block):
    with pytest.raises(vl.Error, match="CUDA"):
        vl.CellLocator(block.data(), device="cuda")


def test_the_program_is_installed(block, tmp_path):
    vl.write(block.data(), tmp_path / "block.vtu")
    program = shutil.which("vtkm-lite", path=sysconfig.get_path("scripts")) or "vtkm-lite"
    command = [program, "probe", tmp_path / "block.vtu", "--grid", "1,1,1", "--fields", "f"]
    assert subprocess.check_output(command, text=True).split()[-1] == "0.5,0.5,0.5,21,3"


def test_columns_choose_the_coordinates_of_a_csv(tmp_path):
    path = tmp_path / "taps.csv"
    path.write_text("tap,a,b,c\n7,1,2,3\n")
    with pytest.raises(vl.Error, match="columns"):
        vl.read(path)
    for columns in ["a", "b", "c"], (2, 3, 4), "a,b,4":
        assert vl.read(path, columns=columns).points.tolist() == [[1, 2, 3]]


def test_a_file_keeps_its_metadata_and_warnings_name_the_rest(tmp_path):
    (tmp_path / "a.vti").write_text(
        """<VTKFile type="ImageData"><ImageData>
        <FieldData><DataArray type="Float64" Name="TimeValue">2.5</DataArray></FieldData>
        <Piece Extent="3 5 0 0 0 0"><PointData Scalars="f">
        <DataArray type="Int32" Name="f">1 2 3 4</DataArray>
        <Array type="String" Name="words">0 0 0</Array>
        </PointData></Piece></ImageData></VTKFile>"""
    )
    with pytest.warns(UserWarning, match="surplus values of 'f'"):
        data = vl.read(tmp_path / "a.vti")
    data.add("g", np.zeros(3))
    with pytest.warns(UserWarning, match="text array 'words'"):
        vl.write(data, tmp_path / "b.vti")
    text = (tmp_path / "b.vti").read_text()
    assert all(part in text for part in ("TimeValue", 'Scalars="f"', 'Extent="3 5 0 0 0 0"'))

"""Blocks, VTKHDF, histories and smoothed cell data, against VTK's writers and filters."""

import numpy as np
import pytest

import vtkm_lite as vl

pv = pytest.importorskip("pyvista")
vtk = pytest.importorskip("vtk")

TIMES = (0.0, 0.5, 0.7)


def with_fields(mesh, time):
    mesh = mesh.copy()
    mesh.clear_data()
    mesh.point_data["f"] = np.asarray(mesh.points, float) @ [1, 2, 3] + time
    mesh.cell_data["c"] = np.arange(2.0 * mesh.n_cells).reshape(-1, 2) + 100 * time
    return mesh


def solid(time):
    return with_fields(pv.ImageData(dimensions=(3, 2, 2)).cast_to_unstructured_grid(), time)


def polyhedron(time):
    mesh = pv.UnstructuredGrid(
        [17, 4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 0, 3, 2],
        [pv.CellType.POLYHEDRON],
        np.vstack([np.zeros(3), np.eye(3)]) + 5 + time,
    )
    return with_fields(mesh, time)


def surface(time):
    return with_fields(pv.Plane(i_resolution=2, j_resolution=1) + pv.Line(), time)


def blocks(time):
    inner = pv.MultiBlock({"wall": surface(time), "cap": polyhedron(time)})
    return pv.MultiBlock({"solid": solid(time), "boundary": inner})


SOURCES = {
    "image": lambda time: with_fields(pv.ImageData(dimensions=(3, 2, 4), origin=(1, 2, 3)), time),
    "rectilinear": lambda time: with_fields(
        pv.RectilinearGrid([0, 1, 3.0], [0, 1.0], [0, 2.0]), time
    ),
    "solid": solid,
    "polyhedron": polyhedron,
    "surface": surface,
    "partitions": lambda time: pv.PartitionedDataSet([polyhedron(time), polyhedron(time + 1)]),
    "blocks": blocks,
}


def write_steps(path, make):
    base = pytest.importorskip("vtkmodules.util.vtkAlgorithm").VTKPythonAlgorithmBase
    keys = vtk.vtkStreamingDemandDrivenPipeline

    class Source(base):
        def RequestInformation(self, request, inputs, outputs):
            info = outputs.GetInformationObject(0)
            info.Set(keys.TIME_STEPS(), TIMES, len(TIMES))
            info.Set(keys.TIME_RANGE(), (TIMES[0], TIMES[-1]), 2)
            if hasattr(make(0), "GetExtent"):
                info.Set(keys.WHOLE_EXTENT(), make(0).GetExtent(), 6)
            return 1

        def RequestData(self, request, inputs, outputs):
            time = outputs.GetInformationObject(0).Get(keys.UPDATE_TIME_STEP())
            vtk.vtkDataObject.GetData(outputs).DeepCopy(make(time))
            return 1

    source = Source(nInputPorts=0, nOutputPorts=1, outputType=make(0).GetClassName())
    writer = vtk.vtkHDFWriter()
    writer.SetFileName(str(path))
    writer.SetInputConnection(source.GetOutputPort())
    writer.SetCompressionLevel(4)
    writer.Write()


def assert_same(actual, expected):
    assert actual.block_names == expected.block_names
    np.testing.assert_array_equal(actual.points, expected.points)
    for ours, theirs in zip(actual.cells, expected.cells, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    for name in ("f", "c"):
        np.testing.assert_array_equal(actual[name], expected[name])


@pytest.mark.parametrize("kind", SOURCES)
def test_vtkhdf_steps_are_what_vtk_wrote(tmp_path, kind):
    write_steps(tmp_path / "a.vtkhdf", SOURCES[kind])
    try:
        series = vl.TimeSeries(tmp_path / "a.vtkhdf")
    except vl.Error as error:
        if "this build cannot" in str(error):
            pytest.skip("built without HDF5")
        raise
    assert tuple(series.times) == TIMES
    for step, time in enumerate(TIMES):
        assert_same(series.read(step), vl.DataSet(SOURCES[kind](time)))


def test_a_multi_block_is_one_data_set(tmp_path, device):
    data = vl.DataSet(blocks(0))
    assert data.block_names == ["solid", "boundary/wall", "boundary/cap"]
    assert list(data["vtkBlockId"]) == [0, 0, 1, 1, 1, 2]
    blocks(0).save(tmp_path / "a.vtm")
    assert_same(vl.read(tmp_path / "a.vtm"), data)
    assert list(vl.read(tmp_path / "a.vtm", blocks="wall, 2")["vtkBlockId"]) == [1, 1, 1, 2]

    samples = vl.probe(blocks(0), [[0.25, 0.25, 0], [-0.25, 0.25, 0]], device=device)
    assert list(samples["vtkBlockId"]) == [0, 1]
    np.testing.assert_allclose(samples["f"], [0.75, 0.25])


def test_a_history_has_an_axis_for_time(tmp_path, device, rng):
    entries = []
    for step, time in enumerate(TIMES):
        blocks(time).save(tmp_path / f"{step}.vtm")
        entries.append(f'{{"name": "{step}.vtm", "time": {time}}}')
    (tmp_path / "a.vtm.series").write_text(f'{{"files": [{", ".join(entries)}]}}')
    series = vl.TimeSeries(tmp_path / "a.vtm.series", blocks=["solid"])
    points = rng.random((4, 3))

    times = np.array([0.6, 0, 0.25])
    history = vl.probe(series, points, time=times, device=device)
    np.testing.assert_allclose(history["f"], points @ [1, 2, 3] + times[:, None])
    assert history["c"].shape == (3, 4, 2)
    assert vl.probe(series, points, "f", time="all", device=device)["f"].shape == (3, 4)
    np.testing.assert_allclose(
        vl.probe(series.at(0.6), points, device=device)["f"], history["f"][0]
    )
    with pytest.raises(ValueError, match="one or more"):
        vl.probe(series, points, time=[], device=device)


def test_cell_to_point_is_vtks(device, rng):
    mesh = pv.ImageData(dimensions=(4, 4, 4)).cast_to_unstructured_grid().triangulate()
    mesh.cell_data["c"] = rng.random((mesh.n_cells, 3))
    smooth = mesh.cell_data_to_point_data()
    np.testing.assert_allclose(vl.cell_to_point(mesh, device=device)["c"], smooth["c"])
    points = 3 * rng.random((20, 3))
    samples = vl.probe(mesh, points, cell_to_point=True, device=device)
    np.testing.assert_allclose(samples["c"], pv.PolyData(points).sample(smooth)["c"])

"""Our readers on what VTK's writers make, and VTK's readers on what we write."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl

pv = pytest.importorskip("pyvista")
core = pytest.importorskip("vtkmodules.vtkCommonCore")
legacy = pytest.importorskip("vtkmodules.vtkIOLegacy")
xml = pytest.importorskip("vtkmodules.vtkIOXML")


def with_every_array(mesh):
    mesh.clear_data()
    for dtype in "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8":
        mesh.point_data[f"a ({dtype}), 100% 数"] = np.arange(mesh.n_points).astype(dtype)
    mesh.cell_data["tensor"] = np.arange(9.0 * mesh.n_cells).reshape(-1, 9)
    mesh.GetCellData().SetActiveTensors("tensor")
    mesh.GetCellData().GetArray("tensor").SetComponentName(1, "x y")
    mesh.cell_data["words"] = ["two words"] * mesh.n_cells
    mesh.field_data["TimeValue"] = [1.5]
    bits, ids, constant = core.vtkBitArray(), core.vtkIdTypeArray(), core.vtkConstantFloatArray()
    for i in range(mesh.n_points):
        bits.InsertNextValue(i % 3 == 0)
        ids.InsertNextValue(i)
    constant.ConstructBackend(2.5)
    constant.SetNumberOfTuples(mesh.n_points)
    for name, array in ("bits", bits), ("ids", ids), ("constant", constant):
        array.SetName(name)
        mesh.GetPointData().AddArray(array)
    mesh.GetPointData().SetActiveGlobalIds("ids")
    return mesh


def make_mesh(extension):
    image = pv.ImageData(dimensions=(3, 2, 4), spacing=(1, 2, 0.5), origin=(1, 0, 0))
    image.offset = (2, -1, 0)
    faces = [17, 4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3]
    return {
        "vti": image,
        "vtr": image.cast_to_rectilinear_grid(),
        "vts": image.cast_to_structured_grid(),
        "vtu": pv.UnstructuredGrid([4, 0, 1, 2, 3, *faces], [10, 42], np.eye(4, 3)),
        "vtp": pv.PolyData(np.eye(4, 3), [3, 0, 1, 2], lines=[2, 0, 3], strips=[4, 0, 1, 2, 3]),
    }[extension]


def assert_same(actual, expected):
    assert_allclose(actual.points, expected.points)
    assert actual.cell_count == expected.cell_count
    for mine, theirs in zip(actual.cells, expected.cells, strict=True):
        assert_array_equal(mine, theirs)
    for kind in "point_fields", "cell_fields":
        assert set(getattr(actual, kind)) == set(getattr(expected, kind))
        for name, values in getattr(expected, kind).items():
            assert_array_equal(getattr(actual, kind)[name], values, name)


def writers():
    for version, binary in itertools.product((42, 51), (1, 2)):
        writer = legacy.vtkDataSetWriter()
        writer.SetFileVersion(version)
        writer.SetFileType(binary)
        yield writer
    for mode, compressor in itertools.product(range(4), range(4)):
        writer = xml.vtkXMLDataSetWriter()
        writer.SetDataMode(min(mode, 2))
        writer.SetEncodeAppendedData(mode == 3)
        writer.SetCompressorType(compressor)
        writer.SetByteOrder((mode + compressor) % 2)
        writer.SetHeaderType(32 if compressor % 2 else 64)
        writer.SetBlockSize(64)
        yield writer


@pytest.mark.parametrize("extension", ["vti", "vtr", "vts", "vtu", "vtp"])
def test_files_pass_between_vtk_and_us(extension, tmp_path):
    mesh = with_every_array(make_mesh(extension))
    expected = vl.DataSet(mesh)
    path = tmp_path / f"mesh.{extension}"
    for writer in writers():
        writer.SetInputData(mesh)
        writer.SetFileName(str(path))
        assert writer.Write()
        assert_same(vl.read(path), expected)
    vl.write(expected, path)
    assert_same(vl.DataSet(pv.read(path)), expected)


def test_vtk_reads_arrays_of_many_blocks(rng, tmp_path):
    data = vl.DataSet.image((61, 67, 71))
    data.add("smooth", np.sin(data.points / 50))
    data.add("noise", rng.integers(0, 256, data.point_count, np.uint8))
    data.add("periodic", np.resize(rng.integers(0, 1 << 30, 999, np.int32), data.point_count))
    data.add("sparse", np.where(rng.random(data.point_count) < 0.01, 1, np.nan).astype("f4"))
    vl.write(data, tmp_path / "a.vti")
    theirs = pv.read(tmp_path / "a.vti")
    for name, values in data.point_fields.items():
        assert_array_equal(theirs[name], values, name)


@pytest.mark.parametrize("name", ["a.vtk", "a.xml", "a.vtm"])
def test_a_file_of_triangles_keeps_its_kind(tmp_path, name):
    path = tmp_path / name
    for mesh in pv.Sphere(), pv.Sphere().cast_to_unstructured_grid():
        if name == "a.vtm":
            pv.MultiBlock([mesh]).save(path)
        elif name == "a.xml":
            own = path.with_suffix(".vtp" if isinstance(mesh, pv.PolyData) else ".vtu")
            mesh.save(own)
            remark = b"<!-- " + b"not an UnstructuredGrid " * 100 + b"--><VTKFile"
            path.write_bytes(own.read_bytes().replace(b"<VTKFile", remark, 1))
        else:
            mesh.save(path)
        assert type(vl.read(path).to_pyvista()) is type(mesh)

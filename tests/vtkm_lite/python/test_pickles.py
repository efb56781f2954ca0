"""Data sets, locators and hits in pickles."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl


def copied(value):
    return pickle.loads(pickle.dumps(value))


def each_kind(block):
    turned = (0, -1, 0), (1, 0, 0), (0, 0, 1)
    corners, faces = np.eye(4, 3), [[0, 1, 2], [0, 1, 3], [1, 2, 3], [0, 2, 3]]
    return [
        vl.DataSet.image((3, 2, 4), (1, 2, 3), (0.1, -0.2, 0.3), turned),
        vl.DataSet.rectilinear([0.0, 1, 3], [2.0, 1], [5.0]),
        vl.DataSet.curvilinear((5, 5, 5), block.points.astype(np.float32)),
        block.data(),
        vl.external_faces(block.data()),
        vl.DataSet(block.points),
        vl.DataSet.unstructured(corners, [0, 1, 2, 3], [42], [0, 4], [faces]),
        vl.DataSet.unstructured(block.points[:6], [np.arange(6)], 70, degrees=[[1, 2, 0]]),
    ]


def test_a_data_set_comes_back_whole(block, rng, tmp_path):
    for data in each_kind(block):
        data.add("tensor", rng.random((data.point_count, 2, 2)))
        again = copied(data)
        assert (again.kind, again.dimensions) == (data.kind, data.dimensions)
        assert_array_equal(again["tensor"], data["tensor"], strict=True)
        vl.write(data, tmp_path / "a.vtu")
        vl.write(again, tmp_path / "b.vtu")
        assert (tmp_path / "a.vtu").read_bytes() == (tmp_path / "b.vtu").read_bytes()


def test_what_a_file_said_comes_back_too(tmp_path):
    (tmp_path / "a.vti").write_text("""<VTKFile type="ImageData">
      <ImageData WholeExtent="3 4 0 0 0 0" Origin="0.1 0 0" Spacing="0.3 1 1"><FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1">2.5</DataArray></FieldData>
      <Piece Extent="3 4 0 0 0 0"><PointData Scalars="s">
      <DataArray type="Int16" Name="s" NumberOfComponents="2" ComponentName1="B">1 2 3 4</DataArray>
      </PointData></Piece></ImageData></VTKFile>""")
    data = vl.read(tmp_path / "a.vti")
    vl.write(data, tmp_path / "b.vti")
    vl.write(copied(data), tmp_path / "c.vti")
    assert (tmp_path / "b.vti").read_bytes() == (tmp_path / "c.vti").read_bytes()
    assert all(word in (tmp_path / "c.vti").read_text() for word in ("TimeValue", '"B"', '"3 4'))


def test_locators_hits_and_weights(block, rng, device):
    points = rng.uniform(-0.1, 1.1, (20, 3))
    cells = vl.CellLocator(block.data(), device=device, locator="bih", tolerance=1)
    hits = cells.find(points)
    again, weights = copied(cells), copied(cells.weights(hits))
    assert again.kind == "bih" and (again.find(points).cell >= 0).all()
    assert_allclose(again.interpolate(copied(hits), "f"), points.clip(0, 1) @ block.gradient)
    assert_array_equal(weights.data, cells.weights(hits).data)
    near = vl.PointLocator(points, device=device)
    near.rebuild(points[::-1])
    assert copied(near).nearest(points[:1]).point == 19


def test_the_first_version_of_the_format_is_read():
    state = {
        "version": 1,
        "mesh": {"axes": [np.array([0.0, 2]), np.zeros(1), np.zeros(1)]},
        "fields": [("f", False, np.array([1, 5]))],
        "field_data": [],
        "active": [(0, 0, "f")],
        "component_names": [[]],
        "first_index": [0, 0, 0],
        "index_origin": [0, 0, 0],
        "piece_starts": [],
        "left_out": [],
        "ignored": [],
        "shapes": {("f", False): (1,)},
        "may_be_poly_data": True,
    }

    def load(name, state):
        """As protocol 2 has it: the class by its name, a new object, and then its state."""
        return pickle.loads(b"\x80\x02c" + name + b"\n)\x81" + pickle.dumps(state, 2)[2:-1] + b"b.")

    data = load(b"vtkm_lite._data_set\nDataSet", state)
    settings = {"data": data, "device": "cpu", "locator": "auto", "tolerance": None}
    cells = load(b"vtkm_lite._locators\nCellLocator", settings)
    assert vl.probe(cells, [[0.5, 0, 0]])["f"].tolist() == [[2]]
    with pytest.raises(vl.Error, match="upgrade"):
        load(b"vtkm_lite._data_set\nDataSet", {**state, "version": 2})

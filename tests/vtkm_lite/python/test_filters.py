import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl


def write_series(folder, steps):
    for time, data in steps.items():
        vl.write(data, folder / f"{time}.vtu")
    lines = "".join(f'<DataSet timestep="{time}" file="{time}.vtu"/>' for time in steps)
    text = f'<VTKFile type="Collection"><Collection>{lines}</Collection></VTKFile>'
    (folder / "series.pvd").write_text(text)
    return vl.TimeSeries(folder / "series.pvd")


def flowing(block, velocity):
    data = block.data()
    data.add("v", np.broadcast_to(velocity, (125, 3)))
    return data


def test_probe_gives_every_field_and_marks_a_miss(block, device):
    data = block.data()
    data.add("label", np.arange(125, dtype=np.uint8))
    samples = vl.probe(data, [[0.3, 0, 0], [1.01, 0, 0]], categorical="label", device=device)
    assert list(samples) == ["cell_id", "f", "label", "number", "vtkValidPointMask"]
    assert_allclose(list(samples.values()), [[1, -1], [0.3, np.nan], [1, 0], [1, 0], [1, 0]])
    assert vl.probe(data, [[1.01, 0, 0]], "f", tolerance=0.1, device=device)["cell_id"] == [3]


def test_probe_gives_the_reference_answers_of_a_real_file(shared, device):
    answers = np.loadtxt(shared / "expected/disk_out_ref.probe.csv", delimiter=",", skiprows=1)
    samples = vl.probe(vl.read(shared / "disk_out_ref.vtu"), answers[:, :3], device=device)
    assert_array_equal(samples["cell_id"], answers[:, 3])
    assert_allclose(samples["Temp"], answers[:, 7], rtol=1e-9)
    assert_allclose(samples["V"], answers[:, 4:7], atol=1e-8)


def test_a_time_series_is_probed_and_followed(block, device, tmp_path):
    series = write_series(
        tmp_path, {0: flowing(block, [0.0, 0, 0]), 2: flowing(block, [0.5, 0, 0])}
    )
    assert series.times == [0, 2] and series.read(-1)["v"][0, 0] == 0.5
    seed = [[0.1, 0.5, 0.5]]
    assert_allclose(vl.probe(series, seed, time=0.5, device=device)["v"], [[0.125, 0, 0]])
    ends = vl.advect(series, "v", seed, step=0.25, device=device)
    assert_allclose(ends.position, [[0.6, 0.5, 0.5]])


@pytest.mark.parametrize("lines", [False, True])
def test_particles_follow_a_rotation(block, device, lines):
    cells = vl.CellLocator(flowing(block, np.cross([0, 0, 1], block.points - 0.5)), device=device)
    seeds = [[0.75, 0.5, 0.5], [2, 2, 2]]
    ends = vl.advect(
        cells, "v", seeds, step=np.pi / 100, steps=50, lines=lines, fields=["f"] * lines
    )
    assert_allclose(ends.position[0], [0.5, 0.75, 0.5], atol=1e-7)
    assert_allclose([ends.time[0], ends.length[0]], [np.pi / 2, np.pi / 8], rtol=1e-3)
    assert_array_equal(ends.steps, [50, 0])
    assert list(ends.status) == [vl.ParticleStatus.LIMIT_REACHED, vl.ParticleStatus.STARTED_OUTSIDE]
    assert (ends.lines is not None) == lines
    if lines:
        assert_allclose(ends.lines["f"][:51], ends.lines.points[:51] @ block.gradient)


def test_particles_go_both_ways_in_a_velocity_of_three_scalars(block, device):
    data = block.data()
    for name, speed in ("a", 0.5), ("b", 0.0):
        data.add(name, np.full(len(block.points), speed))
    seed = [[0.5, 0.5, 0.5]]
    ends = vl.advect(data, "b,a,b", seed, step=0.25, steps=2, both_directions=True, device=device)
    assert_allclose(ends.position, [[0.5, 0.75, 0.5], [0.5, 0.25, 0.5]])


def test_external_faces_carry_their_fields(block, device):
    faces = vl.external_faces(block.data(), device=device)
    assert (faces.cell_count, faces.point_count) == (6 * 16, 125 - 27)
    assert_allclose(faces["f"], faces.points @ block.gradient)
    assert_array_equal(faces["number"], faces["vtkOriginalCellIds"])


def test_regions_are_joined_through_what_is_asked(block, device):
    diagonal = vl.DataSet.unstructured(block.points, block.cells[[0, 1, 22]], 12)
    assert_array_equal(vl.regions(diagonal, device=device).sizes, [3])
    ids, sizes = vl.regions(diagonal, through="faces", device=device)
    assert (list(ids), list(sizes)) == ([0, 0, 1], [2, 1])

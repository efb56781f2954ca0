"""CuPy and PyTorch: no copies, the order of streams, and lifetimes."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vtkm_lite as vl


class Torch:
    def __init__(self, device):
        self.module, self.device = pytest.importorskip("torch"), device

    def array(self, values):
        return self.module.tensor(np.asarray(values), device=self.device)

    def holds(self, array):
        return isinstance(array, self.module.Tensor) and array.device.type == self.device

    def address(self, array):
        return array.data_ptr()

    def side_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())

    def delay(self):
        self.module.cuda._sleep(300_000_000)


class Cupy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.array = self.module.asarray
        source = (
            'extern "C" __global__ void wait() { for (auto t = clock64(); clock64() - t < 3e8;); }'
        )
        self.kernel = self.module.RawKernel(source, "wait")

    def holds(self, array):
        return isinstance(array, self.module.ndarray)

    def address(self, array):
        return array.data.ptr

    def side_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def delay(self):
        self.kernel((1,), (1,), ())


def make_library(name):
    if name != "torch cpu" and not vl.cuda_available():
        pytest.skip("no CUDA device")
    return Cupy() if name == "cupy" else Torch(name.split()[1])


@pytest.fixture(params=["torch cpu", "torch cuda", "cupy"])
def library(request):
    return make_library(request.param)


@pytest.fixture(params=["torch cuda", "cupy"])
def gpu(request):
    return make_library(request.param)


def host(array):
    return np.array(array.tolist())


def test_any_producer_of_dlpack_is_viewed(block):
    class Producer:
        __dlpack__ = block.points.__dlpack__
        __dlpack_device__ = block.points.__dlpack_device__

    assert np.shares_memory(vl.DataSet(Producer()).points, block.points)
    Producer.__dlpack_device__ = lambda self: (10, 0)
    with pytest.raises(TypeError, match="host or CUDA memory"):
        vl.DataSet(Producer())


def test_arrays_go_in_and_come_out_without_a_copy(library, block):
    points, cells, f = map(library.array, (block.points, block.cells, block.f))
    data = vl.DataSet.unstructured(points, cells, 12)
    data.add("f", f)
    assert library.address(data.points) == library.address(points)
    assert library.address(data["f"]) == library.address(f)
    hits = vl.CellLocator(data).find(points)
    assert library.address(hits.parametric) == library.address(hits.cell) + 8


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_results_belong_to_the_library_of_the_queries(library, block, rng, device, real):
    expected = rng.random((1000, 3)).astype(real)
    points = library.array(np.asfortranarray(expected))
    for data in block.data(), block.data(library.array):
        data.add("v", library.array(np.tile([0.0, 0, 1e-9], (125, 1))))
        cells = vl.CellLocator(data, device=device)
        hits = cells.find(points)
        samples = vl.probe(cells, points, categorical="v")
        values = [cells.interpolate(hits, "f"), samples["f"]]
        ids = [hits.cell, samples["cell_id"], samples["number"], cells.closest(points).cell]
        ids += [cells.containing(points).items.cell, cells.find(points, hits.cell).cell]
        places = [vl.advect(cells, "v", points, step=1, steps=1).position]
        places += [cells.interpolate(hits, library.array(block.points))]
        assert all(map(library.holds, [*values, *ids, *places, cells.find(points[:0]).cell]))
        assert_allclose(list(map(host, values)), [expected @ block.gradient] * 2, rtol=1e-5)
        assert_array_equal(list(map(host, ids)), [block.cell_of(expected)] * 6)
        assert_allclose(list(map(host, places)), [expected] * 2, atol=1e-6)
        nearest = vl.PointLocator(data, device=device).nearest(points, k=2).point
        assert_array_equal(host(nearest[:, 0]), np.round(expected * 4) @ [1, 5, 25])
    assert library.holds(vl.external_faces(data, device=device)["f"])
    assert host(vl.regions(data, device=device).sizes) == [64]


def test_a_query_waits_for_the_stream_that_writes_its_points(gpu, block, rng):
    expected = rng.random((1000, 3))
    cells = vl.CellLocator(block.data(), device="cuda")
    with gpu.side_stream():
        source, points = gpu.array(expected), gpu.array(expected + 5)
        for _ in range(2):  # The first turn compiles kernels, which hides a race.
            points += 5
            gpu.delay()
            points[:] = source
            assert_array_equal(host(cells.find(points).cell), block.cell_of(expected))


def test_a_result_is_not_reused_while_another_stream_reads_it(gpu, block, rng):
    expected = rng.random((1000, 3))
    cells = vl.CellLocator(block.data(), device="cuda")
    points, others = gpu.array(expected), gpu.array(expected + 5)
    for _ in range(2):
        side = gpu.side_stream()
        with side:
            found = cells.find(points).cell
            gpu.delay()
            copy = found + 0
        del found
        kept = [cells.find(others) for _ in range(4)]
        with side:
            assert_array_equal(host(copy), block.cell_of(expected))
        del kept


def test_a_mesh_keeps_its_arrays_from_the_library_s_allocator(gpu, block, rng):
    cells = vl.CellLocator(block.data(gpu.array), device="cuda")
    gc.collect()
    litter = [gpu.array(np.full_like(a, 9)) for a in (block.points, block.cells, block.f) * 8]
    points = rng.random((50, 3))
    assert_allclose(vl.probe(cells, points)["f"], points @ block.gradient)
    del litter


def test_exhausted_device_memory_leaves_the_library_usable(gpu, block):
    cells = vl.CellLocator(block.data(), device="cuda")
    with pytest.raises(MemoryError):
        cells.closest(gpu.array(block.points), k=2**31 - 1)
    assert host(cells.find(gpu.array([[0.9, 0.9, 0.9]])).cell) == [63]

"""Times what users' pipelines do, from NumPy arrays and from files, on a GPU and on all cores.

The lines that it prints are those of ../harness, for compare.py.
"""

import argparse
import itertools
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from lattice import warped_points

import vtkm_lite

GRADIENT = np.array([1, 2, 3], np.float32)
CHECKED = slice(None, None, 97)


def make_flow(side: int) -> vtkm_lite.DataSet:
    """The warped lattice with six tetrahedra to a cube, a linear scalar and a rotation."""
    points = warped_points(side)
    strides = 1, side + 1, (side + 1) ** 2
    paths = np.array([np.cumsum((0, *order)) for order in itertools.permutations(strides)])
    first = np.arange(len(points)).reshape((side + 1,) * 3)[:-1, :-1, :-1].reshape(-1, 1, 1)
    cells = (first.astype(np.int32) + paths.astype(np.int32)).reshape(-1, 4)
    data = vtkm_lite.DataSet.unstructured(points, cells, vtkm_lite.CellType.TETRAHEDRON)
    data.add("pressure", points @ GRADIENT)
    data.add(
        "velocity", np.column_stack([0.5 - points[:, 1], points[:, 0] - 0.5, 0 * points[:, 2]])
    )
    return data


def measure(
    case: str, work: Callable[[], Any], errors: Callable[[Any], np.ndarray], repeats: int = 5
) -> None:
    times, result = [], None
    for _ in range(repeats + 1):
        result = None
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    right = np.abs(errors(result)) < 1e-4
    print(
        f"{case} auto time {statistics.median(times[1:]) * 1e3:.5g} ms",
        f"wrong={np.count_nonzero(~right)} missed=0 checked={right.size}",
        flush=True,
    )


def from_arrays(
    data: vtkm_lite.DataSet, points: np.ndarray, device: Literal["cpu", "cuda"]
) -> None:
    cells = vtkm_lite.CellLocator(data, device=device)
    hits, wide, masses = cells.find(points), points.astype(float), np.ones(len(points), np.float32)

    def errors(values: np.ndarray) -> np.ndarray:
        return values[CHECKED] - points[CHECKED] @ GRADIENT

    def in_steps() -> np.ndarray:
        found = cells.find(points)
        cells.interpolate(found, "velocity")
        return cells.interpolate(found, "pressure")

    def sum_of_rows(weights: vtkm_lite.Weights) -> np.ndarray:
        return np.array([weights.data.sum() / len(points) - 1])

    measure("numpy:probe", lambda: vtkm_lite.probe(cells, points)["pressure"], errors)
    measure("numpy:doubles", lambda: vtkm_lite.probe(cells, wide)["pressure"], errors)
    measure("numpy:steps", in_steps, errors)
    measure("numpy:weights", partial(cells.weights, hits), sum_of_rows, 2)
    deposit = partial(cells.deposit, hits, masses)
    measure("numpy:deposit", deposit, lambda sums: np.array([sums.sum() - len(points)]), 2)


def has_gpu(program: str, mesh: Path) -> bool:
    """Asked of another process, so that this one does not keep the GPU awake."""
    command = [program, "probe", str(mesh), "--grid", "1,1,1", "--device", "cuda"]
    return subprocess.run(command, capture_output=True).returncode == 0


def from_files(program: str, folder: Path, lattice: int, device: str) -> None:
    def probe(name: str, count: int, device: str = device) -> Path:
        grid, output = ",".join([str(count)] * 3), folder / "samples.vti"
        output.unlink(missing_ok=True)
        arguments = ["probe", folder / name, "--grid", grid, "--device", device, "-o", output]
        subprocess.run([program, *map(str, arguments)], check=True)
        return output

    def errors(path: Path) -> np.ndarray:
        samples = vtkm_lite.read(path)
        return samples["pressure"][CHECKED] - samples.points[CHECKED] @ GRADIENT

    measure("command:large", partial(probe, "large.vtu", lattice), errors, 2)
    measure("command:small", partial(probe, "small.vtu", 10), errors, 15)
    if device == "auto" and has_gpu(program, folder / "small.vtu"):
        measure("command:least", partial(probe, "small.vtu", 10, "cuda"), errors, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of vtkm-lite")
    parser.add_argument("--side", type=int, default=128)
    parser.add_argument("--points", type=int, default=10_000_000)
    options = parser.parse_args()
    data = make_flow(options.side)
    points = np.random.default_rng(1).random((options.points, 3), np.float32)
    with tempfile.TemporaryDirectory() as scratch:
        vtkm_lite.write(data, Path(scratch, "large.vtu"))
        vtkm_lite.write(make_flow(8), Path(scratch, "small.vtu"))
        # The commands come first, so that this process does not keep the GPU awake for them.
        for name, device in ("vtkm_lite", "auto"), ("the CPU", "cpu"):
            print("@", name)
            from_files(options.program, Path(scratch), 2 * options.side, device)
    print("@ the CPU")
    from_arrays(data, points, "cpu")
    print("@ vtkm_lite")
    print(f"# vtkm_lite, {vtkm_lite.CellLocator(make_flow(1))._device}")
    from_arrays(data, points, "cuda" if vtkm_lite.cuda_available() else "cpu")


if __name__ == "__main__":
    main()

"""Times `vtkm_lite.probe` beside PyVista's `sample`, from PyVista objects to arrays.

Each call builds its locator. The lines that it prints are those of ../harness, for compare.py.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pyvista
from lattice import warped_points
from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion

import vtkm_lite

Samples = Mapping[str, np.ndarray]

NEEDS_NO_WARM_UP = 1.5
LOCATORS = (None, "static_cell", "cell_tree")
GRADIENT = np.array([1.0, 2.0, 3.0])
# A cube's corners are numbered x + 2y + 4z.
HEXAHEDRON = np.array([[0, 1, 3, 2, 4, 5, 7, 6]])
TETRAHEDRA = np.array([[0, 1, 2, 4], [3, 2, 1, 7], [5, 4, 7, 1], [6, 7, 4, 2], [1, 2, 4, 7]])


def make_mesh(split: bool, count: int) -> pyvista.UnstructuredGrid:
    cell_type = pyvista.CellType.TETRA if split else pyvista.CellType.HEXAHEDRON
    side = round((count / (5 if split else 1)) ** (1 / 3) + 0.1)
    points = warped_points(side)
    k, j, i = np.indices((side,) * 3).reshape(3, -1, 1, 1)
    # Every other cube is mirrored, so that the faces match.
    corner = TETRAHEDRA ^ ((i + j + k) % 2) if split else HEXAHEDRON
    ids = i + corner % 2 + (side + 1) * (j + corner // 2 % 2 + (side + 1) * (k + corner // 4))
    mesh = pyvista.UnstructuredGrid({cell_type: ids.reshape(-1, ids.shape[-1])}, points)
    mesh["pressure"] = (points @ GRADIENT).astype(np.float32)
    mesh["velocity"] = np.sin(5 * points)
    return mesh


def measure(case: str, locator: str, work: Callable[[], Samples], points: np.ndarray) -> None:
    """The pressure is linear, so interpolation has to reproduce it."""
    times: list[float] = []
    while not times or (times[0] < NEEDS_NO_WARM_UP and len(times) < 4):
        start = time.perf_counter()
        samples = work()
        times.append(time.perf_counter() - start)
    found = samples["vtkValidPointMask"] == 1
    right = np.abs(samples["pressure"] - points @ GRADIENT) < 1e-4
    print(
        f"{case} {locator} time {statistics.median(times[1:] or times) * 1e3:.5g} ms",
        f"wrong={(found & ~right).sum()} missed={(~found).sum()} checked={len(points)}",
        flush=True,
    )


def sample(mesh: pyvista.DataSet, target: pyvista.DataSet, locator: str | None) -> Samples:
    # A data set keeps the locator that a filter builds for it, so each call gets a new one.
    fresh = pyvista.UnstructuredGrid()
    fresh.SetPoints(mesh.GetPoints())
    fresh.SetCells(int(mesh.GetCellType(0)), mesh.GetCells())
    fresh.GetPointData().ShallowCopy(mesh.GetPointData())
    return target.sample(fresh, locator=locator).point_data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--cells", type=int, default=1_000_000)
    parser.add_argument("--points", type=int, default=1_000_000)
    options = parser.parse_args()
    if not vtkSMPTools.SetBackend("TBB"):
        vtkSMPTools.SetBackend("STDThread")
    vtkSMPTools.Initialize(options.threads)
    vtkm_lite.set_threads(options.threads)
    print(f"# vtkm_lite, {options.device}, {options.threads} threads\n@ PyVista")
    print(
        f"# PyVista {pyvista.__version__} on VTK {vtkVersion.GetVTKVersion()},",
        f"{vtkSMPTools.GetBackend()}, {vtkSMPTools.GetEstimatedNumberOfThreads()} threads",
    )

    points = np.random.default_rng(1).random((options.points, 3), np.float32)
    target = pyvista.PolyData(points)
    for name in "tet", "hex":
        case, mesh = f"sample:{name}", make_mesh(name == "tet", options.cells)
        print("@ vtkm_lite")
        measure(case, "auto", partial(vtkm_lite.probe, mesh, target, device=options.device), points)
        print("@ PyVista")
        for locator in LOCATORS:
            measure(case, locator or "default", partial(sample, mesh, target, locator), points)


if __name__ == "__main__":
    main()

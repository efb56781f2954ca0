"""Times `probe` beside PyVista's `sample`, and `advect` beside `vtkStreamTracer`.

Each call builds its locator. The lines that it prints are those of ../harness, for compare.py.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pyvista
from lattice import warped_points
from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkStaticCellLocator
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer

import vtkm_lite

Samples = Mapping[str, np.ndarray]
Result = TypeVar("Result")

NEEDS_NO_WARM_UP = 1.5
LOCATORS = (None, "static_cell", "cell_tree")
GRADIENT = np.array([1.0, 2.0, 3.0])
# Seeds circle the cube's axis at one radius, so steps in time and in length are the same steps.
RADIUS, STEP, STEPS = 0.3, 0.02, 100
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


def timed(work: Callable[[], Result]) -> tuple[str, Result]:
    times: list[float] = []
    while not times or (times[0] < NEEDS_NO_WARM_UP and len(times) < 4):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return f"time {statistics.median(times[1:] or times) * 1e3:.5g} ms", result


def measure(case: str, locator: str, work: Callable[[], Samples], points: np.ndarray) -> None:
    """The pressure is linear, so interpolation has to reproduce it."""
    figure, samples = timed(work)
    found = samples["vtkValidPointMask"] == 1
    right = np.abs(samples["pressure"] - points @ GRADIENT) < 1e-4
    print(
        f"{case} {locator} {figure}",
        f"wrong={(found & ~right).sum()} missed={(~found).sum()} checked={len(points)}",
        flush=True,
    )


def measure_lines(
    case: str, locator: str, work: Callable[[], pyvista.PolyData], exact_ends: np.ndarray
) -> None:
    figure, lines = timed(work)
    ends = lines.points[np.asarray(lines.GetLines().GetOffsetsArray())[1:] - 1]
    errors = np.abs(ends - exact_ends[lines.cell_data["seed"]]).max(axis=1)
    print(
        f"{case} {locator} {figure} wrong={(errors > 1e-4).sum()}",
        f"missed={len(exact_ends) - len(ends)} checked={len(exact_ends)}",
        flush=True,
    )


def without_locator(mesh: pyvista.UnstructuredGrid) -> pyvista.UnstructuredGrid:
    """A data set keeps the locator that a filter builds for it, so each call gets a new one."""
    fresh = pyvista.UnstructuredGrid()
    fresh.SetPoints(mesh.GetPoints())
    fresh.SetCells(int(mesh.GetCellType(0)), mesh.GetCells())
    fresh.GetPointData().ShallowCopy(mesh.GetPointData())
    return fresh


def sample(mesh: pyvista.UnstructuredGrid, target: pyvista.DataSet, locator: str | None) -> Samples:
    return target.sample(without_locator(mesh), locator=locator).point_data


def our_lines(mesh: pyvista.DataSet, seeds: np.ndarray, device: Any) -> pyvista.PolyData:
    traces = vtkm_lite.advect(
        mesh, "velocity", seeds, step=STEP, steps=STEPS, lines=True, device=device
    )
    assert traces.lines is not None
    return traces.lines.to_pyvista()


def vtk_lines(mesh: pyvista.UnstructuredGrid, seeds: np.ndarray, locator: str) -> pyvista.PolyData:
    fresh = without_locator(mesh)
    fresh.point_data.remove("pressure")
    fresh.set_active_vectors("velocity")
    tracer = vtkStreamTracer()
    tracer.SetInputData(fresh)
    tracer.SetSourceData(pyvista.PolyData(seeds))
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
    tracer.SetInitialIntegrationStep(RADIUS * STEP)
    tracer.SetMaximumPropagation(RADIUS * STEP * STEPS)
    tracer.SetComputeVorticity(False)
    if locator == "static_cell":
        tracer.SetCellLocator(vtkStaticCellLocator())
    tracer.Update()
    lines = pyvista.wrap(tracer.GetOutput())
    lines.cell_data["seed"] = lines.cell_data["SeedIds"]
    return lines


def compare_lines(name: str, mesh: pyvista.UnstructuredGrid, count: int, device: str) -> None:
    x, y, z = mesh.points.T
    mesh["velocity"] = np.column_stack([0.5 - y, x - 0.5, 0 * z])
    angles, heights = np.random.default_rng(2).uniform((0, 0.1), (2 * np.pi, 0.9), (count, 2)).T
    seeds, ends = (
        np.column_stack([0.5 + RADIUS * np.cos(at), 0.5 + RADIUS * np.sin(at), heights])
        for at in (angles, angles + STEP * STEPS)
    )
    case = f"lines:{name}"
    print("@ vtkm_lite")
    measure_lines(case, "auto", partial(our_lines, mesh, seeds, device), ends)
    print("@ vtkStreamTracer")
    for locator in "default", "static_cell":
        measure_lines(case, locator, partial(vtk_lines, mesh, seeds, locator), ends)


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
        compare_lines(name, mesh, options.points // 50, options.device)


if __name__ == "__main__":
    main()

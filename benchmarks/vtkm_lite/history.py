"""Times a history of twenty steps beside PyVista's, from files to arrays.

Usage: history.py FOLDER [--side N]

It writes the series into FOLDER: warped hexahedra with three fields, which stand still or move.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pyvista
from lattice import warped_points
from python_probe import GRADIENT, make_mesh

import vtkm_lite

STEPS = 20


class Kind(NamedTuple):
    suffix: str
    compression: Literal["zlib"] | None = None
    moves: bool = False


#: foamToVTK writes blocks without compression.
KINDS = {
    "xml": Kind(".vtu", "zlib"),
    "blocks": Kind(".vtm"),
    "legacy": Kind(".vtk"),
    "moving": Kind(".vtu", "zlib", moves=True),
}


def write_series(series: Path, kind: Kind, side: int) -> list[Path]:
    mesh = make_mesh(split=False, count=side**3)
    mesh.cell_data["volume"] = np.random.default_rng(1).random(mesh.n_cells, np.float32)
    wall = mesh.extract_surface(algorithm="dataset_surface")
    files = [series.with_name(f"{series.stem}_{step}{kind.suffix}") for step in range(STEPS)]
    for step, file in enumerate(files):
        if kind.moves:
            mesh.points = warped_points(side, 0.05 * (1 - step / STEPS))
        mesh["pressure"] = (mesh.points @ GRADIENT + step).astype(np.float32)
        blocks = kind.suffix == ".vtm"
        data = pyvista.MultiBlock({"internal": mesh, "wall": wall}) if blocks else mesh
        data.save(file, compression=kind.compression)
    entries = [{"name": file.name, "time": step} for step, file in enumerate(files)]
    series.write_text(json.dumps({"files": entries}))
    return files


def with_pyvista(files: list[Path], points: np.ndarray) -> np.ndarray:
    rows = []
    for file in files:
        data = pyvista.read(file)
        solid = data["internal"] if isinstance(data, pyvista.MultiBlock) else data
        rows.append(pyvista.PolyData(points).sample(solid)["pressure"])
    return np.array(rows)


def with_vtkm_lite(series: Path, points: np.ndarray) -> np.ndarray:
    steps = vtkm_lite.TimeSeries(series)
    return vtkm_lite.probe(steps, points, "pressure", time="all", device="cpu")["pressure"]


def seconds_of(work: Callable[[], np.ndarray], points: np.ndarray) -> float:
    best = float("inf")
    for _ in range(2):
        start = time.perf_counter()
        history = work()
        best = min(best, time.perf_counter() - start)
    np.testing.assert_allclose(history, points @ GRADIENT + np.arange(STEPS)[:, None], atol=1e-3)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--side", type=int, default=64, help="cells along each axis")
    arguments = parser.parse_args()
    points = np.random.default_rng(2).uniform(0.1, 0.9, (100, 3))
    for name, kind in KINDS.items():
        series = arguments.folder / f"{name}.series"
        files = write_series(series, kind, arguments.side)
        ours = seconds_of(partial(with_vtkm_lite, series, points), points)
        theirs = seconds_of(partial(with_pyvista, files, points), points)
        print(f"{name}: vtkm_lite {ours:.3f} s, PyVista {theirs:.3f} s, {theirs / ours:.1f} times")


if __name__ == "__main__":
    main()

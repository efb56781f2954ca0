"""Times a history of twenty steps beside PyVista's, from files to arrays.

Usage: history.py FOLDER [--side N]

It writes the series into FOLDER: the same warped hexahedra in each step, with three fields.
"""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyvista
from python_probe import GRADIENT, make_mesh

import vtkm_lite

STEPS = 20
#: Each kind of file, and its compression. foamToVTK writes blocks without any.
KINDS = {".vtu": "zlib", ".vtm": None}


def write_series(folder: Path, suffix: str, side: int) -> list[Path]:
    mesh = make_mesh(split=False, count=side**3)
    pressure = mesh["pressure"].copy()
    mesh.cell_data["volume"] = np.random.default_rng(1).random(mesh.n_cells, np.float32)
    wall = mesh.extract_surface(algorithm="dataset_surface")
    files = [folder / f"step_{step}{suffix}" for step in range(STEPS)]
    for step, file in enumerate(files):
        mesh["pressure"] = pressure + step
        data = pyvista.MultiBlock({"internal": mesh, "wall": wall}) if suffix == ".vtm" else mesh
        data.save(file, compression=KINDS[suffix])
    entries = [{"name": file.name, "time": step} for step, file in enumerate(files)]
    (folder / f"run{suffix}.series").write_text(json.dumps({"files": entries}))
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
    for suffix in KINDS:
        files = write_series(arguments.folder, suffix, arguments.side)
        series = arguments.folder / f"run{suffix}.series"
        ours = seconds_of(partial(with_vtkm_lite, series, points), points)
        theirs = seconds_of(partial(with_pyvista, files, points), points)
        print(
            f"{suffix}: vtkm_lite {ours:.3f} s, PyVista {theirs:.3f} s, {theirs / ours:.1f} times"
        )


if __name__ == "__main__":
    main()

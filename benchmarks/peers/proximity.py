"""Warp's, libigl's and SciPy's side of the cases of triangles and clouds.

It reads what `locator_benchmark --dump=FOLDER` kept, and counts the answers that differ from those.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

NEEDS_NO_WARM_UP = 1.5
#: A query's timed part, and what turns its result into the harness's answers.
Query = tuple[Callable[[], Any], Callable[[Any], np.ndarray]]


@dataclass
class Case:
    stem: Path

    def load(self, part: str, kind: type) -> np.ndarray:
        return np.fromfile(f"{self.stem}.{part}", kind)

    def triples(self, part: str) -> np.ndarray:
        return self.load(part, np.int32 if part == "triangles" else np.float32).reshape(-1, 3)

    def measures(self) -> Iterator[tuple[str, np.ndarray, float]]:
        """The name of each, its queries and its radius."""
        for path in sorted(self.stem.parent.glob(f"{self.stem.name}.*.queries")):
            name = path.name.split(".")[1]
            yield name, self.triples(f"{name}.queries"), self.load(f"{name}.radius", float)[0]

    def build(self, locator: str, work: Callable[[], Any]) -> Any:
        seconds, built = timed(work)
        print(self.stem.name.replace("_", ":"), locator, "build", f"{seconds * 1e3:.5g} ms")
        return built

    def ask(self, locator: str, measure: str, query: Query) -> None:
        seconds, result = timed(query[0])
        ours = self.load(f"{measure}.answers", float)
        size = np.ptp(self.triples("points"), axis=0).max()
        allowed = 1e-3 if measure.startswith(("cross", "within", "count")) else 1e-5 * size
        wrong = np.count_nonzero(~(np.abs(query[1](result) - ours) <= allowed))
        print(
            f"{self.stem.name.replace('_', ':')} {locator} {measure}",
            f"{len(ours) / seconds / 1e6:.5g} M/s wrong={wrong} missed=0 checked={len(ours)}",
            flush=True,
        )


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while not times or (times[0] < NEEDS_NO_WARM_UP and sum(times[1:]) < 0.15 and len(times) < 16):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times[1:] or times), result


def run_scipy(case: Case, threads: int) -> None:
    from scipy.spatial import cKDTree

    if len(case.triples("triangles")) > 0:
        return
    cloud = case.triples("points").astype(float)
    tree = case.build("cKDTree", lambda: cKDTree(cloud, balanced_tree=False))

    def query_of(measure: str, points: np.ndarray, radius: float) -> Query:
        if measure.startswith("nearest"):
            k = int(measure.removeprefix("nearest-"))
            return (
                lambda: tree.query(points, k, workers=threads)[0],
                lambda found: found.reshape(-1, k)[:, -1],
            )
        counted = measure == "count-within"
        return (
            lambda: tree.query_ball_point(points, radius, workers=threads, return_length=counted),
            lambda found: found if counted else np.array(list(map(len, found))),
        )

    for measure, points, radius in case.measures():
        case.ask("cKDTree", measure, query_of(measure, points.astype(float), radius))


def run_libigl(case: Case, threads: int) -> None:
    os.environ["IGL_NUM_THREADS"] = str(threads)
    import igl

    mesh = case.triples("points").astype(float), case.triples("triangles").astype(np.int64)
    if len(mesh[1]) == 0:
        return

    def build() -> Any:
        tree = igl.AABB()
        tree.init(*mesh)
        return tree

    def query_of(points: np.ndarray) -> Query:
        return lambda: tree.squared_distance(*mesh, points)[0], np.sqrt

    tree = case.build("AABB", build)
    for measure, points, _ in case.measures():
        if measure in ("closest-near", "closest-anywhere"):
            case.ask("AABB", measure, query_of(points.astype(float)))


def run_warp(case: Case, _threads: int) -> None:
    import warp_queries

    points, triangles = case.triples("points"), case.triples("triangles")
    for locator, build in warp_queries.builders(points, triangles):
        structure = case.build(locator, build) if len(triangles) > 0 else build()
        for measure, queries, radius in case.measures():
            if query := warp_queries.query_of(structure, measure, queries, radius):
                case.ask(locator, measure, query)


def main() -> None:
    libraries = {"scipy": run_scipy, "libigl": run_libigl, "warp-lang": run_warp}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=libraries)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    print(f"# {options.library} {version(options.library)}")
    for path in sorted(options.folder.glob("*.points")):
        libraries[options.library](Case(path.with_suffix("")), options.threads)


if __name__ == "__main__":
    main()

"""The rows of each group, with the project's targets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from comparison.records import OURS, Record, Results

ORDERS = ("random", "coherent")
ALL_SETS = (*ORDERS, "dense-random", "dense-coherent")
MOST_BYTES_A_CELL = 64
BUILD_BESIDE_CUBQL = 0.67
# Viskores 1.2 miscounts these regions at 32³ cells, and crashes from 48³.
EDGE_REGIONS = "regions:slabs:24"
CPU_PROXIMITY_TARGETS = {
    **dict.fromkeys(("cross-short", "cross-chords", "cross-camera"), 0.5),
    **dict.fromkeys(("nearest-16", "within"), 2.0),
    "nearest-1000": 1.0,
}
# Targets on an H100, in millions a second or in milliseconds.
GPU_GOALS = {
    "cells:tet": {"random": 3548, "coherent": 6199},
    "cells:post": {"random": 4200, "coherent": 4500},
    "cells:layer": {"dense-random": 1600, "dense-coherent": 2600},
    "triangles:torus": {
        "closest-near": 430,
        "closest-anywhere": 45,
        "cross-short": 1100,
        "cross-chords": 650,
        "cross-camera": 1600,
    },
    "cloud:even": {"nearest-16": 190, "count-within": 720, "within": 60},
    "surface:tet": {"first": 10},
    "surface:hex": {"first": 10},
}
# What each is, and its target on a GPU in millions a second. The last has a tenth of the cells.
SHAPES = {
    "mixed": ("hexahedra and pyramids", 1500),
    "polyhedra": ("polyhedra", 500),
    "tet4": ("tetrahedra", None),
    "tet10": ("quadratic tetrahedra", 700),
    "hex8": ("hexahedra", None),
    "hex20": ("20-node hexahedra", 300),
    "hex27": ("27-node hexahedra", 300),
    "hex125": ("Lagrange hexahedra of order 4", 50),
}


@dataclass(frozen=True)
class Row:
    work: str
    ours: Record | None
    other: Record | None
    target: float | None = None
    against: str = ""  # What `other` is, unless it is a peer.
    goal: float | None = None  # A target for our own figure, in its unit.

    @property
    def ratio(self) -> float | None:
        return self.ours.speed / self.other.speed if self.ours and self.other else None

    @property
    def verdict(self) -> str:
        if self.ours and (self.ours.count("wrong") or self.ours.count("missed")):
            return "wrong answers"
        if self.goal is not None and self.ours is not None:
            return (
                "met" if self.ours.speed >= replace(self.ours, value=self.goal).speed else "missed"
            )
        if self.goal is not None:
            return "not measured"
        if self.target is None:
            return ""
        if self.ratio is None:
            return "not measured"
        return "met" if self.ratio >= self.target else "missed"


Rows = Iterator[Row]


def versus(results: Results, work: str, case: str, measure: str, target: float | None) -> Row:
    on_gpu = "cuda" in " ".join(results.remarks[OURS])
    goal = GPU_GOALS.get(case, {}).get(measure) if on_gpu else None
    return Row(
        work, results.ours(case, measure), results.best_peer(case, measure), target, "", goal
    )


def mesh_rows(
    results: Results, mesh: str, rates: dict[str, float | None], build: float | None
) -> Rows:
    case = f"cells:{mesh}"
    for measure, target in rates.items():
        yield versus(results, f"{mesh}, {measure.replace('-', ' ')}", case, measure, target)
    yield Row(
        f"{mesh}, build", results.ours(case, "build"), results.fastest_usable_build(case), build
    )


def memory_row(results: Results, mesh: str) -> Row:
    return Row(
        f"{mesh}, memory", results.ours(f"cells:{mesh}", "memory"), None, goal=MOST_BYTES_A_CELL
    )


def small_batches(results: Results, suffixes: dict[str, str]) -> Rows:
    ours = partial(results.ours, "cells:tet")
    yield versus(results, "tet, 1,000 queries", "cells:tet", "small", None)
    for suffix, words in suffixes.items():
        work = f"tet, 1,000 queries{words}"
        yield Row(work, ours(f"small{suffix}"), ours("small-copy"), None, "copying them")


def cuda_cells(results: Results) -> Rows:
    targets: dict[str, dict[str, float | None]] = {
        "tet": dict.fromkeys(ORDERS),
        "hex": {"random": 60, "coherent": 80},
        "graded": dict.fromkeys(ALL_SETS, 10),
    }
    for mesh, rates in targets.items():
        yield from mesh_rows(results, mesh, rates, BUILD_BESIDE_CUBQL if mesh == "tet" else 4)
        yield memory_row(results, mesh)
    for mesh in ("tet", "hex"):
        ours = partial(results.ours, f"cells:{mesh}")
        for order in ORDERS:
            yield Row(
                f"{mesh}, {order}, double", ours(f"{order}-double"), ours(order), 0.5, "float"
            )
    tet = partial(results.ours, "cells:tet")
    for view, share in (("narrow", 0.75), ("general", 0.5)):
        work = f"tet, coherent, in a kernel on a {view} view"
        yield Row(work, tet(f"coherent-{view}"), tet("coherent"), share, "the batch")
    yield Row("tet, random, and a field, in host vectors", tet("random-host-field"), None, goal=400)
    yield Row("The same, with the hits in a `Buffer`", tet("random-kept-hits"), None, goal=400)
    yield from small_batches(results, {"": "", "-host": " in host memory"})


def cpu_cells(results: Results) -> Rows:
    yield from mesh_rows(results, "tet", dict.fromkeys(ORDERS, 4), 1)
    yield from mesh_rows(results, "hex", dict.fromkeys(ORDERS, 3), 1)
    yield from mesh_rows(results, "graded", dict.fromkeys(ALL_SETS, 4), 1)
    yield from small_batches(results, {})


def cuda_shapes(results: Results) -> Rows:
    for name, (words, rate) in SHAPES.items():
        ours = partial(results.ours, f"shape:{name}")
        yield Row(words, ours("random"), None, goal=rate)
        for where in ("nodes", "faces"):
            yield Row(
                f"{words}, on {where}", ours(where), None, goal=1000 if name == "tet4" else None
            )


def cpu_shapes(results: Results) -> Rows:
    for name, (words, rate) in SHAPES.items():
        yield versus(
            results, f"{words}, with building", f"shape:{name}", "whole-random", rate and 4
        )
    for where in ("nodes", "faces"):
        work = f"tetrahedra, on {where}, with building"
        yield versus(results, work, "shape:tet4", f"whole-{where}", 4)


def real_meshes(on_gpu: bool, results: Results) -> Rows:
    for mesh in ("post", "disk", "layer") if on_gpu else ("post", "disk"):
        build = BUILD_BESIDE_CUBQL if on_gpu and mesh != "disk" else None
        yield from mesh_rows(results, mesh, dict.fromkeys(ALL_SETS), build)
        if on_gpu:
            yield memory_row(results, mesh)


def grids(results: Results) -> Rows:
    for grid, target in (("uniform", 0.7), ("rectilinear", 0.4)):
        ours = partial(results.ours, f"cells:{grid}")
        for order in ORDERS:
            yield Row(
                f"{grid}, {order}", ours(order), ours(f"{order}-copy"), target, "copying them"
            )


def points(even: float, clustered: float, results: Results) -> Rows:
    for cloud, target in (("even", even), ("clustered", clustered)):
        for order in ORDERS:
            yield versus(results, f"nearest, {cloud}, {order}", f"points:{cloud}", order, target)


def proximity(targets: dict[str, float], results: Results) -> Rows:
    """Every measure of ours, beside the best peer that has it."""
    for ours in (record for record in results.records if record.contender == OURS):
        work = f"{ours.case.replace(':', ', ')}, {ours.measure.replace('-', ' ')}"
        target = targets.get(ours.measure) if results.peers(ours.case, ours.measure) else None
        yield versus(results, work, ours.case, ours.measure, target)
        for peer in results.peers(ours.case, ours.measure):
            if peer.contender == "libigl" and ours.measure.startswith("closest"):
                yield Row(work, ours, peer, 2)


def scale(results: Results) -> Rows:
    def per_cell(case: str) -> Record | None:
        build = results.ours(case, "build")
        return build and replace(build, value=build.value * 1e6 / build.count("items"), unit="ns")

    yield Row("build, a cell", per_cell("large"), per_cell("cells:tet"), None, "tet")
    for measure in ("memory", *ORDERS):
        yield Row(
            measure, results.ours("large", measure), results.ours("cells:tet", measure), None, "tet"
        )


def threads(results: Results) -> Rows:
    """The target is 11 on 16 threads, and in proportion on others."""
    count = next((int(w) for w in " ".join(results.remarks["vtkm_lite"]).split() if w.isdigit()), 1)
    for mesh in ("tet", "hex"):
        for order in ORDERS:
            work = f"{mesh}, {order}, {count} threads"
            yield versus(results, work, f"cells:{mesh}", order, 11 * count / 16)


def flow(uniform: float, tet: float, hexahedra: float, results: Results) -> Rows:
    for mesh, target in (("uniform", uniform), ("tet", tet), ("hex", hexahedra)):
        for order in ORDERS:
            yield versus(results, f"RK4 steps, {mesh}, {order}", f"advect:{mesh}", order, target)
    for mesh in ("tet", "hex"):
        yield versus(results, f"external faces, {mesh}", f"faces:{mesh}", "time", 2)


def tracing(on_gpu: bool, results: Results) -> Rows:
    """The other ways of tracing, beside RK4's ends. Four velocities count as one step."""
    for mesh in ("tet", "hex"):
        ours = partial(results.ours, f"advect:{mesh}")
        for measure, words, rate in (
            ("lines", "lines, left on the device", 1000),
            ("host-lines", "lines, in host memory", 150),
        ):
            found = ours(measure)
            if on_gpu:
                yield Row(f"{words}, {mesh}", found, None, goal=rate)
            elif measure == "lines":
                yield Row(f"lines, {mesh}", found, ours("random"), None, "RK4's ends")
        for measure in ("euler", "rk45", "pathlines", *(("mixed",) if mesh == "hex" else ())):
            ends = ours("coherent" if measure == "pathlines" else "random")
            target = 0.5 if on_gpu else None
            yield Row(f"{measure}, {mesh}", ours(measure), ends, target, "RK4's ends")
        for measure, words in (
            ("cell-velocity", "a velocity on the cells"),
            ("one-step", "calls of one step"),
        ):
            yield Row(f"{words}, {mesh}", ours(measure), ours("random"), None, "RK4's ends")


def cuda_flow(results: Results) -> Rows:
    yield from flow(5, 30, 100, results)
    yield from tracing(True, results)


def cpu_flow(results: Results) -> Rows:
    yield from flow(4, 4, 4, results)
    yield from tracing(False, results)
    yield versus(results, "regions through points", "regions:slabs", "points", 2)
    yield versus(results, "regions through edges, 24³ cubes", EDGE_REGIONS, "edges", 2)


def render(results: Results) -> Rows:
    for kind in ("surface", "volume"):
        for mesh in ("tet", "hex"):
            yield versus(results, f"{kind}, {mesh}, a frame", f"{kind}:{mesh}", "next", 2)
            yield versus(results, f"{kind}, {mesh}, with set-up", f"{kind}:{mesh}", "first", None)


def dispatch(results: Results) -> Rows:
    for field in ("image", "plane", "sphere"):
        ours = partial(results.ours, field)
        yield Row(f"variant, {field}", ours("variant"), ours("direct"), 0.97, "direct")
        yield Row(f"virtual, {field}", ours("virtual"), ours("direct"), None, "direct")


def graph(results: Results) -> Rows:
    for case in dict.fromkeys(record.case for record in results.records):
        ours = partial(results.ours, case)
        steps, cells = case.split(":")
        work = f"a step on {int(cells):,} cells, {steps}"
        yield Row(work, ours("graph"), ours("stream"), 2, "a stream")


def mpi(results: Results) -> Rows:
    alone = partial(results.ours, "ranks:1")
    for case in dict.fromkeys(r.case for r in results.records if r.case != "ranks:1"):
        ours = partial(results.ours, case)
        ranks = f"{case.removeprefix('ranks:')} ranks"
        for kind, target in (("anywhere", 0.7), ("nearby", 0.7), ("apart", None)):
            yield Row(f"{ranks}, {kind}", ours(kind), alone("apart"), target, "one rank")
        yield Row(
            f"{ranks}, a rank's peak memory", ours("memory"), alone("memory"), None, "one rank"
        )


def command(results: Results) -> Rows:
    yield versus(results, "probe, from XML with zlib", "probe", "XML", 3)
    yield versus(results, "probe, from legacy ASCII", "probe", "legacy", 3)


def pipelines(results: Results) -> Rows:
    for case, work, goal in (
        ("numpy:probe", "Python, 10 M NumPy points, a scalar and a vector", 35),
        ("numpy:doubles", "The same in float64", None),
        ("numpy:steps", "The same by `find` and two `interpolate`", None),
        ("numpy:weights", "`weights` of those hits", None),
        ("numpy:deposit", "`deposit` at those hits", None),
        ("command:large", "`probe --grid 256,256,256 -o x.vti`", 600),
    ):
        yield replace(versus(results, work, case, "time", None), goal=goal)
    large, least = (results.ours(f"command:{size}", "time") for size in ("large", "least"))
    yield Row("The same", large, least, None, "a tiny probe on the GPU")
    yield versus(results, "A small probe with `auto`", "command:small", "time", 0.83)


def python(results: Results) -> Rows:
    for mesh in ("tet", "hex"):
        yield versus(results, f"Python probe, {mesh}", f"sample:{mesh}", "time", 4)
        yield versus(results, f"Python streamlines, {mesh}", f"lines:{mesh}", "time", 4)


def compilation(results: Results) -> Rows:
    peer = results.best_peer("nvcc", "all")
    yield Row("nvcc, linear solids", results.ours("nvcc", "linear_solids"), peer, 10)
    yield Row("nvcc, the general view", results.ours("nvcc", "all"), peer)


GROUPS: dict[str, tuple[str, Callable[[Results], Rows]]] = {
    "cuda-cells": ("GPU: cell locators", cuda_cells),
    "cuda-real": ("GPU: real meshes", partial(real_meshes, True)),
    "cuda-shapes": ("GPU: finding and interpolating in each shape", cuda_shapes),
    "cuda-grids": ("GPU: grids", grids),
    "cuda-scale": ("GPU: ten times the cells", scale),
    "cuda-points": ("GPU: nearest points", partial(points, 3, 30)),
    "cuda-proximity": ("GPU: distances, segments and neighbours", partial(proximity, {})),
    "cuda-flow": ("GPU: flow and topology", cuda_flow),
    "cuda-render": ("GPU: rendering", render),
    "cuda-pipelines": ("GPU: from NumPy arrays and from files", pipelines),
    "cuda-dispatch": ("GPU: the cost of dispatch", dispatch),
    "cuda-graph": ("GPU: replaying a task graph", graph),
    "cpu-cells": ("CPU: cell locators", cpu_cells),
    "cpu-real": ("CPU: real meshes", partial(real_meshes, False)),
    "cpu-shapes": ("CPU: finding and interpolating in each shape", cpu_shapes),
    "cpu-scale": ("CPU: ten times the cells", scale),
    "cpu-threads": ("CPU: threads", threads),
    "cpu-points": ("CPU: nearest points", partial(points, 2, 2)),
    "cpu-proximity": (
        "CPU: distances, segments and neighbours",
        partial(proximity, CPU_PROXIMITY_TARGETS),
    ),
    "cpu-flow": ("CPU: flow and topology", cpu_flow),
    "cpu-render": ("CPU: rendering", render),
    "cpu-mpi": ("CPU: probing across MPI ranks", mpi),
    "cpu-command": ("CPU: the whole command", command),
    "cpu-python": ("CPU: from Python", python),
    "cpu-compile": ("CPU: compiling one query kernel", compilation),
}

"""The rows of each group, with the project's targets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from comparison.records import OURS, Record, Results

ORDERS = ("random", "coherent")
ALL_SETS = (*ORDERS, "dense-random", "dense-coherent")
MOST_BYTES_A_CELL = 64
# Viskores 1.2 miscounts these regions at 32³ cells, and crashes from 48³.
EDGE_REGIONS = "regions:slabs:24"
CPU_PROXIMITY_TARGETS = {
    **dict.fromkeys(("cross-short", "cross-chords", "cross-camera"), 0.5),
    **dict.fromkeys(("nearest-16", "within"), 2.0),
    "nearest-1000": 1.0,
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

    @property
    def ratio(self) -> float | None:
        return self.ours.speed / self.other.speed if self.ours and self.other else None

    @property
    def verdict(self) -> str:
        if self.ours and (self.ours.count("wrong") or self.ours.count("missed")):
            return "wrong answers"
        if self.target is None:
            return ""
        if self.ratio is None:
            return "not measured"
        return "met" if self.ratio >= self.target else "missed"


Rows = Iterator[Row]


def versus(results: Results, work: str, case: str, measure: str, target: float | None) -> Row:
    return Row(work, results.ours(case, measure), results.best_peer(case, measure), target)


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
    ours = results.ours(f"cells:{mesh}", "memory")
    limit = replace(ours, value=MOST_BYTES_A_CELL) if ours else None
    return Row(f"{mesh}, memory", ours, limit, 1, "limit")


def small_batches(results: Results, suffixes: dict[str, str]) -> Rows:
    ours = partial(results.ours, "cells:tet")
    yield versus(results, "tet, 1,000 queries", "cells:tet", "small", None)
    for suffix, words in suffixes.items():
        work = f"tet, 1,000 queries{words}"
        yield Row(work, ours(f"small{suffix}"), ours("small-copy"), None, "copying them")


def cuda_cells(results: Results) -> Rows:
    targets: dict[str, dict[str, float | None]] = {
        "tet": {"random": 15, "coherent": 20},
        "hex": {"random": 60, "coherent": 80},
        "graded": dict.fromkeys(ALL_SETS, 10),
    }
    for mesh, rates in targets.items():
        yield from mesh_rows(results, mesh, rates, 4)
        yield memory_row(results, mesh)
    for mesh in ("tet", "hex"):
        ours = partial(results.ours, f"cells:{mesh}")
        for order in ORDERS:
            yield Row(
                f"{mesh}, {order}, double", ours(f"{order}-double"), ours(order), 0.5, "float"
            )
    yield from small_batches(results, {"": "", "-host": " in host memory"})


def cpu_cells(results: Results) -> Rows:
    yield from mesh_rows(results, "tet", dict.fromkeys(ORDERS, 4), 1)
    yield from mesh_rows(results, "hex", dict.fromkeys(ORDERS, 3), 1)
    yield from mesh_rows(results, "graded", dict.fromkeys(ALL_SETS, 4), 1)
    yield from small_batches(results, {})


def against_rate(work: str, ours: Record | None, rate: float | None) -> Row:
    wanted = replace(ours, value=rate) if ours and rate else None
    return Row(work, ours, wanted, 1 if rate else None, "the target")


def cuda_shapes(results: Results) -> Rows:
    for name, (words, rate) in SHAPES.items():
        ours = partial(results.ours, f"shape:{name}")
        yield against_rate(words, ours("random"), rate)
        for where in ("nodes", "faces"):
            yield against_rate(
                f"{words}, on {where}", ours(where), 1000 if name == "tet4" else None
            )


def cpu_shapes(results: Results) -> Rows:
    for name, (words, rate) in SHAPES.items():
        yield versus(results, f"{words}, with building", f"shape:{name}", "whole", rate and 4)
    for where in ("nodes", "faces"):
        yield versus(results, f"tetrahedra, on {where}", "shape:tet4", where, 4)


def real_meshes(memory: bool, results: Results) -> Rows:
    for mesh in ("post", "disk"):
        yield from mesh_rows(results, mesh, dict.fromkeys(ALL_SETS), None)
        if memory:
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
                goal = replace(found, value=rate) if found else None
                yield Row(f"{words}, {mesh}", found, goal, 1, "target")
            elif measure == "lines":
                yield Row(f"lines, {mesh}", found, ours("random"), None, "RK4's ends")
        for measure in ("euler", "rk45", "pathlines", *(("mixed",) if mesh == "hex" else ())):
            ends = ours("coherent" if measure == "pathlines" else "random")
            target = 0.5 if on_gpu else None
            yield Row(f"{measure}, {mesh}", ours(measure), ends, target, "RK4's ends")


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


def python(results: Results) -> Rows:
    for mesh in ("tet", "hex"):
        yield versus(results, f"Python probe, {mesh}", f"sample:{mesh}", "time", 4)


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
    "cpu-python": ("CPU: probing from Python", python),
    "cpu-compile": ("CPU: compiling one query kernel", compilation),
}

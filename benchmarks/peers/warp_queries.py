"""NVIDIA Warp's kernels for proximity.py. Queries and answers stay on the device."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import warp as wp

wp.config.log_level = wp.LOG_WARNING
wp.config.enable_backward = False
# Warp's CUDA may be newer than the driver's, which could then not compile its PTX.
wp.config.cuda_output = "cubin"

Points: Any = wp.array(dtype=wp.vec3)
Answers: Any = wp.array(dtype=float)
FAR = 1e6


@wp.kernel
def closest(mesh: wp.uint64, points: Points, answers: Answers) -> None:
    i = wp.tid()
    hit = wp.mesh_query_point_no_sign(mesh, points[i], FAR)
    answers[i] = wp.length(wp.mesh_eval_position(mesh, hit.face, hit.u, hit.v) - points[i])


@wp.kernel
def signed(mesh: wp.uint64, points: Points, answers: Answers) -> None:
    i = wp.tid()
    hit = wp.mesh_query_point_sign_normal(mesh, points[i], FAR)
    place = wp.mesh_eval_position(mesh, hit.face, hit.u, hit.v)
    answers[i] = hit.sign * wp.length(place - points[i])


@wp.kernel
def cross(mesh: wp.uint64, ends: Points, answers: Answers) -> None:
    i = wp.tid()
    along = ends[2 * i + 1] - ends[2 * i]
    length = wp.length(along)
    hit = wp.mesh_query_ray(mesh, ends[2 * i], along / length, length)
    answers[i] = wp.where(hit.result, hit.t / length, 2.0)


@wp.kernel
def count(grid: wp.uint64, cloud: Points, radius: float, points: Points, answers: Answers) -> None:
    i = wp.tid()
    point = points[i]
    found = float(0)  # noqa: UP018 (Warp lets only a variable that is made so change in a loop.)
    for other in wp.hash_grid_query(grid, point, radius):
        if wp.length_sq(cloud[other] - point) <= radius * radius:
            found += 1.0
    answers[i] = found


def finished(work: Callable[[], Any]) -> Any:
    result = work()
    wp.synchronize()
    return result


def builders(points: np.ndarray, triangles: np.ndarray) -> Iterator[tuple[str, Callable[[], Any]]]:
    resident = wp.array(points, dtype=wp.vec3)
    if len(triangles) == 0:
        yield "HashGrid", lambda: resident  # A grid is built for a radius.
        return
    ids = wp.array(triangles.ravel(), dtype=wp.int32)
    for name in ("lbvh", "sah", "cubql") if wp.is_cuda_available() else ("sah",):
        yield name, partial(finished, partial(wp.Mesh, resident, ids, bvh_constructor=name))


def query_of(
    structure: Any, measure: str, queries: np.ndarray, radius: float
) -> tuple[Callable[[], Any], Callable[[Any], np.ndarray]] | None:
    kernels = {"closest-near": closest, "closest-anywhere": closest, "signed-near": signed}
    kernel = cross if measure.startswith("cross-") else kernels.get(measure)
    if measure == "count-within":
        grid = wp.HashGrid(128, 128, 128)
        grid.build(structure, radius)
        kernel, first, kept = count, [grid.id, structure, radius], grid
    elif kernel is not None:
        first, kept = [structure.id], structure
    else:
        return None
    answers = wp.empty(len(queries) // (2 if kernel is cross else 1), dtype=float)
    inputs = [*first, wp.array(queries, dtype=wp.vec3), answers]

    def launch() -> Any:
        wp.launch(kernel, len(answers), inputs)
        return kept

    launch()  # Compiles it.
    return partial(finished, launch), lambda _: answers.numpy()

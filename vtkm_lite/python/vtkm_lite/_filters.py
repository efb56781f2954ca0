"""The filters. Each takes any data set, and views it where it can."""

import warnings
from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from . import _core
from ._arrays import Array, detached, refuse_gradients, wants_gradients
from ._data_set import DataLike, DataSet, TimeSeries, points_of
from ._hits import Hits
from ._locators import CellLocator
from ._options import DeviceName, LocatorName, choice, for_job, names, to_device, to_locator
from ._wrong_calls import explained

IntegratorName: TypeAlias = Literal["rk4", "euler", "rk45"]
Through: TypeAlias = Literal["points", "edges", "faces"]


class ParticleStatus(IntEnum):
    """Why a particle ended."""

    LIMIT_REACHED = 0
    LEFT_MESH = 1
    STAGNANT = 2
    STARTED_OUTSIDE = 3
    BAD_VELOCITY = 4


class Traces(NamedTuple):
    """A row for the end of each particle, and its line if that was asked for."""

    position: Array
    time: Array
    length: Array
    steps: Array
    status: Array
    lines: DataSet | None


class Regions(NamedTuple):
    """Each cell's region, and each region's number of cells."""

    ids: Array
    sizes: Array


def _located(
    source: DataLike | CellLocator,
    device: DeviceName,
    locator: LocatorName,
    tolerance: float | None,
) -> CellLocator:
    if not isinstance(source, CellLocator):
        return CellLocator(source, device=device, locator=locator, tolerance=tolerance)
    if (device, locator, tolerance) != ("auto", "auto", None):
        raise ValueError("a CellLocator has its own device, locator and tolerance")
    return source


def _unlocated(
    source: DataLike | CellLocator | TimeSeries,
    device: DeviceName,
    locator: LocatorName,
    tolerance: float | None,
) -> tuple[_core.Device, _core.DataSet | _core.TimeSeries, _core.LocatorOptions]:
    """For the filters that build their own locators."""
    if isinstance(source, CellLocator):
        cells = _located(source, device, locator, tolerance)
        return cells._device, cells.data._core, cells._options
    data = source if isinstance(source, TimeSeries) else DataSet(source)
    return to_device(device), data._core, to_locator(locator, tolerance)


def _for_job(
    source: DataLike | CellLocator | TimeSeries,
    device: DeviceName,
    points: int,
    motion: _core.AdvectOptions | None = None,
) -> tuple[DataSet | CellLocator | TimeSeries, DeviceName]:
    if isinstance(source, CellLocator):
        return source, device
    if isinstance(source, TimeSeries):
        return source, for_job(device, None, points, motion)
    data = DataSet(source)
    return data, for_job(device, data._core, points, motion)


def _add_gradients(
    samples: dict[str, Array],
    cells: CellLocator,
    hits: Hits,
    categorical: list[str],
    smooth: bool,
) -> None:
    """Samples again, through `interpolate`, the fields that gradients must flow through."""
    data, points = cells.data, cells._found(hits).points
    labels = {part for name in categorical for part in (name, *name.split(","))}
    for name in samples.keys() - {"cell_id", "vtkValidPointMask"}:
        field = data._field(name)
        is_label = not labels.isdisjoint((name, f"{'cell' if field.on_cells else 'point'}:{name}"))
        is_averaged = smooth and field.on_cells and not is_label and not name.startswith("vtk")
        to_points = wants_gradients(points) and (is_averaged or not (field.on_cells or is_label))
        if not (to_points or wants_gradients(field.source)):
            continue
        if is_averaged or (is_label and not field.on_cells):
            refuse_gradients(f"the {'averaged' if is_averaged else 'categorical'} sample of {name}")
        samples[name] = cells.interpolate(hits, name)


@explained
def probe(
    source: DataLike | CellLocator | TimeSeries,
    points: DataLike,
    fields: str | Iterable[str] = (),
    *,
    categorical: str | Iterable[str] = (),
    time: float | Array | Literal["all"] | None = None,
    cell_to_point: bool = False,
    device: DeviceName = "auto",
    locator: LocatorName = "auto",
    tolerance: float | None = None,
) -> dict[str, Array]:
    """Samples the fields of `source`, or those named, at an array of points or a data set's.

    The result has `cell_id`, each field, and `vtkValidPointMask`. Outside the source these are -1,
    NaN (0 in an integer type) and 0. A `categorical` field takes the value of the nearest point of
    the cell. `cell_to_point` samples other cell fields smoothly, by way of their means at points.

    A `TimeSeries` needs a `time`, and is linear between its steps. With an array of times, or "all"
    for every step, each array of the result has a first axis for them.
    """
    target = points_of(points if isinstance(source, TimeSeries) else detached(points))
    source, device = _for_job(source, device, target.point_count)
    wanted = target._core, names(fields), names(categorical), bool(cell_to_point)
    if isinstance(source, TimeSeries) != (time is not None):
        raise TypeError("a TimeSeries needs a time, and nothing else takes one")
    if not isinstance(source, TimeSeries):
        cells = _located(source, device, locator, tolerance)
        data, samples, hits = cells.data, {}, None
        if wants_gradients(points) or any(map(wants_gradients, data._tracked.values())):
            hits = cells.find(points if wants_gradients(points) else target.points)
        probed = _core.probe(
            cells._core, data._core, *wanted, None if hits is None else cells._found(hits).core
        )
        for name, on_cells, values in probed.fields():
            if not on_cells:
                shape = () if name in ("cell_id", "vtkValidPointMask") else data._field(name).shape
                samples[name] = target._library(values).reshape((values.rows, *shape))
        if hits is not None:
            _add_gradients(samples, cells, hits, wanted[2], wanted[3])
        return samples

    every_step = isinstance(time, str) and time == "all"
    times = np.asarray(source.times if every_step else time, dtype=np.float64)
    if times.ndim > 1 or times.size == 0:
        raise ValueError('time must be a number, a list of one or more numbers, or "all"')
    where = to_locator(locator, tolerance)
    flat = times.ravel().tolist()
    history, ignored = _core.probe_at(to_device(device), source._core, flat, *wanted, where)
    if ignored:
        warnings.warn(f"the time steps: ignored {'; '.join(ignored)}", stacklevel=3)
    arrays = {name: target._library(values) for name, values in history}
    rows = (*times.shape, target.point_count)
    return {name: array.reshape(*rows, *array.shape[1:]) for name, array in arrays.items()}


@explained
def cell_to_point(
    data: DataLike, fields: str | Iterable[str] = (), *, device: DeviceName = "auto"
) -> DataSet:
    """Replaces the cell fields, or those named, by their means at the points."""
    source = DataSet(data)
    source._refuse_gradients()
    on = to_device(for_job(device, source._core))
    smooth = source._derived(_core.cell_to_point(on, source._core, names(fields)))
    smooth._may_be_poly_data = source._may_be_poly_data
    return smooth


@explained
def advect(
    source: DataLike | CellLocator | TimeSeries,
    velocity: str,
    seeds: DataLike,
    *,
    step: float,
    steps: int | None = None,
    duration: float | None = None,
    length: float | None = None,
    integrator: IntegratorName = "rk4",
    start: float | None = None,
    error: float = 1e-6,
    min_speed: float = 0,
    both_directions: bool = False,
    lines: bool = False,
    fields: str | Iterable[str] = (),
    device: DeviceName = "auto",
    locator: LocatorName = "auto",
    tolerance: float | None = None,
) -> Traces:
    """Moves each seed with the flow until it meets a limit: `steps`, `duration` or `length`.

    `velocity` names a field, or its components as in "u,v,w". A negative step goes backwards, and a
    `TimeSeries` gives pathlines. `both_directions` adds a row for each seed in the other direction.
    With `lines`, the result has a poly-line for each row, with the named `fields` sampled along it.
    """
    options = _core.AdvectOptions()
    options.use_integrator(choice("integrator", integrator, IntegratorName))
    options.step, options.start, options.error, options.min_speed = step, start, error, min_speed
    options.steps, options.duration, options.length = steps, duration, length
    fields = names(fields)
    if fields and not lines:
        raise ValueError("fields are sampled along lines, so they need lines=True")
    starts = points_of(seeds)
    motion = velocity, starts._core.points(), options
    source, device = _for_job(source, device, starts.point_count, options)
    data = source.data if isinstance(source, CellLocator) else source
    if isinstance(data, DataSet):
        data._refuse_gradients()

    traced = None
    if not lines and not both_directions and not isinstance(source, TimeSeries):
        cells = _located(source, device, locator, tolerance)
        ends = _core.advect(cells._core, cells.data._core, *motion)
    else:
        on, flow, where = _unlocated(source, device, locator, tolerance)
        ends, traced = _core.trace(on, flow, *motion, lines, fields, where, both_directions)
    position, time, distance, taken, status = map(starts._library, ends)
    paths = None
    if traced is not None and lines:
        paths = data._derived(traced) if isinstance(data, DataSet) else DataSet(traced)
        paths._library = starts._library
    return Traces(position, time, distance, taken, status, paths)


@explained
def external_faces(
    data: DataLike,
    *,
    keep_other_cells: bool = False,
    straighten: bool = False,
    device: DeviceName = "auto",
) -> DataSet:
    """The faces that one solid alone uses, with their fields.

    `keep_other_cells` passes on vertices, lines and surface cells. `straighten` gives curved faces
    as polygons, as a .vtp file needs.
    """
    source = DataSet(data)
    source._refuse_gradients()
    on = to_device(for_job(device, source._core))
    return source._derived(_core.surface(on, source._core, keep_other_cells, straighten))


@explained
def regions(
    data: DataLike, *, through: Through = "points", field: str = "", device: DeviceName = "auto"
) -> Regions:
    """The groups of cells that are joined, and that have equal values of `field` if it is named."""
    source = DataSet(data)
    joint = choice("through", through, Through)
    ids, sizes = _core.regions(to_device(for_job(device, source._core)), source._core, joint, field)
    return Regions(source._library(ids), source._library(sizes))

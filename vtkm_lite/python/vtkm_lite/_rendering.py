"""Pictures without a display."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from . import _core
from ._arrays import Array
from ._data_set import DataLike, DataSet, Path, three
from ._options import DeviceName, choice, is_gpu, to_device
from ._wrong_calls import explained

Mapper: TypeAlias = Literal["surface", "quads", "wireframe", "volume"]


@dataclass(frozen=True)
class Camera:
    """With `fit`, it moves without turning until the scene fills the picture."""

    position: Sequence[float]
    target: Sequence[float] = (0, 0, 0)
    up: Sequence[float] = (0, 0, 1)
    view_angle: float = 30
    parallel: bool = False
    fit: bool = False


@cache
def _gpu() -> _core.Device:
    """Actors on a GPU can be drawn together only if they share one device object."""
    return to_device("cuda")


def _rgba(name: str, color: Sequence[float]) -> list[float]:
    if isinstance(color, str) or len(color) not in (3, 4) or not all(0 <= c <= 1 for c in color):
        raise ValueError(f"{name} must be 3 or 4 numbers from 0 to 1, not {color!r}")
    return [*color, 1][:4]


@explained
class Actor:
    """A data set that is ready to be drawn from any camera.

    `field` is shown by its magnitude, or one component as `name:1`. `colors` names a built-in table
    or a ParaView .json file, which is stretched over `range`. `opacity` lists opacities at even
    steps of that range. Without a field everything has `color`.
    """

    def __init__(
        self,
        data: DataLike,
        field: str = "",
        *,
        mapper: Mapper = "surface",
        colors: Path = "viridis",
        range: tuple[float, float] | None = None,
        log_scale: bool = False,
        color: Sequence[float] | None = None,
        opacity: Sequence[float] = (),
        opacity_distance: float | None = None,
        line_width: float = 1.5,
        point_size: float = 6,
        device: DeviceName = "auto",
    ) -> None:
        style = _core.Style()
        style.set_mapper(choice("mapper", mapper, Mapper))
        style.field, style.log_scale, style.opacity_distance = field, log_scale, opacity_distance
        style.line_width, style.point_size = line_width, point_size
        if isinstance(colors, str) and not os.path.splitext(colors)[1]:
            style.set_preset(colors)
        else:
            style.read_colors(colors)
        if range is not None:
            style.set_range(*range)
        if color is not None:
            style.set_color(_rgba("color", color))
        if len(opacity) > 0:
            style.set_opacities(list(zip(np.linspace(0, 1, len(opacity)), opacity, strict=True)))
        self._field = field
        self._device = _gpu() if is_gpu(device) else to_device(device)
        self._core = _core.Actor(self._device, DataSet(data)._core, style)


def _default_camera(low: Array, high: Array) -> Camera:
    """A flat scene is seen from the front, and any other from above a corner."""
    flat = high - low <= 1e-6 * max(high - low)
    if flat[2]:
        return Camera((0, 0, 1), up=(0, 1, 0), fit=True)
    return Camera(
        (1, 0, 0) if flat[0] else (0, -1, 0) if flat[1] else (0.52, -0.74, 0.42), fit=True
    )


@explained
def render(
    actors: Actor | Sequence[Actor],
    path: Path | None = None,
    *,
    size: tuple[int, int] = (1280, 960),
    camera: Camera | None = None,
    samples: int = 4,
    background: Sequence[float] = (1, 1, 1),
    color_bar: bool = True,
) -> Array:
    """Draws the actors into a NumPy array of the shape (height, width, 4), and a PNG at `path`.

    `size` is the width and the height. The colour bar is that of the first actor with a field.
    """
    scene = list(actors) if isinstance(actors, Sequence) else [actors]
    if not scene or not all(isinstance(actor, Actor) for actor in scene):
        raise TypeError("render needs an Actor, or a list of them")
    corners = np.array([actor._core.bounds() for actor in scene])
    low, high = corners[:, 0].min(axis=0), corners[:, 1].max(axis=0)
    camera = camera or _default_camera(low, high)
    position, target, up = (three(n, getattr(camera, n)) for n in ("position", "target", "up"))
    legends = [(actor._core, actor._field) for actor in scene if actor._field and color_bar]
    pixels = _core.render(
        scene[0]._device,
        [actor._core for actor in scene],
        _core.Camera(position, target, up, camera.view_angle, camera.parallel),
        (low.tolist(), high.tolist()) if camera.fit else None,
        size,
        samples,
        _rgba("background", background),
        legends[0] if legends else None,
        path,
    )
    return pixels.numpy().reshape(size[1], size[0], 4)

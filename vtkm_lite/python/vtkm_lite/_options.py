"""The options that many calls share."""

import operator
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, get_args

from . import _core
from ._forking import require_cuda_not_lost
from ._wrong_calls import explained

DeviceName: TypeAlias = Literal["auto", "cpu", "cuda"]
LocatorName: TypeAlias = Literal["auto", "uniform", "rectilinear", "bins", "bih"]

_threads = 0


@explained
def set_threads(count: int | None) -> None:
    """Sets the CPU threads of later locators and filters. None means all cores."""
    global _threads
    _threads = 0 if count is None else positive("count", operator.index(count))


def cuda_available() -> bool:
    """Whether the package was built with CUDA, and there is a GPU that it can use."""
    return _core.cuda_available()


def choice(name: str, value: str, choices: Any) -> int:
    """The position of a value in a Literal, which lists a C++ enum in its order."""
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    return get_args(choices).index(value)


def positive(name: str, value: int) -> int:
    if not 1 <= value < 2**31:
        raise ValueError(f"{name} must be from 1 to {2**31 - 1}, not {value}")
    return value


def distance(name: str, value: float) -> float:
    if not value >= 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return value


def names(value: str | Iterable[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def is_gpu(name: DeviceName) -> bool:
    choice("device", name, DeviceName)
    if name != "cpu":
        require_cuda_not_lost()
    return name == "cuda" or (name == "auto" and cuda_available())


def to_device(name: DeviceName) -> _core.Device:
    return _core.cuda() if is_gpu(name) else _core.cpu(_threads)


def for_job(
    name: DeviceName,
    source: _core.DataSet | None,
    points: int = 0,
    motion: _core.AdvectOptions | None = None,
) -> DeviceName:
    """Leaves the GPU alone for one job that is too small to repay starting it."""
    if name != "auto":
        return name
    require_cuda_not_lost()
    return "auto" if _core.suits_gpu(to_device("cpu"), source, points, motion) else "cpu"


def to_locator(name: LocatorName, tolerance: float | None) -> _core.LocatorOptions:
    return _core.LocatorOptions(
        choice("locator", name, LocatorName),
        None if tolerance is None else distance("tolerance", tolerance),
    )

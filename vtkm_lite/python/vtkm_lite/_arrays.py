"""Arrays from and to NumPy, CuPy and PyTorch, without a copy where their layout allows."""

import importlib
import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn, TypeAlias

import numpy as np

from . import _core

#: A NumPy, CuPy or PyTorch array, anything else with DLPack, or nested lists of numbers.
Array: TypeAlias = Any
#: Turns a result into an array of one library.
Library: TypeAlias = Callable[[_core.Tensor], Array]

_DLPACK_HOST = (1, 3)  # Ordinary and pinned memory.
_DLPACK_CUDA = (2, 13)  # Device and managed memory.
_LEGACY_DEFAULT_STREAM = 1


def is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing: only a library that is loaded can have made the value."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def wants_gradients(array: Array) -> bool:
    """Whether PyTorch is now recording what is done with this array."""
    is_tensor = is_instance(array, "torch", "Tensor")
    return is_tensor and array.requires_grad and sys.modules["torch"].is_grad_enabled()


def refuse_gradients(name: str) -> NoReturn:
    raise ValueError(
        f"{name} requires gradients, which do not flow through this call: "
        "pass it as .detach(), or call under torch.no_grad()"
    )


def detached(array: Array) -> Array:
    return array.detach() if is_instance(array, "torch", "Tensor") else array


def shape_of(array: Array) -> tuple[int, ...]:
    return tuple(array.shape) if hasattr(array, "shape") else _plain(array, "an array").shape


def _on_gpu(array: Array, name: str) -> bool:
    place = array.__dlpack_device__()[0] if hasattr(array, "__dlpack_device__") else 1
    if place not in _DLPACK_HOST + _DLPACK_CUDA:
        raise TypeError(f"{name} must be in host or CUDA memory, not on DLPack device {place}")
    return place in _DLPACK_CUDA


def _plain(array: Array, name: str) -> Array:
    """The array in C order and the machine's byte order, with booleans as bytes."""
    if is_instance(array, "torch", "Tensor"):
        torch = sys.modules["torch"]
        if wants_gradients(array):
            refuse_gradients(name)
        array = array.detach().resolve_neg().contiguous()
        return array.view(torch.uint8) if array.dtype == torch.bool else array
    if is_instance(array, "cupy", "ndarray"):
        array = sys.modules["cupy"].asarray(array, order="C")
    elif _on_gpu(array, name):
        return array
    elif is_instance(array, "numpy.ma", "MaskedArray") and np.ma.is_masked(array):
        raise ValueError(f"{name} has masked values; fill them first")
    else:
        only_dlpack = hasattr(array, "__dlpack__") and not hasattr(array, "__array__")
        array = np.from_dlpack(array) if only_dlpack else np.asarray(array)
        array = np.require(array, array.dtype.newbyteorder("="), ["C", "A"])
    return array.view(np.uint8) if array.dtype == bool else array


def _capsule(array: Array) -> object:
    """The producer makes our stream wait for the work that it has queued."""
    try:
        return array.__dlpack__(stream=_LEGACY_DEFAULT_STREAM, max_version=(1, 0))
    except TypeError:
        return array.__dlpack__(stream=_LEGACY_DEFAULT_STREAM)


def borrow(
    array: Array, name: str, shape: tuple[int | None, ...] | None = (None,), integers: bool = False
) -> _core.Tensor:
    """Views an array, and keeps it alive. None stands for any length, or for any shape."""
    array = _plain(array, name)
    actual = tuple(array.shape)
    if shape is None:
        if not actual or 0 in actual[1:]:
            raise ValueError(f"{name} must have rows of numbers, not the shape {actual}")
    elif len(actual) != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, actual, strict=True)
    ):
        wanted_shape = str(shape).replace("None", "n")
        raise ValueError(f"{name} must have the shape {wanted_shape}, not {actual}")

    dtype = str(array.dtype).removeprefix("torch.")
    reals = dtype in ("float32", "float64") and (not integers or 0 in actual)
    if not (reals or dtype.removeprefix("u") in ("int8", "int16", "int32", "int64")):
        allowed = "integers" if integers else "integers, float32 or float64"
        raise TypeError(f"{name} must hold {allowed}, not {dtype}")
    source = _capsule(array) if _on_gpu(array, name) else array
    return _core.borrow(source, max(1, math.prod(actual[1:])))


def borrow_points(array: Array, name: str = "points", pairs: bool = False) -> _core.Tensor:
    """Of the shape (n, 3), or with `pairs` (n, 2, 3). Points without a z are copied, and get 0."""
    array, rows = _plain(array, name), (None, 2) if pairs else (None,)
    if len(array.shape) == len(rows) + 1 and tuple(array.shape[1:]) == (*rows[1:], 2):
        if is_instance(array, "torch", "Tensor"):
            array = sys.modules["torch"].nn.functional.pad(array, (0, 1))
        else:
            module = importlib.import_module("cupy") if _on_gpu(array, name) else np
            own = array if isinstance(array, module.ndarray) else module.from_dlpack(array)
            array = module.pad(own, [(0, 0)] * len(rows) + [(0, 1)])
    return borrow(array, name, (*rows, 3))


def to_numpy(tensor: _core.Tensor) -> Array:
    return tensor.on_host().numpy()


def _to_cupy(tensor: _core.Tensor) -> Array:
    cupy = importlib.import_module("cupy")
    return cupy.from_dlpack(tensor.dlpack()) if tensor.on_gpu else cupy.asarray(tensor.numpy())


def _to_torch(device: str, tensor: _core.Tensor) -> Array:
    return importlib.import_module("torch").from_dlpack(tensor.dlpack()).to(device)


def library_of(array: Array) -> Library:
    """PyTorch for a tensor, CuPy for any other array on a GPU, and else NumPy."""
    if is_instance(array, "torch", "Tensor"):
        return partial(_to_torch, str(array.device))
    return _to_cupy if _on_gpu(array, "an array") else to_numpy


def is_torch(library: Library) -> bool:
    return isinstance(library, partial) and library.func is _to_torch


def read_only(array: Array) -> Array:
    """Of the three libraries, only NumPy can refuse a write."""
    if isinstance(array, np.ndarray):
        array.flags.writeable = False
    return array

"""Explains a wrong call by the public name of the argument, and never by a signature of `_core`."""

import inspect
import numbers
import os
import reprlib
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import wraps
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

Public = TypeVar("Public", bound=Callable[..., Any])

_BINDING_REFUSED = "incompatible function arguments"
_WORDS = {
    int: "a whole number of 32 bits",
    float: "a number",
    str: "a string",
    bool: "True or False",
    NoneType: "None",
    os.PathLike: "a path",
}


def _fits(value: Any, hint: Any) -> bool:
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, choice) for choice in arguments)
    if origin in (Sequence, Iterable, tuple):
        if isinstance(value, str) or not isinstance(value, Iterable):
            return False
        if not isinstance(value, Collection):
            return True
        wrong_length = origin is tuple and len(value) != len(arguments)
        return not wrong_length and all(_fits(item, arguments[0]) for item in value)
    if origin is int:
        return isinstance(value, numbers.Integral) and -(2**31) <= int(value) < 2**31
    if origin is float:
        return isinstance(value, numbers.Real)
    return origin in (Any, Literal) or isinstance(value, origin)


def _in_words(hint: Any) -> str:
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(map(_in_words, arguments))
    if origin in (Sequence, Iterable, tuple):
        count = len(arguments) if origin is tuple else "several"
        return f"{count} values that are each {_in_words(arguments[0])}"
    return _WORDS.get(origin) or f"of the type {origin.__name__}"


def _culprit(function: Callable[..., Any], arguments: Any, keywords: Any) -> str | None:
    try:
        given = inspect.signature(function).bind(*arguments, **keywords).arguments
    except TypeError:
        return None  # Python's own message says what is missing or unknown.
    for name, hint in get_type_hints(function).items():
        if name in given and not _fits(given[name], hint):
            return f"{name} must be {_in_words(hint)}, not {reprlib.repr(given[name])}"
    return None


def explained(public: Public) -> Public:
    """For a function, or for the constructor and the public methods of a class."""
    if inspect.isclass(public):
        for name, member in list(vars(public).items()):
            if name.startswith("_") and name not in ("__init__", "__getitem__", "__contains__"):
                continue
            if isinstance(member, staticmethod):
                setattr(public, name, staticmethod(explained(member.__func__)))
            elif inspect.isfunction(member):
                setattr(public, name, explained(member))
        return public

    @wraps(public)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return public(*arguments, **keywords)
        except (TypeError, AttributeError) as error:
            refused = _BINDING_REFUSED in str(error)
            cause = _culprit(public, arguments, keywords)
            if not refused and (cause is None or public.__name__ in str(error)):
                raise
        name = public.__qualname__.removesuffix(".__init__")
        raise TypeError(f"{name}: {cause or 'an argument has a wrong type, length or size'}")

    return cast(Public, call)

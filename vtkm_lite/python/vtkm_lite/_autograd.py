"""Gradients through interpolation and its transpose. Only a PyTorch tensor leads here.

The arrays here have one row for each hit or point, and one column for each component.
"""

import math
from typing import Any

import torch

from . import _core
from ._arrays import Array, borrow, borrow_points
from ._hits import Found


def _is_hit(found: Found) -> Array:
    return (found.library(found.core.cells()) >= 0)[:, None]


def _mend_outside(found: Found, is_hit: Array, field: _core.Tensor, gradients: Array) -> None:
    """A point that a tolerance takes to the boundary has the gradient of that projection.

    It depends on the face, edge or corner and on its curvature, so differences find it.
    """

    def closest(points: Array) -> list[_core.Tensor]:
        return found.locator.closest(borrow_points(points), 1, math.inf)

    def values_at(points: Array) -> Array:
        cell, _, _, parametric = (found.library(member) for member in closest(points))
        hits = _core.hits_from(borrow(cell, "cell"), borrow_points(parametric))
        return found.library(found.locator.interpolate(hits, field)).reshape(len(points), -1)

    assert found.points is not None
    points = found.points.double()
    distances = found.library(closest(points)[1])
    rounding = 1e-7 if found.points.dtype == torch.float64 else 1e-6
    outside = is_hit[:, 0] & (distances > rounding * points.abs().amax(1))
    points, steps = points[outside], 1e-3 * distances[outside, None]
    for axis, along in enumerate(torch.eye(points.shape[1]).to(points) if len(points) else ()):
        rise = values_at(points + steps * along) - values_at(points - steps * along)
        gradients[outside, :, axis] = rise / (2 * steps)


def _slopes(found: Found, is_hit: Array, field: _core.Tensor, factors: Array) -> Array:
    """The gradient at each query of the sum of a field's components, each times its factor."""
    assert found.points is not None
    gradients = found.library(found.locator.gradient(found.core, field))
    gradients = gradients.reshape(len(factors), field.components, 3)
    if found.has_tolerance:
        _mend_outside(found, is_hit, field, gradients)
    slopes = (gradients * factors.to(gradients)[:, :, None]).sum(1)
    return torch.where(is_hit, slopes, 0)[:, : found.points.shape[1]].to(found.points)


def _save(ctx: Any, found: Found, values: _core.Tensor, source: Array) -> None:
    """PyTorch raises an error if a saved tensor is changed before the backward pass."""
    ctx.found, ctx.values, ctx.rebuilds = found, values, found.locator.rebuilds()
    ctx.save_for_backward(source if isinstance(source, torch.Tensor) else None, found.points)


def _saved(ctx: Any) -> tuple[Found, _core.Tensor, Array]:
    if ctx.found.locator.rebuilds() != ctx.rebuilds:
        raise RuntimeError("the locator was rebuilt between the forward and the backward pass")
    return ctx.found, ctx.values, ctx.saved_tensors[0]


class _FirstDerivative(torch.autograd.Function):
    """Passes on a gradient, which must not pass for a constant if it is differentiated again."""

    @staticmethod
    def forward(ctx: Any, gradient: Array, *_: Array) -> Array:
        return gradient.clone()

    @staticmethod
    def backward(ctx: Any, outer: Array) -> Array:
        raise RuntimeError("vtkm_lite has no second derivatives")


def _guarded(ctx: Any, outer: Array, *gradients: Array) -> tuple[Array, ...]:
    if not torch.is_grad_enabled():
        return gradients
    inputs = outer, *ctx.saved_tensors
    return tuple(g if g is None else _FirstDerivative.apply(g, *inputs) for g in gradients)


class Interpolate(torch.autograd.Function):
    """`source` and the queries are passed again, so that PyTorch sees them."""

    @staticmethod
    def forward(ctx: Any, found: Found, field: _core.Tensor, source: Array, _: Array) -> Array:
        _save(ctx, found, field, source)
        return found.library(found.locator.interpolate(found.core, field))

    @staticmethod
    def backward(ctx: Any, outer: Array) -> tuple[Array, ...]:
        found, field, source = _saved(ctx)
        to_field = to_points = None
        with torch.no_grad():
            rows = outer.reshape(len(outer), field.components)
            if ctx.needs_input_grad[2]:
                shares = borrow(rows, "a gradient", None)
                sums = found.library(found.locator.deposit(found.core, shares, field.rows))
                to_field = sums.reshape(source.shape).to(source)
            if ctx.needs_input_grad[3]:
                to_points = _slopes(found, _is_hit(found), field, rows)
        return None, None, *_guarded(ctx, outer, to_field, to_points)


class Deposit(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, found: Found, values: _core.Tensor, count: int, source: Array, _: Array
    ) -> Array:
        _save(ctx, found, values, source)
        return found.library(found.locator.deposit(found.core, values, count))

    @staticmethod
    def backward(ctx: Any, outer: Array) -> tuple[Array, ...]:
        found, values, source = _saved(ctx)
        shape = values.rows, values.components
        to_values = to_points = None
        with torch.no_grad():
            field, is_hit = borrow(outer, "a gradient", None), _is_hit(found)
            if ctx.needs_input_grad[3]:
                samples = found.library(found.locator.interpolate(found.core, field)).reshape(shape)
                to_values = torch.where(is_hit, samples, 0).reshape(source.shape).to(source)
            if ctx.needs_input_grad[4]:
                to_points = _slopes(found, is_hit, field, found.library(values).reshape(shape))
        return None, None, None, *_guarded(ctx, outer, to_values, to_points)


def of_cells(found: Found, field: Array) -> Array:
    """A cell field's value at each hit."""
    cells = found.library(found.core.cells()).long()
    is_hit = (cells >= 0).reshape(-1, *[1] * (field.ndim - 1))
    return torch.where(is_hit, field.to(cells.device)[cells.clamp(min=0)], torch.nan)

"""Gradients through interpolation and its transpose. Only a PyTorch tensor leads here.

The arrays here have one row for each hit or point, and one column for each component.
"""

from typing import Any

import torch
from torch.autograd.function import once_differentiable

from . import _core
from ._arrays import Array, borrow
from ._hits import Found


def _slopes(found: Found, field: _core.Tensor, factors: Array) -> Array:
    """The gradient at each query of the sum of a field's components, each times its factor."""
    assert found.points is not None
    gradients = found.library(found.locator.gradient(found.core, field))
    gradients = gradients.reshape(len(factors), field.components, 3)
    slopes = (gradients * factors.to(gradients)[:, :, None]).sum(1)
    is_hit = found.library(found.core.members()[0]) >= 0
    return torch.where(is_hit[:, None], slopes, 0)[:, : found.points.shape[1]].to(found.points)


class Interpolate(torch.autograd.Function):
    """`tracked` is the field again, if gradients are to flow to it."""

    @staticmethod
    def forward(ctx: Any, found: Found, field: _core.Tensor, tracked: Array, _: Array) -> Array:
        ctx.found, ctx.field = found, field
        ctx.save_for_backward(tracked)
        return found.library(found.locator.interpolate(found.core, field))

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, outer: Array) -> tuple[Array, ...]:
        found, field, (tracked,) = ctx.found, ctx.field, ctx.saved_tensors
        outer = outer.reshape(len(outer), field.components)
        to_field = to_points = None
        if ctx.needs_input_grad[2]:
            sums = found.locator.deposit(found.core, borrow(outer, "a gradient", None), field.rows)
            to_field = found.library(sums).reshape(tracked.shape).to(tracked)
        if ctx.needs_input_grad[3]:
            to_points = _slopes(found, field, outer)
        return None, None, to_field, to_points


class Deposit(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, found: Found, values: _core.Tensor, count: int, tracked: Array, _: Array
    ) -> Array:
        ctx.found, ctx.values = found, values
        ctx.save_for_backward(tracked)
        return found.library(found.locator.deposit(found.core, values, count))

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, outer: Array) -> tuple[Array, ...]:
        found, values, (tracked,) = ctx.found, ctx.values, ctx.saved_tensors
        field = borrow(outer, "a gradient", None)
        rows = values.rows, values.components
        to_values = to_points = None
        if ctx.needs_input_grad[3]:
            samples = found.library(found.locator.interpolate(found.core, field)).reshape(rows)
            is_hit = found.library(found.core.members()[0]) >= 0
            to_values = torch.where(is_hit[:, None], samples, 0).reshape(tracked.shape).to(tracked)
        if ctx.needs_input_grad[4]:
            to_points = _slopes(found, field, found.library(values).reshape(rows))
        return None, None, None, to_values, to_points


def of_cells(found: Found, field: Array) -> Array:
    """A cell field's value at each hit."""
    cells = found.library(found.core.members()[0]).long()
    is_hit = (cells >= 0).reshape(-1, *[1] * (field.ndim - 1))
    return torch.where(is_hit, field.to(cells.device)[cells.clamp(min=0)], torch.nan)

"""Checking stored arrays, since kernels read them with no bounds checks.

Each named tuple of parameters has a `check` method made of these, which the loader calls.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class ShapeError(ValueError):
    """Parameters do not fit each other, or the code."""


def require(holds: object, what: str) -> None:
    if not holds:
        raise ShapeError(what)


def expect(owner: object, name: str, dtype: type, *shape: int | None) -> NDArray[Any]:
    """A field that has this type and shape. None stands for any length."""
    array: NDArray[Any] = getattr(owner, name)
    fits = array.ndim == len(shape) and all(
        wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
    )
    shown = tuple("any" if length is None else length for length in shape)
    require(
        fits and array.dtype == dtype,
        f"{name} is {array.dtype} of shape {array.shape}, not {np.dtype(dtype)} of shape {shown}",
    )
    return array


def within(indices: NDArray[Any], name: str, size: int, lowest: int = 0) -> None:
    fits = not indices.size or (lowest <= indices.min() and indices.max() < size)
    require(fits, f"{name} points outside its {size} entries")


def expect_offsets(owner: object, name: str, groups: int | None, total: int) -> None:
    """A field that cuts `total` entries into groups."""
    starts = expect(owner, name, np.int32, None if groups is None else groups + 1)
    rises = len(starts) and starts[0] >= 0 and (starts[1:] >= starts[:-1]).all()
    require(rises and starts[-1] == total, f"{name} does not divide its {total} entries")

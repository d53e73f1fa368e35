"""Named NumPy arrays in one compressed archive, each in as few bytes as hold it exactly."""

import io
from collections.abc import Mapping
from compression import zstd

import numpy as np

from normalizer.numeric.sequences import Array

_STEPS = ":steps"
"""Ends the name of a rising array that is stored as its small differences."""


def pack(arrays: Mapping[str, Array]) -> bytes:
    archive = io.BytesIO()
    np.savez(
        archive, allow_pickle=False, **dict(map(_narrowed, arrays, arrays.values(), strict=True))
    )
    return zstd.compress(archive.getvalue(), 12)


def unpack(content: bytes) -> dict[str, Array]:
    """Raises `ValueError` if the archive is damaged."""
    try:
        archive = io.BytesIO(zstd.decompress(content))
    except zstd.ZstdError as error:
        raise ValueError(str(error)) from None
    with np.load(archive, allow_pickle=False) as stored:
        return dict(_widened(name, stored[name]) for name in stored)


def _narrowed(name: str, array: Array) -> tuple[str, Array]:
    is_list = array.dtype == np.int32 and array.ndim == 1 and len(array)
    if is_list and (steps := np.diff(array, prepend=0)).min() >= 0:
        return name + _STEPS, steps.astype(np.min_scalar_type(steps.max()))
    if array.dtype == np.float32 and np.abs(array).max(initial=0) < 6e4:
        halves = array.astype(np.float16)
        return name, halves if (halves == array).all() else array
    return name, array


def _widened(name: str, array: Array) -> tuple[str, Array]:
    if name.endswith(_STEPS):
        return name.removesuffix(_STEPS), np.cumsum(array, dtype=np.int32)
    return name, array.astype(np.float32) if array.dtype == np.float16 else array

"""How hot loops are compiled: with Numba, without the GIL, and cached on disk where possible."""

import contextlib
import functools
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core import event

# Reordering lets sums vectorize. Infinities keep their meaning: scores use -inf.
_ARITHMETIC = {"reassoc", "contract", "nsz", "arcp"}
_compile = functools.partial(numba.njit, nogil=True, fastmath=_ARITHMETIC, error_model="numpy")
_called_by_kernels = functools.partial(
    _compile, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True
)

unsigned = cast(Callable[[Any], int], np.uint32)
"""An index so cast spares Numba's check for negative ones, which shows in the hottest loops."""


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It may allocate arrays."""
    # Numba notices edits only to a kernel's own file, yet compiles its callees into it.
    function.__qualname__ += f"_{_fingerprint(function.__module__):08x}"
    compiled = _compile(_nrt=True, no_cfunc_wrapper=True)(function)
    with contextlib.suppress(RuntimeError):  # No writable folder: each process compiles.
        compiled.enable_caching()
    return cast(Function, compiled)


def routine[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call.

    It cannot allocate, and in return skips the atomic reference counting of its arrays, which
    would cost more than its work.
    """
    return cast(Function, _called_by_kernels()(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A `routine` so small that passing its arguments would cost more than its work."""
    return cast(Function, _called_by_kernels(forceinline=True)(function))


def expanded[Function: Callable[..., Any]](function: Function) -> Function:
    """A function that is copied into each caller, and so may return a view of an array."""
    return cast(Function, _compile(inline="always")(function))


@functools.cache
def _fingerprint(module: str) -> int:
    """A checksum of a module's source and of the modules of ours that it imports."""
    path = Path(__file__).parent.parent.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():
        return 0
    source = path.read_bytes()
    imported = re.findall(rb"^from (normalizer\.[\w.]+) import", source, re.MULTILINE)
    return zlib.crc32(source + repr([_fingerprint(name.decode()) for name in imported]).encode())


class _FirstCompilation(event.Listener):
    def __init__(self, callback: Callable[[], object]) -> None:
        self._pending = [callback]

    def on_start(self, _: event.Event) -> None:
        if self._pending:
            self._pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


def on_compile(callback: Callable[[], object]) -> None:
    """Call `callback` once, when a kernel is compiled instead of being loaded from the cache."""
    event.register("numba:compile", _FirstCompilation(callback))

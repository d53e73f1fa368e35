"""Learning a model from pairs of original and normalized words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from normalizer.training.settings import Settings

if TYPE_CHECKING:
    from normalizer.training.derived import train_on_base
    from normalizer.training.files import train

__all__ = ["Settings", "train", "train_on_base"]

# These load Numba, which the command line's help must not wait for.
_LAZY = {"train": "files", "train_on_base": "derived"}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

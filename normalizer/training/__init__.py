"""Learning a model from pairs of original and normalized words."""

from typing import TYPE_CHECKING, Any

from normalizer.training.settings import Settings

if TYPE_CHECKING:
    from normalizer.training.files import train

__all__ = ["Settings", "train"]


def __getattr__(name: str) -> Any:
    if name == "train":  # It loads Numba, which the command line's help must not wait for.
        from normalizer.training.files import train

        return train
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""What a user may choose about training. Everything else is learned from the data."""

from dataclasses import dataclass
from typing import Literal

from normalizer.errors import InputError

MAX_ORDER = 6
"""The highest order of the character model, which is the highest that KenLM reads."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    smoothing: Literal["kneser-ney", "good-turing"] = "kneser-ney"
    order: int = MAX_ORDER
    licence: str = "unspecified"
    """Recorded in the manifest."""

    def __post_init__(self) -> None:
        if self.smoothing not in ("kneser-ney", "good-turing"):
            raise InputError(f"smoothing is {self.smoothing!r}; choose kneser-ney or good-turing.")
        if not 2 <= self.order <= MAX_ORDER:
            raise InputError(f"order is {self.order}; give a number from 2 to {MAX_ORDER}.")

"""The corrections that a request or a job brings along."""

from collections.abc import Sequence

from pydantic import Field

from .limits import MAX_SUGGEST_LENGTH
from .messages import Body


class Correction(Body):
    """A normalization that is known to be right for this scribe."""

    original: str = Field(min_length=1, max_length=MAX_SUGGEST_LENGTH)
    normalized: str = Field(min_length=1, max_length=MAX_SUGGEST_LENGTH)


def pairs_of(corrections: Sequence[Correction]) -> list[tuple[str, str]]:
    return [(each.original, each.normalized) for each in corrections]

"""An adaptation as it is kept: what it was taught, from which any version can learn it again."""

from dataclasses import dataclass

import msgspec
import numpy as np

from normalizer.numeric.sequences import Array, Strings
from normalizer.numeric.shapes import expect, require

FORMAT_VERSION = 1

Counted = list[tuple[str, str, int]]
"""Originals and their normalizations, each pair with how often it was confirmed."""


class SavedAdaptation(msgspec.Struct, frozen=True):
    """The content of a file, as JSON."""

    adaptation_format: int
    confirmed: Counted
    observed: list[str] | None
    names: list[str]


@dataclass(frozen=True)
class Corrections:
    """The same pairs as a stage of a model."""

    originals: Strings
    forms: Strings
    counts: Array

    @classmethod
    def of(cls, counted: Counted) -> Corrections:
        originals, forms, counts = zip(*counted, strict=True)
        return cls(Strings.of(originals), Strings.of(forms), np.array(counts, np.int32))

    def counted(self) -> Counted:
        return list(
            zip(self.originals.texts(), self.forms.texts(), self.counts.tolist(), strict=True)
        )

    def check(self) -> None:
        pairs = len(expect(self, "counts", np.int32, None))
        require(
            len(self.originals.starts) == len(self.forms.starts) == pairs + 1,
            "the columns differ in length",
        )

"""A model with the settings of one run."""

import hashlib
import threading
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from normalizer.options import OptionValues
from normalizer.results import Unit
from normalizer.text.sections import Section

_UNITS = msgspec.msgpack.Decoder(list[Unit])


@dataclass(frozen=True)
class Recipe:
    """What another process needs to build the same engine."""

    model: Path | None = None
    dictionary: Path | None = None
    options: OptionValues = field(default_factory=OptionValues)
    corrections: tuple[tuple[str, str], ...] = ()


class Engine:
    """Normalizes sections, from any number of threads."""

    def __init__(self, recipe: Recipe) -> None:
        from normalizer import Normalizer

        self.recipe = recipe
        self.normalizer = Normalizer(recipe.model, dictionary=recipe.dictionary)
        corrections = hashlib.sha256(msgspec.json.encode(sorted(recipe.corrections))).hexdigest()
        self.signature = f"{self.normalizer.signature(**recipe.options)}|{corrections}"
        self._thread = threading.local()

    def normalize(self, section: Section) -> list[Unit]:
        adaptation = getattr(self._thread, "adaptation", None)
        if self.recipe.corrections and adaptation is None:
            adaptation = self._thread.adaptation = self.normalizer.adaptation()
            adaptation.confirm_all(self.recipe.corrections)
        return self.normalizer.normalize_section(
            section, adaptation=adaptation, **self.recipe.options
        )


def pack(units: list[Unit]) -> bytes:
    """Units for another process; several times quicker than pickling them."""
    return msgspec.msgpack.encode(units)


def unpack(packed: bytes) -> list[Unit]:
    return _UNITS.decode(packed)

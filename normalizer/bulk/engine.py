"""A model with the settings of one run."""

import hashlib
import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from normalizer import Normalizer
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
    send_candidates: bool = True
    """They are most of the cost of passing units between processes."""


class Engine:
    """Normalizes sections, from any number of threads."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.normalizer = Normalizer(recipe.model, dictionary=recipe.dictionary)
        self._settings = self.normalizer.signature(**recipe.options)
        self._thread = threading.local()

    @cached_property
    def signature(self) -> str:
        """Engines with equal signatures give equal results."""
        from importlib.metadata import version

        corrections = hashlib.sha256(msgspec.json.encode(sorted(self.recipe.corrections)))
        return f"{version('old-hungarian-normalizer')}|{self._settings}|{corrections.hexdigest()}"

    def normalize(self, section: Section) -> list[Unit]:
        adaptation = getattr(self._thread, "adaptation", None)
        if self.recipe.corrections and adaptation is None:
            adaptation = self._thread.adaptation = self.normalizer.adaptation()
            adaptation.confirm_all(self.recipe.corrections)
        return self.normalizer.normalize_section(
            section, adaptation=adaptation, **self.recipe.options
        )

    def packed(self, section: Section) -> bytes:
        """The section's units for another process; several times quicker than pickling them."""
        units = self.normalize(section)
        if not self.recipe.send_candidates:
            units = [msgspec.structs.replace(unit, candidates=()) for unit in units]
        return msgspec.msgpack.encode(units)


def unpack(packed: bytes) -> list[Unit]:
    return _UNITS.decode(packed)

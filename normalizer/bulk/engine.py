"""A model with the settings of one run."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import cast

import msgspec

from normalizer import Adaptation, Normalizer
from normalizer.options import OptionValues
from normalizer.results import Unit
from normalizer.text.sections import Section

_UNITS = msgspec.msgpack.Decoder(list[Unit])


@dataclass(frozen=True)
class EngineSettings:
    """What another process needs to build the same engine."""

    model: Path | None = None
    dictionary: Path | None = None
    options: OptionValues = field(default_factory=OptionValues)
    corrections: tuple[tuple[str, str], ...] = ()
    send_candidates: bool = True
    """They are most of the cost of passing units between processes."""
    tag_if_possible: bool = False


class Engine:
    """Normalizes sections, from any number of threads."""

    def __init__(self, settings: EngineSettings) -> None:
        self.settings = settings
        self.normalizer = Normalizer(settings.model, dictionary=settings.dictionary)
        self.options = settings.options.copy()
        if settings.tag_if_possible and self.normalizer.has_tags:
            self.options["tags"] = True
        self.normalizer.signature(**self.options)  # Refuses now what no section could use.
        self._thread = threading.local()

    @cached_property
    def signature(self) -> str:
        return self.normalizer.signature(adaptation=self._adaptation(), **self.options)

    def normalize(self, section: Section) -> list[Unit]:
        return self.normalizer.normalize_section(
            section, adaptation=self._adaptation(), **self.options
        )

    def _adaptation(self) -> Adaptation:
        if not hasattr(self._thread, "adaptation"):
            self._thread.adaptation = self.normalizer.adaptation()
            self._thread.adaptation.confirm_all(self.settings.corrections)
        return cast(Adaptation, self._thread.adaptation)

    def packed(self, section: Section) -> bytes:
        """The section's units for another process; several times quicker than pickling them."""
        units = self.normalize(section)
        if not self.settings.send_candidates:
            units = [msgspec.structs.replace(unit, candidates=()) for unit in units]
        return msgspec.msgpack.encode(units)


def unpack(packed: bytes) -> list[Unit]:
    return _UNITS.decode(packed)

"""Normalizing one section of a document, for a run and for a job alike."""

from collections.abc import Callable, Sequence

from normalizer.bulk.tally import Tally
from normalizer.formats.document import Document
from normalizer.formats.settled import overrule, settled_section
from normalizer.results import Unit
from normalizer.text.sections import Section

Pending = Callable[[], list[Unit]]
"""Waits for a section's units."""
Tag = Callable[[str, Sequence[Unit]], list[Unit]]
Started = Callable[[], tuple[list[Unit], Tally]]
"""Waits for them too, puts those in their place that the source has settled, and counts them."""


def start_section(
    document: Document, section: Section, submit: Callable[[Section], Pending], tag: Tag | None
) -> Started:
    """`submit` hands the section to a model, unless all its words are settled. If tags are wanted,
    `tag` gives them anew where the source has overruled the model."""
    settled = settled_section(document, section)
    pending = None if settled else submit(section)

    def finish() -> tuple[list[Unit], Tally]:
        units = list(overrule(document, pending(), section.offset)) if pending else settled or []
        if tag and document.settled:
            units = tag(document.text, units)
        return units, Tally.of(document.text, units)

    return finish

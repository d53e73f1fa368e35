"""One unit a line, in text order; a blank line is a break."""

from normalizer.formats.document import Document
from normalizer.formats.source import Source


def recognizes(source: Source) -> bool:
    """Nothing tells a list of units from a text with short lines, so it has to be asked for."""
    return False


def read(source: Source) -> Document:
    return Document(source, "tokens", tuple(source.text.split("\n")))

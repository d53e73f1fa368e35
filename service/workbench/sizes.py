"""Whether a manuscript is small enough for the workbench. A helper process imports this."""

import re
from collections.abc import Iterator

from normalizer.formats import readers
from normalizer.formats.source import Source

MAX_DOCUMENT_LENGTH = 10_000_000
"""Characters in a workbench document: about two Bibles."""
MAX_DOCUMENT_UNITS = 2_000_000
"""Its words and punctuation marks."""
MAX_READING_BYTES = 3 * 2**29
"""The memory that reading its file may take."""

_UNIT = re.compile(r"[\w\u0300-\u036f]+|\S")


def check_size(source: Source, format: str | None) -> Iterator[None]:
    """Raises if it is too large. Plain text need not be read for that."""
    format = format or readers.recognize(source)
    text = source.text if format in ("text", "tokens") else readers.read(source, format).text
    if len(text) > MAX_DOCUMENT_LENGTH:
        raise source.too_large(f"has more than {MAX_DOCUMENT_LENGTH:,} characters")
    if sum(1 for _ in _UNIT.finditer(text)) > MAX_DOCUMENT_UNITS:
        raise source.too_large(f"has more than {MAX_DOCUMENT_UNITS:,} words and signs")
    yield None

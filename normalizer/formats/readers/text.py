"""Plain running text."""

from normalizer.formats.document import Document
from normalizer.formats.pages.line_numbers import take_line_numbers
from normalizer.formats.source import Source

# Read as text, these would have their markup normalized.
_OTHER_EXTENSIONS = {".xml", ".html", ".htm", ".json", ".jsonl", ".xls", ".doc"}
_OTHER_OPENINGS = (b"<?xml", b"<!doctype", b"{\\rtf", b"%pdf", b"pk\3\4", b"\xd0\xcf\x11\xe0")


def recognizes(source: Source) -> bool:
    opening = source.data[:32].removeprefix(b"\xef\xbb\xbf").lower()
    return source.extension not in _OTHER_EXTENSIONS and not opening.startswith(_OTHER_OPENINGS)


def read(source: Source) -> Document:
    return take_line_numbers(Document(source, "text", source.text))

"""The tags that Transkribus and eScriptorium keep in PAGE's `custom` attribute."""

import re
from typing import NamedTuple

from normalizer.formats.notes import CORRECTED, EXPANDED, STRUCK_OUT, Notes
from normalizer.text.marks import GAP_SIGN

_TAG = re.compile(r"(?<![\w-])([\w-]++)\s*+\{([^{}]*+)\}")
_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([\da-fA-F]{4})")
_DELETIONS = ("del", "deleted", "deletion", "strikethrough")


class Edit(NamedTuple):
    """An editor's reading of a stretch of a line."""

    start: int
    end: int
    reading: str
    reason: str
    continued: bool = False
    """The stretch is one of several, on neighbouring lines, that repeat the same reading."""


def tags(custom: str) -> list[tuple[str, dict[str, str]]]:
    """`abbrev {offset:3; expansion:az;}` gives `("abbrev", {"offset": "3", "expansion": "az"})`."""
    found = []
    for name, body in _TAG.findall(custom):
        pairs = (entry.partition(":") for entry in body.split(";"))
        found.append((name, {key.strip(): _unescaped(value.strip()) for key, _, value in pairs}))
    return found


def structure(custom: str) -> str:
    if "structure" not in custom:
        return ""
    return next((tag.get("type", "") for name, tag in tags(custom) if name == "structure"), "")


def edits(custom: str, text: str) -> list[Edit]:
    found = []
    for name, tag in tags(custom) if "offset" in custom else ():
        numbers = [tag.get(key, "") for key in ("offset", "length")]
        if not all(number.isdecimal() and len(number) < 9 for number in numbers):
            continue
        offset, length = map(int, numbers)
        start, end = _index(text, offset), _index(text, offset + length)
        continued = tag.get("continued") == "true"
        if name in _DELETIONS or tag.get("strikethrough") == "true":
            found.append(Edit(start, end, "", STRUCK_OUT))
        elif tag.get("expansion") and start < end:
            found.append(Edit(start, end, tag["expansion"], EXPANDED, continued))
        elif tag.get("correction") and start < end:
            found.append(Edit(start, end, tag["correction"], CORRECTED, continued))
        elif name == "gap" and start == end:
            found.append(Edit(start, end, GAP_SIGN, ""))
    return found


def edited(text: str, changes: list[Edit], notes: Notes) -> str:
    """Of edits that overlap, the outermost counts, and a deletion before any other."""
    pieces: list[str] = []
    position = 0
    for edit in sorted(changes, key=lambda edit: (edit.start, -edit.end, edit.reading)):
        if edit.start >= position:
            pieces += (text[position : edit.start], edit.reading)
        struck = text[max(position, edit.start) : edit.end]
        notes.set_aside(edit.reason, struck)
        if struck != struck.strip() and not edit.reading:
            pieces.append(" ")
        position = max(position, edit.end)
    return "".join(pieces) + text[position:]


def _index(text: str, offset: int) -> int:
    """Transkribus counts UTF-16 units, as Java does."""
    return len(text.encode("utf-16-le")[: 2 * offset].decode("utf-16-le", "ignore"))


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)

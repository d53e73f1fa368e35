"""The input formats. A new format is a new module here, with the two functions of `Reader`."""

import re
from typing import Protocol, cast

from normalizer.formats.registry import format_module, format_names
lazy from normalizer.formats.document import Document
lazy from normalizer.formats.source import Source

NAMES = format_names(__path__)

_FALLBACKS = ("tsv", "csv", "text")
"""Asked last, because they go by a file's name where the others know its content."""
_IMAGE = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP"
    rb"|\0...(?:ftyp|jP  )|BM....\0{4}|%PDF"
)


class Reader(Protocol):
    def recognizes(self, source: Source) -> bool:
        """Whether the source is in this format. Cheap, and never true of another format."""

    def read(self, source: Source) -> Document:
        """Raises `InputError` with the place and the cause."""


def reader(format: str) -> Reader:
    return cast(Reader, format_module(__name__, NAMES, format))


def read(source: Source, format: str | None = None) -> Document:
    """Read a manuscript in the given format, or in the one that it is recognized to have."""
    return reader(format or recognize(source)).read(source)


def recognize(source: Source) -> str:
    if _IMAGE.match(source.data):
        raise source.error(
            "is an image or a PDF; transcribe it first, by hand or with a tool such as Transkribus "
            "or eScriptorium, and give the transcription",
            code="file.image",
        )
    for name in (*(name for name in NAMES if name not in _FALLBACKS), *_FALLBACKS):
        if reader(name).recognizes(source):
            return name
    if not source.data.strip():
        raise source.error("is empty", code="file.empty")
    raise source.error(
        "is not plain text, DOCX, a table, TEI, CoNLL-U, PAGE or ALTO; save it as one of these, "
        "or name its format with --from"
    )

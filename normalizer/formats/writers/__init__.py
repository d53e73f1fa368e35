"""The output formats. A new format is a new module here, with the members of `Writer`."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import PurePath
from typing import BinaryIO, Protocol, cast

from normalizer.formats import readers
from normalizer.formats.registry import format_module, format_names
lazy from normalizer.formats.document import Decision, Document
lazy from normalizer.formats.edition import Edition
lazy from normalizer.formats.pages.files import holds
lazy from normalizer.formats.settled import overrule
lazy from normalizer.formats.source import Source
lazy from normalizer.results import Unit

NAMES = format_names(__path__)
IN_PLACE = {"page": "PcGts", "alto": "alto"}
"""These give the user's own file back, and so need an input with this root element."""
ALWAYS_TAGGED = ("conllu", "vertical")
"""Their units get lemmas and tags unasked, if the model has any to give."""
NEVER_TAGGED = ("text", "html", *IN_PLACE)


class Writer(Protocol):
    EXTENSIONS: tuple[str, ...]
    """The usual one first."""
    MEDIA_TYPE: str
    SHOWS_CANDIDATES: bool
    """If not, units may come without theirs."""

    def write(self, edition: Edition, stream: BinaryIO) -> None:
        """The same edition always gives the same bytes."""


def writer(format: str) -> Writer:
    return cast(Writer, format_module(__name__, NAMES, format))


def format_of(path: PurePath) -> str | None:
    """The format that a file name's extension stands for: `.page.xml` before `.xml`."""
    for ending in ("".join(path.suffixes[-2:]), path.suffix):
        for name in NAMES:
            if ending.lower() in writer(name).EXTENSIONS:
                return name
    return None


def extension(format: str, *, archive: bool = False) -> str:
    """The usual one, or that of an archive where an archive is given back."""
    extensions = writer(format).EXTENSIONS
    return extensions[-1] if archive and format in IN_PLACE else extensions[0]


def read_for(source: Source, input_format: str | None, output_format: str) -> Document:
    """Read a source that is to be written in a format. An archive may hold both PAGE and ALTO."""
    if output_format in IN_PLACE and holds(source, IN_PLACE[output_format]):
        input_format = input_format or output_format
    document = readers.read(source, input_format)
    _check(document, output_format)
    return document


def _check(document: Document, format: str) -> None:
    if format in IN_PLACE and document.format != format:
        raise document.source.error(
            f"was read as {document.format}, and {format.upper()} is written only into the "
            f"{format.upper()} file that a text came from; choose another output format",
            code="export.format",
        )


def write(
    document: Document,
    units: Iterable[Unit],
    format: str,
    stream: BinaryIO,
    decisions: Mapping[int, Decision] | None = None,
) -> None:
    """Write a document with its units, which are in text order and are read once. What the source
    has settled takes the place of the units there."""

    write_settled(document, overrule(document, units), format, stream, decisions)


def write_settled(
    document: Document,
    units: Iterable[Unit],
    format: str,
    stream: BinaryIO,
    decisions: Mapping[int, Decision] | None = None,
) -> None:
    """`write`, for units among which the settled ones stand already."""

    _check(document, format)
    rest = iter(units)
    first = list(islice(rest, 1))
    is_tagged = any(unit.words is not None for unit in first)
    decisions = decisions or document.decisions or None
    writer(format).write(Edition(document, chain(first, rest), decisions, is_tagged), stream)

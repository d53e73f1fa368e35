"""The output formats. A new format is a new module here, with the members of `Writer`."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import TYPE_CHECKING, BinaryIO, Protocol, cast

from normalizer.formats.registry import format_module, format_names

if TYPE_CHECKING:
    from normalizer.formats.document import Decision, Document
    from normalizer.formats.edition import Edition
    from normalizer.results import Unit

NAMES = format_names(__path__)


class Writer(Protocol):
    EXTENSIONS: tuple[str, ...]
    """The usual one first."""
    MEDIA_TYPE: str
    SHOWS_CANDIDATES: bool
    """If not, units may come without theirs."""

    def write(self, edition: "Edition", stream: BinaryIO) -> None:
        """The same edition always gives the same bytes."""


def writer(format: str) -> Writer:
    return cast(Writer, format_module(__name__, NAMES, format))


def format_of(path: PurePath) -> str | None:
    """The format that a file name's extension stands for."""
    return next((name for name in NAMES if path.suffix.lower() in writer(name).EXTENSIONS), None)


def write(
    document: "Document",
    units: Iterable["Unit"],
    format: str,
    stream: BinaryIO,
    decisions: Mapping[int, "Decision"] | None = None,
) -> None:
    """Write a document with its units, which are in text order and are read once."""
    from normalizer.formats.edition import Edition  # `--help` needs only the names.
    from normalizer.formats.settled import overrule

    if document.settled:
        units = overrule(document.text, document.settled, units)
    writer(format).write(Edition(document, units, decisions), stream)

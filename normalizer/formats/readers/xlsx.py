"""Excel workbooks."""

from normalizer.formats.archive import holds_folder
from normalizer.formats.document import Document
from normalizer.formats.source import Source
from normalizer.formats.tables.manuscript import read_manuscript


def recognizes(source: Source) -> bool:
    return source.extension == ".xlsx" or holds_folder(source, "xl/")


def read(source: Source) -> Document:
    return read_manuscript(source, "xlsx")

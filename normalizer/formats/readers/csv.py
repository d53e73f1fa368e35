"""Comma- and semicolon-separated tables (RFC 4180, and what spreadsheets make of it)."""

from normalizer.formats.document import Document
from normalizer.formats.source import Source
from normalizer.formats.tables.manuscript import is_unnamed_table, read_manuscript


def recognizes(source: Source) -> bool:
    return source.extension == ".csv" or any(is_unnamed_table(source, sign) for sign in ",;")


def read(source: Source) -> Document:
    return read_manuscript(source, "csv")

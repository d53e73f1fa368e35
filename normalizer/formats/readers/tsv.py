"""Tab-separated tables: the parallel Bibles, the corpus's token tables, a spreadsheet's export."""

from normalizer.formats.document import Document
from normalizer.formats.source import Source
from normalizer.formats.tables.manuscript import is_unnamed_table, read_manuscript


def recognizes(source: Source) -> bool:
    return source.extension in (".tsv", ".tab") or is_unnamed_table(source, "\t")


def read(source: Source) -> Document:
    return read_manuscript(source, "tsv")

"""Pairs of an original and its normalization, for training, evaluating and adapting."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from normalizer.formats.source import Source
from normalizer.formats.tables.columns import pair_columns
from normalizer.formats.tables.escaping import escape, on_one_line
from normalizer.formats.tables.table import read_table


def read_pairs(path: Path, encoding: str | None = None) -> list[tuple[str, str] | None]:
    """The pairs in text order, with None for each break. Rows that lack a side are left out."""
    source = Source.from_path(path, encoding)
    table = read_table(source)
    if not any(table.rows):
        raise source.error("holds no pairs; write an original, a tab and its normalization a line")
    left, right = pair_columns(table)
    pairs: list[tuple[str, str] | None] = []
    for index, (row, original, normalized) in enumerate(
        zip(table.rows, table.column(left), table.column(right), strict=True)
    ):
        if row and row == table.header:  # Exports that were joined into one file.
            continue
        if original and normalized:
            pairs.append((original, normalized))
        elif not row:
            if pairs and pairs[-1]:
                pairs.append(None)
        elif len(row) == 1 and not table.corpus_loci and not row[0].startswith("#"):
            raise source.error(
                f"{row[0][:40]!r} is one column, and a pair needs two; separate the original from "
                "its normalization as in the other rows",
                table.line_of(index),
            )
    if not pairs:
        raise source.error("holds no pairs: no row has both an original and a normalization")
    return pairs if pairs[-1] else pairs[:-1]


def write_pairs(pairs: Iterable[tuple[str, str] | None], stream: BinaryIO) -> None:
    """Write a TSV file that `read_pairs` reads back, and that is safe to open in a spreadsheet."""
    stream.write("original\tnormalized\n".encode("utf-8-sig"))
    for pair in pairs:
        stream.write(("\t".join(escape(on_one_line(side)) for side in pair or ()) + "\n").encode())

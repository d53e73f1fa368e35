"""Pairs of an original and its normalization, for training, evaluating and adapting."""

from collections.abc import Iterable
from typing import BinaryIO

from normalizer.formats.document import CHECKED
from normalizer.formats.notes import counted, on_lines
from normalizer.formats.source import Source
from normalizer.formats.tables.columns import locus_columns, pair_columns
from normalizer.formats.tables.escaping import escape, on_one_line
from normalizer.formats.tables.table import read_table
from normalizer.formats.tables.work import ReturnedWork, is_missing, lacks_form

Pair = tuple[str, str]


def read_pairs(source: Source) -> list[Pair | None]:
    """The pairs in text order, with None for each break. `source.column` may name both columns."""
    table = read_table(source)
    if not any(table.rows):
        raise source.error("holds no pairs; write an original, a tab and its normalization a line")
    left, right = pair_columns(table)
    work = ReturnedWork(table, left, right)
    pairs: list[Pair | None] = []
    incomplete, unchecked = [], []
    for index, (row, original, normalized) in enumerate(
        zip(table.rows, table.column(left), table.column(right), strict=True)
    ):
        if row and row == table.header:  # Exports that were joined into one file.
            continue
        is_guess = bool(work.detail(row, "status")) and _is_guess(work, row)
        if is_guess:
            unchecked.append(table.line_of(index))
        if is_guess or not row:
            if pairs and pairs[-1]:
                pairs.append(None)
        elif not is_missing(original, normalized) and not lacks_form(original, normalized):
            pairs.append((original.replace("\xa0", " "), normalized.replace("\xa0", " ")))
        elif len(row) == 1 and not table.corpus_loci and not row[0].startswith("#"):
            raise source.error(
                f"{row[0][:40]!r} is one column, and a pair needs two; separate the original from "
                "its normalization as in the other rows",
                table.line_of(index),
            )
        else:
            incomplete.append(table.line_of(index))
    if not any(pairs):
        cause = "every word is unchecked" if unchecked else "no row has both sides"
        raise source.error(f"holds no pairs of an original and its normalization: {cause}")
    for lines, why in ((incomplete, "with a side missing"), (unchecked, "that nobody has checked")):
        if lines:
            source.notes.add(f"left out {counted(len(lines), 'row')} {why} ({on_lines(lines)})")
    table.set_aside_all_but({left, right, *work.columns, *locus_columns(table, left)})
    return pairs if pairs[-1] else pairs[:-1]


def _is_guess(work: ReturnedWork, row: list[str]) -> bool:
    decision = work.decision(row)
    return decision is None or decision.status not in CHECKED


def write_pairs(pairs: Iterable[Pair | None], stream: BinaryIO) -> None:
    """Write a TSV file that `read_pairs` reads back, and that is safe to open in a spreadsheet."""
    stream.write("original\tnormalized\n".encode("utf-8-sig"))
    for pair in pairs:
        stream.write(("\t".join(escape(on_one_line(side)) for side in pair or ()) + "\n").encode())

"""A table as a document: a token or a verse a row, with the other columns carried along."""

from normalizer.formats.document import Document, Place, TableLayout
from normalizer.formats.source import Source
from normalizer.formats.tables import names
from normalizer.formats.tables.columns import (
    declares_tokens,
    holds_tokens,
    locus_columns,
    text_column,
    worked_columns,
)
from normalizer.formats.tables.repair import read_title_as_text, repair_rows
from normalizer.formats.tables.table import is_numbering, read_table
from normalizer.formats.tables.work import ReturnedWork
from normalizer.text.marks import ends_in_broken_word

_LONGEST_UNIT = 4
"""In words. A longer cell among tokens is a line of text, unless the table declares otherwise."""


def is_unnamed_table(source: Source, separator: str) -> bool:
    """Whether a `.txt` file or standard input is a table. Prose has tabs and commas too, so it
    takes a header, or with tabs a column of numbers."""
    if source.extension not in ("", ".txt") or source.data.startswith(b"PK\3\4"):
        return False
    lines = [line for line in source.text[:50_000].split("\n")[:100] if line.strip()]
    rows = [line.lstrip().split(separator) for line in lines if separator in line.lstrip()]
    if not rows or len(rows) < (0.5 if separator == "\t" else 0.8) * (len(lines) - 2):
        return False
    headings = names.TEXT | {names.key(source.column or "text")}
    if any(names.key(cell).strip('"') in headings for cell in rows[0]):
        return True
    if source.column and separator == "\t":
        return True
    return (
        separator == "\t"
        and len(rows) >= len(lines) / 2
        and any(
            is_numbering([row[index] for row in rows if len(row) > index + 1]) for index in range(3)
        )
    )


def read_manuscript(source: Source, format: str) -> Document:
    table = read_table(source)
    worked = worked_columns(table)
    column = worked[0] if worked else text_column(table)
    loci = locus_columns(table, column)
    read_title_as_text(table)
    tokens = holds_tokens(table, column)
    repair_rows(table, column, loci, verses=not tokens)
    work = ReturnedWork(table, *worked) if worked else None
    cells = list(map(work.uploaded, table.rows)) if work else table.column(column)
    if tokens and not work and not declares_tokens(table, column):
        cells = [_cut_if_long(cell) if " " in cell else cell for cell in cells]
    width = max(table.width, column + 1)
    places: list[Place] = []
    start = 0
    for index, row in enumerate(table.rows):
        if not tokens and index < len(cells) - 1 and not ends_in_broken_word(cells[index]):
            cells[index] += "\n"  # No word is joined with one in another verse.
        others: tuple[str, ...] = ()
        labels = []
        if row:
            row = row + [""] * (width - len(row))
            others = (*row[:column], *row[column + 1 :])
            labels = [row[locus] for locus in loci]
        place = _place(start, labels, table.line_of(index), others, tokens, places)
        places.append(work.placed(place, row) if work else place)
        start += len(cells[index]) + 1
    text = "\n".join(cells)
    if work:
        for index, (place, cell) in enumerate(zip(places, cells, strict=True)):
            if cell := cell.removesuffix("\n"):
                work.take(index, text, place.start, place.start + len(cell), is_verse=not tokens)
        work.report()
    own = work.columns if work else frozenset()
    table.set_aside_all_but({column, *loci, *own})
    return Document(
        source,
        format,
        tuple(unit for cell in cells for unit in _units(cell)) if tokens else text,
        places or [Place(0, "", "", "")],
        columns=tuple(table.name(index) for index in range(width) if index != column),
        table=TableLayout(table.above, column, frozenset(i - (i > column) for i in own)),
        settled=work.settled if work else (),
        decisions=work.decisions if work else {},
    )


def _cut_if_long(cell: str) -> str:
    words = cell.split()
    return "\n".join(words) if len(words) > _LONGEST_UNIT else cell


def _units(cell: str) -> list[str]:
    return cell.split("\n") if cell.count("\n") >= _LONGEST_UNIT else [cell]


def _place(
    start: int,
    labels: list[str],
    row_number: int,
    others: tuple[str, ...],
    tokens: bool,
    earlier: list[Place],
) -> Place:
    """The last label is the line or verse and the others make the page. A single label of a
    token is its page."""
    locus = " ".join(labels).strip()
    if len(labels) == 1 and (cited := Place.of_locus(start, locus, others)):
        return cited
    if not locus:
        page = earlier[-1].page if earlier else ""
        return Place(start, page, str(row_number), f"row {row_number}", others)
    if len(labels) > 1:
        return Place(start, " ".join(labels[:-1]), labels[-1], locus, others)
    return (
        Place(start, locus, "", locus, others) if tokens else Place(start, "", locus, locus, others)
    )

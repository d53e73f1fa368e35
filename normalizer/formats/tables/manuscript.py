"""A table as a document: a token or a verse a row, with the other columns carried along."""

from normalizer.formats.document import Document, Place, TableLayout
from normalizer.formats.lines import ends_in_broken_word
from normalizer.formats.source import Source
from normalizer.formats.tables import names
from normalizer.formats.tables.columns import holds_tokens, locus_columns, text_column
from normalizer.formats.tables.table import is_numbering, read_table


def is_unnamed_table(source: Source, separator: str) -> bool:
    """Whether a `.txt` file or standard input is a table. Prose has tabs and commas too, so it
    takes a header, or with tabs a column of numbers."""
    if source.extension not in ("", ".txt") or source.data.startswith(b"PK\3\4"):
        return False
    lines = [line for line in source.text[:50_000].split("\n")[:100] if line.strip()]
    rows = [line.lstrip().split(separator) for line in lines if separator in line.lstrip()]
    if not rows or len(rows) < 0.8 * (len(lines) - 2):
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
    column = text_column(table)
    loci = locus_columns(table, column)
    tokens = holds_tokens(table, column)
    width = max(table.width, column + 1)
    cells = table.column(column)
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
        places.append(_place(start, labels, table.line_of(index), others, tokens, places))
        start += len(cells[index]) + 1
    return Document(
        source,
        format,
        tuple(cells) if tokens else "\n".join(cells),
        places or [Place(0, "", "", "")],
        columns=tuple(table.name(index) for index in range(width) if index != column),
        table=TableLayout(table.above, column),
    )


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
    if not locus:
        page = earlier[-1].page if earlier else ""
        return Place(start, page, str(row_number), f"row {row_number}", others)
    if len(labels) > 1:
        return Place(start, " ".join(labels[:-1]), labels[-1], locus, others)
    return (
        Place(start, locus, "", locus, others) if tokens else Place(start, "", locus, locus, others)
    )

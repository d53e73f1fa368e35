"""A table: its title rows, its header and its body."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from statistics import median_high

from rapidfuzz.fuzz import ratio

from normalizer.formats.archive import holds_folder
from normalizer.formats.source import Source
from normalizer.formats.tables import names
from normalizer.formats.tables.delimited import Cells, read_cells
from normalizer.formats.tables.escaping import unescape
from normalizer.formats.tables.workbook import read_sheets
from normalizer.text.marks import LETTER

MAX_COLUMNS = 256
"""The most columns in a table."""

FENCE = "```"
"""Stands around a table that was copied from Markdown."""

_TOTALS = ("total", "összesen")
_HEADER_WITHIN = 30
_SAMPLE_ROWS = 2000


@dataclass
class Table:
    source: Source
    above: Cells
    """The rows before the body as they were written: any title, and the header."""
    header: list[str]
    """Empty if the columns have no names."""
    rows: Cells
    """The body. Cells are stripped; an empty row is `[]`, and others may differ in length."""
    corpus_loci: int = 0
    """In one of the Old Hungarian Corpus's token tables, the number of locus columns."""
    separator: str = ""
    """Empty in a workbook."""

    @cached_property
    def keys(self) -> list[str]:
        return [names.key(name) for name in self.header]

    @property
    def width(self) -> int:
        return max(len(self.header), max(map(len, self.rows), default=0))

    @property
    def is_export(self) -> bool:
        return "original" in self.keys and "normalized" in self.keys

    def line_of(self, index: int) -> int:
        """The number that an editor or a spreadsheet shows for `rows[index]`."""
        return len(self.above) + index + 1

    def set_title_aside(self) -> None:
        for row in self.above[: len(self.above) - bool(self.header)]:
            self.source.notes.set_aside("the title above the table", " ".join(row))

    def set_aside_all_but(self, read: set[int]) -> None:
        """Note the title, and the columns other than these."""
        self.set_title_aside()
        for index in sorted(set(range(self.width)) - read):
            what = ("the column", repr(self.name(index))) if self.header else ("column", index + 1)
            self.source.notes.set_aside(what[0], " ".join(self.column(index)), str(what[1]))

    def column(self, index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows]

    def sample(self, index: int) -> list[str]:
        """The filled cells of a column in the first rows."""
        return _sample(self.rows, index)

    def name(self, index: int) -> str:
        """A name that no other column has."""
        given, numbered = "".join(self.header[index : index + 1]), f"column {index + 1}"
        return (
            f"{given} ({numbered})" if given and given in self.header[:index] else given or numbered
        )


def read_table(source: Source) -> Table:
    """Read TSV, CSV or XLSX, whichever the content is."""
    if source.extension == ".xlsx" or holds_folder(source, "xl/"):
        table = _from_workbook(source)
    else:
        rows, separator = read_cells(source)
        table = _from_rows(source, rows)
        table.separator = separator
    if table.width > MAX_COLUMNS:
        raise source.too_large(f"has more than {MAX_COLUMNS} columns")
    if table.is_export:
        table.rows = [
            list(map(unescape, row)) if "'" in "".join(row) else row for row in table.rows
        ]
    return table


def is_numbering(cells: list[str]) -> bool:
    """Whether the cells are mostly numbers, or short labels with a number, like `12r` or `Mt 1`."""
    return 2 * sum(map(_is_number, cells)) > len(cells)


def _is_number(cell: str) -> bool:
    return len(cell) <= 30 and len(cell.split()) <= 4 and any(map(str.isdigit, cell))


def _sample(rows: Cells, index: int) -> list[str]:
    return [row[index] for row in rows[:_SAMPLE_ROWS] if index < len(row) and row[index]]


def _from_workbook(source: Source) -> Table:
    """The first sheet with a known column name, continued by those with the same header. A hidden
    sheet may be an old copy, so it is read only if there is no other."""
    sheets = read_sheets(source)
    shown = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    tables = {sheet.name: _from_rows(source, sheet.rows) for sheet in shown}
    if not tables:
        return Table(source, [], [], [])
    first = max(
        tables.values(),
        key=lambda table: 1e9 if _is_header(source, table.header) else len(table.rows),
    )
    for sheet in sheets:
        table = tables.get(sheet.name)
        if table is first:
            continue
        if table and table.keys and table.keys == first.keys:
            table.set_title_aside()
            first.rows += table.rows
        else:
            what = "the hidden sheet" if sheet.is_hidden else "the sheet"
            text = " ".join(chain.from_iterable(sheet.rows))
            source.notes.set_aside(what, text, repr(sheet.name))
    return first


def _from_rows(source: Source, written: Cells) -> Table:
    rows = [[cell.strip() for cell in row] for row in written]
    rows = [row if any(row) else [] for row in rows]
    _set_ending_aside(source, rows)
    filled = [index for index, row in enumerate(rows[:_SAMPLE_ROWS]) if row]
    if not filled:
        return Table(source, [], [], rows)

    def table(body: int, header: list[str], corpus_loci: int = 0) -> Table:
        return Table(source, written[:body], header, rows[body:], corpus_loci)

    usual = median_high(_filled(rows[index]) for index in filled)
    for position, index in enumerate(filled[:_HEADER_WITHIN]):
        row = rows[index]
        titles = [rows[earlier] for earlier in filled[:position]]
        # Further down, `word` and `form` may be data: it takes a title above, or two such names.
        unmistakable = len(names.KNOWN.intersection(map(names.key, row))) > 1
        if (
            _is_header(source, row)
            and (_filled(row) > 1 or usual == 1)
            and (unmistakable or all(_is_title(title, row) for title in titles))
        ):
            return table(index + 1, row)

    for index, following in pairwise(filled[:_HEADER_WITHIN]):
        if _filled(rows[index]) > 2:
            break
        if _filled(rows[following]) > 1 and (loci := _corpus_loci(rows[index], rows[following:])):
            return table(index + 1, [*loci, "original", "normalized", "notes"], len(loci))

    first = filled[0]
    if usual > 1:
        first = next(index for index in filled if _filled(rows[index]) > 1 or not rows[index][0])
    heading, body = rows[first], rows[first + 1 :]
    if _heads_numbers(heading, body) or (source.column and _heads_text(heading, body)):
        source.notes.add(f"line {first + 1} was taken for the header", "header", line=first + 1)
        return table(first + 1, rows[first])
    return table(first, [])


def _set_ending_aside(source: Source, rows: Cells) -> None:
    """Empty the last row if it only closes the table: a fence, or a spreadsheet's totals."""
    last = next((row for row in reversed(rows) if row), None)
    if last is None:
        return
    first, *rest = filter(None, last)
    is_total = first.lower().rstrip(":") in _TOTALS and rest and not LETTER.search("".join(rest))
    if is_total or (first == FENCE and not rest):
        source.notes.set_aside("the line that closes the table", " ".join(last))
        last.clear()


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_header(source: Source, row: list[str]) -> bool:
    """Whether a row names columns. `word<TAB>word` is data: no header repeats all its names."""
    keys = [names.key(cell) for cell in row if cell]
    if len(keys) > 1 and len(set(keys)) == 1:
        return False
    asked = [source.column or "", *(source.column or "").split(",")]
    return (
        any(names.key(name) in keys for name in asked if not name.strip().isdecimal())
        or not names.TEXT.isdisjoint(keys)
        or len(names.KNOWN.intersection(keys)) >= min(2, max(1, len(keys)))
    )


def _is_title(row: list[str], header: list[str]) -> bool:
    return _filled(row) < _filled(header) or (_filled(row) == 1 and " " in "".join(row))


def _corpus_loci(heading: list[str], rows: Cells) -> list[str]:
    """The names on the header line of a corpus token table, if that is what this is."""
    loci = heading[0].split() if _filled(heading) == 1 else []
    count = len(loci)
    if not 1 <= count <= 3 or max(map(len, rows[:_SAMPLE_ROWS])) < count + 2:
        return []
    originals = _sample(rows, count)
    fits = (
        _labels(_sample(rows, count - 1))
        and not is_numbering(originals)
        and sum(len(cell.split()) for cell in originals) <= 2.5 * len(originals)
    )
    return loci if fits else []


def _labels(cells: list[str]) -> bool:
    """Whether the cells are loci: numbers, or a few names that stand for many rows each."""
    return is_numbering(cells) or 3 * len(list(groupby(cells))) <= len(cells)


def _heads_numbers(row: list[str], body: Cells) -> bool:
    """Whether a row has words, and no number, above columns of numbers."""
    numbered = [cell for index, cell in enumerate(row) if is_numbering(_sample(body, index))]
    return (
        len(numbered) < _filled(row)
        and all(LETTER.search(cell) and len(cell) <= 30 for cell in row if cell)
        and any(numbered)
        and not any(map(_is_number, numbered))
    )


def _heads_text(row: list[str], body: Cells) -> bool:
    """Whether a row is a header of names that we do not know, as far as that shows: a cell of it
    has a known name among its words, or its two cells differ where those of the others agree."""
    cells = [names.key(cell) for cell in row if cell]
    if not all(LETTER.search(cell) and len(cell.split()) <= 3 for cell in cells):
        return False

    def agree(cells: list[str]) -> bool:
        return any(ratio(a.lower(), b.lower()) > 40 for a, b in pairwise(filter(None, cells)))

    if agree(cells) or not any(body):
        return False
    if any(word in names.KNOWN for cell in cells for word in cell.split()):
        return len(cells) > 1
    rows = [other for other in body[:_SAMPLE_ROWS] if other]
    return min(map(len, cells)) > 3 and 2 * sum(map(agree, rows)) > len(rows)

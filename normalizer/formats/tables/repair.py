"""Putting text back into its column, in the rows of a table that were typed irregularly."""

from statistics import multimode

from normalizer.formats.notes import on_lines
from normalizer.formats.tables.table import FENCE, Table, is_numbering
from normalizer.text.marks import LETTER

SPREADSHEET_ERRORS = frozenset(
    {"#NAME?", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"}
    | {"#NÉV?", "#HIÁNYZIK", "#HIV!", "#ÉRTÉK!", "Err:501", "Err:509", "Err:510"}
)
"""As Excel in English and Hungarian, Google Sheets and LibreOffice write them."""


def read_title_as_text(table: Table) -> None:
    """Without a header, lines above the first numbered one are part of a text, unless an empty row
    sets them off in a file that calls itself a table."""
    if table.header or not any(map(any, table.above)):
        return
    if all(row[0].startswith(("#", FENCE)) for row in table.above if any(row)):
        return
    if table.source.extension in ("", ".txt") or any(table.above[-1]):
        stripped = ([cell.strip() for cell in row] for row in table.above)
        table.rows[:0] = [row if any(row) else [] for row in stripped]
        table.above = []


def repair_rows(table: Table, text: int, loci: list[int], *, verses: bool) -> None:
    usual = _usual_width(table)
    labels = {column: _Labels(table, column, text) for column in loci if column < text}
    moved, mended = [], []
    for index, row in enumerate(table.rows):
        has_text = text < len(row) and row[text]
        is_short = row and (len(row) < usual or not has_text)
        if is_short and (stray := _misplaced(row, labels, bool(has_text))) is not None:
            row[stray:stray] = [""] * (text - stray)
            while len(row) > max(usual, text + 1) and not row[-1]:
                row.pop()
            moved.append(table.line_of(index))
        is_cut = verses or not (has_text or table.header)
        if is_cut and table.separator and text < usual and any(row[usual:]):
            _mend(table, index, text, usual)
            mended.append(table.line_of(index))
        if text < len(row) and row[text] in SPREADSHEET_ERRORS:
            raise table.source.error(
                f"a spreadsheet has replaced the text with {row[text]}; type it again, with an "
                "apostrophe before it",
                table.line_of(index),
                code="file.formula",
            )
    if moved:
        table.source.notes.add(
            f"text without its full locus was read as text ({on_lines(moved)})",
            "locus",
            line=moved[0],
        )
    if mended:
        table.source.notes.add(
            f"a stray separator was read as part of the text ({on_lines(mended)})",
            "separator",
            line=mended[0],
        )
    for column in loci:
        _restore_zeros(table, column)


def _misplaced(row: list[str], labels: dict[int, _Labels], has_text: bool) -> int | None:
    """The locus column that holds the row's text, if one does."""
    filled = [column for column in labels if column < len(row) and row[column]]
    strays = [column for column in filled if row[column] not in labels[column]]
    unlike = (column for column in strays if not labels[column].could_be(row[column]))
    is_last = strays and not has_text and strays[-1] == max(filled)
    return next(unlike, strays[-1] if is_last else None)


def _usual_width(table: Table) -> int:
    """With the empty cells at the end of the header, which a spreadsheet adds for a later row."""
    if table.header:
        return len(table.header)
    return min(multimode(len(row) for row in table.rows if len(row) > 1), default=table.width)


def _mend(table: Table, index: int, text: int, usual: int) -> None:
    """Make one cell of those that a separator in the text has cut apart."""
    row = table.rows[index]
    end = text + 1 + len(row) - usual
    pieces = list(filter(None, row[text:end]))
    if text < usual - 1 and len(pieces) > 1:
        raise table.source.error(
            f"the row has {len(row)} cells and the others {usual}; remove the stray separator, or "
            "put its cell in quotation marks",
            table.line_of(index),
            code="file.cells",
        )
    row[text:end] = [f"{table.separator.strip()} ".join(pieces)]


class _Labels:
    """What a locus column holds in the rows that have text."""

    def __init__(self, table: Table, column: int, text: int) -> None:
        full = [row for row in table.rows if text < len(row) and row[text]]
        widest = max(multimode(map(len, full)), default=0)
        cells = [row[column] for row in full if len(row) >= widest and row[column]]
        self._is_all_empty = not full
        self._seen = set(cells)
        self._is_numbering = is_numbering(cells[:2000])
        self._most_words = max((len(cell.split()) for cell in self._seen), default=1)

    def __contains__(self, cell: str) -> bool:
        if (
            self._is_all_empty
            or cell in self._seen
            or (not LETTER.search(cell) and any(map(str.isdigit, cell)))
        ):
            return True
        return self._is_numbering and self.could_be(cell)

    def could_be(self, cell: str) -> bool:
        fits = len(cell.split()) <= self._most_words
        return fits and (not self._is_numbering or any(map(str.isdigit, cell)))


def _restore_zeros(table: Table, column: int) -> None:
    """A spreadsheet turns `1.10` into the number 1.1, which shows only by its following `1.9`."""
    previous = ""
    for row in table.rows:
        if column < len(row) and "." in (cell := row[column]):
            whole, _, part = previous.rpartition(".")
            if part.isdecimal() and len(part) < 9:
                for meant in (previous, f"{whole}.{int(part) + 1}"):
                    if meant.rstrip("0") == cell:
                        row[column] = meant
                        break
            previous = row[column]

"""Cells from tab-, comma- and semicolon-separated text."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice
from statistics import mode

from normalizer.formats.source import MAX_FILE_BYTES, Source
from normalizer.formats.tables import names

Cells = list[list[str]]

_SAMPLE_ROWS = 200
_DECLARED = re.compile(r'"?sep=([,;|\t])"?[,;\t]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_NEEDS_QUOTES = re.compile(r'[",;]')

csv.field_size_limit(MAX_FILE_BYTES)


def read_cells(source: Source) -> tuple[Cells, str]:
    """One row for each record, empty ones included, and the separator."""
    text = source.text.removesuffix("\n")
    if declared := _DECLARED.match(text):
        text = text[declared.end() - 1 :]
    separator = declared[1] if declared else _separator(text, source.extension == ".csv")
    if separator == "\t":
        return _split_at_tabs(text), separator
    reader = csv.reader(StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    rows: Cells = []
    try:
        rows.extend(reader)
    except csv.Error:
        raise source.error(
            'a cell opens a quotation mark and does not end with one; write " inside a cell as "", '
            "and put the cell in quotation marks",
            len(rows) + 1,
            code="file.quote",
        ) from None
    if separator == ",":
        _check_widths(source, rows)
    return rows, separator


def _check_widths(source: Source, rows: Cells) -> None:
    """A comma in an unquoted cell would silently move the rest of the text to another column."""
    widths = [len(row) for row in rows if len(row) > 1] or [1]
    expected = max(widths[0], mode(widths))
    for number, row in enumerate(rows, 1):
        if any(row[expected:]):
            raise source.error(
                f"the row has {len(row)} cells and the others {expected}; put a cell that holds a "
                "comma in quotation marks",
                number,
                code="file.cells",
            )


def _separator(text: str, named_csv: bool) -> str:
    """The separator that most rows have, and most regularly; a tab for a single column."""
    lines = list(islice(filter(str.strip, StringIO(text)), _SAMPLE_ROWS))
    if not lines or 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    if names.key(lines[0]) in names.TEXT:
        return "\t"
    best, best_regularity = "\t", 0 if named_csv else 0.7 * len(lines)
    for separator in ";,|":
        widths = [len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1]
        if 2 * len(widths) > len(lines):
            regularity = max(Counter(widths).values())
            if regularity > best_regularity:
                best, best_regularity = separator, regularity
    if best == "\t" and named_csv and all(_QUOTED.fullmatch(q.strip()) for q in lines if '"' in q):
        return ","
    return best


def _split_at_tabs(text: str) -> Cells:
    """In the corpus `"` is a letter, so it is taken for quoting only where nothing else fits."""
    rows = [line.split("\t") for line in text.split("\n")]
    if '"' not in text:
        return rows
    cells = [cell for row in rows for cell in row if cell and not cell[0].isdigit()]
    with_quotes = [cell for cell in cells if '"' in cell]
    if all(map(_QUOTED.fullmatch, with_quotes)):
        quoted = 2 * len(with_quotes) > len(cells) > 2 or (
            all(_NEEDS_QUOTES.search(cell, 1, len(cell) - 1) for cell in with_quotes)
        )
        return _parse_quoted(text) or rows if quoted else rows
    parsed = _parse_quoted(text)
    # A quoted cell with a tab or a line end in it leaves the rows ragged until it is parsed.
    return parsed if len(_widths(parsed)) == 1 < len(_widths(rows)) else rows


def _parse_quoted(text: str) -> Cells:
    try:
        rows = list(csv.reader(StringIO(text), delimiter="\t", strict=True))
    except csv.Error:
        return []
    # A cell that starts with a separator was opened by a quotation mark that is a token.
    return [] if any(cell.startswith(("\t", "\n")) for row in rows for cell in row) else rows


def _widths(rows: Cells) -> set[int]:
    """A lone cell is a title, unless an unpaired quotation mark shows it to be half of a cell."""
    return {len(row) for row in rows if any(row) and (len(row) > 1 or row[0].count('"') % 2)}

"""Cells from an XLSX workbook."""

import re
from io import BytesIO

from normalizer.formats.archive import Archive
from normalizer.formats.source import Source
from normalizer.formats.tables.delimited import Rows

MAX_SHEET_CELLS = 30_000_000
"""The most cells, empty ones included, between a worksheet's first and last filled cell."""

_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d{1,12})["'][^<>]*+(?<!/)>""")


def read_sheets(source: Source) -> dict[str, Rows]:
    """The visible worksheets that hold anything, by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    _check_extent(source)
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(source.data))
        sheets = {
            sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except CalamineError as error:
        raise source.error(f"is not a readable XLSX file ({error}); save it again") from None
    return {
        name: [[cell if type(cell) is str else _as_shown(cell) for cell in row] for row in rows]
        for name, rows in sheets.items()
        if rows
    }


def _check_extent(source: Source) -> None:
    """The library allocates the whole rectangle, so one far-off cell could exhaust memory."""
    archive = Archive(source)
    for name in archive.names:
        columns, last_row = set(), b""
        for cell in _FILLED_CELL.finditer(archive.read(name)):
            column, row = cell.groups()
            columns.add(column)
            if (len(row), row) > (len(last_row), last_row):
                last_row = row
        if columns and max(map(_column_number, columns)) * int(last_row) > MAX_SHEET_CELLS:
            raise source.too_large(f"has a worksheet of more than {MAX_SHEET_CELLS:,} cells")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[:8].upper()[::-1]))


def _as_shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)

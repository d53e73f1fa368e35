"""Cells from an XLSX workbook, as a spreadsheet shows them."""

from io import BytesIO
from typing import NamedTuple

lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from normalizer.formats.archive import Archive
from normalizer.formats.source import Source
from normalizer.formats.tables.cell_formats import CellFormats, as_shown
from normalizer.formats.tables.delimited import Cells
from normalizer.formats.tables.workbook_size import check_workbook_size


class Sheet(NamedTuple):
    name: str
    rows: Cells
    is_hidden: bool


def read_sheets(source: Source) -> list[Sheet]:
    """The worksheets that hold anything."""
    check_workbook_size(source)
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(source.data))
        values = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for sheet in workbook.sheets_metadata
        ]
    except CalamineError as error:
        problem = f"is not a readable XLSX file ({error}); save it again"
        raise source.error(problem, code="file.damaged") from None
    formats = CellFormats(source, Archive(source))
    sheets = []
    for sheet, cells in zip(workbook.sheets_metadata, values, strict=True):
        rows = [[cell if type(cell) is str else as_shown(cell) for cell in row] for row in cells]
        formats.apply(sheet.name, cells, rows)
        if any(map(any, rows)):
            sheets.append(Sheet(sheet.name, rows, sheet.visible != SheetVisibleEnum.Visible))
    return sheets

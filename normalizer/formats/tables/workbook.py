"""Cells from an XLSX workbook."""

from io import BytesIO

from normalizer.formats.source import Source
from normalizer.formats.tables.delimited import Rows
from normalizer.formats.tables.workbook_size import check_workbook_size


def read_sheets(source: Source) -> dict[str, Rows]:
    """The visible worksheets that hold anything, by name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_workbook_size(source)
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


def _as_shown(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)

"""An Excel workbook (ECMA-376), with doubtful rows shaded.

The sheets are written directly: the general libraries take longer over a row than normalizing its
word does. Every cell is an inline string or a number, so none can be a formula.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile

from normalizer.errors import LimitError
from normalizer.formats.edition import Edition, write_strings
from normalizer.formats.safe_xml import escape_text
from normalizer.formats.tables.escaping import escape
from normalizer.formats.tables.export import CONFIDENCE_COLUMN, export_rows

EXTENSIONS = (".xlsx",)
MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHOWS_CANDIDATES = True

MAX_CELL_LENGTH = 32_767
"""The most characters that Excel holds in a cell."""

SHEET_ROWS = 1_048_576
"""Excel's limit. Further rows go on further sheets, each under the same header."""

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PART_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"

# Format 49 is "text": the cell stays a string when someone edits it.
_NUMBER, _TEXT, _DOUBTFUL, _HEADER = range(4)
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFFFEB9C"/></patternFill></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4"><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/>
<xf xfId="0" numFmtId="49" fillId="2" applyNumberFormat="1" applyFill="1"/>
<xf xfId="0" fontId="1" applyFont="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""
_SHEET_START = f"""<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="4" width="20" customWidth="1"/>
<col min="5" max="5" width="50" customWidth="1"/></cols><sheetData>"""

# Excel writes a control character as `_x0007_`, so text of that shape needs escaping too.
_CODED = re.compile(r"[\x00-\x1f]|_(?=x[\dA-Fa-f]{4}_)")


def write(edition: Edition, stream: BinaryIO) -> None:
    rows = export_rows(edition)
    header, _ = next(rows)
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, pieces: Iterable[str]) -> None:
            with archive.open(name, "w") as part:  # Dated 1980, so that outputs are reproducible.
                write_strings(pieces, cast(BinaryIO, part))

        count = 0
        while (first := list(islice(rows, 1))) or not count:
            count += 1
            body = chain(first, islice(rows, SHEET_ROWS - 2))
            add(f"xl/worksheets/sheet{count}.xml", _sheet(header, body))
        for name, content in _package(range(1, count + 1)).items():
            add(name, [content])


def _sheet(header: list[str], rows: Iterable[tuple[list[str], bool]]) -> Iterator[str]:
    yield f'{_SHEET_START}<row r="1">{"".join(_string(name, _HEADER) for name in header)}</row>'
    for number, (row, doubtful) in enumerate(rows, 2):
        style = _DOUBTFUL if doubtful else _TEXT
        confidence = row.pop(CONFIDENCE_COLUMN)
        cells = [_string(cell, style) for cell in row]
        cells.insert(CONFIDENCE_COLUMN, f"<c><v>{confidence}</v></c>" if confidence else "<c/>")
        yield f'<row r="{number}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"


def _string(cell: str, style: int) -> str:
    if not cell:
        return "<c/>"
    if len(cell) > MAX_CELL_LENGTH:
        raise LimitError(
            f"{cell[:20]!r}… is longer than the {MAX_CELL_LENGTH:,} characters that fit in an "
            "Excel cell; write another format.",
            code="export.format",
        )
    if cell[0] == "'":
        cell = escape(cell)  # Only so that the reader, which unescapes any export, restores it.
    if "_" in cell or not cell.isprintable():
        cell = _CODED.sub(lambda sign: f"_x{ord(sign[0]):04X}_", cell)
    return f'<c s="{style}" t="inlineStr"><is><t>{escape_text(cell)}</t></is></c>'


def _package(sheets: range) -> dict[str, str]:
    """The parts that tie the sheets together."""
    parts = {f"worksheets/sheet{number}.xml": "worksheet" for number in sheets}
    parts["styles.xml"] = "styles"
    types = "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_PART_TYPE}.{kind}+xml"/>'
        for name, kind in {**parts, "workbook.xml": "sheet.main"}.items()
    )
    tabs = "".join(f'<sheet name="Words {n}" sheetId="{n}" r:id="rId{n}"/>' for n in sheets)
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
        f"<bookViews><workbookView/></bookViews><sheets>{tabs}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/styles.xml": _STYLES,
    }


def _relationships(kinds: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'

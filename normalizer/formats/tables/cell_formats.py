"""What was typed into a cell that a spreadsheet took for a number, a time or a formula.

The library gives values alone, so number formats and formulas are looked up in the sheet's XML.
As in `workbook_size`, it is only scanned, which costs little where there are none.
"""

import html
import posixpath
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from normalizer.formats.archive import Archive
from normalizer.formats.safe_xml import Element, parse
from normalizer.formats.source import Source
from normalizer.formats.tables.delimited import Cells
from normalizer.formats.tables.workbook_size import column_number

_BUILT_IN = {"2": "0.00", "16": "d.m", "17": "m.yy", "21": "h:mm:ss", "45": "mm:ss"}
"""The standard formats that show a locus otherwise than `as_shown` does with none."""
_CELL = rb"""<(?:\w++:)?c\b(?=[^<>]*?\br=["']([A-Z]{1,3})(\d{1,7})["'])"""
_FORMULA = re.compile(rb"%b[^<>]*+(?<!/)>\s*+<(?:\w++:)?f\b[^<>]*+>([^<]++)" % _CELL)
_HAS_FORMULA = re.compile(rb"[<:]f[ >]")
_DIGITS = re.compile(r"(0{1,9})(?:\.(0{1,9}))?")
_DECORATION = re.compile(r'\[\$[^]]*\]|;.*|[\\"]')


def as_shown(value: object, code: str = "") -> str:
    """`code` is the cell's number format."""
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        if "s" in code and "h" not in code:
            return f"{minutes}:{seconds:02}"
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)
    if isinstance(value, date):
        fields = {"d": value.day, "m": value.month, "y": value.year % 100}
        shown = list(dict.fromkeys(re.findall("[dmy]", code)))
        if len(shown) == 2 and not isinstance(value, datetime):
            return ".".join(str(fields[field]) for field in shown)
    if type(value) in (int, float) and (digits := _DIGITS.fullmatch(code)):
        return f"{value:0{len(code)}.{len(digits[2] or '')}f}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(getattr(value, "value", value))  # An error has its sign there, such as #N/A.


class CellFormats:
    def __init__(self, source: Source, archive: Archive) -> None:
        self._archive = archive

        def elements(part: str, path: str) -> list[Element]:
            present = part in archive.names
            return parse(source, archive.read(part)).findall(path) if present else []

        targets = {
            link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:]
            for link in elements("xl/_rels/workbook.xml.rels", "*")
        }
        self._parts = {
            sheet.get("name"): targets.get(value)
            for sheet in elements("xl/workbook.xml", "{*}sheets/*")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        codes = _BUILT_IN | {
            own.get("numFmtId"): _DECORATION.sub("", own.get("formatCode", "")).lower()
            for own in elements("xl/styles.xml", "{*}numFmts/*")
        }
        self._codes = {
            b"%d" % number: codes[style.get("numFmtId")]
            for number, style in enumerate(elements("xl/styles.xml", "{*}cellXfs/*"))
            if codes.get(style.get("numFmtId"), "general") not in ("general", "@")
        }

    def apply(self, sheet: str, values: Sequence[Sequence[object]], rows: Cells) -> None:
        """Rewrite the cells of `rows` that have a number format, or a formula with no result."""
        if (part := self._parts.get(sheet)) not in self._archive.names:
            return
        xml = self._archive.read(str(part))
        styled = rb"""%b[^<>]*?\bs=["'](\d++)""" % _CELL
        for letters, number, style in re.findall(styled, xml) if self._codes else ():
            row, column = int(number) - 1, column_number(letters) - 1
            if style in self._codes and 0 <= row < len(rows) and column < len(rows[row]):
                rows[row][column] = as_shown(values[row][column], self._codes[style])
        for letters, number, formula in _FORMULA.findall(xml) if _HAS_FORMULA.search(xml) else ():
            row, column = max(int(number), 1) - 1, column_number(letters) - 1
            rows += ([] for _ in range(row + 1 - len(rows)))
            rows[row] += [""] * (column + 1 - len(rows[row]))
            typed = html.unescape(formula.decode(errors="replace"))
            # A function may well give nothing. Anything else is text that began with =, + or -.
            if rows[row][column] in ("", "#NAME?") and not re.search(r"[A-Z]\(|[A-Z]\$?\d", typed):
                rows[row][column] = typed if typed[0] in "+-" else "=" + typed

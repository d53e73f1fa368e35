"""Refusing a small workbook that would fill the memory.

The library allocates a sheet's whole rectangle, and copies a shared string into every cell that
refers to it. Parsing the XML first would take longer than reading it, so it is only scanned.
"""

import re

from normalizer.formats.archive import MAX_UNPACKED_BYTES, Archive
from normalizer.formats.source import Source

MAX_SHEET_CELLS = 30_000_000
"""The most cells, empty ones included, between a worksheet's first and last filled cell."""

_PREFIX = rb"(?:\w++:)?"
_ADDRESS = rb"""r(?<=\sr)\s*=\s*["']"""  # Starting with a literal makes the search fast.
_FILLED = rb"""["'][^<>]*+(?<!/)>"""
_FILLED_COLUMN = re.compile(rb"%b([A-Za-z]++)\d++%b" % (_ADDRESS, _FILLED))
_FILLED_ROW = re.compile(rb"%b[A-Za-z]++0*+(\d{1,12})\d*+%b" % (_ADDRESS, _FILLED))
_ROW_NUMBER = re.compile(rb"%b0*+(\d{1,12})" % _ADDRESS)
_ROW = re.compile(rb"<%brow\b" % _PREFIX)
_UNNUMBERED_ROW = re.compile(rb"%b(?![^<>]*?%b)" % (_ROW.pattern, _ADDRESS))
_UNADDRESSED_CELL = re.compile(rb"<%bc\b(?![^<>]*?%b)" % (_PREFIX, _ADDRESS))
_SHARED_STRING = re.compile(rb"<%bsi\b" % _PREFIX)
_REFERENCE = re.compile(rb"""t=["']s["'][^<>]*+>\s*+<%bv>(\d{1,12})""" % _PREFIX)


def check_workbook_size(source: Source) -> None:
    archive = Archive(source)
    sizes = [
        len(string)
        for name in archive.names
        if name.lower().endswith("sharedstrings.xml")
        for string in _SHARED_STRING.split(archive.read(name))[1:]
    ]
    copied = 0
    for name in archive.names:
        if b"sheetData" not in (xml := archive.read(name)):
            continue
        if _rectangle(xml) > MAX_SHEET_CELLS:
            raise source.too_large(f"has a worksheet of more than {MAX_SHEET_CELLS:,} cells")
        references = map(int, _REFERENCE.findall(xml) if sizes else ())
        copied += sum(sizes[number] for number in references if number < len(sizes))
        if copied > MAX_UNPACKED_BYTES:
            raise source.too_large(f"its cells hold more than {MAX_UNPACKED_BYTES // 2**20} MB")


def _rectangle(xml: bytes) -> int:
    """At least the number of cells from A1 to the last filled row and column."""
    width = max(map(column_number, set(_FILLED_COLUMN.findall(xml))), default=0)
    height = max(map(int, _FILLED_ROW.findall(xml)), default=0)
    if _UNADDRESSED_CELL.search(xml):  # Such a cell comes after the previous one.
        width += max(len(_UNADDRESSED_CELL.findall(row)) for row in _ROW.split(xml))
        height = max(height, max(map(int, _ROW_NUMBER.findall(xml)), default=0))
        height += len(_UNNUMBERED_ROW.findall(xml))
    return width * height


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[:8].upper()[::-1]))

"""The sentences and tokens of a CoNLL-U or CoNLL-U Plus file, as they are written."""

import re
from dataclasses import dataclass
from itertools import islice

from msgspec import Struct

from normalizer.formats.source import Source

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")

_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){9}")
_ESCAPES = {"\\": "\\\\", "|": "\\p", " ": "\\s"}
_ESCAPED = {escape: sign for sign, escape in _ESCAPES.items()}


class Row(Struct, frozen=True, gc=False):
    index: int
    """Of its line in the file, from 0."""
    cells: list[str]


@dataclass(frozen=True)
class Treebank:
    lines: list[str]
    columns: tuple[str, ...]
    sentences: list[list[Row]]
    """The tokens as written: a multiword token stands for its parts, an empty node for nothing."""

    def cell(self, row: Row, column: str) -> str:
        """Empty if the row lacks it."""
        index = self.columns.index(column) if column in self.columns else len(row.cells)
        return row.cells[index] if index < len(row.cells) else ""

    def misc(self, row: Row) -> dict[str, str]:
        entries = (entry.partition("=") for entry in self.cell(row, "MISC").split("|"))
        return {key: _unescaped(value) for key, is_set, value in entries if is_set}


def is_treebank(text: str) -> bool:
    lines = filter(None, map(str.strip, text[:50_000].split("\n")))
    return any(DECLARATION.match(line) or _ROW.fullmatch(line) for line in islice(lines, 50))


def read_treebank(source: Source) -> Treebank:
    lines = source.text.split("\n")
    columns: tuple[str, ...] = COLUMNS
    sentences: list[list[Row]] = [[]]
    covered = 0
    for index, line in enumerate(lines):
        cells = line.split("\t")
        if not line.strip():
            sentences.append([])
            covered = 0
        elif line[0] == "#" and (declared := DECLARATION.match(line)):
            columns = tuple(declared[1].split())
            if "FORM" not in columns:
                raise source.error("global.columns names no FORM column", index + 1)
        elif line[0] != "#" or len(cells) == len(columns) > 1:
            number = columns.index("ID") if "ID" in columns else -1
            if len(cells) <= max(columns.index("FORM"), number):
                raise source.error("the row has no FORM; separate its columns with tabs", index + 1)
            if number >= 0:
                first, _, last = cells[number].strip().partition("-")
                if not first.replace(".", "", 1).isdecimal():
                    raise source.error(f"the row's ID, {first[:20]!r}, is no number", index + 1)
                if "." in first or int(first[:9]) <= covered:
                    continue
                covered = int(last[:9]) if last.isdecimal() else 0
            sentences[-1].append(Row(index, cells))
    return Treebank(lines, columns, [sentence for sentence in sentences if sentence])


def misc_value(text: str) -> str:
    """With the escapes that Universal Dependencies uses in MISC. Inner spaces need none."""
    return text.replace("\\", _ESCAPES["\\"]).replace("|", _ESCAPES["|"]) or "_"


def _unescaped(value: str) -> str:
    return (
        re.sub(r"\\[\\ps]", lambda escape: _ESCAPED[escape[0]], value) if "\\" in value else value
    )

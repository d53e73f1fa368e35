"""Modern text for training: plain text, CoNLL-U (Plus) or word counts."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from normalizer.errors import InputError
from normalizer.formats.folders import files_under
from normalizer.formats.source import Source
from normalizer.text.marks import LETTER, TOKEN, strip_marks

_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){9}")
_COUNT = (
    r"(?P<grouped>[1-9]\d{0,2}(?:[,.' \u00a0\u202f]\d{3}){1,4})"
    r"|(?P<count>\d{1,15}(?:[.,]\d+)?(?:[eE]\+?\d\d?)?)"
)
_WORD_COUNT = re.compile(rf'"?(?P<word>[^\t]+?)"?(?:[\t;,] ?|(?<! ) +)"?(?:{_COUNT})"?')
_COUNT_WORD = re.compile(rf"(?:{_COUNT})[\t;, ](?P<word>\S+)")
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s|\n\s*\n")


class ModernText(NamedTuple):
    sentences: list[list[str]]
    """The words of each sentence, with their case and without punctuation."""
    counts: dict[str, int]


def modern_files(paths: Iterable[Path]) -> list[Path]:
    """The given files, and those in the given folders at any depth, each once."""
    files: list[Path] = []
    for path in paths:
        found = list(files_under(path)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: holds no files; give a folder of modern text.")
        files += found
    return list(dict.fromkeys(files))


def read_modern(path: Path, encoding: str | None = None) -> ModernText:
    """Running text gives sentences, and a list of word counts gives counts."""
    source = Source.from_path(path, encoding)
    lines = source.text.split("\n")
    opening = list(islice((line.strip() for line in lines if line.strip()), 50))
    if any(_COLUMNS.match(line) or _CONLLU_ROW.fullmatch(line) for line in opening):
        return ModernText(_conllu_sentences(source, lines), {})
    for row in (_WORD_COUNT, _COUNT_WORD):
        rows = [row.fullmatch(line) for line in opening if len(line) < 200]
        if 2 * sum(bool(match and " " not in match["word"]) for match in rows) > len(opening):
            return ModernText([], _counts(source, lines, row))
    sentences = map(_words, _SENTENCE_END.split(source.text))
    return ModernText([words for words in sentences if words], {})


def _words(sentence: str) -> list[str]:
    return [
        match[0] if match["plain"] else strip_marks(match[0])
        for match in TOKEN.finditer(sentence)
        if match["plain"] or LETTER.search(match[0])
    ]


def _counts(source: Source, lines: list[str], row: re.Pattern[str]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for number, line in enumerate(lines, 1):
        line = line.strip().rstrip(";,")
        if len(line) < 1000 and (match := row.fullmatch(line)):
            count = match["count"] or "".join(filter(str.isdigit, match["grouped"]))
            counts[match["word"].strip()] += math.ceil(float(count.replace(",", ".")))
        elif line and counts:  # What precedes the first count is a title or a header.
            raise source.error(f"{line[:40]!r} is not a word and its count", number)
    return dict(+counts)


def _conllu_sentences(source: Source, lines: list[str]) -> list[list[str]]:
    """The words as written: a multiword token stands for its parts, and empty nodes for nothing."""
    form_column, width = 1, 10
    id_column: int | None = 0
    sentences: list[list[str]] = [[]]
    covered = 0
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if not line.strip():
            sentences.append([])
            covered = 0
        elif line[0] == "#" and (declared := _COLUMNS.match(line)):
            columns = declared[1].split()
            if "FORM" not in columns:
                raise source.error("global.columns names no FORM column", number)
            form_column, width = columns.index("FORM"), len(columns)
            id_column = columns.index("ID") if "ID" in columns else None
        elif line[0] != "#" or len(cells) == width > 1:
            if len(cells) <= max(form_column, id_column or 0):
                raise source.error("the row has no FORM; separate its columns with tabs", number)
            if id_column is not None:
                first, _, last = cells[id_column].partition("-")
                if not first.isdecimal() or int(first[:9]) <= covered:
                    continue
                covered = int(last[:9]) if last.isdecimal() else 0
            form = cells[form_column]
            if form.isalpha() or LETTER.search(form):
                sentences[-1].append(form)
    return [words for words in sentences if words]

"""Modern text for training: plain text, CoNLL-U (Plus) or word counts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from sys import intern
from types import MappingProxyType
from typing import NamedTuple

from normalizer.errors import InputError
from normalizer.formats.folders import files_under
from normalizer.formats.source import Source
from normalizer.formats.treebank import Treebank, is_treebank, read_treebank
from normalizer.text.marks import LETTER, TOKEN, strip_marks

_COUNT = (
    r"(?P<grouped>[1-9]\d{0,2}(?:[,.' \u00a0\u202f]\d{3}){1,4})"
    r"|(?P<count>\d{1,15}(?:[.,]\d+)?(?:[eE]\+?\d\d?)?)"
)
_WORD_COUNT = re.compile(rf'"?(?P<word>[^\t]+?)"?(?:[\t;,] ?|(?<! ) +)"?(?:{_COUNT})"?')
_COUNT_WORD = re.compile(rf"(?:{_COUNT})[\t;, ](?P<word>\S+)")
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s|\n\s*\n")


class TaggedWord(NamedTuple):
    form: str
    lemma: str
    tag: str
    """Its part of speech and its features, joined by `|`."""


class ModernText(NamedTuple):
    sentences: list[list[str]]
    """The words of each sentence, with their case. An empty one stands for punctuation."""
    counts: dict[str, int]
    tagged: Mapping[TaggedWord, int] = MappingProxyType({})


def modern_files(paths: Iterable[Path]) -> list[Path]:
    """The given files, and those in the given folders at any depth, each once."""
    files: list[Path] = []
    for path in paths:
        found = list(files_under(path)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: holds no files; give a folder of modern text.")
        files += found
    return list(dict.fromkeys(files))


def read_modern(source: Source) -> ModernText:
    """Running text gives sentences, and a list of word counts gives counts."""
    if is_treebank(source.text):
        treebank = read_treebank(source)
        return ModernText(_conllu_sentences(treebank), {}, _tagged_words(treebank))
    lines = source.text.split("\n")
    opening = list(islice((line.strip() for line in lines if line.strip()), 50))
    for row in (_WORD_COUNT, _COUNT_WORD):
        rows = [row.fullmatch(line) for line in opening if len(line) < 200]
        if 2 * sum(bool(match and " " not in match["word"]) for match in rows) > len(opening):
            return ModernText([], _counts(source, lines, row))
    sentences = map(_words, _SENTENCE_END.split(source.text))
    return ModernText([words for words in sentences if words], {})


def _words(sentence: str) -> list[str]:
    return _with_pauses(
        intern(
            match[0] if match["plain"] else strip_marks(match[0]) * bool(LETTER.search(match[0]))
        )
        for match in TOKEN.finditer(sentence)
    )


def _with_pauses(tokens: Iterable[str]) -> list[str]:
    """With one empty word for each run of them, and none at either end."""
    words: list[str] = []
    for token in tokens:
        if token or (words and words[-1]):
            words.append(token)
    return words if not words or words[-1] else words[:-1]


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


def _tagged_words(treebank: Treebank) -> Counter[TaggedWord]:
    rows = Counter(
        tuple(treebank.cell(row, name).strip() for name in ("FORM", "LEMMA", "UPOS", "FEATS"))
        for sentence in treebank.sentences
        for row in sentence
    )
    tagged = Counter[TaggedWord]()
    for (form, lemma, upos, features), count in rows.items():
        if lemma.strip("_") and upos.strip("_"):
            tag = "|".join([upos, *(each for each in features.split("|") if "=" in each)])
            tagged[TaggedWord(form, lemma, tag)] += count
    return tagged


def _conllu_sentences(treebank: Treebank) -> list[list[str]]:
    column = treebank.columns.index("FORM")
    forms = ((row.cells[column] for row in sentence) for sentence in treebank.sentences)
    words = (
        _with_pauses(form * bool(form.isalpha() or LETTER.search(form)) for form in some)
        for some in forms
    )
    return list(filter(None, words))

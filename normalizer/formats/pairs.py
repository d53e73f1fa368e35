"""Pairs of an original and its normalization, for training, evaluating and adapting."""

from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

from normalizer.formats.document import CHECKED
from normalizer.formats.notes import counted, on_lines
from normalizer.formats.readers import conllu
from normalizer.formats.source import Source
from normalizer.formats.tables.columns import locus_columns, pair_columns
from normalizer.formats.tables.escaping import escape, on_one_line
from normalizer.formats.tables.names import TAGS
from normalizer.formats.tables.table import read_table
from normalizer.formats.tables.work import ReturnedWork, is_missing, lacks_form
from normalizer.results import AnalysedWord

Pair = tuple[str, str]


class Gold(NamedTuple):
    pairs: list[Pair | None]
    tags: dict[int, AnalysedWord]
    """By the index of a pair, the analysis of its first word. What is not given is empty."""


def read_pairs(source: Source) -> list[Pair | None]:
    """The pairs in text order, with None for each break. `source.column` may name both columns."""
    return read_gold(source, with_tags=False).pairs


def read_gold(source: Source, *, with_tags: bool = True) -> Gold:
    """`read_pairs`, with the tags that a table's columns or a CoNLL-U file give."""
    if conllu.recognizes(source):
        return _from_treebank(source)
    table = read_table(source)
    if not any(table.rows):
        raise source.error("holds no pairs; write an original, a tab and its normalization a line")
    left, right = pair_columns(table)
    work = ReturnedWork(table, left, right)
    pairs: list[Pair | None] = []
    tags, incomplete, unchecked = {}, [], []
    keys = table.keys if with_tags and "lemma" in table.keys else []
    tag_columns = {name: keys.index(name) for name in TAGS if name in keys}
    for index, (row, original, normalized) in enumerate(
        zip(table.rows, table.column(left), table.column(right), strict=True)
    ):
        if row and row == table.header:  # Exports that were joined into one file.
            continue
        is_guess = bool(work.detail(row, "status")) and _is_guess(work, row)
        if is_guess:
            unchecked.append(table.line_of(index))
        if is_guess or not row:
            if pairs and pairs[-1]:
                pairs.append(None)
        elif not is_missing(original, normalized) and not lacks_form(original, normalized):
            cells = {name: row[at] for name, at in tag_columns.items() if at < len(row)}
            if cells:
                tags[len(pairs)] = _first_word(normalized, cells)
            pairs.append((original.replace("\xa0", " "), normalized.replace("\xa0", " ")))
        elif len(row) == 1 and not table.corpus_loci and not row[0].startswith("#"):
            raise source.error(
                f"{row[0][:40]!r} is one column, and a pair needs two; separate the original from "
                "its normalization as in the other rows",
                table.line_of(index),
            )
        else:
            incomplete.append(table.line_of(index))
    if not any(pairs):
        cause = "every word is unchecked" if unchecked else "no row has both sides"
        raise source.error(f"holds no pairs of an original and its normalization: {cause}")
    for lines, why in ((incomplete, "with a side missing"), (unchecked, "that nobody has checked")):
        if lines:
            source.notes.add(f"left out {counted(len(lines), 'row')} {why} ({on_lines(lines)})")
    table.set_aside_all_but(
        {left, right, *work.columns, *tag_columns.values(), *locus_columns(table, left)}
    )
    return Gold(pairs if pairs[-1] else pairs[:-1], tags)


def _from_treebank(source: Source) -> Gold:
    """Tokens that have a person's `Norm`. Any other is a break."""
    document, gold = conllu.read(source), Gold([], {})
    forms = {unit.start: unit for unit in document.settled}
    end = 0
    for place in document.places:
        decision, unit = document.decisions.get(place.start), forms.get(place.start)
        cells = dict(zip(document.columns, place.cells, strict=True))
        original = document.text[place.start : document.text.index("\n", place.start)]
        if unit and unit.normalized and decision and decision.status in CHECKED:
            form = unit.normalized
        elif not any(map(str.isalnum, original)):
            form = original
        else:
            continue
        if gold.pairs and place.start > end + 1:
            gold.pairs.append(None)
        gold.tags[len(gold.pairs)] = _first_word(form, cells)
        gold.pairs.append((original, form))
        end = place.start + len(original)
    if not any(decision.status in CHECKED for decision in document.decisions.values()):
        raise source.error("holds no checked normalizations; give each token a Norm in MISC")
    return gold


def _first_word(form: str, cells: dict[str, str]) -> AnalysedWord:
    lemma, upos, feats = (cells.get(name, "").partition(" ")[0].strip("_") for name in TAGS)
    return AnalysedWord(form.partition(" ")[0], lemma, upos, feats)


def _is_guess(work: ReturnedWork, row: list[str]) -> bool:
    decision = work.decision(row)
    return decision is None or decision.status not in CHECKED


def write_pairs(pairs: Iterable[Pair | None], stream: BinaryIO) -> None:
    """Write a TSV file that `read_pairs` reads back, and that is safe to open in a spreadsheet."""
    stream.write("original\tnormalized\n".encode("utf-8-sig"))
    for pair in pairs:
        stream.write(("\t".join(escape(on_one_line(side)) for side in pair or ()) + "\n").encode())

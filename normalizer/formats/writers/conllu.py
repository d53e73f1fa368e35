"""CoNLL-U (universaldependencies.org/format.html): FORM is the original, LEMMA, UPOS and
FEATS describe its normalization, and MISC has the rest.

A CoNLL-U source is written again as it is, with the normalization and any missing tags added.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import BinaryIO

from normalizer.formats.edition import Edition, write_strings
from normalizer.formats.sentences import SentenceUnit, normalized_text, running_text, sentences
from normalizer.formats.tables.escaping import on_one_line
from normalizer.formats.treebank import DECLARATION, Row, Treebank, misc_value
from normalizer.results import Unit
from normalizer.text.marks import unbroken

EXTENSIONS = (".conllu",)
MEDIA_TYPE = "text/plain; charset=utf-8"
SHOWS_CANDIDATES = False

_TEXT_NORM = re.compile(r"#\s*text_norm\s*=")
_TAG_COLUMNS = ("LEMMA", "UPOS", "FEATS")
_OWN_KEYS = {"Norm", "Confidence", "Doubtful", "Status", "Annotator", "Note", "Transcription"}


def write(edition: Edition, stream: BinaryIO) -> None:
    treebank = edition.document.markup
    if isinstance(treebank, Treebank):
        write_strings(_annotated(edition, treebank), stream)
        return
    for number, sentence in enumerate(sentences(edition), 1):
        stream.write(unicodedata.normalize("NFC", _block(edition, number, sentence)).encode())


def _block(edition: Edition, number: int, sentence: list[SentenceUnit]) -> str:
    rows, forms = [], []
    count = 0
    for word in sentence:
        unit = word.unit
        written = on_one_line(unit.original)
        form = " ".join(unbroken(written).split()) or written
        misc = f"{_normalization(edition, [word])}|Locus={_value(word.place.locus)}"
        if edition.spells_out_places:
            labels = {"LocusPage": word.place.page, "LocusLine": word.place.line}
            misc += "".join(f"|{key}={_value(label)}" for key, label in labels.items() if label)
        if form != written:
            misc += f"|Written={_value(written)}"
        if not word.space_after:
            misc += "|SpaceAfter=No"
        parts = unit.normalized.split()
        if len(parts) > 1 and " " not in form:
            rows.append(f"{count + 1}-{count + len(parts)}\t{form}" + "\t_" * 7 + f"\t{misc}\n")
            for index, part in enumerate(parts):
                tags = _tags(unit, part, index)
                rows.append(_row(count := count + 1, part, tags, f"Norm={_value(part)}"))
        else:
            rows.append(_row(count := count + 1, form, _tags(unit, form), misc))
        forms.append(form)
    text = running_text(sentence, forms)
    comments = f"# sent_id = {number}\n# text = {text}\n{_text_norm(edition, sentence)}"
    return f"{comments}{''.join(rows)}\n"


def _row(number: int, form: str, tags: tuple[str, str, str], misc: str) -> str:
    return f"{number}\t{form}\t{tags[0]}\t{tags[1]}\t_\t{tags[2]}\t_\t_\t_\t{misc}\n"


def _tags(unit: Unit, form: str, index: int = 0) -> tuple[str, str, str]:
    """The validator allows no empty UPOS, and X is the tag of a word that has none."""
    if unit.words:
        word = unit.words[index]
        return on_one_line(word.lemma), word.upos, word.feats or "_"
    upos = "PUNCT" if unit.kind == "punctuation" else "NUM" if form[0].isdigit() else "X"
    return "_", upos, "Foreign=Yes" if unit.foreign else "_"


def _text_norm(edition: Edition, sentence: list[SentenceUnit]) -> str:
    return f"# text_norm = {normalized_text(edition, sentence) or '_'}\n"


def _normalization(edition: Edition, words: list[SentenceUnit]) -> str:
    """What MISC says of a token, which is several units if an annotator has split it."""
    unit = min((word.unit for word in words), key=lambda unit: unit.confidence)
    form = " ".join(word.unit.normalized for word in words)
    misc = f"Norm={_value(form)}|Confidence={edition.confidence(unit)}"
    if unit.doubtful:
        misc += "|Doubtful=Yes"
    if decision := edition.decision(unit):
        details = {"Status": decision.status, "Annotator": decision.annotator}
        details |= {"Note": decision.note, "Transcription": decision.transcription}
        misc += "".join(f"|{key}={_value(value)}" for key, value in details.items() if value)
    return misc


def _annotated(edition: Edition, treebank: Treebank) -> Iterator[str]:
    lines, columns = treebank.lines, treebank.columns
    misc = columns.index("MISC") if "MISC" in columns else len(columns)
    starts = iter(place.start for place in edition.document.places)
    position = 0

    def copied(end: int) -> Iterator[str]:
        for line in lines[position:end]:
            if DECLARATION.match(line) and "MISC" not in columns:
                line += " MISC"
            elif line.strip() and line[0] != "#" and "MISC" not in columns:
                line += "\t_"
            if not _TEXT_NORM.match(line):
                yield line + "\n"

    for rows, sentence in zip(treebank.sentences, sentences(edition), strict=True):
        by_start = {key: list(some) for key, some in groupby(sentence, lambda w: w.place.start)}
        for row in rows:
            yield from copied(row.index)
            if row is rows[0]:
                yield _text_norm(edition, sentence)
            cells = row.cells + ["_"] * (misc + 1 - len(row.cells))
            kept = [e for e in cells[misc].split("|") if e.partition("=")[0] not in _OWN_KEYS]
            # A token that an annotator has joined to the one before it has no form of its own.
            words = by_start.get(next(starts))
            own = _normalization(edition, words) if words else "Norm=_"
            if words and words[0].unit.words:
                _add_tags(treebank, row, words[0].unit, cells)
            cells[misc] = "|".join([own, *(entry for entry in kept if entry.strip("_ "))])
            yield "\t".join(cells) + "\n"
            position = row.index + 1
    last = max((index for index in range(position, len(lines)) if lines[index].strip()), default=-1)
    yield from copied(last + 1)
    yield "\n" * bool(treebank.sentences)


def _add_tags(treebank: Treebank, row: Row, unit: Unit, cells: list[str]) -> None:
    """The file's own tags stay, unless they are those of a guess that has been corrected since."""
    if "-" in treebank.cell(row, "ID"):  # The tags of a multiword token are those of its parts.
        return
    misc = treebank.misc(row)
    is_outdated = "Confidence" in misc and misc.get("Norm") != unit.normalized
    has_lemma = treebank.cell(row, "LEMMA").strip("_ ")
    for name, tag in zip(_TAG_COLUMNS, _tags(unit, unit.normalized), strict=True):
        is_missing = not has_lemma and treebank.cell(row, name).strip() in ("", "_", "X")
        if name in treebank.columns and (is_missing or is_outdated):
            cells[treebank.columns.index(name)] = tag


def _value(text: str) -> str:
    return text if text.isalpha() else misc_value(" ".join(on_one_line(text).split()))

"""CoNLL-U (universaldependencies.org/format.html): FORM is the original, and MISC has the rest."""

import unicodedata
from collections.abc import Iterator
from typing import BinaryIO

from normalizer.formats.document import Place
from normalizer.formats.edition import Edition
from normalizer.formats.tables.escaping import on_one_line
from normalizer.results import Unit

EXTENSIONS = (".conllu",)
MEDIA_TYPE = "text/plain; charset=utf-8"
SHOWS_CANDIDATES = False

_LONG_SENTENCE = 100
"""Some codices have no punctuation, so a sentence of this many units ends with its line."""

_Sentence = list[tuple[Place, Unit]]


def write(edition: Edition, stream: BinaryIO) -> None:
    for number, sentence in enumerate(_sentences(edition), 1):
        stream.write(_block(edition, number, sentence).encode())


def _sentences(edition: Edition) -> Iterator[_Sentence]:
    text = edition.document.text
    sentence: _Sentence = []
    end = 0
    stopped = False
    for place, units in edition.by_place():
        for unit in units:
            starts_anew = stopped and unit.kind != "punctuation" and unit.start > end
            if sentence and (starts_anew or text.count("\n", end, unit.start) > 1):
                yield sentence
                sentence = []
            sentence.append((place, unit))
            end = unit.end
            stopped = unit.kind == "punctuation" and (stopped or unit.original[-1] in ".!?")
        if len(sentence) >= _LONG_SENTENCE:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _block(edition: Edition, number: int, sentence: _Sentence) -> str:
    text = edition.document.text
    rows, written = [], []
    for index, (place, unit) in enumerate(sentence, 1):
        form = on_one_line(unit.original)
        misc = f"Norm={_value(unit.normalized)}|Confidence={unit.confidence:.3f}"
        misc += f"|Locus={_value(place.locus)}"
        if unit.doubtful:
            misc += "|Doubtful=Yes"
        if decision := edition.decision(unit):
            details = {"Status": decision.status, "Annotator": decision.annotator}
            details |= {"Note": decision.note, "Transcription": decision.transcription}
            misc += "".join(f"|{key}={_value(value)}" for key, value in details.items() if value)
        touches_next = text[unit.end : unit.end + 1].strip()
        if touches_next:
            misc += "|SpaceAfter=No"
        tag = "PUNCT" if unit.kind == "punctuation" else "_"
        features = "Foreign=Yes" if unit.foreign else "_"
        rows.append(f"{index}\t{form}\t_\t{tag}\t_\t{features}\t_\t_\t_\t{misc}\n")
        written.append(form if touches_next else form + " ")
    block = f"# sent_id = {number}\n# text = {''.join(written).rstrip()}\n{''.join(rows)}\n"
    return unicodedata.normalize("NFC", block)


def _value(text: str) -> str:
    """With the escapes that Universal Dependencies uses in MISC."""
    return on_one_line(text).replace("\\", "\\\\").replace("|", "\\p") or "_"

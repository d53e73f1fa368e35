"""CoNLL-U and CoNLL-U Plus: given tokens in given sentences, with any forms that MISC has."""

import re

from normalizer.formats.archive import is_archive
from normalizer.formats.document import STATUSES, Decision, Document, Place
from normalizer.formats.settled import settled_unit, stated_confidence
from normalizer.formats.source import Source
from normalizer.formats.treebank import Row, Treebank, read_treebank

_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
_OPENING = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:#\s*(?:global\.columns|sent_id|newdoc|text) ?=|# newdoc\b"
    rb"|1\t[^\t\n]++(?:\t[^\t\n]++){6}\t(?:_|[\d.]++:[^\t\n]++)\t(?:_|\w++=[^\t\n]*+)\r?\n)"
)


def recognizes(source: Source) -> bool:
    if source.extension in (".conllu", ".conllup"):
        return not is_archive(source)
    return bool(_OPENING.match(source.data))


def read(source: Source) -> Document:
    treebank = read_treebank(source)
    carried = [name for name in treebank.columns if name not in ("ID", "FORM", "MISC")]
    units: list[str] = []
    places: list[Place] = []
    with_forms = []
    start = 0
    for number, sentence in enumerate(treebank.sentences, 1):
        name = _name(treebank, sentence[0]) or str(number)
        for row in sentence:
            misc = treebank.misc(row)
            form = misc.get("Written", treebank.cell(row, "FORM")).strip() or "_"
            cells = tuple(treebank.cell(row, column) for column in carried)
            locus = misc.get("Locus") or f"s. {name}"
            page = misc.get("LocusPage", "")
            line = misc.get("LocusLine", "" if page else name)
            places.append(
                Place.of_locus(start, locus, cells) or Place(start, page, line, locus, cells)
            )
            if "Norm" in misc:
                with_forms.append((start, start + len(form), misc))
            units.append(form)
            start += len(form) + 1
        units.append("")
        start += 1
    text = "\n".join(units)
    settled, decisions = [], {}
    for start, end, misc in with_forms:
        if decision := _decision(misc):
            decisions[start] = decision
        form = "" if misc["Norm"] == "_" != text[start:end] else misc["Norm"]
        confidence = stated_confidence(misc.get("Confidence", ""), decision)
        settled.append(settled_unit(text, start, end, form, confidence))
    if settled:
        source.notes.add("the forms that MISC gives as Norm were kept", "norm")
    return Document(
        source,
        "conllu",
        tuple(units),
        places,
        columns=tuple(map(str.lower, carried)),
        settled=settled,
        decisions=decisions,
        markup=treebank,
    )


def _name(treebank: Treebank, first: Row) -> str:
    index = first.index - 1
    while index >= 0 and treebank.lines[index].startswith("#"):
        if named := _SENTENCE_ID.match(treebank.lines[index]):
            return named[1]
        index -= 1
    return ""


def _decision(misc: dict[str, str]) -> Decision | None:
    """A form without a confidence is a person's."""
    status = misc.get("Status", "" if "Confidence" in misc else "confirmed")
    details = (misc.get(key, "") for key in ("Annotator", "Note", "Transcription"))
    return Decision(status, *details) if status in STATUSES else None

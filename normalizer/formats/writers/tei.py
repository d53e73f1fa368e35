"""TEI P5: each word becomes `<choice><orig/><reg cert=""/></choice>`.

The `<reg>` of a tagged unit holds a `<w lemma pos msd>` for each of its words.

A TEI input is edited in place: tags are only added, so dropping each new `<reg>` and unwrapping
its `<choice>` and `<orig>` gives the input back.
"""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import BinaryIO
from urllib.parse import quote

from normalizer.formats.document import Decision, Place
from normalizer.formats.edition import Edition, write_strings
from normalizer.formats.notes import counted
from normalizer.formats.safe_xml import escape_attribute, escape_text
from normalizer.formats.tei.editing import Locator
from normalizer.formats.tei.markup import Markup
from normalizer.results import Unit
from normalizer.text.marks import ends_in_broken_word
lazy from normalizer.formats.tei.reading import current_markup

EXTENSIONS = (".xml", ".tei")
MEDIA_TYPE = "application/tei+xml"
SHOWS_CANDIDATES = False

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_OPENING = """<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
<fileDesc>
<titleStmt><title>{title}</title></titleStmt>
<publicationStmt><p>Unpublished.</p></publicationStmt>
<sourceDesc><p>{name}</p></sourceDesc>
</fileDesc>
<encodingDesc><editorialDecl><normalization method="markup">
<p>The spelling was normalized automatically. The cert of a reg is the chance that it is right.</p>
</normalization></editorialDecl></encodingDesc>
</teiHeader>
<text><body>
<ab>"""
_OWN_OPENING = re.compile(re.sub(r"\\{\w+\\}", "[^<]*", re.escape(_OPENING)))
"""A header that we wrote follows a new title. Anyone else's stays as it is."""


def write(edition: Edition, stream: BinaryIO) -> None:
    markup = edition.document.markup
    stream.write(_DECLARATION.encode())
    pieces = _edited(edition, markup) if isinstance(markup, Markup) else _composed(edition)
    write_strings(pieces, stream)
    stream.write(b"\n")


def _edited(edition: Edition, markup: Markup) -> Iterator[str]:
    markup = current_markup(edition.document, markup)
    locator = Locator(markup)
    settled = {unit.start for unit in edition.document.settled}
    position = left_out = untagged = 0
    if (title := escape_text(edition.document.title)) and (own := _OWN_OPENING.match(markup.xml)):
        yield _OPENING.format(title=title, name=title)
        position = own.end()
    for unit in edition.spaced(edition.units):
        decision = edition.decision(unit)
        untagged += unit.start in settled and unit.kind == "word" and not unit.foreign
        if unit.start in settled or not _takes_choice(unit, decision):
            continue
        fragments = locator.fragments(unit.start, unit.end)
        left_out += not fragments
        for index, (start, end, parent) in enumerate(fragments):
            yield markup.xml[position:start]
            # A word that the markup cuts has its whole normalization in its first fragment.
            form, shown = ("", None) if index else (_form(unit, parent.prefix), decision)
            yield _choice(markup.xml[start:end], form, _cert(edition, unit), shown, parent.prefix)
            # A comment keeps a note of the source from being taken for the annotator's.
            if shown and not shown.note and markup.xml.startswith(f"<{parent.prefix}note>", end):
                yield "<!---->"
            position = end
    yield markup.xml[position:]
    if left_out:
        edition.document.source.notes.add(
            f"{counted(left_out, 'word')} left without a <reg>, where TEI allows no <choice>"
        )
    if untagged and edition.is_tagged:
        edition.document.source.notes.add(
            f"{counted(untagged, 'word')} left without tags, since the file had normalized them"
        )


def _composed(edition: Edition) -> Iterator[str]:
    name, title = PurePath(edition.document.source.name), edition.document.title
    yield _OPENING.format(
        title=escape_text(title or name.stem), name=escape_text(title or name.name)
    )
    text = edition.document.text
    milestones = _Milestones(edition.document.places)
    position = 0
    for unit in edition.spaced(edition.units):
        between = text[position : unit.start]
        if between != " " or milestones.next_start <= unit.start:
            if position and between.count("\n") > 1:
                between = "</ab>\n<ab>"
            elif between:
                between = "\n" if "\n" in between else " "
            between += milestones.until(unit.start)
        original = milestones.inside(unit)
        decision = edition.decision(unit)
        if _takes_choice(unit, decision):
            yield between + _choice(original, _form(unit), _cert(edition, unit), decision)
        else:
            marked = f'<foreign cert="{_cert(edition, unit)}">{original}</foreign>'
            yield between + (marked if unit.foreign else original)
        position = unit.end
    yield "</ab>\n</body></text>\n</TEI>"


class _Milestones:
    """Hands out the `<pb>` and `<lb>` of each place once, in order."""

    def __init__(self, places: list[Place]) -> None:
        self._places = iter(places)
        self._next = next(self._places, None)
        self._page = self._line = ""
        self.next_start: float = 0

    def until(self, offset: int, attributes: str = "") -> str:
        """Those of the place that holds `offset`, and the pages of empty places before it."""
        tags = ""
        place = None
        while self._next and self._next.start <= offset:
            place, self._next = self._next, next(self._places, None)
            if place.page != self._page:
                tags += f'<pb n="{escape_attribute(place.page)}"{attributes}/>'
                self._page, self._line = place.page, ""
        self.next_start = self._next.start if self._next else float("inf")
        if place and place.line != self._line:
            tags += f'<lb n="{escape_attribute(place.line)}"{attributes}/>'
            self._line = place.line
        return tags

    def inside(self, unit: Unit) -> str:
        """The unit's original, with a milestone at each line end in it."""
        if self.next_start >= unit.end:
            return escape_text(unit.original)
        written = ""
        position = 0
        while self.next_start < unit.end:
            cut = int(self.next_start) - unit.start
            part = unit.original[position:cut].rstrip()
            broken = ends_in_broken_word(part)
            written += escape_text(part) + ("" if broken else "\n")
            written += self.until(unit.start + cut, ' break="no"' * broken)
            position = cut
        return written + escape_text(unit.original[position:])


def _takes_choice(unit: Unit, decision: Decision | None) -> bool:
    if unit.kind == "word" and not unit.foreign:
        return True
    said = decision and (decision.transcription or decision.note or decision.status != "suggested")
    return bool(said or unit.normalized != unit.original or unit.doubtful)


def _cert(edition: Edition, unit: Unit) -> str:
    """Three decimals mark a figure as the machine's, so what is certain has none."""
    return edition.confidence(unit).replace("1.000", "1")


def _form(unit: Unit, prefix: str = "") -> str:
    """The content of the unit's `<reg>`."""
    if not unit.words:
        return escape_text(unit.normalized)
    return " " * unit.normalized.startswith(" ") + " ".join(
        f'<{prefix}w lemma="{escape_attribute(word.lemma)}" pos="{word.upos}"'
        + (f' msd="{escape_attribute(word.feats)}"' if word.feats else "")
        + f">{escape_text(word.form)}</{prefix}w>"
        for word in unit.words
    )


def _choice(
    original: str, form: str, cert: str, decision: Decision | None, prefix: str = ""
) -> str:
    attributes, correction, note = f' cert="{cert}"', "", ""
    if decision:
        attributes += f' type="{quote(decision.status, safe="")}"'
        if decision.annotator:
            attributes += f' resp="annotator:{quote(decision.annotator, safe="")}"'
        if decision.transcription:
            correction = f"<{prefix}corr>{escape_text(decision.transcription)}</{prefix}corr>"
        if decision.note:
            note = f"<{prefix}note>{escape_text(decision.note)}</{prefix}note>"
    # An empty element is written as lxml would, so that a second run gives the same bytes.
    content = f">{form}</{prefix}reg>" if form else "/>"
    return (
        f"<{prefix}choice><{prefix}orig>{original}</{prefix}orig>{correction}"
        f"<{prefix}reg{attributes}{content}</{prefix}choice>{note}"
    )

"""ALTO 2 to 4, with a word or a whole line in each `String`: a file, or a ZIP export."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import regex

from normalizer.formats.archive import is_archive
from normalizer.formats.document import Document
from normalizer.formats.notes import EXPANDED, STRUCK_OUT, Notes
from normalizer.formats.pages.files import PageFile, document_of, holds, page_files
from normalizer.formats.pages.flows import kind_of
from normalizer.formats.pages.layout import Box, Line, Page, number_lines
from normalizer.formats.readers import page as page_xml
from normalizer.formats.safe_xml import Element, local_name
from normalizer.formats.source import Source
from normalizer.text.marks import BREAK_SIGNS, ends_in_broken_word

ROOT = "alto"
NORMALIZED = "normalized"
"""The `PURPOSE` of an `ALTERNATIVE` that holds our output."""

_EDGES = regex.compile(r"(?s)([^\w⁊\p{Co}']*+)(.*[\w⁊\p{Co}']|)(.*)")
"""The punctuation before a word, the word, and the punctuation after it."""
_RESPELLED = "halves of broken words that are given whole"


def recognizes(source: Source) -> bool:
    """An export in both formats is read as PAGE, which has the editor's tags."""
    return holds(source, ROOT) and not (is_archive(source) and page_xml.recognizes(source))


def read(source: Source) -> Document:
    files = page_files(source, ROOT)
    lines = dict(each for file in files for each in _Layout(file, source.notes).lines())
    number_lines(lines)
    latest: dict[tuple[str, str], list[_String]] = {}
    for line, strings in lines.items():
        if strings:
            flow = line.page.manuscript, line.flow
            _mend(latest[flow][-1] if flow in latest else None, strings[0], source.notes)
            latest[flow] = strings
    for strings in latest.values():
        _mend(strings[-1], None, source.notes)
    for line, strings in lines.items():
        line.words = [(string.element, string.text) for string in strings]
        line.text = " ".join(string.text for string in strings if string.text)
    return document_of(source, "alto", files, list(lines), _box)


@dataclass(slots=True)
class _String:
    element: Element
    text: str
    part: str | None
    """`HypPart1` or `HypPart2`, if it is half of a broken word."""
    whole: str
    """That word, if the file gives it."""


class _Layout:
    """The lines of one file."""

    def __init__(self, file: PageFile, notes: Notes) -> None:
        self._file, self._notes = file, notes
        root = file.root
        order = [ref for each in root.iter("{*}ElementRef") for ref in each.get("REF", "").split()]
        self._ranks = {ref: rank for rank, ref in enumerate(dict.fromkeys(order))}
        self._tags = {
            tag.get("ID"): kind_of(tag.get("LABEL", "")) for tag in root.iterfind("{*}Tags/*")
        }
        styles = root.iterfind("{*}Styles/{*}TextStyle")
        self._struck = {s.get("ID") for s in styles if "strikethrough" in s.get("FONTSTYLE", "")}
        for other in root.iter("{*}ALTERNATIVE"):
            if other.get("PURPOSE") != NORMALIZED:
                notes.set_aside("alternative transcriptions", other.text or "")

    def lines(self) -> Iterator[tuple[Line, list[_String]]]:
        file = self._file
        elements = list(file.root.iter("{*}Page"))
        for number, element in enumerate(elements, 1):
            # The files of an export may all call their page the first.
            own_name = file.stem if len(elements) == 1 else ""
            label = element.get("PRINTED_IMG_NR") or own_name or element.get("PHYSICAL_IMG_NR")
            page = Page(label or str(number), file.folder)
            for block in sorted(element.iter("{*}TextBlock"), key=self._rank):
                holders = (block, *block.iterancestors())
                kind = next(filter(None, map(self._kind, holders)), "")
                for line in block.iter("{*}TextLine"):
                    yield Line("", page, block, self._kind(line) or kind, line), self._strings(line)

    def _rank(self, block: Element) -> float:
        """In the reading order that ALTO 4.3 can give; unlisted blocks come last."""
        holders = (block, *block.iterancestors("{*}ComposedBlock"))
        return min(self._ranks.get(holder.get("ID", ""), inf) for holder in holders)

    def _kind(self, element: Element) -> str:
        name = local_name(element)
        tagged = map(self._tags.get, element.get("TAGREFS", "").split())
        untagged = name if name.endswith("Margin") else element.get("TYPE", "")
        return next(filter(None, tagged), None) or kind_of(untagged)

    def _strings(self, line: Element) -> list[_String]:
        strings: list[_String] = []
        is_struck = False
        for element in line.iterchildren("{*}String", "{*}HYP"):
            if local_name(element) == "HYP":
                if strings and not is_struck:
                    strings[-1].part = "HypPart1"
                continue
            text = " ".join(element.get("CONTENT", "").split())
            if is_struck := self._is_struck(element):
                self._notes.set_aside(STRUCK_OUT, text)
                continue
            part, substitute = element.get("SUBS_TYPE"), element.get("SUBS_CONTENT")
            substitute = " ".join(substitute.split()) if substitute else ""
            if part == "Abbreviation" and substitute:
                before, letters, after = _parts(text)
                stop = "." * after.startswith(".")
                self._notes.set_aside(EXPANDED, letters + stop)
                text, substitute = _surrounded(substitute, before, after[len(stop) :]), ""
            if text:
                strings.append(_String(element, text, part, substitute))
        return strings

    def _is_struck(self, string: Element) -> bool:
        if "strikethrough" in string.get("STYLE", ""):
            return True
        holders = (string, *string.iterancestors()) if self._struck else ()
        styles = next(filter(None, (each.get("STYLEREFS") for each in holders)), "")
        return not self._struck.isdisjoint(styles.split())


def _mend(first: _String | None, second: _String | None, notes: Notes) -> None:
    """Write a word that is broken between two lines once: in its halves, with a hyphen that the
    tokenizer joins, or whole on its first line if the file gives it otherwise than they do."""
    if first is None or first.part != "HypPart1":
        if second and second.part == "HypPart2" and second.whole:
            half, _, rest = second.text.partition(" ")
            before, letters, after = _parts(half)
            notes.set_aside("the end of a word that is whole on the previous page", letters)
            second.text = f"{before}{after} {rest}".strip()
        return
    start, _, half = first.text.rpartition(" ")
    before, head, _ = _parts(half)
    other_half, _, rest = second.text.partition(" ") if second else ("", "", "")
    _, tail, after = _parts(other_half)
    whole = first.whole or (second.whole if second and second.part == "HypPart2" else "")
    letters = _parts(whole)[1]
    if not letters or letters == head + tail:
        first.text += "" if ends_in_broken_word(first.text) else "-"
        return
    if second and tail and (second.part == "HypPart2" or letters.endswith(tail)):
        second.text = rest
        if second.part != "HypPart1" or not rest:
            second.part = None
    else:
        tail = after = ""
    notes.set_aside(_RESPELLED, f"{head} {tail}")
    first.text = f"{start} {_surrounded(whole, before, after.strip(BREAK_SIGNS))}".lstrip()


def _parts(word: str) -> tuple[str, str, str]:
    before, letters, after = _EDGES.match(word).groups()
    return before, letters, after


def _surrounded(word: str, before: str, after: str) -> str:
    """The word with that punctuation, which it may have already."""
    return before + word.removeprefix(before).removesuffix(after) + after


def _box(line: Element) -> Box | None:
    try:
        left, top, width, height = (
            float(line.get(name, "")) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT")
        )
    except ValueError:
        return None
    return left, top, left + width, top + height

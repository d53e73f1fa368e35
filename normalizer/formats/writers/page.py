"""The user's PAGE file or archive, with one more `TextEquiv` in each line and word."""

import re
from functools import lru_cache
from itertools import groupby
from typing import BinaryIO, cast

from lxml.etree import SubElement

from normalizer.formats.edition import Edition
from normalizer.formats.pages.alternatives import (
    Alternative,
    Alternatives,
    new_child,
    serialized,
    write_files,
)
from normalizer.formats.pages.files import Pages
from normalizer.formats.readers.page import NORMALIZED, words_of
from normalizer.formats.safe_xml import Element, local_name
from normalizer.formats.source import Source

EXTENSIONS = (".page.xml", ".page", ".page.zip")
MEDIA_TYPE = "application/xml"
SHOWS_CANDIDATES = False

_VERSION = re.compile(r"pagecontent/(\d{4})-")
_BEFORE_TEXT = ("AlternativeImage", "Coords", "Baseline", "Word", "Glyph")
_SCRIPTS = {
    "Arabic": "Arab",
    "Cyrillic": "Cyrl",
    "Greek": "Grek",
    "Hebrew": "Hebr",
    "Latin": "Latn",
}


def write(edition: Edition, stream: BinaryIO) -> None:
    source, pages = edition.document.source, cast(Pages, edition.document.markup)
    for file in pages.files:
        for earlier in file.root.xpath("//@comments[.=$own]/..", own=NORMALIZED):
            if local_name(earlier) == "TextEquiv":
                earlier.getparent().remove(earlier)
    alternatives = Alternatives(edition)
    # A region without lines of its own holds all its text.
    for element, group in groupby(pages.lines, lambda line: line.element):
        lines = list(group)
        parts = list(map(alternatives.of_line, lines))
        text, confidence = "\n".join(p.text for p in parts), min(p.confidence for p in parts)
        _add(element, Alternative(text, confidence))
        for word, alternative in alternatives.of_words(lines[0], words_of(element)):
            _add(word, alternative)
    write_files(source, {file.member: _valid(source, file.root) for file in pages.files}, stream)


def _add(element: Element, alternative: Alternative) -> None:
    """The transcription must keep the lowest index, since that marks the main text."""
    tag, unicode = _text_tags(element.tag)
    versions = [child for child in element if child.tag == tag] or [_transcription(element)]
    index = 0
    for version in versions:
        if (given := version.get("index", "")).isdecimal() and len(given) < 9:
            index = max(index, int(given) + 1)
    for version in versions:
        if version.get("index") is None:
            version.set("index", str(index))
            index += 1
    added = SubElement(element, tag)
    added.set("index", str(index))
    added.set("comments", NORMALIZED)
    if alternative.confidence:
        added.set("conf", alternative.confidence)
    if added.getprevious() is not versions[-1]:
        versions[-1].addnext(added)
    SubElement(added, unicode).text = alternative.text


@lru_cache(16)
def _text_tags(parent: str) -> tuple[str, str]:
    namespace = parent[: parent.find("}") + 1]
    return f"{namespace}TextEquiv", f"{namespace}Unicode"


def _transcription(element: Element) -> Element:
    """Give a text of its own to an element that has it only in its parts."""
    parts = element.findall("{*}Word") or element.findall("{*}Glyph")
    written = (part.findtext("{*}TextEquiv/{*}Unicode") or "" for part in parts)
    separator = " " * (local_name(element) == "TextLine")
    version = new_child(element, "TextEquiv", _BEFORE_TEXT)
    new_child(version, "Unicode", ()).text = separator.join(written)
    return version


def _valid(source: Source, root: Element) -> bytes:
    """Before 2016 the schema allowed one `TextEquiv`, so the 2013 version becomes that of 2019."""
    version = _VERSION.search(root.tag)
    if not version or version[1] >= "2016":
        return serialized(root)
    if version[1] != "2013":
        raise source.error(
            f"is PAGE of {version[1]}, which has no place for a second text; convert it to a newer "
            "version, or write another format",
            code="export.format",
        )
    source.notes.add("written as PAGE 2019, because PAGE 2013 has no place for a second text")
    for number, relation in enumerate(root.iter("{*}Relation"), 1):
        relation.set("id", relation.get("id", f"relation_{number}"))
        for end, role in zip(relation.findall("{*}RegionRef"), ("Source", "Target"), strict=False):
            end.tag = end.tag.replace("RegionRef", role + "RegionRef")
    for region in root.iter("{*}TextRegion"):
        for name in ("primaryScript", "secondaryScript"):
            if (script := region.get(name)) and " - " not in script:
                region.set(
                    name, f"{_SCRIPTS[script]} - {script}" if script in _SCRIPTS else "other"
                )
    return serialized(root).replace(b"pagecontent/2013-07-15", b"pagecontent/2019-07-15")

"""The XML files of a recognized manuscript: one file, or the pages in an exported archive."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

from normalizer.formats.archive import Archive, is_archive
from normalizer.formats.document import Document
from normalizer.formats.folders import is_companion, is_content, natural_order
from normalizer.formats.notes import counted
from normalizer.formats.pages.flows import DROP_CAPITAL
from normalizer.formats.pages.layout import Box, Line, attach_drop_capitals, lay_out
from normalizer.formats.safe_xml import MAX_XML_TAGS, Element, parse_source, root_name
from normalizer.formats.source import Source

_OPENING_BYTES = 2**14


class PageFile(NamedTuple):
    member: str
    """Its name in the archive; empty if the source is this file."""
    root: Element

    @property
    def stem(self) -> str:
        return PureWindowsPath(self.member).stem

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.member)


@dataclass(frozen=True)
class Pages:
    """What it takes to write the normalized lines into the files that they came from."""

    files: list[PageFile]
    lines: list[Line]


def holds(source: Source, root: str) -> bool:
    """Whether the source is a file with this root element, or an archive of such files."""
    if is_archive(source):
        return root in _roots(Archive(source)).values()
    return root_name(source.data) == root


def page_files(source: Source, root: str) -> list[PageFile]:
    if not is_archive(source):
        return [PageFile("", parse_source(source, root))]
    archive = Archive(source)
    roots = _roots(archive)
    names = _in_order(archive, roots, root)
    if not names:
        raise source.error(f"holds no XML file whose root element is <{root}>")
    others = [name for name in roots if roots[name] != root and not is_companion(name)]
    if others:
        remark = f"{counted(len(others), 'other file')} not read, such as {others[0]!r}"
        source.notes.add(remark, "files", count=len(others), name=others[0])
    files, tags = [], 0
    for name in names:
        member = archive.member(name)
        if (tags := tags + member.data.count(b"<")) > MAX_XML_TAGS:
            raise source.too_large(f"has more than {MAX_XML_TAGS:,} XML tags")
        files.append(PageFile(name, parse_source(member, root)))
    return files


def document_of(
    source: Source,
    format: str,
    files: list[PageFile],
    lines: list[Line],
    box_of: Callable[[Element], Box | None],
) -> Document:
    """A recognizer's empty lines are specks on the page, and break nothing."""
    lines = [line for line in lines if line.text]
    if illuminated := {line.page for line in lines if line.kind == DROP_CAPITAL}:
        boxes = {
            line: box
            for line in lines
            if line.page in illuminated and line.element is not None
            if (box := box_of(line.element))
        }
        lines = attach_drop_capitals(lines, boxes)
    text, places = lay_out(lines)
    return Document(source, format, text, places, markup=Pages(files, lines))


def _roots(archive: Archive) -> dict[str, str]:
    """The root element of each file that is not clutter; empty unless the file is XML."""
    return {
        name: root_name(archive.read(name, _OPENING_BYTES)) if name.lower().endswith(".xml") else ""
        for name in archive.names
        if not name.endswith("/") and all(map(is_content, name.split("/")))
    }


def _in_order(archive: Archive, roots: dict[str, str], root: str) -> list[str]:
    """Folder by folder: as a METS file orders them, and else by the numbers in their names."""
    listed = [
        posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
        for name in roots
        if roots[name] == "mets"
        for link in _mets_links(parse_source(archive.member(name), "mets"))
    ]
    ranks = {name: rank for rank, name in enumerate(dict.fromkeys(listed))}

    def order(name: str) -> tuple[str, int, str]:
        natural = natural_order(name)
        return posixpath.dirname(natural), ranks.get(name, len(ranks)), natural

    return sorted((name for name in roots if roots[name] == root), key=order)


def _mets_links(mets: Element) -> list[str]:
    links = {
        file.get("ID"): place.get("{http://www.w3.org/1999/xlink}href", "")
        for file in mets.iter("{*}file")
        for place in file.iterchildren("{*}FLocat")
    }

    def order(pointer: Element) -> int:
        division = next(pointer.iterancestors("{*}div"), pointer)
        number = division.get("ORDER", "")
        return int(number) if number.isdecimal() and len(number) < 9 else 0

    pointers = sorted(mets.iter("{*}fptr", "{*}area"), key=order)
    return [links[key] for pointer in pointers if (key := pointer.get("FILEID")) in links]

"""Walking a TEI tree and its serialization in step, to get the text and its places in the XML."""

import html
import re
from typing import cast

from lxml import etree

from normalizer.formats.document import Document
from normalizer.formats.safe_xml import Element, local_name, parse
from normalizer.formats.source import Source
from normalizer.formats.tei import elements
from normalizer.formats.tei.flow import LINE, PARAGRAPH, SPACE, Flow
from normalizer.formats.tei.markup import Markup, Node, Run
from normalizer.formats.tei.regularizations import (
    Regularization,
    regularization,
    remove_overruled,
    settled_units,
)

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_GAP = "[...]"

# libxml2 writes no CDATA here, and escapes `>` in attributes.
_TAG = re.compile(r"<!--.*?-->|<\?.*?\?>|<[^>]*>", re.DOTALL)
_CONTENT = re.compile(r"(?P<space>(?:\s|&#13;)++)|(?P<reference>&[^;]++;)|[^\s&]++(?: [^\s&]++)*+")


def read_tree(source: Source, root: Element) -> Document:
    walk = _Walk(root)
    text = "".join(walk.flow.pieces) + LINE * bool(walk.flow.pieces)
    settled = settled_units(text, walk.regularizations, walk.foreign)
    return Document(
        source,
        "tei",
        text,
        walk.flow.places,
        settled=settled,
        markup=Markup(walk.xml, walk.runs, len(settled)),
    )


def current_markup(document: Document, markup: Markup) -> Markup:
    """The markup without the regularizations that an annotator has since overruled, which are
    those that the document no longer lists as settled."""
    if len(document.settled) == markup.settled_count:
        return markup
    root = parse(document.source, markup.xml.encode())
    remove_overruled(_Walk(root).regularizations, document.settled)
    reopened = read_tree(document.source, root)
    same_text = reopened.text == document.text
    return cast(Markup, reopened.markup) if same_text else markup


class _Walk:
    def __init__(self, root: Element) -> None:
        self.flow = Flow()
        self.runs: list[Run] = []
        self.regularizations: list[Regularization] = []
        self.foreign: list[tuple[int, int]] = []
        self.xml = etree.tostring(root.getroottree(), encoding="unicode")
        self._position = len(self.xml) - sum(
            len(etree.tostring(node, encoding="unicode")) for node in (root, *root.itersiblings())
        )
        self._tags = _TAG.finditer(self.xml, self._position)
        self._namespace = root.tag.removesuffix(local_name(root))
        self._names: dict[object, str] = {}
        self._native = _native_languages(root)
        self.element(root, None, foreign=False)

    def element(self, element: Element, parent: Node | None, foreign: bool) -> None:
        """Read the element whose start tag comes next in the XML."""
        name = self._name(element)
        if not name:
            self._skip()
        elif name in elements.MILESTONES:
            self._milestone(name, element, parent)
            self._skip()
        elif name in ("gap", "space"):
            self.flow.write(_GAP) if name == "gap" else self.flow.separate(SPACE)
            self._skip()
        else:
            language = _language(element) if parent else ""
            foreign = language not in self._native if language else foreign or name == "foreign"
            self._boundary(name, element, "IN")
            if name in elements.LINES:
                self.flow.label_line(element.get("n"))
            self._content(name, element, parent, foreign)
            self._boundary(name, element, "FN")

    def _name(self, element: Element) -> str:
        """Empty for what is not read: comments, other namespaces and the skipped elements."""
        if (tag := element.tag) not in self._names:
            name = local_name(element)
            is_read = tag == self._namespace + name and name not in elements.SKIPPED
            self._names[tag] = name if is_read else ""
        return self._names[tag]

    def _chosen(self, alternatives: Element) -> "Element | None":
        by_name: dict[str, Element] = {}
        for child in alternatives:
            if name := self._name(child):
                by_name.setdefault(name, child)
        for name in elements.PREFERRED:
            if name in by_name:
                return by_name[name]
        return next(iter(by_name.values()), None)

    def _content(self, name: str, element: Element, parent: Node | None, foreign: bool) -> None:
        tag = self._next_tag()
        node = Node(name, f"{element.prefix}:" if element.prefix else "", parent, tag.start())
        first_run = len(self.runs)
        if not tag[0].endswith("/>"):
            chosen = self._chosen(element) if name in ("choice", "app", "rdgGrp") else None
            self._text(node, foreign)
            for child in element:
                if chosen is None or child is chosen:
                    self.element(child, node, foreign)
                else:
                    self._skip()
                self._text(node, foreign)
            self._next_tag()
        node.xml_end = self._position
        if len(self.runs) > first_run:
            node.start, node.end = self.runs[first_run].start, self.runs[-1].end
            if found := regularization(node, element):
                self.regularizations.append(found)

    def _text(self, node: Node, foreign: bool) -> None:
        end = self.xml.index("<", self._position)
        if end == self._position or node.name in elements.WITHOUT_TEXT:
            return
        for piece in _CONTENT.finditer(self.xml, self._position, end):
            if piece.lastgroup == "space":
                self.flow.separate(SPACE)
                continue
            start = self.flow.write(html.unescape(piece[0]) if piece.lastgroup else piece[0])
            if foreign:
                continued = self.foreign and self.foreign[-1][1] == self.runs[-1].end
                since = self.foreign.pop()[0] if continued else start
                self.foreign.append((since, self.flow.length))
            self.runs.append(Run(start, self.flow.length, *piece.span(), node))

    def _boundary(self, name: str, element: Element, whole_at: str) -> None:
        """`whole_at` has the values of `part` for which whole words start or end here."""
        if name in elements.WHOLE_WORDS:
            if element.get("part", "N") in whole_at:
                self.flow.end_word()
        elif name not in elements.INLINE and name not in elements.READINGS:
            self.flow.separate(LINE if name in elements.LINES else PARAGRAPH)

    def _milestone(self, name: str, element: Element, parent: Node | None) -> None:
        if name == "pb":
            self.flow.start_page(element.get("n"))
        if name == "lb":
            self.flow.label_line(element.get("n"))
            self.flow.separate(LINE)
        elif name != "milestone":
            self.flow.turn()
        if element.get("break", "no" if _within_word(parent) else "") == "no":
            self.flow.continue_word()
        elif element.get("break") == "yes":
            self.flow.separate(SPACE)

    def _next_tag(self) -> re.Match[str]:
        tag = next(self._tags)
        self._position = tag.end()
        return tag

    def _skip(self) -> None:
        """Pass over the element, comment or processing instruction that comes next."""
        depth = 0
        while True:
            tag = self._next_tag()[0]
            if tag[1] not in "!?" and not tag.endswith("/>"):
                depth += -1 if tag[1] == "/" else 1
            if not depth:
                return


def _within_word(node: Node | None) -> bool:
    while node and node.name != "w":
        node = node.parent
    return node is not None


def _language(element: Element) -> str:
    tag = element.get(_LANG)
    return tag.partition("-")[0].lower() if tag else ""


def _native_languages(root: Element) -> frozenset[str]:
    """Hungarian if the document declares it anywhere; otherwise that of the text as a whole."""
    declared = root.xpath("/*/@xml:lang | //*[local-name()='text']/descendant-or-self::*/@xml:lang")
    assert isinstance(declared, list)
    if any(str(tag).partition("-")[0].lower() in elements.HUNGARIAN for tag in declared):
        return elements.HUNGARIAN
    return frozenset(map(_language, [root, *root.iter("{*}text", "{*}body")]))

"""Walking a TEI tree and its serialization in step, to get the text and its places in the XML."""

import html
import re
from dataclasses import replace
from typing import NamedTuple, cast

from lxml import etree

from normalizer.formats.document import Document
from normalizer.formats.notes import EXPANDED, STRUCK_OUT, Notes
from normalizer.formats.safe_xml import Element, all_text, local_name, parse
from normalizer.formats.source import Source
from normalizer.formats.tei import alternatives, elements
from normalizer.formats.tei.declarations import Declarations, edition_of, language
from normalizer.formats.tei.flow import LINE, PARAGRAPH, SPACE, TextBuilder
from normalizer.formats.tei.markup import Markup, Node, Run, Runs
from normalizer.formats.tei.regularizations import (
    Foreign,
    Regularization,
    certainty,
    regularization,
    remove_overruled,
    settled_units,
)
from normalizer.text.marks import GAP_SIGN
from normalizer.text.tokens import tokenize

# libxml2 writes no CDATA here, and escapes `>` in attributes.
_TAG = re.compile(r"<!--.*?-->|<\?.*?\?>|<[^>]*>", re.DOTALL)
_CONTENT = re.compile(r"(?P<space>(?:\s|&#13;)++)|(?P<reference>&[^;]++;)|[^\s&]++(?: [^\s&]++)*+")


def read_tree(source: Source, root: Element) -> Document:
    walk = _Walk(root, source.notes)
    text = walk.flow.text()
    settled, decisions = settled_units(text, walk.regularizations, walk.foreign)
    return Document(
        source,
        "tei",
        text,
        walk.flow.places,
        settled=settled,
        decisions=decisions,
        names=tuple(
            sorted(
                {
                    word
                    for span in walk.names
                    for token in tokenize(text[span])
                    for word in token.readings
                }
            )
        ),
        markup=Markup(walk.xml, walk.runs, len(settled)),
    )


def current_markup(document: Document, markup: Markup) -> Markup:
    """The markup without the regularizations that an annotator has since overruled, which are
    those that the document no longer lists as settled."""
    if len(document.settled) == markup.settled_count:
        return markup
    root = parse(document.source, markup.xml.encode())
    remove_overruled(_Walk(root, Notes()).regularizations, document.settled)
    reopened = read_tree(replace(document.source, notes=Notes()), root)
    same_text = reopened.text == document.text
    return cast(Markup, reopened.markup) if same_text else markup


class _Context(NamedTuple):
    """What the elements around a piece of text say of it."""

    foreign: float = 0.0
    """How sure it is that the text is in another language."""
    deleted: bool = False
    restored: bool = False


class _Walk:
    def __init__(self, root: Element, notes: Notes) -> None:
        self.flow = TextBuilder()
        self.runs = Runs()
        self.regularizations: list[Regularization] = []
        self.foreign: list[Foreign] = []
        self.names: list[slice] = []
        self.xml = etree.tostring(root.getroottree(), encoding="unicode")
        self._notes = notes
        self._position = len(self.xml) - sum(
            len(etree.tostring(node, encoding="unicode")) for node in (root, *root.itersiblings())
        )
        self._tags = _TAG.finditer(self.xml, self._position)
        self._namespace = root.tag.removesuffix(local_name(root))
        self._names: dict[object, str] = {}
        self._declared = Declarations(root)
        self._span_ends: set[Element] = set()
        """While it holds any element, the walk is within a `<delSpan>`."""
        self._own_note: Element | None = None
        self.element(root, None, _Context())

    def element(self, element: Element, parent: Node | None, context: _Context) -> None:
        """Read the element whose start tag comes next in the XML."""
        name = self._name(element)
        if not name:
            self._skip()
        elif (what := self._set_aside_as(name, element)) is not None:
            self._set_aside(what, element)
        elif name in elements.MILESTONES:
            self._milestone(name, element, parent)
            self._set_aside(elements.SKIPPED["desc"], element)
        elif name in ("gap", "space") or (name == "g" and not all_text(element).strip()):
            self._stand_in(name, element, cast(Node, parent), context)
        else:
            self._boundary(name, element, "IN", "left")
            if name in elements.LINES:
                self.flow.label_line(element.get("n"))
            self._content(name, element, parent, self._within(name, element, parent, context))
            self._boundary(name, element, "FN", "right")
            self._span_ends.discard(element)

    def _name(self, element: Element) -> str:
        """Empty for a comment. The parser gives the markup of an entity no namespace."""
        if (tag := element.tag) not in self._names:
            name = local_name(element)
            is_known = tag in (self._namespace + name, name) or name in elements.SKIPPED
            self._names[tag] = name if is_known or not name else "extension"
        return self._names[tag]

    def _set_aside_as(self, name: str, element: Element) -> str | None:
        if name == "app" and self._declared.is_detached(element):
            return elements.APPARATUS
        if name == "am" and alternatives.is_replaced(element):
            return EXPANDED
        if name == "div" and element.get("type", "").lower() in ("bibliography", "bibliogr"):
            return elements.SKIPPED["bibl"]
        return "" if element is self._own_note else elements.SKIPPED.get(name)

    def _set_aside(self, what: str, element: Element) -> None:
        if what and (element.text or len(element)):
            self._notes.set_aside(what, all_text(element))
        for inner in element.iter() if self._declared.deleted_spans else ():
            self._span_ends.discard(inner)
            if inner in self._declared.deleted_spans:
                self._span_ends.add(self._declared.deleted_spans[inner])
        self._skip()

    def _within(
        self, name: str, element: Element, parent: Node | None, context: _Context
    ) -> _Context:
        tag = language(element) if parent else ""
        if tag or name == "foreign":
            is_foreign = tag not in self._declared.native_languages or not tag
            sureness = certainty(element.get("cert", "")) if name == "foreign" else 1.0
            context = context._replace(foreign=is_foreign * max(sureness, 0.001))
        if name == "restore":
            return context._replace(deleted=False, restored=True)
        if name == "del":
            return context._replace(deleted=not context.restored, restored=False)
        return context

    def _content(self, name: str, element: Element, parent: Node | None, context: _Context) -> None:
        tag = self._next_tag()
        node = self.runs.open(
            name, f"{element.prefix}:" if element.prefix else "", parent, tag.start()
        )
        first_run = len(self.runs)
        read = alternatives.chosen(element) if name in ("choice", "app", "rdgGrp") else None
        if not tag[0].endswith("/>"):
            self._text(node, context)
            for child in element:
                if read is None or child is read or not local_name(child):
                    self.element(child, node, context)
                else:
                    self._set_aside(alternatives.rejected_as(child), child)
                self._text(node, context)
            self._next_tag()
        node.xml_end = self._position
        if len(self.runs) > first_run:
            node.start, node.end = self.runs.starts[first_run], self.runs.ends[-1]
            if name in elements.NAMES:
                self.names.append(slice(node.start, node.end))
            if found := regularization(node, element):
                self.regularizations.append(found)
                self._own_note = found.note
        self.runs.close(node)

    def _text(self, node: Node, context: _Context) -> None:
        end = self.xml.index("<", self._position)
        if end == self._position:
            return
        if context.deleted or self._span_ends:
            struck = html.unescape(self.xml[self._position : end])
            self._notes.set_aside(STRUCK_OUT, struck)
            if struck != struck.strip() and node.name not in elements.WITHOUT_TEXT:
                self.flow.separate(SPACE)
            return
        for piece in _CONTENT.finditer(self.xml, self._position, end):
            if piece.lastgroup != "space":
                text = html.unescape(piece[0]) if piece.lastgroup else piece[0]
                self._write(text, *piece.span(), node, context)
            elif node.name not in elements.WITHOUT_TEXT:
                self.flow.separate(SPACE)

    def _stand_in(self, name: str, element: Element, parent: Node, context: _Context) -> None:
        """An element that has no text of its own, but stands for some."""
        start = self.xml.index("<", self._position)
        is_read = not (context.deleted or self._span_ends)
        self._set_aside(elements.SKIPPED["desc"], element)
        if name == "space":
            self.flow.separate(SPACE)
        elif is_read:
            reference = element.get("ref", "").rpartition("#")[2]
            letters = self._declared.glyphs.get(reference, "") if name == "g" else ""
            if name == "g" and not letters:
                self._notes.add("a <g> that no charDecl maps to letters was read as a gap", "glyph")
            self._write(letters or GAP_SIGN, start, self._position, parent, context, True)

    def _write(
        self,
        text: str,
        xml_start: int,
        xml_end: int,
        node: Node,
        context: _Context,
        is_element: bool = False,
    ) -> None:
        start = self.flow.write(text)
        if context.foreign:
            last = self.foreign[-1] if self.foreign else None
            continued = last and (last.end, last.certainty) == (self.runs.ends[-1], context.foreign)
            since = self.foreign.pop().start if continued else start
            self.foreign.append(Foreign(since, self.flow.length, context.foreign))
        self.runs.append(Run(start, self.flow.length, xml_start, xml_end, node, is_element))

    def _boundary(self, name: str, element: Element, whole_at: str, side: str) -> None:
        """`whole_at` has the values of `part` for which whole words start or end on this side."""
        if name in ("w", "pc") and element.get("join") in (side, "both"):
            self.flow.join()
        if name in elements.WHOLE_WORDS:
            if element.get("part", "N") in whole_at:
                self.flow.end_word()
        elif name not in elements.INLINE and name not in elements.READINGS:
            self.flow.separate(LINE if name in elements.LINES else PARAGRAPH)
            if name == "cell":
                self.flow.end_cell()

    def _milestone(self, name: str, element: Element, parent: Node | None) -> None:
        if name != "milestone" and not self._declared.is_own(element):
            return
        if name == "pb":
            self.flow.start_page(element.get("n"))
        if name == "lb":
            self.flow.label_line(element.get("n"))
        if name != "lb" and name != "milestone" and edition_of(element):
            self.flow.turn()
        elif name != "milestone":
            self.flow.separate(LINE)
        in_word = element.get("type", "").lower() in elements.WITHIN_WORD or _within_word(parent)
        if element.get("break", "no" if in_word else "") == "no":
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

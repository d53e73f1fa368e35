"""ALTO 2 to 4, with a word or a whole line in each `String`."""

from math import inf

from normalizer.formats.document import Document
from normalizer.formats.lines import Lines, ends_in_broken_word
from normalizer.formats.safe_xml import Element, local_name, parse_source, root_name
from normalizer.formats.source import Source

_PUNCTUATION = '.,:;!?/·|)]»”"'


def recognizes(source: Source) -> bool:
    return root_name(source) == "alto"


def read(source: Source) -> Document:
    root = parse_source(source, "alto")
    order = [ref for listed in root.iter("{*}ElementRef") for ref in listed.get("REF", "").split()]
    ranks = {ref: rank for rank, ref in enumerate(dict.fromkeys(order))}
    lines = Lines()
    words = _Words()
    for number, page in enumerate(root.iter("{*}Page"), 1):
        lines.start_page(page.get("PRINTED_IMG_NR") or page.get("PHYSICAL_IMG_NR") or str(number))
        for block in _blocks(page, ranks):
            for line in block.iter("{*}TextLine"):
                lines.add(words.of_line(line))
            lines.end_block()
    return lines.document(source, "alto")


def _blocks(page: Element, ranks: dict[str, int]) -> list[Element]:
    """The text blocks in the reading order that ALTO 4.3 can give, then the others."""

    def rank(block: Element) -> float:
        holders = (block, *block.iterancestors("{*}ComposedBlock"))
        return min(ranks.get(holder.get("ID", ""), inf) for holder in holders)

    return sorted(page.iter("{*}TextBlock"), key=rank)


class _Words:
    """Writes a hyphenated word once: whole on its first line where `SUBS_CONTENT` gives it, and
    otherwise in its two parts, with a hyphen that the tokenizer joins."""

    def __init__(self) -> None:
        self._in_two_parts = self._rest_is_next = False
        self._written_whole = ""

    def of_line(self, line: Element) -> str:
        words: list[str] = []
        hyphenated = whole = False
        for element in line.iterchildren("{*}String", "{*}HYP"):
            if local_name(element) == "HYP":
                hyphenated = True
                continue
            content = element.get("CONTENT", "").split()
            part, substitute = element.get("SUBS_TYPE"), element.get("SUBS_CONTENT", "").strip()
            hyphenated = part == "HypPart1"
            whole = hyphenated and bool(substitute)
            if self._rest_is_next and not part and content:  # Only the first part was marked.
                letters = content[0].rstrip(_PUNCTUATION)
                part = "HypPart2" if letters and self._written_whole.endswith(letters) else None
            self._rest_is_next = whole
            if part == "HypPart2":
                substitute = substitute or self._written_whole
            if whole:
                content[-1:] = [substitute]
                self._written_whole = substitute
            elif part == "HypPart2" and substitute and content and not self._in_two_parts:
                # The word was written with its first part, here or in the previous page's file.
                self._written_whole = ""
                ending = content[0][len(content[0].rstrip(_PUNCTUATION)) :]
                content[:1] = [] if substitute.endswith(ending) else [ending]
            words += content
        text = " ".join(words)
        self._in_two_parts = hyphenated and not whole
        if self._in_two_parts and text and not ends_in_broken_word(text):
            text += "-"
        return text

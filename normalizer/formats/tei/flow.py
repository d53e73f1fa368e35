"""Laying out TEI's text nodes, breaks and blocks as lines of plain text."""

import unicodedata
from io import StringIO

from normalizer.formats.document import Place
from normalizer.text.marks import ends_in_broken_word

SPACE, LINE, PARAGRAPH = " ", "\n", "\n\n"
_STRENGTH = {"": 0, SPACE: 1, LINE: 2, PARAGRAPH: 3}
_ENDING_KEPT = 40


class TextBuilder:
    """Separators wait until more text comes, so that only the strongest of them is written."""

    def __init__(self) -> None:
        self._written = StringIO()
        self._ending = ""
        self.places: list[Place] = []
        self.length = 0
        self._separator = ""
        self._word_goes_on = False
        self._word_ends = False
        self._turned = False
        self._joined = False
        self._page = ""
        self._pages = 0
        self._line = 0
        self._line_label = ""

    def text(self) -> str:
        return self._written.getvalue() + LINE * bool(self.length)

    def separate(self, separator: str) -> None:
        if _STRENGTH[separator] > _STRENGTH[self._separator]:
            self._separator = separator

    def end_cell(self) -> None:
        """No broken word goes on in the next cell of a table."""
        if ends_in_broken_word(self._ending):
            self.separate(PARAGRAPH)

    def end_word(self) -> None:
        """A space, if letters would touch here."""
        self._word_ends = True

    def continue_word(self) -> None:
        """`break="no"`: the whitespace on either side does not count."""
        self._word_goes_on = True

    def join(self) -> None:
        """`join`: a space before the next text only lays out the XML."""
        self._joined = True

    def turn(self) -> None:
        """A printed edition's new page. It starts a line, and ends a word only beside a space."""
        self._turned = True

    def start_page(self, label: str | None) -> None:
        self._pages += 1
        self._page, self._line = label or str(self._pages), 0

    def label_line(self, label: str | None) -> None:
        self._line_label = label or self._line_label

    def write(self, text: str) -> int:
        """Add text that has no whitespace at its ends, and return its offset."""
        separator = self._pending(self._ending[-1], text[0]) if self.length else ""
        start = self.length + len(separator)
        if not self.length or separator.endswith(LINE):
            label = self._line_label
            self._line = int(label) if label.isdecimal() and len(label) < 9 else self._line + 1
            self.places.append(Place.of_line(start, self._page, label or self._line))
            self._line_label = ""
        self._written.write(separator + text)
        self._ending = (self._ending + separator + text)[-_ENDING_KEPT:]
        self.length = start + len(text)
        self._separator = ""
        self._word_goes_on = self._word_ends = self._turned = self._joined = False
        return start

    def _pending(self, before: str, after: str) -> str:
        separator = "" if self._joined and self._separator == SPACE else self._separator
        between_letters = _in_word(before) and _in_word(after)
        if self._word_goes_on and separator != PARAGRAPH:
            if not self._turned and separator != LINE:
                return ""
            return "-" + LINE if between_letters else LINE
        if self._word_ends and between_letters:
            separator = separator or SPACE
        if self._turned and separator != PARAGRAPH:
            return "-" + LINE if between_letters and not separator else LINE
        return separator


def _in_word(sign: str) -> bool:
    category = unicodedata.category(sign)
    return category[0] in "LM" or category == "Co" or sign in "'⁊[]"

"""Plain aligned columns: they read well in a terminal, and survive pipes and `grep` uncut."""

import unicodedata
from collections.abc import Collection, Sequence

_GAP = "  "


def print_table(rows: Sequence[Sequence[str]], *, right: Collection[int] = ()) -> None:
    """`right` holds the indexes of the columns that align to the right."""
    cells = [[_visible(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = []
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _width(cell))
            padded.append(padding + cell if index in right else cell + padding)
        print(_GAP.join(padded).rstrip())


def _visible(text: str) -> str:
    """Escape what would steer the terminal or cannot be encoded. Private-use letters stay."""
    return "".join(
        ascii(character)[1:-1] if unicodedata.category(character) in ("Cc", "Cs") else character
        for character in text
    )


def _width(text: str) -> int:
    return sum(unicodedata.category(character) not in ("Mn", "Me", "Cf") for character in text)

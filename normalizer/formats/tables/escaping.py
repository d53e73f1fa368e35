"""A reversible guard against spreadsheets that take a cell for a formula.

A cell that starts with `=`, `+`, `-`, `@` or `"`, after any number of apostrophes, gets one more
apostrophe. Other cells stay as they are, so `'s` is never confused with an escaped `s`.
"""

import re

from normalizer.text.marks import LINE_BREAK

_NEEDS_ESCAPE = re.compile(r"""'*+\s*+[-=+@"]""")


def escape(cell: str) -> str:
    return "'" + cell if _NEEDS_ESCAPE.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_ESCAPE.match(cell) else cell


def on_one_line(cell: str) -> str:
    """The cell without tabs and line ends. One inside a word becomes the corpus's `@@`."""
    if cell.isprintable():
        return cell
    return " ".join(LINE_BREAK.sub(lambda found: _flattened(found[0]), cell).split())


def _flattened(line_break: str) -> str:
    before, line_end, after = line_break.partition("\n")
    if not line_end:
        return line_break
    return "".join(f"{before.replace('@@', '')}@@{after}".split())

"""A reversible guard against spreadsheets that take a cell for a formula.

A cell that starts with `=`, `+`, `-`, `@` or `"`, after any number of apostrophes, gets one more
apostrophe. Other cells stay as they are, so `'s` is never confused with an escaped `s`.
"""

import re

_NEEDS_ESCAPE = re.compile(r"""'*+\s*+[-=+@"]""")


def escape(cell: str) -> str:
    return "'" + cell if _NEEDS_ESCAPE.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _NEEDS_ESCAPE.match(cell) else cell

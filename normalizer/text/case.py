"""Carrying a scribe's capitals over to the modern spelling."""

import unicodedata
from typing import Literal

Shape = Literal["lower", "capital", "upper"]

_WITHOUT_CAPITAL = "ſßꝛ"
"""Small letters that scribes and printers also use among capitals."""


def shape(reading: str) -> Shape:
    """`IEſus` and `A` are "capital"; `IESVS` and `IEſVS` are "upper"."""
    if reading.islower():
        return "lower"
    cased = [sign for sign in reading if unicodedata.category(sign) in ("Lu", "Lt", "Ll")]
    if not cased or cased[0].islower():
        return "lower"
    rest = [letter for letter in cased[1:] if letter not in _WITHOUT_CAPITAL]
    return "upper" if rest and all(letter.isupper() for letter in rest) else "capital"


def apply_shape(form: str, shape: Shape) -> str:
    """Add capitals to a form. It keeps those that it has, so a name stays a name."""
    if shape == "upper":
        return form.upper()
    if shape == "capital":
        for index, sign in enumerate(form):
            if sign.isalpha():
                return form[:index] + sign.title() + form[index + 1 :]
    return form

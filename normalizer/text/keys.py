"""When two spellings count as the same: whatever their case, spacing and Unicode form."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from normalizer.text.marks import strip_marks


def _key(form: Literal["NFC", "NFD"], text: str) -> str:
    return " ".join(unicodedata.normalize(form, text.lower()).split())


def original_key(reading: str) -> str:
    """An original as the model knows it: decomposed, so that each accent is a symbol."""
    return _key("NFD", reading)


def original_keys(readings: Iterable[str]) -> list[str]:
    return [s.lower() if s.isascii() and s.isalpha() else original_key(s) for s in readings]


def modern_key(form: str) -> str:
    """A modern form as the model knows it: composed."""
    return _key("NFC", form)


def spelling_of(written: str) -> str:
    """The key of a word with its editorial marks still in it, composed for people to read."""
    return _key("NFC", written if written.isalpha() else strip_marks(written) or written)

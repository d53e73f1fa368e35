"""How a search compares what was typed with what is stored."""

import re
import unicodedata
from functools import lru_cache

_MARKS = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]*"


def search_term(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text.lower())


def plain_key(text: str) -> str:
    """In lower case and without marks: `varos` for both `Város` and `varoſ`."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).lower()
    return "".join(sign for sign in decomposed if not unicodedata.combining(sign))


def fits(query: str, text: str, whole: bool = False) -> bool:
    """A letter of the query finds itself with any further marks, so `varos` finds `város` and
    `varoſ`, and `könyorület` finds `könyörület`. `ſ` finds only `ſ`, and `á` never `a`."""
    pattern = _pattern(query)
    find = pattern.fullmatch if whole else pattern.search
    return any(find(unicodedata.normalize(form, text.lower())) for form in ("NFD", "NFKD"))


@lru_cache(64)
def _pattern(query: str) -> re.Pattern[str]:
    letters = re.findall(f"(?s).{_MARKS}", unicodedata.normalize("NFD", query.lower()))
    return re.compile(
        "".join(("[sſ]" if letter == "s" else re.escape(letter)) + _MARKS for letter in letters)
    )

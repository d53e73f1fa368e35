"""Written units as an adaptation sees them."""

import hashlib
from collections.abc import Sequence

from normalizer.ranking.search import Search
from normalizer.text.tokens import Token, tokenize_units


def tokens_of(search: Search, originals: Sequence[str]) -> list[Token]:
    """One for each unit, read with no regard to its neighbours."""
    units = [unit for original in originals for unit in (original.strip() or ".", "")]
    return tokenize_units(units, alphabet=search.script.letters)


def reading_of(token: Token) -> str:
    """What the model sees of a unit; nothing of one that is not a whole word."""
    return token.readings[0] if token.readings and not any(token.gaps or ()) else ""


def hash_of(*parts: str) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:8])

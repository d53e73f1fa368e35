"""The two alphabets: scribes' letters, decomposed, and modern letters, composed."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from normalizer.numeric.sequences import Alphabet, Sequences

_LETTER_NAME = re.compile(r"(?:LATIN|MODIFIER).* (?:LETTER|LIGATURE|SMALL) .*?\b([A-Z])\b")
_RELIABLE_FROM = 5
"""An accented letter must be seen in this many distinct words for its accent to be read."""


@functools.lru_cache(4096)
def base_letters(character: str) -> str:
    """What is left of a character without its decoration: `ſ` is `s`, `ꝛ` is `r`, a mark is ``."""
    if unicodedata.category(character) in ("Mn", "Me", "Sk") or character in "ʼˊ'’·":
        return ""
    plain = "".join(c for c in unicodedata.normalize("NFKD", character) if c.isalnum())
    if len(plain) == 1 and (name := _LETTER_NAME.match(unicodedata.name(plain, ""))):
        return name[1].lower()
    return plain.lower() or character


def plain(key: str) -> str:
    """A key in base letters."""
    return key if key.isascii() and key.isalpha() else "".join(map(base_letters, key))


def accented_letters(key: str) -> Iterable[str]:
    """Each combining mark of a key, after the letter that bears it."""
    bearer = ""
    for character in key:
        if unicodedata.combining(character):
            yield bearer + character
        else:
            bearer = character


class Script:
    """The letters and accents that the scribes of the training data used."""

    def __init__(self, letters: Iterable[str], accented: Iterable[str]) -> None:
        self.alphabet = Alphabet(letters)
        self.accented = sorted(accented)
        self._accented = frozenset(self.accented)
        self.letters = frozenset(self.alphabet.letters + " ")
        bearers: dict[str, str] = {}
        for letter in self.accented:
            bearers[letter[-1]] = bearers.get(letter[-1], "") + letter[:-1]
        unmarked = "".join(c for c in sorted(self.letters) if not unicodedata.combining(c))
        safe = [f"(?<=[{re.escape(b)}]){re.escape(mark)}" for mark, b in bearers.items() if b]
        self._is_readable = re.compile(
            "(?:" + "|".join([f"[{re.escape(unmarked)}]++", *safe]) + ")*+"
        ).fullmatch

    @classmethod
    def of(cls, keys: Iterable[str], always: Iterable[str] = ()) -> Script:
        """The script of distinct original keys. Accents in `always` are read however rare."""
        keys, always = list(keys), list(always)
        seen = Counter(letter for key in keys for letter in set(accented_letters(key)))
        least = min(_RELIABLE_FROM, 1 + len(keys) // 5000)
        accented = {letter for letter, count in seen.items() if count >= least}
        accented.update(letter for key in always for letter in accented_letters(key))
        letters = {c for c in set("".join(keys + always)) if not unicodedata.combining(c)}
        return cls(letters | {letter[-1] for letter in accented}, accented)

    def readable(self, key: str) -> str:
        """The key without unseen accents, and with base letters for unseen letters.

        A letter with no known base stays, and passes through the decoder.
        """
        if self._is_readable(key):
            return key
        result, bearer = [], ""
        for character in key:
            if unicodedata.combining(character):
                if bearer + character in self._accented:
                    result.append(character)
            else:
                base = character if character in self.letters else base_letters(character)
                bearer = base if self.letters.issuperset(base) else character
                result.append(bearer)
        return "".join(result).strip() or key

    def encode(self, keys: Sequence[str]) -> Sequences:
        return self.alphabet.encode([self.readable(key) for key in keys])

"""The confirmed forms of each spelling. Counting them needs no search, so it is cheap."""

from collections import Counter

from normalizer.adaptation.saved import Counted
from normalizer.adaptation.units import hash_of, reading_of, tokens_of
from normalizer.errors import InputError
from normalizer.ranking.search import Search
from normalizer.text.case import shape
from normalizer.text.keys import modern_key, original_key
from normalizer.text.tokens import MAX_WORD_LENGTH

NOTHING: Counter[str] = Counter()


def add(choices: dict[str, Counter[str]], key: str, form: str, step: int) -> None:
    """A count of zero leaves no trace, so the state does not depend on what was retracted."""
    choices.setdefault(key, Counter())[form] += step
    choices[key] = +choices[key]
    if not choices[key]:
        del choices[key]


class Choices:
    def __init__(self, search: Search) -> None:
        self._search = search
        self.pairs = Counter[tuple[str, str]]()
        self.words: dict[str, Counter[str]] = {}
        """For each original key, how often each modern key was confirmed."""
        self.literal: dict[str, Counter[str]] = {}
        """The same for what is no plain word, such as a sign or one with brackets, as written."""
        self.capitals: Counter[str] = Counter()
        """Confirmed forms with capitals that their originals lack."""
        self.hash = 0
        """A sum, so that it follows each change at once."""

    def count(self, counted: Counted, sign: int) -> list[tuple[str, str]]:
        """Add the pairs or take them away. Returns the pairs of keys that came or went."""
        for original, normalized, _ in counted:
            if not isinstance(original, str) or not isinstance(normalized, str):
                raise InputError(
                    f"The pair {original!r}, {normalized!r} is not two strings. "
                    "Leave the pairs with a missing value out."
                )
        changed = []
        tokens = tokens_of(self._search, [original for original, _, _ in counted])
        for token, (original, normalized, times) in zip(tokens, counted, strict=True):
            reading, step = reading_of(token), sign * times
            key, form = original_key(reading), modern_key(normalized)
            if not original.strip() or not 0 < len(form) <= 3 * MAX_WORD_LENGTH:
                continue
            pair = " ".join(original.split()), " ".join(normalized.split())
            if self.pairs[pair] + step < 0:
                continue
            self.pairs[pair] += step
            if token.undecided or (not key and modern_key(original) != form):
                self.hash += step * hash_of("literal", *pair)
                add(self.literal, original_key(original), pair[1], step)
            if not key:
                continue
            forms = self.words.get(key, NOTHING)
            if 0 in (forms[form], forms[form] + step):
                changed.append((key, form))
            add(self.words, key, form, step)
            self.hash += step * hash_of("pair", key, form)
            if shape(reading) == "lower" and not normalized.islower():
                change = max(step, -self.capitals[normalized])
                self.capitals[normalized] += change
                self.hash += change * hash_of("capitals", normalized)
        return changed

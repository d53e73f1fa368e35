"""Letters that a scribe uses in a way that the model has never seen.

Habits only reorder what the search finds. If confirmed words show that a letter means something
that no link allows, that letter is respelled before the search instead.
"""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property

from normalizer.channel.alignment import LONGEST_LABEL
from normalizer.channel.spelling import plain
from normalizer.ranking.search import Search
from normalizer.text.keys import original_key

_RARE_LINK = 0.02
_WITNESSES = 2
"""How many distinct words must agree before a letter that the model knows is respelled."""


class NewLetters:
    def __init__(self, search: Search) -> None:
        self._search, self._script = search, search.script
        self._seen: Counter[str] = Counter()
        self._meanings: Counter[tuple[str, str]] = Counter()
        self.respelling: dict[int, str] = {}
        """A table for `str.translate`."""

    @cached_property
    def _usual(self) -> dict[str, set[str]]:
        search = self._search
        links = search.decoder.channel.links
        labels = [plain(original_key(label)) for label in search.alphabet.decode(links.labels)]
        return {
            letter: {labels[link] for link in range(low, high) if links.share[link] >= _RARE_LINK}
            for letter, low, high in zip(
                search.script.alphabet.characters, links.first, links.first[1:], strict=False
            )
        }

    def count(self, keys: Sequence[str], forms: Sequence[str], step: int) -> None:
        for key, form in zip(keys, forms, strict=True):
            letters = [letter for letter in key if plain(letter)]
            for letter in set(letters):
                self._seen[letter] += step
            for meaning in self._new_meanings(letters, form):
                self._meanings[meaning] += step
        self._meanings = +self._meanings
        self.respelling = {
            ord(letter): original_key(label)
            for (letter, label), count in sorted(self._meanings.items())
            if 2 * count > self._seen[letter] and (count >= _WITNESSES or letter not in self._usual)
        }

    def _new_meanings(self, letters: list[str], form: str) -> set[tuple[str, str]]:
        """The single letters that stand, between matching ones, for something unusual."""
        old = [plain(letter) for letter in letters]
        new = [plain(original_key(letter)) for letter in form]
        meanings = set()
        for change, start, end, low, high in SequenceMatcher(None, old, new).get_opcodes():
            if change == "replace" and end - start == 1 and high - low <= LONGEST_LABEL:
                usual = self._usual.get(self._script.readable(letters[start]), set())
                if usual.isdisjoint([*new[low:high], "".join(new[low:high])]):
                    meanings.add((letters[start], form[low:high]))
        return meanings

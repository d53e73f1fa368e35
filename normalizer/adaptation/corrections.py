"""What one document has taught about its scribe."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from normalizer.adaptation import events as habits
from normalizer.adaptation.letters import NewLetters
from normalizer.channel.favoured import NOTHING_FAVOURED
from normalizer.numeric.sequences import WHOLE, Array, digests
from normalizer.options import Options
from normalizer.ranking.nbest import NBest
from normalizer.ranking.pruning import prune
from normalizer.ranking.ranker import Ranker, first_scorer, rank
from normalizer.ranking.search import Search
from normalizer.text.case import shape
from normalizer.text.keys import modern_key, original_key
from normalizer.text.tokens import MAX_WORD_LENGTH, tokenize_units

_OBSERVED_UNITS = 30_000
_NOTHING: Counter[str] = Counter()


def _hash(*parts: str) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:8])


class Adaptation:
    """Learns from an annotator's choices in one document. Get one from `Normalizer.adaptation`.

    The model is never changed, so documents cannot affect each other. The state depends only on
    which choices stand, not on their order. It is not thread-safe.
    """

    def __init__(self, search: Search, ranker: Ranker | None) -> None:
        self.search = search
        self._scorer = first_scorer(ranker, Options())
        self.choices: dict[str, Counter[str]] = {}
        """For each original key, how often each modern key was confirmed."""
        self._variants: dict[int, set[tuple[str, str]]] = {}
        """The confirmed pairs of keys, by folded spelling."""
        self.capitals: Counter[str] = Counter()
        """Confirmed forms with capitals that their originals lack."""
        self.confirmed, self.expected = habits.empty_table(), habits.empty_table()
        self.observed: Array | None = None
        self.observed_keys: frozenset[str] = frozenset()
        self.favoured = NOTHING_FAVOURED
        self._corrections_hash = self._observed_hash = 0

    @cached_property
    def letters(self) -> NewLetters:
        return NewLetters(self.search)

    @property
    def is_empty(self) -> bool:
        return not self.choices and self.observed is None

    @property
    def digest(self) -> str:
        """Names all that has been learned. It is a sum, so that it follows each change at once."""
        return f"{(self._corrections_hash + self._observed_hash) % 2**64:016x}"

    def confirm(self, original: str, normalized: str) -> None:
        """Learn one choice, for this word and for others that are spelled the same way."""
        self._count([(original, normalized)], 1)

    def confirm_all(self, pairs: Iterable[tuple[str, str]]) -> None:
        """`confirm` each pair, much faster than one at a time."""
        self._count(list(pairs), 1)

    def retract(self, original: str, normalized: str) -> None:
        """Undo one `confirm` of this pair, if there was one."""
        self._count([(original, normalized)], -1)

    def observe(self, originals: Iterable[str]) -> None:
        """Take the unlabelled habits from these units, not from each text that is normalized.

        Give it the whole document, and a single page is read as it would be within the whole.
        """
        readings = self._readings(list(islice(originals, _OBSERVED_UNITS)))
        keys = list(dict.fromkeys(map(original_key, filter(None, readings))))
        self.observed, self.observed_keys = habits.empty_table(), frozenset(keys)
        self._observed_hash = _hash("observed", *sorted(keys))
        self.favoured = NOTHING_FAVOURED
        if keys:
            nbest = rank(self.search, [self._scorer], keys, Options())
            self.favoured = self.search.favoured_in(nbest)
            if len(self.favoured.link):
                nbest = rank(self.search, [self._scorer], keys, Options(), favoured=self.favoured)
            likely = prune(nbest)
            events = habits.list_events(self.search.decoder.channel, nbest, likely)
            habits.tally(self.observed, events, habits.shares(likely))

    def variant_choices(self, keys: Sequence[str]) -> list[Counter[str]]:
        """For each word, how many other variants of its spelling were confirmed as each form."""
        return [
            Counter(form for other, form in self._variants[folded] if other != key)
            if folded in self._variants
            else _NOTHING
            for key, folded in zip(keys, self.search.folded(keys), strict=True)
        ]

    def respelled(self, keys: Sequence[str]) -> list[str]:
        """The keys with what this scribe means by letters that the model would misread."""
        return [key.translate(self.letters.respelling) or key for key in keys]

    def wanted(self, keys: Sequence[str]) -> list[list[str]]:
        """The forms that each word's list must have."""
        return [
            sorted({*self.choices.get(key, ()), *variants})
            for key, variants in zip(keys, self.variant_choices(keys), strict=True)
        ]

    def confirmations(self, nbest: NBest) -> Array:
        """[2, candidate]: how often it was confirmed for its word, and for the word's variants."""
        own = [self.choices.get(key, _NOTHING) for key in nbest.keys]
        counts = np.zeros((2, len(nbest.score)))
        for row, choices in zip(counts, (own, self.variant_choices(nbest.keys)), strict=True):
            chosen = [(word, *item) for word, some in enumerate(choices) for item in some.items()]
            if chosen:
                words, forms, times = zip(*chosen, strict=True)
                listed = self._locate(nbest, np.array(words), forms)
                np.add.at(row, listed[listed >= 0], np.array(times)[listed >= 0])
        return counts

    def _locate(self, nbest: NBest, words: Array, forms: Sequence[str]) -> Array:
        return nbest.locate(words, digests(self.search.alphabet.encode(forms), WHOLE))

    def _readings(self, originals: Sequence[str]) -> list[str]:
        """What the model sees of each unit; nothing of one that is not a whole word."""
        units = [unit for original in originals for unit in (original.strip() or ".", "")]
        tokens = tokenize_units(units, alphabet=self.search.script.letters)
        return [
            token.readings[0] if token.readings and not any(token.gaps or ()) else ""
            for token in tokens
        ]

    def _count(self, pairs: Sequence[tuple[str, str]], step: int) -> None:
        changed = []
        readings = self._readings([original for original, _ in pairs])
        for reading, (_, normalized) in zip(readings, pairs, strict=True):
            key, form = original_key(reading), modern_key(normalized)
            if not key or not 0 < len(form) <= 3 * MAX_WORD_LENGTH:
                continue
            forms = self.choices.get(key, Counter())
            if forms[form] + step < 0:
                continue
            # Habits count distinct pairs: a common word would drown out all the others.
            if 0 in (forms[form], forms[form] + step):
                changed.append((key, form))
            forms[form] += step
            self._corrections_hash += step * _hash("pair", key, form)
            self.choices[key] = +forms
            if not self.choices[key]:
                del self.choices[key]
            if shape(reading) == "lower" and not normalized.islower():
                change = max(step, -self.capitals[normalized])
                self.capitals[normalized] += change
                self._corrections_hash += change * _hash("capitals", normalized)
        if changed:
            self._count_habits(changed, step)
            self._note_variants(changed, step)

    def _note_variants(self, pairs: Sequence[tuple[str, str]], step: int) -> None:
        search = self.search
        letters = set(search.alphabet.letters + " ")
        for pair, folded in zip(pairs, search.folded([key for key, _ in pairs]), strict=True):
            if step > 0 and folded and letters.issuperset(pair[1]):
                self._variants.setdefault(folded, set()).add(pair)
            elif folded in self._variants:
                self._variants[folded].discard(pair)

    def _count_habits(self, pairs: Sequence[tuple[str, str]], step: int) -> None:
        keys, forms = zip(*pairs, strict=True)
        search = self.search
        nbest = rank(search, [self._scorer], keys, Options(), [[form] for form in forms])
        is_chosen = np.zeros(len(nbest.score), np.bool_)
        is_chosen[self._locate(nbest, np.arange(len(keys)), forms)] = True
        likely = prune(nbest, is_chosen)
        events = habits.list_events(search.decoder.channel, nbest, likely)
        chosen = is_chosen[likely.candidate].astype(np.int32) * np.int32(habits.ONE_WORD)
        habits.tally(self.confirmed, events, chosen * np.int32(step))
        habits.tally(self.expected, events, habits.shares(likely) * np.int32(step))
        self.letters.count(keys, forms, step)

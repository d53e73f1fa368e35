"""What one document has taught about its scribe."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from normalizer.channel.spelling import modern_key, original_key
from normalizer.document import habits
from normalizer.document.letters import NewLetters
from normalizer.document.passage import contenders
from normalizer.model import Model
from normalizer.numeric.sequences import WHOLE, Array, digests
from normalizer.options import Options
from normalizer.ranking.shortlists import Shortlists, shortlist
from normalizer.text.case import shape
from normalizer.text.tokens import MAX_WORD_LENGTH, tokenize_units

_OBSERVED_UNITS = 30_000
_NOTHING: Counter[str] = Counter()


class Adaptation:
    """Learns from an annotator's choices in one document. Get one from `Normalizer.adaptation`.

    The model is never changed, so documents cannot affect each other. The state depends only on
    which choices stand, not on their order. It is not thread-safe.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.choices: dict[str, Counter[str]] = {}
        """For each original key, how often each modern key was confirmed."""
        self._variants: dict[int, set[tuple[str, str]]] = {}
        """The confirmed pairs of keys, by folded spelling."""
        self.capitals: Counter[str] = Counter()
        """Confirmed forms with capitals that their originals lack."""
        self.letters = NewLetters(model.speller)
        self.confirmed, self.expected = habits.empty_table(), habits.empty_table()
        self.observed: Array | None = None
        self.observed_keys: frozenset[str] = frozenset()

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
        if keys:
            lists = shortlist(self.model.speller, self.model.rankers, keys, Options())
            rivals = contenders(lists)
            events = habits.list_events(self.model.speller.decoder.channel, lists, rivals)
            habits.tally(self.observed, events, habits.shares(rivals))

    def variant_choices(self, keys: Sequence[str]) -> list[Counter[str]]:
        """For each word, how many other variants of its spelling were confirmed as each form."""
        return [
            Counter(form for other, form in self._variants[folded] if other != key)
            if folded in self._variants
            else _NOTHING
            for key, folded in zip(keys, self.model.speller.folded(keys), strict=True)
        ]

    def wanted(self, keys: Sequence[str]) -> list[list[str]]:
        """The forms that each word's list must have."""
        return [
            sorted({*self.choices.get(key, ()), *variants})
            for key, variants in zip(keys, self.variant_choices(keys), strict=True)
        ]

    def confirmations(self, lists: Shortlists) -> Array:
        """[2, candidate]: how often it was confirmed for its word, and for the word's variants."""
        own = [self.choices.get(key, _NOTHING) for key in lists.keys]
        counts = np.zeros((2, len(lists.score)))
        for row, choices in zip(counts, (own, self.variant_choices(lists.keys)), strict=True):
            chosen = [(word, *item) for word, some in enumerate(choices) for item in some.items()]
            if chosen:
                words, forms, times = zip(*chosen, strict=True)
                listed = self._locate(lists, np.array(words), forms)
                np.add.at(row, listed[listed >= 0], np.array(times)[listed >= 0])
        return counts

    def _locate(self, lists: Shortlists, words: Array, forms: Sequence[str]) -> Array:
        return lists.locate(words, digests(self.model.speller.alphabet.encode(forms), WHOLE))

    def _readings(self, originals: Sequence[str]) -> list[str]:
        """What the model sees of each unit; nothing of one that is not a whole word."""
        units = [unit for original in originals for unit in (original.strip() or ".", "")]
        tokens = tokenize_units(units, alphabet=self.model.speller.script.letters)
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
            self.choices[key] = +forms
            if not self.choices[key]:
                del self.choices[key]
            if shape(reading) == "lower" and not normalized.islower():
                self.capitals[normalized] = max(self.capitals[normalized] + step, 0)
        if changed:
            self._count_habits(changed, step)
            self._note_variants(changed, step)

    def _note_variants(self, pairs: Sequence[tuple[str, str]], step: int) -> None:
        speller = self.model.speller
        letters = set(speller.alphabet.letters + " ")
        for pair, folded in zip(pairs, speller.folded([key for key, _ in pairs]), strict=True):
            if step > 0 and folded and letters.issuperset(pair[1]):
                self._variants.setdefault(folded, set()).add(pair)
            elif folded in self._variants:
                self._variants[folded].discard(pair)

    def _count_habits(self, pairs: Sequence[tuple[str, str]], step: int) -> None:
        keys, forms = zip(*pairs, strict=True)
        speller = self.model.speller
        lists = shortlist(speller, self.model.rankers, keys, Options(), [[f] for f in forms])
        is_chosen = np.zeros(len(lists.score), np.bool_)
        is_chosen[self._locate(lists, np.arange(len(keys)), forms)] = True
        rivals = contenders(lists, is_chosen)
        events = habits.list_events(speller.decoder.channel, lists, rivals)
        chosen = is_chosen[rivals.candidate].astype(np.int32) * np.int32(habits.ONE_WORD)
        habits.tally(self.confirmed, events, chosen * np.int32(step))
        habits.tally(self.expected, events, habits.shares(rivals) * np.int32(step))
        self.letters.count(keys, forms, step)

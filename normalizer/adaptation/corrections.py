"""What one document has taught about its scribe."""

import copy
from collections import ChainMap, Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np

from normalizer.adaptation import events as habits
from normalizer.adaptation.choices import NOTHING, Choices, add
from normalizer.adaptation.letters import NewLetters
from normalizer.adaptation.observation import Observation, observe
from normalizer.adaptation.saved import FORMAT_VERSION, Counted, SavedAdaptation
from normalizer.adaptation.stems import TaughtStems
from normalizer.atomic import replacing
from normalizer.channel.spelling import plain
from normalizer.errors import InputError
from normalizer.numeric.sequences import WHOLE, Array, digests, owners
from normalizer.options import Options
from normalizer.ranking.nbest import NBest
from normalizer.ranking.pruning import prune
from normalizer.ranking.ranker import Ranker, first_scorer, rank
from normalizer.ranking.search import Search
from normalizer.ranking.stems import Stem, cuts

_CORRECTION, _NEARLY_ALWAYS = 0.6, 0.8
"""The least probability of a form that has this share of a word's corrections."""
_ENOUGH_TO_COMPARE = 200
_SAME_HAND = 0.2
_GUESS_WORTH = 0.7
_NEVER = 1e6
_SHORT = 4
"""A name of so few letters begins other words too."""


class Adaptation:
    """Learns from an annotator's choices in one document. Get one from `Normalizer.adaptation`.

    The model is never changed, so documents cannot affect each other. The state depends only on
    which choices stand, not on their order. It is not thread-safe.
    """

    def __init__(self, search: Search, ranker: Ranker | None) -> None:
        self.search = search
        self._scorer = first_scorer(ranker, Options())
        self._confirmed = Choices(search)
        self.choices: Mapping[str, Counter[str]] = self._confirmed.words
        self.literal: Mapping[str, Counter[str]] = self._confirmed.literal
        self.capitals = self._confirmed.capitals
        self.letters = NewLetters(search)
        self.stems = TaughtStems(search)
        self._by_guess: dict[str, Counter[str]] = {}
        """For each form that the model put first, for how many spellings each was confirmed."""
        self._variants: dict[int, set[tuple[str, str]]] = {}
        """The confirmed pairs of keys, by folded spelling."""
        self.confirmed, self.expected = habits.empty_table(), habits.empty_table()
        self.observed: Observation | None = None

    @property
    def is_empty(self) -> bool:
        return not self.choices and not self.literal and self.observed is None

    @property
    def digest(self) -> str:
        """Names all that has been learned."""
        observed = self.observed.hash if self.observed else 0
        return f"{(self._confirmed.hash + observed) % 2**64:016x}"

    def confirm(self, original: str, normalized: str) -> None:
        """Learn one choice, for this word and for others that are spelled the same way."""
        self.confirm_all([(original, normalized)])

    def confirm_all(self, pairs: Iterable[tuple[str, str]]) -> None:
        """`confirm` each pair, much faster than one at a time."""
        self.confirm_counted([(*pair, count) for pair, count in Counter(pairs).items()])

    def confirm_counted(self, counted: Counted) -> None:
        self._count(counted, 1)

    def counted(self) -> Counted:
        """The confirmations that stand."""
        return sorted((*pair, count) for pair, count in self._confirmed.pairs.items() if count)

    def retract_counted(self, counted: Counted) -> None:
        self._count(counted, -1)

    def retract(self, original: str, normalized: str) -> None:
        """Undo one `confirm` of this pair, if there was one."""
        self.retract_counted([(original, normalized, 1)])

    def observe(self, originals: Iterable[str], names: Collection[str] = ()) -> None:
        """Take the unlabelled habits from these units, not from each text that is normalized.

        Give it the whole document, and a single page is read as it would be within the whole.
        `names` are written words that are known to be names.
        """
        self.observed = observe(self.search, self._scorer, originals, names)

    def for_document(self, observed: Observation | None, own: Choices) -> Adaptation:
        """A view, not to be taught, for one of several documents that have taught this adaptation.

        Where the document has its `own` choices for a spelling, the others' do not count.
        """
        view = copy.copy(self)
        view.observed = observed
        view.choices = ChainMap(own.words, self._confirmed.words)
        view.literal = ChainMap(own.literal, self._confirmed.literal)
        return view

    def save(self, path: str | Path) -> None:
        """Write all that was confirmed and observed to a file, which `load` reads."""
        seen = self.observed
        units, marked = (seen.units, sorted(seen.capitals.marked)) if seen else (None, [])
        saved = SavedAdaptation(FORMAT_VERSION, self.counted(), units, marked)
        with replacing(Path(path), Path(f"{path}.partial")) as partial:
            partial.write_bytes(msgspec.json.encode(saved))

    def load(self, path: str | Path) -> None:
        """Learn what a saved adaptation had learned, whatever its model was."""
        try:
            saved = msgspec.json.decode(Path(path).read_bytes(), type=SavedAdaptation)
        except (OSError, ValueError) as error:
            raise InputError(
                f"{path} is no saved adaptation ({error}). Give a file that save() wrote."
            ) from None
        if saved.adaptation_format != FORMAT_VERSION:
            raise InputError(f"{path} is from a newer version. Upgrade the normalizer.")
        # Those that the model itself brought are in the file too, and must not count twice.
        known = self._confirmed.pairs
        more = ((old, new, count - known[old, new]) for old, new, count in saved.confirmed)
        self.confirm_counted([each for each in more if each[2] > 0])
        if saved.observed is not None:
            self.observe(saved.observed, saved.names)

    def copy(self) -> Adaptation:
        """One that goes on learning by itself. It shares only the model."""
        shared = (self.search, self.search.script, self._scorer)
        return copy.deepcopy(self, {id(each): each for each in shared})

    def is_another_scribes(self, keys: Sequence[str]) -> bool:
        """Whether the confirmations come from another hand than these distinct words.

        All scribes share the spellings that training has seen, but the others only with themselves.
        """
        confirmed = [key for key in keys if key in self.choices]
        if self.observed is not None or len(confirmed) < _ENOUGH_TO_COMPARE / 4:
            return False
        own, new = (
            self.search.commonest(some).count(None) for some in (confirmed, list(self.choices))
        )
        shared, seen = len(confirmed) - own, len(self.choices) - new
        # A table that only corrects was written on purpose. A scribe's text mostly confirms.
        agreeing = sum(forms[guess] for guess, forms in self._by_guess.items())
        is_text = new >= _ENOUGH_TO_COMPARE / 2 and 2 * agreeing > len(self.choices)
        return is_text and own * seen < _SAME_HAND * shared * new

    def conventions(self, nbest: NBest) -> list[Stem]:
        """For each word, the form that was mostly put in place of its best one, however spelled."""
        found = []
        for word, guess in enumerate(nbest.forms(nbest.best())):
            if forms := self._by_guess.get(guess):
                form = max(sorted(forms), key=forms.__getitem__)
                chance = forms[form] / (forms.total() + _GUESS_WORTH)
                if form != guess and chance > 0.5:
                    found.append(Stem(word, form, "", chance))
        return found

    def capitalized(self, form: str) -> str:
        """With a capital, if it is a form of a stem that was confirmed with one."""
        # An ending may have lengthened the stem's last vowel.
        stems = (
            form[: cut - 1] + last
            for cut in cuts(form, 3)
            for last in (form[cut - 1], plain(form[cut - 1]))
        )
        is_named = any(
            self.capitals[stem.capitalize()] and (len(stem) > _SHORT or self.stems.has(stem))
            for stem in stems
        )
        return form[:1].upper() + form[1:] if is_named else form

    def variant_choices(self, keys: Sequence[str]) -> list[Counter[str]]:
        """For each word, how many other variants of its spelling were confirmed as each form."""
        return [
            Counter(form for other, form in self._variants[folded] if other != key)
            if folded in self._variants
            else NOTHING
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
        own = [self.choices.get(key, NOTHING) for key in nbest.keys]
        counts = np.zeros((2, len(nbest.score)))
        for row, choices in zip(counts, (own, self.variant_choices(nbest.keys)), strict=True):
            chosen = [(word, *item) for word, some in enumerate(choices) for item in some.items()]
            if chosen:
                words, forms, times = zip(*chosen, strict=True)
                listed = self._locate(nbest, np.array(words), forms)
                np.add.at(row, listed[listed >= 0], np.array(times)[listed >= 0])
        return counts

    def overruling(self, nbest: NBest) -> Array:
        """The least probability of each candidate: who has nearly always overruled the model on a
        word must not be overruled back. A mere confirmation leaves the context its say."""
        own, first = self.confirmations(nbest)[0], nbest.candidates.first
        word = owners(first)
        is_usual = (own > 0) & (own >= _NEARLY_ALWAYS * np.bincount(word, own)[word])
        return _CORRECTION * (
            is_usual & (nbest.score < np.maximum.reduceat(nbest.score, first[:-1])[word])
        )

    def _locate(self, nbest: NBest, words: Array, forms: Sequence[str]) -> Array:
        return nbest.locate(words, digests(self.search.alphabet.encode(forms), WHOLE))

    def _count(self, counted: Counted, sign: int) -> None:
        # Habits count distinct pairs: a common word would drown out all the others.
        if changed := self._confirmed.count(counted, sign):
            self._count_habits(changed, sign)
            self._note_variants(changed, sign)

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
        located = self._locate(nbest, np.arange(len(keys)), forms)
        is_chosen[located] = True
        # A form that is listed only because it was confirmed cannot have been the model's guess.
        is_forced = is_chosen & (nbest.candidates.links.lengths == 0)
        is_forced &= ~nbest.is_seen()[owners(nbest.candidates.first)]
        guesses = nbest._replace(score=nbest.score - _NEVER * is_forced).best()
        self.stems.count(nbest, forms, located, guesses, step)
        for guess, form in zip(nbest.forms(guesses), forms, strict=True):
            add(self._by_guess, guess, form, step)
        likely = prune(nbest, is_chosen)
        events = habits.list_events(search.decoder.channel, nbest, likely)
        chosen = is_chosen[likely.candidate].astype(np.int32) * np.int32(habits.ONE_WORD)
        habits.tally(self.confirmed, events, chosen * np.int32(step))
        habits.tally(self.expected, events, habits.shares(likely) * np.int32(step))
        self.letters.count(keys, forms, step)

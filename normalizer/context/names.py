"""The name stage: a name that the model does not know must not turn into a word that it knows.

A classifier judges by the spelling and its best candidate, and the word's place adds to that. A new
name owes nothing to the lexicon: it stays, or its letters are respelled by the usual rules.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from normalizer.adaptation.capitals import STEM_LETTERS, Capitals
from normalizer.channel.spelling import plain
from normalizer.context.words import Words
from normalizer.decoder.hypotheses import CHANNEL, JOINT, SOURCE, TAGGER
from normalizer.numeric.features import Classifier, Features, FeatureSet, Values, stack
from normalizer.numeric.network import Rows
from normalizer.numeric.sequences import Array, Strings, owners, spread
from normalizer.ranking.likelihood import word_likelihood
from normalizer.ranking.nbest import IN_MODERN, IN_PAIRS, IS_UNCHANGED, KEPT_FEATURES, SPLITS, NBest
from normalizer.ranking.search import Search
from normalizer.source.ngram import NgramModel, score_strings
from normalizer.text.keys import original_key

_ODDS = -1.1
"""The log odds of a new name, among unseen spellings whose capitals mean nothing."""
_IF_KNOWN_NAME, _REGULAR = -1.35, -6.0
"""For each unit of the log count of a known name that the spelling is a regular one of."""
_PLACE_WORTH = 0.5
_LEAST_RATE, _RATE_OF_OPENINGS = 0.01, 0.8
"""How often an ordinary word has a capital: within a sentence at least, and at its start."""
_BESIDE_NAME, _MARKED, _ALSO_IN_LOWER_CASE = 2.5, 20.0, -16.0
_PER_DOUBLING, _MOST_DOUBLINGS = 1.0, 4
"""Log odds that a word is a name: by its neighbour, the markup, and its stem's occurrences."""
_AS_WRITTEN = 4.0
"""The log odds that a name's spelling is today's. Families keep their old ones."""
_OLD_LETTER = 15.0
_SURE = 0.9
"""Even a name that is one may be spelled otherwise today."""
_ENDS_SENTENCE = re.compile(r"[^\s,;]")

FEATURES = FeatureSet(
    (
        *(*KEPT_FEATURES, "score", "none", "tagger", "joint", "is_name", "length"),
        *("as_written", "as_name", "name_over_word"),
    ),
    (),
)


class NewNames(NamedTuple):
    chance: Array
    """That the word at each position is one."""
    as_written: Array
    """For each word of the n-best lists, the chance that it stays if it is a name."""
    respelled: Array
    """For each candidate, the chance that it is right if its word is a name."""


def no_names(nbest: NBest, positions: int) -> NewNames:
    return NewNames(np.zeros(positions), np.zeros(len(nbest.keys)), np.zeros(len(nbest.score)))


def _has_old_letter(search: Search, word: str) -> bool:
    """Whether it has a letter that the scribes use and today's texts do not, such as `ÿ`."""
    strange = (
        original_key(letter) for letter in set(word).difference(search.alphabet.letters, " ")
    )
    return any(
        search.script.readable(key) == key and key[0] in search.script.letters for key in strange
    )


def as_names(
    letters: NgramModel, search: Search, nbest: NBest, asked: Array, into: NewNames
) -> Features:
    """Note how the words are spelled if they are names, and describe each for the classifier."""
    listed, starts = spread(nbest.candidates.first, asked)
    written = [unicodedata.normalize("NFC", nbest.keys[each]) for each in asked.tolist()]
    stays = score_strings(letters, search.alphabet.encode(written))
    stays -= _OLD_LETTER * np.array([_has_old_letter(search, each) for each in written])
    respelled = score_strings(letters, nbest.candidates.forms.take(listed)) - _AS_WRITTEN
    respelled += nbest.candidates.parts[listed, CHANNEL]
    respelled[nbest.features[listed, IS_UNCHANGED] + nbest.features[listed, SPLITS] > 0] = -np.inf
    total = np.logaddexp(np.logaddexp.reduceat(respelled, starts[:-1]), stays)
    into.as_written[asked] = _SURE * np.exp(stays - total)
    into.respelled[listed] = _SURE * np.exp(respelled - total[owners(starts)])

    best, length = nbest.best()[asked], nbest.originals.lengths[asked] + 1
    parts = nbest.candidates.parts[best]
    numbers: Values = {
        KEPT_FEATURES: nbest.features[best],
        "score": nbest.score[best],
        "none": nbest.none[asked],
        "tagger": np.maximum(parts[:, TAGGER], -15),
        "joint": np.maximum(parts[:, JOINT] - parts[:, SOURCE], -30),
        "is_name": nbest.is_name(best),
        "length": length,
        "as_written": stays / length,
        "as_name": total / length,
        "name_over_word": np.clip(total - word_likelihood(search, nbest)[asked], -20, 20),
    }
    rows = Rows(
        stack(FEATURES.numbers, numbers),
        np.empty((len(asked), 0), np.int32),
        np.zeros(len(asked), np.float32),
    )
    return Features(FEATURES, rows)


@dataclass(frozen=True)
class Names:
    letters: NgramModel
    """Of distinct names, with their endings."""
    classifier: Annotated[Classifier, FEATURES]
    """It was trained on as many names as other words."""
    titles: Strings
    """A final `*` stands for any ending."""

    def find(
        self, search: Search, nbest: NBest, words: Words, is_capital: Array, capitals: Capitals
    ) -> NewNames:
        passage, found = words.passage, no_names(nbest, len(words.tokens))
        is_marked = np.array([key in capitals.marked for key in nbest.keys])[passage.word]
        places = np.flatnonzero((is_capital | is_marked) & ~nbest.is_seen()[passage.word])
        if not len(places):
            return found
        asked, word = np.unique(passage.word[places], return_inverse=True)
        odds = self.classifier.log_odds(as_names(self.letters, search, nbest, asked, found))[word]
        # A name that the model knows has its capital by right, and an ordinary word only by chance.
        best = nbest.best()[passage.word[places]]
        is_ordinary = ~nbest.is_name(best)
        is_regular = nbest.candidates.parts[best, TAGGER] > _REGULAR
        spellings = (plain(nbest.keys[each]) for each in passage.word[places].tolist())
        is_regular |= [
            Levenshtein.distance(old, plain(new)) < 2
            for old, new in zip(spellings, nbest.forms(best), strict=True)
        ]
        as_known = (
            _IF_KNOWN_NAME * is_regular * nbest.features[best][:, [IN_PAIRS, IN_MODERN]].max(axis=1)
        )
        by_place = -self._as_ordinary(nbest, words, places, is_capital, capitals)
        by_place[is_marked[places]] = _MARKED
        odds += _ODDS + np.where(is_ordinary, _PLACE_WORTH * by_place, as_known)
        found.chance[places] = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
        return found

    def _as_ordinary(
        self, nbest: NBest, words: Words, places: Array, is_capital: Array, capitals: Capitals
    ) -> Array:
        """ln P that an ordinary word would have its capital and its company in each place."""
        passage, best = words.passage, nbest.best()[words.passage.word]
        is_inner = np.append(passage.follows & ~passage.paused, False)
        is_named = np.zeros(len(places), np.bool_)
        for beside, touches in ((places - 1, is_inner[places]), (places + 1, is_inner[places + 1])):
            neighbours = best[beside[touches]]
            is_title = [bool(self._title.fullmatch(form)) for form in nbest.forms(neighbours)]
            is_named[touches] |= np.array(is_title, np.bool_) | (
                nbest.is_name(neighbours) & is_capital[beside[touches]]
            )
        scores = []
        for place in places.tolist():
            stem = nbest.keys[passage.word[place]][:STEM_LETTERS]
            opens = not passage.follows[place] or _ENDS_SENTENCE.search(words.before(place))
            rate = max(capitals.rate, _RATE_OF_OPENINGS if opens else _LEAST_RATE)
            recurrence = _PER_DOUBLING * min(
                np.log2(max(capitals.capitalized[stem], 1)), _MOST_DOUBLINGS
            )
            lower = min(3 * capitals.in_lower_case.get(stem, 0), 1)
            scores.append(np.log(rate) - lower * _ALSO_IN_LOWER_CASE - (1 - lower) * recurrence)
        return np.array(scores) - _BESIDE_NAME * is_named

    @cached_property
    def _title(self) -> re.Pattern[str]:
        return re.compile(
            "|".join(re.escape(each).replace(r"\*", ".*") for each in self.titles.texts())
        )

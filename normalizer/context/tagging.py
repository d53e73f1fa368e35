"""The tagging stage: one lemma and tag for each word of a normalized text.

The analyser gives each word's readings and their probabilities. A hidden Markov model of word
classes chooses among them, by passing messages between neighbours only a few times, so that a
word's tag never depends on distant text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from normalizer.grammar.analyser import Analyser, Readings
from normalizer.grammar.guesser import Guesser, Reading
from normalizer.numeric.sequences import Alphabet, Array, Strings, offsets, owners, ranges, spread
from normalizer.numeric.shapes import expect

REACH = 2
"""How many words on each side can change a word's reading."""
UNKNOWN_CLASS = "X"
_MOST_PARSES = 8
_MARGIN = 6.0
"""No context makes up for a cost that is this much above a word's least."""
_CLASS_FEATURES = ("Case=", "Definite=", "Mood=", "Person[psor]=", "PronType=", "VerbForm=")


@lru_cache(20_000)
def class_of(tag: str) -> str:
    """What of a tag bears on its neighbours."""
    upos, *features = tag.split("|")
    return "|".join([upos, *(each for each in features if each.startswith(_CLASS_FEATURES))])


def list_readings(
    analyser: Analyser, guesser: Guesser, alphabet: Alphabet, words: Sequence[tuple[str, str]]
) -> Readings:
    """At least one for each word, which is a key and its tag, or nothing if that is not given."""
    heads, parts = _divided(analyser, alphabet, [word for word, _ in words])
    found = analyser.readings(alphabet.encode(parts), alphabet, _MOST_PARSES)
    parsed = list(zip(found.lemma, found.tag, found.cost.tolist(), strict=True))
    first = found.first.tolist()
    lists: list[list[Reading]] = []
    for index, (word, given) in enumerate(words):
        some = [
            each for each in parsed[first[index] : first[index + 1]] if each[1] != UNKNOWN_CLASS
        ]
        if given:
            some = [(word, given, 0.0)]
        elif len(some) != 1 or heads[index]:
            some = _distinct(some or guesser.guess(parts[index]), heads[index])
        lists.append(some)
    lemmas, tags, costs = zip(*(each for some in lists for each in some), strict=True)
    return Readings(offsets(list(map(len, lists))), list(lemmas), list(tags), np.array(costs))


def _divided(
    analyser: Analyser, alphabet: Alphabet, words: list[str]
) -> tuple[list[str], list[str]]:
    """What of each word only begins its lemma, and the part that is analysed.

    That is the last part of a hyphenated word, or what stands before a final particle.
    """
    heads, parts = [""] * len(words), words.copy()
    cuts = {index: word.rindex("-") for index, word in enumerate(words) if "-" in word[1:-1]}
    ends = analyser.readings(
        alphabet.encode([words[n][cut:] for n, cut in cuts.items()]), alphabet, _MOST_PARSES
    )
    for (index, cut), low, high in zip(cuts.items(), ends.first, ends.first[1:], strict=False):
        if any(tag.startswith("PART") for tag in ends.tag[low:high]):
            parts[index] = words[index][:cut]
        elif cut + 1 < len(words[index]):
            heads[index], parts[index] = words[index][: cut + 1], words[index][cut + 1 :]
    return heads, parts


def _distinct(readings: list[Reading], head: str) -> list[Reading]:
    costs = {(lemma, tag): cost for lemma, tag, cost in reversed(readings)}
    bound = readings[0][2] + _MARGIN
    return [(head + lemma, tag, cost) for (lemma, tag), cost in costs.items() if cost < bound]


class Chain(NamedTuple):
    """A node for each reading of each word of a text, and an edge between those of neighbours."""

    first: Array
    reading: Array
    left: Array
    right: Array


def chain_of(readings: Readings, words: Array, follows: Array) -> Chain:
    reading, first = spread(readings.first, words)
    position = owners(first)
    later = follows[position].nonzero()[0]
    before = first[position[later] - 1]
    left, starts = ranges(before, first[position[later]] - before)
    return Chain(first, reading, left, later[owners(starts)])


def beliefs(chain: Chain, prior: Array, fit: Array) -> tuple[Array, Array, Array]:
    """How likely each node is by the words before it and itself, by itself and those after it, and
    by all. `prior` is each node's probability alone, and `fit` each edge's likelihood ratio."""
    position = owners(chain.first)

    def normalized(values: Array) -> Array:
        return values / np.add.reduceat(values, chain.first[:-1])[position]

    def passed(source: Array, target: Array) -> Array:
        belief, is_alone = normalized(prior), np.bincount(target, minlength=len(prior)) == 0
        for _ in range(REACH):
            message = np.bincount(target, belief[source] * fit, len(prior)) + is_alone
            belief = normalized(prior * message)
        return belief

    forward, backward = passed(chain.left, chain.right), passed(chain.right, chain.left)
    return forward, backward, normalized(forward * backward / prior)


@dataclass(frozen=True)
class Tagging:
    guesser: Guesser
    classes: Strings
    """The first stands for any class that is not listed."""
    affinity: Array
    """[class, next class]: their pointwise mutual information."""

    def choose(self, readings: Readings, words: Array, follows: Array) -> Array:
        """The number of the likeliest reading at each position of a text."""
        chain, numbers = chain_of(readings, words, follows), self._numbers
        kinds = np.array([numbers.get(class_of(tag), 0) for tag in readings.tag])[chain.reading]
        fit = np.exp(self.affinity[kinds[chain.left], kinds[chain.right]])
        belief = beliefs(chain, np.exp(-readings.cost[chain.reading]), fit)[2]
        is_best = belief == np.maximum.reduceat(belief, chain.first[:-1])[owners(chain.first)]
        return chain.reading[is_best][offsets(is_best)[chain.first[:-1]]]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.classes.texts())}

    def check(self) -> None:
        classes = len(self.classes.starts) - 1
        expect(self, "affinity", np.float32, max(classes, 1), classes)

"""Words that begin with a spelling of known meaning: an abbreviation, or a corrected stem.

Such a word is searched a second time with the meaning in place of that spelling, so that the model
itself normalizes the ending and makes it agree with the stem.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from normalizer.channel.spelling import plain
from normalizer.grammar.analyser import measured
from normalizer.grammar.measures import ANALYSED
from normalizer.numeric.sequences import WHOLE, digests, owners
from normalizer.ranking.morphology import LONGEST_ENDING, are_endings
from normalizer.ranking.nbest import IS_ANALYSED, NBest
from normalizer.ranking.search import Search
from normalizer.text.keys import original_key

_LONGEST_REST = LONGEST_ENDING + 3
"""Scribes spend more symbols on an ending than it has letters."""


class Stem(NamedTuple):
    word: int
    modern: str
    rest: str
    """What the scribe wrote after it."""
    probability: float


def cuts(key: str, shortest: int) -> range:
    """Where a stem of the key may end, the longest first."""
    return range(len(key), max(len(key) - _LONGEST_REST, shortest) - 1, -1)


def inflected(
    search: Search, stems: Sequence[Stem], rank: Callable[[list[str]], NBest]
) -> list[str | None]:
    """The modern form of each stem with its rest, unless the rest is no ending."""
    forms: list[str | None] = [None if stem.rest else stem.modern for stem in stems]
    asked = [index for index, stem in enumerate(stems) if stem.rest]
    if not asked:
        return forms
    nbest = rank([original_key(stems[index].modern) + stems[index].rest for index in asked])
    word = owners(nbest.candidates.first)
    order = np.lexsort((-nbest.score, word))
    read = []
    for number, candidate, form in zip(
        word[order].tolist(), order.tolist(), nbest.forms(order), strict=True
    ):
        stem = stems[asked[number]].modern
        if form.startswith(stem[:-1]) and plain(form[len(stem) - 1 : len(stem)]) == plain(stem[-1]):
            # The ending may have lengthened the stem's last vowel.
            read.append((0, asked[number], form, form[len(stem) :]))
        else:  # The model has read the stem, which it does not know, as some other word.
            links = nbest.candidates.links.take(np.array([candidate])).symbols
            rest = len(search.script.readable(stems[asked[number]].rest))
            ending = "".join(search.labels[link] for link in links[-rest:].tolist())
            read.append((1, asked[number], stem + ending, ending))
    is_ending = are_endings(
        search.models.morphology, search.alphabet.encode([each[3] for each in read])
    )
    is_word = nbest.features[order, IS_ANALYSED] > 0
    # A stem that the analyser knows must make a word with its ending.
    is_known = (
        measured(search.analyser, search.alphabet.encode([stem.modern for stem in stems])).numbers[
            :, ANALYSED
        ]
        > 0
    )
    for row in sorted(np.flatnonzero(is_ending).tolist(), key=lambda row: read[row][0]):
        is_pieced, index, form, _ = read[row]
        if forms[index] is None and (not is_known[index] or (is_word[row] and not is_pieced)):
            forms[index] = form
    return forms


def with_forms(nbest: NBest, again: NBest, given: Mapping[int, tuple[str, float]]) -> NBest:
    """`again` has new lists for the words that are `given` a form, and that form's probability."""
    forms, chances = zip(*given.values(), strict=True)
    listed = again.locate(np.arange(len(given)), digests(again.alphabet.encode(forms), WHOLE))
    share, least = np.array(chances, np.float32), np.zeros_like(again.least)
    least[listed] = share
    probability = np.exp(again.score) * (1 - share)[owners(again.candidates.first)] + least
    again = again._replace(
        score=np.log(np.maximum(probability, 1e-30)),
        none=again.none + np.log1p(-share),
        least=least,
    )
    return nbest.replaced(np.array(list(given)), again)

"""How often two neighbours are one word in the training texts, against how often they are two."""

import numpy as np

from normalizer.kernels import kernel
from normalizer.numeric.sequences import Array, Sequences, digests, string_at
from normalizer.numeric.trie import ABSENT, ROOT, child, descend
from normalizer.ranking.nbest import NBest
from normalizer.ranking.pruning import Likely, prune
from normalizer.ranking.search import Search
from normalizer.source.lexicon import LOG_STEP, Lexicon
from normalizer.source.phrases import NO_PHRASES, OPENING, openings

COMPOUND = (
    *("compound.score", "compound.modern", "compound.attested", "compound.hyphenated"),
    *("compound.opening", "phrase", "phrase.opening", "compound.lead", "compound.opening_lead"),
    "twins",
)
"""Of the two words' likely candidates, those count that make the likeliest listed compound: *tizen*
and not *tízen* before *négy*. An opening is the first word and the first letters of the second.
Twins begin alike, as in *örökkön-örökké*."""

_LEFT, _RIGHT, _WORD, _OPENING, _HYPHEN = range(5)


@kernel
def _find(
    lexicon: Lexicon,
    forms: Sequences,
    likely: Likely,
    hyphen: int,
    left: Array,
    right: Array,
    found: Array,
) -> None:
    """`found` comes with the best candidates, and with no nodes."""
    for gap in range(len(left)):
        row, top = found[gap], 0.0
        for first in range(likely.first[left[gap]], likely.first[left[gap] + 1]):
            start = descend(lexicon.trie, ROOT, string_at(forms, likely.candidate[first]))
            for hyphens in range(2 * (start != ABSENT)):
                joint = child(lexicon.trie, start, hyphen) if hyphens else start
                for last in range(likely.first[right[gap]], likely.first[right[gap] + 1]):
                    second = string_at(forms, likely.candidate[last])
                    opening = descend(lexicon.trie, joint, second[:OPENING])
                    if opening == ABSENT:
                        continue
                    node = descend(lexicon.trie, opening, second[OPENING:])
                    mass = lexicon.word_mass[node] if node != ABSENT else 0
                    odds = likely.probability[first] * likely.probability[last]
                    odds *= np.exp(LOG_STEP * mass) if mass else 0.01
                    if odds > top:
                        top, row[_OPENING], row[_HYPHEN] = odds, opening, hyphens
                        row[_WORD] = node if mass else ABSENT
                        row[_LEFT], row[_RIGHT] = likely.candidate[first], likely.candidate[last]


def compound_features(search: Search, nbest: NBest, left: Array, right: Array) -> Array:
    """[pair of words, feature]"""
    lexicon, forms, best = search.decoder.lexicon, nbest.candidates.forms, nbest.best()
    found = np.full((len(left), 5), ABSENT)
    found[:, _LEFT], found[:, _RIGHT] = best[left], best[right]
    hyphen = int(search.alphabet.encode(["-"]).symbols[0])
    _find(lexicon, forms, prune(nbest), hyphen, left, right, found)
    first, last, word, opening, hyphens = found.T
    phrases, whole, second = (
        search.phrases or NO_PHRASES,
        nbest.candidates.digests,
        forms.take(best[right]),
    )
    phrase = phrases.log_counts(whole[best[left]], whole[best[right]])
    phrase_opening = phrases.log_counts(whole[best[left]], openings(second))
    modern = LOG_STEP * lexicon.modern[word] * (word != ABSENT)
    mass = LOG_STEP * lexicon.prefix_mass[opening] * (opening != ABSENT)
    columns = (
        np.maximum(nbest.score[first] + nbest.score[last], -12),
        modern,
        LOG_STEP * lexicon.attested[word] * (word != ABSENT),
        hyphens > 0,
        mass,
        phrase,
        phrase_opening,
        modern - phrase,
        mass - phrase_opening,
        digests(forms.take(best[left]), OPENING) == digests(second, OPENING),
    )
    return np.stack(columns, axis=1, dtype=np.float32)

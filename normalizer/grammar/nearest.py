"""Finding the real words that an original may spell, even by unusual substitutions.

The beam search drops an unusual link long before the rest of the word could justify it. This search
follows only the analyser's morphs, and so can afford any link. It goes depth first, and starts
again with a higher bound on the cost until it has enough words.
"""

from typing import NamedTuple

import numpy as np

from normalizer.channel.alignment import LONGEST_LABEL
from normalizer.channel.rules import Links
from normalizer.grammar.automaton import FINAL, START
from normalizer.grammar.measures import Grammar
from normalizer.kernels import inlined, routine
from normalizer.numeric.sequences import SPACE, Array, digest_of
from normalizer.numeric.trie import ABSENT, child

MOST_WORDS = 6
_USUAL, _DISCOUNT = 1.5, 0.3
"""A link costs what the tagger says, but at most `_USUAL` and this share of that."""
_GRAMMAR_WEIGHT = 0.3
_SECOND_WORD = 3.0
"""The cost of a word boundary that the scribe did not write."""
_FIRST_BOUND, _BOUND_STEP, _LAST_BOUND = 6.0, 2.0, 16.0
_MOST_STEPS = 20_000
_MOST_PENDING = 2048

_STEP = np.dtype(
    [
        ("cost", np.float32),
        ("node", np.int32),
        ("position", np.int32),  # How much of the original has been read.
        ("letter", np.int32),  # The last link's letters `letter:end` are still to be written.
        ("end", np.int32),
        ("written", np.int32),
    ]
)


class Nearest(NamedTuple):
    """The words found, in no order, and room to search in."""

    forms: Array
    lengths: Array
    """0 where there is no word."""
    costs: Array
    digests: Array
    form: Array
    pending: Array
    link_costs: Array
    links: Array
    """[position, rank]: the links of each symbol, cheapest first."""


def room_for_nearest(tagger_scores: Array) -> Nearest:
    letters = LONGEST_LABEL * len(tagger_scores)
    return Nearest(
        forms=np.empty((MOST_WORDS, letters), np.uint16),
        lengths=np.zeros(MOST_WORDS, np.int32),
        costs=np.empty(MOST_WORDS, np.float32),
        digests=np.empty(MOST_WORDS, np.int64),
        form=np.empty(letters, np.uint16),
        pending=np.empty(_MOST_PENDING, _STEP),
        link_costs=np.empty((len(tagger_scores), tagger_scores.shape[1] + 1), np.float32),
        links=np.empty(tagger_scores.shape, np.int32),
    )


@inlined
def _price_links(links: Links, word: Array, tagger_scores: Array, nearest: Nearest) -> None:
    """The tagger is too sure that an unusual link is wrong, so its doubts are discounted."""
    for position in range(len(word)):
        low, high = links.first[word[position]], links.first[word[position] + 1]
        scores, costs = tagger_scores[position], nearest.link_costs[position]
        order, top = nearest.links[position], scores[0]
        for link in range(high - low):
            top = max(top, scores[link])
        for link in range(high - low):
            cost, place = min(top - scores[link], _USUAL + _DISCOUNT * (top - scores[link])), link
            while place and costs[place - 1] > cost:
                costs[place], order[place] = costs[place - 1], order[place - 1]
                place -= 1
            costs[place], order[place] = cost, low + link
        costs[high - low] = np.inf


@inlined
def _keep(nearest: Nearest, length: int, cost: float) -> None:
    """In place of the same word, or else of the worst one."""
    digest, slot = digest_of(nearest.form[:length]), 0
    for other in range(MOST_WORDS):
        if nearest.lengths[other] and nearest.digests[other] == digest:
            slot = other
            break
        if nearest.costs[other] > nearest.costs[slot]:
            slot = other
    if cost < nearest.costs[slot]:
        nearest.costs[slot], nearest.digests[slot], nearest.lengths[slot] = cost, digest, length
        for letter in range(length):
            nearest.forms[slot, letter] = nearest.form[letter]


@inlined
def _push(
    pending: Array, size: int, cost: float, node: int, place: tuple[int, int, int, int]
) -> int:
    step = pending[size]
    step.cost, step.node = cost, node
    step.position, step.letter, step.end, step.written = place
    return min(size + 1, _MOST_PENDING - 1)


@routine
def _descend(
    grammar: Grammar, links: Links, word: Array, bound: float, nearest: Nearest, steps: int
) -> int:
    """Keep the words that cost less than `bound`. Returns how many of the `steps` are left."""
    automaton, labels, pending = grammar.automaton, links.labels, nearest.pending
    length, weight, least = len(word), _GRAMMAR_WEIGHT, grammar.least_cost
    size = _push(pending, 0, 0, START, (0, 0, 0, 0))
    while size and steps:
        size, steps = size - 1, steps - 1
        step = pending[size]
        cost, node, position = step.cost, step.node, step.position
        letter, end, written = step.letter, step.end, step.written
        while letter < end or position == length:
            symbol = labels.symbols[letter] if letter < end else SPACE
            for arc in range(automaton.first_arc[node], automaton.first_arc[node + 1]):
                total, target = cost + weight * automaton.cost[arc], automaton.target[arc]
                if total >= bound:
                    continue
                if target != FINAL:
                    size = _push(pending, size, total, target, (position, letter, end, written))
                elif letter == end:
                    _keep(nearest, written, total)
                elif symbol in (SPACE, grammar.hyphen):
                    # A hyphen begins the next word, and a space belongs to neither.
                    skip = int(symbol == SPACE)
                    place = (position, letter + skip, end, written + skip)
                    size = _push(
                        pending,
                        size,
                        total + _SECOND_WORD * (word[position - 1] != SPACE),
                        START,
                        place,
                    )
            nearest.form[written] = symbol
            node = child(automaton.trie, node, symbol)
            if node == ABSENT or cost + weight * least[node] >= bound:
                break
            letter, written = letter + 1, written + 1
        else:
            room, rank = bound - cost - weight * least[node], 0
            while nearest.link_costs[position, rank] < room:
                rank += 1
            for cheaper in range(rank - 1, -1, -1):
                link = nearest.links[position, cheaper]
                place = (position + 1, labels.starts[link], labels.starts[link + 1], written)
                size = _push(
                    pending, size, cost + nearest.link_costs[position, cheaper], node, place
                )
    return steps


@routine
def find_nearest(
    grammar: Grammar, links: Links, word: Array, scores: Array, margin: float, nearest: Nearest
) -> None:
    """Find the cheapest word, and others within about `margin`. `scores` are the tagger's."""
    _price_links(links, word, scores, nearest)
    for slot in range(MOST_WORDS):
        nearest.lengths[slot], nearest.costs[slot] = 0, np.inf
    bound, steps, last = _FIRST_BOUND, _MOST_STEPS, _LAST_BOUND
    while steps and bound <= last:
        steps = _descend(grammar, links, word, bound, nearest, steps)
        for slot in range(MOST_WORDS):
            last = min(last, nearest.costs[slot] + margin)
        bound += _BOUND_STEP

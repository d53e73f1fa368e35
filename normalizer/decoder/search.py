"""Beam search over an original's links, one symbol at a time.

A hypothesis is one alignment, and carries the sum over all its partitions into rules, so no
partition is ever pruned on its own.
"""

from typing import NamedTuple

import numpy as np

from normalizer.channel.tagger import KEYS
from normalizer.decoder.hypotheses import HYPOTHESIS, LETTERS, Decoder, begin, extend
from normalizer.kernels import inlined, routine, unsigned
from normalizer.numeric.sequences import END, SPACE, Array, Sequences, string_at

_TAGGER_FORECAST = 0.7
"""How much of a link's tagger score the total of all models is expected to repeat."""


class Beam(NamedTuple):
    """How the search is pruned. With infinite `margin` and `slack`, only `width` prunes."""

    width: int
    """The most hypotheses that survive a symbol."""
    size: int
    """The most forms listed."""
    least: int
    """This many survive the last symbol however poor they are, and a third as many the others."""
    margin: float
    """Any others survive only within this distance of the best. If it is finite, so does only the
    best of those with the same letters."""
    slack: float
    """A link is not tried if it would not survive with this much more than its forecast."""


class Workspace(NamedTuple):
    pool: Array
    beams: Array
    """[2, width]: pool indices, best first, before and after the current symbol."""
    totals: Array
    """The total score of each hypothesis in `beams[1]`."""
    digests: Array
    """The hash of the letters of each hypothesis in `beams[0]`."""
    tagger_scores: Array
    link_order: Array
    keys: Array
    layers: Array


def workspace(decoder: Decoder, longest_word: int, beam: Beam) -> Workspace:
    first_link = decoder.channel.links.first
    most_links = int((first_link[1:] - first_link[:-1]).max())
    return Workspace(
        pool=np.empty((longest_word + 2) * (beam.width + 1), HYPOTHESIS),
        beams=np.empty((2, beam.width), np.int32),
        totals=np.empty(beam.width, np.float32),
        digests=np.empty(beam.width, np.int64),
        tagger_scores=np.empty((longest_word + 1, most_links), np.float32),
        link_order=np.empty(most_links, np.int32),
        keys=np.empty(KEYS, np.int32),
        layers=np.empty(sum(decoder.tagger.hidden.shape) - 1, np.float32),
    )


@inlined
def _admit(work: Workspace, size: int, index: int) -> tuple[int, int]:
    """Insert a hypothesis in order. Returns the new size, and the pool index set free or -1."""
    ranked, totals, total = work.beams[1], work.totals, work.pool[unsigned(index)].total
    freed = -1
    if size == len(ranked):
        size -= 1
        freed = ranked[size]
    place = unsigned(size)
    while place and totals[unsigned(place - 1)] < total:
        ranked[place], totals[place] = ranked[unsigned(place - 1)], totals[unsigned(place - 1)]
        place = unsigned(place - 1)
    ranked[place], totals[place] = index, total
    return size + 1, freed


@inlined
def _floor(totals: Array, size: int, least: int, margin: float) -> float:
    """The total that a new hypothesis needs to survive beside the `size` admitted ones."""
    if size < least:
        return -np.inf
    floor = min(totals[0] - margin, totals[least - 1])
    return max(floor, totals[size - 1]) if size == len(totals) else floor


@inlined
def _survive(work: Workspace, admitted: int, floor: float, merge: bool) -> int:
    """Move the survivors to the first beam. If they `merge`, no two have the same letters."""
    size = 0
    for rank in range(admitted):
        index = work.beams[1, rank]
        digest, repeats = work.pool[index].digest, False
        for earlier in range(size):
            repeats |= work.digests[earlier] == digest
        if work.totals[rank] >= floor and not (merge and repeats):
            work.beams[0, size], work.digests[size] = index, digest
            size += 1
    return size


@inlined
def _may_follow(labels: Sequences, pool: Array, parent: int, link: int, target: Array) -> bool:
    """Whether the link keeps to the target, if there is one, and leaves no empty word."""
    written = int(pool[parent].parts[LETTERS])
    label = string_at(labels, unsigned(link))
    if len(target):
        if written + len(label) > len(target) or (link == END and written < len(target)):
            return False
        for index in range(len(label)):  # noqa: SIM110 (Numba has no generator expressions)
            if label[index] != target[written + index]:
                return False
        return True
    if link != END and (len(label) == 0 or label[0] != SPACE):
        return True
    if written == 0:
        return False
    while labels.starts[pool[parent].link] == labels.starts[pool[parent].link + 1]:
        parent = unsigned(pool[parent].parent)
    return labels.symbols[labels.starts[pool[parent].link + 1] - 1] != SPACE


@inlined
def _bring_forward(scores: Array, order: Array, place: int, count: int) -> None:
    """One step of a selection sort: few of a symbol's links are ever looked at."""
    best, top = place, scores[unsigned(order[place])]
    for other in range(place + 1, count):
        score = scores[unsigned(order[unsigned(other)])]
        if score > top:
            best, top = other, score
    order[place], order[best] = order[best], order[place]


@routine
def search(decoder: Decoder, word: Array, target: Array, beam: Beam, work: Workspace) -> int:
    """Leave the finished hypotheses in `work.beams[0]`, best first, and return their number.

    `work.tagger_scores` must be the word's. If `target` is not empty, only it may be spelled.
    """
    pool, links, order = work.pool, decoder.channel.links, work.link_order
    previous, totals = work.beams[0], work.totals
    begin(pool)
    previous[0], size, unused = 0, 1, 1
    work.tagger_scores[len(word), 0] = 0
    for position in range(len(word) + 1):
        symbol = word[position] if position < len(word) else END
        low, count = links.first[symbol], links.first[symbol + 1] - links.first[symbol]
        scores = work.tagger_scores[position]
        for place in range(count):
            order[place] = place
        least = beam.least if position + 1 == len(word) else (beam.least + 2) // 3
        if len(target) or symbol == END:
            least = beam.width
        filled, floor, surplus, spare = 0, -np.inf, 0.0, unused
        unused += 1
        for place in range(count):
            if not len(target):
                _bring_forward(scores, order, place, count)
            link, score = low + order[place], scores[order[place]]
            rank = 0
            while rank < size:
                parent = unsigned(previous[unsigned(rank)])
                forecast = pool[parent].total + _TAGGER_FORECAST * score
                if not len(target) and forecast + surplus + beam.slack < floor:
                    break
                rank += 1
                if _may_follow(links.labels, pool, parent, link, target):
                    extend(decoder, pool, parent, link, score, floor, spare)
                    if pool[unsigned(spare)].total <= floor:
                        continue
                    if not filled or pool[unsigned(spare)].total > totals[0]:
                        surplus = pool[spare].total - forecast
                    filled, spare = _admit(work, filled, spare)
                    floor = _floor(totals, filled, least, beam.margin)
                    if spare < 0:
                        spare = unused
                        unused += 1
            if rank == 0:
                break
        size = _survive(work, filled, floor, beam.margin < np.inf)
    return size

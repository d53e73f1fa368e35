"""Beam search over an original's links, one symbol at a time.

A hypothesis is one alignment, and carries the best of all its partitions into rules, so no
partition is ever pruned on its own. Alignments that spell the same form are merged at the end.
"""

from typing import NamedTuple

import numpy as np

from normalizer.channel.alignment import LONGEST_LABEL
from normalizer.channel.tagger import KEYS, tag
from normalizer.decoder.hypotheses import (
    HYPOTHESIS,
    LETTERS,
    PARTS,
    TAGGER,
    Decoder,
    begin,
    extend,
)
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.sequences import END, SPACE, UNKNOWN, Array, Sequences, digest_of, string_at
from normalizer.numeric.trie import ROOT

_UNREACHABLE = -4.0
"""What each symbol costs, in every log probability, for a form that no links spell."""


class Beam(NamedTuple):
    width: int
    """How many hypotheses survive each symbol."""
    size: int
    """How many distinct forms the search returns."""
    slack: float
    """A link is not tried if its tagger score leaves it outside the beam even when the other
    models like it this much better than the best link tried so far. Infinity tries all."""


class Required(NamedTuple):
    """Forms to list whether or not the search finds them: `first[w]:first[w + 1]` for word `w`."""

    first: Array
    forms: Sequences


class Candidates(NamedTuple):
    """Word `w` has the candidates `first[w]:first[w + 1]`: those found, best first, and then
    those that were only required."""

    first: Array
    forms: Sequences
    links: Sequences
    """One for each symbol of the original; none for a form that no links spell."""
    rules: Array
    """Beside `links.symbols`: the rule of the best partition that starts there, or ROOT."""
    digests: Array
    parts: Array


class _Workspace(NamedTuple):
    pool: Array
    beams: Array
    """[2, width]: pool indices, best first, before and after the current symbol."""
    tagger_scores: Array
    link_order: Array
    keys: Array
    layers: Array


@inlined
def _admit(pool: Array, beam: Array, size: int, index: int) -> tuple[int, int]:
    """Insert a hypothesis in order. Returns the new size, and the pool index set free or -1."""
    freed = -1
    if size == len(beam):
        if pool[index].total <= pool[beam[size - 1]].total:
            return size, index
        size -= 1
        freed = beam[size]
    place = size
    while place and pool[beam[place - 1]].total < pool[index].total:
        beam[place] = beam[place - 1]
        place -= 1
    beam[place] = index
    return size + 1, freed


@inlined
def _may_follow(labels: Sequences, pool: Array, parent: int, link: int, target: Array) -> bool:
    """Whether the link keeps to the target, if there is one, and leaves no empty word."""
    written = int(pool[parent].parts[LETTERS])
    label = string_at(labels, link)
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
        parent = pool[parent].parent
    return labels.symbols[labels.starts[pool[parent].link + 1] - 1] != SPACE  # type: ignore[no-any-return]


@inlined
def _bring_forward(scores: Array, order: Array, place: int, count: int) -> None:
    """One step of a selection sort: few of a symbol's links are ever looked at."""
    best = place
    for other in range(place + 1, count):
        if scores[order[other]] > scores[order[best]]:
            best = other
    order[place], order[best] = order[best], order[place]


@routine
def _search(decoder: Decoder, word: Array, target: Array, slack: float, work: _Workspace) -> int:
    """Leave the finished hypotheses in `work.beams[0]`, and return how many there are."""
    pool, links, order = work.pool, decoder.channel.links, work.link_order
    previous, current = work.beams[0], work.beams[1]
    begin(pool)
    previous[0], size, unused = 0, 1, 1
    work.tagger_scores[len(word), 0] = 0
    for position in range(len(word) + 1):
        symbol = word[position] if position < len(word) else END
        low, count = links.first[symbol], links.first[symbol + 1] - links.first[symbol]
        scores = work.tagger_scores[position]
        for place in range(count):
            order[place] = place
        filled, best_gain, spare = 0, -np.inf, unused
        unused += 1
        for place in range(count):
            if not len(target):
                _bring_forward(scores, order, place, count)
            link, score = low + order[place], scores[order[place]]
            rank = 0
            while rank < size:
                parent = previous[rank]
                known = pool[parent].total + decoder.weights[TAGGER] * score
                if filled == len(current) and known + best_gain + slack < pool[current[-1]].total:
                    break
                rank += 1
                if _may_follow(links.labels, pool, parent, link, target):
                    extend(decoder, pool, parent, link, score, spare)
                    best_gain = max(best_gain, pool[spare].total - known)
                    filled, spare = _admit(pool, current, filled, spare)
                    if spare < 0:
                        spare = unused
                        unused += 1
            if rank == 0:
                break
        size = filled
        for rank in range(size):
            previous[rank] = current[rank]
    return size


@inlined
def _is_listed(found: Candidates, first: int, count: int, digest: int) -> bool:
    listed = False
    for candidate in range(first, count):
        listed |= found.digests[candidate] == digest
    return listed


@routine
def _record(
    decoder: Decoder, pool: Array, index: int, length: int, found: Candidates, candidate: int
) -> None:
    """Write a finished hypothesis of an original of `length` symbols as a candidate."""
    channel = decoder.channel
    found.digests[candidate] = pool[index].digest
    for part in range(PARTS):
        found.parts[candidate, part] = pool[index].parts[part]
    start = found.links.starts[candidate]
    found.links.starts[candidate + 1] = start + length
    letter = found.forms.starts[candidate] + int(pool[index].parts[LETTERS])
    found.forms.starts[candidate + 1] = letter
    rule, cut = ROOT, length + 1
    for position in range(length, -1, -1):
        if position < cut:
            rule = pool[index].last_rule
            cut = max(position + 1 - channel.rule_length[rule], 0)
        if position < length:
            found.links.symbols[start + position] = pool[index].link
            found.rules[start + position] = rule if position == cut else ROOT
        label = string_at(channel.links.labels, pool[index].link)
        letter -= len(label)
        for offset in range(len(label)):
            found.forms.symbols[letter + offset] = label[offset]
        index = pool[index].parent


@routine
def _record_unreachable(form: Array, length: int, found: Candidates, candidate: int) -> None:
    found.digests[candidate] = digest_of(form)
    for part in range(PARTS):
        found.parts[candidate, part] = (
            _UNREACHABLE * max(length, len(form)) if part < LETTERS else 1
        )
    found.parts[candidate, LETTERS] = len(form)
    found.links.starts[candidate + 1] = found.links.starts[candidate]
    found.forms.starts[candidate + 1] = found.forms.starts[candidate] + len(form)
    for offset in range(len(form)):
        found.forms.symbols[found.forms.starts[candidate] + offset] = form[offset]


@routine
def _decode_word(
    decoder: Decoder,
    words: Sequences,
    index: int,
    required: Required,
    beam: Beam,
    work: _Workspace,
    found: Candidates,
) -> None:
    word = string_at(words, index)
    first = count = found.first[index]
    tag(decoder.tagger, decoder.channel.links, word, work.keys, work.layers, work.tagger_scores)
    for rank in range(_search(decoder, word, word[:0], beam.slack, work)):
        finished = work.beams[0, rank]
        if count - first < beam.size and not _is_listed(
            found, first, count, work.pool[finished].digest
        ):
            _record(decoder, work.pool, finished, len(word), found, count)
            count += 1
    for wanted in range(required.first[index], required.first[index + 1]):
        form = string_at(required.forms, wanted)
        if len(form) and not _is_listed(found, first, count, digest_of(form)):
            if _search(decoder, word, form, np.inf, work):
                _record(decoder, work.pool, work.beams[0, 0], len(word), found, count)
            else:
                _record_unreachable(form, len(word), found, count)
            count += 1
    if count == first:  # Nothing but silent symbols: the word passes through.
        work.keys[0] = UNKNOWN
        _record_unreachable(work.keys[:1], len(word), found, count)
        count += 1
    found.first[index + 1] = count


@kernel
def _decode(
    decoder: Decoder,
    words: Sequences,
    required: Required,
    beam: Beam,
    work: _Workspace,
    found: Candidates,
) -> None:
    for index in range(len(words.starts) - 1):
        _decode_word(decoder, words, index, required, beam, work, found)


def decode(decoder: Decoder, words: Sequences, required: Required, beam: Beam) -> Candidates:
    """List distinct modern forms for each original, without holding the GIL."""
    lengths = words.lengths
    longest = int(lengths.max(initial=0))
    first_link = decoder.channel.links.first
    most_links = int((first_link[1:] - first_link[:-1]).max())
    work = _Workspace(
        pool=np.empty((longest + 2) * (beam.width + 1), HYPOTHESIS),
        beams=np.empty((2, beam.width), np.int32),
        tagger_scores=np.empty((longest + 1, most_links), np.float32),
        link_order=np.empty(most_links, np.int32),
        keys=np.empty(KEYS, np.int32),
        layers=np.empty(sum(decoder.tagger.hidden.shape) - 1, np.float32),
    )
    listed = beam.size + required.first[1:] - required.first[:-1]
    most, positions = int(listed.sum()), int(listed @ lengths)
    letters = LONGEST_LABEL * positions + len(required.forms.symbols)
    found = Candidates(
        first=np.zeros(words.size + 1, np.int32),
        forms=Sequences(np.empty(letters, np.uint16), np.zeros(most + 1, np.int32)),
        links=Sequences(np.empty(positions, np.uint16), np.zeros(most + 1, np.int32)),
        rules=np.empty(positions, np.int32),
        digests=np.empty(most, np.int64),
        parts=np.empty((most, PARTS), np.float32),
    )
    _decode(decoder, words, required, beam, work, found)
    count = found.first[-1]
    forms, links = (
        Sequences(packed.symbols[: packed.starts[count]], packed.starts[: count + 1])
        for packed in (found.forms, found.links)
    )
    rules = found.rules[: len(links.symbols)]
    return Candidates(found.first, forms, links, rules, found.digests[:count], found.parts[:count])

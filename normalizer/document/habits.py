"""A scribe's habits: counts of how things are written, and how well a candidate agrees with them.

A candidate is a set of events, each an outcome in a context: *ö* is written `ew`; the ending
`-yth` is read *-it*. A table counts events and contexts in hashed slots. Counts are whole
numbers, so what is added can be taken away exactly.
"""

from typing import NamedTuple

import numpy as np

from normalizer.channel.rules import Links
from normalizer.decoder.found import Candidates
from normalizer.document.passage import Contenders
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.sequences import Array, Sequences, digest_of, mix, owners, string_at
from normalizer.ranking.shortlists import Shortlists

WRITTEN, WRITTEN_BEFORE, READ, READ_BETWEEN, ENDING, LONG_ENDING, OPENING, FORM, STEM = range(9)
"""The kinds of event. The first four occur throughout a word, the others once."""
KINDS = 9
_THROUGHOUT = 4

ONE_WORD = 256
"""The count that a distinct word shares among its candidates."""
_SLOTS = 1 << 19
_AGREEMENT_PRIOR, _SURPRISE_PRIOR = 0.1 * ONE_WORD, 0.5 * ONE_WORD
"""Added to both sides of a ratio of counts."""


class Events(NamedTuple):
    """Candidate `c` of those asked for has the events `first[c]:first[c + 1]`."""

    first: Array
    kind: Array
    context: Array
    """The slot of the context."""
    outcome: Array
    """The slot of the outcome in that context."""


def empty_table() -> Array:
    return np.zeros(_SLOTS, np.int32)


@inlined
def _note(events: Events, count: int, kind: int, context: int, outcome: int) -> int:
    context = mix(context, kind)
    events.kind[count] = kind
    events.context[count] = context & (_SLOTS - 1)
    events.outcome[count] = mix(context, outcome) & (_SLOTS - 1)
    return count + 1


@routine
def _note_links(labels: Sequences, word: Array, links: Array, events: Events, count: int) -> int:
    """A label is written as its symbol and the silent symbols after it."""
    end, following = len(word), 0
    for position in range(len(word) - 1, -1, -1):
        link, label = links[position], string_at(labels, links[position])
        count = _note(events, count, READ, digest_of(word[position : position + 2]), link)
        around = mix(digest_of(word[max(position - 1, 0) : position + 3]), position == 0)
        count = _note(events, count, READ_BETWEEN, around, link)
        if len(label):
            meant, written = digest_of(label), digest_of(word[position:end])
            count = _note(events, count, WRITTEN, meant, written)
            count = _note(events, count, WRITTEN_BEFORE, mix(meant, following), written)
            end, following = position, label[0]
    count = _note(events, count, ENDING, digest_of(word[-3:]), digest_of(links[-3:]))
    count = _note(events, count, LONG_ENDING, digest_of(word[-5:]), digest_of(links[-5:]))
    return _note(events, count, OPENING, digest_of(word[:6]), digest_of(links[:5]))


@kernel
def _list_events(
    labels: Sequences,
    originals: Sequences,
    found: Candidates,
    words: Array,
    asked: Array,
    events: Events,
) -> None:
    count = 0
    for index in range(len(asked)):
        links, form = string_at(found.links, asked[index]), string_at(found.forms, asked[index])
        if len(links):
            count = _note_links(labels, string_at(originals, words[index]), links, events, count)
        count = _note(events, count, FORM, 0, digest_of(form))
        count = _note(events, count, STEM, 0, digest_of(form[:6]))
        events.first[index + 1] = count


def list_events(links: Links, lists: Shortlists, rivals: Contenders) -> Events:
    asked = rivals.candidate
    most = int(_THROUGHOUT * lists.found.links.lengths[asked].sum()) + KINDS * len(asked)
    slots = np.empty((2, most), np.int32)
    events = Events(np.zeros(len(asked) + 1, np.int32), np.empty(most, np.uint8), *slots)
    _list_events(links.labels, lists.originals, lists.found, owners(rivals.first), asked, events)
    return events


def shares(rivals: Contenders) -> Array:
    """The count that each contender adds to a table."""
    return (rivals.probability * ONE_WORD + 0.5).astype(np.int32)


@inlined
def _add(table: Array, events: Events, candidate: int, count: int) -> None:
    if count:
        for event in range(events.first[candidate], events.first[candidate + 1]):
            table[events.context[event]] += count
            table[events.outcome[event]] += count


@kernel
def tally(table: Array, events: Events, counts: Array) -> None:
    for candidate in range(len(counts)):
        _add(table, events, candidate, counts[candidate])


@kernel
def agreement(table: Array, events: Events, first: Array, own_counts: Array) -> Array:
    """[candidate, kind]: the likelihood of its events, against that of an empty table.

    `own_counts` is what each candidate has added to the table: a word is no witness for itself.
    """
    ratios = np.ones((len(own_counts), KINDS))
    for word in range(len(first) - 1):
        for candidate in range(first[word], first[word + 1]):
            _add(table, events, candidate, -own_counts[candidate])
        for candidate in range(first[word], first[word + 1]):
            for event in range(events.first[candidate], events.first[candidate + 1]):
                kind, count = events.kind[event], table[events.outcome[event]]
                if kind >= FORM:
                    ratios[candidate, kind] = 1 + count / _AGREEMENT_PRIOR
                else:
                    total = max(table[events.context[event]], count)
                    ratios[candidate, kind] *= (count + _AGREEMENT_PRIOR) / (
                        total + _AGREEMENT_PRIOR
                    )
        for candidate in range(first[word], first[word + 1]):
            _add(table, events, candidate, own_counts[candidate])
    return ratios


@kernel
def surprise(confirmed: Array, expected: Array, events: Events) -> Array:
    """[candidate, kind]: how much more often its events were confirmed than the model expected."""
    ratios = np.ones((len(events.first) - 1, KINDS))
    for candidate in range(len(ratios)):
        for event in range(events.first[candidate], events.first[candidate + 1]):
            slot = events.outcome[event]
            ratio = (confirmed[slot] + _SURPRISE_PRIOR) / (expected[slot] + _SURPRISE_PRIOR)
            ratios[candidate, events.kind[event]] *= ratio
    return ratios

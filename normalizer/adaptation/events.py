"""A scribe's habits: counts of how things are written, and how well a candidate agrees with them.

A candidate is a set of events, each an outcome in a context: *ö* is written `ew`; the ending
`-yth` is read *-it*. A table counts events and contexts in hashed slots. Counts are whole
numbers, so what is added can be taken away exactly.
"""

from typing import NamedTuple

import numpy as np

from normalizer.channel.alignment import LONGEST_LABEL
from normalizer.channel.rules import Channel
from normalizer.decoder.candidates import Candidates
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.sequences import Array, Sequences, digest_of, mix, owners, string_at
from normalizer.numeric.trie import ABSENT, ROOT, descend
from normalizer.ranking.nbest import NBest
from normalizer.ranking.pruning import Likely

WRITTEN, WRITTEN_BEFORE, READ, READ_BETWEEN, ENDING, LONG_ENDING, OPENING, FORM, STEM = range(9)
"""The kinds of event. The first four occur throughout a word, the others once."""
KIND_NAMES = (
    *("written", "written_before", "read", "read_between"),
    *("ending", "long_ending", "opening", "form", "stem"),
)
KINDS = len(KIND_NAMES)
_MEANT = KINDS
"""Not an event: a run of modern letters, counted as the context of WRITTEN however it was cut."""
_PER_SYMBOL = 4

ONE_WORD = 256
"""The count that a distinct word shares among its candidates."""
_SLOTS = 1 << 19
_AGREEMENT_PRIOR, _SURPRISE_PRIOR = 0.1 * ONE_WORD, 0.5 * ONE_WORD
"""Added to both sides of a ratio of counts."""
_CHANNEL_WORTH = 5.0 * ONE_WORD
"""How many of the scribe's own spellings the trained channel counts for."""
_UNLISTED_RULE = 0.01


class Events(NamedTuple):
    """Candidate `c` of those asked for has the events `first[c]:first[c + 1]`."""

    first: Array
    kind: Array
    context: Array
    """The slot of the context."""
    outcome: Array
    """The slot of the outcome in that context."""
    usual: Array
    """For WRITTEN, the outcome's probability in the trained channel."""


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
def _note_links(channel: Channel, word: Array, links: Array, events: Events, count: int) -> int:
    """A label is written as its symbol and the silent symbols after it."""
    labels, end, following = channel.links.labels, len(word), 0
    for position in range(len(word) - 1, -1, -1):
        link, label = links[position], string_at(labels, links[position])
        count = _note(events, count, READ, digest_of(word[position : position + 2]), link)
        around = mix(digest_of(word[max(position - 1, 0) : position + 3]), position == 0)
        count = _note(events, count, READ_BETWEEN, around, link)
        if len(label):
            meant, written = digest_of(label), digest_of(word[position:end])
            rule = descend(channel.joint.trie, ROOT, links[position:end])
            usual = _UNLISTED_RULE if rule == ABSENT else channel.rule_probability[rule]
            events.usual[count] = usual
            count = _note(events, count, WRITTEN, meant, written)
            count = _note(events, count, WRITTEN_BEFORE, mix(meant, following), written)
            end, following = position, label[0]
    count = _note(events, count, ENDING, digest_of(word[-3:]), digest_of(links[-3:]))
    count = _note(events, count, LONG_ENDING, digest_of(word[-5:]), digest_of(links[-5:]))
    return _note(events, count, OPENING, digest_of(word[:6]), digest_of(links[:5]))


@routine
def _note_form(form: Array, events: Events, count: int) -> int:
    for start in range(len(form)):
        for end in range(start + 1, min(start + LONGEST_LABEL, len(form)) + 1):
            count = _note(events, count, WRITTEN, digest_of(form[start:end]), 0)
            events.kind[count - 1] = _MEANT
    count = _note(events, count, FORM, 0, digest_of(form))
    return _note(events, count, STEM, 0, digest_of(form[:6]))


@kernel
def _list_events(
    channel: Channel,
    originals: Sequences,
    candidates: Candidates,
    words: Array,
    asked: Array,
    events: Events,
) -> None:
    count = 0
    for index in range(len(asked)):
        links, form = (
            string_at(candidates.links, asked[index]),
            string_at(candidates.forms, asked[index]),
        )
        if len(links):
            count = _note_links(channel, string_at(originals, words[index]), links, events, count)
        count = _note_form(form, events, count)
        events.first[index + 1] = count


def list_events(channel: Channel, nbest: NBest, likely: Likely) -> Events:
    asked, candidates = likely.candidate, nbest.candidates
    each = (
        _PER_SYMBOL * candidates.links.lengths[asked]
        + LONGEST_LABEL * candidates.forms.lengths[asked]
    )
    most = int(each.sum()) + KINDS * len(asked)
    events = Events(
        first=np.zeros(len(asked) + 1, np.int32),
        kind=np.empty(most, np.uint8),
        context=np.empty(most, np.int32),
        outcome=np.empty(most, np.int32),
        usual=np.empty(most, np.float32),
    )
    _list_events(channel, nbest.originals, candidates, owners(likely.first), asked, events)
    return events


def shares(likely: Likely) -> Array:
    """The count that each likely candidate adds to a table."""
    return (likely.probability * ONE_WORD + 0.5).astype(np.int32)


@inlined
def _add(table: Array, events: Events, candidate: int, count: int) -> None:
    if count:
        for event in range(events.first[candidate], events.first[candidate + 1]):
            if events.kind[event] != WRITTEN:
                table[events.context[event]] += count
            if events.kind[event] != _MEANT:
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
                total = max(table[events.context[event]], count)
                if kind == WRITTEN:
                    weighed = count / events.usual[event]
                    ratios[candidate, kind] *= (weighed + _CHANNEL_WORTH) / (total + _CHANNEL_WORTH)
                elif kind < FORM:
                    smoothed = (count + _AGREEMENT_PRIOR) / (total + _AGREEMENT_PRIOR)
                    ratios[candidate, kind] *= smoothed
                elif kind != _MEANT:
                    ratios[candidate, kind] = 1 + count / _AGREEMENT_PRIOR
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
            if events.kind[event] != _MEANT:
                ratios[candidate, events.kind[event]] *= ratio
    return ratios

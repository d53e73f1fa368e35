"""The distinct forms that searches find, packed into arrays.

Of the alignments that spell one form, the best is kept.
"""

from typing import NamedTuple

import numpy as np

from normalizer.channel.alignment import LONGEST_LABEL
from normalizer.decoder.hypotheses import LETTERS, PARTS, Decoder
from normalizer.decoder.search import Beam, Workspace, search
from normalizer.kernels import inlined, routine
from normalizer.numeric.sequences import UNKNOWN, Array, Sequences, digest_of, string_at

_UNREACHABLE = -4.0
"""What each symbol costs, in every log probability, for a form that no links spell."""


class Candidates(NamedTuple):
    """Word `w` has the candidates `first[w]:first[w + 1]`: those found, best first, and then
    those that were only required."""

    first: Array
    forms: Sequences
    links: Sequences
    """One for each symbol of the original; none for a form that no links spell."""
    digests: Array
    parts: Array


def reserve(words: Sequences, forms_per_word: Array, required_letters: int) -> Candidates:
    """Room for the candidates of the words."""
    most, positions = int(forms_per_word.sum()), int(forms_per_word @ words.lengths)
    letters = LONGEST_LABEL * positions + required_letters
    return Candidates(
        first=np.zeros(words.size + 1, np.int32),
        forms=Sequences(np.empty(letters, np.uint16), np.zeros(most + 1, np.int32)),
        links=Sequences(np.empty(positions, np.uint16), np.zeros(most + 1, np.int32)),
        digests=np.empty(most, np.int64),
        parts=np.empty((most, PARTS), np.float32),
    )


def trimmed(candidates: Candidates) -> Candidates:
    """Without the room that was not used."""
    count = candidates.first[-1]
    forms, links = (
        Sequences(packed.symbols[: packed.starts[count]], packed.starts[: count + 1])
        for packed in (candidates.forms, candidates.links)
    )
    return Candidates(
        candidates.first, forms, links, candidates.digests[:count], candidates.parts[:count]
    )


@inlined
def _is_listed(candidates: Candidates, word: int, digest: int) -> bool:
    listed = False
    for candidate in range(candidates.first[word], candidates.first[word + 1]):
        listed |= candidates.digests[candidate] == digest
    return listed


@routine
def _record(
    decoder: Decoder, pool: Array, index: int, length: int, candidates: Candidates, word: int
) -> None:
    """Add a finished hypothesis of an original of `length` symbols to the word's candidates."""
    channel, candidate = decoder.channel, candidates.first[word + 1]
    candidates.first[word + 1] += 1
    candidates.digests[candidate] = pool[index].digest
    for part in range(PARTS):
        candidates.parts[candidate, part] = pool[index].parts[part]
    start = candidates.links.starts[candidate]
    candidates.links.starts[candidate + 1] = start + length
    letter = candidates.forms.starts[candidate] + int(pool[index].parts[LETTERS])
    candidates.forms.starts[candidate + 1] = letter
    for position in range(length, -1, -1):
        if position < length:
            candidates.links.symbols[start + position] = pool[index].link
        label = string_at(channel.links.labels, pool[index].link)
        letter -= len(label)
        for offset in range(len(label)):
            candidates.forms.symbols[letter + offset] = label[offset]
        index = pool[index].parent


@routine
def _record_unreachable(form: Array, length: int, candidates: Candidates, word: int) -> None:
    candidate = candidates.first[word + 1]
    candidates.first[word + 1] += 1
    candidates.digests[candidate] = digest_of(form)
    cost = _UNREACHABLE * max(length, len(form))
    for part in range(PARTS):
        candidates.parts[candidate, part] = cost if part < LETTERS else 1
    candidates.parts[candidate, LETTERS] = len(form)
    candidates.links.starts[candidate + 1] = candidates.links.starts[candidate]
    candidates.forms.starts[candidate + 1] = candidates.forms.starts[candidate] + len(form)
    for offset in range(len(form)):
        candidates.forms.symbols[candidates.forms.starts[candidate] + offset] = form[offset]


@routine
def list_best(
    decoder: Decoder,
    original: Array,
    beam: Beam,
    work: Workspace,
    candidates: Candidates,
    word: int,
) -> None:
    """Begin the candidates of the next word with what the search finds: at least one form.

    `work.tagger_scores` must be the word's.
    """
    candidates.first[word + 1] = candidates.first[word]
    for rank in range(min(search(decoder, original, original[:0], beam, work), beam.size)):
        finished = work.beams[0, rank]
        if not _is_listed(candidates, word, work.pool[finished].digest):
            _record(decoder, work.pool, finished, len(original), candidates, word)
    # With only silent symbols, the word passes through.
    if candidates.first[word + 1] == candidates.first[word]:
        work.keys[0] = UNKNOWN
        _record_unreachable(work.keys[:1], len(original), candidates, word)


@routine
def require(
    decoder: Decoder,
    original: Array,
    form: Array,
    beam: Beam,
    work: Workspace,
    candidates: Candidates,
    word: int,
) -> None:
    """After `list_best`, make sure that the word's candidates include this form."""
    if len(form) and not _is_listed(candidates, word, digest_of(form)):
        if search(decoder, original, form, beam, work):
            _record(decoder, work.pool, work.beams[0, 0], len(original), candidates, word)
        else:
            _record_unreachable(form, len(original), candidates, word)

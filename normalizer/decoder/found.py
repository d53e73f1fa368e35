"""The distinct forms that searches find, packed into arrays.

Of the alignments that spell one form, the best is kept.
"""

from typing import NamedTuple

import numpy as np

from normalizer.channel.alignment import LONGEST_LABEL
from normalizer.channel.tagger import tag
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


def trimmed(found: Candidates) -> Candidates:
    """Without the room that was not used."""
    count = found.first[-1]
    forms, links = (
        Sequences(packed.symbols[: packed.starts[count]], packed.starts[: count + 1])
        for packed in (found.forms, found.links)
    )
    return Candidates(found.first, forms, links, found.digests[:count], found.parts[:count])


@inlined
def _is_listed(found: Candidates, word: int, digest: int) -> bool:
    listed = False
    for candidate in range(found.first[word], found.first[word + 1]):
        listed |= found.digests[candidate] == digest
    return listed


@routine
def _record(
    decoder: Decoder, pool: Array, index: int, length: int, found: Candidates, word: int
) -> None:
    """Add a finished hypothesis of an original of `length` symbols to the word's candidates."""
    channel, candidate = decoder.channel, found.first[word + 1]
    found.first[word + 1] += 1
    found.digests[candidate] = pool[index].digest
    for part in range(PARTS):
        found.parts[candidate, part] = pool[index].parts[part]
    start = found.links.starts[candidate]
    found.links.starts[candidate + 1] = start + length
    letter = found.forms.starts[candidate] + int(pool[index].parts[LETTERS])
    found.forms.starts[candidate + 1] = letter
    for position in range(length, -1, -1):
        if position < length:
            found.links.symbols[start + position] = pool[index].link
        label = string_at(channel.links.labels, pool[index].link)
        letter -= len(label)
        for offset in range(len(label)):
            found.forms.symbols[letter + offset] = label[offset]
        index = pool[index].parent


@routine
def _record_unreachable(form: Array, length: int, found: Candidates, word: int) -> None:
    candidate = found.first[word + 1]
    found.first[word + 1] += 1
    found.digests[candidate] = digest_of(form)
    cost = _UNREACHABLE * max(length, len(form))
    for part in range(PARTS):
        found.parts[candidate, part] = cost if part < LETTERS else 1
    found.parts[candidate, LETTERS] = len(form)
    found.links.starts[candidate + 1] = found.links.starts[candidate]
    found.forms.starts[candidate + 1] = found.forms.starts[candidate] + len(form)
    for offset in range(len(form)):
        found.forms.symbols[found.forms.starts[candidate] + offset] = form[offset]


@routine
def list_best(
    decoder: Decoder, original: Array, beam: Beam, work: Workspace, found: Candidates, word: int
) -> None:
    """Begin the candidates of the next word with what the search finds: at least one form."""
    found.first[word + 1] = found.first[word]
    tag(decoder.tagger, decoder.channel.links, original, work.keys, work.layers, work.tagger_scores)
    for rank in range(min(search(decoder, original, original[:0], beam, work), beam.size)):
        finished = work.beams[0, rank]
        if not _is_listed(found, word, work.pool[finished].digest):
            _record(decoder, work.pool, finished, len(original), found, word)
    if found.first[word + 1] == found.first[word]:  # Only silent symbols: the word passes through.
        work.keys[0] = UNKNOWN
        _record_unreachable(work.keys[:1], len(original), found, word)


@routine
def require(
    decoder: Decoder,
    original: Array,
    form: Array,
    beam: Beam,
    work: Workspace,
    found: Candidates,
    word: int,
) -> None:
    """After `list_best`, make sure that the word's candidates include this form."""
    if len(form) and not _is_listed(found, word, digest_of(form)):
        if search(decoder, original, form, beam, work):
            _record(decoder, work.pool, work.beams[0, 0], len(original), found, word)
        else:
            _record_unreachable(form, len(original), found, word)

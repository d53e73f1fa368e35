"""Which forms a word's list has: those that the search finds, and those that training suggests."""

from typing import NamedTuple

import numpy as np

from normalizer.decoder.candidates import Candidates, list_best, require, reserve, trimmed
from normalizer.decoder.hypotheses import Decoder
from normalizer.decoder.search import Beam, Workspace, workspace
from normalizer.kernels import kernel, routine
from normalizer.numeric.sequences import Array, Sequences, digest_of, string_at
from normalizer.numeric.trie import ABSENT, ROOT, descend
from normalizer.ranking.memory import (
    ALTERNANTS,
    EXACT,
    FOLDED,
    INDICES,
    Memory,
    find,
    spelling_keys,
)
from normalizer.text.tokens import MAX_WORD_LENGTH

_REMEMBERED = (5, 2, 3)
"""How many of the commonest forms in each of the memory's indices are always listed."""
_EASE = 1.5
"""How much less margin and slack the search gets for a word that training saw."""


class Request(NamedTuple):
    originals: Sequences
    unchanged: Sequences
    """The letters of each original, as symbols of the modern alphabet."""
    first_wanted: Array
    wanted: Sequences
    """More forms to list: `first_wanted[w]:first_wanted[w + 1]` for word `w`."""


@routine
def _add_suggested(
    decoder: Decoder,
    memory: Memory,
    request: Request,
    places: Array,
    beam: Beam,
    work: Workspace,
    candidates: Candidates,
    word: int,
) -> None:
    original = string_at(request.originals, word)
    for kind, index in enumerate((memory.exact, memory.folded, memory.alternants)):
        first = index.first[places[kind]]
        for entry in range(first, min(index.first[places[kind] + 1], first + _REMEMBERED[kind])):
            form = string_at(memory.forms, index.form[entry])
            require(decoder, original, form, beam, work, candidates, word)
    unchanged = string_at(request.unchanged, word)
    node = descend(decoder.lexicon.trie, ROOT, unchanged)
    if node != ABSENT and decoder.lexicon.word_mass[node]:
        require(decoder, original, unchanged, beam, work, candidates, word)
    for wanted in range(request.first_wanted[word], request.first_wanted[word + 1]):
        require(decoder, original, string_at(request.wanted, wanted), beam, work, candidates, word)


@kernel
def _list(
    decoder: Decoder,
    memory: Memory,
    request: Request,
    plain: bool,
    beam: Beam,
    work: Workspace,
    candidates: Candidates,
    places: Array,
    unchanged: Array,
) -> None:
    for word in range(len(places)):
        original = string_at(request.originals, word)
        exact, folded = spelling_keys(original, memory.fold)
        places[word, EXACT] = find(memory.exact, exact)
        places[word, FOLDED] = find(memory.folded, folded)
        ease = _EASE * (places[word, EXACT] < len(memory.exact.digests))
        effort = Beam(beam.width, beam.size, beam.least, beam.margin - ease, beam.slack - ease)
        list_best(decoder, original, effort, work, candidates, word)
        places[word, ALTERNANTS] = find(
            memory.alternants, candidates.digests[candidates.first[word]]
        )
        unchanged[word] = digest_of(string_at(request.unchanged, word))
        if not plain:
            _add_suggested(decoder, memory, request, places[word], beam, work, candidates, word)


class Lookups(NamedTuple):
    """The words' candidates, and what was looked up for each word on the way."""

    originals: Sequences
    candidates: Candidates
    places: Array
    """[word, index]: where each of the memory's indices has the word."""
    unchanged: Array
    """The digest of each word read as a modern form."""


def list_candidates(
    decoder: Decoder, memory: Memory, request: Request, beam: Beam, *, plain: bool
) -> Lookups:
    """A `plain` list has only what the search finds. Runs without the GIL."""
    words = request.originals
    suggested = sum(_REMEMBERED) + 1
    candidates = reserve(
        words,
        beam.size + suggested + request.first_wanted[1:] - request.first_wanted[:-1],
        words.size * suggested * MAX_WORD_LENGTH + len(request.wanted.symbols),
    )
    work = workspace(decoder, int(words.lengths.max(initial=0)), beam)
    places, unchanged = np.empty((words.size, INDICES), np.int32), np.empty(words.size, np.int64)
    _list(decoder, memory, request, plain, beam, work, candidates, places, unchanged)
    return Lookups(words, trimmed(candidates), places, unchanged)

"""Which forms a word's list has: those that the search finds, and those that training suggests."""

from typing import NamedTuple

import numpy as np

from normalizer.decoder.found import Candidates, list_best, require, reserve, trimmed
from normalizer.decoder.hypotheses import Decoder
from normalizer.decoder.search import Beam, Workspace, workspace
from normalizer.kernels import kernel, routine
from normalizer.numeric.sequences import Array, Sequences, digest_of, string_at
from normalizer.numeric.trie import ABSENT, ROOT, descend
from normalizer.ranking.memory import EXACT, FOLDED, INDICES, KINDRED, Memory, find, spelling_keys
from normalizer.text.tokens import MAX_WORD_LENGTH

_REMEMBERED = (5, 2, 3)
"""How many of the commonest forms in each of the memory's indices are always listed."""
_EASE = 1.5
"""How much less margin and slack the search gets for a word that training saw."""


class Request(NamedTuple):
    originals: Sequences
    unchanged: Sequences
    """Each word read as a modern form."""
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
    found: Candidates,
    word: int,
) -> None:
    original = string_at(request.originals, word)
    for kind, index in enumerate((memory.exact, memory.folded, memory.kindred)):
        first = index.first[places[kind]]
        for entry in range(first, min(index.first[places[kind] + 1], first + _REMEMBERED[kind])):
            form = string_at(memory.forms, index.form[entry])
            require(decoder, original, form, beam, work, found, word)
    unchanged = string_at(request.unchanged, word)
    node = descend(decoder.lexicon.trie, ROOT, unchanged)
    if node != ABSENT and decoder.lexicon.word_mass[node]:
        require(decoder, original, unchanged, beam, work, found, word)
    for wanted in range(request.first_wanted[word], request.first_wanted[word + 1]):
        require(decoder, original, string_at(request.wanted, wanted), beam, work, found, word)


@kernel
def _list(
    decoder: Decoder,
    memory: Memory,
    request: Request,
    plain: bool,
    beam: Beam,
    work: Workspace,
    found: Candidates,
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
        list_best(decoder, original, effort, work, found, word)
        places[word, KINDRED] = find(memory.kindred, found.digests[found.first[word]])
        unchanged[word] = digest_of(string_at(request.unchanged, word))
        if not plain:
            _add_suggested(decoder, memory, request, places[word], beam, work, found, word)


class Listing(NamedTuple):
    originals: Sequences
    found: Candidates
    places: Array
    """[word, index]: where each of the memory's indices has the word."""
    unchanged: Array
    """The digest of each word read as a modern form."""


def list_candidates(
    decoder: Decoder, memory: Memory, request: Request, beam: Beam, *, plain: bool
) -> Listing:
    """A `plain` list has only what the search finds. Runs without the GIL."""
    words = request.originals
    suggested = sum(_REMEMBERED) + 1
    found = reserve(
        words,
        beam.size + suggested + request.first_wanted[1:] - request.first_wanted[:-1],
        words.size * suggested * MAX_WORD_LENGTH + len(request.wanted.symbols),
    )
    work = workspace(decoder, int(words.lengths.max(initial=0)), beam)
    places, unchanged = np.empty((words.size, INDICES), np.int32), np.empty(words.size, np.int64)
    _list(decoder, memory, request, plain, beam, work, found, places, unchanged)
    return Listing(words, trimmed(found), places, unchanged)

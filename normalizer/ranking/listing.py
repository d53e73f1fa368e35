"""Which forms a word's list has: those that the searches find, and those that training suggests."""

from typing import NamedTuple

import numpy as np

from normalizer.channel.favoured import Favoured, favour
from normalizer.channel.tagger import tag
from normalizer.decoder.candidates import Candidates, list_best, require, reserve, trimmed
from normalizer.decoder.hypotheses import TAGGER, Decoder
from normalizer.decoder.search import Beam, Workspace, workspace
from normalizer.grammar.measures import (
    ANALYSED,
    Grammar,
    Measures,
    Parser,
    measure_form,
    new_parser,
    unmeasured,
)
from normalizer.grammar.nearest import MOST_WORDS, Nearest, find_nearest, room_for_nearest
from normalizer.kernels import inlined, kernel, routine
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
_FOR_NON_WORD, _FOR_WORD = 5.0, 3.0
"""The margin of the search for real words, by what the beam search's best form is."""
_USUAL = -4.0
"""The least ln P, under the tagger, of a spelling that leaves nothing unusual to look for."""


class Request(NamedTuple):
    originals: Sequences
    unchanged: Sequences
    """The letters of each original, as symbols of the modern alphabet."""
    first_wanted: Array
    wanted: Sequences
    """More forms to list: `first_wanted[w]:first_wanted[w + 1]` for word `w`."""
    favoured: Favoured


class Lookups(NamedTuple):
    """The words' candidates, and what was looked up on the way."""

    originals: Sequences
    candidates: Candidates
    measures: Measures
    places: Array
    """[word, index]: where each of the memory's indices has the word."""
    unchanged: Array
    """The digest of each word read as a modern form."""
    searched: Array
    """Where the candidates end that the beam search found for each word."""
    leader: Array
    """Each word's first candidate that is a real word, or else its first."""


class _Guidance(NamedTuple):
    parser: Parser
    nearest: Nearest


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


@routine
def _add_real_words(
    decoder: Decoder,
    grammar: Grammar,
    beam: Beam,
    work: Workspace,
    guidance: _Guidance,
    lookups: Lookups,
    is_seen: bool,
    word: int,
) -> None:
    """A spelling that is usual or that training saw needs none, unless its best form is no word."""
    candidates, nearest, measures = lookups.candidates, guidance.nearest, lookups.measures
    original, best = string_at(lookups.originals, word), candidates.first[word]
    measure_form(grammar, string_at(candidates.forms, best), guidance.parser, measures, best)
    is_word = measures.numbers[best, ANALYSED] > 0
    if not (is_word and (is_seen or candidates.parts[best, TAGGER] > _USUAL)):
        links, margin = decoder.channel.links, _FOR_WORD if is_word else _FOR_NON_WORD
        find_nearest(grammar, links, original, work.tagger_scores, margin, nearest)
        for slot in range(MOST_WORDS):
            form = nearest.forms[slot][: nearest.lengths[slot]]
            require(decoder, original, form, beam, work, candidates, word)


@routine
def _measure(grammar: Grammar, parser: Parser, lookups: Lookups, start: int, word: int) -> None:
    candidates = lookups.candidates
    for candidate in range(start, candidates.first[word + 1]):
        form = string_at(candidates.forms, candidate)
        measure_form(grammar, form, parser, lookups.measures, candidate)


@inlined
def _leader(lookups: Lookups, word: int) -> int:
    """The first candidate that is a word, or else the first."""
    first = lookups.candidates.first
    for candidate in range(first[word], first[word + 1]):
        if lookups.measures.numbers[candidate, ANALYSED]:
            return candidate
    return first[word]


@kernel
def _list(
    decoder: Decoder,
    grammar: Grammar | None,
    memory: Memory,
    request: Request,
    plain: bool,
    beam: Beam,
    work: Workspace,
    guidance: _Guidance,
    lookups: Lookups,
) -> None:
    candidates, places, links = lookups.candidates, lookups.places, decoder.channel.links
    for word in range(len(places)):
        original = string_at(request.originals, word)
        exact, folded = spelling_keys(original, memory.fold)
        places[word, EXACT] = find(memory.exact, exact)
        places[word, FOLDED] = find(memory.folded, folded)
        is_seen = places[word, EXACT] < len(memory.exact.digests)
        ease = _EASE * is_seen
        effort = Beam(beam.width, beam.size, beam.least, beam.margin - ease, beam.slack - ease)
        tag(decoder.tagger, links, original, work.keys, work.layers, work.tagger_scores)
        favour(request.favoured, links, original, work.tagger_scores)
        list_best(decoder, original, effort, work, candidates, word)
        lookups.searched[word] = candidates.first[word + 1]
        if grammar is not None:
            if not plain:
                _add_real_words(decoder, grammar, beam, work, guidance, lookups, is_seen, word)
            _measure(grammar, guidance.parser, lookups, candidates.first[word], word)
        lookups.leader[word], found = _leader(lookups, word), candidates.first[word + 1]
        places[word, ALTERNANTS] = find(memory.alternants, candidates.digests[lookups.leader[word]])
        lookups.unchanged[word] = digest_of(string_at(request.unchanged, word))
        if not plain:
            _add_suggested(decoder, memory, request, places[word], beam, work, candidates, word)
        for wanted in range(request.first_wanted[word], request.first_wanted[word + 1]):
            form = string_at(request.wanted, wanted)
            require(decoder, original, form, beam, work, candidates, word)
        if grammar is not None:
            _measure(grammar, guidance.parser, lookups, found, word)


def list_candidates(
    decoder: Decoder,
    grammar: Grammar | None,
    memory: Memory,
    request: Request,
    beam: Beam,
    *,
    plain: bool,
) -> Lookups:
    """A `plain` list has only what the beam search finds, and what is wanted."""
    words = request.originals
    suggested = sum(_REMEMBERED) + 1
    candidates = reserve(
        words,
        beam.size + MOST_WORDS + suggested + request.first_wanted[1:] - request.first_wanted[:-1],
        words.size * suggested * MAX_WORD_LENGTH + len(request.wanted.symbols),
    )
    work = workspace(decoder, int(words.lengths.max(initial=0)), beam)
    lookups = Lookups(
        words,
        candidates,
        unmeasured(len(candidates.digests)),
        places=np.empty((words.size, INDICES), np.int32),
        unchanged=np.empty(words.size, np.int64),
        searched=np.empty(words.size, np.int32),
        leader=np.empty(words.size, np.int32),
    )
    guidance = _Guidance(new_parser(), room_for_nearest(work.tagger_scores))
    _list(decoder, grammar, memory, request, plain, beam, work, guidance, lookups)
    measures = Measures(*(column[: candidates.first[-1]] for column in lookups.measures))
    return lookups._replace(candidates=trimmed(candidates), measures=measures)

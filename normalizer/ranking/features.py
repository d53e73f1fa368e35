"""What the word ranker sees of each candidate."""

from typing import NamedTuple

import numpy as np

from normalizer.decoder.hypotheses import LETTERS, PARTS, WORDS, Decoder
from normalizer.decoder.search import Candidates
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.network import Rows, log_softmax
from normalizer.numeric.sequences import SPACE, Array, Sequences, digest_of, mix, string_at
from normalizer.ranking.memory import Index, Memory, pair_count, total_count
from normalizer.ranking.morphology import (
    KNOWN,
    MEASURES,
    Morphology,
    measure_form,
    scratch_for,
)

# The columns, in groups.
_BEHIND_BEST = 0  # Each log probability, against the best in the list.
_PER_LETTER = _BEHIND_BEST + LETTERS  # And against the original's length.
_EXACT = _PER_LETTER + LETTERS
_FOLDED = _EXACT + 3
SEARCH, LENGTH, GROWTH, SPACES_READ, SPACES_WRITTEN, UNCHANGED, RAREST_LINK, UNREACHABLE = range(
    _FOLDED + 3, _FOLDED + 11
)
MEASURED = UNREACHABLE + 1
_MEASURED_BEHIND_BEST = MEASURED + MEASURES
COLUMNS = _MEASURED_BEHIND_BEST + MEASURES
_KEYS = 4

TIMES_SEEN = _EXACT
MORPHOLOGY_COLUMNS = [
    group + measure
    for group in (MEASURED, _MEASURED_BEHIND_BEST)
    for measure in range(KNOWN, MEASURES)
]


class Originals(NamedTuple):
    symbols: Sequences
    exact: Array
    """Each word's place in the memory's exact index."""
    folded: Array
    unchanged: Array
    """The digest of the word read as a modern form."""


@inlined
def _log_count(count: int) -> float:
    return np.log(np.float32(1 + count)) if count else np.float32(0)  # type: ignore[return-value]


@inlined
def _recall(
    forms: Sequences,
    index: Index,
    place: int,
    found: Candidates,
    word: int,
    numbers: Array,
    column: int,
) -> None:
    total = total_count(index, place)
    seen = _log_count(total)
    for candidate in range(found.first[word], found.first[word + 1]):
        count = pair_count(forms, index, place, string_at(found.forms, candidate))
        numbers[candidate, column] = seen
        numbers[candidate, column + 1] = _log_count(count)
        numbers[candidate, column + 2] = count / (total + 0.5)


@inlined
def _behind_best(
    source: Array, column: int, low: int, high: int, numbers: Array, target: int
) -> None:
    best = source[low, column]
    for candidate in range(low, high):
        best = max(best, source[candidate, column])
    for candidate in range(low, high):
        numbers[candidate, target] = max(source[candidate, column] - best, -20)


@routine
def _describe_word(
    decoder: Decoder,
    memory: Memory,
    morphology: Morphology,
    originals: Originals,
    found: Candidates,
    word: int,
    scratch: Array,
    rows: Rows,
    flags: Array,
) -> None:
    low, high = found.first[word], found.first[word + 1]
    original, numbers = string_at(originals.symbols, word), rows.numbers
    spaces = 0
    for position in range(len(original)):
        spaces += original[position] == SPACE
    for candidate in range(low, high):
        row, parts = numbers[candidate], found.parts[candidate]
        form, links = string_at(found.forms, candidate), string_at(found.links, candidate)
        rows.prior[candidate] = 0
        for part in range(PARTS):
            rows.prior[candidate] += decoder.weights[part] * parts[part]
        for part in range(LETTERS):
            row[_PER_LETTER + part] = max(parts[part] / (len(original) + 1), -8)
        rarest = np.float32(1)
        for position in range(len(links)):
            rarest = min(rarest, decoder.channel.links.share[links[position]])
        row[LENGTH] = min(len(original), 20)
        row[GROWTH] = parts[LETTERS] - len(original)
        row[SPACES_READ], row[SPACES_WRITTEN] = spaces, parts[WORDS] - 1
        row[UNCHANGED] = found.digests[candidate] == originals.unchanged[word]
        row[RAREST_LINK], row[UNREACHABLE] = np.log(rarest), len(links) == 0
        letters = flags[found.forms.starts[candidate] :]
        measure_form(decoder.lexicon, morphology, form, scratch, row[MEASURED:], letters)
        rows.keys[candidate, 0] = mix(1, digest_of(form[-2:]))
        rows.keys[candidate, 1] = mix(2, digest_of(form[-4:]))
        rows.keys[candidate, 2] = mix(3, digest_of(links[-2:]))
        rows.keys[candidate, 3] = mix(4, digest_of(form[:3]))
    log_softmax(rows.prior[low:high], -np.inf)
    _recall(memory.forms, memory.exact, originals.exact[word], found, word, numbers, _EXACT)
    _recall(memory.forms, memory.folded, originals.folded[word], found, word, numbers, _FOLDED)
    for part in range(LETTERS):
        _behind_best(found.parts, part, low, high, numbers, _BEHIND_BEST + part)
    for measure in range(MEASURES):
        _behind_best(
            numbers, MEASURED + measure, low, high, numbers, _MEASURED_BEHIND_BEST + measure
        )
    for candidate in range(low, high):
        search = max(rows.prior[candidate], -16)
        numbers[candidate, SEARCH] = search
        # Untrained, the ranker trusts a seen pair first and the search second.
        remembered = numbers[candidate, _EXACT + 2]
        rows.prior[candidate] = 3 + (max(search, -4) + 5 * remembered if remembered else search)


@kernel
def _describe(
    decoder: Decoder,
    memory: Memory,
    morphology: Morphology,
    originals: Originals,
    found: Candidates,
    scratch: Array,
    rows: Rows,
    flags: Array,
) -> None:
    for word in range(len(found.first) - 1):
        _describe_word(decoder, memory, morphology, originals, found, word, scratch, rows, flags)


def describe(
    decoder: Decoder,
    memory: Memory,
    morphology: Morphology,
    originals: Originals,
    found: Candidates,
) -> tuple[Rows, Array]:
    """A row for each candidate, and morphology's flags beside the letters of the forms."""
    size = len(found.digests)
    rows = Rows(
        np.empty((size, COLUMNS), np.float32),
        np.empty((size, _KEYS), np.int32),
        np.empty(size, np.float32),
    )
    flags = np.zeros(len(found.forms.symbols), np.uint8)
    scratch = scratch_for(int(found.forms.lengths.max(initial=0)))
    _describe(decoder, memory, morphology, originals, found, scratch, rows, flags)
    return rows, flags

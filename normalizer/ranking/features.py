"""What the word ranker sees of each candidate."""

from typing import NamedTuple

import numpy as np

from normalizer.decoder.found import Candidates
from normalizer.decoder.hypotheses import LETTERS, PARTS, WORDS, Decoder
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.network import Rows, log_softmax
from normalizer.numeric.sequences import SPACE, Array, Sequences, digest_of, mix, string_at
from normalizer.ranking.listing import Listing
from normalizer.ranking.memory import INDICES, Index, Memory, total_count
from normalizer.ranking.morphology import KNOWN, MEASURES, Morphology, measure_form, scratch_for
from normalizer.source.ngram import NgramModel, score_string

# The columns, in groups.
_BACKWARDS = LETTERS
_SCORES = _BACKWARDS + 1  # The decoder's log probabilities, and the backward model's.
_BEHIND_BEST = 0  # Each of them against the best in the list.
_PER_LETTER = _BEHIND_BEST + _SCORES  # And against the original's length.
TIMES_SEEN, PAIR_SEEN, _PAIR_SHARE = range(2 * _SCORES, 2 * _SCORES + 3)  # For each index.
SEARCH, LENGTH, GROWTH, SPACES_READ, SPACES_WRITTEN, UNCHANGED, RAREST_LINK, UNREACHABLE = range(
    TIMES_SEEN + 3 * INDICES, TIMES_SEEN + 3 * INDICES + 8
)
MEASURED = UNREACHABLE + 1
_MEASURED_BEHIND_BEST = MEASURED + MEASURES
COLUMNS = _MEASURED_BEHIND_BEST + MEASURES
_KEYS = 4

MORPHOLOGY_COLUMNS = [
    group + measure
    for group in (MEASURED, _MEASURED_BEHIND_BEST)
    for measure in range(KNOWN, MEASURES)
]


class Judges(NamedTuple):
    """The models that judge finished candidates."""

    memory: Memory
    morphology: Morphology
    backwards: NgramModel
    """Of words read from their end. It knows the words of pairs and of running text, but not
    those of word lists, whose spelling may be anyone's."""


@inlined
def _log_count(count: int) -> float:
    return np.log(np.float32(1 + count)) if count else np.float32(0)  # type: ignore[return-value]


@inlined
def _note_memory(
    forms: Sequences, index: Index, place: int, found: Candidates, word: int, numbers: Array
) -> None:
    total = total_count(index, place)
    seen = _log_count(total)
    for candidate in range(found.first[word], found.first[word + 1]):
        numbers[candidate, TIMES_SEEN] = seen
        numbers[candidate, PAIR_SEEN] = numbers[candidate, _PAIR_SHARE] = 0
    for entry in range(index.first[place], index.first[place + 1]):
        digest = digest_of(string_at(forms, index.form[entry]))
        for candidate in range(found.first[word], found.first[word + 1]):
            if found.digests[candidate] == digest:
                numbers[candidate, PAIR_SEEN] = _log_count(index.count[entry])
                numbers[candidate, _PAIR_SHARE] = index.count[entry] / (total + 0.5)


@inlined
def _behind_best(numbers: Array, column: int, target: int) -> None:
    best = numbers[0, column]
    for candidate in range(len(numbers)):
        best = max(best, numbers[candidate, column])
    for candidate in range(len(numbers)):
        numbers[candidate, target] = max(numbers[candidate, column] - best, -20)


@routine
def _describe_word(
    decoder: Decoder,
    judges: Judges,
    listing: Listing,
    word: int,
    scratch: Array,
    rows: Rows,
    flags: Array,
) -> None:
    found, memory = listing.found, judges.memory
    low, high = found.first[word], found.first[word + 1]
    original, numbers = string_at(listing.originals, word), rows.numbers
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
            row[_BEHIND_BEST + part] = parts[part]
        row[_BEHIND_BEST + _BACKWARDS] = score_string(judges.backwards, form[::-1])
        for score in range(_SCORES):
            row[_PER_LETTER + score] = max(row[_BEHIND_BEST + score] / (len(original) + 1), -8)
        rarest = np.float32(1)
        for position in range(len(links)):
            rarest = min(rarest, decoder.channel.links.share[links[position]])
        row[LENGTH] = min(len(original), 20)
        row[GROWTH] = parts[LETTERS] - len(original)
        row[SPACES_READ], row[SPACES_WRITTEN] = spaces, parts[WORDS] - 1
        row[UNCHANGED] = found.digests[candidate] == listing.unchanged[word]
        row[RAREST_LINK], row[UNREACHABLE] = np.log(rarest), len(links) == 0
        letters = flags[found.forms.starts[candidate] :]
        measure_form(decoder.lexicon, judges.morphology, form, scratch, row[MEASURED:], letters)
        rows.keys[candidate, 0] = mix(1, digest_of(form[-2:]))
        rows.keys[candidate, 1] = mix(2, digest_of(form[-4:]))
        rows.keys[candidate, 2] = mix(3, digest_of(links[-2:]))
        rows.keys[candidate, 3] = mix(4, digest_of(form[:3]))
    log_softmax(rows.prior[low:high], -np.inf)
    for kind, index in enumerate((memory.exact, memory.folded, memory.kindred)):
        place = listing.places[word, kind]
        _note_memory(memory.forms, index, place, found, word, numbers[:, 3 * kind :])
    for score in range(_SCORES):
        _behind_best(numbers[low:high], _BEHIND_BEST + score, _BEHIND_BEST + score)
    for measure in range(MEASURES):
        _behind_best(numbers[low:high], MEASURED + measure, _MEASURED_BEHIND_BEST + measure)
    for candidate in range(low, high):
        search = max(rows.prior[candidate], -16)
        numbers[candidate, SEARCH] = search
        # Untrained, the ranker trusts a seen pair first and the search second.
        remembered = numbers[candidate, _PAIR_SHARE]
        rows.prior[candidate] = 3 + (max(search, -4) + 5 * remembered if remembered else search)


@kernel
def _describe(
    decoder: Decoder, judges: Judges, listing: Listing, scratch: Array, rows: Rows, flags: Array
) -> None:
    for word in range(len(listing.places)):
        _describe_word(decoder, judges, listing, word, scratch, rows, flags)


def describe(decoder: Decoder, judges: Judges, listing: Listing) -> tuple[Rows, Array]:
    """A row for each candidate, and morphology's flags beside the letters of the forms."""
    forms, size = listing.found.forms, len(listing.found.digests)
    rows = Rows(
        np.empty((size, COLUMNS), np.float32),
        np.empty((size, _KEYS), np.int32),
        np.empty(size, np.float32),
    )
    flags = np.zeros(len(forms.symbols), np.uint8)
    _describe(decoder, judges, listing, scratch_for(int(forms.lengths.max(initial=0))), rows, flags)
    return rows, flags

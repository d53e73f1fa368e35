"""What the word ranker sees of each candidate."""

from typing import NamedTuple

import numpy as np

from normalizer.decoder.candidates import Candidates
from normalizer.decoder.hypotheses import LETTERS, PART_NAMES, PARTS, WORDS, Decoder
from normalizer.grammar.measures import ANALYSIS_NAMES
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.features import Features, FeatureSet, prefixed
from normalizer.numeric.network import Rows, log_softmax
from normalizer.numeric.sequences import SPACE, Array, Sequences, digest_of, mix, string_at
from normalizer.ranking.listing import Lookups
from normalizer.ranking.memory import Index, Memory, total_count
from normalizer.ranking.morphology import (
    KNOWN,
    MEASURE_NAMES,
    MEASURES,
    Morphology,
    measure_form,
    scratch_for,
)
from normalizer.source.ngram import NgramModel, score_strings
from normalizer.source.phrases import Phrases

_numbers: list[str] = []
_keys: list[str] = []


def _declare(columns: list[str], *names: str) -> int:
    """The column of the first name, which a kernel compiles in as a constant."""
    columns += names
    return len(columns) - len(names)


# The decoder's log probabilities, and that of the backward character model.
_SCORE_NAMES = (*PART_NAMES[:LETTERS], "backward")
_SCORES, _BACKWARD = len(_SCORE_NAMES), LETTERS
_BEHIND_BEST = _declare(_numbers, *prefixed("behind_best", _SCORE_NAMES))
_PER_LETTER = _declare(_numbers, *prefixed("per_letter", _SCORE_NAMES))

# How often training saw the word, how often with this form, and that as a share.
_COUNT_NAMES = ("word_count", "pair_count", "pair_share")
_WORD_COUNT, _PAIR_COUNT, _PAIR_SHARE = range(3)
_EXACT = _declare(_numbers, *prefixed("exact", _COUNT_NAMES))
_FOLDED = _declare(_numbers, *prefixed("folded", _COUNT_NAMES))
_ALTERNANTS = _declare(_numbers, *prefixed("alternants", _COUNT_NAMES))

_SEARCH = _declare(_numbers, "search")
_LENGTH = _declare(_numbers, "length")
_GROWTH = _declare(_numbers, "growth")
_SPACES_READ = _declare(_numbers, "spaces_read")
_SPACES_WRITTEN = _declare(_numbers, "spaces_written")
_PHRASE = _declare(_numbers, "phrase")
_UNCHANGED = _declare(_numbers, "unchanged")
_RAREST_LINK = _declare(_numbers, "rarest_link")
_UNREACHABLE = _declare(_numbers, "unreachable")
_MEASURED = _declare(_numbers, *MEASURE_NAMES)
_MEASURED_BEHIND_BEST = _declare(_numbers, *prefixed("behind_best", MEASURE_NAMES))

_ANALYSIS_NAMES = (*ANALYSIS_NAMES, *prefixed("behind_best", ANALYSIS_NAMES))
_ANALYSED = _declare(_numbers, *_ANALYSIS_NAMES)
_ANALYSES = len(ANALYSIS_NAMES)
_VARIANT = _declare(_numbers, "variant_of_leader")
_ADDED = _declare(_numbers, "added")

_LAST_2 = _declare(_keys, "last_2_letters")
_LAST_4 = _declare(_keys, "last_4_letters")
_LAST_LINKS = _declare(_keys, "last_2_links")
_FIRST_3 = _declare(_keys, "first_3_letters")

FEATURES = FeatureSet(tuple(_numbers), tuple(_keys))
MORPHOLOGICAL = (
    *_ANALYSIS_NAMES,
    "variant_of_leader",
    *MEASURE_NAMES[KNOWN:],
    *prefixed("behind_best", MEASURE_NAMES[KNOWN:]),
)
"""The features that the ranker for `morphology="off"` does without."""


class FeatureModels(NamedTuple):
    """What the features are computed from, beside the decoder."""

    memory: Memory
    morphology: Morphology
    backward: NgramModel | None
    """A character model that reads words from their end. It knows the words of pairs and of running
    text, but not those of word lists, whose spelling may be anyone's. A model with an analyser
    does as well without it."""


@inlined
def _log_count(count: int) -> float:
    return np.log(np.float32(1 + count)) if count else np.float32(0)  # type: ignore[return-value]


@inlined
def _note_memory(
    forms: Sequences, index: Index, place: int, candidates: Candidates, word: int, numbers: Array
) -> None:
    total = total_count(index, place)
    seen = _log_count(total)
    for candidate in range(candidates.first[word], candidates.first[word + 1]):
        numbers[candidate, _WORD_COUNT] = seen
        numbers[candidate, _PAIR_COUNT] = numbers[candidate, _PAIR_SHARE] = 0
    for entry in range(index.first[place], index.first[place + 1]):
        digest = digest_of(string_at(forms, index.form[entry]))
        for candidate in range(candidates.first[word], candidates.first[word + 1]):
            if candidates.digests[candidate] == digest:
                numbers[candidate, _PAIR_COUNT] = _log_count(index.count[entry])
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
    models: FeatureModels,
    lookups: Lookups,
    word: int,
    scratch: Array,
    rows: Rows,
    flags: Array,
) -> None:
    candidates, memory = lookups.candidates, models.memory
    low, high = candidates.first[word], candidates.first[word + 1]
    original, numbers = string_at(lookups.originals, word), rows.numbers
    spaces = 0
    for position in range(len(original)):
        spaces += original[position] == SPACE
    for candidate in range(low, high):
        row, parts = numbers[candidate], candidates.parts[candidate]
        form, links = string_at(candidates.forms, candidate), string_at(candidates.links, candidate)
        rows.prior[candidate] = 0
        for part in range(PARTS):
            rows.prior[candidate] += decoder.weights[part] * parts[part]
        for part in range(LETTERS):
            row[_BEHIND_BEST + part] = parts[part]
        for score in range(_SCORES):
            row[_PER_LETTER + score] = max(row[_BEHIND_BEST + score] / (len(original) + 1), -8)
        rarest = np.float32(1)
        for position in range(len(links)):
            rarest = min(rarest, decoder.channel.links.share[links[position]])
        row[_LENGTH] = min(len(original), 20)
        row[_GROWTH] = parts[LETTERS] - len(original)
        row[_SPACES_READ], row[_SPACES_WRITTEN] = spaces, parts[WORDS] - 1
        row[_UNCHANGED] = candidates.digests[candidate] == lookups.unchanged[word]
        row[_RAREST_LINK], row[_UNREACHABLE] = np.log(rarest), len(links) == 0
        analysis = lookups.measures.analysis[candidate]
        row[_VARIANT] = analysis and analysis == lookups.measures.analysis[lookups.leader[word]]
        row[_ADDED] = candidate >= lookups.searched[word]
        letters = flags[candidates.forms.starts[candidate] :]
        measure_form(decoder.lexicon, models.morphology, form, scratch, row[_MEASURED:], letters)
        rows.keys[candidate, _LAST_2] = mix(1, digest_of(form[-2:]))
        rows.keys[candidate, _LAST_4] = mix(2, digest_of(form[-4:]))
        rows.keys[candidate, _LAST_LINKS] = mix(3, digest_of(links[-2:]))
        rows.keys[candidate, _FIRST_3] = mix(4, digest_of(form[:3]))
    log_softmax(rows.prior[low:high], -np.inf)
    for kind, index in enumerate((memory.exact, memory.folded, memory.alternants)):
        counts = numbers[:, (_EXACT, _FOLDED, _ALTERNANTS)[kind] :]
        place = lookups.places[word, kind]
        _note_memory(memory.forms, index, place, candidates, word, counts)
    for score in range(_SCORES):
        _behind_best(numbers[low:high], _BEHIND_BEST + score, _BEHIND_BEST + score)
    for measure in range(MEASURES):
        _behind_best(numbers[low:high], _MEASURED + measure, _MEASURED_BEHIND_BEST + measure)
    for measure in range(_ANALYSES):
        _behind_best(numbers[low:high], _ANALYSED + measure, _ANALYSED + _ANALYSES + measure)
    for candidate in range(low, high):
        search = max(rows.prior[candidate], -16)
        numbers[candidate, _SEARCH] = search
        # Untrained, the ranker trusts a seen pair first and the search second.
        remembered = numbers[candidate, _EXACT + _PAIR_SHARE]
        rows.prior[candidate] = 3 + (max(search, -4) + 5 * remembered if remembered else search)


@kernel
def _describe(
    decoder: Decoder,
    models: FeatureModels,
    lookups: Lookups,
    scratch: Array,
    rows: Rows,
    flags: Array,
) -> None:
    for word in range(len(lookups.places)):
        _describe_word(decoder, models, lookups, word, scratch, rows, flags)


def describe(
    decoder: Decoder, models: FeatureModels, phrases: Phrases, lookups: Lookups
) -> tuple[Features, Array]:
    """A row for each candidate, and morphology's flags beside the letters of the forms."""
    forms, size = lookups.candidates.forms, len(lookups.candidates.digests)
    rows = Rows(
        np.empty((size, len(FEATURES.numbers)), np.float32),
        np.empty((size, len(FEATURES.keys)), np.int32),
        np.empty(size, np.float32),
    )
    rows.numbers[:, _ANALYSED : _ANALYSED + _ANALYSES] = lookups.measures.numbers
    rows.numbers[:, _PHRASE] = phrases.of_splits(forms)
    flags = np.zeros(len(forms.symbols), np.uint8)
    backwards = Sequences(forms.symbols[::-1].copy(), forms.starts[-1] - forms.starts[::-1])
    rows.numbers[:, _BEHIND_BEST + _BACKWARD] = (
        score_strings(models.backward, backwards)[::-1] if models.backward else 0
    )
    scratch = scratch_for(int(forms.lengths.max(initial=0)))
    _describe(decoder, models._replace(backward=None), lookups, scratch, rows, flags)
    return Features(FEATURES, rows), flags

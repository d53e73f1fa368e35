"""Running a normalizer over gold pairs in each way that it is used. Case is ignored throughout."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, Unpack

import numpy as np
from rapidfuzz.distance import Levenshtein

from normalizer.adaptation.corrections import Adaptation
from normalizer.api import Normalizer
from normalizer.errors import InputError
from normalizer.evaluation.report import Detection, Mistake, Report
from normalizer.evaluation.tags import score_tags
from normalizer.numeric.sequences import Array
from normalizer.options import OptionValues
from normalizer.results import AnalysedWord
from normalizer.text.keys import modern_key, original_key

Pair = tuple[str, str]
Gold = Sequence[Pair | None]

_TOP = (1, 3, 5, 10)
_CALIBRATION_BINS = 10
_COMMONEST_ERRORS = 20
_LONGEST_BLOCK = 20
_CONTEXT = 10


def evaluate(
    normalizer: Normalizer,
    gold: Gold,
    *,
    corrections: Sequence[Pair] = (),
    analyses: Mapping[int, AnalysedWord] | None = None,
    **options: Unpack[OptionValues],
) -> Report:
    """`gold` is in text order, with None for a break. `corrections` are confirmed beforehand.

    `analyses` has the right lemma and tag of the first word of some pairs, by their index.
    """
    gold = [pair if pair and pair[0].strip() else None for pair in gold]
    pairs = [pair for pair in gold if pair]
    if not any(_is_word(normalized) for _, normalized in pairs):
        raise InputError(
            "There are no words to evaluate. Give an original and its normalization a line."
        )
    adaptation = normalizer.adaptation()
    adaptation.confirm_all(corrections)
    given = adaptation if corrections else None
    options["n"] = max(_TOP)

    options["tags"] = bool(analyses) and normalizer.has_tags
    result = normalizer.normalize_tokens(_originals(gold), adaptation=given, **options)
    scored = [
        (unit, modern_key(normalized))
        for unit, (_, normalized) in zip(result.units, pairs, strict=True)
        if _is_word(normalized)
    ]
    ranks = np.array(
        [
            [*(modern_key(each.form) for each in unit.candidates), form].index(form)
            for unit, form in scored
        ]
    )
    ranks[ranks == [len(unit.candidates) for unit, _ in scored]] = max(_TOP)
    right = ranks == 0
    seen = np.array(normalizer.seen([unit.original for unit, _ in scored]))
    confidence = np.array([unit.confidence for unit, _ in scored])
    wrong = Counter(
        (unit.original, form, modern_key(unit.normalized))
        for (unit, form), is_right in zip(scored, right, strict=True)
        if not is_right
    )
    edits = sum(count * Levenshtein.distance(form, got) for (_, form, got), count in wrong.items())
    doubted = confidence.argsort(kind="stable")[: len(confidence) // 4]
    units = dict(zip((n for n, pair in enumerate(gold) if pair), result.units, strict=True))
    tags = score_tags(
        (word, next(iter(units[index].words or ()), None))
        for index, word in (analyses or {}).items()
        if options["tags"] and index in units
    )
    options["n"], options["tags"] = 1, False
    running, joins, splits = running_text(normalizer, gold, given, **options)
    return Report(
        signature=result.signature,
        words=len(scored),
        top={k: float((ranks < k).mean()) for k in _TOP},
        character_error_rate=edits / sum(len(form) for _, form in scored),
        seen_words=int(seen.sum()),
        seen_accuracy=_share(right[seen].sum(), seen.sum()),
        unseen_accuracy=_share(right[~seen].sum(), (~seen).sum()),
        running_text_accuracy=running,
        joins=joins,
        splits=splits,
        calibration_error=calibration_error(confidence, right),
        errors_in_least_confident_quarter=_share((~right[doubted]).sum(), (~right).sum()),
        annotator_accuracy=annotator_accuracy(normalizer, gold, adaptation, **options),
        errors=[Mistake(*error, count) for error, count in wrong.most_common(_COMMONEST_ERRORS)],
        tags=tags,
    )


def _is_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def _originals(gold: Gold) -> list[str]:
    return [pair[0] if pair else "" for pair in gold]


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def calibration_error(confidence: Array, right: Array) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


class _Span(NamedTuple):
    start: int
    end: int
    written: list[str]
    modern: list[str]


def running_text(
    normalizer: Normalizer,
    gold: Gold,
    adaptation: Adaptation | None = None,
    **options: Unpack[OptionValues],
) -> tuple[float, Detection, Detection]:
    """1 - word error rate on the originals joined by spaces, a line per page; joins; splits."""
    pages = [list(filter(None, page)) for is_page, page in groupby(gold, bool) if is_page]
    expected, start = [], 0
    for original, normalized in (pair for page in pages for pair in page):
        expected.append(_Span(start, start + len(original), _words(original), _words(normalized)))
        start += len(original) + 1
    text = "\n".join(" ".join(original for original, _ in page) for page in pages)
    got = [
        _Span(unit.start, unit.end, _words(unit.original), _words(unit.normalized))
        for unit in normalizer.normalize(text, adaptation=adaptation, **options).units
    ]

    def detection(regroups: Callable[[int, int], bool]) -> Detection:
        wanted, found = (
            {span[:2] for span in spans if regroups(len(span.written), len(span.modern))}
            for spans in (expected, got)
        )
        hits = len(wanted & found)
        return Detection(_share(hits, len(found)), _share(hits, len(wanted)), len(wanted))

    reference, output = ([w for span in spans for w in span.modern] for spans in (expected, got))
    edits = Levenshtein.distance(reference, output, score_hint=len(reference) // 4)
    joins = detection(lambda written, modern: written > modern > 0)
    splits = detection(lambda written, modern: modern > written > 0)
    return 1 - edits / len(reference), joins, splits


def _words(text: str) -> list[str]:
    return [word for word in modern_key(text).split() if _is_word(word)]


def annotator_accuracy(
    normalizer: Normalizer, gold: Gold, adaptation: Adaptation, **options: Unpack[OptionValues]
) -> float:
    """How often the first suggestion is right when all earlier words have been confirmed.

    For speed, words are suggested in short blocks in which no spelling occurs twice. So each word
    knows all earlier choices for its own spelling, and others' up to a block late.
    """
    originals = _originals(gold)
    adaptation.observe(filter(None, originals))
    outcomes = []
    for start, end in _blocks(gold):
        before = originals[max(start - _CONTEXT, 0) : start]
        window = [*before, *originals[start : end + _CONTEXT]]
        units = normalizer.normalize_tokens(window, adaptation=adaptation, **options).units
        block = [pair for pair in gold[start:end] if pair]
        for unit, (_, form) in zip(units[sum(map(bool, before)) :], block, strict=False):
            if _is_word(form):
                outcomes.append(modern_key(unit.normalized) == modern_key(form))
        adaptation.confirm_all(block)
    return sum(outcomes) / len(outcomes)


def _blocks(gold: Gold) -> Iterator[tuple[int, int]]:
    start, spellings = 0, set[str]()
    for index, pair in enumerate(gold):
        if pair and _is_word(pair[1]):
            key = original_key(pair[0])
            if key in spellings or len(spellings) == _LONGEST_BLOCK:
                yield start, index
                start, spellings = index, set()
            spellings.add(key)
    yield start, len(gold)

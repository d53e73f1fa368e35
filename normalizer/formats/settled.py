"""Parts of a text that its source has settled, and that therefore overrule the model."""

import unicodedata
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec.structs import replace

from normalizer.formats.document import CHECKED, Decision, Document
from normalizer.results import DOUBTFUL_BELOW, Candidate, Kind, Unit
from normalizer.text.marks import PLAIN_WORD
from normalizer.text.sections import Section
from normalizer.text.tokens import tokenize, tokenize_units

SUREST_GUESS = 0.999
"""The highest confidence that a file gives, or is believed to give, to an unchecked form."""


def stated_confidence(written: str, decision: Decision | None) -> float:
    """The confidence of a form that comes back with the machine's figure beside it."""
    if decision and decision.status in CHECKED:
        return 1.0
    written = unicodedata.normalize("NFKC", written)
    try:
        number = float(written.rstrip("% ").replace(",", ".")) / (100 if "%" in written else 1)
    except ValueError:
        number = 0.0
    return min(number, SUREST_GUESS) if number > 0 else 0.0


def settled_unit(
    text: str,
    start: int,
    end: int,
    form: str,
    confidence: float = 1.0,
    others: Sequence[str] = (),
) -> Unit:
    """`others` are the candidates that the source lists, whose probabilities it does not give."""
    original = text[start:end]
    kind: Kind = "word"
    if form == original and not PLAIN_WORD.fullmatch(original):
        kind = tokenize_units([original])[0].kind
    if kind != "word" and confidence == SUREST_GUESS:
        confidence = 1.0
    return _unit(original, form, confidence, others, start, kind, False)


def _unit(
    original: str,
    form: str,
    confidence: float,
    others: Sequence[str],
    start: int,
    kind: Kind,
    foreign: bool,
) -> Unit:
    candidates = (
        Candidate(form, confidence, 0.0, 0.0),
        *(Candidate(other, 0.0, 0.0, 0.0) for other in others),
    )
    end, doubtful = start + len(original), confidence < DOUBTFUL_BELOW
    return Unit(original, form, confidence, candidates, start, end, kind, foreign, doubtful)


def unchanged_units(
    text: str, start: int, end: int, *, foreign: bool = False, confidence: float = 1.0
) -> Iterator[Unit]:
    """The tokens of `text[start:end]`, each as it is written."""
    for token in tokenize(text[start:end]):
        first = start + token.start
        written = text[first : start + token.end]
        if token.kind == "word" and foreign:
            yield _unit(written, written, confidence, (), first, "word", True)
        else:
            kind = "verbatim" if token.kind == "word" else token.kind
            yield _unit(written, written, 1.0, (), first, kind, False)


def settled_section(document: Document, section: Section) -> list[Unit] | None:
    """The units of a section whose words are all settled, and that therefore needs no model."""
    text, settled = document.text, document.settled
    content = section.content
    end = section.offset + len(content if isinstance(content, str) else "\n".join(content))
    low, high = (bisect_left(settled, at, key=attrgetter("start")) for at in (section.offset, end))
    if (
        low == high
        or settled[high - 1].end > end
        or (low and settled[low - 1].end > section.offset)
    ):
        return None
    units: list[Unit] = []
    position = section.offset
    for unit in (*settled[low:high], None):
        between = text[position : unit.start if unit else end]
        if between.strip():
            if not isinstance(content, str) or any(t.kind == "word" for t in tokenize(between)):
                return None
            units += unchanged_units(text, position, position + len(between))
        if unit:
            units.append(unit)
            position = unit.end
    return units


def overrule(document: Document, units: Iterable[Unit], start: int = 0) -> Iterator[Unit]:
    """Put the settled units in place of those that overlap them. The rest of a word that is
    settled in part stays as it is written. `units` are those of the text from `start` on."""
    if not document.settled:
        yield from units
        return
    first = bisect_left(document.settled, start, key=attrgetter("start"))
    text, waiting = document.text, deque(document.settled[first:])
    reached = document.settled[first - 1].end if first else 0

    def resolve(unit: Unit) -> Iterator[Unit]:
        nonlocal reached
        if reached <= unit.start and not (waiting and waiting[0].start < unit.end):
            yield unit
        elif len(unit.alternative) > 1:
            for word in unit.alternative:
                yield from resolve(word)
        else:
            while waiting and waiting[0].start < unit.end:
                yield from unchanged_units(text, max(reached, unit.start), waiting[0].start)
                reached = waiting[0].end
                settled = waiting.popleft()
                is_same = (settled.start, settled.normalized) == (unit.start, unit.normalized)
                yield replace(settled, words=unit.words) if is_same and unit.words else settled
            yield from unchanged_units(text, max(reached, unit.start), unit.end)

    for unit in units:
        yield from resolve(unit)

"""Parts of a text that its source has settled, and that therefore overrule the model."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from normalizer.results import DOUBTFUL_BELOW, Candidate, Kind, Unit
from normalizer.text.tokens import tokenize


def settled_unit(
    text: str,
    start: int,
    end: int,
    form: str,
    confidence: float = 1.0,
    kind: Kind = "word",
    foreign: bool = False,
) -> Unit:
    candidates = (Candidate(form, confidence, 0.0, 0.0),)
    doubtful = confidence < DOUBTFUL_BELOW
    return Unit(text[start:end], form, confidence, candidates, start, end, kind, foreign, doubtful)


def unchanged_units(text: str, start: int, end: int, *, foreign: bool = False) -> Iterator[Unit]:
    """The tokens of `text[start:end]`, each as it is written."""
    for token in tokenize(text[start:end]):
        first, last = start + token.start, start + token.end
        is_word = token.kind == "word"
        kind = "verbatim" if is_word and not foreign else token.kind
        yield settled_unit(text, first, last, text[first:last], 1.0, kind, is_word and foreign)


def overrule(text: str, settled: Sequence[Unit], units: Iterable[Unit]) -> Iterator[Unit]:
    """Put the settled units in place of those that overlap them. The rest of a word that is
    settled in part stays as it is written."""
    waiting = deque(settled)
    reached = 0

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
                yield waiting.popleft()
            yield from unchanged_units(text, max(reached, unit.start), unit.end)

    for unit in units:
        yield from resolve(unit)

"""The lemmas and tags of the forms that words have now, be they suggested or typed."""

from collections.abc import Sequence

from msgspec.structs import replace

from normalizer import Normalizer, Unit
from normalizer.results import AnalysedWord

from .records import Change, Word


def lemma_of(words: Sequence[AnalysedWord] | None) -> str:
    return " ".join(word.lemma for word in words or ())


def tagged(normalizer: Normalizer, runs: list[list[Word]]) -> list[list[Word]]:
    if not normalizer.has_tags:
        return runs
    # The text only has to show where one run ends and the next begins.
    units = [
        Unit("", word.normalized, 1, (), 2 * number, 2 * number, word.kind, word.is_left_foreign)
        for number, run in enumerate(runs)
        for word in run
    ]
    analyses = (unit.words for unit in normalizer.tag("\n\n" * len(runs), units))
    return [
        [
            replace(word, words=words, lemma=lemma_of(words))
            for word, words in zip(run, analyses, strict=False)
        ]
        for run in runs
    ]


def with_lemmas(normalizer: Normalizer, changes: Sequence[Change]) -> Sequence[Change]:
    """A new form can be found by its lemma at once. Its page may later tell a better one."""
    new = {
        word.normalized: word
        for change in changes
        for word in change.after
        if word.normalized != change.before[0].normalized
    }
    if not new:
        return changes
    runs = tagged(normalizer, [[word] for word in new.values()])
    lemmas = {word.normalized: word.lemma for (word,) in runs}

    def found(word: Word) -> Word:
        return replace(word, lemma=lemmas.get(word.normalized, word.lemma))

    return [Change(change.before, tuple(map(found, change.after))) for change in changes]

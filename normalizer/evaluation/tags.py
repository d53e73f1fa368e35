"""Scoring lemmas and tags against those of a corpus."""

from collections.abc import Iterable

from normalizer.evaluation.report import TagScores
from normalizer.results import AnalysedWord
from normalizer.text.keys import modern_key

_SAME_CLASS = {"PROPN": "NOUN", "AUX": "VERB"}
"""Corpora draw these two lines differently."""
_OF_NOUNS = ("Case", "Number", "Person[psor]")
_OF_VERBS = ("Mood", "Tense", "Person", "Number", "Definite")
_NOTHING = AnalysedWord("", "", "", "")


def score_tags(words: Iterable[tuple[AnalysedWord, AnalysedWord | None]]) -> TagScores | None:
    """Takes each right analysis with ours. Inflection counts for nouns and finite verbs."""
    lemmas, classes, inflections = [], [], []
    for right, given in words:
        ours = given or _NOTHING
        if right.upos == "PUNCT" or not any(map(str.isalnum, right.form)):
            continue
        if right.lemma:
            lemmas.append(modern_key(right.lemma) == modern_key(ours.lemma))
        if right.upos:
            classes.append(_class(right) == _class(ours))
        wanted, got = _features(right), _features(ours)
        is_finite = "Mood" in wanted and "Person" in wanted
        if wanted and (is_finite or _class(right) == "NOUN"):
            names = _OF_NOUNS if _class(right) == "NOUN" else _OF_VERBS
            inflections.append(all(wanted.get(name) == got.get(name) for name in names))
    shares = [sum(hits) / len(hits) if hits else None for hits in (lemmas, classes, inflections)]
    return TagScores(*shares) if lemmas or classes else None


def _class(word: AnalysedWord) -> str:
    return _SAME_CLASS.get(word.upos, word.upos)


def _features(word: AnalysedWord) -> dict[str, str]:
    return dict(each.partition("=")[::2] for each in word.feats.split("|") if "=" in each)

"""The ranking stage: the scorers that put each word's candidates in their first order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, cast

import numpy as np

from normalizer.channel.favoured import NOTHING_FAVOURED, Favoured
from normalizer.decoder.hypotheses import CHANNEL, SOURCE
from normalizer.grammar.analyser import Analyser
from normalizer.interruption import checkpoint
from normalizer.numeric.features import Classifier, Features
from normalizer.numeric.sequences import Array, offsets, owners, spread, strings_of
from normalizer.options import Options
from normalizer.ranking.features import FEATURES
from normalizer.ranking.morphology import STARTS_MORPH
from normalizer.ranking.nbest import IS_ANALYSED, IS_KNOWN, Analyses, NBest, Scorer, merged
from normalizer.ranking.search import Search, beam_for

_PHRASE_WORTH = 0.3
_BATCH = 512
"""Words are worked on in batches whose arrays stay in the processor's cache."""


@dataclass(frozen=True)
class Ranker:
    with_morphology: Annotated[Classifier, FEATURES]
    without_morphology: Annotated[Classifier, FEATURES]


@dataclass(frozen=True)
class Reranker(Scorer):
    classifier: Classifier | None
    """Without one, the priors stand: a seen pair first, and then the search's order."""

    def rescore(self, nbest: NBest) -> NBest:
        if self.classifier is None:
            return nbest.rescored(nbest.score, nbest.none)
        features = cast(Features, nbest.all_features)
        score, none = self.classifier.choose(features, nbest.candidates.first)
        return nbest._replace(score=score, none=none)


class NoisyChannel(Scorer):
    """P(original | modern) · P(modern), and nothing else."""

    def rescore(self, nbest: NBest) -> NBest:
        parts = nbest.candidates.parts
        return nbest.rescored(
            parts[:, CHANNEL] + parts[:, SOURCE], np.full(len(nbest.keys), -np.inf)
        )


class StemsAndEndings(Scorer):
    """For a model with no analyser: shows the cuts that were made for the ranker's features."""

    def analyse(self, nbest: NBest, chosen: Array, earlier: Analyses | None) -> Analyses:
        letters, starts = spread(nbest.candidates.forms.starts, chosen)
        points = nbest.alphabet.points[nbest.candidates.forms.symbols[letters]]
        is_cut = nbest.flags[letters] & STARTS_MORPH > 0
        cut = strings_of(
            np.insert(points, is_cut.nonzero()[0], ord("+")), starts + offsets(is_cut)[starts]
        )
        known = nbest.features[chosen, IS_KNOWN] > 0
        return Analyses(known.tolist(), np.where(known, np.array(cut, object), None).tolist())  # type: ignore[call-overload]


@dataclass(frozen=True)
class LemmasAndTags(Scorer):
    """Shows the analyser's verdicts, which the ranker has already weighed."""

    analyser: Analyser

    def rescore(self, nbest: NBest) -> NBest:
        """If the best form is no word, a split gains by how common its phrase is."""
        names, rows = cast(Features, nbest.all_features)
        is_word = nbest.features[nbest.best(), IS_ANALYSED][owners(nbest.candidates.first)]
        gain = _PHRASE_WORTH * rows.numbers[:, names.numbers.index("phrase")] * (1 - is_word)
        return nbest.rescored(nbest.score + gain, nbest.none)

    def analyse(self, nbest: NBest, chosen: Array, earlier: Analyses | None) -> Analyses:
        known = nbest.features[chosen, IS_ANALYSED] > 0
        analyses = np.full(len(chosen), None, object)
        forms = nbest.candidates.forms.take(chosen[known])
        analyses[known] = self.analyser.describe(forms, nbest.alphabet)
        return Analyses(known.tolist(), analyses.tolist())


def built_in_morphology(search: Search) -> Scorer:
    return LemmasAndTags(search.analyser) if search.analyser else StemsAndEndings()


def first_scorer(ranker: Ranker | None, options: Options) -> Scorer:
    if options.ranking == "channel":
        return NoisyChannel()
    if ranker is None:
        return Reranker(None)
    is_off = options.morphology == "off"
    return Reranker(ranker.without_morphology if is_off else ranker.with_morphology)


def rank(
    search: Search,
    scorers: Sequence[Scorer],
    keys: Sequence[str],
    options: Options,
    wanted: Sequence[Sequence[str]] = (),
    favoured: Favoured = NOTHING_FAVOURED,
) -> NBest:
    """List the candidates of one or more words, and let each scorer have its say in turn."""
    beam, plain = beam_for(options), options.ranking == "channel"
    batches = []
    for start in range(0, len(keys), _BATCH):
        checkpoint()
        batch = slice(start, start + _BATCH)
        nbest = search.nbest(
            keys[batch], beam, plain=plain, wanted=wanted[batch], favoured=favoured
        )
        for scorer in scorers:
            nbest = scorer.rescore(nbest)
        batches.append(nbest._replace(all_features=None))
    return merged(batches)

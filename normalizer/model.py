"""A trained model: the parameters of each stage of the pipeline."""

from dataclasses import dataclass

from normalizer.adaptation.saved import Corrections
from normalizer.context.archaisms import Archaisms
from normalizer.context.bigrams import Bigrams
from normalizer.context.breaks import Breaks
from normalizer.context.choice import Choice
from normalizer.context.clause import Clause
from normalizer.context.foreign import Languages
from normalizer.context.joins import Joins
from normalizer.context.names import Names
from normalizer.context.tagging import Tagging
from normalizer.numeric.shapes import require
from normalizer.ranking.abbreviations import Abbreviations
from normalizer.ranking.ranker import Ranker
from normalizer.ranking.search import Search


@dataclass(frozen=True)
class Model:
    """Each field is a stage, and is stored under its name. Any but the search may be absent."""

    search: Search
    ranker: Ranker | None = None
    abbreviations: Abbreviations | None = None
    breaks: Breaks | None = None
    bigrams: Bigrams | None = None
    clause: Clause | None = None
    foreign: Languages | None = None
    names: Names | None = None
    joins: Joins | None = None
    choice: Choice | None = None
    archaisms: Archaisms | None = None
    tagging: Tagging | None = None
    corrections: Corrections | None = None
    """What a model that was made from a base has learned beyond it."""

    def check(self) -> None:
        letters = len(self.search.script.alphabet)
        fits = self.foreign is None or len(self.foreign.base) == letters
        require(fits, "the foreign stage is another alphabet's")
        require(
            not self.breaks or len(self.breaks.between) == letters,
            "the breaks are another alphabet's",
        )
        if self.names:
            self.names.letters.check_symbols(len(self.search.alphabet))
        require(self.search.analyser or not self.tagging, "the tagging stage has no analyser")

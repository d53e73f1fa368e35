"""A trained model: the parameters of each stage of the pipeline."""

from dataclasses import dataclass

from normalizer.context.bigrams import Bigrams
from normalizer.context.choice import Choice
from normalizer.context.clause import Clause
from normalizer.context.foreign import Languages
from normalizer.context.joins import Joins
from normalizer.context.tagging import Tagging
from normalizer.numeric.shapes import require
from normalizer.ranking.ranker import Ranker
from normalizer.ranking.search import Search


@dataclass(frozen=True)
class Model:
    """Each field is a stage, and is stored under its name. Any but the search may be absent."""

    search: Search
    ranker: Ranker | None = None
    bigrams: Bigrams | None = None
    clause: Clause | None = None
    foreign: Languages | None = None
    joins: Joins | None = None
    choice: Choice | None = None
    tagging: Tagging | None = None

    def check(self) -> None:
        letters = len(self.search.script.alphabet)
        fits = self.foreign is None or len(self.foreign.base) == letters
        require(fits, "the foreign stage is another alphabet's")
        require(self.search.analyser or not self.tagging, "the tagging stage has no analyser")

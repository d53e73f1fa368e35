"""A trained model: everything that reading needs, and nothing that changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from normalizer.channel.rules import RuleBook
from normalizer.document.context import WordModel
from normalizer.document.foreign import Languages
from normalizer.numeric.network import Network
from normalizer.ranking.shortlists import Rankers
from normalizer.ranking.speller import Speller
from normalizer.results import Rule


class Choosers(NamedTuple):
    """The networks that decide within a passage."""

    gaps: Network
    spans: Network
    words: Network


@dataclass(frozen=True)
class Model:
    speller: Speller
    rankers: Rankers
    choosers: Choosers
    word_models: Sequence[WordModel]
    languages: Languages

    @cached_property
    def rule_book(self) -> RuleBook:
        speller = self.speller
        return RuleBook(speller.decoder.channel, speller.script.alphabet, speller.alphabet)

    @cached_property
    def rule(self) -> Callable[[int], Rule]:
        return lru_cache(50_000)(self.rule_book.rule)

"""A trained model: everything that reading needs, and nothing that changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from normalizer.channel.rules import RuleBook
from normalizer.document.context import WordModel
from normalizer.document.foreign import Languages
from normalizer.numeric.network import Network
from normalizer.ranking.shortlists import Rankers
from normalizer.ranking.speller import Speller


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

"""The stages that come from a language folder's tables, as far as those fit the corpus.

The folder is Hungarian's by default, whatever the corpus is. So a table counts only if the corpus
has its words, and a list of foreign words only if it is not the corpus's own language.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from normalizer.channel.spelling import Script, plain
from normalizer.context.archaisms import Archaisms
from normalizer.context.foreign import Languages, in_base_letters, listed_form
from normalizer.formats.source import Source
from normalizer.numeric.sequences import SPACE, UNKNOWN, Strings
from normalizer.ranking.abbreviations import Abbreviations
from normalizer.source.estimation import count_ngrams, estimate
from normalizer.source.ngram import NgramModel
from normalizer.text.keys import modern_key, original_key
from normalizer.training.corpus import Corpus
from normalizer.training.search import attested_words

_ORDER = 4
_OWN_LANGUAGE = 0.3
"""A list that has this share of the normalized text's words is in its language."""
_LEAST_KNOWN_WORDS = 0.25


class Tables(NamedTuple):
    foreign: Sequence[Sequence[str]]
    """The words of each language."""
    dates: Sequence[str]
    titles: Sequence[str]
    abbreviations: Mapping[str, str]
    archaisms: Mapping[str, str]


def read_abbreviations(source: Source) -> dict[str, str]:
    meanings: dict[str, str] = {}
    for number, line in enumerate(source.text.split("\n"), 1):
        if fields := line.partition("#")[0].split():
            if len(fields) == 1:
                raise source.error(
                    f"{fields[0]!r} has no abbreviation; write them after it", number
                )
            meanings |= dict.fromkeys(map(original_key, fields[1:]), modern_key(fields[0]))
    return meanings


def train_abbreviations(corpus: Corpus, meanings: Mapping[str, str]) -> Abbreviations | None:
    words, letters = set(meanings.values()), set(corpus.alphabet.letters)
    known = words.intersection(chain(corpus.modern_counts, corpus.moderns))
    usable = {short: full for short, full in meanings.items() if letters.issuperset(full)}
    if not usable or len(known) < _LEAST_KNOWN_WORDS * len(words):
        return None
    return Abbreviations(Strings.of(list(usable)), Strings.of(list(usable.values())))


def train_archaisms(archaisms: Mapping[str, str]) -> Archaisms | None:
    return (
        Archaisms(Strings.of(list(archaisms)), Strings.of(list(archaisms.values())))
        if archaisms
        else None
    )


def train_languages(corpus: Corpus, script: Script, tables: Tables) -> Languages | None:
    own: Counter[str] = attested_words(corpus, corpus.counts(corpus.texts))
    lists = [set(map(modern_key, words)) for words in tables.foreign]
    foreign = sorted(
        set().union(
            *(
                each
                for each in lists
                if sum(own[word] for word in each) < _OWN_LANGUAGE * own.total()
            )
        )
    )
    if not foreign:
        return None
    characters = script.alphabet.characters
    bases = [plain(character)[:1] for character in characters]
    encoded = script.alphabet.encode([base or " " for base in bases]).symbols
    base = np.where(encoded == UNKNOWN, np.arange(len(characters)), encoded).astype(np.uint16)
    base[base == SPACE] = 0
    base[UNKNOWN] = UNKNOWN

    def model(words: Sequence[str]) -> NgramModel:
        letters = in_base_letters(base, script.encode(list({original_key(word) for word in words})))
        return estimate(count_ngrams(letters, len(characters), _ORDER)).automaton()

    def listed(words: Sequence[str]) -> Strings:
        return Strings.of(sorted({listed_form(original_key(word)) for word in words}))

    dates = [word for word in tables.dates if word not in own]
    return Languages(
        base,
        model(corpus.originals + corpus.moderns),
        model(foreign),
        listed(foreign),
        listed(dates),
    )

"""The first stage: a section's words, and the tokens between them that pass through."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from normalizer.context.passage import Passage
from normalizer.numeric.sequences import numbered
from normalizer.ranking.search import Search
from normalizer.text.keys import original_keys
from normalizer.text.sections import Section
from normalizer.text.tokens import MAX_WORD_LENGTH, Token, tokenize, tokenize_units


class Words(NamedTuple):
    text: str
    offset: int
    """Where the text starts in its document."""
    tokens: list[Token]
    others: list[Token]
    keys: list[str]
    """The distinct spellings of `tokens`, which `passage.word` numbers."""
    passage: Passage


def find_words(search: Search, section: Section, brackets: str) -> Words:
    if isinstance(section.content, str):
        text = section.content
        tokens = tokenize(text, brackets=brackets, alphabet=search.script.letters)
    else:
        text = "\n".join(section.content)
        tokens = tokenize_units(section.content, brackets=brackets, alphabet=search.script.letters)
    _recognize_signs(search, text, tokens)
    is_word = [bool(token.readings and token.readings[0].strip()) for token in tokens]
    words = [token for token, word in zip(tokens, is_word, strict=True) if word]
    others = [token for token, word in zip(tokens, is_word, strict=True) if not word]
    keys, word = numbered(original_keys([token.readings[0] for token in words]))

    positions = np.flatnonzero(is_word)
    breaks = np.cumsum([token.after_break for token in tokens])[positions]
    follows = np.diff(breaks, prepend=-1) == 0
    paused = (np.diff(positions, prepend=0) > 1) & follows
    joinable = np.array([token.joinable for token in words], np.bool_)
    joinable[:-1] &= follows[1:] & ~paused[1:]
    joinable[-1:] = False
    return Words(
        text, section.offset, words, others, keys, Passage(word, follows, paused, joinable)
    )


def _recognize_signs(search: Search, text: str, tokens: list[Token]) -> None:
    """A sign, or what looks like a numeral, is a word after all if training saw it normalized."""
    signs = {
        index: text[token.start : token.end]
        for index, token in enumerate(tokens)
        if token.kind != "word" and not token.undecided
    }
    written = [each for each in set(signs.values()) if len(each) <= MAX_WORD_LENGTH]
    seen: Sequence[str | None] = search.commonest(original_keys(written)) if written else ()
    words = {
        each for each, form in zip(written, seen, strict=True) if form not in (None, each.lower())
    }
    for index, reading in signs.items():
        if reading in words:
            tokens[index] = replace(tokens[index], kind="word", readings=(reading,))

"""The first stage: a section's words, and the tokens between them that pass through."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from normalizer.context.passage import Passage
from normalizer.numeric.sequences import Array, numbered
from normalizer.ranking.search import Search
from normalizer.text.keys import original_keys
from normalizer.text.marks import LINE_END
from normalizer.text.sections import Section
from normalizer.text.tokens import MAX_WORD_LENGTH, Token, tokenize, tokenize_units


class Words(NamedTuple):
    text: str
    offset: int
    """Where the text starts in its document."""
    tokens: list[Token]
    others: list[Token]
    keys: list[str]
    """The distinct spellings. `passage.word` numbers them, and any that later steps add."""
    passage: Passage

    def before(self, position: int) -> str:
        """The text between a word and the one before it."""
        start = self.tokens[position - 1].end if position else 0
        return self.text[start : self.tokens[position].start]

    def after(self, position: int) -> str:
        is_last = position + 1 == len(self.tokens)
        return self.text[self.tokens[position].end :] if is_last else self.before(position + 1)

    def line_ends(self) -> list[int]:
        """The words that end a line, and may be one word with the next."""
        if not self.passage.joinable.any() or not LINE_END.search(self.text):
            return []
        ends = [found.start() for found in LINE_END.finditer(self.text)]
        last = (
            np.unique(np.searchsorted([token.end for token in self.tokens], ends, side="right")) - 1
        )
        last = last[(last >= 0) & self.passage.joinable[last]]
        return [position for position in last.tolist() if LINE_END.search(self.after(position))]

    def joined(self, positions: Array, words: Array) -> Words:
        """With each of these tokens and the next as one, which is numbered as in `words`."""
        tokens, word, joinable = (
            self.tokens.copy(),
            self.passage.word.copy(),
            self.passage.joinable.copy(),
        )
        for position in positions.tolist():
            left, right = tokens[position : position + 2]
            reading = left.readings[0] + right.readings[0]
            tokens[position] = replace(
                left, end=right.end, readings=(reading,), joinable=right.joinable
            )
        word[positions], joinable[positions] = words, joinable[positions + 1]
        kept = np.delete(np.arange(len(tokens)), positions + 1)
        passage = self.passage._replace(word=word, joinable=joinable).take(kept)
        return self._replace(tokens=[tokens[index] for index in kept.tolist()], passage=passage)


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

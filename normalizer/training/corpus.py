"""The training data, cleaned and numbered."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from normalizer.errors import InputError
from normalizer.formats.modern import ModernText
from normalizer.numeric.sequences import UNKNOWN_LETTER, Alphabet, Array
from normalizer.text.keys import modern_key, original_key
from normalizer.text.tokens import MAX_WORD_LENGTH, tokenize_units
from normalizer.training.verses import Pairs

BREAK, PUNCTUATION = -1, -2
"""What stands in a text beside the numbers of its pairs."""

# Editorial marks and loose accents that slipped into a normalization.
_DEBRIS = re.compile(rf"[´ˊ`=@§\[\]{{}}<>\x00-\x1f{UNKNOWN_LETTER}]")
_SAMPLE_EVERY, _SAMPLE_FROM = 25, 5000
_COMMON_WORD = 30
_MOST_IN_LOWER_CASE = 0.02
_ESTABLISHED = 20
"""The pairs alone decide on a word that they capitalize so often, and nearly always."""
_RAREST_PAIRED_LETTER = 2e-6
_RAREST_MODERN_LETTER = 2e-5


@dataclass(frozen=True)
class Corpus:
    originals: list[str]
    """The distinct pairs' original keys."""
    moderns: list[str]
    texts: list[Array]
    """Each source as pair numbers in text order, with BREAK and PUNCTUATION."""
    alphabet: Alphabet
    """Of the modern side."""
    modern_counts: dict[str, int]
    modern_sentences: list[list[str]]
    """An empty word stands for punctuation."""
    modern_sample: list[list[str]]
    """Sentences kept out of the two fields above, to show what unseen modern text is like."""
    names: frozenset[str]
    """The words that mostly have a capital."""
    only_names: frozenset[str]
    """Those of them that are no ordinary words too, and so get a capital that a scribe omits."""
    new_names: list[str]
    """Those that only `modern_sample` has."""

    @cached_property
    def running_words(self) -> frozenset[str]:
        """The words of the modern sentences."""
        return frozenset(self.modern_counts).intersection(chain(*self.modern_sentences))

    def counts(self, texts: Iterable[Array]) -> Array:
        """How often each pair occurs in the given texts."""
        tokens = np.concatenate(list(texts))
        return np.bincount(tokens[tokens >= 0], minlength=len(self.originals))


def _cases(words: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """How often each word had a capital, and how often none, where only a name would have one."""
    lower, upper = Counter[str](), Counter[str]()
    for word, count in Counter(words).items():
        if not word.isupper():
            (upper if word[0].isupper() else lower)[modern_key(word)] += count
    return upper, lower


def _names(
    sources: Sequence[Pairs], sentences: Iterable[list[str]], counts: Counter[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """The words that the pairs or modern text mostly capitalize, and that neither mostly do not;
    and those of them that hardly ever lack their capital."""
    upper, lower = _cases(word for sentence in sentences for word in sentence[1:] if word)
    own_upper, own_lower = _cases(
        word
        for source in sources
        for before, pair in pairwise(source)
        if pair and before and not before[1].endswith((".", "!", "?"))
        for word in pair[1].split()
    )
    if not own_upper - own_lower:  # The pairs are in lower case, and so say nothing.
        own_upper, own_lower = Counter(), Counter()
    names = frozenset(
        word
        for word in (own_upper - own_lower) + (upper - lower)
        if own_upper[word] >= own_lower[word]
        and upper[word] >= lower[word]
        # One capital, perhaps in a title, does not make a name of a common word.
        and (
            own_upper[word] > own_lower[word]
            or upper[word] > lower[word] + 1
            or counts[word] < _COMMON_WORD
        )
    )
    return names, frozenset(
        word
        for word in names
        if lower[word] + own_lower[word] <= _MOST_IN_LOWER_CASE * (upper[word] + own_upper[word])
        or (
            own_upper[word] >= _ESTABLISHED
            and own_lower[word] <= 5 * _MOST_IN_LOWER_CASE * own_upper[word]
        )
    )


def _common_letters(words: Iterable[tuple[str, int]], rarest: float) -> set[str]:
    by_count: dict[int, list[str]] = {}
    for word, count in words:
        by_count.setdefault(count, []).append(word)
    letters: Counter[str] = Counter()
    for count, alike in by_count.items():
        letters.update({letter: n * count for letter, n in Counter("".join(alike)).items()})
    least = rarest * letters.total()
    return {letter for letter, count in letters.items() if count >= least}


def _cleaned(written: Counter[tuple[str, str]]) -> list[tuple[str, str] | int]:
    """Each distinct written pair as keys, or else what stands for it in a text.

    A sign or number counts as a word if it is mostly normalized to one, as `&` may be.
    """
    letters = frozenset(original_key("".join({c for original, _ in written for c in original})))
    units = [unit for original, _ in written for unit in (original, "")]
    spelled_out: Counter[str] = Counter()
    for (original, normalized), count in written.items():
        is_word = normalized != original and any(map(str.isalpha, normalized))
        spelled_out[original] += count if is_word else -count
    cleaned: list[tuple[str, str] | int] = []
    tokens = tokenize_units(units, alphabet=letters)
    for token, (original, normalized) in zip(tokens, written, strict=True):
        key = original_key(token.readings[0] if token.readings else original)
        form = modern_key(_DEBRIS.sub("", normalized))
        is_word = token.kind == "word" or key.isalpha() or spelled_out[original] > 0
        if not is_word or not any(map(str.isalpha, form)):
            cleaned.append(PUNCTUATION)
        elif token.undecided or not key or max(len(key), len(form)) > MAX_WORD_LENGTH:
            cleaned.append(BREAK)
        else:
            cleaned.append((key, form))
    return cleaned


def written_solid(sources: Sequence[Pairs], words: Iterable[str]) -> list[Pairs]:
    """Where editors have joined one of these words, it is joined wherever it stands apart."""
    joined = {pair[1].lower() for source in sources for pair in source if pair and " " in pair[0]}
    joined.intersection_update(map(modern_key, words))
    merged: list[Pairs] = [[] for _ in sources]
    for source, pairs in zip(sources, merged, strict=True):
        for pair in source:
            before = pairs[-1] if pairs and joined else None
            if before and pair and pair[1] and (before[1] + pair[1]).lower() in joined:
                pairs[-1] = f"{before[0]} {pair[0]}", before[1] + pair[1].lower()
            else:
                pairs.append(pair)
    return merged


def build_corpus(
    sources: Sequence[Pairs], modern: Sequence[ModernText], more_letters: Iterable[str] = ()
) -> Corpus:
    sources = [[p if p and p[0].strip() else None for p in source] for source in sources]
    written = Counter(pair for source in sources for pair in source if pair)
    cleaned = dict(zip(written, _cleaned(written), strict=True))
    forms = [(keys[1], written[pair]) for pair, keys in cleaned.items() if isinstance(keys, tuple)]
    if not forms:
        raise InputError(
            "The training files hold no pair of words. Give an original and its "
            "normalization on each line."
        )

    raw_counts: Counter[str] = Counter()
    sentences = [sentence for text in modern for sentence in text.sentences]
    sample = sentences[_SAMPLE_EVERY - 1 :: _SAMPLE_EVERY] if len(sentences) > _SAMPLE_FROM else []
    if sample:
        del sentences[_SAMPLE_EVERY - 1 :: _SAMPLE_EVERY]
    for text in modern:
        raw_counts.update(text.counts)
    for sentence in sentences:
        raw_counts.update(sentence)
    key_of = {word: modern_key(word) for word in raw_counts}
    letters = _common_letters(forms, _RAREST_PAIRED_LETTER).union(more_letters)
    keyed = ((key_of[word], count) for word, count in raw_counts.items())
    letters |= set(filter(str.isalpha, _common_letters(keyed, _RAREST_MODERN_LETTER)))
    modern_counts: Counter[str] = Counter()
    for word, key in key_of.items():
        if letters.issuperset(key) and " " not in key and 0 < len(key) <= MAX_WORD_LENGTH:
            modern_counts[key] += raw_counts[word]

    usable = {k for k in cleaned.values() if isinstance(k, tuple) and letters.issuperset(k[1])}
    pairs = sorted(usable, key=lambda pair: pair[::-1])
    numbers: dict[tuple[str, str] | int, int] = {pair: n for n, pair in enumerate(pairs)}
    numbers[PUNCTUATION] = PUNCTUATION
    number_of = {pair: numbers.get(keys, BREAK) for pair, keys in cleaned.items()}
    texts = [
        np.array([number_of[p] if p else BREAK for p in source], np.int32) for source in sources
    ]

    names, only_names = _names(sources, sentences, modern_counts)
    capitalized = {modern_key(word) for words in sample for word in words[1:] if word.istitle()}
    return Corpus(
        originals=[original for original, _ in pairs],
        moderns=[form for _, form in pairs],
        texts=texts,
        alphabet=Alphabet(letters),
        modern_counts=dict(modern_counts),
        modern_sentences=[[key_of[w] for w in words] for words in sentences],
        modern_sample=[
            keys
            for words in sample
            if any(
                keys := [
                    k
                    for k in map(modern_key, words)
                    if letters.issuperset(k) and len(k) <= MAX_WORD_LENGTH
                ]
            )
        ],
        names=names,
        only_names=only_names,
        new_names=sorted(
            key
            for key in capitalized - modern_counts.keys()
            if letters.issuperset(key) and len(key) <= MAX_WORD_LENGTH
        ),
    )

"""Learning stems, endings and stem classes from a word list, with no analyses to go by.

An ending is a string that often extends one word to another. Classes are the components of a
multinomial mixture over the endings of each stem, fitted by expectation maximization; they come
to stand for part of speech, vowel harmony and the stem's last sound.
"""

import numpy as np

from normalizer.kernels import kernel
from normalizer.numeric.network import half_precision
from normalizer.numeric.sequences import Array, Sequences, offsets, string_at
from normalizer.numeric.trie import ABSENT, ROOT, Trie, build_trie, child, descend
from normalizer.ranking.morphology import LONGEST_ENDING, SHORTEST_STEM, Morphology
from normalizer.source.lexicon import Lexicon, quantized

_ENDINGS = 4000
_CLASSES = 48
_ITERATIONS = 8
_FIRST_MEMBERS = 150
_SHORTEST_SECOND_MEMBER = 5
_LEAST_EVIDENCE = 3


@kernel
def _cuts(trie: Trie, word_mass: Array, words: Sequences) -> tuple[Array, Array]:
    """The lexicon node after each letter, and how many compounds begin with each node."""
    path = np.empty(len(words.symbols), np.int32)
    compounds = np.zeros(len(word_mass), np.int32)
    for index in range(len(words.starts) - 1):
        word, node = string_at(words, index), ROOT
        for position in range(len(word)):
            node = child(trie, node, word[position])
            path[words.starts[index] + position] = node
            if word_mass[node] and len(word) - position > _SHORTEST_SECOND_MEMBER:
                rest = descend(trie, ROOT, word[position + 1 :])
                compounds[node] += rest != ABSENT and word_mass[rest] > 0
    return path, compounds


@kernel
def _classify(first: Array, endings: Array, scores: Array, prior: Array) -> tuple[Array, Array]:
    """The likeliest class of each stem, and the expected counts of [ending, class]."""
    classes = np.zeros(len(first) - 1, np.uint8)
    counts = np.zeros_like(scores)
    fit = np.empty_like(prior)
    for stem in range(len(classes)):
        for kind in range(len(fit)):
            fit[kind] = prior[kind]
        for ending in endings[first[stem] : first[stem + 1]]:
            for kind in range(len(fit)):
                fit[kind] += scores[ending, kind]
        classes[stem] = np.argmax(fit)
        for ending in endings[first[stem] : first[stem + 1]]:
            counts[ending, classes[stem]] += 1
    return classes, counts


def _tails(words: Sequences, lengths: Array) -> Sequences:
    """The last letters of each word, backwards."""
    starts = offsets(lengths)
    backwards = (words.starts[1:] - 1 + starts[:-1]).repeat(lengths) - np.arange(starts[-1])
    return Sequences(words.symbols[backwards], starts)


def learn_morphology(lexicon: Lexicon, words: Sequences) -> Morphology:
    """`words` are those of the lexicon."""
    path, compounds = _cuts(lexicon.trie, lexicon.word_mass, words)
    tails = _tails(words, np.clip(words.lengths - SHORTEST_STEM, 0, LONGEST_ENDING))
    tail_trie, _, tail = build_trie(tails)
    last = (words.starts[1:] - 2 + tails.starts[:-1]).repeat(tails.lengths)
    stem = path[last - np.arange(len(tail))]

    extends_word = np.bincount(tail, lexicon.word_mass[stem] > 0, len(tail_trie.symbol))
    chosen = np.argsort(-extends_word, kind="stable")[:_ENDINGS]
    chosen = chosen[extends_word[chosen] >= _LEAST_EVIDENCE]
    row_of = np.full(len(extends_word), ABSENT, np.int32)
    row_of[chosen] = np.arange(len(chosen))
    stem, ending = stem[row_of[tail] != ABSENT], row_of[tail][row_of[tail] != ABSENT]
    forms = np.bincount(stem, minlength=len(lexicon.word_mass))
    is_stem = (forms >= _LEAST_EVIDENCE) | (lexicon.word_mass > 0)
    forms *= is_stem
    ending = ending[is_stem[stem]][np.argsort(stem[is_stem[stem]], kind="stable")]

    # A word seen only bare takes the endings of other stems that end in the same letter.
    stems = np.flatnonzero(forms)
    classes, scores = _fit_classes(offsets(forms[stems]), ending, len(chosen))
    usual = np.zeros((int(lexicon.trie.symbol.max()) + 1, _CLASSES))
    np.add.at(usual, (lexicon.trie.symbol[stems], classes), 1)
    stem_class = usual.argmax(axis=1).astype(np.uint8)[lexicon.trie.symbol] * is_stem
    stem_class[stems] = classes

    endings, nodes, _ = build_trie(_spelled(tail_trie, chosen))
    ending_row = np.full(len(endings.symbol), ABSENT, np.int32)
    ending_row[nodes] = np.arange(len(chosen))
    least = max(np.sort(compounds)[-_FIRST_MEMBERS:][0], _LEAST_EVIDENCE)
    return Morphology(
        endings,
        ending_row,
        half_precision(scores),
        stem_class,
        stem_forms=quantized(forms + 0.5 * is_stem),
        compounds=quantized(compounds * (compounds >= least)),
    )


def _fit_classes(first: Array, endings: Array, size: int) -> tuple[Array, Array]:
    overall = (np.bincount(endings, minlength=size) + 1.0)[:, None] / (len(endings) + size + 1)
    counts = np.random.default_rng(0).gamma(0.3, size=(size, _CLASSES)) * overall * 1e4
    prior = np.zeros(_CLASSES, np.float32)
    for _ in range(_ITERATIONS):
        scores = np.log((counts + 20 * overall) / (counts.sum(axis=0) + 20)).astype(np.float32)
        classes, counts = _classify(first, endings, scores, prior)
        prior = np.log1p(np.bincount(classes, minlength=_CLASSES)).astype(np.float32)
    return classes, scores


def _spelled(trie: Trie, nodes: Array) -> Sequences:
    """The strings that lead to these nodes."""
    parents, strings = trie.parents, []
    for node in nodes.tolist():
        string: list[int] = []
        while node != ROOT:
            string.insert(0, trie.symbol[node])
            node = parents[node]
        strings.append(string)
    symbols = np.array([symbol for string in strings for symbol in string], np.uint16)
    return Sequences(symbols, offsets([len(string) for string in strings]))

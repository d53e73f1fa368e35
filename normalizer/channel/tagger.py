"""A neural estimate of each symbol's link from the whole original word.

It sees ahead of the search, so it tells early which few links are worth trying, and it
generalizes where rules only count.
"""

import numpy as np

from normalizer.channel.rules import Links
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.fitting import Examples, Hyperparameters, fit
from normalizer.numeric.network import Network, Rows, activate, log_softmax, output_score
from normalizer.numeric.sequences import END, START, Array, Sequences, mix, owners, string_at

_REACH = 5
_GRAMS = ((-1, 2), (0, 2), (-2, 2), (1, 2), (-2, 3), (-1, 3), (0, 3))
"""The offset and length of each group of neighbouring symbols that is a key of its own."""
KEYS = 2 * _REACH + 1 + len(_GRAMS) + 4
HYPERPARAMETERS = Hyperparameters(
    first_width=128, second_width=64, slots=8192, epochs=5, rate=0.02, key_dropout=0.1
)


@inlined
def _symbol_at(word: Array, position: int) -> int:
    if position < 0:
        return START
    return word[position] if position < len(word) else END


@routine
def _fill_keys(word: Array, position: int, keys: Array) -> None:
    for index in range(2 * _REACH + 1):
        keys[index] = mix(index << 16, _symbol_at(word, position + index - _REACH))
    index = 2 * _REACH + 1
    for offset, length in _GRAMS:
        digest = index << 16
        for step in range(length):
            digest = mix(digest, _symbol_at(word, position + offset + step))
        keys[index] = digest
        index += 1
    # Distant letters tell of vowel harmony, and of the scribe.
    for offset in (-_REACH - 1, -_REACH - 2, -_REACH - 3):
        keys[index] = mix(-1 << 16, _symbol_at(word, position + offset))
        index += 1
    keys[index] = mix(-2 << 16, min(position, 9) * 10 + min(len(word) - position, 9))


@routine
def tag(
    tagger: Network, links: Links, word: Array, keys: Array, layers: Array, scores: Array
) -> None:
    """Set `scores[position, k]` to ln P of the `k`th link of the symbol at each position."""
    first, second = layers[: tagger.embeddings.shape[1]], layers[tagger.embeddings.shape[1] :]
    for position in range(len(word)):
        low, high = links.first[word[position]], links.first[word[position] + 1]
        _fill_keys(word, position, keys)
        activate(tagger, layers[:0], keys, first, second)
        for link in range(low, high):
            scores[position, link - low] = output_score(tagger, link, second)
        log_softmax(scores[position][: high - low], -np.inf)


@kernel
def _all_keys(words: Sequences) -> Array:
    keys = np.empty((len(words.symbols), KEYS), np.int32)
    for index in range(len(words.starts) - 1):
        word = string_at(words, index)
        for position in range(len(word)):
            _fill_keys(word, position, keys[words.starts[index] + position])
    return keys


def train_tagger(
    links: Links, pairs: Sequences, weights: Array, settings: Hyperparameters
) -> Network:
    """Learn from pairs, given as strings of links."""
    symbols = owners(links.first).astype(np.uint16)[pairs.symbols]
    size = len(symbols)
    keys = _all_keys(Sequences(symbols, pairs.starts))
    rows = Rows(np.empty((size, 0), np.float32), keys, np.zeros(size, np.float32))
    low, high = links.first[symbols], links.first[1:][symbols]
    examples = Examples(
        np.arange(size + 1, dtype=np.int32), np.stack([low, high], axis=1), pairs.symbols - low
    )
    weights = weights.repeat(pairs.lengths)
    return fit(rows, examples, settings, weights=weights, outputs=links.labels.size)

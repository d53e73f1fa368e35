"""Learning where words are broken at line ends, from those that the originals mark with `@@`."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from normalizer.channel.spelling import Script
from normalizer.context.breaks import Breaks
from normalizer.numeric.network import half_precision
from normalizer.numeric.sequences import Array
from normalizer.text.keys import original_key

_BROKEN = re.compile(r"(?<![^\W\d_])([^\s@=\W]+)-?@@-?([^\s@=\W]+)")
_LEAST_BREAKS = 200
_PRIOR = 3.0


def broken_words(originals: Iterable[str]) -> list[tuple[str, str]]:
    found = (parts for text in originals if "@@" in text for parts in _BROKEN.findall(text))
    return [(original_key(left), original_key(right)) for left, right in found]


def train_breaks(script: Script, broken: Sequence[tuple[str, str]]) -> Breaks | None:
    if len(broken) < _LEAST_BREAKS:
        return None
    left, right = ([script.readable(part) for part in side] for side in zip(*broken, strict=True))
    words, size = (
        script.alphabet.encode(list(map(str.__add__, left, right, strict=True))),
        len(script.alphabet),
    )
    symbols = words.symbols.astype(np.int64)
    is_cut, is_inner = np.zeros(len(symbols), np.bool_), np.ones(len(symbols), np.bool_)
    is_cut[words.starts[:-1] + list(map(len, left))] = True
    is_inner[words.starts[:-1]] = False
    following = np.roll(symbols, -1)
    following[words.starts[1:] - 1] = symbols[words.starts[1:] - 1]

    def log_ratios(pairs: Array) -> Array:
        cuts, places = (np.bincount(pairs[each], minlength=size**2) for each in (is_cut, is_inner))
        expected = places * cuts.sum() / places.sum()
        return half_precision(np.log((cuts + _PRIOR) / (expected + _PRIOR)).reshape(size, size))

    return Breaks(
        log_ratios(np.roll(symbols, 1) * size + symbols), log_ratios(symbols * size + following)
    )

"""How modern the spelling around each word already is. The more so, the likelier it is to stay."""

import numpy as np

from normalizer.adaptation.corrections import Adaptation
from normalizer.context.passage import Passage
from normalizer.numeric.sequences import Array, owners
from normalizer.ranking.nbest import IS_UNCHANGED, NBest
from normalizer.ranking.pruning import is_listed

OBSERVED_REACH = 6
"""Once a document has been observed, no stage but the foreign one looks further than this."""
MOSTLY_MODERN, WHOLLY_MODERN = 0.4, 0.8
_LEEWAY = 0.3
_REACHES = (OBSERVED_REACH, 60)
MODERNITY = tuple(
    f"modernity.{reach}.{name}" for reach in _REACHES for name in ("words", "listed", "kept")
)
"""Within so many words on each side: how many there are, how many are listed modern words as they
stand, and how many the ranker would keep."""


def how_modern(nbest: NBest, passage: Passage, adaptation: Adaptation | None) -> Array:
    """From -1 to 1: the share of the words around each word that are spelled as today, less that of
    the others, near or far, whichever is less. Few words count for less than many."""
    around = modernity(nbest, passage, adaptation)
    near, far = (around[:, MODERNITY.index(f"modernity.{reach}.kept")] for reach in _REACHES)
    return np.minimum(near + _LEEWAY, far)


def modernity(nbest: NBest, passage: Passage, adaptation: Adaptation | None = None) -> Array:
    """[position, feature]. A part of an observed document is read alike in any company."""
    word, unchanged = owners(nbest.candidates.first), nbest.features[:, IS_UNCHANGED]
    own = np.stack(
        [
            np.ones(len(passage.word)),
            np.bincount(word, unchanged * is_listed(nbest))[passage.word],
            np.bincount(word, unchanged * np.exp(nbest.score))[passage.word],
        ]
    )
    running = np.zeros((3, len(passage.word) + 1))
    np.cumsum(own, axis=1, out=running[:, 1:])
    positions, columns = np.arange(len(passage.word)), []
    is_part = adaptation is not None and adaptation.observed is not None
    low, high = passage.runs() if is_part else (0, len(positions))
    for reach in (OBSERVED_REACH,) * 2 if is_part else _REACHES:
        start, end = np.maximum(positions - reach, low), np.minimum(positions + reach + 1, high)
        count, listed, kept = running[:, end] - running[:, start] - own
        columns += [
            np.log1p(count),
            (2 * listed - count) / (count + 1),
            (2 * kept - count) / (count + 1),
        ]
    return np.stack(columns, axis=1).astype(np.float32)

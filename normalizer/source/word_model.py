"""A bigram model of words and endings, queried through KenLM."""

import tempfile
import threading
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
lazy import kenlm

from normalizer.numeric.sequences import Array, numbered
from normalizer.source.arpa import LN_10

_ENDING_LETTERS = 3


def tokens_of(words: Iterable[str], listed: Container[str]) -> list[str]:
    """A word that a model does not list stands as its ending."""
    return [word if word in listed else "~" + word[-_ENDING_LETTERS:] for word in words]


class WordModel:
    """It is parsed when first asked, since single words need no context and parsing takes longer
    than loading everything else in a model."""

    def __init__(self, arpa: bytes | Callable[[], Path]) -> None:
        """Takes an ARPA file's content, or a function that checks the file and gives its path."""
        self._arpa = arpa
        self._lock = threading.Lock()
        self._model: Any = None

    def content(self) -> bytes:
        return self._arpa if isinstance(self._arpa, bytes) else self._arpa().read_bytes()

    def load(self) -> Any:
        with self._lock:
            if self._model is None and isinstance(self._arpa, bytes):
                with tempfile.TemporaryDirectory() as folder:  # KenLM reads only files.
                    (path := Path(folder, "words.arpa")).write_bytes(self._arpa)
                    self._model = _parse(path)
            elif self._model is None and callable(self._arpa):
                self._model = _parse(self._arpa())
        return self._model

    def affinity(self, words: Sequence[str], left: Array, right: Array) -> Array:
        """ln P(right | left) - ln P(right) for pairs of indices into `words`."""
        model = self.load()

        def scores(phrases: Iterable[bytes]) -> Array:
            return np.fromiter(map(model.score, phrases, repeat(False), repeat(False)), np.float64)

        tokens, token = numbered(tokens_of(words, model))
        encoded = np.array([each.encode() + b" " for each in tokens], object)
        pairs, pair = np.unique(token[left] << 32 | token[right], return_inverse=True)
        before, after = pairs >> 32, pairs & 0xFFFFFFFF
        alone = scores(encoded)
        together = scores(encoded[before] + encoded[after])
        return ((together - alone[before] - alone[after]) * LN_10)[pair]


def _parse(path: Path) -> Any:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    return kenlm.Model(str(path), config)

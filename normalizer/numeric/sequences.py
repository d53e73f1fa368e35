"""Batches of symbol strings, packed into two arrays so that kernels can read them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from normalizer.kernels import expanded, inlined, kernel
from normalizer.numeric.shapes import expect, expect_offsets

Array = NDArray[Any]

END, UNKNOWN, START, SPACE = range(4)
"""The symbols that every alphabet begins with."""
FIRST_LETTER = 4

# END separates strings in decoded text, so no word may contain its character.
_RESERVED = "\n\ufffd\x02 "
UNKNOWN_LETTER = _RESERVED[UNKNOWN]


class Sequences(NamedTuple):
    """String `i` is `symbols[starts[i]:starts[i + 1]]`."""

    symbols: Array
    starts: Array

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    def check(self) -> None:
        expect_offsets(self, "starts", None, len(expect(self, "symbols", np.uint16, None)))

    def take(self, indices: Array) -> Sequences:
        positions, starts = spread(self.starts, indices)
        return Sequences(self.symbols[positions], starts)

    def keep(self, mask: Array) -> Sequences:
        """The same strings with only the symbols that `mask` marks."""
        return Sequences(self.symbols[mask], offsets(mask)[self.starts])


class Strings(NamedTuple):
    """Texts in the form that a model stores."""

    points: Array
    starts: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> Strings:
        return cls(code_points("".join(texts)), offsets(list(map(len, texts))))

    def check(self) -> None:
        expect_offsets(self, "starts", None, len(self.points))

    def texts(self) -> list[str]:
        return strings_of(self.points, self.starts)


def offsets(lengths: Array | Sequence[int]) -> Array:
    """Where each of consecutive runs starts, and then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int32)
    starts[1:] = lengths
    np.add.accumulate(starts, out=starts)
    return starts


def owners(starts: Array) -> Array:
    """For each element of consecutive runs, the number of its run."""
    return np.arange(len(starts) - 1, dtype=np.int32).repeat(starts[1:] - starts[:-1])


def ranges(firsts: Array, lengths: Array) -> tuple[Array, Array]:
    """The ranges that begin at `firsts`, concatenated, and where each starts in the result."""
    starts = offsets(lengths)
    return (firsts - starts[:-1]).repeat(lengths) + np.arange(starts[-1], dtype=np.int32), starts


def spread(starts: Array, runs: Array) -> tuple[Array, Array]:
    """The elements of the chosen runs, and where each run starts in the result."""
    firsts = starts[runs]
    return ranges(firsts, starts[1:][runs] - firsts)


def numbered(strings: Iterable[str]) -> tuple[list[str], Array]:
    """The distinct strings, and the number of each given one.

    They are sorted, since neighbours then use the same parts of a model, which are in the cache.
    """
    strings = list(strings)
    distinct = sorted(set(strings))
    numbers = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(numbers.__getitem__, strings), np.int64, len(strings))


def concatenate(batches: Sequence[Sequences]) -> Sequences:
    return Sequences(
        np.concatenate([batch.symbols for batch in batches]),
        offsets(np.concatenate([batch.lengths for batch in batches])),
    )


@expanded
def string_at(sequences: Sequences, index: int) -> Array:
    return sequences.symbols[sequences.starts[index] : sequences.starts[index + 1]]


HASH_VERSION = 1
"""Stored embeddings and indices are addressed by hashes. This changes with `mix`, and with what
any existing key is made of, the tagger's included."""


@inlined
def mix(digest: Any, value: Any) -> Any:
    """Fold a value into a 64-bit hash. `mix_all` is the same function for arrays."""
    digest = (digest + value + 0x632BE59BD9B4E019) * 0x2545F4914F6CDD1D
    return digest ^ (digest >> 29)


mix_all = mix.py_func  # type: ignore[attr-defined]


@inlined
def digest_of(symbols: Array) -> int:
    digest = 0
    for index in range(len(symbols)):
        digest = mix(digest, symbols[index])
    return digest


@kernel
def digests(sequences: Sequences, limit: int) -> Array:
    """Hash each string's first `limit` symbols, or its last ones if `limit` is negative."""
    result = np.empty(len(sequences.starts) - 1, np.int64)
    for index in range(len(result)):
        string = string_at(sequences, index)
        result[index] = digest_of(string[limit:] if limit < 0 else string[:limit])
    return result


WHOLE = 1 << 30
"""The `limit` of `digests` that hashes whole strings."""


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


class Alphabet:
    """Numbers letters, from `FIRST_LETTER` in code point order."""

    def __init__(self, letters: Iterable[str]) -> None:
        self.letters = "".join(sorted(set(letters) - set(_RESERVED)))
        self.characters = _RESERVED + self.letters
        self.points = code_points(self.characters)
        capitals = (c.upper() if len(c.upper()) == 1 else c for c in self.characters)
        self.capitals = code_points("".join(capitals))
        self._symbols = np.full(int(self.points.max()) + 2, UNKNOWN, np.uint16)
        self._symbols[self.points[SPACE:]] = np.arange(SPACE, len(self.points))

    def __len__(self) -> int:
        return len(self.characters)

    def encode(self, strings: Sequence[str]) -> Sequences:
        symbols = self._symbols.take(code_points("".join(strings)), mode="clip")
        return Sequences(symbols, offsets(np.fromiter(map(len, strings), np.int32, len(strings))))

    def decode(self, sequences: Sequences) -> list[str]:
        return strings_of(self.points[sequences.symbols], sequences.starts)


def strings_of(points: Array, starts: Array) -> list[str]:
    """Packed code points as strings. One split is far cheaper than a slice per string."""
    ends = starts[1:] + np.arange(len(starts) - 1)
    is_letter = np.ones(len(points) + len(ends), np.bool_)
    is_letter[ends] = False
    lines = np.full(len(is_letter), ord("\n"), np.uint32)
    lines[is_letter] = points
    return lines.tobytes().decode("utf-32-le", "surrogatepass").split("\n")[:-1]

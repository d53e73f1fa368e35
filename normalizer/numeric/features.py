"""Features by name: what a stage computes, and which of those a stored network reads."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from normalizer.numeric.network import Network, Rows, choose
from normalizer.numeric.sequences import Array
from normalizer.numeric.shapes import require

Names = tuple[str, ...]
Values = Mapping[str | Names, Array]
"""A column for a name, or a matrix for several neighbouring names."""


def prefixed(prefix: str, names: Names) -> Names:
    return tuple(f"{prefix}.{name}" for name in names)


def stack(names: Names, values: Values, dtype: type = np.float32) -> Array:
    """[row, name]. Every name must be given once, so a declaration cannot lack its computation."""
    matrix: Array = np.empty((len(next(iter(values.values()))), len(names)), dtype)
    for place, columns in zip(_places(names, tuple(values)), values.values(), strict=True):
        matrix[:, place] = columns
    return matrix


@lru_cache(256)
def _places(names: Names, given: tuple[str | Names, ...]) -> list[int | slice]:
    groups = [(each,) if isinstance(each, str) else each for each in given]
    starts = [names.index(group[0]) for group in groups]
    in_order = [name for _, group in sorted(zip(starts, groups, strict=True)) for name in group]
    if tuple(in_order) != names:
        raise ValueError(f"Computed and declared features differ: {set(in_order) ^ set(names)}")
    return [
        start if isinstance(each, str) else slice(start, start + len(each))
        for start, each in zip(starts, given, strict=True)
    ]


class FeatureSet(Struct, frozen=True, cache_hash=True):
    """The names of the columns of `Rows`."""

    numbers: Names
    keys: Names

    def rows(self, numbers: Values, keys: Values, prior: Array) -> Features:
        stacked = stack(self.numbers, numbers), stack(self.keys, keys, np.int32)
        return Features(self, Rows(*stacked, prior.astype(np.float32)))

    def missing_from(self, other: FeatureSet) -> list[str]:
        numbers = [name for name in self.numbers if name not in other.numbers]
        return numbers + [name for name in self.keys if name not in other.keys]


class Features(NamedTuple):
    names: FeatureSet
    rows: Rows

    def select(self, wanted: FeatureSet) -> Rows:
        if wanted == self.names:
            return self.rows
        numbers, keys = _columns(self.names, wanted)
        rows = self.rows
        return Rows(rows.numbers.take(numbers, axis=1), rows.keys.take(keys, axis=1), rows.prior)


@lru_cache(64)
def _columns(names: FeatureSet, wanted: FeatureSet) -> tuple[Array, Array]:
    return (
        np.array([names.numbers.index(name) for name in wanted.numbers], np.intp),
        np.array([names.keys.index(name) for name in wanted.keys], np.intp),
    )


class Classifier(NamedTuple):
    """A network with the features that it was trained on. It ignores any that came later."""

    network: Network
    features: FeatureSet

    def choose(self, features: Features, first: Array) -> tuple[Array, Array]:
        """ln P of each row within its group, and of no row of the group being right."""
        return choose(self.network, features.select(self.features), first)

    def log_odds(self, features: Features) -> Array:
        """Of each row on its own."""
        score, none = self.choose(features, np.arange(len(features.rows.prior) + 1, dtype=np.int32))
        return score - none

    def check(self) -> None:
        inputs, named = len(self.network.numbers), len(self.features.numbers)
        require(inputs == named, f"the network reads {inputs} numbers, and {named} have names")
        require(len(self.network.outputs) == 1, "the network has not exactly one output")

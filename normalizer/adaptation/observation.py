"""What a document's spellings show of its scribe before anyone has corrected a word."""

from collections import Counter
from collections.abc import Collection, Iterable
from compression import zstd
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec import msgpack

from normalizer.adaptation import events as habits
from normalizer.adaptation.capitals import Capitals, capitals_of, has_capital
from normalizer.adaptation.units import hash_of, reading_of, tokens_of
from normalizer.channel.favoured import NOTHING_FAVOURED, Favoured
from normalizer.numeric.sequences import Array, numbered
from normalizer.options import Options
from normalizer.ranking.nbest import Scorer
from normalizer.ranking.pruning import prune
from normalizer.ranking.ranker import rank
from normalizer.ranking.search import Search
from normalizer.text.keys import original_key

OBSERVED_UNITS = 30_000
"""More would change little."""


class Observation(NamedTuple):
    units: list[str]
    keys: frozenset[str]
    habits: Array
    favoured: Favoured
    capitals: Capitals
    hash: int

    def packed(self) -> bytes:
        """For a cache. Only the same model and code can use it."""
        slots = np.flatnonzero(self.habits)
        arrays = (np.diff(slots, prepend=0).astype(np.int32), self.habits[slots], *self.favoured)
        typed = [(array.dtype.str, array.tobytes()) for array in arrays]
        parts = self.units, self.keys, typed, self.capitals, self.hash
        return zstd.compress(msgpack.encode(parts))

    @classmethod
    def unpacked(cls, content: bytes) -> Observation:
        units, keys, typed, capitals, digest = msgpack.decode(zstd.decompress(content))
        steps, counts, *favoured = (np.frombuffer(data, kind).copy() for kind, data in typed)
        table = habits.empty_table()
        table[np.cumsum(steps)] = counts
        rate, capitalized, in_lower_case, marked = capitals
        capitals = Capitals(rate, Counter(capitalized), in_lower_case, frozenset(marked))
        return cls(units, frozenset(keys), table, Favoured(*favoured), capitals, digest)


def observe(
    search: Search, scorer: Scorer, originals: Iterable[str], names: Collection[str]
) -> Observation:
    units = list(islice(originals, OBSERVED_UNITS))
    readings = list(map(reading_of, tokens_of(search, units)))
    keys, words = numbered(map(original_key, filter(None, readings)))
    marked = sorted(set(map(original_key, names)))
    table, favoured = habits.empty_table(), NOTHING_FAVOURED
    capitals = Capitals(0.0, Counter(), {}, frozenset(marked))
    if keys:
        nbest = rank(search, [scorer], keys, Options())
        favoured = search.favoured_in(nbest)
        if len(favoured.link):
            nbest = rank(search, [scorer], keys, Options(), favoured=favoured)
        likely = prune(nbest)
        events = habits.list_events(search.decoder.channel, nbest, likely)
        habits.tally(table, events, habits.shares(likely))
        is_inner = np.diff(np.flatnonzero(readings), prepend=-2) == 1
        is_capital = has_capital(list(filter(None, readings)))
        capitals = capitals_of(nbest, words, is_capital, is_inner, marked)
    digest = hash_of("observed", *readings, "names", *marked)
    return Observation(units, frozenset(keys), table, favoured, capitals, digest)

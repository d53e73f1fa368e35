"""How well each candidate agrees with the way that this scribe writes other words."""

import numpy as np

from normalizer.adaptation import events as habits
from normalizer.adaptation.corrections import Adaptation
from normalizer.channel.rules import Channel
from normalizer.context.passage import Lattice
from normalizer.numeric.sequences import Array, owners
from normalizer.ranking.nbest import NBest

_EVIDENCE = ("unlabelled", "confirmed", "corrected")
HABITS = tuple(f"habits.{evidence}.{kind}" for evidence in _EVIDENCE for kind in habits.KIND_NAMES)
"""Log ratios: of agreement with the document's own words, of agreement with the confirmed ones, and
of how much more often the confirmed ones showed a habit than the model expected."""


def habit_features(
    channel: Channel, nbest: NBest, lattice: Lattice, adaptation: Adaptation | None, *, alone: bool
) -> Array:
    """[likely candidate, feature]. If the words stand `alone`, none is evidence for another."""
    likely = lattice.likely
    ratios = np.ones((len(likely.candidate), len(_EVIDENCE), habits.KINDS), np.float32)
    if adaptation or not alone:
        events = habits.list_events(channel, nbest, likely)
        own, word = habits.shares(likely), owners(likely.first)
        if adaptation and adaptation.observed is not None:
            own *= np.array([key in adaptation.observed.keys for key in nbest.keys])[word]
            ratios[:, 0] = habits.agreement(adaptation.observed.habits, events, likely.first, own)
        elif not alone:
            own *= (np.bincount(lattice.passage.word, minlength=len(nbest.keys)) > 0)[word]
            table = habits.empty_table()
            habits.tally(table, events, own)
            ratios[:, 0] = habits.agreement(table, events, likely.first, own)
        if adaptation and adaptation.choices:
            nothing = np.zeros_like(own)
            ratios[:, 1] = habits.agreement(adaptation.confirmed, events, likely.first, nothing)
            ratios[:, 2] = habits.surprise(adaptation.confirmed, adaptation.expected, events)
    return np.log(np.clip(ratios, 1e-18, 1e18)).reshape(len(ratios), -1)

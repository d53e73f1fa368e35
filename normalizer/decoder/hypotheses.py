"""A partial reading of an original, and what one more link does to its scores."""

from typing import NamedTuple

import numpy as np

from normalizer.channel.rules import Channel
from normalizer.kernels import inlined, unsigned
from normalizer.numeric.network import Network
from normalizer.numeric.sequences import END, SPACE, Array, mix
from normalizer.numeric.shapes import expect
from normalizer.numeric.trie import ABSENT, ROOT, child
from normalizer.source.lexicon import LOG_STEP, Lexicon
from normalizer.source.ngram import INITIAL, NgramModel, advance

CHANNEL, SOURCE, JOINT, TAGGER, LEXICAL, LETTERS, WORDS = range(7)
"""The parts of a score: ln P(original | modern), ln P(modern), ln P of the links under the joint
model and under the tagger, ln P(modern) with the lexicon mixed in, and two lengths."""
PART_NAMES = ("channel", "source", "joint", "tagger", "lexical", "letters", "words")
PARTS = len(PART_NAMES)

PLAIN_WEIGHTS = np.array([1, 1, 0, 0, 0, 0, 0], np.float32)
"""The noisy channel alone: P(original | modern) · P(modern)."""

_LEAVING_LEXICON = -1.5
"""The cost of handing over from the lexicon to the character model."""
_SMALLEST = 1e-300

HYPOTHESIS = np.dtype(
    [
        ("parts", np.float32, PARTS),
        ("total", np.float32),
        ("digest", np.int64),  # Of the modern letters so far.
        ("partitions", np.float64),  # The sum, over partitions, of their rules' probabilities.
        ("parent", np.int32),
        ("link", np.int32),
        ("rule_state", np.int32),
        ("source_state", np.int32),
        ("lexicon_node", np.int32),
    ]
)


class Decoder(NamedTuple):
    channel: Channel
    tagger: Network
    source: NgramModel
    lexicon: Lexicon
    weights: Array

    def check(self) -> None:
        expect(self, "weights", np.float32, PARTS)
        expect(self.tagger, "numbers", np.float32, 0, None)
        expect(self.tagger, "output_bias", np.float32, self.channel.links.labels.size)


@inlined
def begin(pool: Array) -> None:
    """Make hypothesis 0 the empty one. It is its own parent."""
    empty = pool[0]
    for part in range(PARTS):
        empty.parts[part] = 0
    empty.total = empty.digest = empty.parent = 0
    empty.rule_state = empty.source_state = INITIAL
    empty.lexicon_node, empty.partitions = ROOT, 1


@inlined
def _write(decoder: Decoder, pool: Array, index: int, symbol: int) -> None:
    """Add a modern letter, or END to finish a word."""
    new, lexicon = pool[index], decoder.lexicon
    score, new.source_state = advance(decoder.source, new.source_state, symbol)
    new.parts[SOURCE] += score
    node = new.lexicon_node
    if node != ABSENT:
        if symbol == END:
            mass = lexicon.word_mass[unsigned(node)]
        else:
            new.lexicon_node = child(lexicon.trie, node, symbol)
            mass = lexicon.prefix_mass[new.lexicon_node] if new.lexicon_node != ABSENT else 0
        score += _LEAVING_LEXICON
        if mass:
            steps = np.float32(mass) - lexicon.prefix_mass[unsigned(node)]
            score = max(score, steps * np.float32(LOG_STEP))
    new.parts[LEXICAL] += score
    if symbol == END:
        new.source_state, new.lexicon_node = INITIAL, ROOT
        new.parts[WORDS] += 1


@inlined
def _partition(channel: Channel, pool: Array, index: int) -> None:
    """Sum over partitions into rules: each is a last rule after a partition of an ancestor.

    All are equally likely, so every gap between links halves the probability of each.
    """
    new, total = pool[index], _SMALLEST
    rule = unsigned(new.rule_state)
    while rule != ROOT:
        ancestor = unsigned(index)
        for _ in range(channel.rule_length[rule]):
            ancestor = unsigned(pool[ancestor].parent)
        total += pool[ancestor].partitions * channel.rule_probability[rule]
        rule = unsigned(channel.joint.suffix[rule])
    new.parts[CHANNEL] += np.log(np.float32(0.5 * total / new.partitions))
    new.partitions = total


@inlined
def _weigh(decoder: Decoder, pool: Array, index: int) -> None:
    new = pool[index]
    new.total = 0
    for part in range(PARTS):
        new.total += decoder.weights[part] * new.parts[part]


@inlined
def extend(
    decoder: Decoder,
    pool: Array,
    parent: int,
    link: int,
    tagger_score: float,
    floor: float,
    index: int,
) -> None:
    """Make `pool[index]` the hypothesis `parent` followed by `link`; END finishes it.

    One that its letters alone put below the `floor` is left unfinished, as the rules only add cost.
    """
    index, parent, link = unsigned(index), unsigned(parent), unsigned(link)
    pool[index] = pool[parent]
    new, labels = pool[index], decoder.channel.links.labels
    new.parent, new.link = parent, link
    new.parts[TAGGER] += tagger_score
    for position in range(labels.starts[link], labels.starts[link + 1]):
        symbol = labels.symbols[unsigned(position)]
        _write(decoder, pool, index, END if symbol == SPACE else symbol)
        new.digest = mix(new.digest, symbol)
        new.parts[LETTERS] += 1
    if link == END:
        _write(decoder, pool, index, END)
    _weigh(decoder, pool, index)
    if new.total > floor:
        score, new.rule_state = advance(decoder.channel.joint, new.rule_state, link)
        new.parts[JOINT] += score
        _partition(decoder.channel, pool, index)
        _weigh(decoder, pool, index)

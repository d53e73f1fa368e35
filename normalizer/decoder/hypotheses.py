"""A partial reading of an original, and what one more link does to its scores."""

from typing import NamedTuple

import numpy as np

from normalizer.channel.rules import Channel
from normalizer.kernels import inlined
from normalizer.numeric.network import Network
from normalizer.numeric.sequences import END, SPACE, Array, mix
from normalizer.numeric.trie import ABSENT, ROOT, child
from normalizer.source.lexicon import LOG_STEP, Lexicon
from normalizer.source.ngram import INITIAL, NgramModel, advance

CHANNEL, SOURCE, JOINT, TAGGER, LEXICAL, LETTERS, WORDS = range(7)
"""The parts of a score: ln P(original | modern), ln P(modern), ln P of the links under the joint
model and under the tagger, ln P(modern) with the lexicon mixed in, and two lengths."""
PARTS = 7

PLAIN_WEIGHTS = np.array([1, 1, 0, 0, 0, 0, 0], np.float32)
"""The noisy channel alone: P(original | modern) · P(modern)."""

_LEAVING_LEXICON = np.float32(-1.5)

HYPOTHESIS = np.dtype(
    [
        ("parts", np.float32, PARTS),
        ("total", np.float32),
        ("digest", np.int64),  # Of the modern letters so far.
        ("parent", np.int32),
        ("link", np.int32),
        ("rule_state", np.int32),
        ("source_state", np.int32),
        ("lexicon_node", np.int32),
        ("last_rule", np.int32),  # Of the best partition.
    ]
)


class Decoder(NamedTuple):
    channel: Channel
    tagger: Network
    source: NgramModel
    lexicon: Lexicon
    weights: Array


@inlined
def begin(pool: Array) -> None:
    """Make hypothesis 0 the empty one. It is its own parent."""
    empty = pool[0]
    for part in range(PARTS):
        empty.parts[part] = 0
    empty.total = empty.digest = empty.parent = 0
    empty.rule_state = empty.source_state = INITIAL
    empty.lexicon_node = ROOT


@inlined
def _write(decoder: Decoder, pool: Array, index: int, symbol: int) -> None:
    """Add a modern letter, or END to finish a word."""
    new, lexicon = pool[index], decoder.lexicon
    score, new.source_state = advance(decoder.source, new.source_state, symbol)
    new.parts[SOURCE] += score
    node = new.lexicon_node
    if node != ABSENT:
        if symbol == END:
            mass = lexicon.word_mass[node]
        else:
            new.lexicon_node = child(lexicon.trie, node, symbol)
            mass = lexicon.prefix_mass[new.lexicon_node] if new.lexicon_node != ABSENT else 0
        score += _LEAVING_LEXICON
        if mass:
            score = max(
                score, (np.float32(mass) - lexicon.prefix_mass[node]) * np.float32(LOG_STEP)
            )
    new.parts[LEXICAL] += score
    if symbol == END:
        new.source_state, new.lexicon_node = INITIAL, ROOT
        new.parts[WORDS] += 1


@inlined
def _partition(channel: Channel, pool: Array, index: int) -> None:
    """Score the best partition into rules: its last rule follows an ancestor's best partition."""
    new = pool[index]
    best = np.float32(-np.inf)
    rule = new.rule_state
    while rule != ROOT:
        ancestor = index
        for _ in range(channel.rule_length[rule]):
            ancestor = pool[ancestor].parent
        score = pool[ancestor].parts[CHANNEL] + channel.rule_score[rule]
        if score > best:
            best, new.last_rule = score, rule
        rule = channel.joint.suffix[rule]
    new.parts[CHANNEL] = best


@inlined
def extend(
    decoder: Decoder, pool: Array, parent: int, link: int, tagger_score: float, index: int
) -> None:
    """Make `pool[index]` the hypothesis `parent` followed by `link`; END finishes it."""
    pool[index] = pool[parent]
    new, labels = pool[index], decoder.channel.links.labels
    new.parent, new.link = parent, link
    new.parts[TAGGER] += tagger_score
    score, new.rule_state = advance(decoder.channel.joint, new.rule_state, link)
    new.parts[JOINT] += score
    _partition(decoder.channel, pool, index)
    for position in range(labels.starts[link], labels.starts[link + 1]):
        symbol = labels.symbols[position]
        _write(decoder, pool, index, END if symbol == SPACE else symbol)
        new.digest = mix(new.digest, symbol)
        new.parts[LETTERS] += 1
    if link == END:
        _write(decoder, pool, index, END)
    new.total = 0
    for part in range(PARTS):
        new.total += decoder.weights[part] * new.parts[part]

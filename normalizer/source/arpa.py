"""The ARPA text format of back-off n-gram models, whose logarithms are to base 10."""

import math
import re
from collections.abc import Sequence

import numpy as np

from normalizer.errors import InputError
from normalizer.numeric.sequences import START, Alphabet
from normalizer.source.estimation import Ngrams

LN_10 = math.log(10)
RESERVED_TOKENS = ("</s>", "<unk>", "<s>", "<space>")
"""The tokens of the symbols that every alphabet begins with."""

_NEVER = -99.0
_MISSING_UNKNOWN = -100.0  # What KenLM assumes of a file with no <unk>.

Entries = dict[tuple[str, ...], tuple[float, float]]
"""The score and the back-off weight of each n-gram, as the file has them."""


def as_written(ngrams: Ngrams, decimals: int = 3) -> Ngrams:
    """The model with its scores rounded, so that a short ARPA file holds them exactly."""
    return ngrams._replace(
        score=np.round(ngrams.score / LN_10, decimals) * LN_10,
        backoff=np.round(ngrams.backoff / LN_10, decimals) * LN_10,
    )


def format_arpa(ngrams: Ngrams, tokens: Sequence[str]) -> str:
    """`tokens` names the symbols."""
    names = [""]
    for parent, symbol in zip(ngrams.parent[1:].tolist(), ngrams.symbol[1:].tolist(), strict=True):
        names.append(f"{names[parent]} {tokens[symbol]}" if parent else tokens[symbol])
    scores = np.round(ngrams.score / LN_10, 6).tolist()
    scores[1 + START] = _NEVER
    backoffs = np.round(ngrams.backoff / LN_10, 6).tolist()
    # KenLM reads no model of unigrams alone, but accepts an empty order.
    sizes = np.bincount(ngrams.order, minlength=3).tolist()
    lines = ["\\data\\", *(f"ngram {order}={size}" for order, size in enumerate(sizes) if order)]
    first = 1
    for order, size in enumerate(sizes[1:], 1):
        lines.append(f"\n\\{order}-grams:")
        lines.extend(
            f"{scores[node]}\t{names[node]}" + (f"\t{backoffs[node]}" if backoffs[node] else "")
            for node in range(first, first + size)
        )
        first += size
    return "\n".join([*lines, "\n\\end\\\n"])


def letter_tokens(alphabet: Alphabet) -> list[str]:
    return [*RESERVED_TOKENS, *alphabet.letters]


def parse_arpa(text: str, name: str) -> Entries:
    """Read a character model. `name` is for error messages."""
    entries: Entries = {}
    order = 0
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip(" \t\r")
        if line == "\\end\\":
            return _letters_only(entries, name)
        if heading := re.fullmatch(r"\\([0-9]{1,2})-grams:", line):
            order = int(heading[1])
        elif line and order:
            fields = re.split(r"[ \t]+", line)
            ngram = tuple(fields[1 : order + 1])
            try:
                score, backoff = map(float, [fields[0], *(fields[order + 1 :] or ["0"])])
            except ValueError:
                score = backoff = math.nan
            if len(ngram) != order or not score <= 0 or not backoff < -_NEVER:
                raise InputError(
                    f"{name}, line {number}: expected a log probability, {order} token(s) and "
                    "perhaps a back-off weight. Write the model again as plain ARPA."
                )
            if order > 1 and ngram[:-1] not in entries:
                raise InputError(
                    f"{name}, line {number}: this n-gram's context is not listed before it. "
                    "Write the model again without pruning contexts."
                )
            entries[ngram] = max(score, _NEVER), max(backoff, _NEVER)
    raise InputError(
        f"{name} has no \\end\\ line, so it is cut short or is not ARPA. "
        "Give a whole, uncompressed ARPA text file."
    )


def _letters_only(entries: Entries, name: str) -> Entries:
    """Drop tokens such as a word separator, which no string of letters can reach."""
    tokens = [ngram[0] for ngram in entries if len(ngram) == 1]
    letters = {token for token in tokens if len(token) == 1}
    others = set(tokens) - letters - set(RESERVED_TOKENS)
    if len(letters) <= len(others) or not {"<s>", "</s>"} <= set(tokens):
        raise InputError(
            f"{name} is not a character model. Its tokens must be single letters, "
            "with <s> and </s> around each word."
        )
    usable = letters | set(RESERVED_TOKENS)
    return {ngram: values for ngram, values in entries.items() if usable.issuperset(ngram)}


def ngrams_of(entries: Entries, alphabet: Alphabet) -> Ngrams:
    """Number a parsed model's n-grams. A letter that it lacks scores as <unk>."""
    symbols = {token: symbol for symbol, token in enumerate(letter_tokens(alphabet))}
    unknown = entries.get(("<unk>",), (_MISSING_UNKNOWN, 0.0))
    table: dict[tuple[int, ...], tuple[float, float]] = {(): (0.0, 0.0)}
    table |= {(symbol,): unknown for symbol in symbols.values()}
    for tokens, values in entries.items():
        if all(token in symbols for token in tokens):
            table[tuple(symbols[token] for token in tokens)] = values
    ordered = sorted(table, key=lambda ngram: (len(ngram), ngram))
    nodes = {ngram: node for node, ngram in enumerate(ordered)}

    def longest_suffix(ngram: tuple[int, ...]) -> int:
        return next((nodes[ngram[i:]] for i in range(1, len(ngram)) if ngram[i:] in nodes), 0)

    score, backoff = np.array([table[ngram] for ngram in ordered]).T * LN_10
    return Ngrams(
        parent=np.array([nodes[ngram[:-1]] for ngram in ordered]),
        symbol=np.array([ngram[-1] if ngram else 0 for ngram in ordered]),
        suffix=np.array([longest_suffix(ngram) for ngram in ordered]),
        order=np.array([len(ngram) for ngram in ordered]),
        score=score,
        backoff=backoff,
    )

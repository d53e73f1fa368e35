"""Telling words from their misspellings, of which any large text or word list has many."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import reduce

from normalizer.channel.spelling import plain

_SLIP_RATIO, _TOO_COMMON_FOR_A_SLIP = 4, 30


def unaccented(counts: Mapping[str, int]) -> Callable[[str], bool]:
    """Some writers type no accents. Their words are far rarer than the accented spellings."""
    commonest = Counter[str]()
    for word, count in counts.items():
        if count > _SLIP_RATIO:
            letters = plain(word)
            commonest[letters] = max(commonest[letters], count)

    def is_slip(form: str) -> bool:
        count = counts.get(form, 1)
        return count < _TOO_COMMON_FOR_A_SLIP and count * _SLIP_RATIO < commonest[form]

    return is_slip


def folded(word: str, confused: Mapping[str, str]) -> str:
    """The word with each letter that may be misspelled so misspelled."""
    return reduce(lambda text, pair: text.replace(*pair), confused.items(), word)


def well_spelled(
    words: Collection[str],
    confused: Mapping[str, str],
    counts: Mapping[str, int],
    attested: Mapping[str, int],
    unknown_among: Callable[[set[str]], list[str]],
) -> list[str]:
    """Without the misspellings of known words, unless the normalized texts prefer them.

    A word that errs the other way (a long vowel for a short one) stays if it is commoner.
    """
    twins = {
        word: [
            *(each for right, wrong in confused.items() for each in _replaced(word, wrong, right)),
            *(
                each
                for right, wrong in confused.items()
                for each in _replaced(word, right, wrong)
                if counts.get(each, 0) >= counts.get(word, 0)
            ),
        ]
        for word in sorted(words)
    }
    strange = set(unknown_among({each for some in twins.values() for each in some}))
    return [
        word
        for word, some in twins.items()
        if all(attested.get(word, 0) > attested.get(w, 0) + 1 for w in some if w not in strange)
    ]


def _replaced(word: str, old: str, new: str) -> list[str]:
    """With each occurrence replaced in turn, and with all of them."""
    if old not in word:
        return []
    places = (at for at in range(len(word)) if word.startswith(old, at))
    return [word.replace(old, new), *(word[:at] + new + word[at + len(old) :] for at in places)]

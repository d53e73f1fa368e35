"""The Hunspell analyser, as a second opinion on candidates."""

import functools
import os
import threading
from pathlib import Path

import numpy as np

from normalizer.errors import InputError
from normalizer.numeric.sequences import Array
from normalizer.ranking.nbest import IN_PAIRS, IS_ANALYSED, Analyses, NBest, Scorer
from normalizer.ranking.pruning import prune

_ACCEPTED_BONUS = 0.7
"""Added to the log odds of an accepted form. Small, since Hunspell rejects extinct forms."""

_SYSTEM_FOLDERS = (
    "/usr/share/hunspell",
    "/usr/local/share/hunspell",
    "/usr/share/myspell",
    "/Library/Spelling",
    "~/Library/Spelling",
)
_REMEMBERED_WORDS = 100_000


def find_dictionary(given: Path | None, name: str) -> Path:
    """The given dictionary, or else the system's of this name, without `.dic` or `.aff`."""
    if given is None:
        folders = [*filter(None, os.environ.get("DICPATH", "").split(os.pathsep)), *_SYSTEM_FOLDERS]
        places = [Path(os.path.expanduser(folder), name) for folder in folders]  # noqa: PTH111
    elif given.is_dir():
        places = [given / name, *(file.with_suffix("") for file in sorted(given.glob("*.dic")))]
    else:
        places = [given.with_suffix("") if given.suffix in (".dic", ".aff") else given]
    for place in places:
        if Path(f"{place}.dic").is_file() and Path(f"{place}.aff").is_file():
            return place
    if given is None and not name:
        raise InputError("The model's language names no Hunspell dictionary. Give --dictionary.")
    if given is None:
        raise InputError(
            f"Hunspell's {name} dictionary was not found. Install it (Debian and Ubuntu: "
            f"`apt install hunspell-{name.partition('_')[0]}`), or name one with --dictionary."
        )
    raise InputError(f"{given} is not a Hunspell dictionary: it needs a .dic and an .aff file.")


class Hunspell(Scorer):
    """Forms of the training pairs count as accepted too."""

    def __init__(self, dictionary: Path) -> None:
        try:
            import hunspell
        except ImportError:
            raise InputError(
                "Hunspell morphology needs the `hunspell` extra: run `pip install chunspell`, "
                "or `uv sync --extra hunspell` in a checkout."
            ) from None
        self._speller = hunspell.Hunspell(dictionary.name, hunspell_data_dir=str(dictionary.parent))
        self._lock = threading.Lock()  # The library's objects are not thread-safe.
        self._accepted = functools.lru_cache(_REMEMBERED_WORDS)(self._accepted_spelling)
        self._analysis = functools.lru_cache(_REMEMBERED_WORDS)(self._first_analysis)

    def rescore(self, nbest: NBest) -> NBest:
        asked = prune(nbest).candidate
        accepted = np.array([self._accepts(form) for form in nbest.forms(asked)])
        score = nbest.score.copy()
        score[asked] += _ACCEPTED_BONUS * (accepted | (nbest.features[asked, IN_PAIRS] > 0))
        return nbest.rescored(score, nbest.none + _ACCEPTED_BONUS / 2)

    def analyse(self, nbest: NBest, chosen: Array, earlier: Analyses | None) -> Analyses:
        """Hunspell's own analysis, or for an extinct form the earlier scorers'."""
        analyses: list[str | None] = [*earlier.analysis] if earlier else [None] * len(chosen)
        known = (
            nbest.features[chosen, IN_PAIRS] + nbest.features[chosen, IS_ANALYSED] > 0
        ).tolist()
        for index, form in enumerate(nbest.forms(chosen)):
            if self._accepts(form):
                words = map(self._accepted, form.split(" "))
                known[index], analyses[index] = True, "; ".join(map(self._analysis, words))
            elif not known[index]:
                analyses[index] = None
        return Analyses(known, analyses)

    def _accepts(self, form: str) -> bool:
        return all(map(self._accepted, form.split(" ")))

    def _accepted_spelling(self, word: str) -> str:
        """The word as Hunspell accepts it, or nothing. A capital covers names and other words."""
        spelling = word.capitalize()
        try:
            with self._lock:
                return spelling if word and self._speller.spell(spelling) else ""
        except UnicodeError:  # The dictionary's encoding lacks a letter.
            return ""

    def _first_analysis(self, spelling: str) -> str:
        with self._lock:
            analyses = self._speller.analyze(spelling.lower()) or self._speller.analyze(spelling)
        return " ".join(analyses[0].split()) if analyses else spelling.lower()

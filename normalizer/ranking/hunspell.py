"""The Hunspell analyser, as a second opinion on candidates."""

import functools
import os
import threading
from pathlib import Path

from normalizer.errors import InputError

ACCEPTED_BONUS = 0.7
"""Added to the log odds of an accepted form. Small, since Hunspell rejects extinct forms."""

_SYSTEM_FOLDERS = (
    "/usr/share/hunspell",
    "/usr/local/share/hunspell",
    "/usr/share/myspell",
    "/Library/Spelling",
    "~/Library/Spelling",
)
_REMEMBERED_WORDS = 100_000


def find_dictionary(given: Path | None) -> Path:
    """The dictionary's path without `.dic` or `.aff`."""
    if given is None:
        folders = [*filter(None, os.environ.get("DICPATH", "").split(os.pathsep)), *_SYSTEM_FOLDERS]
        places = [Path(os.path.expanduser(folder), "hu_HU") for folder in folders]  # noqa: PTH111
    elif given.is_dir():
        places = [given / "hu_HU", *(file.with_suffix("") for file in sorted(given.glob("*.dic")))]
    else:
        places = [given.with_suffix("") if given.suffix in (".dic", ".aff") else given]
    for place in places:
        if Path(f"{place}.dic").is_file() and Path(f"{place}.aff").is_file():
            return place
    if given is None:
        raise InputError(
            "Hunspell's hu_HU dictionary was not found. Install it (Debian and Ubuntu: "
            "`apt install hunspell-hu`), or name a dictionary with --dictionary."
        )
    raise InputError(f"{given} is not a Hunspell dictionary: it needs a .dic and an .aff file.")


class Hunspell:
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

    def accepts(self, form: str) -> bool:
        return all(map(self._accepted, form.split(" ")))

    def analyse(self, form: str) -> str:
        """The analysis of an accepted form, in Hunspell's notation."""
        return "; ".join(self._analysis(self._accepted(word)) for word in form.split(" "))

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

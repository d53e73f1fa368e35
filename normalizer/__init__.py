"""Ranked modern spellings for Old Hungarian.

>>> from normalizer import Normalizer
>>> Normalizer().normalize("zerzete zerent").text
'szerzete szerint'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from normalizer.errors import InputError, LimitError, ModelError, NormalizerError
from normalizer.options import Options
from normalizer.results import AnalysedWord, Candidate, Result, Rule, Unit

if TYPE_CHECKING:
    from normalizer.adaptation.corrections import Adaptation
    from normalizer.api import Normalizer

__all__ = [
    "Adaptation",
    "AnalysedWord",
    "Candidate",
    "InputError",
    "LimitError",
    "ModelError",
    "Normalizer",
    "NormalizerError",
    "Options",
    "Result",
    "Rule",
    "Unit",
]

# These load Numba, which `normalizer --help` and the file readers must not wait for.
_LAZY = {"Normalizer": "normalizer.api", "Adaptation": "normalizer.adaptation.corrections"}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    raise AttributeError(f"module 'normalizer' has no attribute {name!r}")

"""Ranked modern spellings for Old Hungarian.

>>> from normalizer import Normalizer
>>> Normalizer().normalize("zerzete zerent").text
'szerzete szerint'
"""

from normalizer.errors import InputError, LimitError, ModelError, NormalizerError
from normalizer.options import Options
from normalizer.results import AnalysedWord, Candidate, Result, Rule, Unit

# These load Numba, which `normalizer --help` and the file readers must not wait for.
lazy from normalizer.adaptation.corrections import Adaptation
lazy from normalizer.api import Normalizer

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

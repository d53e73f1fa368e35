"""The public face of the normalizer. Every other interface calls this one."""

import functools
import hashlib
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import Unpack

from normalizer.channel.spelling import modern_key, original_key
from normalizer.document.adaptation import Adaptation
from normalizer.document.reader import Reader
from normalizer.document.units import read_units
from normalizer.errors import InputError
from normalizer.options import Options, OptionValues
from normalizer.ranking.hunspell import Hunspell, find_dictionary
from normalizer.results import Candidate, Result, Rule, Unit
from normalizer.storage.parameters import load_model
from normalizer.text.render import render
from normalizer.text.sections import Section, sections
from normalizer.text.tokens import tokenize, tokenize_units

_WORDS_AT_ONCE = 20_000


class Normalizer:
    """Turns original spellings into ranked modern ones.

    It never changes, so threads can share one. The normalizing methods take the fields of
    `Options` as keyword arguments, and an `Adaptation` with a document's confirmed choices.
    """

    def __init__(
        self, model: str | Path | None = None, *, dictionary: str | Path | None = None
    ) -> None:
        """Load a model folder, by default the bundled Old Hungarian one.

        `dictionary` is the Hunspell dictionary for `morphology="hunspell"`, by default the
        system's hu_HU. Raises `ModelError` if the model is missing, damaged or too new.
        """
        if model is None:
            model = str(resources.files("normalizer.models") / "old-hungarian")
        self.folder = Path(model).absolute()
        self._model, self.manifest = load_model(self.folder)
        self._digest = self.manifest.digest
        self._dictionary = None if dictionary is None else Path(dictionary)

    def suggest(
        self, word: str, *, adaptation: Adaptation | None = None, **options: Unpack[OptionValues]
    ) -> list[Candidate]:
        """The modern spellings of one word or unit, best first, with no context."""
        return self.suggest_many([word], adaptation=adaptation, **options)[0]

    def suggest_many(
        self,
        words: Sequence[str],
        *,
        adaptation: Adaptation | None = None,
        **options: Unpack[OptionValues],
    ) -> list[list[Candidate]]:
        """`suggest` for each word, at a fraction of the cost."""
        reader = self._reader(adaptation, options)
        if not all(word.strip() for word in _listed(words)):
            raise InputError("A word is empty. Give at least one letter.")
        suggestions = []
        for start in range(0, len(words), _WORDS_AT_ONCE):
            spaced = [unit for word in words[start : start + _WORDS_AT_ONCE] for unit in (word, "")]
            units = self._read(reader, Section(tuple(spaced), 0), alone=True)
            suggestions += [list(unit.candidates) for unit in units]
        return suggestions

    def normalize(
        self, text: str, *, adaptation: Adaptation | None = None, **options: Unpack[OptionValues]
    ) -> Result:
        """Normalize running text, joining and splitting words where modern spelling does."""
        return self._result(text, text, self._reader(adaptation, options))

    def normalize_tokens(
        self,
        tokens: Sequence[str],
        *,
        adaptation: Adaptation | None = None,
        **options: Unpack[OptionValues],
    ) -> Result:
        """Normalize given units in text order, never joining or re-cutting them.

        A blank token is a break. Offsets point into the tokens joined by line feeds.
        """
        return self._result("\n".join(_listed(tokens)), tokens, self._reader(adaptation, options))

    def normalize_section(
        self,
        section: Section,
        *,
        adaptation: Adaptation | None = None,
        **options: Unpack[OptionValues],
    ) -> list[Unit]:
        """The units of one of a text's `sections`, which can be normalized in any order."""
        return self._read(self._reader(adaptation, options), section)

    def adaptation(self) -> Adaptation:
        """A fresh learner for one document."""
        return Adaptation(self._model)

    def rules(
        self, *, modern: str | None = None, original: str | None = None
    ) -> list[tuple[Rule, float]]:
        """The learned rules whose sides contain the given strings, and their weighted counts."""
        return self._model.rule_book.matching(
            modern_key(modern or ""), original_key(original or "")
        )

    def seen(self, originals: Sequence[str]) -> list[bool]:
        """Whether each spelling occurred in the training pairs."""
        forms = self._model.speller.commonest([original_key(word) for word in originals])
        return [form is not None for form in forms]

    def signature(self, **options: Unpack[OptionValues]) -> str:
        """Names the model and the settings that decide a result."""
        return self._signature(Options(**options))

    def warm_up(self) -> None:
        """Compile or load all that normalizing needs, so that no later call waits for it."""
        for word_model in self._model.word_models:
            word_model.load()
        adaptation = self.adaptation()
        adaptation.confirm("a b", "ab")
        self.normalize("a b c", adaptation=adaptation)

    @functools.cached_property
    def _hunspell(self) -> Hunspell:
        return Hunspell(find_dictionary(self._dictionary))

    @functools.cached_property
    def _dictionary_digest(self) -> str:
        place = find_dictionary(self._dictionary)
        content = b"".join(Path(f"{place}{suffix}").read_bytes() for suffix in (".aff", ".dic"))
        return hashlib.sha256(content).hexdigest()[:8]

    def _signature(self, options: Options) -> str:
        settings = {"model": self._digest} | vars(options)
        if options.morphology == "hunspell":
            settings["dictionary"] = self._dictionary_digest
        return "|".join(f"{name}:{value}".lower() for name, value in settings.items())

    def _reader(self, adaptation: Adaptation | None, values: OptionValues) -> Reader:
        options = Options(**values)
        if adaptation and adaptation.model is not self._model:
            raise InputError(
                "This adaptation is another normalizer's. Call adaptation() on this one."
            )
        if adaptation and not adaptation.choices and adaptation.observed is None:
            adaptation = None
        hunspell = self._hunspell if options.morphology == "hunspell" else None
        return Reader(self._model, options, adaptation, hunspell)

    def _read(self, reader: Reader, section: Section, *, alone: bool = False) -> list[Unit]:
        brackets, letters = reader.options.brackets, self._model.speller.script.letters
        if isinstance(section.content, str):
            text = section.content
            tokens = tokenize(text, brackets=brackets, alphabet=letters)
        else:
            text = "\n".join(section.content)
            tokens = tokenize_units(section.content, brackets=brackets, alphabet=letters)
        return read_units(reader, text, tokens, section.offset, alone=alone)

    def _result(self, text: str, content: str | Sequence[str], reader: Reader) -> Result:
        units = [unit for section in sections(content) for unit in self._read(reader, section)]
        return Result(render(text, units), units, self._signature(reader.options))


def _listed(words: Sequence[str]) -> Sequence[str]:
    if isinstance(words, str):
        raise InputError("Expected a list of words, not one string. For a text, use normalize().")
    return words

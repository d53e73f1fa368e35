"""The public face of the normalizer. Every other interface calls this one."""

import functools
import hashlib
import reprlib
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Unpack

from normalizer.adaptation.corrections import Adaptation
from normalizer.errors import InputError
from normalizer.options import Options, OptionValues
from normalizer.pipeline import Pipeline
from normalizer.ranking.hunspell import Hunspell, find_dictionary
from normalizer.results import Candidate, Result, Rule, Unit
from normalizer.storage.parameters import load_model
from normalizer.text.keys import modern_key, original_key
from normalizer.text.render import render
from normalizer.text.sections import Section, sections
from normalizer.version import code_version

_WORDS_AT_ONCE = 20_000


def bundled_model() -> Path:
    return Path(str(resources.files("normalizer.models") / "old-hungarian"))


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
        system's for the model's language. Raises `ModelError` if the model is missing, damaged or
        too new.
        """
        self.folder = (bundled_model() if model is None else Path(model)).absolute()
        self._model, self.manifest = load_model(self.folder)
        self._digest = self.manifest.digest
        self._given_dictionary = None if dictionary is None else Path(dictionary)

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
        pipeline = self._pipeline(adaptation, options | {"tags": False})
        words = _listed(words)
        if not all(word.strip() for word in words):
            raise InputError("A word is empty. Give at least one letter.")
        suggestions = []
        for start in range(0, len(words), _WORDS_AT_ONCE):
            spaced = [unit for word in words[start : start + _WORDS_AT_ONCE] for unit in (word, "")]
            units = pipeline.run(Section(tuple(spaced), 0), alone=True)
            suggestions += [list(unit.candidates) for unit in units]
        return suggestions

    def normalize(
        self, text: str, *, adaptation: Adaptation | None = None, **options: Unpack[OptionValues]
    ) -> Result:
        """Normalize running text, joining and splitting words where modern spelling does."""
        if not isinstance(text, str):
            remedy = "For a list of words, use normalize_tokens(); leave missing values out."
            raise InputError(f"Expected a text, not {reprlib.repr(text)}. {remedy}")
        return self._result(text, text, self._pipeline(adaptation, options))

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
        tokens = _listed(tokens)
        return self._result("\n".join(tokens), tokens, self._pipeline(adaptation, options))

    def normalize_section(
        self,
        section: Section,
        *,
        adaptation: Adaptation | None = None,
        **options: Unpack[OptionValues],
    ) -> list[Unit]:
        """The units of one of a text's `sections`, which can be normalized in any order."""
        return self._pipeline(adaptation, options).run(section)

    @property
    def has_tags(self) -> bool:
        """Whether the model was trained with tagged text, which `tags` and `tag` need."""
        return self._model.tagging is not None

    def tag(self, text: str, units: Sequence[Unit]) -> list[Unit]:
        """A text's units with the `words` of the forms that they have now, corrected or not."""
        return self._pipeline(None, {"tags": True}).tag(list(units), text)

    def adaptation(self) -> Adaptation:
        """A fresh learner for one document. It knows only what the model knows."""
        return (
            self._base.copy() if self._base else Adaptation(self._model.search, self._model.ranker)
        )

    @functools.cached_property
    def _base(self) -> Adaptation | None:
        """The corrections that the model was made with. Threads share it; none teaches it."""
        if not self._model.corrections:
            return None
        adaptation = Adaptation(self._model.search, self._model.ranker)
        adaptation.confirm_counted(self._model.corrections.counted())
        return adaptation

    def rules(
        self, *, modern: str | None = None, original: str | None = None
    ) -> list[tuple[Rule, float]]:
        """The learned rules whose sides contain the given strings, and their weighted counts."""
        return self._model.search.rule_book.matching(
            modern_key(modern or ""), original_key(original or "")
        )

    def seen(self, originals: Sequence[str]) -> list[bool]:
        """Whether each spelling occurred in the training pairs."""
        forms = self._model.search.commonest([original_key(word) for word in _listed(originals)])
        return [form is not None for form in forms]

    def signature(
        self, *, adaptation: Adaptation | None = None, **options: Unpack[OptionValues]
    ) -> str:
        """Names all that decides a result: the code, the model, the options and any corrections."""
        return self._signature(self._pipeline(adaptation, options))

    def warm_up(self) -> None:
        """Compile or load all that normalizing needs, so that no later call waits for it."""
        if self._model.bigrams:
            self._model.bigrams.load()
        adaptation = self.adaptation()
        adaptation.confirm("a b", "ab")
        adaptation.confirm("xxa", "abba")
        self.normalize("a b c Xyz\nxxak", adaptation=adaptation, tags=self.has_tags)

    @functools.cached_property
    def dictionary(self) -> Path:
        """The Hunspell dictionary, without `.dic`. Raises `InputError` if there is none."""
        return find_dictionary(self._given_dictionary, self.manifest.language.hunspell)

    @functools.cached_property
    def _hunspell(self) -> Hunspell:
        return Hunspell(self.dictionary)

    @functools.cached_property
    def _dictionary_digest(self) -> str:
        parts = (Path(f"{self.dictionary}{suffix}").read_bytes() for suffix in (".aff", ".dic"))
        return hashlib.sha256(b"".join(parts)).hexdigest()[:8]

    def _signature(self, pipeline: Pipeline) -> str:
        settings = {"version": code_version(), "model": self._digest} | vars(pipeline.options)
        if pipeline.options.morphology == "hunspell":
            settings["dictionary"] = self._dictionary_digest
        if pipeline.adaptation:
            settings["corrections"] = pipeline.adaptation.digest
        return "|".join(f"{name}:{value}".lower() for name, value in settings.items())

    def _pipeline(self, adaptation: Adaptation | None, values: OptionValues) -> Pipeline:
        options = Options(**values)
        if adaptation and adaptation.search is not self._model.search:
            raise InputError(
                "This adaptation is another normalizer's. Call adaptation() on this one."
            )
        if options.tags and not self.has_tags:
            raise InputError(
                "This model gives no tags. Train one with tagged CoNLL-U among its modern text.",
                "tags",
            )
        if adaptation is None or adaptation.is_empty:
            adaptation = self._base
        scorers = [self._hunspell] if options.morphology == "hunspell" else []
        return Pipeline(self._model, options, adaptation, scorers)

    def _result(self, text: str, content: str | Sequence[str], pipeline: Pipeline) -> Result:
        units = [unit for section in sections(content) for unit in pipeline.run(section)]
        return Result(render(text, units), units, self._signature(pipeline))


def _listed(words: Sequence[str]) -> Sequence[str]:
    if isinstance(words, str):
        raise InputError("Expected a list of words, not one string. For a text, use normalize().")
    if not isinstance(words, Iterable):
        raise InputError(f"Expected a list of words, not {reprlib.repr(words)}.")
    listed = list(words)
    for index, word in enumerate(listed):
        if not isinstance(word, str):
            raise InputError(
                f"Word {index} is {reprlib.repr(word)}, not a string. "
                "Leave missing values out, or in a text make them '', which is a break."
            )
    return listed

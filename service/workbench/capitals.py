"""How a form passes from one occurrence of a spelling to another that has other capitals."""

from normalizer import Normalizer
from normalizer.text.case import apply_shape, shape

from .documents import StoredDocument
from .records import Word


class Capitals:
    """The capital of a name goes with it. That of a sentence or a heading stays behind."""

    def __init__(
        self, normalizer: Normalizer, document: StoredDocument, chosen: Word, form: str
    ) -> None:
        self._form, self._shape = form, shape(chosen.original)
        before = document.words.select("start < ?", chosen.start, order="start DESC", limit=1)
        signs_of_a_name = (
            form != chosen.normalized,
            any(word.original[-1] not in '.!?:„"' for word in before),
            not normalizer.seen([chosen.spelling])[0],
        )
        self._is_name = shape(form) == "capital" and sum(signs_of_a_name) >= 2

    def fit(self, word: Word) -> str:
        form, wanted = self._form, shape(word.original)
        if wanted == self._shape:
            return form
        if self._shape != "lower" and not self._is_name:
            is_offered_as_name = wanted == "lower" and shape(word.normalized) != "lower"
            form = apply_shape(form.lower(), "capital" if is_offered_as_name else "lower")
        return apply_shape(form, wanted)

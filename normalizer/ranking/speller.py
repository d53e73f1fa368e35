"""From the keys of words to their candidates, described for a ranker."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from normalizer.channel.spelling import Script
from normalizer.decoder.found import Candidates
from normalizer.decoder.hypotheses import PLAIN_WEIGHTS, Decoder
from normalizer.decoder.search import Beam
from normalizer.numeric.network import Rows
from normalizer.numeric.sequences import Alphabet, Array, Sequences, offsets
from normalizer.ranking.features import Judges, describe
from normalizer.ranking.listing import Request, list_candidates
from normalizer.ranking.memory import FOLDED, all_spelling_keys, commonest_forms

BEAM = Beam(width=72, size=28, least=15, margin=7.4, slack=1.0)


@dataclass(frozen=True)
class Speller:
    script: Script
    alphabet: Alphabet
    decoder: Decoder
    judges: Judges

    def candidates(
        self,
        keys: Sequence[str],
        beam: Beam = BEAM,
        *,
        plain: bool = False,
        wanted: Sequence[Sequence[str]] = (),
    ) -> tuple[Sequences, Candidates, Rows, Array]:
        """The encoded words, their candidates, a ranker's rows and morphology's flags.

        A word's list also has the forms that training suggests and those `wanted` for it, unless
        the list is `plain`: the noisy channel's own.
        """
        request = Request(
            self.script.encode(keys),
            self.alphabet.encode(unicodedata.normalize("NFC", "\n".join(keys)).split("\n")),
            offsets(list(map(len, wanted)) or [0] * len(keys)),
            self.alphabet.encode([form for some in wanted for form in some]),
        )
        decoder = self.decoder._replace(weights=PLAIN_WEIGHTS) if plain else self.decoder
        listing = list_candidates(decoder, self.judges.memory, request, beam, plain=plain)
        return listing.originals, listing.found, *describe(decoder, self.judges, listing)

    def folded(self, keys: Sequence[str]) -> list[int]:
        """Hashes that are equal for variants of one spelling."""
        return all_spelling_keys(self.script.encode(keys), self.judges.memory.fold)[FOLDED].tolist()

    def commonest(self, keys: Sequence[str]) -> list[str | None]:
        """Each word's commonest normalization in training, if it was seen."""
        memory = self.judges.memory
        numbers = commonest_forms(memory.exact, self.script.encode(keys), memory.fold)
        forms = iter(self.alphabet.decode(memory.forms.take(numbers[numbers >= 0])))
        return [next(forms) if number >= 0 else None for number in numbers.tolist()]

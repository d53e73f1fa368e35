"""What tagged text teaches: its lemmas, and endings for the word classes that a table lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from rapidfuzz.distance import Prefix

from normalizer.formats.modern import TaggedWord
from normalizer.grammar.tags import merged_tag
from normalizer.numeric.sequences import Alphabet
from normalizer.text.keys import modern_key
from normalizer.training.grammar.compiler import CONDITION_REACH
from normalizer.training.grammar.stems import Lemma
from normalizer.training.grammar.table import END, UPOS, InflectionType, Suffix, Table

_LEAST_LEMMAS = 3
"""An ending that fewer lemmas take is an irregularity of theirs."""
_LETTERS_SEEN = 2
_ENDING_LETTERS = 4


def cleaned(tagged: Counter[TaggedWord], table: Table, alphabet: Alphabet) -> Counter[TaggedWord]:
    """In lower case and in the table's terms, without signs, foreign words and strange letters."""
    letters, words = set(alphabet.letters), Counter[TaggedWord]()
    for (form, lemma, tag), count in tagged.items():
        form, lemma = modern_key(form), modern_key(lemma)
        tag = merged_tag(table.retags.get(part, part) for part in tag.split("|"))
        is_word = form[:1].isalpha() and lemma[:1].isalpha() and letters.issuperset(form + lemma)
        if is_word and tag.partition("|")[0] in UPOS - {"X"}:
            words[TaggedWord(form, lemma, tag)] += count
    return words


def lemma_likeness(tagged: Counter[TaggedWord]) -> Callable[[Lemma], float]:
    """The share of such lemmas among the distinct words that end alike."""
    words, lemmas = Counter[str](), Counter[tuple[str, str]]()
    for form, lemma, tag in tagged:
        for length in range(_ENDING_LETTERS + 1):
            ending = form[len(form) - length :]
            words[ending] += 1
            lemmas[ending, tag.partition("|")[0]] += form == lemma

    def likeness(lemma: Lemma) -> float:
        share = 1.0
        for length in range(_ENDING_LETTERS + 1):  # Each ending backs off to the shorter one.
            ending = lemma.text[len(lemma.text) - length :]
            share = (lemmas[ending, lemma.upos] + 2 * share) / (words[ending] + 2)
        return share

    return likeness


def add_learned_endings(table: Table, tagged: Counter[TaggedWord]) -> None:
    """An ending is offered to the lemmas that end as those do which were seen with it."""
    takers = defaultdict(set)
    for form, lemma, tag in tagged:
        upos, shared = tag.partition("|")[0], Prefix.similarity(form, lemma)
        if not table.types[upos] and shared and len(lemma) - shared < CONDITION_REACH // 2:
            takers[upos, lemma[shared:], form[shared:], tag].add(lemma)
    for (upos, cut, ending, tag), lemmas in takers.items():
        if len(lemmas) >= _LEAST_LEMMAS:
            seen = {lemma.removesuffix(cut)[-_LETTERS_SEEN:] for lemma in lemmas}
            before = "|".join(map(re.escape, sorted(seen)))
            condition = re.compile(f"({before}){re.escape(cut)}$")
            table.classes[upos].append(Suffix(upos, ending, (END,), tag, condition, r"\1"))
            table.types[upos] = [InflectionType(upos, (upos,), re.compile(""))]

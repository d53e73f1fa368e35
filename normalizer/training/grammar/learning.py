"""The order in which the analyser learns: tagged lemmas, more stems, whole words, and costs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import reduce

import numpy as np

from normalizer.formats.modern import TaggedWord
from normalizer.grammar.analyser import Analyser
from normalizer.grammar.automaton import parse
from normalizer.numeric.sequences import Alphabet
from normalizer.training.grammar.compiler import Compiled, Compiler, analyser_of
from normalizer.training.grammar.costs import tagged_arc_counts, with_costs
from normalizer.training.grammar.stems import Lemma, find_paradigms
from normalizer.training.grammar.table import END, FIRST_CLASS, Stem, Table
from normalizer.training.grammar.tagged import add_learned_endings, cleaned, without_unaccented

_RARE = 10
"""A rarer tagged lemma may be a slip of the writer's or the tagger's."""
_SLIP_RATIO = 5
_LEAST_FORMS = 4
"""How many words that nothing else explains make a new stem. One of the pairs counts twice."""
_FOR_LEMMA, _FOR_FORM, _FOR_NAME, _FOR_GUESS = 20, 50, 100, 100
"""The credibility that a tagged lemma, a whole form, a tagged name and an untagged lemma need."""
_MODERN_PER_NORMALIZED = 30
"""So many occurrences in modern text vouch for a form as much as one in the pairs."""
_LEAST_COMPOUNDS = 4
_SHORTEST_MEMBER = 3


class GrammarLearner:
    """Learns from modern text when it is made, and from normalized words when it is asked."""

    def __init__(
        self,
        table: Table,
        tagged: Counter[TaggedWord],
        counts: Mapping[str, int],
        names: Collection[str],
        alphabet: Alphabet,
    ) -> None:
        self._table, self._counts, self._names = table, counts, names
        self._tagged = without_unaccented(cleaned(tagged, table, alphabet), counts)
        self._lemma_counts = Counter[Lemma]()
        for (_, text, tag), count in self._tagged.items():
            self._lemma_counts[Lemma(text, tag.partition("|")[0])] += count
        add_learned_endings(table, self._tagged)
        self._compiler = Compiler(table, alphabet)
        paradigms = find_paradigms(self._compiler, self._tagged_lemmas(), counts)
        self._stems = table.stems + [stem for each in paradigms.values() for stem in each.stems]
        self._stems += self._first_members(paradigms)
        regular = self._compiler.compile(self._stems)
        unknown = set(self._unknown(regular, {word.form for word in self._tagged}))
        self._stems += self._whole_forms(set(self._well_spelled(regular, unknown, {})))
        self._first = self._compiler.compile(self._stems)

        inflected = [(w.form, n) for w, n in self._tagged.items() if w.form != w.lemma]
        explained = sum(count for form, count in inflected if form not in unknown)
        self.coverage = explained / max(sum(count for _, count in inflected), 1)
        """The share of the tagged text's inflected words that stems and endings explain."""

    def analyser(self, attested: Mapping[str, int]) -> Analyser:
        """`attested` counts the normalized words, whose spelling is trusted."""
        counts = Counter(self._counts) + Counter(attested)
        trusted = (w for w, count in counts.items() if count > 1 or w in attested)
        unknown = self._well_spelled(self._first, self._unknown(self._first, trusted), attested)
        stems, rest = self._new_stems({word: counts[word] for word in unknown}, attested)
        listed = [
            word
            for word in rest
            if _is_credible(
                word, attested.get(word, 0) + counts[word] // _MODERN_PER_NORMALIZED, _FOR_FORM
            )
        ]
        stems += [
            Stem(word, word, "PROPN" if word in self._names else "X", (END,), "") for word in listed
        ]
        compiled = self._compiler.compile(self._stems + stems)
        # The normalized words are few beside the modern ones, but are what will be met.
        balance = np.clip(sum(self._counts.values()) / max(sum(attested.values()), 1), 1, 30)
        weights = np.array([n + (balance - 1) * attested.get(w, 0) for w, n in counts.items()])
        alphabet = self._compiler.alphabet
        analyser = analyser_of(compiled, self._table, alphabet)
        tagged = tagged_arc_counts(analyser, self._tagged, alphabet)
        forms = {word.form for word in self._tagged}
        words, is_new = alphabet.encode(list(counts)), np.array([w not in forms for w in counts])
        weighted = with_costs(compiled, self._table, tagged, words, weights, is_new)
        return replace(analyser, automaton=weighted)

    def _folded(self, word: str) -> str:
        return reduce(lambda text, pair: text.replace(*pair), self._table.confused.items(), word)

    def _tagged_lemmas(self) -> list[Lemma]:
        """All but the table's own, with or without a prefix, and what look like slips."""
        counts, commonest, inflected = self._lemma_counts, Counter[str](), Counter[str]()
        for (form, text, _), count in self._tagged.items():
            inflected[form] += count * (form != text)
        for (text, _), count in counts.items():
            commonest[self._folded(text)] = max(commonest[self._folded(text)], count)
        prefixes = ["", *(row.morph for row in self._table.classes.get(FIRST_CLASS, []))]
        listed = {Lemma(p + s.lemma, s.upos) for s in self._table.stems for p in prefixes}
        return [
            lemma
            for lemma, count in counts.items()
            if lemma not in listed
            and (count >= _RARE or count * _SLIP_RATIO > commonest[self._folded(lemma.text)])
            and (count >= _RARE or count > inflected[lemma.text])
            and _is_credible(lemma.text, count, _FOR_NAME if lemma.upos == "PROPN" else _FOR_LEMMA)
            and len(lemma.text) > (lemma.upos in self._table.open)
        ]

    def _first_members(self, lemmas: Collection[Lemma]) -> list[Stem]:
        """The lemmas that begin several compounds may begin more."""
        members = Counter(
            (text[:cut], first, last)
            for text, upos in lemmas
            for first, last in self._table.compounds
            if upos == last
            for cut in range(_SHORTEST_MEMBER, len(text) - _SHORTEST_MEMBER)
            if (text[:cut], first) in lemmas and (text[cut:], last) in lemmas
        )
        return [
            Stem(text, text, first, (f"@{last}",), "")
            for (text, first, last), count in members.items()
            if count >= _LEAST_COMPOUNDS
        ]

    def _whole_forms(self, irregular: Collection[str]) -> list[Stem]:
        """The commonest analysis of each of these forms of the tagged text."""
        stems: dict[str, Stem] = {}
        for (form, lemma, tag), count in self._tagged.most_common():
            if form in irregular and _is_credible(form, count, _FOR_FORM):
                stems.setdefault(form, Stem(form, lemma, tag, (END,), ""))
        return list(stems.values())

    def _unknown(self, compiled: Compiled, words: Iterable[str]) -> list[str]:
        listed = sorted(word for word in words if "-" not in word)
        morphs = parse(compiled.automaton, self._compiler.alphabet.encode(listed)).morphs[:, 0]
        return [word for word, count in zip(listed, morphs.tolist(), strict=True) if not count]

    def _well_spelled(
        self, compiled: Compiled, unknown: Collection[str], attested: Mapping[str, int]
    ) -> list[str]:
        """Without the misspellings of known words, unless the normalized texts prefer them.

        A word that errs the other way (a long vowel for a short one) stays if it is commoner.
        """
        confused, counts = self._table.confused.items(), self._counts
        twins = {
            word: [
                *(each for right, wrong in confused for each in _replaced(word, wrong, right)),
                *(
                    each
                    for right, wrong in confused
                    for each in _replaced(word, right, wrong)
                    if counts.get(each, 0) >= counts.get(word, 0)
                ),
            ]
            for word in sorted(unknown)
        }
        strange = set(self._unknown(compiled, {each for some in twins.values() for each in some}))
        return [
            word
            for word, some in twins.items()
            if all(attested.get(word, 0) > attested.get(w, 0) + 1 for w in some if w not in strange)
        ]

    def _new_stems(
        self, unknown: dict[str, int], attested: Mapping[str, int]
    ) -> tuple[list[Stem], list[str]]:
        """The unknown words that are the lemmas of several others, and the words still unknown."""
        listed = sorted(unknown)

        def begins_several(start: str) -> bool:
            second = bisect_left(listed, start) + 1
            return second < len(listed) and listed[second].startswith(start)

        # A lemma may be spelled as a known word is, such as a verb of the same stem.
        lemmas = {text for text, _ in self._lemma_counts}
        guesses = [
            Lemma(word, upos)
            for word in sorted(lemmas.union(unknown))
            if word in attested or _is_credible(word, self._counts.get(word, 0), _FOR_GUESS)
            if len(word) > 1
            and (word in self._names or begins_several(word[: max(len(word) - 2, 3)]))
            for upos in self._table.open
            if (upos == "PROPN") == (word in self._names)
        ]
        paradigms = find_paradigms(self._compiler, guesses, unknown)
        stems, rest = [], dict(unknown)
        for (word, upos), (some, forms) in sorted(
            paradigms.items(), key=lambda p: -len(p[1].forms)
        ):
            evidence = sum(1 + (form in attested) for form in forms if form in rest)
            is_name = upos == "PROPN" and word in rest and len(word) >= _SHORTEST_MEMBER
            if (word in rest or word in lemmas) and (evidence >= _LEAST_FORMS or is_name):
                stems += some
                for form in forms:
                    rest.pop(form, None)
        return stems, list(rest)


def _is_credible(word: str, count: int, least: int) -> bool:
    """A short word needs more occurrences, since any two or three letters turn up somewhere."""
    return count * len(word) ** 2 >= least


def _replaced(word: str, old: str, new: str) -> list[str]:
    """With each occurrence replaced in turn, and with all of them."""
    if old not in word:
        return []
    places = (at for at in range(len(word)) if word.startswith(old, at))
    return [word.replace(old, new), *(word[:at] + new + word[at + len(old) :] for at in places)]

"""The order in which the analyser learns: tagged lemmas, more stems, whole words, and costs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from normalizer.formats.modern import TaggedWord
from normalizer.grammar.analyser import Analyser
from normalizer.grammar.automaton import parse
from normalizer.numeric.sequences import Alphabet
from normalizer.training.grammar.compiler import Compiled, Compiler, analyser_of
from normalizer.training.grammar.costs import with_costs
from normalizer.training.grammar.misspellings import folded, unaccented, well_spelled
from normalizer.training.grammar.stems import Lemma, find_paradigms
from normalizer.training.grammar.table import END, FIRST_CLASS, Stem, Table
from normalizer.training.grammar.tagged import add_learned_endings, cleaned, lemma_likeness

_RARE = 10
"""A rarer tagged lemma may be a slip of the writer's or the tagger's."""
_SLIP_RATIO = 5
_LEAST_FORMS = 4
"""How many words that nothing else explains make a new stem. One of the pairs counts twice."""
_FOR_LEMMA, _FOR_FORM, _FOR_NAME, _FOR_GUESS = 20, 50, 100, 50
"""The credibility that a tagged lemma, a whole form, a tagged name and an untagged lemma need."""
_MODERN_PER_NORMALIZED = 30
"""So many occurrences in modern text vouch for a form as much as one in the pairs."""
_LEAST_COMPOUNDS = 4
_LEAST_LIKENESS = 0.04
"""Of the tagged words that end as a new lemma does, this share must be lemmas of its class."""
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
        self.has_table = bool(table.classes)
        is_slip, tagged = unaccented(counts), cleaned(tagged, table, alphabet)
        self._tagged = Counter({word: n for word, n in tagged.items() if not is_slip(word.form)})
        self._lemma_counts, self._inflected = Counter[Lemma](), Counter[Lemma]()
        for (form, text, tag), count in self._tagged.items():
            lemma = Lemma(text, tag.partition("|")[0])
            self._lemma_counts[lemma] += count
            self._inflected[lemma] += count * (form != text)
        add_learned_endings(table, self._tagged)
        self._compiler = Compiler(table, alphabet)
        paradigms = find_paradigms(
            self._compiler,
            self._tagged_lemmas(),
            {word: count for word, count in counts.items() if not is_slip(word)},
            {(word.form, word.lemma) for word in self._tagged},
        )
        self._lemmas = set(paradigms)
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
        endings = self._compiler.endings()
        listed = [
            word
            for word in rest
            if word in attested or word not in endings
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
        weights = {w: n + (balance - 1) * attested.get(w, 0) for w, n in counts.items()}
        alphabet = self._compiler.alphabet
        analyser = analyser_of(compiled, self._table, alphabet)
        weighted = with_costs(compiled, self._table, analyser, alphabet, self._tagged, weights)
        return replace(analyser, automaton=weighted)

    def _tagged_lemmas(self) -> list[Lemma]:
        """All but the table's own, with or without a prefix, and what look like slips."""
        counts, commonest, inflected = self._lemma_counts, Counter[str](), Counter[str]()
        table, endings = self._table, self._compiler.endings()
        for (form, text, _), count in self._tagged.items():
            inflected[form] += count * (form != text)
        for (text, _), count in counts.items():
            letters = folded(text, table.confused)
            commonest[letters] = max(commonest[letters], count)
        prefixes = ["", *(row.morph for row in table.classes.get(FIRST_CLASS, []))]
        listed = {Lemma(p + s.lemma, s.upos) for s in table.stems for p in prefixes}
        # Tagged text often cites a converb or the like as itself, and the table as its base.
        derived = {
            Lemma(text + ending, upos)
            for upos in {lemma.upos for lemma in counts} - set(table.open)
            for ending in self._compiler.endings(upos)
            if len(ending) >= _SHORTEST_MEMBER
            for text, base in counts
            if base in table.open
        }
        whole = {s.surface for s in table.stems if s.then == (END,) and s.upos not in table.open}
        return [
            lemma
            for lemma, count in counts.items()
            if lemma not in listed
            and lemma.upos not in table.closed
            and (lemma.text not in whole or (lemma.upos in table.open and not self._is_bare(lemma)))
            and (count >= _RARE or lemma.text not in endings)
            and lemma not in derived
            and (
                count >= _RARE
                or count * _SLIP_RATIO > commonest[folded(lemma.text, table.confused)]
            )
            and (count >= _RARE or count > inflected[lemma.text])
            and _is_credible(lemma.text, count, _FOR_NAME if lemma.upos == "PROPN" else _FOR_LEMMA)
            and len(lemma.text) > (lemma.upos in self._table.open)
        ]

    def _is_bare(self, lemma: Lemma) -> bool:
        """Whether the tagged text hardly ever inflects it."""
        return self._inflected[lemma] * _SLIP_RATIO < self._lemma_counts[lemma]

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
        unknown_among = partial(self._unknown, compiled)
        return well_spelled(unknown, self._table.confused, self._counts, attested, unknown_among)

    def _new_stems(
        self, unknown: dict[str, int], attested: Mapping[str, int]
    ) -> tuple[list[Stem], list[str]]:
        """The unknown words that are the lemmas of several others, and the words still unknown."""
        listed = sorted(unknown)

        def begins_several(start: str) -> bool:
            second = bisect_left(listed, start) + 1
            return second < len(listed) and listed[second].startswith(start)

        likeness = lemma_likeness(self._tagged)
        guesses = [
            Lemma(word, upos)
            for word in sorted(
                unknown.keys() | attested.keys() - {text for text, _ in self._lemmas}
            )
            if word in attested or _is_credible(word, self._counts.get(word, 0), _FOR_GUESS)
            if len(word) >= _SHORTEST_MEMBER
            and (word in self._names or begins_several(word[: max(len(word) - 2, 3)]))
            for upos in self._table.open
            if (upos == "PROPN") == (word in self._names)
            and (upos == "PROPN" or likeness(Lemma(word, upos)) >= _LEAST_LIKENESS)
        ]
        bases = self._without_prefixes()
        paradigms = find_paradigms(self._compiler, [*guesses, *bases], unknown)
        stems, rest = [], dict(unknown)
        for lemma, (some, forms) in sorted(
            paradigms.items(), key=lambda p: -len(p[1].forms) - np.log(likeness(p[0]))
        ):
            evidence = sum(1 + (form in attested) for form in forms if form in rest)
            if lemma in bases:
                is_stem = evidence >= _LEAST_FORMS / 2
            elif lemma.text in unknown:
                is_stem = lemma.text in rest and (evidence >= _LEAST_FORMS or lemma.upos == "PROPN")
            else:  # Its own analysis may be a far-fetched one.
                is_stem = evidence >= 2 * _LEAST_FORMS
            if is_stem:
                stems += some
                for form in forms:
                    rest.pop(form, None)
        return stems, list(rest)

    def _without_prefixes(self) -> dict[Lemma, None]:
        """What a lemma is without its prefix is probably a lemma too."""
        prefixes = {(r.morph, r.then[0][1:]) for r in self._table.classes.get(FIRST_CLASS, [])}
        bases = {
            Lemma(text[cut:], upos)
            for text, upos in self._lemmas
            for cut in range(1, len(text) - _SHORTEST_MEMBER + 1)
            if (text[:cut], upos) in prefixes
        }
        return dict.fromkeys(sorted(bases - self._lemmas))


def _is_credible(word: str, count: int, least: int) -> bool:
    """A short word needs more occurrences, since any two or three letters turn up somewhere."""
    return count * len(word) ** 2 >= least

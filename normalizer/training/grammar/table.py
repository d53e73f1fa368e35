"""Reading the table of a grammar. docs/grammar.md describes its notation."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

from normalizer.formats.source import Source
from normalizer.grammar.tags import merged_tag

END, FIRST_CLASS = ".", "word"
UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN SCONJ VERB X".split()  # noqa: SIM905
)

Classes = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Suffix:
    """One row of a class. Prefixes are the rows of the first class."""

    owner: str
    morph: str
    then: Classes
    tag: str = ""
    condition: re.Pattern[str] | None = None
    """What the morph before it must match."""
    replacement: str | None = None
    lemma: str | None = None
    """What it adds to the lemma, if it derives a new word."""
    is_outside_lemma: bool = False

    @property
    def is_arc(self) -> bool:
        """If not, it only leads on to other classes."""
        return bool(self.morph) or self.then == (END,) or self.then[0][0] == "@"


class InflectionType(NamedTuple):
    tag: str
    then: Classes
    condition: re.Pattern[str]


class Stem(NamedTuple):
    surface: str
    lemma: str
    tag: str
    then: Classes
    harmony: str

    @property
    def upos(self) -> str:
        return self.tag.partition("|")[0]


@dataclass
class Table:
    classes: dict[str, list[Suffix]] = field(default_factory=lambda: defaultdict(list))
    types: dict[str, list[InflectionType]] = field(default_factory=lambda: defaultdict(list))
    stems: list[Stem] = field(default_factory=list)
    harmonies: list[tuple[str, re.Pattern[str]]] = field(default_factory=list)
    shifts: list[tuple[str, str, re.Pattern[str]]] = field(default_factory=list)
    letters: dict[str, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """For each harmony, what the capitals of suffixes stand for."""
    labels: dict[str, str] = field(default_factory=dict)
    retags: dict[str, str] = field(default_factory=dict)
    confused: dict[str, str] = field(default_factory=dict)
    open: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    compounds: list[tuple[str, str]] = field(default_factory=list)

    def harmonies_of(self, stem: str) -> list[str]:
        """The usual one first."""
        matching = [name for name, pattern in self.harmonies if pattern.search(stem)]
        return list(dict.fromkeys(matching)) or [name for name, _ in self.harmonies[-1:]] or [""]


def read_table(source: Source) -> Table:
    reader = _Reader()
    for number, line in enumerate(source.text.split("\n"), 1):
        try:
            if fields := line.partition("#")[0].split():
                reader.read(fields, number)
        except (ValueError, re.error) as error:
            raise source.error(f"{error}; see docs/grammar.md", number) from None
    for name, number in reader.used.items():
        if name not in (END, *reader.table.classes):
            raise source.error(f"no class is called {name!r}; add a line [{name}]", number)
    leads_to = {
        name: {other for row in rows if not row.is_arc for other in row.then}
        for name, rows in reader.table.classes.items()
    }
    try:
        TopologicalSorter(leads_to).prepare()
    except CycleError as error:
        name = error.args[1][0]
        problem = f"[{name}] leads back to itself without a letter; give a row on the way a suffix"
        raise source.error(problem, reader.used[name]) from None
    return reader.table


class _Reader:
    def __init__(self) -> None:
        self.table = Table()
        self.used: dict[str, int] = {}
        """The classes that lines lead to, each with the first such line."""
        self._sets: dict[int, str] = {}
        self._series: list[str] = []
        self._owner, self._number = "", 0

    def read(self, fields: list[str], number: int) -> None:
        table, self._number = self.table, number
        match fields:
            case [header] if header[0] + header[-1] == "[]":
                self._owner = header[1:-1]
            case ["set", name, letters] if len(name) == 1:
                self._sets[ord(name)] = f"[{letters}]"
            case ["harmony", name, condition]:
                table.harmonies.append((name, self._condition(condition)[0]))
            case ["shift", before, after, condition]:
                table.shifts.append((before, after, self._condition(condition)[0]))
            case ["vary", name, *values] if len(name) == 1:
                names = list(dict(table.harmonies))
                for harmony, value in zip(names, _fitted(values, len(names)), strict=True):
                    table.letters[harmony][ord(name)] = value.strip("0")
            case ["confused", *pairs] if all(pair.count("=") == 1 for pair in pairs):
                table.confused.update(pair.partition("=")[::2] for pair in pairs)
            case ["series", names]:
                self._series = names.split(",")
            case ["tag", label, features]:
                table.labels[label] = features
            case ["retag", old, new]:
                table.retags[old] = new.strip("-")
            case ["open", *names]:
                table.open += names
            case ["closed", *names]:
                table.closed += names
            case ["compound", firsts, lasts]:
                table.compounds += product(firsts.split(","), lasts.split(","))
            case ["type", tags, then, condition]:
                for tag in map(self._word_tag, tags.split(",")):
                    kind = InflectionType(tag, self._then(then), self._condition(condition)[0])
                    table.types[tag.partition("|")[0]].append(kind)
            case ["stem", surfaces, lemmas, then, tags, *harmonies] if len(harmonies) < 2:
                table.stems += self._stems(surfaces, lemmas, then, tags, *harmonies)
            case [morphs, then, *rest] if self._owner and len(rest) < 3:
                table.classes[self._owner] += self._suffixes(morphs, then, rest)
            case _:
                raise ValueError("the line is no declaration, and no row under a [class]")

    def _condition(self, written: str) -> tuple[re.Pattern[str], str | None]:
        if not (parts := re.fullmatch("/([^/]+)/(?:([^/]*)/)?", written)):
            raise ValueError(f"{written!r} is neither /pattern/ nor /pattern/replacement/")
        pattern = re.compile(parts[1].translate(self._sets))
        pattern.sub(parts[2] or "", "")  # Raises if the replacement names a missing group.
        return pattern, parts[2]

    def _then(self, written: str) -> Classes:
        names = written.partition("/")[2] if written[0] == "@" else written
        for name in filter(None, names.split("+")):
            self.used.setdefault(name, self._number)
        return (written,) if written[0] == "@" else tuple(written.split("+"))

    def _tag(self, written: str) -> str:
        labels = self.table.labels
        names = list(filter(None, written.split(".")))
        if unknown := [n for n in names if n not in labels and n not in UPOS and "=" not in n]:
            raise ValueError(f"no `tag` line above declares {unknown[0]!r}")
        return merged_tag(labels.get(name, name) for name in names)

    def _word_tag(self, written: str) -> str:
        if written.partition(".")[0] not in UPOS:
            raise ValueError(f"{written!r} does not begin with a part of speech")
        return self._tag(written)

    def _tags(self, written: str, count: int) -> list[str]:
        if "*" not in written:
            return [written] * count
        if count != len(self._series):
            raise ValueError(f"{count} forms stand for a series of {len(self._series)}")
        return [written.replace("*", member) for member in self._series]

    def _stems(
        self, surfaces: str, lemmas: str, then: str, tags: str, harmonies: str = ""
    ) -> Iterator[Stem]:
        cells = surfaces.split(",")
        others = (_fitted(each.split(","), len(cells)) for each in (lemmas, harmonies))
        for cell, tag, lemma, given in zip(
            cells, self._tags(tags, len(cells)), *others, strict=True
        ):
            if given and given not in dict(self.table.harmonies):
                raise ValueError(f"no harmony is called {given!r}")
            for form in _alternatives(cell):
                harmony = given or self.table.harmonies_of(form)[0]
                cited = form if lemma == "=" else lemma
                yield Stem(form, cited, self._word_tag(tag), self._then(then), harmony)

    def _suffixes(self, morphs: str, then: str, rest: list[str]) -> Iterator[Suffix]:
        is_conditional = rest and rest[-1][0] == "/"
        condition, replacement = self._condition(rest.pop()) if is_conditional else (None, None)
        if len(rest) > 1:
            raise ValueError("a row has morphs, a class, and at most a tag and a condition")
        mark, bare = (morphs[0], morphs[1:]) if re.match(r"[-+]\w", morphs) else ("", morphs)
        cells = bare.split(",")
        for cell, tag in zip(cells, self._tags("".join(rest), len(cells)), strict=True):
            for form in _alternatives(cell):
                morph, _, cited = form.strip("0)").partition("(")
                yield Suffix(
                    self._owner,
                    morph,
                    self._then(then),
                    self._tag(tag),
                    condition,
                    replacement,
                    lemma=morph + cited if mark == "+" else None,
                    is_outside_lemma=mark == "-",
                )


def _fitted(values: list[str], count: int) -> list[str]:
    if len(values) not in (1, count):
        raise ValueError(f"{len(values)} values stand where 1 or {count} belong")
    return values if len(values) == count else values * count


def _alternatives(cell: str) -> Iterator[str]:
    for written in cell.split("~") if cell != "-" else ():
        parts = re.split(r"\{(.*?)\}", written)
        choices = [("", part) if index % 2 else (part,) for index, part in enumerate(parts)]
        yield from map("".join, product(*choices))

"""The bundled model beyond the Bibles: names, prints, letters, broken lines and corrections.

python -m benchmarks.genres DATA [--only NAME...]
"""

import random
import re
from functools import cache
from itertools import groupby
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from benchmarks.samples import parser_with_data
from normalizer import Normalizer
from normalizer.evaluation.measures import Gold
from normalizer.evaluation.report import percent
from normalizer.formats.modern import modern_files, read_modern
from normalizer.formats.pairs import read_pairs
from normalizer.formats.source import Source
from normalizer.numeric.trie import ROOT
from normalizer.text.keys import modern_key

CODICES = ("jokai", "festetics")
_LINE_LENGTH = 40
_WORDS_PER_NAME = 20
_SYLLABLE_END = re.compile(
    r"(?<=[aeiouyÿýáéw])[^\Waeiouyÿýáéw]*?(?=(?:[cs]z|[gnlt][yÿý]|[ct]h|[^\Waeiouyÿýáéw])[aeiouáé])"
)


@cache
def codex(data: Path, name: str) -> Gold:
    return read_pairs(Source.from_path(data / f"codices/{name}.tsv"))


def word_accuracy(got: str, expected: str) -> float:
    words, wanted = (re.findall(r"\w[\w'-]*", modern_key(text)) for text in (got, expected))
    return 1 - Levenshtein.distance(words, wanted, score_hint=len(wanted) // 4) / len(wanted)


def top_1(normalizer: Normalizer, gold: Gold, corrections: Gold = ()) -> float:
    adaptation = normalizer.adaptation()
    adaptation.confirm_all(filter(None, corrections))
    tokens = [pair[0] if pair else "" for pair in gold]
    units = normalizer.normalize_tokens(tokens, n=1, adaptation=adaptation).units
    right = [
        modern_key(unit.normalized) == modern_key(form)
        for unit, (_, form) in zip(units, filter(None, gold), strict=True)
        if any(map(str.isalnum, form))
    ]
    return sum(right) / len(right)


def names(normalizer: Normalizer, data: Path) -> dict[str, str]:
    """The test split's names that training has not seen, each set into a codex once."""
    search = normalizer._model.search

    def is_listed(word: str) -> bool:
        lexicon, node = search.decoder.lexicon, ROOT
        for symbol in search.alphabet.encode([modern_key(word)]).symbols:
            low, high = lexicon.trie.first_child[node : node + 2]
            node = low + lexicon.trie.symbol[low:high].searchsorted(symbol)
            if node == high or lexicon.trie.symbol[node] != symbol:
                return False
        return bool(lexicon.word_mass[node])

    texts = (read_modern(Source.from_path(p)) for p in modern_files([data / "modern/nerkor/test"]))
    forms = {w.form for text in texts for w in text.tagged if w.tag.startswith("PROPN")}
    unseen = sorted(
        f for f in forms if f.isalpha() and f.istitle() and len(f) > 3 and not is_listed(f)
    )
    random.Random(0).shuffle(unseen)
    figures = {}
    for name in CODICES:
        tokens, places = [], []
        for index, pair in enumerate(codex(data, name)):
            tokens.append(pair[0] if pair else "")
            if index % _WORDS_PER_NAME == 0 and len(places) < len(unseen) // 3:
                tokens.append(unseen[len(places)])
                places.append(sum(map(bool, tokens)) - 1)
        text = " ".join(token or "\n\n" for token in tokens)
        wanted = set(unseen[: len(places)])
        units = [
            u for u in normalizer.normalize(text, n=1).units if wanted & set(u.original.split())
        ]
        changed = [unit for unit in units if unit.normalized != unit.original]
        shares = len(changed) / len(units), sum(not u.doubtful for u in changed) / len(units)
        figures[f"{len(units)} new names in {name}: changed / with no doubt"] = " / ".join(
            map(percent, shares)
        )
    return figures


def prints(normalizer: Normalizer, data: Path) -> dict[str, str]:
    lines = (data / "prints/dev.tsv").read_text("utf-8").split("\n")
    rows = [line.partition("\t")[::2] for line in lines]
    units = normalizer.normalize_tokens([original for original, _ in rows], n=1).units
    fixed, kept = [], []
    for unit, (original, form) in zip(units, (row for row in rows if row[0]), strict=True):
        if form.isalpha() and modern_key(original) == form:
            kept.append(unit.normalized == original)
        elif form.isalpha():
            fixed.append(modern_key(unit.normalized) == form)
    shares = (percent(sum(hits) / len(hits)) for hits in (fixed, kept))
    return {"Prints: old spellings fixed / other words kept with their case": " / ".join(shares)}


def fiction(normalizer: Normalizer, data: Path) -> dict[str, str]:
    files = [
        path for path in modern_files([data / "modern/nerkor/test"]) if "fiction" in path.parts
    ]
    sentences = [words for path in files for words in read_modern(Source.from_path(path)).sentences]
    text = "\n".join(" ".join(filter(None, words)) + "." for words in sentences)
    units = [unit for unit in normalizer.normalize(text, n=1).units if unit.kind == "word"]
    changed = sum(len(unit.original.split()) for unit in units if unit.normalized != unit.original)
    total = sum(len(unit.original.split()) for unit in units)
    return {"Modern fiction: words unchanged, with their case": percent(1 - changed / total)}


def letters(normalizer: Normalizer, data: Path) -> dict[str, str]:
    _, *lines = (data / "letters/letters.tsv").read_text("utf-8").splitlines()
    originals, forms = zip(*(line.split("\t")[1:] for line in lines), strict=True)
    got = normalizer.normalize("\n\n".join(originals), n=1).text
    return {"Letters, running text": percent(word_accuracy(got, " ".join(forms)))}


def wrapped(text: str) -> str:
    """Lines are filled, and a word that does not fit is broken between syllables with no hyphen."""
    lines = [""]
    for word in text.split():
        room = _LINE_LENGTH - len(lines[-1])
        cuts = [found.end() for found in _SYLLABLE_END.finditer(word) if 1 < found.end() <= room]
        if len(word) <= room:
            lines[-1] += f"{word} "
        else:
            cut = cuts[-1] if cuts else 0
            lines[-1] += word[:cut]
            lines.append(f"{word[cut:]} ")
    return "\n".join(map(str.strip, lines))


def breaks(normalizer: Normalizer, data: Path) -> dict[str, str]:
    figures = {}
    for name in CODICES:
        pages = [list(page) for is_page, page in groupby(codex(data, name), bool) if is_page]
        texts = [" ".join(original for original, _ in page) for page in pages]
        expected = " ".join(form for page in pages for _, form in page)
        scores = (
            word_accuracy(normalizer.normalize("\n".join(some), n=1).text, expected)
            for some in (texts, map(wrapped, texts))
        )
        figures[f"{name}, running text: a page a line / wrapped"] = " / ".join(map(percent, scores))
    return figures


def corrections(normalizer: Normalizer, data: Path) -> dict[str, str]:
    figures = {}
    for name, other in (CODICES, CODICES[::-1]):
        gold = codex(data, name)
        first, second = gold[: len(gold) // 2], gold[len(gold) // 2 :]
        scores = (top_1(normalizer, second, some) for some in ((), first))
        figures[f"Second half of {name}: alone / after the first"] = " / ".join(
            map(percent, scores)
        )
        scores = (top_1(normalizer, gold, some) for some in ((), codex(data, other)))
        figures[f"All of {name}: alone / after {other}"] = " / ".join(map(percent, scores))
    return figures


def main() -> None:
    measures = {
        each.__name__: each for each in (names, prints, fiction, letters, breaks, corrections)
    }
    parser = parser_with_data(__doc__)
    parser.add_argument("--only", nargs="+", choices=measures, default=measures)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    normalizer = Normalizer(arguments.model)
    for name in arguments.only:
        for label, figure in measures[name](normalizer, arguments.samples.folder).items():
            print(f"| {label} | {figure} |", flush=True)


if __name__ == "__main__":
    main()

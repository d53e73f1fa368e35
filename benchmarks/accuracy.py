"""The accuracy table of the manual, with what each stage adds.

python -m benchmarks.accuracy DATA [--work FOLDER]

It trains two models, which the work folder keeps for the next run.
"""

import re
import tempfile
from copy import copy
from dataclasses import replace
from itertools import compress
from pathlib import Path

from msgspec.structs import astuple

from benchmarks.models import benchmark_training, training_without
from benchmarks.samples import parser_with_data
from benchmarks.usage import ours
from normalizer import Normalizer
from normalizer.evaluation import evaluate
from normalizer.evaluation.measures import Gold, running_text
from normalizer.evaluation.report import percent
from normalizer.formats.pairs import read_gold, read_pairs
from normalizer.formats.source import Source
from normalizer.formats.verses import partner, read_verses
from normalizer.grammar.analyser import measured
from normalizer.ranking.morphology import ATTESTED, measure_forms
from normalizer.text.keys import modern_key
from normalizer.text.tokens import tokenize
from normalizer.training.verses import align_verses

TAGS = "Lemma / part of speech / inflection"


def trained(folder: Path, arguments: list[str | Path]) -> Normalizer:
    if not folder.exists():
        ours(*arguments, "-o", folder)
    return Normalizer(folder)


def stages(normalizer: Normalizer, gold: Gold) -> dict[str, str]:
    """Unit top-1 as each stage is switched on."""
    pairs = [pair for pair in gold if pair]
    words = [original for original, _ in pairs]
    in_order = [pair[0] if pair else "" for pair in gold]
    apart = [token for word in words for token in (word, "")]

    def alone(**options) -> list[str]:
        return [listed[0].form for listed in normalizer.suggest_many(words, n=1, **options)]

    without_clause = copy(normalizer)
    without_clause._model = replace(normalizer._model, clause=None)

    def together(tokens: list[str], reader: Normalizer = normalizer, **options) -> list[str]:
        return [u.normalized for u in reader.normalize_tokens(tokens, n=1, **options).units]

    def accuracy(forms: list[str]) -> str:
        right = [
            modern_key(form) == modern_key(expected)
            for form, (_, expected) in zip(forms, pairs, strict=True)
            if any(map(str.isalnum, expected))
        ]
        return percent(sum(right) / len(right))

    return {
        "Top-1: channel and source alone": accuracy(alone(ranking="channel")),
        "+ tuned search, memory and ranker": accuracy(alone(morphology="off")),
        "+ morphology": accuracy(alone()),
        "+ the document's own habits": accuracy(together(apart)),
        "+ bigrams": accuracy(together(in_order, without_clause)),
        "**+ the clause: the default**": accuracy(together(in_order)),
        "+ Hunspell": accuracy(together(in_order, morphology="hunspell")),
    }


def known(normalizer: Normalizer, gold: Gold) -> dict[str, str]:
    """How many right forms the analyser accepts, and how many candidates that look like no word."""
    search, hunspell = normalizer._model.search, normalizer._hunspell
    right = [modern_key(pair[1]) for pair in gold if pair and any(map(str.isalpha, pair[1]))]
    accepted = measured(search.analyser, search.alphabet.encode(right)).numbers[:, 0].mean()
    units = normalizer.normalize_tokens([pair[0] if pair else "" for pair in gold], n=10).units
    verdicts = {c.form.lower(): c.known for u in units if u.kind == "word" for c in u.candidates}
    words = sorted(
        {word for form in verdicts for word in form.split()} - set(" ".join(right).split())
    )
    measures = measure_forms(
        search.decoder.lexicon, search.models.morphology, search.alphabet.encode(words)
    )
    unattested = compress(words, measures[:, ATTESTED] == 0)
    strange = {word for word in unattested if not hunspell._accepts(word)}
    doubted = [bool(v) for form, v in verdicts.items() if strange.intersection(form.split())]
    return {
        "`known`, of the right forms": percent(accepted),
        "`known`, of the strange candidates": percent(sum(doubted) / len(doubted)),
    }


def figures(normalizer: Normalizer, gold: Gold) -> dict[str, str]:
    report = evaluate(normalizer, gold)

    def found(detection) -> str:
        both = f"{percent(detection.precision)} / {percent(detection.recall)}"
        return both if detection.expected else "–"

    measured = {
        "Top-10": percent(report.top[10]),
        "Top-1 of words unseen in training": percent(report.unseen_accuracy),
        "Running text": percent(report.running_text_accuracy),
        "Joins, precision / recall": found(report.joins),
        "Splits, precision / recall": found(report.splits),
        "Simulated annotator, top-1": percent(report.annotator_accuracy),
        "Errors in the least confident quarter": percent(report.errors_in_least_confident_quarter),
        "Expected calibration error": f"{report.calibration_error:.3f}",
        "Words": f"{report.words:,}",
    }
    return stages(normalizer, gold) | measured | known(normalizer, gold)


def tag_scores(normalizer: Normalizer, path: Path) -> str:
    gold, analyses = read_gold(Source.from_path(path))
    return " / ".join(map(percent, astuple(evaluate(normalizer, gold, analyses=analyses).tags)))


def whole_verses(verses: list[tuple[str, str]]) -> Gold:
    """No word is left out, and the edition's marks of known splits are undone."""
    gold = []
    for original, normalized in verses:
        words = [token.readings[0] for token in tokenize(normalized) if token.kind == "word"]
        gold += [(re.sub(r"== ?==|==", "", original), " ".join(words)), None]
    return gold


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    data = arguments.samples.folder
    (apor,) = data.glob("parallelbible/AporK*_b.tsv")
    verses = read_verses(Source.from_path(apor), Source.from_path(partner(apor))).pairs
    aligned = [pair for verse in align_verses(verses) for pair in (*verse, None)]
    with tempfile.TemporaryDirectory() as scratch:
        work, bundled = arguments.work or Path(scratch), Normalizer()
        benchmark = trained(work / "benchmark", benchmark_training(data))
        stranger = trained(work / "without-apor", training_without(data, apor))
        columns = {
            "HGDS dev": figures(benchmark, read_pairs(Source.from_path(data / "hgds/dev.tsv"))),
            "Jókai": figures(bundled, read_pairs(Source.from_path(data / "codices/jokai.tsv"))),
            "Festetics": figures(
                bundled, read_pairs(Source.from_path(data / "codices/festetics.tsv"))
            ),
            "AporK": figures(stranger, aligned),
        }
        columns["AporK"]["Running text"] = percent(running_text(stranger, whole_verses(verses))[0])
        for name, stem in (("Jókai", "jokai"), ("Festetics", "festetics")):
            columns[name][TAGS] = tag_scores(bundled, data / f"codices/{stem}.conllu")
    print(f"| | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for row in columns["Jókai"]:
        print(f"| {row} | {' | '.join(column.get(row, '–') for column in columns.values())} |")


if __name__ == "__main__":
    main()

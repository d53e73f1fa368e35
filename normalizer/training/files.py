"""Training from files to a model folder."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path

from normalizer.errors import InputError, LimitError
from normalizer.formats.modern import TaggedWord, modern_files, read_modern
from normalizer.formats.pairs import read_pairs
from normalizer.formats.rule_table import read_rule_table
from normalizer.formats.source import Source
from normalizer.formats.verses import Verses, partner, read_verses, verse_files
from normalizer.numeric.sequences import HASH_VERSION
from normalizer.source.arpa import format_arpa, letter_tokens, ngrams_of, parse_arpa
from normalizer.storage.manifest import (
    FORMAT_VERSION,
    LanguageRecord,
    Manifest,
    TrainingSource,
    check_destination,
    write_folder,
)
from normalizer.storage.parameters import SOURCE_ARPA, stored
from normalizer.text.keys import modern_key, original_key
from normalizer.training.breaks import broken_words
from normalizer.training.corpus import Corpus, build_corpus, written_solid
from normalizer.training.grammar.learning import GrammarLearner
from normalizer.training.grammar.table import Table, read_table
from normalizer.training.language import DESCRIPTION, bundled_language, read_language
from normalizer.training.settings import MAX_ORDER, Settings
from normalizer.training.stages import Progress, train_model
from normalizer.training.tables import Tables, read_abbreviations
from normalizer.training.verses import align_verses

_EXAMPLES_PER_RULE = 40
_LEAST_COVERAGE = 0.5


def train(
    output: Path,
    *,
    pairs: Sequence[Path] = (),
    parallel: Sequence[Path] = (),
    modern: Sequence[Path] = (),
    rules: Path | None = None,
    source_arpa: Path | None = None,
    foreign: Path | None = None,
    language: Path | None = None,
    encoding: str | None = None,
    pair_columns: str | None = None,
    settings: Settings = Settings(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Manifest:
    """Build a complete model in the folder `output`. The same files give the same model.

    `pairs` are two-column files and `parallel` verse-parallel files or folders; each file counts
    as one scribe's text. `modern` is modern text or word counts, `rules` a table of modern side,
    original side and weight, `source_arpa` a character model to use instead of training one, and
    `foreign` text in the language to leave unchanged, in place of the lists in the `language`
    folder, which is Hungarian's by default. `pair_columns` names the two columns of `pairs`.
    """
    report = progress or (lambda stage, share: None)
    if not pairs and not parallel:
        raise InputError("There is nothing to learn from. Give files of pairs or of verses.")
    check_destination(output)
    language = language or bundled_language()
    described = read_language(language)
    report("Reading", 0.0)
    notes: list[str] = []

    def read[Content](
        path: Path, reader: Callable[[Source], Content], columns: str | None = None
    ) -> Content:
        source = Source.from_path(path, encoding, columns)
        content = reader(source)
        notes.extend(f"{path.name}: {note}" for note in source.notes)
        return content

    def read_parallel(path: Path) -> Verses:
        return read(path, lambda first: read(partner(path), partial(read_verses, first)))

    texts = [read(path, read_pairs, pair_columns) for path in pairs]
    broken = broken_words(pair[0] for text in texts for pair in text if pair)
    originals = [file for path in parallel for file in verse_files(path)]
    for path in originals:
        verses = read_parallel(path)
        broken += broken_words(original for original, _ in verses.pairs)
        texts.append([pair for verse in align_verses(verses.pairs) for pair in (*verse, None)])
        notes += [f"{path.name}: skipped {n} rows ({why})" for why, n in verses.skipped.items()]
    modern = modern_files(modern)
    table = read(rules, read_rule_table) if rules else []
    letters = modern_key("".join(side.strip("^$") for side, _, _ in table))
    modern_texts = [read(path, read_modern) for path in modern]
    corpus = build_corpus(written_solid(texts, described.solid), modern_texts, letters)
    notes.append(
        f"{corpus.counts(corpus.texts).sum():,} pairs ({len(corpus.originals):,} distinct), "
        f"{len(corpus.modern_counts):,} distinct words of modern text"
    )
    given = None
    if source_arpa:
        entries = parse_arpa(Source.from_path(source_arpa, encoding).text, str(source_arpa))
        if (order := max(map(len, entries), default=0)) > MAX_ORDER:
            raise LimitError(
                f"{source_arpa}: its order is {order}, and KenLM reads at most {MAX_ORDER}. "
                "Estimate it again with a lower order."
            )
        given = ngrams_of(entries, corpus.alphabet)
    taught = [pair for rule in table for pair in _examples(corpus, *rule)]
    foreign_files = [foreign] if foreign else [language / name for name in described.foreign]
    foreign_texts = [
        read_modern(Source.from_path(path, encoding if foreign else None)) for path in foreign_files
    ]
    tagged = Counter[TaggedWord]()
    for text in modern_texts:
        tagged.update(text.tagged)
    grammar_file = language / described.grammar if described.grammar and tagged else None
    grammar = None
    if tagged:
        report("Learning the grammar", 0.05)
        grammar = _grammar_learner(grammar_file, tagged, corpus, notes)
    short_forms = language / described.abbreviations if described.abbreviations else None
    tables = Tables(
        [list(filter(None, chain(text.counts, *text.sentences))) for text in foreign_texts],
        described.dates.split(),
        described.titles.split(),
        read_abbreviations(Source.from_path(short_forms)) if short_forms else {},
        described.archaisms if grammar and grammar.has_table else {},
    )
    model, source = train_model(corpus, taught, given, tables, broken, grammar, settings, report)

    report("Writing", 0.95)
    roles = {
        "pairs": pairs,
        "verses": [side for path in originals for side in (path, partner(path))],
        "modern": modern,
        "rules": [rules],
        "source model": [source_arpa],
        "foreign": foreign_files,
        "language": [language / DESCRIPTION, grammar_file, short_forms],
    }
    sources = [
        TrainingSource(role, path.name, hashlib.sha256(path.read_bytes()).hexdigest())
        for role, paths in roles.items()
        for path in paths
        if path
    ]
    chosen = asdict(settings)
    contents = stored(model)
    contents.files[SOURCE_ARPA] = format_arpa(source, letter_tokens(corpus.alphabet)).encode()
    manifest = Manifest(
        FORMAT_VERSION,
        chosen.pop("licence"),
        chosen,
        sources,
        notes,
        LanguageRecord(described.name, described.hunspell),
        HASH_VERSION,
        contents.stages,
        files={},
    )
    manifest = write_folder(output, manifest, contents.files)
    report("Done", 1.0)
    return manifest


def _grammar_learner(
    path: Path | None, tagged: Counter[TaggedWord], corpus: Corpus, notes: list[str]
) -> GrammarLearner | None:
    """The language's table is Hungarian's by default, so it is used only if it fits the text."""
    if path:
        table = read_table(Source.from_path(path))
        learner = GrammarLearner(table, tagged, corpus.modern_counts, corpus.names, corpus.alphabet)
        if learner.coverage >= _LEAST_COVERAGE:
            return learner
        notes.append(
            f"{path.name} is not used: it explains only {learner.coverage:.0%} of the tagged "
            "text's inflected words"
        )
    learner = GrammarLearner(Table(), tagged, corpus.modern_counts, corpus.names, corpus.alphabet)
    if learner.coverage >= _LEAST_COVERAGE:
        return learner
    notes.append("the tagged text is too small to learn endings from; the model has no analyser")
    return None


def _examples(
    corpus: Corpus, modern: str, original: str, weight: float
) -> list[tuple[str, str, float]]:
    """A linguist's rule as pairs, so that every model learns it: known words, spelled by it."""
    modern, original = modern_key(modern), original_key(original)
    edged = [f"^{word}$" for word in dict.fromkeys(corpus.moderns) if modern in f"^{word}$"]
    edged = edged[:: len(edged) // _EXAMPLES_PER_RULE + 1] if modern.strip("^$") else []
    examples = [(word.replace(modern, original), word) for word in [modern, *edged]]
    stripped = [(original_key(old.strip("^$")), new.strip("^$")) for old, new in examples]
    return [(old, new, weight) for old, new in stripped if old and new]

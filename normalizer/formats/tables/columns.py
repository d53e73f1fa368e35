"""Finding the columns that hold the original, the normalization and the locus."""

from collections.abc import Container
from itertools import groupby

from normalizer.errors import InputError
from normalizer.formats.tables import names
from normalizer.formats.tables.table import Table, is_numbering
from normalizer.text.marks import LETTER


def text_column(table: Table) -> int:
    """The column given by the user, or found by its name, or the only one that can hold text."""
    if table.source.column is not None:
        return _asked_column(table, table.source.column, "--column")
    found = _named_originals(table) or _textual_columns(table)
    if len(found) == 1 or table.width <= 1:
        return found[0] if found else 0
    problem = "the text column is ambiguous" if found else "no column holds text"
    problem += "; choose with --column, by name or number"
    raise _ask_for_column(table, problem, found or list(range(table.width)))


def pair_columns(table: Table) -> tuple[int, int]:
    """The original's column and the normalization's."""
    if table.source.column is not None:
        asked = table.source.column.split(",")
        if len(asked) != 2:
            raise table.source.error("give --pair-columns two names or numbers, as in `old,new`")
        left, right = (_asked_column(table, name.strip(), "--pair-columns") for name in asked)
        return left, right
    originals, normalized = _named_originals(table), named(table, names.NORMALIZED)
    if table.is_export:
        normalized = [table.keys.index("normalized")]
    unnamed = list(range(table.width)) if table.width == 2 else _textual_columns(table)
    unnamed = [index for index in unnamed if index not in originals + normalized]
    if not originals and unnamed:
        originals = [unnamed.pop(0)]
    normalized = normalized or unnamed
    if len(originals) == len(normalized) == 1:
        return originals[0], normalized[0]
    if not normalized:
        raise table.source.error(
            "pairs need two columns, the original and its normalization, separated by a tab",
            table.line_of(0),
        )
    raise table.source.error(
        "which columns hold the pairs is ambiguous; choose two with --pair-columns, or name them "
        "`original` and `normalized` in a header row. "
        f"They are: {_describe(table, list(range(table.width)))}"
    )


def locus_columns(table: Table, text: int) -> list[int]:
    """The columns with a locus's name; failing that, the labels and numbers before the text."""
    if table.corpus_loci:
        return list(range(table.corpus_loci))
    found = named(table, {"locus"}) or named(table, names.LOCUS)
    found = sorted(set(found) - {text}, key=lambda index: names.LOCUS.index(table.keys[index]))
    textual = _textual_columns(table)
    return found or [i for i in range(text) if i not in textual and table.sample(i)]


def worked_columns(table: Table) -> tuple[int, int] | None:
    """The columns of the originals and their forms, if the table holds someone's work. Naming a
    column asks for a fresh normalization."""
    if table.source.column is not None or table.corpus_loci:
        return None
    if table.is_export:
        return table.keys.index("original"), table.keys.index("normalized")
    originals, forms = named(table, names.WORKED_ORIGINAL), named(table, names.WORKED_NORMALIZED)
    return (originals[0], forms[0]) if len(originals) == len(forms) == 1 else None


def declares_tokens(table: Table, text: int) -> bool:
    return (
        bool(table.corpus_loci) or "confidence" in table.keys or text in named(table, names.TOKEN)
    )


def holds_tokens(table: Table, text: int) -> bool:
    """Whether each row is one unit, as opposed to a verse or a line."""
    if declares_tokens(table, text):
        return True
    lengths = [len(cell.split()) for cell in table.sample(text)]
    in_phrases = sum(length for length in lengths if length > 1)
    if text in named(table, names.VERSE):
        return not in_phrases
    return 2 * in_phrases <= sum(lengths)


def named(table: Table, wanted: Container[str]) -> list[int]:
    return [index for index, key in enumerate(table.keys) if key in wanted]


def _named_originals(table: Table) -> list[int]:
    if table.is_export:
        return [table.corpus_loci or table.keys.index("original")]
    found = named(table, names.TEXT) or named(table, names.TEXT_SYNONYMS)
    # A column called `token` or `word` may only number them.
    return [index for index in found if not is_numbering(table.sample(index))] or found


def _asked_column(table: Table, asked: str, option: str) -> int:
    found = named(table, {names.key(asked)})
    if len(found) == 1:
        return found[0]
    if asked.isdecimal() and len(asked) < 9 and 1 <= int(asked) <= table.width:
        return int(asked) - 1
    problem = "several columns are called" if found else "there is no column"
    problem += f" {asked!r}; give {option} one of"
    raise _ask_for_column(table, problem, list(range(table.width)))


def _ask_for_column(table: Table, problem: str, columns: list[int]) -> InputError:
    offered = [
        {
            "number": index + 1,
            "name": "".join(table.header[index : index + 1])[:60],
            "sample": " ".join(table.sample(index)[:5])[:60],
        }
        for index in columns
    ]
    problem += f": {_describe(table, columns)}"
    return table.source.error(problem, code="file.column", columns=offered)


def _textual_columns(table: Table) -> list[int]:
    """The columns that are not numbers, labels such as a book's name, or occasional notes."""
    samples = {index: table.sample(index) for index in range(table.width)}
    numbered = [index for index, cells in samples.items() if is_numbering(cells)]
    excluded = numbered + named(table, names.NOTES.union(names.LOCUS))
    found = [i for i in samples if i not in excluded and any(map(LETTER.search, samples[i]))]
    fullest = max((len(samples[index]) for index in found), default=0)
    found = [index for index in found if 2 * len(samples[index]) >= fullest]

    def is_label(index: int) -> bool:
        cells = samples[index]
        repeats = 2 * len(list(groupby(cells))) <= len(cells)
        return not _is_prose(cells) and (repeats or index < max(numbered, default=0) < found[-1])

    after_numbers = [index for index in found if index >= max(numbered, default=0)]
    return [index for index in found if not is_label(index)] or after_numbers


def _is_prose(cells: list[str]) -> bool:
    return 2 * sum(len(cell.split(maxsplit=1)) > 1 for cell in cells) > len(cells)


def _describe(table: Table, columns: list[int]) -> str:
    def label(index: int) -> str:
        cells = table.header[index : index + 1] or table.sample(index) or [""]
        return f"{index + 1} ({cells[0][:30]!r})"

    return ", ".join(map(label, columns[:12]))

"""A linguist's own substitution rules: modern, original, weight."""

import math
import re

from normalizer.formats.source import Source
from normalizer.formats.tables import names
from normalizer.formats.tables.columns import named
from normalizer.formats.tables.table import read_table

_NAMES = (names.NORMALIZED, names.TEXT | names.TEXT_SYNONYMS, names.WEIGHT)
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def read_rule_table(source: Source) -> list[tuple[str, str, float]]:
    """A header may give the columns in another order. A rule without a weight weighs 1."""
    table = read_table(source)
    table.set_title_aside()
    found = [named(table, wanted) for wanted in _NAMES]
    unnamed = (index for index in range(6) if not any(index in indexes for indexes in found))
    columns = [table.column(indexes[0] if indexes else next(unnamed)) for indexes in found]
    decimal_comma = any("," in weight for weight in columns[2])
    rules = []
    for index, (row, modern, original, weight) in enumerate(zip(table.rows, *columns, strict=True)):
        if not row or row[0].startswith("#"):
            continue
        line = table.line_of(index)
        if not modern or not original:
            raise source.error(
                "a rule needs a modern and an original side, in two columns; for a letter that is "
                "added or dropped, put its neighbour on both sides",
                line,
            )
        if decimal_comma and _THOUSANDS_OR_DECIMAL.fullmatch(weight):
            raise source.error(
                f"the weight {weight!r} is ambiguous; write weights like 1200 and 1.2", line
            )
        if not 0 < (value := _number(weight or "1")) < math.inf:
            raise source.error(f"the weight {weight!r} is not a positive number", line)
        rules.append((modern, original, value))
    if not rules:
        raise source.error("holds no rules; write modern, original and weight in three columns")
    return rules


def _number(written: str) -> float:
    try:
        return float(written.replace(",", "."))
    except ValueError:
        return math.nan

"""The table of a document's words. Every query that a step needs takes an index."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from sqlite3 import Connection
from typing import Any

import msgspec

from .records import Alternative, Word
from .spellings import search_key

CHECKED = "status IN ('confirmed', 'edited')"
UNDECIDED = "status = 'suggested' AND kind != 'punctuation'"
BY_SPELLING = "INDEXED BY words_by_spelling"
"""Without statistics SQLite prefers the primary key, and so would scan the whole document."""

_FIELDS = [name for name in Word.__struct_fields__ if name not in ("candidates", "words")]
_COLUMNS = ", ".join(f'"{name}"' for name in _FIELDS)
_ON_PAGE = """start >= (SELECT start FROM pages WHERE document = ?1 AND number = ?2) AND start <
    coalesce((SELECT start FROM pages WHERE document = ?1 AND number = ?2 + 1), 1 << 62)"""

_read_alternative = msgspec.json.Decoder(Alternative).decode
_stored_fields = attrgetter(*_FIELDS)
_ALTERNATIVE = _FIELDS.index("alternative")


def _to_row(word: Word) -> list[object]:
    values = list(_stored_fields(word))
    values[_ALTERNATIVE] = word.alternative and msgspec.json.encode(word.alternative).decode()
    return values


def _from_row(row: Iterable[Any]) -> Word:
    fields = dict(zip(_FIELDS, row, strict=True))
    fields["doubtful"], fields["foreign"] = bool(fields["doubtful"]), bool(fields["foreign"])
    fields["alternative"] = fields["alternative"] and _read_alternative(fields["alternative"])
    return Word(**fields)


class Words:
    def __init__(self, connection: Connection, document: int) -> None:
        self._connection = connection
        self._document = document

    def select(
        self,
        condition: str,
        *values: object,
        order: str = "start",
        limit: int = -1,
        index: str = "",
    ) -> list[Word]:
        rows = self._connection.execute(
            f"SELECT {_COLUMNS} FROM words {index} WHERE document = ?1 AND {condition}"
            f" ORDER BY {order} LIMIT {limit:d}",
            (self._document, *values),
        )
        return [_from_row(row) for row in rows]

    def on_page(self, number: int) -> list[Word]:
        return self.select(_ON_PAGE, number)

    def between(self, start: int, end: int) -> list[Word]:
        return self.select("start >= ? AND start < ?", start, end)

    def covering(self, offset: int) -> Word | None:
        last = self.select("start <= ?", offset, order="start DESC", limit=1)
        return last[0] if last and offset < last[0].end else None

    def around(self, word: Word, count: int) -> tuple[list[Word], list[Word]]:
        before = self.select("start < ?", word.start, order="start DESC", limit=count)
        return before[::-1], self.select("start > ?", word.start, limit=count)

    def context(self, word: Word, count: int) -> tuple[list[Word], list[Word]]:
        """Its page up to so many words on each side, with whatever stands between them."""

        def side(beyond: str, within: str, direction: str) -> list[Word]:
            edge = f"""SELECT start FROM words WHERE document = ?1 AND start {beyond} ?3
                AND {_ON_PAGE} AND kind = 'word'
                ORDER BY start {direction} LIMIT 1 OFFSET {count - 1:d}"""
            limit = "-1" if direction == "DESC" else "1 << 62"
            condition = f"start {beyond} ?3 AND start {within} coalesce(({edge}), {limit})"
            return self.select(f"{condition} AND {_ON_PAGE}", word.page, word.start)

        return side("<", ">=", "DESC"), side(">", "<=", "ASC")

    def spelled(
        self, spelling: str, condition: str, *values: object, limit: int = -1
    ) -> list[Word]:
        condition = f"spelling = ? AND {condition}"
        return self.select(condition, spelling, *values, limit=limit, index=BY_SPELLING)

    def teaches(self, word: Word) -> bool:
        """Whether some checked word has this one's spelling and form."""
        condition = f"spelling = ? AND normalized = ? AND {CHECKED}"
        index = "INDEXED BY checked_words"
        return bool(self.select(condition, word.spelling, word.normalized, limit=1, index=index))

    def checked_forms(self, spelling: str) -> list[str]:
        rows = self._connection.execute(
            "SELECT DISTINCT normalized FROM words INDEXED BY checked_words"
            f" WHERE document = ? AND spelling = ? AND {CHECKED}",
            (self._document, spelling),
        )
        return [form for (form,) in rows]

    def replace(self, old: Sequence[Word], new: Sequence[Word]) -> None:
        kept = {word.start for word in new}
        self._connection.executemany(
            "DELETE FROM words WHERE document = ? AND start = ?",
            ((self._document, word.start) for word in old if word.start not in kept),
        )
        self._connection.executemany(
            f"INSERT OR REPLACE INTO words (document, {_COLUMNS}, search_original,"
            f" search_normalized) VALUES (?, {', '.join('?' * len(_FIELDS))}, ?, ?)",
            (
                (
                    self._document,
                    *_to_row(word),
                    search_key(word.spelling),
                    search_key(word.normalized),
                )
                for word in new
            ),
        )
        self._count({word.page for words in (old, new) for word in words})

    def store_suggestions(self, words: Sequence[Word]) -> None:
        """Passes over a word that someone has decided or changed since it was read."""
        self._connection.executemany(
            "UPDATE words SET kind = ?, normalized = ?, search_normalized = ?, confidence = ?,"
            ' doubtful = ?, "foreign" = ?'
            " WHERE document = ? AND start = ? AND revision = ? AND status = 'suggested'",
            (
                (word.kind, word.normalized, search_key(word.normalized), word.confidence)
                + (word.doubtful, word.foreign, self._document, word.start, word.revision)
                for word in words
            ),
        )
        self._count({word.page for word in words})

    def _count(self, pages: Iterable[int]) -> None:
        """Progress is kept by page, so that no step has to count the whole document."""
        self._connection.executemany(
            f"""UPDATE pages SET (words, checked, automatic, doubtful, flagged) = (
                SELECT total(kind != 'punctuation'), total(kind != 'punctuation' AND {CHECKED}),
                    total(status = 'automatic'), total(words.doubtful AND {UNDECIDED}), count(note)
                FROM words WHERE document = ?1 AND {_ON_PAGE}
            ) WHERE document = ?1 AND number = ?2""",
            ((self._document, number) for number in pages),
        )

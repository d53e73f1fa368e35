"""The table of a document's words. Every query that a step needs takes an index."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter
from sqlite3 import Connection
from typing import Any

import msgspec

from .keys import search_term
from .records import Alternative, Word

CHECKED = "status IN ('confirmed', 'edited')"
UNDECIDED = "status = 'suggested' AND kind != 'punctuation'"
SPELLED = "entry IN (SELECT id FROM entries WHERE spelling = :spelling)"

_FIELDS = [name for name in Word.__struct_fields__ if name not in ("candidates", "words")]
WORD_COLUMNS = ", ".join(f'"{name}"' for name in _FIELDS)
_ON_PAGE = """start >= (SELECT start FROM pages WHERE document = ?1 AND number = ?2) AND start <
    coalesce((SELECT start FROM pages WHERE document = ?1 AND number = ?2 + 1), 1 << 62)"""

_read_alternative = msgspec.json.Decoder(Alternative).decode
_stored_fields = attrgetter(*_FIELDS)
_ALTERNATIVE = _FIELDS.index("alternative")


def _to_row(word: Word) -> list[object]:
    values = list(_stored_fields(word))
    values[_ALTERNATIVE] = word.alternative and msgspec.json.encode(word.alternative).decode()
    return values


def word_of(row: Iterable[Any]) -> Word:
    fields = dict(zip(_FIELDS, row, strict=True))
    fields["doubtful"], fields["foreign"] = bool(fields["doubtful"]), bool(fields["foreign"])
    fields["alternative"] = fields["alternative"] and _read_alternative(fields["alternative"])
    return Word(**fields)


def machine_part(word: Word) -> tuple[object, ...]:
    """What rescoring may change."""
    return word.kind, word.normalized, word.confidence, word.doubtful, word.foreign, word.lemma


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
            f"SELECT {WORD_COLUMNS} FROM words {index} WHERE document = ?1 AND {condition}"
            f" ORDER BY {order} LIMIT {limit:d}",
            (self._document, *values),
        )
        return [word_of(row) for row in rows]

    def on_page(self, number: int) -> list[Word]:
        return self.select(_ON_PAGE, number)

    def between(self, start: int, end: int) -> list[Word]:
        return self.select("start >= ? AND start < ?", start, end)

    def covering(self, offset: int) -> Word | None:
        last = self.select("start <= ?", offset, order="start DESC", limit=1)
        return last[0] if last and offset < last[0].end else None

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

    def teaches(self, word: Word) -> bool:
        """Whether some checked word has this one's spelling and form."""
        condition = f"spelling = ? AND normalized = ? AND {CHECKED}"
        index = "INDEXED BY checked_words"
        return bool(self.select(condition, word.spelling, word.normalized, limit=1, index=index))

    def checked_pairs(self) -> Counter[tuple[str, str]]:
        checked = self.select(CHECKED, index="INDEXED BY checked_words")
        return Counter(filter(None, (word.training_pair for word in checked)))

    def replace(self, old: Sequence[Word], new: Sequence[Word]) -> None:
        self._connection.executemany(
            "DELETE FROM words WHERE document = ? AND start = ?",
            ((self._document, word.start) for word in old),
        )
        self._connection.executemany(
            f"INSERT INTO words (document, entry, {WORD_COLUMNS})"
            f" VALUES (?, ?, {', '.join('?' * len(_FIELDS))})",
            (
                (self._document, entry, *_to_row(word))
                for entry, word in zip(self._entries(new), new, strict=True)
            ),
        )
        self._count({word.page for words in (old, new) for word in words})

    def store_suggestions(self, words: Sequence[Word], revision: int) -> None:
        """Passes over a word that someone has changed, or that was scored later, since it was read.
        Rescoring changes nothing but the lemma of a word that someone has decided."""
        self._connection.executemany(
            "UPDATE words SET kind = ?, normalized = ?, confidence = ?, doubtful = ?,"
            ' "foreign" = ?, lemma = ?, entry = ?, scored_at = ?8'
            " WHERE scored_at <= ?8 AND document = ? AND start = ? AND revision = ?",
            (
                (*machine_part(word), entry, revision, self._document, word.start, word.revision)
                for entry, word in zip(self._entries(words), words, strict=True)
            ),
        )
        self._count({word.page for word in words})

    def _entries(self, words: Sequence[Word]) -> list[int]:
        """Each word's entry in the vocabulary, which gains those that it lacks."""
        keys = [
            (word.spelling, *map(search_term, (word.source or "", word.normalized, word.lemma)))
            for word in words
        ]
        known = "SELECT id FROM entries WHERE (spelling, uploaded, form, lemma) = (?, ?, ?, ?)"
        new = """INSERT INTO entries VALUES (NULL, ?1, ?2, ?3, ?4,
            plain_key(?1 || char(10) || ?2), plain_key(?3), plain_key(' ' || ?4 || ' ')
        ) RETURNING id"""
        execute = self._connection.execute
        ids = {
            key: (execute(known, key).fetchone() or execute(new, key).fetchone())[0]
            for key in dict.fromkeys(keys)
        }
        return [ids[key] for key in keys]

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

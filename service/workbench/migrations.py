"""The changes to the workbench's tables since the first schema. A released one never changes."""

_VERSION_1_FIELDS = (
    *("start", "end", "page", "line", "gap", "original", "spelling", "kind", "normalized"),
    *("confidence", "doubtful", "foreign", "status", "annotator", "note", "source", "revision"),
)
_NAMED = ", ".join(
    f"'{name}', json_extract(value, '$[{index}]')" for index, name in enumerate(_VERSION_1_FIELDS)
)
_WORDS = f"""(SELECT json_group_array(json(word)) FROM (
    SELECT json_object({_NAMED}, 'alternative', json(json_extract(value, '$[17]'))) AS word
    FROM json_each({{}}) ORDER BY key
))"""

NAMED_HISTORY = f"""
-- The history's words become JSON objects, so that `Word` can gain fields.
DROP TRIGGER changes_stay_unchanged;
UPDATE changes SET before = {_WORDS.format("before")}, after = {_WORDS.format("after")};
CREATE TRIGGER changes_stay_unchanged BEFORE UPDATE ON changes
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

-- A table's own forms used to stay in their column, so exports must go on carrying that.
ALTER TABLE sources ADD COLUMN forms_were_read INTEGER NOT NULL DEFAULT 1;
UPDATE sources SET forms_were_read = 0 WHERE format IN ('tsv', 'csv', 'xlsx')
"""

_CHECKED = "{}.status IN ('confirmed', 'edited')"
_ADD_COUNTS = """ON CONFLICT (collection, entry) DO UPDATE
    SET total = total + excluded.total, checked = checked + excluded.checked"""


def _count_word(row: str, sign: int) -> str:
    return f"""INSERT INTO counts SELECT collection, {row}.entry, {sign},
        {sign} * ({_CHECKED.format(row)}) FROM documents
        WHERE id = {row}.document AND state = 'present' {_ADD_COUNTS};"""


def _count_document(row: str, sign: int) -> str:
    return f"""INSERT INTO counts SELECT {row}.collection, entry, {sign} * count(*),
        {sign} * sum({_CHECKED.format("words")}) FROM words
        WHERE document = {row}.id AND {row}.state = 'present' GROUP BY +entry {_ADD_COUNTS};"""


COLLECTIONS = f"""
CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,  -- empty for the first, which each interface names in its own language
    revision INTEGER NOT NULL DEFAULT 0  -- grows whenever what it teaches may have changed
);
INSERT INTO collections (id, name) VALUES (1, '');

ALTER TABLE documents ADD COLUMN collection INTEGER NOT NULL DEFAULT 1 REFERENCES collections;
ALTER TABLE documents ADD COLUMN key TEXT;  -- names its upload, so that a retry adds nothing
ALTER TABLE documents ADD COLUMN remarks TEXT NOT NULL DEFAULT '[]';  -- the notes, with codes
UPDATE documents SET remarks = (
    SELECT json_group_array(json_object(
        'code', iif(value LIKE 'read as Windows-1250%', 'windows', 'other'),
        'parameters', json_object('text', value)
    )) FROM json_each(notes)
);
CREATE INDEX documents_by_collection ON documents (collection, state, revision);
CREATE UNIQUE INDEX documents_by_key ON documents (collection, key);

-- A cache of the habits that each document's own spellings show.
CREATE TABLE observations (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    signature TEXT NOT NULL,
    content BLOB NOT NULL
);

-- A step that reaches several documents is a step in each. The later ones name the first.
ALTER TABLE steps ADD COLUMN origin INTEGER REFERENCES steps;
CREATE INDEX steps_by_origin ON steps (origin) WHERE origin IS NOT NULL;

-- `scored_at` is now a revision of the collection. No page has its lemmas yet.
UPDATE pages SET scored_by = '', scored_at = 0;
CREATE INDEX pages_never_scored ON pages (document) WHERE scored_by = '';

-- Spellings that were taught something new, in this revision of the collection.
DROP TABLE stale_spellings;
CREATE TABLE stale_spellings (
    collection INTEGER NOT NULL REFERENCES collections,
    spelling TEXT NOT NULL,
    revision INTEGER NOT NULL,
    form TEXT,  -- that was taught, if one was; a word that has it already needs no rescoring
    PRIMARY KEY (collection, spelling)
) WITHOUT ROWID;

-- The vocabulary: what a search can tell of a word, in lower case, and its keys without marks.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    spelling TEXT NOT NULL,
    uploaded TEXT NOT NULL,  -- empty unless the transcription was corrected
    form TEXT NOT NULL,
    lemma TEXT NOT NULL,
    original_key TEXT NOT NULL,  -- of the spelling, and on a second line of the uploaded one
    form_key TEXT NOT NULL,
    lemma_key TEXT NOT NULL,  -- between spaces, so that whole lemmas can be told from parts
    UNIQUE (spelling, uploaded, form, lemma)
);
CREATE INDEX entries_by_form ON entries (form_key);
CREATE VIRTUAL TABLE entry_parts USING fts5(
    original_key, form_key, lemma_key,
    content = '', columnsize = 0, tokenize = 'trigram case_sensitive 1'
);
CREATE TRIGGER entry_is_indexed AFTER INSERT ON entries BEGIN
    INSERT INTO entry_parts (rowid, original_key, form_key, lemma_key)
    VALUES (new.id, new.original_key, new.form_key, new.lemma_key);
END;

ALTER TABLE words DROP COLUMN search_original;
ALTER TABLE words DROP COLUMN search_normalized;
ALTER TABLE words ADD COLUMN lemma TEXT NOT NULL DEFAULT '';
ALTER TABLE words ADD COLUMN entry INTEGER NOT NULL DEFAULT 0;
ALTER TABLE words ADD COLUMN scored_at INTEGER NOT NULL DEFAULT 0;  -- if later than its page
INSERT OR IGNORE INTO entries
    SELECT NULL, spelling, uploaded, form, '',
        plain_key(spelling || char(10) || uploaded), plain_key(form), ''
    FROM (
        SELECT DISTINCT spelling, search_term(coalesce(source, '')) AS uploaded,
            search_term(normalized) AS form FROM words
    );
UPDATE words SET entry = (
    SELECT id FROM entries WHERE entries.spelling = words.spelling
        AND uploaded = search_term(coalesce(source, '')) AND form = search_term(normalized)
);
DROP INDEX words_by_spelling;
CREATE INDEX words_by_entry ON words (entry, document, start);
CREATE INDEX flagged_words ON words (document, start) WHERE note IS NOT NULL;

-- How often the present documents of a collection have each entry. Only triggers write it.
CREATE TABLE counts (
    collection INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    total INTEGER NOT NULL,
    checked INTEGER NOT NULL,
    PRIMARY KEY (collection, entry)
) WITHOUT ROWID;
INSERT INTO counts SELECT 1, entry, count(*), sum({_CHECKED.format("words")})
    FROM words JOIN documents ON id = document WHERE state = 'present' GROUP BY entry;
CREATE TRIGGER word_comes AFTER INSERT ON words BEGIN {_count_word("new", 1)} END;
CREATE TRIGGER word_goes AFTER DELETE ON words BEGIN {_count_word("old", -1)} END;
CREATE TRIGGER word_changes AFTER UPDATE OF entry ON words WHEN new.entry != old.entry
    BEGIN {_count_word("old", -1)} {_count_word("new", 1)} END;
CREATE TRIGGER document_moves AFTER UPDATE OF state, collection ON documents
WHEN (new.state, new.collection) != (old.state, old.collection) BEGIN
    {_count_document("old", -1)} {_count_document("new", 1)}
    UPDATE collections SET revision = 1 + (SELECT max(revision) FROM collections)
    WHERE id IN (old.collection, new.collection);
END;
CREATE TRIGGER document_changes AFTER UPDATE OF revision ON documents BEGIN
    UPDATE collections SET revision = 1 + (SELECT max(revision) FROM collections)
    WHERE id = new.collection;
END
"""

"""The workbench's tables, as the first schema step makes them."""

TABLES = """
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    brackets TEXT NOT NULL,
    notes TEXT NOT NULL,  -- a JSON list of what the reader assumed
    created TEXT NOT NULL,
    changed TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,  -- the id of its latest step
    state TEXT NOT NULL DEFAULT 'importing' CHECK (state IN ('importing', 'present', 'deleted'))
);

-- The uploaded file, which exports need for its markup and its other columns.
CREATE TABLE sources (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    file_name TEXT NOT NULL,
    format TEXT NOT NULL,
    encoding TEXT,
    text_column TEXT,
    content BLOB NOT NULL
);

CREATE TABLE pages (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    number INTEGER NOT NULL,
    label TEXT NOT NULL,
    start INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    scored_by TEXT NOT NULL,  -- the signature of the model behind its stored suggestions
    scored_at INTEGER NOT NULL DEFAULT 0,  -- and the revision that they have learned from
    words INTEGER NOT NULL DEFAULT 0,
    checked INTEGER NOT NULL DEFAULT 0,
    automatic INTEGER NOT NULL DEFAULT 0,
    doubtful INTEGER NOT NULL DEFAULT 0,
    flagged INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (document, number)
) WITHOUT ROWID;

CREATE TABLE lines (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    page INTEGER NOT NULL,
    number INTEGER NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (document, start)
) WITHOUT ROWID;

-- The present state of each word. The columns up to `alternative` are the fields of `Word`.
CREATE TABLE words (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    page INTEGER NOT NULL,
    line INTEGER NOT NULL,
    gap TEXT NOT NULL,
    original TEXT NOT NULL,
    spelling TEXT NOT NULL,
    kind TEXT NOT NULL,
    normalized TEXT NOT NULL,
    confidence REAL NOT NULL,
    doubtful INTEGER NOT NULL,
    "foreign" INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('suggested', 'automatic', 'confirmed', 'edited')),
    annotator TEXT,
    note TEXT,
    source TEXT,
    revision TEXT NOT NULL,
    alternative TEXT,
    search_original TEXT NOT NULL,
    search_normalized TEXT NOT NULL,
    PRIMARY KEY (document, start)
) WITHOUT ROWID;
CREATE INDEX words_by_spelling ON words (document, spelling);
CREATE INDEX checked_words ON words (document, spelling, normalized)
    WHERE status IN ('confirmed', 'edited');

-- Spellings that were taught something new; their occurrences up to `rescored_to` know it.
CREATE TABLE stale_spellings (
    document INTEGER NOT NULL REFERENCES documents,
    spelling TEXT NOT NULL,
    rescored_to INTEGER NOT NULL DEFAULT -1,
    PRIMARY KEY (document, spelling)
) WITHOUT ROWID;

-- The history. An undo is a step like any other, so rows are only ever added.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    key TEXT NOT NULL,
    action TEXT NOT NULL,
    annotator TEXT NOT NULL,
    time TEXT NOT NULL,
    words INTEGER NOT NULL,
    start INTEGER,
    original TEXT,
    normalized TEXT,
    UNIQUE (document, key)
);
CREATE INDEX steps_by_document ON steps (document);

-- What a step did to one stretch of text: the words before and after, as JSON arrays of rows.
CREATE TABLE changes (
    step INTEGER NOT NULL REFERENCES steps,
    number INTEGER NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    PRIMARY KEY (step, number)
);

CREATE TRIGGER steps_stay_unchanged BEFORE UPDATE ON steps
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
CREATE TRIGGER steps_stay BEFORE DELETE ON steps
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
CREATE TRIGGER changes_stay_unchanged BEFORE UPDATE ON changes
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;
CREATE TRIGGER changes_stay BEFORE DELETE ON changes
    BEGIN SELECT RAISE(ABORT, 'the history is append-only'); END;

-- Each annotator's undo and redo stacks. The highest step is on top.
CREATE TABLE stacks (
    document INTEGER NOT NULL REFERENCES documents,
    annotator TEXT NOT NULL,
    stack TEXT NOT NULL CHECK (stack IN ('undo', 'redo')),
    step INTEGER NOT NULL REFERENCES steps,
    PRIMARY KEY (document, annotator, stack, step)
) WITHOUT ROWID;

CREATE TABLE positions (
    document INTEGER NOT NULL REFERENCES documents,
    annotator TEXT NOT NULL,
    start INTEGER NOT NULL,
    PRIMARY KEY (document, annotator)
) WITHOUT ROWID
"""

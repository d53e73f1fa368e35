"""The tables that hold jobs."""

TABLES = """
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never given again after a deletion
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    options TEXT NOT NULL,  -- JSON
    notes TEXT NOT NULL,  -- JSON
    sections INTEGER NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    state TEXT NOT NULL DEFAULT 'queued'
        CHECK (state IN ('queued', 'running', 'done', 'failed', 'cancelled')),
    signature TEXT,
    error TEXT
);
CREATE INDEX unfinished_jobs ON jobs (id) WHERE state IN ('queued', 'running');

-- Apart from `jobs`, because SQLite rewrites a whole row to change one column.
CREATE TABLE job_files (
    job INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    encoding TEXT,
    text_column TEXT,
    data BLOB NOT NULL
);

CREATE TABLE job_sections (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    words INTEGER NOT NULL,
    doubtful INTEGER NOT NULL,
    units BLOB NOT NULL,  -- MessagePack, compressed with Zstandard
    PRIMARY KEY (job, number)
);
"""

WITH_CORRECTIONS = """
ALTER TABLE job_files ADD COLUMN corrections TEXT NOT NULL DEFAULT '[]';
"""

"""The tables that hold jobs."""

TABLES = """
CREATE TABLE jobs (
    id TEXT PRIMARY KEY
);
"""

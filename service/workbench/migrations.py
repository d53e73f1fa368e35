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

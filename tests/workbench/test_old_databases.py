"""Each file in databases/ was made by a released schema version, and is never made again.

A new version adds its own with `python -m tests.workbench.make_database`.
"""

import shutil

import pytest

from tests.workbench.make_database import DATABASES, PRESENT


def test_the_present_schema_has_its_fixture():
    assert PRESENT.exists()


@pytest.mark.parametrize("fixture", sorted(DATABASES.glob("*.sqlite")), ids=lambda path: path.stem)
def test_an_old_database_opens_with_all_its_work(start_server, tmp_path, fixture):
    client = start_server("--db", str(shutil.copy(fixture, tmp_path))).client

    def get(path, **query):
        return client.get(f"/v1/{path}", params=query).raise_for_status()

    def words():
        return {word["original"]: word for word in get("documents/1/pages/1").json()["words"]}

    def revert(action):
        body = {"action": action, "annotator": "A"}
        client.post("/v1/documents/1/steps", json=body).raise_for_status()

    history = [step["action"] for step in reversed(get("documents/1/steps").json())]
    assert history == ["choose", "join", "transcribe", "flag", "split", "undo"]
    before = words()
    assert (before["Zegen"]["normalized"], before["Zegen"]["annotator"]) == ("Szögény", "B")
    assert before["zegen"]["normalized"] == "szögény"
    assert (before["Uala"]["source"], before["Uala"]["note"]) == ("Vala", "a blot")
    assert get("documents/1/position", annotator="A").json() == {"start": 9}
    assert "Szögény" in get("documents/1/export", to="tei").text
    assert [document["id"] for document in get("documents", deleted=True).json()] == [2]

    assert get("collections").json()[0]["documents"] == 1
    assert get("collections/1/words", q="vala", layer="original").json()["total"] == 2
    assert get("collections/1/spellings", q="ember", layer="lemma").json()["total"] == 1

    (change,) = get("documents/1/steps/2").json()
    assert [word["original"] for word in change["before"]] == ["harom", "leanÿa"]
    assert (change["after"][0]["doubtful"], change["after"][0]["note"]) == (True, None)

    revert("redo")
    assert "fel" in words()
    for _ in range(4):
        revert("undo")
    assert {"Vala", "harom", "egfel"} <= words().keys()

    assert get("jobs/1").json()["state"] == "done"
    assert "ember" in get("jobs/1/result").text

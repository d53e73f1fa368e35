import io
import json
import random
import sqlite3
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from normalizer import Normalizer
from tests.workbench.manuscript import TEXT, Manuscript, new_collection, seen
from tests.workbench.test_steps import random_step

LETTER = "az zegen azzon es az Zegen ember kyraly"


@pytest.fixture
def letter(server, tale):
    return Manuscript(server.client, LETTER, "letter.txt", collection=tale.collection)


def get(manuscript, path, **query):
    url = f"/v1/collections/{manuscript.collection}/{path}"
    return manuscript.client.get(url, params=query).raise_for_status()


def forms(manuscript, original):
    return [word["normalized"] for word in manuscript.all(original)]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def upload(client, collection, content, name="letters.zip", **form):
    url = f"/v1/collections/{collection}/documents"
    reply = client.post(url, files={"file": (name, content)}, data=form).raise_for_status()
    return list(map(json.loads, reply.text.splitlines()))


def test_documents_teach_each_other_and_their_own_choices_come_first(server, tale, letter):
    tale.step("apply", word=seen(tale.word("zegen")), form="szögény")
    assert forms(letter, "zegen") == ["szögény", "Szögény"]
    later = Manuscript(server.client, "egy zegen", collection=tale.collection)
    assert later.words(suggest=False)[1]["normalized"] == "szögény"

    letter.choose(letter.word("zegen"), "szegény")
    assert forms(letter, "zegen") == ["szegény", "Szegény"]
    assert forms(later, "zegen") == ["szögény"]


@pytest.mark.parametrize("change", ["deleted", "collection"])
def test_a_document_that_leaves_takes_its_lessons_along(server, tale, letter, change):
    tale.choose(tale.word("zegen"), "szögény")
    assert forms(letter, "zegen")[0] == "szögény"
    tale.choose(tale.all("zegen")[1], "szögény")
    away, back = {
        "deleted": (True, False),
        "collection": (new_collection(server.client), tale.collection),
    }[change]
    for value, form, total in ((away, "szegény", 2), (back, "szögény", 5)):
        server.client.patch(tale.path, json={change: value}).raise_for_status()
        assert forms(letter, "zegen")[0] == form
        assert get(letter, "words", q="zegen", layer="original").json()["total"] == total


def test_applying_to_the_collection_is_one_step_to_undo(tale, letter):
    letter.step("flag", word=seen(letter.word("zegen")), note="")
    saved = tale.step("apply", word=seen(tale.word("zegen")), form="szögény", scope="collection")
    assert (saved["step"]["words"], saved["elsewhere"]) == (3, 1)
    for action, status in (("undo", "suggested"), ("redo", "edited")):
        assert tale.step(action)["elsewhere"] == 1
        assert [word["status"] for word in letter.all("zegen")] == ["suggested", status]
    assert [step["action"] for step in letter.get("/steps")] == ["redo", "undo", "apply", "flag"]


def test_ticked_words_may_be_anywhere_in_the_collection_but_not_outside(server, tale, letter):
    def apply(other):
        ticked = [seen(other.word("zegen")) | {"document": other.id}]
        return tale.send("apply", word=seen(tale.word("zegen")), form="szögény", words=ticked)

    assert apply(Manuscript(server.client)).status_code == 422
    assert apply(letter).json()["elsewhere"] == 1
    assert [word["status"] for word in letter.all("zegen")] == ["edited", "suggested"]


def test_the_queue_counts_a_spelling_across_documents(server, tale):
    for _ in range(3):
        Manuscript(server.client, "az zwqhkewx vala.\n" * 4, collection=tale.collection)
    first = get(tale, "queue").json()[0]
    assert (first["word"]["original"], first["unchecked"]) == ("zwqhkewx", 12)
    assert first["document"] != tale.id


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"q": "kyral"}, ["kyraly"]),
        ({"q": "könyorulet"}, ["harom"]),
        ({"q": "könyórulet"}, []),
        ({"q": "uala"}, ["Uala"]),
        ({"q": "vala", "layer": "original"}, ["Uala", "vala"]),
        ({"q": "zegen azz"}, ["zegen"]),
        ({"q": "asszony", "layer": "lemma"}, ["azzon"]),
        ({"q": "asszo", "layer": "lemma"}, []),
        ({"q": "konyorulet", "layer": "lemma"}, ["harom"]),
        ({"q": "PACA", "layer": "note"}, ["kyraly"]),
        ({"q": '"zegen" OR *'}, []),
        ({"q": "zeg\0en"}, []),
    ],
)
def test_search_covers_the_collection(tale, letter, query, expected):
    tale.choose(tale.word("harom"), "könyörületet", suggest=False)
    tale.step("transcribe", word=seen(tale.word("Vala")), original="Uala")
    letter.step("flag", word=seen(letter.word("kyraly")), note="tintapáca")
    found = get(tale, "words", **query).json()
    assert [item["word"]["original"] for item in found["occurrences"]] == expected
    assert found["total"] == len(expected)


def test_search_goes_on_in_the_next_document_with_what_was_taught(tale, letter):
    tale.choose(tale.word("zegen"), "szögény", suggest=False)
    first = get(tale, "words", q="szögény", limit=3).json()
    last = first["occurrences"][-1]
    after = {"after": last["word"]["start"], "after_document": last["document"]}
    rest = get(tale, "words", q="szögény", **after).json()["occurrences"]
    assert (first["total"], first["unchecked"]) == (5, 4)
    assert [(item["document_name"], item["before"]) for item in rest] == [
        ("letter.txt", "az"),
        ("letter.txt", "az zegen azzon es az"),
    ]


def test_every_spelling_of_a_word_or_lemma_is_listed(server, tale, letter):
    Manuscript(server.client, "az kiraly\naz kiralynak\naz kiraly", collection=tale.collection)

    def listed(**query):
        spellings = get(tale, "spellings", **query).json()["spellings"]
        return [
            (each["spelling"], each["count"], [place["line_label"] for place in each["places"]])
            for each in spellings
        ]

    assert listed(q="Kiraly") == [("kiraly", 2, ["1", "3"]), ("kyraly", 1, ["1"])]
    assert ("kiralynak", 1, ["2"]) in listed(q="király", layer="lemma")
    assert letter.get("/spellings", q="király")["total"] == 1


def test_the_consistency_list_says_who_checked_what_and_where(tale, letter):
    tale.choose(tale.all("zegen")[0], "szegény", "A")
    tale.choose(tale.all("zegen")[2], "Szegény", "B")
    assert get(tale, "inconsistencies").json()["total"] == 0
    letter.choose(letter.word("zegen"), "szögény", "C")
    (entry,) = get(tale, "inconsistencies").json()["spellings"]
    assert [
        (each["form"], each["annotators"], [(p["document"], p["start"]) for p in each["places"]])
        for each in entry["readings"]
    ] == [
        ("szegény", ["A", "B"], [(tale.id, 9), (tale.id, TEXT.index("Zegen"))]),
        ("szögény", ["C"], [(letter.id, 3)]),
    ]


def test_the_counts_follow_any_steps(server, tale, letter):
    generator = random.Random(0)
    for _ in range(40):
        manuscript = generator.choice([tale, letter])
        action, fields = random_step(generator, manuscript.words(suggest=False) * 2)
        manuscript.send(action, **fields)
    words = tale.words() + letter.words()
    for spelling, count in Counter(word["spelling"] for word in words).items():
        assert get(tale, "words", spelling=spelling, limit=0).json()["total"] == count


def test_an_archive_becomes_documents_and_its_retry_adds_only_what_was_refused(server):
    files = {
        "1662/10.txt": TEXT,
        "1662/2.txt": LETTER,
        "1662/2.jpg": b"\xff\xd8\xff",
        "__MACOSX/._2.txt": b"\0",
        "both.csv": "one,two\nzegen,vala\nember,monda\n",
    }
    collection = new_collection(server.client)
    first = upload(server.client, collection, zipped(files), key="k")
    assert [(each["name"], each["number"], each["total"]) for each in first] == [
        ("1662/2.txt", 1, 3),
        ("1662/10.txt", 2, 3),
        ("both.csv", 3, 3),
    ]
    problem = first[2]["problem"]
    assert problem["code"] == "file.column"
    assert problem["parameters"]["columns"][1] == {
        "number": 2,
        "name": "",
        "sample": "two vala monda",
    }
    again = upload(server.client, collection, zipped(files), key="k", column="2")
    assert [each["document"]["id"] for each in again[:2]] == [
        e["document"]["id"] for e in first[:2]
    ]
    assert len(server.client.get("/v1/documents", params={"collection": collection}).json()) == 3


def test_an_upload_that_is_repeated_while_it_comes_in_is_stored_once(server):
    form = {"collection": new_collection(server.client), "key": "once"}
    with ThreadPoolExecutor() as pool:
        uploads = [pool.submit(Manuscript, server.client, TEXT * 50, **form) for _ in range(3)]
    assert len({upload.result().id for upload in uploads}) == 1


def test_an_image_is_told_that_it_needs_transcribing(server, tale):
    (outcome,) = upload(server.client, tale.collection, b"\x89PNG\r\n\x1a\n", "scan.png")
    assert outcome["problem"]["code"] == "file.image"


def test_a_collection_exports_as_an_archive_that_uploads_again(server, tale, letter):
    tale.choose(tale.word("harom"), "hárum")
    for manuscript in (tale, letter):
        server.client.patch(manuscript.path, json={"name": "../Jókai 1r/2v"}).raise_for_status()
    content = get(tale, "export", to="tei").content
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == [
        "-Jókai 1r-2v.xml",
        "-Jókai 1r-2v (2).xml",
    ]
    again = upload(server.client, new_collection(server.client), content)
    assert sorted(each["document"]["progress"]["checked"] for each in again) == [0, 1]


def test_a_collection_exports_as_pairs_and_as_a_model(tale, letter, tmp_path):
    url = f"/v1/collections/{tale.collection}/export?to=model"
    assert tale.client.get(url).json()["code"] == "export.empty"
    tale.choose(tale.word("harom"), "hárum")
    letter.choose(letter.word("zegen"), "szögény")
    pairs = get(tale, "export", to="pairs").content.decode("utf-8-sig").split()
    assert pairs == ["original", "normalized", "harom", "hárum", "zegen", "szögény"]
    zipfile.ZipFile(io.BytesIO(tale.client.get(url).content)).extractall(tmp_path)
    assert Normalizer(tmp_path / "Letters").normalize("harom zegen").text == "hárum szögény"


def test_reading_does_not_wait_for_a_writer(server, tale, letter):
    tale.choose(tale.word("zegen"), "szögény")
    with closing(sqlite3.connect(server.database)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        # A reader that waited would do so for 30 seconds.
        for path in ("pages/1", "words?q=zegen", "words?spelling=zegen", "queue"):
            reply = server.client.get(f"{letter.path}/{path}", timeout=20)
            assert "szögény" in reply.text or path == "words?q=zegen"

import copy
import csv
import io
import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest
from lxml import etree

from normalizer.formats import writers
from normalizer.formats.pairs import read_pairs
from normalizer.formats.source import Source
from normalizer.service.workbench.layout import MAX_PAGE_UNITS
from tests.formats.samples import COMPOSED
from tests.workbench.manuscript import TEXT, Manuscript, seen

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body><p>
<pb n="1r"/><lb n="1"/>Vala egy <hi>zegen</hi> ember <lb n="2"/>az va<lb n="3" break="no"/>roſban
<pb n="1v"/><lb n="1"/>harom leanÿa egfel</p></body></text></TEI>"""


def listed(server, **query):
    return [entry["id"] for entry in server.client.get("/v1/documents", params=query).json()]


def test_pages_and_lines_are_the_manuscripts(server):
    manuscript = Manuscript(server.client, TEI, "tale.xml")
    assert [page["label"] for page in manuscript.get("/pages")] == ["1r", "1v"]
    page = manuscript.get("/pages/1")
    lines = {word["spelling"]: page["lines"][word["line"]] for word in page["words"]}
    assert (lines["zegen"], lines["varoſban"]) == ("1", "2")


def test_a_files_own_regularizations_stay_until_an_annotator_changes_them(server):
    choices = "<choice><orig>zegen</orig><reg>szögény</reg></choice> <choice><orig>ember</orig>"
    tei = TEI.replace("<hi>zegen</hi> ember", f"{choices}<reg>embör</reg></choice>")
    manuscript = Manuscript(server.client, tei, "tale.xml")
    word = manuscript.word("zegen")
    assert (word["normalized"], word["status"]) == ("szögény", "automatic")

    manuscript.choose(word, "szögín")
    assert "szögín embör" in manuscript.export("text").text
    again = Manuscript(server.client, manuscript.export("tei").content, "tale.xml")
    assert [again.word(word)["normalized"] for word in ("zegen", "ember")] == ["szögín", "embör"]


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_long_line_or_token_list_is_cut_into_pages(server, separator):
    form = {"from": "text" if separator == " " else "tokens"}
    manuscript = Manuscript(server.client, separator.join(["vala", ","] * 400), **form)
    pages = [manuscript.get(f"/pages/{page['number']}") for page in manuscript.get("/pages")]
    assert sum(len(page["words"]) for page in pages) == 800
    assert all(4 * len(page["lines"]) < len(page["words"]) <= MAX_PAGE_UNITS for page in pages)


def test_a_word_joined_over_a_page_end_returns_to_its_page(server):
    manuscript = Manuscript(server.client, TEI, "tale.xml")
    left, right = manuscript.get("/pages/1")["words"][-1], manuscript.word("harom")
    joined = manuscript.step("join", words=[seen(left), seen(right)])["page"]["words"][-1]
    assert [page["progress"]["words"] for page in manuscript.get("/pages")] == [6, 2]
    manuscript.step("split", word=seen(joined), at=len(left["original"]))
    assert manuscript.word("harom")["page"] == 2


@pytest.mark.parametrize(("content", "name"), [(b" \n", "empty.txt"), (b"<TEI><a>", "cut.xml")])
def test_an_unusable_file_is_named_and_leaves_no_document(server, content, name):
    before = listed(server)
    reply = server.client.post("/v1/documents", files={"file": (name, content)})
    assert reply.status_code == 422
    assert name in reply.json()["detail"]
    assert listed(server) == before


def test_deleting_can_be_undone(server, tale):
    tale.choose(tale.word("harom"), "hárum")
    server.client.delete(tale.path).raise_for_status()
    assert tale.id not in listed(server)
    assert tale.id in listed(server, deleted=True)
    assert server.client.get(f"{tale.path}/pages/1").status_code == 404

    restored = server.client.patch(tale.path, json={"deleted": False, "name": "Mese"}).json()
    assert restored["name"] == "Mese"
    assert tale.word("harom")["normalized"] == "hárum"


def test_each_annotator_has_a_position(server, tale):
    server.client.put(f"{tale.path}/position", json={"annotator": "A", "start": 9})
    assert [tale.get("/position", annotator=name)["start"] for name in "AB"] == [9, 0]


def test_deleted_brackets_stay_deleted(server):
    manuscript = Manuscript(server.client, f"vala [{'ember, ' * 3}ember] monda", brackets="deleted")
    manuscript.choose(manuscript.word("vala"), "vala")
    assert "ember" not in manuscript.export("text").text


VERSES = "".join(f"Mt\t{n // 2}\t{n}\t{line}\n" for n, line in enumerate(TEXT.splitlines(), 2))


@pytest.fixture(
    params=[(TEXT, "tale.txt"), (TEI, "tale.xml"), (VERSES, "tale.tsv")],
    ids=["text", "tei", "verses"],
)
def annotated(server, request):
    manuscript = Manuscript(server.client, *request.param)
    manuscript.choose(manuscript.word("zegen"), "szögény", "=Anna")
    manuscript.step("join", words=[seen(manuscript.word(word)) for word in ("harom", "leanÿa")])
    manuscript.choose(manuscript.word("harom leanÿa"), "háromleánya", "B")
    manuscript.step("split", word=seen(manuscript.word("egfel")), at=2)
    manuscript.step("transcribe", word=seen(manuscript.word("eg")), original="egÿ")
    manuscript.choose(manuscript.word("egÿ"), "egy", "B")
    manuscript.step("flag", word=seen(manuscript.word("ember")), note="a blot")
    manuscript.step("flag", word=seen(manuscript.word("Vala")), note="")
    return manuscript


def test_every_format_has_the_decisions(annotated):
    for name in COMPOSED:
        reply = annotated.export(name)
        assert reply.headers["content-disposition"].startswith("attachment")
        if name != "xlsx":
            assert "szögény" in reply.text and "háromleánya" in reply.text, name
        if name not in ("xlsx", "text"):
            assert "Anna" in reply.text, name
    etree.fromstring(annotated.export("tei").content)

    rows = csv.reader(io.StringIO(annotated.export("csv").content.decode("utf-8-sig")))
    by_original = {row[1]: row for row in reversed(list(rows))}
    assert {"egy", "eg", "B"} <= set(by_original["egÿ"])
    assert {"suggested", "a blot"} <= set(by_original["ember"])
    units = [json.loads(line) for line in annotated.export("jsonl").text.splitlines()]
    assert all(unit["candidates"][0]["form"] == unit["normalized"] for unit in units)


@pytest.mark.parametrize("format", ["tsv", "xlsx", "tei", "conllu"])
def test_an_export_uploads_again_with_its_work(server, annotated, format):
    def work(manuscript):
        fields = ("spelling", "normalized", "status", "annotator", "note", "source")
        pages = [manuscript.get(f"/pages/{page['number']}") for page in manuscript.get("/pages")]
        return [
            [page["label"], page["lines"][word["line"]], *(word[field] for field in fields)]
            for page in pages
            for word in page["words"]
        ]

    annotated.step("accept", "C", confidence=0.99)
    name = "again" + writers.extension(format)
    again = Manuscript(server.client, annotated.export(format).content, name)
    assert work(again) == work(annotated)
    again.choose(again.word("egÿ"), "egyy", "D")
    third = Manuscript(server.client, again.export(format).content, name)
    assert work(third) == work(again)


def test_a_form_typed_into_an_export_is_never_replaced_by_a_guess(server, tale):
    table = tale.export("tsv").text.replace("\tharom\thárom\t", "\tharom\thármacska\t")
    word = Manuscript(server.client, table, "tale.tsv").word("harom")
    assert (word["normalized"], word["status"]) == ("hármacska", "automatic")


def test_brackets_have_a_meaning_each_and_notes_are_kept(server):
    text = TEI.replace("egfel", "v[a]la &lt;rossz&gt; <del>ez</del>")
    manuscript = Manuscript(server.client, text, "a.xml", brackets="[]=restored,<>=deleted")
    assert manuscript.export("text").text.split()[-1] == "vala"
    assert manuscript.get()["notes"] == ["set aside: struck-out text (1 word, 2 characters)"]


def test_the_markup_survives_a_reader_that_has_changed(server):
    manuscript = Manuscript(server.client, TEI, "tale.xml")
    manuscript.choose(manuscript.word("harom"), "hárum")
    longer = TEI.replace("Vala egy", "Vala <hi>most</hi> egy").encode()
    with closing(sqlite3.connect(server.database)) as connection, connection:
        update = "UPDATE sources SET content = ? WHERE document = ?"
        connection.execute(update, (longer, manuscript.id))
    root = etree.fromstring(manuscript.export("tei").content)
    assert root.findtext(".//{*}hi") == "most"
    assert root.find(".//{*}choice[{*}orig='harom']").findtext("{*}reg") == "hárum"


def test_the_checked_pairs_are_input_for_training(annotated, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_bytes(annotated.export("pairs").content)
    pairs = [pair for pair in read_pairs(Source.from_path(path)) if pair]
    assert pairs == [("zegen", "szögény"), ("harom leanÿa", "háromleánya"), ("egÿ", "egy")]


def test_export_survives_a_reader_that_has_changed(server, tale):
    tale.choose(tale.word("Vala"), "Volt")
    expected = tale.export("text").text.strip()
    with closing(sqlite3.connect(server.database)) as connection, connection:
        connection.execute("UPDATE sources SET content = ? WHERE document = ?", (b"x", tale.id))
    assert tale.export("text").text.strip() == expected


def test_the_parts_of_a_split_word_stay_apart(annotated):
    assert "egy fel" in annotated.export("text").text.replace("fél", "fel")
    assert "egy fel" in annotated.export("conllu").text.replace("fél", "fel")
    root = etree.fromstring(annotated.export("tei").content)
    readings = {"reg": ("orig", "corr"), "orig": ("reg", "corr")}
    for kept, expected in (("reg", "egy fel"), ("orig", "egfel")):
        layer = copy.deepcopy(root)
        etree.strip_elements(layer, *(f"{{*}}{name}" for name in readings[kept]), with_tail=False)
        assert expected in "".join(layer.itertext()).replace("fél", "fel")


@pytest.mark.parametrize("name", ["Jókai 1r/2v", "Jókai 1. rész"])
def test_an_export_bears_the_documents_name(server, tale, name):
    again = Manuscript(server.client, tale.export("tei").content, "tale.xml")
    for manuscript, format in ((tale, "tei"), (tale, "html"), (tale, "vertical"), (again, "tei")):
        server.client.patch(manuscript.path, json={"name": name}).raise_for_status()
        reply = manuscript.export(format)
        file = name.replace("/", "-") + writers.extension(format)
        assert unquote(reply.headers["content-disposition"]).endswith(f"''{file}")
        assert name in reply.text and not re.search(r"\btale\b", reply.text)

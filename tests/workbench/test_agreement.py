"""Every view of a word, and the export, give it the same suggestion and the same tags."""

import json

import conllu
import pytest

from tests.workbench.manuscript import TEXT, Manuscript

MODERN = "A kertész reggel kiment a kertbe, és megöntözte a virágokat.\n"


@pytest.fixture(scope="module")
def mixed(server):
    return Manuscript(server.client, (TEXT * 8 + MODERN * 20) * 2)


def shown(word):
    return word["normalized"], [(c["form"], c["probability"]) for c in word["candidates"]]


def test_the_export_is_what_the_pages_show(mixed):
    assert mixed.get()["pages"] > 2
    reply = mixed.client.get(f"{mixed.path}/export", params={"to": "jsonl", "tags": True})
    exported = [json.loads(line) for line in reply.text.splitlines()]
    on_screen = mixed.words()
    assert [(shown(u), u["words"]) for u in exported] == [(shown(w), w["words"]) for w in on_screen]


def test_a_word_out_of_its_page_is_what_its_page_shows(mixed):
    on_screen = {word["start"]: word for word in mixed.words()}
    found = [item["word"] for item in mixed.get("/words", spelling="az")["occurrences"]]
    found += [item["word"] for item in mixed.get("/queue")]
    assert len(found) > 30
    assert [shown(word) for word in found] == [shown(on_screen[word["start"]]) for word in found]
    for start in list(on_screen)[::23]:
        explained = mixed.get(f"/words/{start}")
        assert shown(explained) == shown(on_screen[start])
        assert explained["words"] == on_screen[start]["words"]


def test_a_typed_form_is_tagged_on_screen_and_in_the_export(tale):
    saved = tale.choose(tale.word("harom"), "lovakat")
    (word,) = (word for word in saved["page"]["words"] if word["original"] == "harom")
    assert [(each["lemma"], each["feats"]) for each in word["words"]] == [
        ("ló", "Case=Acc|Number=Plur")
    ]
    (token,) = conllu.parse(tale.export("conllu").text)[0].filter(form="harom")
    assert token["lemma"] == "ló"
    assert "lemma" not in tale.export("tsv").text


def test_the_tags_of_an_exported_guess_follow_its_correction(server, tale):
    again = Manuscript(server.client, tale.export("conllu").content, "tale.conllu")
    again.choose(again.word("harom"), "lovakat")
    (token,) = conllu.parse(again.export("conllu").text)[0].filter(form="harom")
    assert (token["lemma"], token["misc"]["Norm"]) == ("ló", "lovakat")


def test_a_corrected_sign_is_suggested_for_its_other_occurrences(server):
    text = Manuscript(server.client, "vyz + kenyer + bor")
    text.choose(text.word("+"), "meg")
    assert [word["normalized"] for word in text.all("+")] == ["meg", "meg"]
    text.step("undo")
    assert [word["normalized"] for word in text.all("+")] == ["+", "+"]


def test_a_name_that_tei_marks_stays_when_its_page_is_rescored(server):
    body = "<text><body><p>es monda az <persName>pontyi</persName> vramnak</p></body></text>"
    text = Manuscript(
        server.client, f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{body}</TEI>', "a.xml"
    )
    assert text.word("pontyi")["normalized"] == "pontyi"

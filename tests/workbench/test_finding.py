import pytest

from tests.workbench.manuscript import TEXT, Manuscript, seen


def found(manuscript, **query):
    return [item["word"]["original"] for item in manuscript.get("/words", **query)["occurrences"]]


def test_the_concordance_has_every_occurrence_in_context(tale):
    reply = tale.get("/words", spelling="ZEGEN", limit=2)
    assert (reply["total"], reply["unchecked"]) == (3, 3)
    first, second = reply["occurrences"]
    assert first["before"] == "Vala egy"
    assert first["after"].startswith("ember az varoſban, kÿnek")
    assert (first["line_label"], second["line_label"]) == ("1", "3")
    assert found(tale, spelling="zegen", after=second["word"]["start"]) == ["Zegen"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"q": "VAROS", "layer": "original"}, ["varoſban"]),
        ({"q": "ſ"}, ["varoſban"]),
        ({"q": "leany\u0308a"}, ["leanÿa"]),
        ({"q": "harom leanya"}, ["harom"]),
        ({"q": "hűs"}, ["harom"]),
        ({"q": "hus", "layer": "normalized"}, ["harom"]),
        ({"q": "hűs", "layer": "original"}, []),
        ({"q": "%"}, []),
        ({"state": "edited"}, ["harom"]),
        ({"state": "flagged"}, ["monda"]),
        ({"state": "flagged", "q": "harom"}, []),
    ],
)
def test_search(tale, query, expected):
    tale.choose(tale.word("harom"), "hűs")
    tale.step("flag", word=seen(tale.word("monda")), note="tense?")
    assert found(tale, **query) == expected


def test_search_sees_what_was_taught_on_pages_never_opened(server):
    long = Manuscript(server.client, TEXT * 100)
    assert long.get()["pages"] > 8
    word = next(word for word in long.get("/pages/1")["words"] if word["original"] == "harom")
    long.choose(word, "hárum")
    assert long.get("/words", q="hárum", layer="normalized")["total"] == 100


def test_search_follows_a_change_of_mind_and_its_undoing(server):
    manuscript = Manuscript(server.client, "zegen , " * 30 + "\fzegen")

    def on_the_unopened_page(form):
        matches = manuscript.get("/words", q=form, layer="normalized")["occurrences"]
        return any(item["word"]["page"] == 2 for item in matches)

    first, *others = manuscript.get("/pages/1")["words"][::2]
    manuscript.choose(first, "szögény")
    assert on_the_unopened_page("szögény")
    manuscript.step("choose", words=[seen(word) | {"form": "szegíny"} for word in others])
    assert on_the_unopened_page("szegíny")
    manuscript.step("undo")
    assert on_the_unopened_page("szögény")


def test_the_queue_puts_a_repeated_doubt_first_until_it_is_checked(server):
    manuscript = Manuscript(server.client, TEXT + "az zwqhkewx vala.\n" * 30)
    queue = manuscript.get("/queue")
    gains = [item["gain"] for item in queue]
    assert gains == sorted(gains, reverse=True)
    assert len({item["word"]["spelling"] for item in queue}) == len(queue)
    assert (queue[0]["word"]["original"], queue[0]["unchecked"]) == ("zwqhkewx", 30)
    assert gains[0] > 1

    manuscript.choose(queue[0]["word"], "szükség")
    again = [item for item in manuscript.get("/queue") if item["word"]["original"] == "zwqhkewx"]
    assert all(item["gain"] <= 1 for item in again)


def test_a_word_is_explained_by_rules_that_spell_it(tale):
    word = tale.get(f"/words/{tale.word('zegen')['start']}")
    for candidate in word["candidates"]:
        assert "".join(rule["original"] for rule in candidate["rules"]).strip("^$") == "zegen"

import random
import sqlite3
from contextlib import closing

import pytest

from tests.workbench.manuscript import TEXT, Manuscript, seen


def decisions(manuscript):
    """What annotators have made of the words, without the machine's suggestions."""
    fields = ("start", "end", "page", "line", "gap", "original", "source", "status", "note")
    return [
        (*(word[name] for name in fields), word["status"] != "suggested" and word["normalized"])
        for word in manuscript.words(suggest=False)
    ]


def test_a_choice_is_recorded_with_its_annotator(tale):
    first, second = tale.word("harom"), tale.word("leanÿa")
    tale.choose(first, first["normalized"], "A")
    reply = tale.choose(second, "leánykája", "B")

    assert [tale.word("harom")[name] for name in ("status", "annotator")] == ["confirmed", "A"]
    assert [tale.word("leanÿa")[name] for name in ("status", "annotator")] == ["edited", "B"]
    assert reply["document"]["progress"]["checked"] == 2
    newest, oldest = tale.get("/steps")
    assert (newest["annotator"], oldest["annotator"]) == ("B", "A")
    (change,) = tale.get(f"/steps/{newest['id']}")
    assert change["before"][0]["normalized"] == second["normalized"]
    assert change["after"][0]["normalized"] == "leánykája"


def test_a_repeated_request_is_taken_once(tale):
    word = tale.word("harom")
    first = tale.choose(word, "három", key="once")
    assert tale.choose(word, "három", key="once")["step"] == first["step"]
    assert len(tale.get("/steps")) == 1
    assert tale.word("harom")["revision"] == "once"


def test_a_choice_teaches_its_collection_only_and_undo_unlearns_it(server, tale):
    other = Manuscript(server.client)
    before = tale.all("zegen")
    page = tale.choose(before[0], "szögény")["page"]

    taught = [word["normalized"] for word in page["words"] if word["spelling"] == "zegen"]
    assert taught == ["szögény", "szögény", "Szögény"]
    assert other.all("zegen") == before

    tale.step("undo")
    after = tale.all("zegen")
    assert [word["normalized"] for word in after] == [word["normalized"] for word in before]
    assert [word["confidence"] for word in after] == pytest.approx(
        [word["confidence"] for word in before], abs=0.002
    )


def test_the_machine_leaves_a_checked_word_alone(tale):
    first, *others = tale.all("zegen")
    tale.choose(first, "szögény")
    for word in others:
        tale.choose(word, "szegény")
    tale.client.post(f"{tale.path}/refresh").raise_for_status()
    tale.step("accept", confidence=0.0)
    assert (tale.word("zegen")["normalized"], tale.word("zegen")["status"]) == ("szögény", "edited")


def test_a_conflict_saves_nothing_and_shows_the_other_decision(tale):
    contested, free = tale.word("harom"), tale.word("leanÿa")
    tale.choose(contested, "három", "A")

    choices = [seen(word) | {"form": "x"} for word in (free, contested)]
    refused = tale.send("choose", "B", words=choices)

    assert refused.status_code == 409
    (conflict,) = refused.json()["conflicts"]
    assert (conflict["annotator"], conflict["word"]["normalized"]) == ("A", "három")
    assert tale.word("leanÿa")["status"] == "suggested"
    tale.choose(conflict["word"], "hárm", "B")
    assert tale.word("harom")["normalized"] == "hárm"


def test_choosing_a_word_that_was_joined_meanwhile_conflicts(tale):
    left, right = tale.word("harom"), tale.word("leanÿa")
    tale.step("join", words=[seen(left), seen(right)])
    refused = tale.send("choose", "B", words=[seen(right) | {"form": "leánya"}])
    assert refused.status_code == 409
    assert refused.json()["conflicts"][0]["word"]["original"] == "harom leanÿa"


def test_undo_is_personal_and_spares_later_work_of_others(tale):
    tale.step("apply", "A", word=seen(tale.word("zegen")), form="szögény")
    tale.choose(tale.all("zegen")[1], "szegény", "B")

    assert tale.step("undo", "A")["skipped"] == 1
    assert [word["annotator"] for word in tale.all("zegen")] == [None, "B", None]
    assert tale.step("undo", "A")["step"] is None


def test_apply_fits_capitals_and_spares_checked_words(tale):
    first, second, _ = tale.all("zegen")
    tale.choose(second, "szegény", "B")
    assert tale.step("apply", word=seen(first), form="szögény")["step"]["words"] == 2
    assert [word["normalized"] for word in tale.all("zegen")] == ["szögény", "szegény", "Szögény"]


def test_apply_to_ticked_words_from_a_capital(tale):
    first, _, capital = tale.all("zegen")
    tale.step("apply", word=seen(capital), form="Szögény", words=[seen(first)])
    words = tale.all("zegen")
    assert [word["status"] for word in words] == ["edited", "suggested", "edited"]
    assert (words[0]["normalized"], words[2]["normalized"]) == ("szögény", "Szögény")


def test_accepted_words_are_automatic_and_teach_nothing(tale):
    tale.step("flag", word=seen(tale.word("harom")), note="")
    words = [word for word in tale.words() if word["kind"] == "word" and word["note"] is None]
    threshold = sorted(word["confidence"] for word in words)[len(words) // 2]
    expected = {word["start"] for word in words if word["confidence"] >= threshold}
    assert tale.get("/words", acceptable_at=threshold)["total"] == len(expected)

    progress = tale.step("accept", confidence=threshold)["document"]["progress"]

    assert {word["start"] for word in tale.words() if word["status"] == "automatic"} == expected
    assert (progress["automatic"], progress["checked"]) == (len(expected), 0)
    assert "ember" not in tale.export("pairs").text


def test_join_over_a_line_end_and_split_again(tale):
    before = decisions(tale)
    left, right = tale.word(","), tale.word("kÿnek")
    tale.step("join", words=[seen(left), seen(right)])
    joined = tale.word(",\nkÿnek")
    assert joined["candidates"]
    tale.step("split", word=seen(joined), at=1)
    assert decisions(tale) == before
    assert tale.word(",")["kind"] == "punctuation"


def test_a_corrected_transcription_keeps_the_old_one_and_can_be_split(tale):
    tale.step("transcribe", word=seen(tale.word("egfel")), original="eggÿfel")
    assert tale.word("eggÿfel")["source"] == "egfel"
    tale.step("split", word=seen(tale.word("eggÿfel")), at=4)
    assert (tale.word("eggÿ")["source"], tale.word("fel")["source"]) == ("eg", None)


@pytest.mark.parametrize(
    ("action", "fields", "status", "cause"),
    [
        ("split", {"word": {"start": 0, "revision": ""}, "at": 0}, 422, "between letters"),
        ("split", {"word": {"start": 0, "revision": ""}, "at": 99}, 422, "between letters"),
        ("join", {"words": [{"start": s, "revision": ""} for s in (0, 9)]}, 422, "neighbouring"),
        ("join", {"words": [{"start": 0, "revision": ""}] * 2}, 422, "twice"),
        ("flag", {"word": {"start": 1, "revision": ""}, "note": ""}, 404, "No word"),
        ("transcribe", {"word": {"start": 0, "revision": ""}, "original": " "}, 422, "blank"),
        ("choose", {"words": [{"start": 0, "revision": "", "form": "a\0"}]}, 422, "form"),
        ("undo", {"step": "unknown"}, 409, "stack"),
    ],
)
def test_a_bad_step_is_refused_with_its_cause(tale, action, fields, status, cause):
    reply = tale.send(action, **fields)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]
    assert tale.get("/steps") == []


def random_step(generator, words):
    index = generator.randrange(len(words) - 1)
    word = words[index]
    return generator.choice(
        [
            (
                "choose",
                {"words": [seen(word) | {"form": generator.choice(["egy", "két szó", ""])}]},
            ),
            ("apply", {"word": seen(word), "form": "mind"}),
            ("join", {"words": [seen(word), seen(words[index + 1])]}),
            ("split", {"word": seen(word), "at": generator.randint(1, len(word["original"]))}),
            ("flag", {"word": seen(word), "note": generator.choice(["?", None])}),
            ("transcribe", {"word": seen(word), "original": generator.choice(["ſo̗t", "a b"])}),
            ("accept", {"confidence": 0.99}),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_any_steps_keep_the_text_and_can_be_undone_and_redone(tale, seed):
    generator = random.Random(seed)
    states = [decisions(tale)]
    while len(states) < 20:
        action, fields = random_step(generator, tale.words(suggest=False))
        reply = tale.send(action, **fields)
        assert reply.status_code == 200 or action == "split", reply.text
        if reply.is_success and reply.json()["step"]["words"]:
            states.append(decisions(tale))
        words = tale.words(suggest=False)
        assert "".join(w["gap"] + (w["source"] or w["original"]) for w in words) == TEXT.rstrip()
        assert all(TEXT[w["start"] : w["end"]] == (w["source"] or w["original"]) for w in words)

    for action, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            assert tale.step(action)["skipped"] == 0
            assert decisions(tale) == state
        assert tale.step(action)["step"] is None


@pytest.mark.parametrize(
    "statement",
    ["DELETE FROM steps", "UPDATE steps SET annotator = ''", "UPDATE changes SET after = ''"],
)
def test_the_history_cannot_be_rewritten(server, tale, statement):
    tale.choose(tale.word("harom"), "három")
    with (
        closing(sqlite3.connect(server.database)) as connection,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        connection.execute(statement)


def in_state(word):
    form = word["normalized"] if word["status"] in ("confirmed", "edited") else None
    fields = {name: word[name] for name in ("end", "original", "note")}
    return seen(word) | {"state": fields | {"form": form}}


@pytest.mark.parametrize(
    ("theirs", "mine", "status"),
    [
        (["flag"], "choose", 200),
        (["choose"], "flag", 200),
        (["choose", "undo"], "choose", 200),
        (["accept"], "choose", 200),
        (["choose"], "choose", 409),
        (["flag"], "flag", 409),
        (["transcribe"], "choose", 409),
        (["choose"], "transcribe", 409),
    ],
)
def test_given_its_state_a_step_conflicts_only_with_what_it_overrules(tale, theirs, mine, status):
    word = in_state(tale.word("harom"))

    def fields(action, text):
        return {
            "choose": {"words": [word | {"form": text}]},
            "flag": {"word": word, "note": text},
            "transcribe": {"word": word, "original": text},
            "accept": {"confidence": 0.0},
        }.get(action, {})

    for action in theirs:
        tale.step(action, "B", **fields(action, "egy"))
    assert tale.send(mine, **fields(mine, "két")).status_code == status


def test_a_recut_takes_a_word_out_of_a_join_or_puts_a_split_together(tale):
    before, middle = decisions(tale), tale.word("harom")
    tale.step("join", words=[seen(tale.word(word)) for word in ("kÿnek", "harom", "leanÿa")])
    span = {"start": middle["start"], "end": middle["end"]}
    tale.step("recut", **span)
    assert decisions(tale) == before
    tale.step("split", word=seen(tale.word("harom")), at=2)
    tale.step("recut", **span)
    assert decisions(tale) == before
    assert tale.step("recut", **span)["step"] is None


def test_a_corrected_transcription_unchecks_its_word_and_the_history_shows_it(tale):
    tale.choose(tale.word("harom"), "három")
    tale.step("transcribe", word=seen(tale.word("harom")), original="barom")
    assert [tale.word("barom")[name] for name in ("status", "normalized")] == ["suggested", "barom"]
    assert "három" not in tale.export("pairs").text
    step = tale.get("/steps")[0]
    assert [step[side][0]["original"] for side in ("before", "after")] == ["harom", "barom"]


@pytest.mark.parametrize("text", ["monda Assisirol es assisirol", "Assisirol zola. es assisirol"])
def test_a_typed_name_keeps_its_capital_where_the_scribe_gave_it_none(server, text):
    manuscript = Manuscript(server.client, text)
    manuscript.step("apply", word=seen(manuscript.word("Assisirol")), form="Assisiről")
    assert [word["normalized"] for word in manuscript.all("assisirol")] == ["Assisiről"] * 2


def test_a_step_of_many_thousand_words_is_taken_and_undone_whole(server):
    manuscript = Manuscript(server.client, "az ember monda\n" * 4000)
    accepted = manuscript.step("accept", confidence=0.0, suggest=False)
    assert accepted["document"]["progress"]["automatic"] == accepted["step"]["words"] == 12_000
    assert len(manuscript.get(f"/steps/{accepted['step']['id']}")) == 12_000
    undone = manuscript.step("undo", suggest=False)
    assert (undone["step"]["words"], undone["document"]["progress"]["automatic"]) == (12_000, 0)

"""The HTTP API gives the Python API's answers, and names what is wrong with a bad request."""

import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from normalizer.service import limits

TEXT = "Vylag uilaga, meg zocot\nzerzete zerent ⁊ ygen."
JSON = {"Content-Type": "application/json"}


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"n": 2, "explain": True},
        {"case": "names", "ranking": "channel"},
        {"morphology": "off", "brackets": "deleted"},
        {"filter_unknown": True},
    ],
)
def test_answers_equal_the_python_api(server, nz, options):
    tokens = ["zerzete", "zer[e]nt", "", "meg zocot", "."]
    post = server.client.post
    assert post("/v1/normalize", json={"text": TEXT, **options}).json() == as_json(
        nz.normalize(TEXT, **options)
    )
    assert post("/v1/normalize", json={"tokens": tokens, **options}).json() == as_json(
        nz.normalize_tokens(tokens, **options)
    )
    assert server.client.get("/v1/suggest", params={"word": "Vylag", **options}).json() == {
        "word": "Vylag",
        "candidates": as_json(nz.suggest("Vylag", **options)),
        "signature": nz.signature(**options),
    }


def test_concurrent_words_each_get_their_own_answer(server, nz):
    stems, endings = ["zerzet", "vylag", "lelk", "zent"], ["", "e", "nek", "ewk", "thwl"]
    questions = [(stem + ending, n) for stem in stems for ending in endings for n in (1, 4)] * 3

    def ask(question):
        word, n = question
        return server.client.get("/v1/suggest", params={"word": word, "n": n}).json()["candidates"]

    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(ask, questions))
    assert answers == [as_json(nz.suggest(word, n=n)) for word, n in questions]


def test_corrections_hold_for_their_request_only(server):
    def normalized(**fields):
        return server.client.post("/v1/normalize", json={"text": "fwl", **fields}).json()["text"]

    before = normalized()
    assert normalized(corrections=[{"original": "fwl", "normalized": "fűl"}]) == "fűl" != before
    assert normalized() == before


def test_health_gives_the_signature(server, nz):
    assert server.client.get("/healthz").json() == {"status": "ok", "signature": nz.signature()}


@pytest.mark.parametrize(
    "text", ["", " \n", "a\0b", "\0", "e" + "\u0301" * 5000, "z" * 100_000, "𝔷erent 😀 zerent"]
)
def test_odd_text_keeps_exact_offsets(server, text):
    response = server.client.post("/v1/normalize", json={"text": text})
    assert response.status_code == 200
    units = response.json()["units"]
    assert all(text[unit["start"] : unit["end"]] == unit["original"] for unit in units)
    assert "".join("".join(unit["original"] for unit in units).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{}", 422, '"text" or "tokens"'),
        ('{"text": "a", "tokens": ["a"]}', 422, "not both"),
        ('{"text": 1}', 422, "text"),
        ('{"text": "a", "n": 0}', 422, "body.n"),
        ('{"text": "a", "n": 100000000000000000000}', 422, "100"),
        ('{"text": "a", "n": NaN}', 422, "body.n"),
        ('{"text": "a", "case": "upper"}', 422, "names"),
        ('{"text": "a", "morfology": "off"}', 422, "morfology"),
        ('{"text": "a", "morphology": "off", "filter_unknown": true}', 422, "needs morphology"),
        (r'{"text": "a\ud800"}', 422, "unicode"),
        (r'{"tokens": ["a\ud800"]}', 422, "unicode"),
        (r'{"text": "a", "\ud800": 1}', 422, "unicode"),
        ('{"text": ', 422, "JSON"),
        pytest.param("[" * 100_000, 400, "nested", id="deep"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
    ],
)
def test_bad_bodies_name_their_cause(server, body, status, cause):
    response = server.client.post("/v1/normalize", content=body, headers=JSON)
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [{"tokens": [1] * 10_000}, dict.fromkeys(map(str, range(10_000)))],
    ids=["items", "keys"],
)
def test_a_flood_of_mistakes_is_reported_as_one(server, body):
    response = server.client.post("/v1/normalize", json=body)
    assert response.status_code == 422
    assert response.json()["detail"].count("body") == 1


def test_a_body_that_is_not_declared_as_json_says_so(server):
    response = server.client.post("/v1/normalize", data={"text": "ygen"})
    assert response.status_code == 415
    assert "application/json" in response.json()["detail"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "query.word"),
        ("word=", "query.word"),
        ("word=%20", "blank"),
        ("word=a&n=101", "100"),
        ("word=a&morfology=off", "morfology"),
        ("word=k%E9z", "UTF-8"),
        ("word=%ED%A0%80", "UTF-8"),
    ],
)
def test_bad_queries_name_their_cause(server, query, cause):
    response = server.client.get(f"/v1/suggest?{query}")
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        {"text": "a" * (limits.MAX_TEXT_LENGTH + 1)},
        {"tokens": ["a"] * (limits.MAX_TEXT_LENGTH // 2 + 1)},
        {"text": "a" * (limits.MAX_TEXT_LENGTH_TIMES_N // 100 + 1), "n": 100},
    ],
)
def test_long_texts_are_sent_to_jobs(server, body):
    response = server.client.post("/v1/normalize", json=body)
    assert response.status_code == 413
    assert "/v1/jobs" in response.json()["detail"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(server, chunked):
    chunks = [b" " * 2**20] * (limits.MAX_BODY_BYTES // 2**20 + 1)
    content = iter(chunks) if chunked else b"".join(chunks)
    response = server.client.post("/v1/normalize", content=content, headers=JSON)
    assert response.status_code == 413
    assert f"{limits.MAX_BODY_BYTES // 2**20} MiB" in response.json()["detail"]


@pytest.mark.parametrize(
    ("kind", "encoding"),
    [("text/plain", "utf-8"), ("Text/Plain; charset=iso-8859-2", "iso-8859-2")],
)
def test_plain_text_is_answered_as_the_same_text_in_json(server, kind, encoding):
    text, headers = "zerzete zerent, tűz", {"Content-Type": kind}
    reply = server.client.post("/v1/normalize?n=2", content=text.encode(encoding), headers=headers)
    assert reply.json() == server.client.post("/v1/normalize", json={"text": text, "n": 2}).json()
    damaged = server.client.post(
        "/v1/normalize", content=b"\xff", headers={"Content-Type": "text/plain"}
    )
    assert damaged.status_code == 400


def test_an_answer_too_large_to_keep_in_memory_is_the_python_result(server, nz):
    text = "zerzete zerent, " * 14_000
    reply = server.client.post("/v1/normalize", json={"text": text, "n": 2})
    assert reply.content == msgspec.json.encode(nz.normalize(text, n=2))

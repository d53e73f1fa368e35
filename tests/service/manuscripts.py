"""Composed manuscripts, and the client's side of a job."""

import random
import time

PAGE = "Vylag uilaga, meg zocot zer-\nzete zerent.\n\nEs monda az zent ember: ygen.\n"

_STEMS = ["zerzet", "vylag", "lelk", "zent", "ember", "wdw", "kyral", "yst", "bezed", "zerelm"]
_ENDINGS = ["", "e", "nek", "ewk", "thwl", "ben", "eth", "evel", "ekre", "edet", "ewnk", "ert"]


def long_text(characters: int) -> str:
    chance = random.Random(0)
    words = (
        chance.choice(_STEMS) + chance.choice(_ENDINGS) + chance.choice("       \n")
        for _ in range(characters // 5)
    )
    return "".join(words)[:characters]


def upload(client, content, name="codex.txt", **fields):
    return client.post("/v1/jobs", files={"file": (name, content)}, data=fields)


def wait_for(client, id, reached=lambda job: job["state"] not in ("queued", "running")):
    deadline = time.monotonic() + 300
    while not reached(job := client.get(f"/v1/jobs/{id}").json()):
        assert job["state"] in ("queued", "running") and time.monotonic() < deadline, job
        time.sleep(0.02)
    return job


def result(client, id, to="text"):
    response = client.get(f"/v1/jobs/{id}/result", params={"to": to})
    assert response.status_code == 200, response.text
    return response


def add_document(client, text):
    """A workbench document's address."""
    response = client.post("/v1/documents", files={"file": ("codex.txt", text.encode())})
    assert response.status_code == 201, response.text
    return f"/v1/documents/{response.json()['id']}"


def words_of(client, document):
    pages = client.get(f"{document}/pages").json()
    return [
        word
        for page in pages
        for word in client.get(f"{document}/pages/{page['number']}?suggest=false").json()["words"]
        if word["kind"] == "word"
    ]


def choose(client, document, word, form):
    choice = {"start": word["start"], "revision": word["revision"], "form": form}
    step = {"action": "choose", "annotator": "annotator", "words": [choice]}
    return client.post(f"{document}/steps", json=step)

"""One uploaded document, as a client of the API sees it."""

from typing import Any

import httpx

TEXT = """\
Vala egy zegen ember az varoſban,
kÿnek harom leanÿa vala.
Es az zegen ember monda nekÿk:
Zegen vagyok es nincz egfel kenÿerem.
"""

Json = dict[str, Any]


def seen(word: Json) -> Json:
    return {"start": word["start"], "revision": word["revision"]}


def new_collection(client: httpx.Client, name: str = "Letters") -> int:
    return client.post("/v1/collections", json={"name": name}).raise_for_status().json()["id"]


class Manuscript:
    def __init__(
        self, client: httpx.Client, content: str | bytes = TEXT, name: str = "tale.txt", **form: Any
    ) -> None:
        """Unless given a `collection`, it gets its own, so that no test teaches another's."""
        self.client = client
        self.collection = form["collection"] = form.get("collection") or new_collection(client)
        data = content.encode() if isinstance(content, str) else content
        reply = client.post("/v1/documents", files={"file": (name, data)}, data=form)
        assert reply.status_code == 201, reply.text
        self.id = reply.json()["id"]
        self.path = f"/v1/documents/{self.id}"

    def get(self, path: str = "", **query: Any) -> Any:
        return self.client.get(self.path + path, params=query).raise_for_status().json()

    def words(self, *, suggest: bool = True) -> list[Json]:
        pages = [
            self.get(f"/pages/{page['number']}", suggest=suggest) for page in self.get("/pages")
        ]
        return [word for page in pages for word in page["words"]]

    def all(self, original: str) -> list[Json]:
        return [word for word in self.words() if word["original"].lower() == original.lower()]

    def word(self, original: str) -> Json:
        return self.all(original)[0]

    def send(
        self, action: str, annotator: str = "A", *, suggest: bool = True, **fields: Any
    ) -> httpx.Response:
        body = {"action": action, "annotator": annotator, **fields}
        return self.client.post(f"{self.path}/steps", json=body, params={"suggest": suggest})

    def step(self, action: str, annotator: str = "A", **fields: Any) -> Json:
        reply = self.send(action, annotator, **fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def choose(self, word: Json, form: str, annotator: str = "A", **fields: Any) -> Json:
        return self.step("choose", annotator, words=[seen(word) | {"form": form}], **fields)

    def export(self, to: str) -> httpx.Response:
        return self.client.get(f"{self.path}/export", params={"to": to}).raise_for_status()

"""Adds the present schema version's file to databases/, with the work that its test expects."""

import tempfile
from pathlib import Path

import httpx

from normalizer.service.database import back_up
from normalizer.service.schema import MIGRATIONS
from tests.servers import Server
from tests.service.manuscripts import upload, wait_for
from tests.workbench.manuscript import TEXT, Manuscript, seen

DATABASES = Path(__file__).with_name("databases")
PRESENT = DATABASES / f"version-{len(MIGRATIONS)}.sqlite"


def work(client: httpx.Client) -> None:
    tale = Manuscript(client, collection=1)
    tale.choose(tale.all("zegen")[-1], "Szögény", "B")
    tale.step("join", words=[seen(tale.word("harom")), seen(tale.word("leanÿa"))])
    tale.step("transcribe", word=seen(tale.word("Vala")), original="Uala")
    tale.step("flag", word=seen(tale.word("Uala")), note="a blot")
    tale.step("split", word=seen(tale.word("egfel")), at=2)
    tale.step("undo")
    client.put(f"{tale.path}/position", json={"annotator": "A", "start": 9}).raise_for_status()
    client.delete(Manuscript(client, "vala").path).raise_for_status()
    wait_for(client, upload(client, TEXT.encode()).json()["id"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        work(server.client)
        back_up(server.database, PRESENT)

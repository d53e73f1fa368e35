import itertools
import random
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx

from normalizer.service.workbench.learning import MAX_ADAPTED_COLLECTIONS
from normalizer.training import train
from tests.workbench.disks import full_disk
from tests.workbench.manuscript import TEXT, Manuscript, seen


def test_nothing_acknowledged_is_lost_when_the_server_is_killed(start_server):
    generator = random.Random(0)
    server = start_server()
    manuscript = Manuscript(server.client, TEXT * 20)
    acknowledged = {}
    keys = (f"k{number}" for number in itertools.count())

    for _ in range(3):
        words = manuscript.words(suggest=False)
        manuscript.get("/pages/1")
        killer = threading.Timer(generator.uniform(0.2, 0.6), server.process.kill)
        try:
            for saved in itertools.count(1):
                word, key = generator.choice(words), next(keys)
                manuscript.choose(word, f"alak{key}", key=key, suggest=generator.random() < 0.2)
                acknowledged[word["start"]] = word["revision"] = key
                if saved == 3:
                    killer.start()
        except httpx.TransportError:
            killer.join()
        server.kill()
        manuscript.client = server.start().client

        # The step in flight may have been saved or not; its repetition is taken at most once.
        manuscript.choose(word, f"alak{key}", key=key)
        acknowledged[word["start"]] = key
        checked = [word for word in manuscript.words() if word["status"] != "suggested"]
        assert {word["start"]: word["normalized"] for word in checked} == {
            start: f"alak{key}" for start, key in acknowledged.items()
        }
        counted = sum(word["kind"] != "punctuation" for word in checked)
        assert manuscript.get()["progress"]["checked"] == counted
    assert len(acknowledged) > 3


def test_an_upload_cut_off_by_a_kill_leaves_no_document(start_server):
    server = start_server()
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(server.database)) as database:
        upload = pool.submit(Manuscript, server.client, TEXT * 20_000)
        while not database.execute("SELECT count(*) FROM pages").fetchone()[0]:
            assert not upload.done()
            time.sleep(0.02)
        server.process.kill()
        assert isinstance(upload.exception(), httpx.TransportError)
    server.kill()
    client = server.start().client
    assert client.get("/v1/documents").json() == []
    assert client.get("/v1/documents/1/export").status_code == 404


def test_on_a_full_disk_a_step_teaches_nothing_and_work_can_be_exported(start_server):
    server = start_server()
    tale = Manuscript(server.client)
    tale.choose(tale.word("harom"), "hárum")
    before = tale.words()
    with full_disk(server):
        refused = tale.send("apply", word=seen(tale.word("zegen")), form="szögény")
        assert refused.status_code == 503
        assert tale.words() == before
        assert "hárum" in tale.export("tei").text
    tale.step("undo")
    assert tale.get()["progress"]["checked"] == 0


def test_a_document_is_learned_again_after_it_leaves_the_cache(server, tale):
    tale.choose(tale.word("zegen"), "szögény")
    for _ in range(MAX_ADAPTED_COLLECTIONS):
        Manuscript(server.client, "vala").words()
    assert tale.all("zegen")[1]["normalized"] == "szögény"
    tale.step("undo")
    assert tale.all("zegen")[1]["normalized"] != "szögény"


def test_of_simultaneous_choices_exactly_one_wins(tale):
    word = tale.word("harom")
    statuses = []

    def choose(name):
        choice = {"start": word["start"], "revision": "", "form": name}
        statuses.append(tale.send("choose", name, words=[choice]).status_code)

    threads = [threading.Thread(target=choose, args=(name,)) for name in "abcdef"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(statuses) == [200] + [409] * 5
    assert tale.word("harom")["normalized"] == tale.word("harom")["annotator"]


def test_checked_words_outlast_a_model_trained_on_their_export(start_server, tmp_path):
    server = start_server()
    tale = Manuscript(server.client)
    for word in tale.words(suggest=False)[:12]:
        tale.choose(word, word["normalized"] + "ka" * (word["kind"] == "word"))
    before = [word["normalized"] for word in tale.words()]
    (tmp_path / "pairs.tsv").write_bytes(tale.export("pairs").content)
    server.stop()
    train(tmp_path / "model", pairs=[tmp_path / "pairs.tsv"])

    renewed = start_server("--model", str(tmp_path / "model"), "--db", str(server.database))
    tale.client = renewed.client
    after = [word["normalized"] for word in tale.words()]
    assert after[:12] == before[:12]
    assert after[12:] != before[12:]

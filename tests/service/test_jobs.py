"""A job gives what `normalizer run` gives, and can be followed, cancelled and deleted."""

import io
import zipfile

import psutil
import pytest

from normalizer import NormalizerError
from normalizer.cli import main
from normalizer.formats import writers
from normalizer.formats.source import MAX_FILE_BYTES
from normalizer.service.process import Background, Inline
from normalizer.text.sections import SECTION_LENGTH
from tests.formats.samples import COMPOSED
from tests.service.manuscripts import PAGE, long_text, result, upload, wait_for


@pytest.fixture(scope="module")
def job(server):
    accepted = upload(server.client, PAGE.encode(), n="2", case="names")
    assert accepted.status_code == 202
    assert accepted.headers["location"] == f"/v1/jobs/{accepted.json()['id']}"
    return wait_for(server.client, accepted.json()["id"])


def sheets(workbook):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        return [archive.read(name) for name in archive.namelist() if name.startswith("xl/")]


def test_a_finished_job_sums_up_its_result(job, server, nz):
    expected = nz.normalize(PAGE, n=2, case="names")
    assert (job["state"], job["progress"], job["format"]) == ("done", 1, "text")
    assert job["signature"] == expected.signature
    assert job["words"] == sum(unit.kind == "word" for unit in expected.units)
    assert job["doubtful"] == sum(unit.doubtful for unit in expected.units)
    assert server.client.get("/v1/jobs", params={"before": job["id"] + 1}).json()[0] == job


@pytest.mark.parametrize("to", COMPOSED)
def test_every_format_equals_the_command_lines(job, server, to, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codex.txt").write_text(PAGE, encoding="utf-8")
    output = tmp_path / f"out{writers.writer(to).EXTENSIONS[0]}"
    options = ["-n", "2", "--case", "names", "--jobs", "1"]
    assert main(["run", "codex.txt", "--to", to, "-o", output.name, *options]) == 0
    response = result(server.client, job["id"], to)
    comparable = sheets if to == "xlsx" else bytes
    assert comparable(response.content) == comparable(output.read_bytes())
    assert response.headers["content-disposition"].endswith(f"codex{output.suffix}")


def test_a_page_file_comes_back_as_page_and_plain_text_does_not(job, server):
    line = "<TextLine><TextEquiv><Unicode>ygen zerent</Unicode></TextEquiv></TextLine>"
    page = f"<PcGts><Page><TextRegion>{line}</TextRegion></Page></PcGts>"
    done = wait_for(server.client, upload(server.client, page.encode(), "f1r.xml").json()["id"])
    written = result(server.client, done["id"], "page").text
    assert written.index(">ygen zerent<") < written.index(">igen szerint<")
    refusal = server.client.get(f"/v1/jobs/{job['id']}/result", params={"to": "page"})
    assert refusal.is_client_error
    assert "PAGE" in refusal.text


def test_reading_options_and_odd_names_are_kept_apart_from_headers(server):
    table = "a;b\n1;ygen zerent é\n".encode("iso8859_2")
    name = "C:\\scans\\Jókai; <b>.dat"
    fields = {"from": "csv", "column": "b", "encoding": "iso8859_2"}
    accepted = upload(server.client, table, name, **fields)
    job = wait_for(server.client, accepted.json()["id"])
    response = result(server.client, job["id"])
    assert "igen szerint" in response.text
    assert response.headers["content-disposition"] == (
        "attachment; filename*=UTF-8''J%C3%B3kai%3B%20%3Cb%3E.txt"
    )


@pytest.mark.parametrize(
    ("content", "name", "fields", "cause"),
    [
        (b"<TEI><text>", "cut.xml", {}, "cut.xml"),
        (b"ygen", "a.txt", {"encoding": "klingon"}, "klingon"),
        (b"ygen", "a.txt", {"from": "pdf"}, "tei"),
        (b"ygen", "a.txt", {"n": "0"}, "body.n"),
    ],
)
def test_a_bad_upload_is_refused_at_once(server, content, name, fields, cause):
    before = [job["id"] for job in server.client.get("/v1/jobs").json()]
    response = upload(server.client, content, name, **fields)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert [job["id"] for job in server.client.get("/v1/jobs").json()] == before


@pytest.mark.parametrize("path", ["/v1/jobs", "/v1/documents"])
def test_a_second_file_is_not_silently_dropped(server, path):
    response = server.client.post(path, files=[("file", (n, b"ygen")) for n in ("a.txt", "b.txt")])
    assert response.status_code == 422
    assert "several files" in response.json()["detail"]


def test_a_large_bad_upload_is_refused_at_once_too(server):
    response = upload(server.client, b"<TEI><text>" + b"ygen " * 100_000, "cut.xml")
    assert response.status_code == 422
    assert "cut.xml" in response.json()["detail"]


@pytest.mark.parametrize("run", [Inline, Background])
def test_a_fault_ends_the_work_without_quoting_its_text(run, capfd, caplog):
    words = ["1", "zerent"]
    with run(map, int, words) as numbers:
        assert next(numbers) == 1
        with pytest.raises(NormalizerError, match="log") as raised:
            next(numbers)
    logged = caplog.text + capfd.readouterr().err
    assert "ValueError" in logged
    assert "zerent" not in logged + str(raised.value)


def test_an_upload_may_pass_the_limit_of_other_bodies_but_not_its_own(server):
    response = upload(server.client, b" " * (MAX_FILE_BYTES + 2**20))
    assert response.status_code == 413
    assert f"{MAX_FILE_BYTES // 2**20} MiB" in response.json()["detail"]


def test_cancelling_and_deleting_give_the_next_job_its_turn(server):
    client = server.client
    text = long_text(30 * SECTION_LENGTH).encode()
    first, second, third = (upload(client, c).json()["id"] for c in (text, text, b"ygen"))
    running = wait_for(client, first, lambda job: job["progress"] > 0)
    assert running["state"] == "running" and running["progress"] < 1
    assert client.get(f"/v1/jobs/{first}/result").status_code == 409
    assert client.get("/v1/suggest?word=ygen").json()["candidates"][0]["form"] == "igen"

    assert client.post(f"/v1/jobs/{first}/cancel").json()["state"] == "cancelled"
    wait_for(client, second, lambda job: job["state"] == "running")
    assert client.delete(f"/v1/jobs/{second}").status_code == 204
    assert wait_for(client, third)["state"] == "done"

    assert client.get(f"/v1/jobs/{first}").json()["state"] == "cancelled"
    assert "cancelled" in client.get(f"/v1/jobs/{first}/result").json()["detail"]
    assert client.get(f"/v1/jobs/{second}").status_code == 404
    assert client.post(f"/v1/jobs/{third}/cancel").json()["state"] == "done"
    assert result(client, third).text.strip() == "igen"


def test_a_missing_dictionary_is_named_by_every_route(start_server, tmp_path):
    client = start_server("--dictionary", str(tmp_path / "absent.dic")).client
    for response in (
        upload(client, b"ygen", morphology="hunspell"),
        client.get("/v1/suggest?word=ygen&morphology=hunspell"),
        client.post("/v1/normalize", json={"text": "ygen", "morphology": "hunspell"}),
    ):
        assert response.status_code == 422
        assert "absent" in response.json()["detail"]


def test_a_job_whose_process_dies_fails_alone(server):
    client = server.client
    doomed = upload(client, long_text(30 * SECTION_LENGTH).encode()).json()["id"]
    following = upload(client, b"ygen").json()["id"]
    wait_for(client, doomed, lambda job: job["progress"] > 0)
    children = psutil.Process(server.process.pid).children()
    max(children, key=lambda child: child.memory_info().rss).kill()  # As Linux would choose.
    job = wait_for(client, doomed)
    assert job["state"] == "failed"
    assert "memory" in job["error"]
    assert wait_for(client, following)["state"] == "done"


def test_a_job_learns_from_its_corrections(server):
    corrections = '[{"original": "bernald", "normalized": "Bernát"}]'
    accepted = upload(server.client, b"az bernaldnak", corrections=corrections)
    job = wait_for(server.client, accepted.json()["id"])
    assert result(server.client, job["id"]).text.strip() == "az Bernátnak"
    refused = upload(server.client, b"az", corrections='[{"original": "a"}]')
    assert refused.status_code in (400, 422)
    assert "normalized" in refused.text

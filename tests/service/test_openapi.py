"""Schemathesis holds the service to its OpenAPI description. EXAMPLES=200 makes a longer run."""

import os
import subprocess
import sys
from pathlib import Path

from tests.service.manuscripts import PAGE, add_document, upload, wait_for

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


def test_generated_requests_get_the_described_answers(start_server, tmp_path):
    server = start_server()
    add_document(server.client, PAGE)
    wait_for(server.client, upload(server.client, PAGE.encode()).json()["id"])
    # Most requests go to the document and the job that exist, and leave them in place.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\nexclude-method = ["DELETE", "PATCH"]\nparameters = { "path.id" = 1 }\n'
    )
    finished = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/openapi.json",
            f"--checks={','.join(CHECKS)}",
            "--phases=examples,coverage,fuzzing",
            f"--max-examples={os.environ.get('EXAMPLES', 10)}",
            "--seed=1",
            "--generation-database=none",
            "--suppress-health-check=all",
            "--request-timeout=120",
        ],
        cwd=tmp_path,
        env=os.environ | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr + server.log
    assert "Unexpected" not in server.log


def test_the_examples_are_accepted(server):
    description = server.client.get("/openapi.json").json()
    examples = description["components"]["schemas"]["NormalizeRequest"]["examples"]
    answers = [server.client.post("/v1/normalize", json=example).json() for example in examples]
    assert ["szerint" in answer["text"] for answer in answers] == [True, True]


def test_a_wrong_method_is_told_all_the_right_ones(server):
    response = server.client.put("/v1/jobs/1")
    assert (response.status_code, response.headers["allow"]) == (405, "GET, DELETE")

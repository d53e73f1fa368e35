"""Other websites are kept out on loopback, and everybody without the token elsewhere."""

import re

import pytest

SUGGEST = "/v1/suggest?word=ygen"


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "127.0.0.1:1", "[::1]:8000"])
def test_loopback_names_are_served(server, host):
    assert server.client.get(SUGGEST, headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("path", [SUGGEST, "/", "/healthz"])
@pytest.mark.parametrize("host", ["other.example", "localhost.example", "127.0.0.1.example:80", ""])
def test_a_foreign_host_is_refused(server, host, path):
    response = server.client.get(path, headers={"Host": host})
    assert response.status_code == 403
    assert "Host" in response.json()["detail"]


@pytest.mark.parametrize("method", ["GET", "POST", "DELETE", "OPTIONS"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_website_is_refused(server, method, headers):
    response = server.client.request(method, "/v1/jobs", headers=headers)
    assert response.status_code == 403
    assert "Origin" in response.json()["detail"]
    assert "access-control-allow-origin" not in response.headers


def test_our_own_page_is_served_and_may_be_linked_to(server):
    own = {"Origin": server.url, "Sec-Fetch-Site": "same-origin"}
    assert server.client.get(SUGGEST, headers=own).status_code == 200
    assert server.client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize("path", ["/", SUGGEST, "/v1/nothing"])
def test_every_answer_has_a_strict_policy(server, path):
    headers = server.client.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_any_other_address_gets_a_token_that_guards_every_route(start_server):
    server = start_server("--host", "0.0.0.0")
    token = re.search(r"#token=(\S{32,})", server.log)[1]
    paths = server.client.get("/openapi.json").json()["paths"]
    for path in paths.keys() - {"/healthz"}:
        for method in paths[path]:
            response = server.client.request(method, re.sub(r"\{\w+\}", "1", path))
            assert response.status_code == 401, (method, path)
    for wrong in (f"Bearer {token}x", f"Basic {token}", "Bearer", b"Bearer \xe9"):
        assert server.client.get(SUGGEST, headers={"Authorization": wrong}).status_code == 401
    right = {"Authorization": f"Bearer {token}", "Host": "archive.example"}
    assert server.client.get(SUGGEST, headers=right).status_code == 200
    assert server.client.get("/healthz").status_code == 200


def test_a_given_token_is_required_and_neither_it_nor_text_is_logged(start_server):
    server = start_server(environment={"NORMALIZER_TOKEN": "kept-secret"})
    assert server.client.get(SUGGEST).status_code == 401
    server.client.headers["Authorization"] = "Bearer kept-secret"
    assert server.client.get("/v1/suggest?word=zerent").status_code == 200
    assert server.client.post("/v1/normalize", json={"text": "zerent", "n": 0}).status_code == 422
    server.stop()
    assert server.log.splitlines()[-1] == f"Ready at {server.url}/"
    assert "kept-secret" not in server.log

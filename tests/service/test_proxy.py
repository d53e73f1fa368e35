"""The manual's nginx set-up, with TLS, on loopback."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import time

import httpx
import pytest

from tests.project.docs import ROOT

TOKEN = "a-token-long-enough-to-use"


@pytest.fixture
def proxied(start_server, tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not nginx:
        stop = pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip
        stop("This test needs nginx (Debian: apt install nginx-light).")
    server = start_server("--token", TOKEN)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1"
    certify += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    (site,) = re.findall(
        r"(?s)```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text("utf-8")
    )
    site = site.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{server.port}")
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{{folders}{site}}}"
    (tmp_path / "nginx.conf").write_text(settings)
    trust = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
    url = f"https://127.0.0.1:{port}"
    headers = {"Authorization": f"Bearer {TOKEN}", "Origin": url}
    with (
        subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process,
        httpx.Client(
            base_url=url, verify=trust, headers=headers, trust_env=False, timeout=120
        ) as client,
    ):
        try:
            while process.poll() is None:
                with socket.socket() as knock:
                    if not knock.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield client
        finally:
            process.terminate()


def test_the_documented_proxy_serves_everything_without_a_redirect(proxied):
    for path in ("/v1/suggest?word=zerent", "/v1/suggest/?word=zerent"):
        assert proxied.get(path).json()["candidates"][0]["form"] == "szerint"
    assert [proxied.get(path).status_code for path in ("/", "/static", "/static/")] == [
        200,
        404,
        404,
    ]
    large = ("a.txt", b"zerzete zerent" + b" " * 2**21)
    reply = proxied.post("/v1/collections/1/documents", files={"file": large})
    assert json.loads(reply.text)["document"]["progress"]["words"] == 2
    assert (
        proxied.get("/v1/documents", headers={"Origin": "https://example.org"}).status_code == 403
    )
    assert proxied.get("/v1/documents", headers={"Authorization": ""}).status_code == 401

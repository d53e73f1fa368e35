"""Uses each dependency of an installed normalizer once, through the command line and HTTP."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

COMMAND = [sys.executable, "-m", "normalizer"]
TEXT, EXPECTED = "Vylag uilaga, zerzete zerent\n", "Világ világa, szerzete szerint\n"


def run(*arguments):
    return subprocess.run(
        [*COMMAND, *arguments], check=True, stdout=subprocess.PIPE
    ).stdout.decode()


Path("a.txt").write_text(TEXT, encoding="utf-8")
assert run("run", "a.txt") == EXPECTED
for name in ("a.xml", "a.xlsx"):
    run("run", "a.txt", "-o", name)
    assert "szerint" in run("run", name)
Path("pairs.tsv").write_text("vnd\tund\nseyn\tsein\nmeyn\tmein\n", encoding="utf-8")
run("train", "--pairs", "pairs.tsv", "-o", "model")
assert "mein" in run("suggest", "meyn", "--model", "model")

serve = [*COMMAND, "serve", "--port", "0", "--db", "a.sqlite"]
with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
    try:
        url = next(line for line in server.stdout if line.startswith("Ready at")).split()[2]
        form = f'--x\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n{TEXT}'
        headers = {"Content-Type": "multipart/form-data; boundary=x"}
        upload = Request(url + "v1/documents", f"{form}\r\n--x--\r\n".encode(), headers)
        client = build_opener(ProxyHandler({}))
        assert json.load(client.open(upload))["progress"]["words"] == 4
        assert client.open(url + "v1/documents/1/export?to=text").read().decode() == EXPECTED
    finally:
        server.terminate()
print("The lowest direct versions work.")

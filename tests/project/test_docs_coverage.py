"""The manual names every command, option, route and limit, and its links lead somewhere."""

import ast
import re
from importlib import import_module

import pytest

from normalizer.cli import COMMANDS, command_parser
from tests.project.docs import PAGES, ROOT, page_id, read

_UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}


def flags(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_exactly_its_options_are_documented(name):
    sections = re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", read("cli.md"), re.MULTILINE | re.DOTALL)
    own = "".join(body for heading, body in sections if f"`{name}`" in heading)
    documented = flags(" ".join(re.findall(r"^\| (`-.*?) \|", own, re.MULTILINE)))
    actions = command_parser(name)._actions
    assert documented == {flag for a in actions for flag in a.option_strings} - {"-h", "--help"}


def test_every_route_is_documented(server):
    manual = read("http.md") + read("workbench.md")
    paths = server.client.get("/openapi.json").json()["paths"]
    missing = [path for path in paths if path.removeprefix("/v1/documents") not in manual]
    assert not missing


def declared_limits():
    """Each public module-level `MAX_*` constant, with its value."""
    for path in [*ROOT.glob("normalizer/**/*.py"), *ROOT.glob("service/**/*.py")]:
        parts = path.relative_to(ROOT).with_suffix("").parts
        module = ".".join(parts if parts[0] == "normalizer" else ("normalizer", *parts))
        for node in ast.parse(path.read_bytes()).body:
            target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", 0)
            if isinstance(target, ast.Name) and target.id.startswith("MAX_"):
                yield target.id, getattr(import_module(module), target.id)


def test_the_table_of_limits_equals_the_constants():
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \|.*\| `(MAX_\w+)` \|$", read("limits.md"), re.MULTILINE)
    listed = [(name, int(value.replace(",", "")) * _UNITS[unit]) for value, unit, name in rows]
    assert sorted(listed) == sorted(declared_limits())
    assert len(dict(listed)) == len(listed), "a limit is declared twice"


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert not [page for page in PAGES if page.parent != ROOT and page_id(page) not in readme]

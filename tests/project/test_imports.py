"""Imports run one way, as the architecture page shows."""

import ast
from graphlib import TopologicalSorter

from tests.project.docs import ROOT

LAYERS = """
    errors interruption results atomic version kernels options text numeric source channel decoder
    grammar ranking adaptation context output model safeguards pipeline storage api formats bulk
    training evaluation service cli
""".split()  # noqa: SIM905
"""A module may import only from its own layer and from those before it."""


def imports():
    """Each module of ours, and those that it imports anywhere, even within a function."""
    paths = [*ROOT.glob("normalizer/**/*.py"), *ROOT.glob("service/**/*.py")]
    parts = {path: path.relative_to(ROOT).with_suffix("").parts for path in paths}
    names = {path: tuple(p for p in each if p != "normalizer") for path, each in parts.items()}
    modules = {name[:-1] if name[-1] == "__init__" else name for name in names.values()}
    for path, name in names.items():
        imported = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                first, *rest = written = (node.module or "").split(".")
                if node.level or first == "normalizer":
                    base = (
                        (*name[: -node.level], *filter(None, written)) if node.level else (*rest,)
                    )
                    members = {(*base, alias.name) for alias in node.names}
                    imported |= {member if member in modules else base for member in members}
        yield name[:-1] if name[-1] == "__init__" else name, imported


def test_no_module_imports_from_a_later_layer():
    # The package's own `__init__` hands out the API, and `__main__` starts the command.
    layered = [(name, imported) for name, imported in imports() if name not in ((), ("__main__",))]
    assert len(layered) > 100
    assert not [
        (name, other)
        for name, imported in layered
        for other in imported
        if LAYERS.index(other[0] if other else "api") > LAYERS.index(name[0])
    ]


def test_no_modules_import_each_other():
    TopologicalSorter(dict(imports())).prepare()  # Raises on a cycle, and names it.

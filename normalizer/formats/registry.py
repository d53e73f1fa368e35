"""Each module of `readers` and `writers` is a format, under the module's name."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from normalizer.errors import InputError


def format_names(package_path: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(module.name for module in iter_modules(package_path)))


def format_module(package: str, names: tuple[str, ...], name: str) -> ModuleType:
    if name not in names:
        raise InputError(f"The format {name!r} is unknown; choose one of: {', '.join(names)}.")
    return import_module(f"{package}.{name}")

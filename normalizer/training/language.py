"""A language folder: what is particular to one language, as data. `language.toml` lists it."""

import tomllib
from importlib import resources
from pathlib import Path

import msgspec

from normalizer.formats.source import Source

DESCRIPTION = "language.toml"


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    hunspell: str = ""
    foreign: list[str] = []
    """File names, relative to the folder."""
    grammar: str = ""
    abbreviations: str = ""
    archaisms: dict[str, str] = {}
    dates: str = ""
    """Words, divided by spaces."""
    titles: str = ""
    solid: list[str] = []


def bundled_language() -> Path:
    return Path(str(resources.files("normalizer.models") / "hungarian"))


def read_language(folder: Path) -> Language:
    source = Source.from_path(folder / DESCRIPTION)
    text = source.text
    try:
        return msgspec.convert(tomllib.loads(text), Language)
    except ValueError as error:
        raise source.error(f"is not a description of a language ({error})") from None

"""Sections cut a text without changing its tokens, and rendering keeps its lines."""

import random

import pytest

from normalizer.text.render import render
from normalizer.text.sections import SECTION_LENGTH, sections
from normalizer.text.tokens import tokenize
from tests.formats.samples import shouted_units


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  az\t ur ,\r\n\r\nez. ", "  AZ\t UR ,\r\n\r\nEZ. "),
        ("az ki-\nraly, ha\nment", "AZ KIRALY,\nHA\nMENT"),
        ("ki¬\r\n  raly ment", "KIRALY\r\n  MENT"),
        ("ki-\nra-\nly", "KIRALY\n\n"),
        ("ki-\n\fraly ment", "KIRALY\n\fMENT"),
        ("eg== ==fel", "EG FEL"),
    ],
)
def test_rendering_keeps_the_layout(text, expected):
    assert render(text, shouted_units(text)) == expected


@pytest.mark.parametrize("separators", [[" "], [" ", "-\n", "\n"], [" "] * 300 + ["\n\n"]])
def test_sections_have_the_tokens_of_the_whole(separators):
    chance = random.Random(1)
    words = ["vylag", "[az ur]", "eg== ==fel", "zerent,"]
    text = "".join(chance.choice(words) + chance.choice(separators) for _ in range(55_000))
    parts = list(sections(text))
    assert len(parts) == 3
    assert "".join(part.content for part in parts) == text
    assert max(len(part.content) for part in parts) <= SECTION_LENGTH
    assert [
        (part.offset + token.start, token.readings, token.undecided)
        for part in parts
        for token in tokenize(part.content)
    ] == [(token.start, token.readings, token.undecided) for token in tokenize(text)]


def test_units_are_cut_after_a_break():
    units = (["vylag"] * 500 + [""]) * 100
    first, second = sections(units)
    assert first.content[-1] == ""
    assert [*first.content, *second.content] == units
    assert second.offset == len("\n".join(first.content)) + 1


@pytest.mark.parametrize("content", ["", (), "a" * 2**20, ("a" * 2**20,)], ids=len)
def test_what_cannot_be_cut_is_one_section(content):
    assert [part.content for part in sections(content)] == [content]

"""A self-contained reading view: no script, and nothing to fetch."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import PurePath
from typing import BinaryIO

from normalizer.formats.document import Decision, Place
from normalizer.formats.edition import LONGEST_LINE, Edition, other_forms, write_strings
from normalizer.formats.safe_xml import escape_attribute, escape_text
from normalizer.results import Unit

EXTENSIONS = (".html", ".htm")
MEDIA_TYPE = "text/html; charset=utf-8"
SHOWS_CANDIDATES = True

_WORDS_PER_PAGE = 300
"""Where the source has no pages, one ends with the line that brings it to this many words."""

_SLOTS = 20
"""A chart of fewer pages keeps the bars as narrow as if it had this many."""

_OPENING = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
<main lang="hu">
"""


@dataclass
class _Page:
    label: str
    words: int = 0
    doubtful: int = 0
    confidence: float = 0.0
    """Summed over the words."""


def write(edition: Edition, stream: BinaryIO) -> None:
    title = escape_text(edition.document.title or PurePath(edition.document.source.name).name)
    style = files(__package__).joinpath("html.css").read_text(encoding="utf-8")
    stream.write(_OPENING.format(title=title, style=style).encode())
    pages: list[_Page] = []
    write_strings(_sections(edition, pages), stream)
    # The figures are known only now; the style sheet shows them first.
    stream.write(f"</main>\n{_overview(pages)}\n</body>\n</html>\n".encode())


def _sections(edition: Edition, pages: list[_Page]) -> Iterator[str]:
    page_label = None
    for place, units in _lines(edition):
        if place.page != page_label or (not place.page and pages[-1].words >= _WORDS_PER_PAGE):
            page_label = place.page
            yield "</section>\n" if pages else ""
            pages.append(_Page(escape_text(place.page or place.locus)))
            yield f'<section id="p{len(pages)}"><h2>{pages[-1].label}</h2>\n'
        page = pages[-1]
        yield f'<p><span class="line">{escape_text(place.line)}</span>'
        for unit in units:
            if unit.kind == "word" or unit.doubtful:
                page.words += 1
                page.doubtful += unit.doubtful
                page.confidence += unit.confidence
            yield _word(unit, edition.decision(unit))
        yield "</p>\n"
    yield "</section>\n" if pages else ""


def _lines(edition: Edition) -> Iterator[tuple[Place, list[Unit]]]:
    """The places that have text. Rows of a token table that share a locus make one line."""
    first = edition.document.places[0]
    line: list[Unit] = []
    for place, units in edition.by_place():
        if line and units and (place.locus != first.locus or len(line) >= LONGEST_LINE):
            yield first, line
            line = []
        first = first if line else place
        line += units
    if line:
        yield first, line


def _word(unit: Unit, decision: Decision | None) -> str:
    original = unit.original
    details = f"{unit.confidence:.0%}" if unit.kind == "word" or unit.doubtful else ""
    if unit.doubtful and (others := other_forms(unit)):
        details += f"; or {', '.join(others)}"
    if decision:
        if decision.transcription:
            original = decision.transcription
            details += f"; corrected from {unit.original}"
        details = "; ".join(
            filter(None, (details, decision.status, decision.annotator, decision.note))
        )
    marking = ' class="doubtful"' if unit.doubtful else ' class="foreign"' if unit.foreign else ""
    title = f' title="{escape_attribute(details)}"' if details else ""
    return (
        f"<span{marking}{title}><i>{escape_text(original)}</i> "
        f"<b>{escape_text(unit.normalized)}</b></span> "
    )


def _overview(pages: list[_Page]) -> str:
    words, doubtful = sum(page.words for page in pages), sum(page.doubtful for page in pages)
    bars = "".join(_bar(number, page) for number, page in enumerate(pages, 1) if page.words)
    first, last = (pages[0].label, pages[-1].label) if pages else ("", "")
    return f"""<header>
<p>{words:,} words, of which {doubtful:,} ({doubtful / max(1, words):.1%}) are
<mark>doubtful</mark>. The original stands above its normalization.
Point at a word for its confidence.</p>
<figure>
<figcaption>Mean confidence by page, and at the foot of each bar the share of
<mark>doubtful</mark> words. A bar leads to its page.</figcaption>
<div class="scale"><span>100%</span><span>50%</span><span>0%</span></div>
<svg viewBox="0 0 {max(len(pages), _SLOTS)} 100" preserveAspectRatio="none" role="group"
aria-label="Mean confidence by page">{bars}</svg>
<div class="range" style="width: {min(100, 100 * len(pages) // _SLOTS)}%"><span>{first}</span>
<span>{last if len(pages) > 1 else ""}</span></div>
</figure>
</header>"""


def _bar(number: int, page: _Page) -> str:
    mean, doubtful = 100 * page.confidence / page.words, 100 * page.doubtful / page.words
    parts = "".join(
        f'<rect x="{number - 1}" y="{100 - height:.1f}" width="0.85" height="{height:.1f}"/>'
        for height in (mean, doubtful)
    )
    return (
        f'<a href="#p{number}"><title>{page.label}: {mean:.0f}%, {page.doubtful} of {page.words} '
        f"words doubtful</title>{parts}</a>\n"
    )

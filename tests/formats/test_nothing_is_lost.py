"""Every letter and sign of a file's text is in a unit, or is counted in a note.

Each generator makes a file out of words that occur once, and knows which of them a documented rule
sets aside. A word that is broken in the file must come out whole.
"""

import random
from collections import Counter
from itertools import count

import pytest

from normalizer.text.tokens import tokenize, tokenize_units
from tests.formats.samples import (
    equiv,
    formats_for,
    page,
    read,
    tei,
    word_file,
    workbook,
    written,
    zipped,
)

SIGNS = [",", ".", ";", "=", "?", "/", "*", "+", "%", "[...]"]


class Scribe:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.read = Counter()
        self.characters_aside = 0
        self._numbers = count(100)

    def _new(self):
        return "zö" + "".join("abeghknprs"[int(digit)] for digit in str(next(self._numbers)))

    def word(self):
        self.read[word := self._new()] += 1
        return word

    def aside(self):
        self.characters_aside += len(word := self._new())
        return word

    def phrase(self):
        sign = self.chance.choice(SIGNS)
        self.read[sign] += 1
        return f"{self.word()} {sign} {self.word()}"

    def halves(self):
        word = self.word()
        return word[:2] + self.chance.choice("-¬⸗⹀"), word[2:]

    def some(self, *makers):
        """Each maker at least once, among others at random."""
        chosen = [*makers, *self.chance.choices(makers, k=6)]
        self.chance.shuffle(chosen)
        return [make() for make in chosen]


def text_file(scribe):
    lines = scribe.some(scribe.phrase, lambda: "\n".join(scribe.halves()), lambda: "")
    text = "\n".join(lines)
    if scribe.chance.random() < 0.5:
        filled = filter(None, text.split("\n"))
        labels = [(f"3/{number}", line) for number, line in enumerate(filled, 1)]
        scribe.characters_aside += sum(len(label) for label, _ in labels)
        text = "\n".join(map(" ".join, labels))
    return text.encode(scribe.chance.choice(["utf-8", "utf-8-sig", "utf-16"])), "a.txt"


def table_rows(scribe, stray_cells):
    numbers = count(1)

    def full():
        return ["Mt", str(next(numbers)), f"{scribe.word()} {scribe.word()} {scribe.word()}"]

    odd = [
        lambda: [f"{scribe.word()} {scribe.word()}"],
        lambda: ["Mt", scribe.word()],
        lambda: ["Mt", str(next(numbers)), scribe.word()],
        lambda: [],
        *[lambda: [*full(), scribe.word()]] * stray_cells,
    ]
    head = scribe.chance.choice([[], [["book", "verse", "text"]]])
    rows = [row for each in scribe.some(*odd) for row in (full(), each, full())]
    return [[scribe.aside()], [], *head, *rows]


def tsv_file(scribe):
    return "\n".join(map("\t".join, table_rows(scribe, True))), "a.tsv"


def csv_file(scribe):
    rows = table_rows(scribe, True)
    scribe.read[";"] += sum(len(row) == 4 for row in rows)
    return "\r\n".join(map(";".join, rows)).encode("cp1250"), "a.csv"


def xlsx_file(scribe):
    sheets = {"A": table_rows(scribe, False), "B": [[scribe.aside()]], "C": [[scribe.aside()]]}
    return workbook(hidden=["B"], **sheets), "a.xlsx"


def conllu_file(scribe):
    sentences = scribe.some(lambda: scribe.phrase().split(), lambda: [scribe.word()])
    rows = (
        "".join(f"{number}\t{form}" + "\t_" * 8 + "\n" for number, form in enumerate(forms, 1))
        for forms in sentences
    )
    return "\n".join(rows), "a.conllu"


def tei_file(scribe):
    word, aside, anchors = scribe.word, scribe.aside, count()

    def span():
        name = f"e{next(anchors)}"
        return f'<delSpan spanTo="#{name}"/>{aside()} <hi>{aside()}</hi><anchor xml:id="{name}"/>'

    def broken():
        whole = word()
        mark = scribe.chance.choice(['<lb break="no"/>', "-<pb/>", '<lb type="worddiv"/>'])
        return f"{whole[:2]}{mark}<fw>{aside()}</fw>{whole[2:]}"

    pieces = scribe.some(
        scribe.phrase,
        span,
        broken,
        lambda: f"{word()}<{scribe.chance.choice(['pb', 'cb', 'lb'])}/>{word()}",
        lambda: f"<del>{aside()}</del> <restore><del>{word()}</del></restore>",
        lambda: f"<choice><abbr>{aside()}</abbr><expan>{word()}</expan></choice>",
        lambda: f"<choice><expan/><abbr><am>{word()}</am></abbr></choice>",
        lambda: f"<app><rdg>{aside()}</rdg><rdgGrp><lem>{word()}</lem></rdgGrp></app>",
        lambda: f'{word()}<app from="#a"><rdg>{aside()}</rdg></app><note>{aside()}</note>',
        lambda: f"<bibl>{aside()}</bibl><foreign>{word()}</foreign>",
    )
    return tei(f"<p>{' '.join(pieces)}</p>"), "a.xml"


def regions(scribe, plain, struck, expanded):
    """Regions as a kind and lines, with a word broken around a margin or a catchword."""

    def broken():
        first, second = scribe.halves()
        kind = scribe.chance.choice(["marginalia", "catch-word", "header", "footnote"])
        between = (kind, [plain(scribe.phrase())])
        return [("paragraph", [plain(first), plain("")]), between, ("paragraph", [plain(second)])]

    groups = scribe.some(
        broken,
        lambda: [("heading", [plain(scribe.phrase())])],
        lambda: [("paragraph", [struck(scribe.aside(), scribe.word())])],
        lambda: [("paragraph", [expanded(scribe.aside(), scribe.word())])],
    )
    return [each for group in groups for each in group]


def in_pages(scribe, blocks, wrap):
    cut = scribe.chance.randrange(1, len(blocks))
    pages = {"p9.xml": wrap("".join(blocks[:cut])), "p10.xml": wrap("".join(blocks[cut:]))}
    return scribe.chance.choice([(wrap("".join(blocks)), "a.xml"), (zipped(pages), "a.zip")])


def page_file(scribe):
    def line(text, tag=""):
        return f'<TextLine custom="{tag}">{equiv(text)}</TextLine>'

    found = regions(
        scribe,
        line,
        lambda a, b: line(f"{a} {b}", "textStyle {offset:0; length:5; strikethrough:true;}"),
        lambda a, b: line(a, f"abbrev {{offset:0; length:5; expansion:{b};}}"),
    )
    blocks = [f'<TextRegion type="{kind}">{"".join(lines)}</TextRegion>' for kind, lines in found]
    return in_pages(scribe, blocks, page)


def alto_file(scribe):
    def strings(text, attributes=""):
        return "".join(f'<String CONTENT="{word}" {attributes}/>' for word in text.split())

    found = regions(
        scribe,
        strings,
        lambda a, b: strings(a, 'STYLE="strikethrough"') + strings(b),
        lambda a, b: strings(a, f'SUBS_TYPE="Abbreviation" SUBS_CONTENT="{b}"'),
    )
    blocks = [
        f'<TextBlock TAGREFS="{kind}"><TextLine>{"</TextLine><TextLine>".join(lines)}</TextLine>'
        "</TextBlock>"
        for kind, lines in found
    ]
    tags = "".join(f'<OtherTag ID="{kind}" LABEL="{kind}"/>' for kind in dict(found))
    return in_pages(scribe, blocks, f"<alto><Tags>{tags}</Tags><Page>{{}}</Page></alto>".format)


def docx_file(scribe):
    def run(text, properties=""):
        return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"

    def paragraph(text):
        return f"<p>{run(text)}</p>"

    def broken():
        first, second = scribe.halves()
        between = scribe.chance.choice(["", "<tbl><tc>%s</tc></tbl>", '<p><br type="page"/></p>'])
        between %= (paragraph(scribe.phrase()),) if "%" in between else ()
        return paragraph(first) + between + paragraph(second)

    blocks = scribe.some(
        broken,
        lambda: paragraph(scribe.phrase()),
        lambda: f"<p>{run(scribe.aside(), '<strike/>')}{run(scribe.word())}</p>",
        lambda: f"<p><del><r><delText>{scribe.aside()}</delText></r></del></p>",
        lambda: f"<p><txbxContent>{paragraph(scribe.word())}</txbxContent></p>",
    )
    data = word_file(
        "".join(blocks),
        footnotes=f"<footnote>{paragraph(scribe.phrase())}</footnote>",
        footer1=paragraph(scribe.word()),
        comments=paragraph(scribe.aside()),
    )
    return data, "a.docx"


MAKERS = [
    *(text_file, tsv_file, csv_file, xlsx_file, conllu_file),
    *(tei_file, page_file, alto_file, docx_file),
]


@pytest.mark.parametrize("make", MAKERS, ids=lambda make: make.__name__)
def test_all_text_is_read_or_counted(make):
    for seed in range(30):
        scribe = Scribe(seed)
        document = read(*make(scribe))
        content, text = document.content, document.text
        tokens = tokenize(content) if isinstance(content, str) else tokenize_units(content)
        found = Counter(t.readings[0] if t.readings else text[t.start : t.end] for t in tokens)
        assert found == scribe.read, seed
        assert document.source.notes.characters.total() == scribe.characters_aside, seed

        for format in set(formats_for(document)) - {"xlsx"} if seed < 5 else ():
            output = written(document, format)
            if not output.startswith(b"PK"):
                shown = output.decode().lower()
                assert not [word for word in found if word.isalpha() and word not in shown], format

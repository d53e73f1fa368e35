"""The formats of handwriting and print recognition, and XML that is unsafe to trust."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import etree

from normalizer.errors import InputError
from normalizer.formats import writers
from normalizer.formats.source import Source
from tests.formats.samples import equiv, loci, notes, page, read, tei, written, zipped


def line(text, index=0):
    return f'<TextLine custom="readingOrder {{index:{index};}}">{equiv(text)}</TextLine>'


def alto(*lines, version=4):
    content = "".join(f"<TextLine>{line}</TextLine>" for line in lines)
    return (
        f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v{version}#"><Layout>'
        f'<Page PHYSICAL_IMG_NR="7"><PrintSpace><TextBlock>{content}</TextBlock></PrintSpace>'
        "</Page></Layout></alto>"
    )


def string(content, part=None, whole=None):
    attributes = f' SUBS_TYPE="HypPart{part}"' if part else ""
    attributes += f' SUBS_CONTENT="{whole}"' if whole else ""
    return f'<String CONTENT="{content}"{attributes}/>'


def test_page_is_read_in_reading_order():
    document = read(
        page(
            '<ReadingOrder><OrderedGroup><OrderedGroupIndexed index="10">'
            '<RegionRefIndexed index="0" regionRef="b"/></OrderedGroupIndexed>'
            '<RegionRefIndexed index="2" regionRef="a"/></OrderedGroup></ReadingOrder>'
            f'<TextRegion id="unlisted">{line("Vege")}</TextRegion>'
            f'<TextRegion id="b">{line("raly")}</TextRegion>'
            f'<TextRegion id="a">{line("ki¬", 10)}{line("az", 9)}</TextRegion>'
        ),
        "a.xml",
    )
    assert document.text == "az\nki¬\nraly\n\nVege\n"
    assert loci(document)[1:] == [("ki¬\nraly", "p. 12r l. 2"), ("Vege", "p. 12r l. 4")]


WORDS = f"<Word>{equiv('az')}</Word><Word>{equiv('ur')}</Word>"


@pytest.mark.parametrize(
    "content",
    [
        f"<TextLine>{WORDS}{equiv('az ur')}</TextLine>{equiv('az ur')}",
        f"<TextLine>{WORDS}</TextLine>",
        f"<TextLine>{equiv('')}</TextLine>{equiv('az ur')}",
        "<TextLine>" + equiv("ez vr", 'index="2"') + equiv("az ur", 'index="1"') + "</TextLine>",
        f"<TextRegion>{line('az ur')}</TextRegion>{equiv('az ur')}",
        f"<TableRegion><TableCell>{line('az ur')}</TableCell></TableRegion>",
    ],
)
def test_page_text_is_taken_once(content):
    assert read(page(f"<TextRegion>{content}</TextRegion>"), "a.xml").text == "az ur\n"


@pytest.mark.parametrize("version", [2, 3, 4])
@pytest.mark.parametrize(
    "lines",
    [
        (f"{string('az')}<SP/>{string('ki')}<HYP CONTENT='¬'/>", string("raly") + string("ment")),
        (string("az ki-"), string("raly ment")),
        (string("az ki-") + "<HYP CONTENT='-'/>", string("raly ment")),
        (string("az") + string("ki", 1), string("raly", 2, "kiraly") + string("ment")),
        (string("az") + string("kir", 1, "kiraly"), string("raly", 2, "kiraly") + string("ment")),
        (string("az ki", 1, "kiraly") + "<HYP CONTENT='-'/>", string("raly ment", 2, "kiraly")),
        (string("az") + string("ki", 1, "kiraly"), string("raly", 2) + string("ment")),
        (string("az") + string("ki", 1, "kiraly"), string("raly") + string("ment")),
    ],
)
def test_a_hyphenated_alto_word_comes_out_once_and_whole(lines, version):
    document = read(alto(*lines, version=version), "a.xml")
    assert written(document, "text") == b"AZ KIRALY\nMENT\n"
    assert loci(document)[-1] == ("ment", "p. 7 l. 2")


def test_alto_blocks_follow_the_reading_order():
    def block(word):
        return f'<TextBlock ID="{word}"><TextLine>{string(word)}</TextLine></TextBlock>'

    xml = (
        '<alto><ElementRef REF="az"/><ElementRef REF="both"/><Page>'
        f'{block("el")}<ComposedBlock ID="both">{block("ur")}{block("ment")}</ComposedBlock>'
        f"{block('az')}</Page></alto>"
    )
    assert read(xml, "a.xml").text.split() == ["az", "ur", "ment", "el"]


@pytest.mark.parametrize("first", ["„ki", "„kir"])
def test_punctuation_around_a_hyphenated_word_is_kept(first):
    document = read(alto(string(first, 1, "kiraly"), string("raly”,", 2, "kiraly")), "a.xml")
    assert written(document, "text").decode().split() == ["„KIRALY”,"]


def region(*texts, kind="paragraph"):
    return f'<TextRegion type="{kind}">{"".join(map(line, texts))}</TextRegion>'


@pytest.mark.parametrize(
    ("aside", "label"),
    [
        (region("Mate", kind="marginalia"), "marginalia"),
        (region("Mate", kind="catch-word"), "catchword"),
        (
            f'<TextRegion custom="structure {{type:header;}}">{line("Mate")}</TextRegion>',
            "running head",
        ),
        (
            f'<TextRegion custom="structure {{type:QuireMarksZone;}}">{line("Mate")}</TextRegion>',
            "signature",
        ),
        (f"<TableRegion><TableCell>{line('Mate')}</TableCell></TableRegion>", "table cell"),
    ],
)
def test_a_broken_word_runs_on_in_its_own_flow(aside, label):
    document = read(page(region("az ki-", "") + aside + region("raly")), "a.xml")
    assert loci(document)[1:] == [("ki-\nraly", "p. 12r l. 1"), ("Mate", f"p. 12r l. 1 ({label})")]


def test_alto_margins_and_zones_are_flows():
    def block(text, attributes=""):
        return f"<TextBlock {attributes}><TextLine>{string(text)}</TextLine></TextBlock>"

    xml = (
        '<alto><Tags><OtherTag ID="m" LABEL="MarginTextZone:note"/></Tags><Page>'
        + block("ki-")
        + block("jegy-", 'TAGREFS="m"')
        + f"</Page><Page><TopMargin>{block('fej')}</TopMargin>{block('raly')}"
        + block("zet", 'TAGREFS="m"')
        + "</Page></alto>"
    )
    assert loci(read(xml, "a.xml")) == [
        ("ki-\nraly", "p. 1 l. 1"),
        ("jegy-\nzet", "p. 1 l. 1 (marginalia)"),
        ("fej", "p. 2 l. 1 (running head)"),
    ]


def test_a_drop_capital_goes_to_the_line_beside_it():
    def boxed(text, box, kind="paragraph"):
        coordinates = f'<Coords points="{box}"/>'
        content = f"{coordinates}<TextLine>{coordinates}{equiv(text)}</TextLine>"
        return f'<TextRegion type="{kind}">{content}</TextRegion>'

    content = boxed("Elso.", "0,0 90,9") + boxed("ezdetben", "20,20 90,29")
    document = read(page(content + boxed("K", "0,18 19,40", "drop-capital")), "a.xml")
    assert document.text.split() == ["Elso.", "Kezdetben"]
    assert b"<Unicode>KEZDETBEN<" in written(document, "page")


def test_an_editors_tags_count():
    tags = (
        r"textStyle {offset:4; length:2; strikethrough:true;} "
        r"abbrev {offset:8; length:2; expansion:te\u0020kegyelmed;}"
    )
    struck = (
        f'<Word>{equiv("az")}<TextStyle strikethrough="true"/></Word><Word>{equiv("ur")}</Word>'
    )
    lines = (
        f'<TextLine custom="{tags}">{equiv("𝔞z vr  kd")}</TextLine><TextLine>{struck}</TextLine>'
    )
    document = read(page(f"<TextRegion>{lines}</TextRegion>"), "a.xml")
    assert document.text == "𝔞z te kegyelmed\nur\n"
    assert "struck-out text (2 words, 4 characters)" in notes(document)


def test_alto_expansions_and_strikethrough_count():
    short = '<String CONTENT="(kir.)," SUBS_TYPE="Abbreviation" SUBS_CONTENT="kiraly"/>'
    document = read(alto(short + '<String CONTENT="rossz" STYLE="bold strikethrough"/>'), "a.xml")
    assert document.text == "(kiraly),\n"
    assert "struck-out text (1 word, 5 characters)" in notes(document)


EXPORT = {
    "codex/page/p10.xml": page(region("raly ment"), "10"),
    "codex/page/p9.xml": page(region("az ki-") + region("raly", kind="catch-word"), "9"),
    "codex/alto/p9.xml": alto(string("az ur")),
    "codex/p9.jpg": b"\xff\xd8",
    "__MACOSX/codex/page/._p9.xml": b"\0\5",
}


def test_an_export_is_one_manuscript_and_is_given_back():
    document = read(zipped(EXPORT), "codex.zip")
    assert loci(document)[1:] == [
        ("ki-\nraly", "p. 9 l. 1"),
        ("ment", "p. 10 l. 1"),
        ("raly", "p. 9 l. 1 (catchword)"),
    ]
    assert "1 other file not read" in notes(document)
    once = written(document, "page")
    with ZipFile(BytesIO(once)) as archive:
        assert archive.namelist() == list(EXPORT)
        assert archive.read("codex/p9.jpg") == EXPORT["codex/p9.jpg"]
        assert b"<Unicode>AZ KIRALY<" in archive.read("codex/page/p9.xml")
        assert b"<Unicode>MENT<" in archive.read("codex/page/p10.xml")
    assert written(read(once, "codex.zip"), "page") == once
    assert writers.read_for(Source(zipped(EXPORT), "codex.zip"), None, "alto").text == "az ur\n"


def test_the_table_of_contents_of_an_export_orders_its_pages():
    files = "".join(f'<file ID="{n}"><FLocat x:href="{n}.xml"/></file>' for n in "ab")
    order = '<div ORDER="2"><fptr FILEID="a"/></div><div ORDER="1"><fptr FILEID="b"/></div>'
    mets = f'<mets xmlns:x="http://www.w3.org/1999/xlink">{files}{order}</mets>'
    data = zipped({"METS.xml": mets, "a.xml": alto(string("ur")), "b.xml": alto(string("az"))})
    assert loci(read(data, "upload")) == [("az", "p. b l. 1"), ("ur", "p. a l. 1")]


def test_page_gains_a_second_text_in_a_version_that_allows_one():
    content = f'<TextLine><Coords points="1,2 3,4"/>{WORDS}{equiv("az ur")}<TextStyle/></TextLine>'
    document = read(page(f"<TextRegion>{content}</TextRegion>", version="2013"), "a.xml")

    def both(text):
        added = equiv(text.upper(), 'index="1" comments="normalized" conf="0.900"')
        return equiv(text, 'index="0"') + added

    words = f"<Word>{both('az')}</Word><Word>{both('ur')}</Word>"
    content = f'<TextLine><Coords points="1,2 3,4"/>{words}{both("az ur")}<TextStyle/></TextLine>'
    expected = page(f"<TextRegion>{content}</TextRegion>")
    assert etree.tostring(etree.fromstring(written(document, "page"))).decode() == expected


def test_alto_gains_an_alternative_in_each_string():
    first = '<String CONTENT="az" HPOS="1"><Shape/><Glyph/></String>' + string("ki") + "<HYP/>"
    once = written(read(alto(first, string("raly,")), "a.xml"), "alto")
    root = etree.fromstring(once)
    assert [each.text for each in root.iter("{*}ALTERNATIVE")] == ["AZ", "KIRALY", ","]
    assert [etree.QName(each).localname for each in root.find(".//{*}String")] == [
        "Shape",
        "ALTERNATIVE",
        "Glyph",
    ]
    assert written(read(once, "a.xml"), "alto") == once


def test_page_is_written_only_into_page():
    with pytest.raises(InputError, match="choose another output format"):
        written(read("az ur"), "page")


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("UTF-8", "utf-8-sig"), ("UTF-8", "utf-16"), ("UTF-8", "cp1250"), ("ISO-8859-2", "latin2")],
)
def test_xml_in_any_encoding(declared, actual):
    xml = f'<?xml version="1.0" encoding="{declared}"?>\r\n' + alto(string("őrző š"))
    assert read(xml.encode(actual), "upload").text == "őrző š\n"


def test_external_entities_are_not_read(tmp_path):
    (tmp_path / "other.txt").write_text("titok")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="external entities"):
        read(doctype + tei("<p>&x;</p>"), "a.xml")


def test_a_parameter_entity_reads_no_file(tmp_path):
    (tmp_path / "other.dtd").write_text('<!ENTITY x "titok">')
    doctype = f'<!DOCTYPE TEI [<!ENTITY % p SYSTEM "{(tmp_path / "other.dtd").as_uri()}">%p;]>'
    with pytest.raises(InputError):
        read(doctype + tei("<p>&x;</p>"), "a.xml")


def test_internal_entities_are_read():
    assert read('<!DOCTYPE TEI [<!ENTITY s "ſ">]>' + tei("<p>e&s;</p>"), "a.xml").text == "eſ\n"


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]>' + tei("<p>&e9;</p>"), "limit"),
        (tei("<hi>" * 5000 + "</hi>" * 5000), "nested deeper"),
        (tei("\n\n<p>az"), "line 3: is not well-formed"),
    ],
    ids=["entities", "depth", "syntax"],
)
def test_bad_xml_is_refused(xml, message):
    with pytest.raises(InputError, match=message):
        read(xml, "a.xml")

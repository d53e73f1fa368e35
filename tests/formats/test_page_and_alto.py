"""The formats of handwriting and print recognition, and XML that is unsafe to trust."""

import pytest

from normalizer.errors import InputError
from tests.formats.samples import loci, read, tei, written


def page(content):
    return (
        '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
        f'<Page imageFilename="scans/12r.jpg">{content}</Page></PcGts>'
    )


def equiv(text, attributes=""):
    return f"<TextEquiv {attributes}><Unicode>{text}</Unicode></TextEquiv>"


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
            f'<TextRegion id="unlisted">{line("vege")}</TextRegion>'
            f'<TextRegion id="b">{line("raly")}</TextRegion>'
            f'<TextRegion id="a">{line("ki¬", 10)}{line("az", 9)}</TextRegion>'
        ),
        "a.xml",
    )
    assert document.text == "az\nki¬\nraly\n\nvege\n"
    assert loci(document)[1:] == [("ki¬\nraly", "p. 12r l. 2"), ("vege", "p. 12r l. 4")]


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


def test_punctuation_after_a_hyphenated_word_is_kept():
    document = read(alto(string("ki", 1, "kiraly"), string("raly,", 2, "kiraly")), "a.xml")
    assert document.text.split() == ["kiraly", ","]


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

"""Reading TEI, and editing it in place."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace

from tests.formats.samples import loci, notes, read, shouted_units, tei, written


def normalized(body):
    return written(read(tei(body), "a.xml"), "text").decode().strip()


def edited(xml, units=None):
    return written(read(xml, "a.xml"), "tei", units)


def canonical(xml):
    return etree.tostring(etree.fromstring(xml).getroottree(), method="c14n")


def orig_side(xml):
    """The document without the choices that have a `cert`, as only the added ones do here."""
    root = etree.fromstring(xml)
    for reg in root.findall(".//{*}reg[@cert]"):
        choice = reg.getparent()
        choice.remove(reg)
        choice.tag = choice[0].tag = "added"
    etree.strip_tags(root, "added")
    return etree.tostring(root.getroottree(), method="c14n")


def joined_in_pairs(document):
    """Units as if the model had joined every two neighbouring words."""
    units = []
    for unit in shouted_units(document.content):
        last = units[-1] if units else None
        between = document.text[last.end : unit.start] if last else ""
        if between in (" ", "\n") and last.kind == unit.kind == "word" and not last.alternative:
            original = document.text[last.start : unit.end]
            form = last.normalized + unit.normalized
            units[-1] = replace(
                last, original=original, normalized=form, end=unit.end, alternative=(last, unit)
            )
        else:
            units.append(unit)
    return units


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<p>az ki\n  <lb break="no"/>\n raly ment</p>', "AZ KIRALY\nMENT"),
        ('<p>ki<pc>-</pc><lb break="no"/>raly</p>', "KIRALY"),
        ("<p>ki-<lb/>raly</p>", "KIRALY"),
        ("<p>az<lb/>ur\n\n ment</p>", "AZ\nUR MENT"),
        ('<p>az<pb n="2"/>ur<cb/>ki<pb break="no"/>raly</p>', "AZ\nUR\nKIRALY"),
        ('<p><pb/>ki<pb ed="#B"/>ra<lb ed="#B"/>ly<lb/>ment</p>', "KIRALY\nMENT"),
        ('<p>ki<lb type="inWord"/>ra <lb type="worddiv"/>ly</p>', "KIRALY"),
        (
            '<p><w>ki</w>\n<pc join="both">-</pc>\n<lb/><w>raly</w> <pc join="left">.</pc></p>',
            "KIRALY.",
        ),
        ("<p><choice><expan> </expan><abbr>kir</abbr></choice></p>", "KIR"),
        (
            "<p><choice><sic>vr</sic><corr/></choice> <choice><orig>ez</orig><reg/></choice></p>",
            "VR EZ",
        ),
        ("<p>az <am>⁊</am> k<am>.</am><ex>i</ex></p>", "AZ ⁊ KI"),
        ("<p><restore><del>az</del></restore> <del>ez <restore>ur</restore></del></p>", "AZ UR"),
        ("<p>az<del> ez </del>ur</p>", "AZ UR"),
        ('<p>az <delSpan spanTo="#e"/>ez</p><p>is <anchor xml:id="e"/>ur</p>', "AZ\n\nUR"),
        ('<p>az <delSpan spanTo="#nowhere"/>ur</p>', "AZ UR"),
        ('<p>az ur<app from="#a"><lem>ur</lem><rdg>ez</rdg></app></p>', "AZ UR"),
        ("<p><app><rdg>ez</rdg><rdgGrp><rdg>oz</rdg><lem>az</lem></rdgGrp></app></p>", "AZ"),
        ("<p>az <app><lem/><rdg>ez</rdg></app> ur</p>", "AZ UR"),
        ("<p>az</p><listBibl><head>Irodalom</head><bibl>Egy</bibl></listBibl>", "AZ"),
        ('<p>az <x:y xmlns:x="urn:x">ur</x:y></p>', "AZ UR"),
        ("<table><row><cell>ki-</cell><cell>raly</cell></row></table>", "KI-\n\nRALY"),
        ('<p>ki<pb break="no"/><fw>12</fw><lb/>raly</p>', "KIRALY"),
        ("<p><hi>K</hi>i<!-- x -->ra<unclear>l</unclear><supplied>y</supplied></p>", "KIRALY"),
        ("<p>ki<subst>\n<del>l</del>\n<add>r</add>\n</subst>aly <del>ez</del></p>", "KIRALY"),
        ("<p>ki<note>jegyzet</note>raly <gap/> ur</p>", "KIRALY [...] UR"),
        ("<p><choice><sic>kirly</sic><corr>kiraly</corr></choice></p>", "KIRALY"),
        (
            "<p><choice><abbr>k.</abbr><expan>k<am>.</am><ex>iraly</ex></expan></choice></p>",
            "KIRALY",
        ),
        ("<p><app><rdg>ur</rdg><lem>kiraly</lem></app></p>", "KIRALY"),
        ('<p><w>az</w><w part="I">ki</w><w part="F">raly</w><pc>.</pc></p>', "AZ KIRALY."),
        ("<p><w>ki\n <lb/>raly</w> <w>ment</w><lb/><w>el</w></p>", "KIRALY\nMENT\nEL"),
        ("<p><s>az ur</s><s>ment</s></p>", "AZ UR MENT"),
        ("<head>az</head><lg><l>ur</l><l>ment</l></lg>", "AZ\n\nUR\nMENT"),
        ("<p>az <choice><orig>vr</orig><reg>úr</reg></choice> ment</p>", "AZ úr MENT"),
        ('<p><w norm="úr">vr</w> <reg>ment</reg> el</p>', "úr ment EL"),
        ('<p>az <foreign>pater <hi xml:lang="ohu">ur</hi></foreign></p>', "AZ pater UR"),
        ('<p xml:lang="la">pater noster</p><p>az &amp; ez</p>', "pater noster\n\nAZ & EZ"),
    ],
)
def test_the_text_of_markup(body, expected):
    assert normalized(body) == expected


def test_a_glyph_is_its_mapping_or_a_gap():
    glyph = '<glyph xml:id="s"><mapping>\uf1ac</mapping><mapping>U+017F</mapping></glyph>'
    xml = tei('<p>i<g ref="#s"/>ten <g ref="#x"/></p>', f"<charDecl>{glyph}</charDecl>")
    document = read(xml, "a.xml")
    assert document.text == "iſten [...]\n"
    assert "read as a gap" in notes(document)
    assert choice('i<g ref="#s"/>ten', "ISTEN") in written(document, "tei").decode()


def test_an_entity_may_hold_markup():
    xml = '<!DOCTYPE TEI [<!ENTITY k "<hi>ki</hi>raly">]>' + tei("<p>az &k;</p>")
    assert read(xml, "a.xml").text == "az kiraly\n"
    assert written(read(edited(xml), "a.xml"), "text") == b"AZ KIRALY\n"


def test_p4_has_its_languages_and_forms_in_other_attributes():
    body = '<p>az <orig reg="úr">vr</orig> <hi lang="lat">pater</hi></p>'
    document = read(f'<TEI.2><text lang="hun"><body>{body}</body></text></TEI.2>', "a.xml")
    assert written(document, "text").decode() == "AZ úr pater\n"


def test_no_choice_is_put_where_the_schema_allows_none():
    xml = tei("<sp><quote>meg</quote><quote>zocot</quote></sp><p><ex>es is</ex></p>")
    document = read(xml, "a.xml")
    units = joined_in_pairs(document)[:1] + shouted_units(document.content)[-2:]
    root = etree.fromstring(written(document, "tei", units))
    assert {etree.QName(each.getparent()).localname for each in root.iter("{*}choice")} == {"quote"}
    assert "2 words left without a <reg>" in notes(document)


def test_pages_and_lines_are_loci():
    body = '<pb n="1r"/><p><lb n="4"/>az <lb/>ur <pb n="1v"/><lb/>ment</p>'
    assert loci(read(tei(body), "a.xml")) == [
        ("az", "p. 1r l. 4"),
        ("ur", "p. 1r l. 5"),
        ("ment", "p. 1v l. 1"),
    ]


def choice(original, form, cert="0.900"):
    return f'<choice><orig>{original}</orig><reg cert="{cert}">{form}</reg></choice>'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("az, 12", f"{choice('az', 'AZ')}, 12"),
        ("<w>ygen</w>", f"<w>{choice('ygen', 'YGEN', '0.500')}</w>"),
        ("<hi>U</hi>r", choice("<hi>U</hi>r", "UR")),
        ('<w>u<lb break="no"/>r</w>', "<w>" + choice('u<lb break="no"/>r', "UR") + "</w>"),
        ("<hi>, u</hi>r", f"<hi>, {choice('u', 'UR')}</hi>{choice('r', '')}"),
        ("<ex>es</ex>", choice("<ex>es</ex>", "ES")),
        *((same, same) for same in ("<note>az</note>", "<foreign>et</foreign>", "<del>az</del>")),
    ],
)
def test_where_the_choice_goes(before, after):
    assert canonical(edited(tei(f"<p>{before}</p>"))) == canonical(tei(f"<p>{after}</p>"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (choice("<hi>v</hi>r", "vér"), choice("<hi>v</hi>r", "VR")),
        ('<w norm="vér">vr</w>', f"<w>{choice('vr', 'VR')}</w>"),
    ],
)
def test_a_regularization_that_is_no_longer_settled_gives_way(before, after):
    kept = choice("az", "a")
    document = read(tei(f"<p>{kept} {before}</p>"), "a.xml")
    document = dataclasses.replace(document, settled=document.settled[:1])
    assert canonical(written(document, "tei")) == canonical(tei(f"<p>{kept} {after}</p>"))


def test_a_prefixed_namespace_and_the_prolog_are_kept():
    xml = (
        '<?xml-model href="a.rng"?><!-- <p> --><t:TEI xmlns:t="http://www.tei-c.org/ns/1.0">'
        '<t:text n="a>b"><t:p>az<![CDATA[ < ]]></t:p></t:text></t:TEI><!-- vége -->'
    )
    result = edited(xml)
    assert b"<t:choice><t:orig>az</t:orig>" in result
    assert orig_side(result) == canonical(xml)


LEAVES = [
    *("az", "ki", "raly", "o̗", " ", " ", "\n  ", ",", "-", "&amp;", "&lt;", "&#13;", "[", "]"),
    *("<lb/>", '<lb break="no"/>', "<pb/>", "<gap/>", "<!-- <x> -->", "<?pi a>b?>", "<ex>e s</ex>"),
    *("<am>⁊</am>", "<g/>", "<pc>,</pc>"),
    *("<g>r</g>", "<choice><orig>vr</orig> <reg>úr</reg></choice>", "<w>ez</w>"),
]
WRAPPERS = [
    *(f"<{name}>%s</{name}>" for name in ("hi", "add", "del", "note", "foreign", "unclear")),
    "<choice><sic>x</sic><corr>%s</corr></choice>",
    "<app><lem>%s</lem><rdg>x</rdg></app>",
    "<subst><del>x</del><add>%s</add></subst>",
]
phrases = st.recursive(
    st.lists(st.sampled_from(LEAVES), max_size=5).map("".join),
    lambda inner: (
        st.builds(str.__mod__, st.sampled_from(WRAPPERS), inner)
        | st.lists(inner, min_size=2, max_size=4).map("".join)
    ),
    max_leaves=8,
)
bodies = st.builds("<p>{}</p><lg>\n<l>{}</l>\n<l>{}</l></lg>".format, phrases, phrases, phrases)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(bodies, st.booleans())
def test_the_orig_side_is_the_input_and_a_second_run_changes_nothing(body, join):
    def run(xml):
        return edited(xml, joined_in_pairs(read(xml, "a.xml")) if join else None)

    once = run(tei(body))
    assert orig_side(once) == canonical(tei(body))
    assert run(once) == once


def test_composed_tei_keeps_pages_lines_and_words():
    document = read("az ki-\nraly <&>\n\nment\n\fel", "a&b.txt")
    once = written(document, "tei")
    again = read(once, "a.xml")
    assert loci(again) == loci(document)
    assert written(again, "text").split() == written(document, "text").split()
    assert written(again, "tei") == once

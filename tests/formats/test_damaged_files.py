"""A damaged file is read and written, or refused with a message: it never stops a whole run."""

import random
import re
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest

from normalizer.errors import NormalizerError
from tests.formats.samples import formats_for, read, tei, written, zipped

VALUES = [b"", b"-1", b"9" * 5000, b"A0", b"ZZZZZZZ9", b"nan", b"s", "²".encode(), b"&#13;"]
VALUE = re.compile(rb'(?<==")[^"]*|(?<=>)[^<]+')


def word_document():
    document, saved = docx.Document(), BytesIO()
    document.add_paragraph("az ki-\nraly")
    document.save(saved)
    with ZipFile(saved) as archive:
        return zipped({"word/document.xml": archive.read("word/document.xml")})


SAMPLES = {
    "a.docx": word_document(),
    "a.xlsx": written(read("az ur"), "xlsx"),
    "tei.xml": tei(
        '<pb n="1"/><p>ki<lb n="2" break="no"/>raly <w norm="az">az</w> '
        '<choice><orig>vr</orig><reg cert="0.5">úr</reg></choice></p>'
    ).encode(),
    "page.xml": b'<PcGts><Page imageFilename="1.jpg"><ReadingOrder><OrderedGroup>'
    b'<RegionRefIndexed index="0" regionRef="a"/></OrderedGroup></ReadingOrder><TextRegion id="a">'
    b"<TextLine><TextEquiv><Unicode>az ur</Unicode></TextEquiv></TextLine></TextRegion></Page>"
    b"</PcGts>",
    "alto.xml": b'<alto><Page PRINTED_IMG_NR="1"><TextBlock><TextLine>'
    b'<String CONTENT="ki" SUBS_TYPE="HypPart1" SUBS_CONTENT="kiraly"/><HYP/></TextLine><TextLine>'
    b'<String CONTENT="raly" SUBS_TYPE="HypPart2"/></TextLine></TextBlock></Page></alto>',
    "tags.xml": b'<PcGts><Page><TextRegion type="drop-capital"><Coords points="0,0 9,9"/><TextLine>'
    b"<TextEquiv><Unicode>A</Unicode></TextEquiv></TextLine></TextRegion><TextRegion><TextLine "
    b'custom="abbrev {offset:2; length:1; expansion:ur;}"><Word custom="del {offset:0; length:1;}">'
    b'<TextEquiv index="1"><Unicode>z u</Unicode></TextEquiv></Word></TextLine></TextRegion></Page>'
    b"</PcGts>",
}


def damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.7:
        with ZipFile(BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(list(parts))
        return zipped(parts | {name: damaged(parts[name], chance)})
    if chance.random() < 0.5:
        start, end = chance.choice(list(VALUE.finditer(data))).span()
        return data[:start] + chance.choice(VALUES) + data[end:]
    start = chance.randrange(len(data))
    return (
        data[:start] + chance.randbytes(chance.randrange(3)) + data[start + chance.randrange(9) :]
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_by_name(name):
    chance = random.Random(0)
    refusals = []
    for _ in range(200):
        try:
            document = read(damaged(SAMPLES[name], chance), name)
        except NormalizerError as error:
            refusals.append(str(error))
            continue
        for format in formats_for(document):
            written(document, format)
    assert 0 < len(refusals) < 200
    assert all(refusal.startswith(name) for refusal in refusals)

"""Whatever the server can tell an annotator has a message in the workbench's own words."""

import re

from normalizer.formats import notes
from normalizer.formats.tei.elements import SKIPPED
from normalizer.service.errors import CODES
from tests.project.docs import ROOT


def test_every_error_and_note_has_a_message():
    paths = [*ROOT.glob("normalizer/formats/**/*.py"), *ROOT.glob("service/workbench/*.py")]
    source = "".join(path.read_text("utf-8") for path in paths)
    errors = {*re.findall(r'"((?:file|export)\.\w+)"', source), *CODES.values()}
    remarks = set(re.findall(r'notes\.add\(\s*(?:f?".*"|\w+),\s*"(\w+)"', source))
    asides = {*re.findall(r'set_aside\("(.+?)",', source), *filter(None, SKIPPED.values())}
    asides |= {notes.STRUCK_OUT, notes.EXPANDED, notes.CORRECTED}
    assert min(map(len, (errors, remarks, asides))) > 8
    kinds = {"error": errors, "note": remarks, "aside": asides}
    messages = (ROOT / "service/static/js/messages/hu.js").read_text("utf-8")
    keys = [f"{kind}.{code}" for kind, codes in kinds.items() for code in codes]
    assert [key for key in keys if f'"{key}":' not in messages] == []
    assert "--" not in messages

"""Lemmas and tags in each output format, as `run` writes them and `evaluate` reads them."""

import json

import conllu
import pytest
from lxml import etree

from normalizer.cli import main
from tests.formats.test_writers import cells

TEXT = "Az embert egfel kertben."
ACCUSATIVE = "Case=Acc|Number=Sing"


@pytest.fixture
def run(tmp_path):
    def output(content, name, target, *options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        assert main(["run", str(tmp_path / name), "-o", str(tmp_path / target), *options]) == 0
        return (tmp_path / target).read_bytes()

    return output


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx"])
def test_tables_gain_columns_and_still_come_back(run, format):
    table = run(TEXT, "a.txt", f"b.{format}", "--tags")
    header, _, noun, split, *_ = cells(table, format)
    assert header[5:] == ["lemma", "upos", "feats"]
    assert (noun[5:], split[5]) == (["ember", "NOUN", ACCUSATIVE], "egy fél")
    assert cells(run(table, f"c.{format}", "d.tsv"), "tsv")[2][2] == "embert"
    assert len(cells(run(TEXT, "a.txt", f"e.{format}"), format)[0]) == 5


def test_conllu_and_vertical_have_them_unasked(run):
    (sentence,) = conllu.parse(run(TEXT, "a.txt", "b.conllu").decode())
    assert [token["lemma"] for token in sentence] == ["az", "ember", "_", "egy", "fél", "kert", "."]
    assert sentence[1]["feats"] == {"Case": "Acc", "Number": "Sing"}
    assert f"\tember\tNOUN\t{ACCUSATIVE}\n" in run(TEXT, "a.txt", "b.vert").decode()


def test_a_treebank_keeps_its_own_tags_and_gains_those_of_its_own_forms(run):
    rows = ["1\tembert\tEMBER\tADJ" + "\t_" * 6, "2\tembert" + "\t_" * 7 + "\tNorm=kertben"]
    ((own, added),) = conllu.parse(run("\n".join(rows) + "\n\n", "a.conllu", "b.conllu").decode())
    assert (own["lemma"], own["upos"], own["feats"]) == ("EMBER", "ADJ", None)
    assert (added["lemma"], added["upos"], added["feats"]["Case"]) == ("kert", "NOUN", "Ine")


@pytest.mark.parametrize("name", ["a.txt", "a.xml"])
def test_tei_has_them_on_the_words_of_each_reg_and_is_read_back(run, name):
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>{TEXT}</p></body></text></TEI>'
    written = run(tei if name == "a.xml" else TEXT, name, "b.xml", "--tags")
    words = etree.fromstring(written).findall(".//{*}reg/{*}w")
    assert [word.text for word in words] == ["Az", "embert", "egy", "fél", "kertben"]
    assert dict(words[1].attrib) == {"lemma": "ember", "pos": "NOUN", "msd": ACCUSATIVE}
    assert run(written, "c.xml", "d.txt").decode().strip() == "Az embert egy fél kertben."


def test_a_format_with_no_place_for_them_is_refused(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(TEXT)
    assert main(["run", str(tmp_path / "a.txt"), "--tags"]) == 1
    assert "use --to with one of: conllu" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "gold.conllu",
            f"1\tembert\tember\tNOUN\t_\t{ACCUSATIVE}\t_\t_\t_\tNorm=embert\n"
            "2\t,\t,\tPUNCT\t_\t_\t_\t_\t_\t_\n"
            f"3\tkertben\tkert\tNOUN\t_\t{ACCUSATIVE}\t_\t_\t_\tNorm=kertben\n\n",
        ),
        (
            "gold.tsv",
            "original\tnormalized\tLemma\tUPOS\tfeats\n"
            f"embert\tembert\tember\tNOUN\t{ACCUSATIVE}\nkertben\tkertben\tkert\tNOUN\t{ACCUSATIVE}\n",
        ),
    ],
)
def test_evaluate_scores_them(tmp_path, capsys, name, content):
    (tmp_path / name).write_text(content)
    assert main(["evaluate", str(tmp_path / name), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["words"], report["tags"]) == (2, {"lemma": 1, "upos": 1, "inflection": 0.5})

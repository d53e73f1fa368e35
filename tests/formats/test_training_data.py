"""The readers of pairs, verses, modern text and rule tables."""

from pathlib import Path

import pytest

from normalizer.errors import InputError
from normalizer.formats.modern import modern_files, read_modern
from normalizer.formats.pairs import read_pairs, write_pairs
from normalizer.formats.rule_table import read_rule_table
from normalizer.formats.source import Source
from normalizer.formats.verses import read_verses, verse_files


@pytest.fixture
def save(tmp_path):
    def save(text, name="data.tsv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return Source.from_path(path)

    return save


@pytest.mark.parametrize(
    "text",
    [
        "ygen\tigen\n\nmeg zocot\tmegszokott\n",
        "\nygen \tigen\t\n\t\n\nmeg zocot\tmegszokott\t\nkihagyva\t\n\n",
        "Proba\n\nNormalized\tOriginal\nigen\tygen\n\nmegszokott\tmeg zocot\n",
        "old\tnew\nygen\tigen\n\nmeg zocot\tmegszokott\n",
        '"ygen"\t"igen"\n\n"meg zocot"\t"megszokott"\n',
        "ygen;igen\n;\nmeg zocot;megszokott\n",
        "ygen,igen\n\nmeg zocot,megszokott\n",
        "lap sor\n1r\t1\tygen\tigen\t\n\n1r\t2\tmeg zocot\tmegszokott\tjegyzet\n",
        "Proba\nÉv:\t1490\n\nlap\n1r\tygen\tigen\t\n\n1r\tmeg zocot\tmegszokott\t\n",
        "1\tygen\tigen\n\n2\tmeg zocot\tmegszokott\n",
    ],
)
def test_pairs(save, text):
    assert read_pairs(save(text)) == [("ygen", "igen"), None, ("meg zocot", "megszokott")]


@pytest.mark.parametrize(
    "pairs",
    [
        [('"', '"'), ('"az"', "az"), ("'s", "és"), ('"', '"')],
        [("word", "word"), ("az", "az")],
        [("the", "the"), ("worde", "word"), ("az", "az")],
        [("ane tun", "antun"), ("worde", "word"), ("az", "az")],
        [("az", "az"), None, ("forme", "form"), ("az", "az")],
        [(",", ","), ("#", "#"), ("1", "1"), ("az", "az")],
        [("az", "az"), ("1", "1"), ("2", "2")],
    ],
)
def test_pairs_that_look_like_quoting_or_a_header_are_kept(save, pairs):
    assert read_pairs(save("".join("\t".join(pair or ()) + "\n" for pair in pairs))) == pairs


def test_written_pairs_are_read_back(tmp_path):
    pairs = [("==fel", "fél"), None, ("'==fel", "'s"), ('"', "-e")]
    with (tmp_path / "pairs.tsv").open("wb") as stream:
        write_pairs(pairs, stream)
    assert read_pairs(Source.from_path(tmp_path / "pairs.tsv")) == pairs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs"),
        ("ygen igen\nur úr\n", "two columns"),
        ("ygen\tigen\nur úr\naz\taz\n", "line 2"),
        ("ygen\tigen\tIGEN\nur\túr\tÚR\n", "ambiguous"),
    ],
)
def test_bad_pairs_are_explained(save, text, message):
    with pytest.raises(InputError, match=message):
        read_pairs(save(text))


def test_what_is_left_out_of_pairs_is_said(save):
    source = save("Proba\nold\tnew\tx\nvr\tNA\nNA\tna\n#N/A\taz\nNA\tNA\nzo\t?\nez\t\tegy\n")
    assert read_pairs(source) == [("NA", "na")]
    assert list(source.notes) == [
        "left out 5 rows with a side missing (lines 3, 5, 6, 7, 8)",
        "set aside: the title above the table (1 word, 5 characters)",
        "set aside: the column 'x' (1 word, 3 characters)",
    ]


@pytest.mark.parametrize("columns", ["forrás,Második", "1, 3"])
def test_the_columns_of_pairs_can_be_named(columns):
    table = "forrás\telső\tmásodik\nvylag\tvillog\tvilág\nygen\tigény\tigen\n"
    source = Source(table.encode(), "a.tsv", column=columns)
    assert read_pairs(source) == [("vylag", "világ"), ("ygen", "igen")]


def test_only_the_checked_words_of_a_workbench_export_are_pairs(save):
    rows = ["vr\túr\tconfirmed", "zo\tszó\tsuggested", "ez\tez\tautomatic", "ew\tő\tedited"]
    source = save("\n".join(["original\tnormalized\tstatus", *rows]))
    assert read_pairs(source) == [("vr", "úr"), None, ("ew", "ő")]
    assert list(source.notes) == ["left out 2 rows that nobody has checked (lines 3, 4)"]


def test_verses_are_joined_by_locus_and_occurrence(save, tmp_path):
    rows = ["1\taz ur", "1\tez ur", "2\tcsak itt", "3\taz §§ ez", "4\taz §§ ez", "5\t"]
    original = save("".join(f"Mt\t1\t{row}\n" for row in rows), "X_b.tsv")
    rows = ["5\taz úr", "4\taz ez", "3\taz 1 §§ ez 2", "1\taz úr", "1\tez úr"]
    normalized = save("".join(f"Mt\t1\t{row}\n" for row in rows), "X_n.tsv")
    assert verse_files(tmp_path) == [tmp_path / "X_b.tsv"]
    verses = read_verses(original, normalized)
    assert verses.pairs == [("az ur", "az úr"), ("ez ur", "ez úr"), ("az", "az 1"), ("ez", "ez 2")]
    assert verses.skipped == {"no partner": 1, "no text": 1, "unequal §§": 1}


@pytest.mark.parametrize(
    "text",
    [
        "Az úr, –\nment. 12 Jött-e?",
        "# global.columns = FORM LEMMA\nAz\taz\núr\túr\n#\t#\nment\tmegy\n.\t.\n\nJött-e\tjön\n",
        "# text = Az úr ment\n"
        + "".join(
            row and row + "\t_" * 8 + "\n" or "\n"
            for row in [
                "1\tAz",
                "2-3\túr",
                "2\tú",
                "3\tr",
                "3.1\tvan",
                "4\t,",
                "5\tment",
                "",
                "1\tJött-e",
            ]
        ),
    ],
)
def test_modern_sentences(save, text):
    assert read_modern(save(text)).sentences == [["Az", "úr", "", "ment"], ["Jött-e"]]


@pytest.mark.parametrize(
    "text", ["az\t7\núr\t2\n", "word;count\naz;7\núr;2\n", "   7 az\n   2 úr\n", "az 3\núr 2\naz 4"]
)
def test_word_counts(save, text):
    assert read_modern(save(text)) == ([], {"az": 7, "úr": 2}, {})


@pytest.mark.parametrize("count", ["1200", "1,200", "1.200", "1\u00a0200", "1200.0", "1.2E+03"])
def test_counts_as_spreadsheets_write_them(save, count):
    assert read_modern(save(f"az\t{count}\n")).counts == {"az": 1200}


def test_modern_folders_are_searched_in_order(save, tmp_path):
    files = [Path(save("az", name).name) for name in ("a.txt", "b/a.txt")]
    save("az", ".hidden")
    assert modern_files([tmp_path, files[0]]) == files


@pytest.mark.parametrize(
    "text", ["sz\tz\t2.5\nö\tew\n", "Original;Modern;Weight\nz;sz;2,5\n\new;ö;1\n"]
)
def test_rule_table(save, text):
    assert read_rule_table(save(text)) == [("sz", "z", 2.5), ("ö", "ew", 1.0)]


@pytest.mark.parametrize(
    "row", ["ö\tew\tsok", "ö\tew\t-1", "ö\tew\tnan", "ö\tew\t1,200", "\tew\t1"]
)
def test_a_bad_rule_is_named(save, row):
    with pytest.raises(InputError, match="line 2"):
        read_rule_table(save(f"sz\tz\t2\n{row}\nk\tc\t1\n"))


def test_exports_that_were_joined_into_one_file(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_bytes("original\tnormalized\nvr\túr\n".encode("utf-8-sig") * 2)
    assert read_pairs(Source.from_path(path)) == [("vr", "úr")] * 2

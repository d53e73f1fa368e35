"""Results in a notebook, and what a table hands to the normalizer."""

import pandas
import pytest
from lxml import html

from normalizer import InputError

NAN = float("nan")


def test_a_result_becomes_a_data_frame(nz):
    frame = nz.normalize("zerzete zerent", tags=True).to_pandas()
    assert frame[["original", "normalized", "start"]].to_numpy().tolist() == [
        ["zerzete", "szerzete", 0],
        ["zerent", "szerint", 8],
    ]
    assert frame.lemma[1] == "szerint"
    assert nz.normalize_tokens(frame.original[::-1]).text == "szerint\nszerzete"


def test_a_result_is_shown_briefly_and_its_text_stays_text(nz):
    result = nz.normalize('zerent <img src="x"> ' * 200)
    assert len(repr(result)) < 120 and "szerint" in repr(result.units[0])
    view = html.fromstring(result._repr_html_())
    assert {element.tag for element in view.iter()} == {"div", "span", "br", "p"}
    assert "more units" in view.text_content()


@pytest.mark.parametrize(
    ("method", "given", "cause"),
    [
        ("normalize", ["zerent"], "normalize_tokens"),
        ("normalize", NAN, "not nan"),
        ("normalize", b"zerent", "Expected a text"),
        ("suggest", None, "None, not a string"),
        ("suggest_many", NAN, "list of words"),
        ("normalize_tokens", pandas.Series(["zerent", NAN]), "Word 1 is nan"),
    ],
)
def test_what_is_no_text_gets_our_own_error(nz, method, given, cause):
    with pytest.raises(InputError, match=cause):
        getattr(nz, method)(given)


def test_a_correction_with_a_missing_side_teaches_nothing(nz):
    adaptation = nz.adaptation()
    with pytest.raises(InputError, match="missing value"):
        adaptation.confirm_all([("fwl", "fül"), ("zerent", NAN)])
    assert adaptation.is_empty

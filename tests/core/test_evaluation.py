import numpy as np
import pytest

from normalizer import InputError
from normalizer.evaluation import Mistake, evaluate
from normalizer.evaluation.measures import calibration_error


def test_figures_of_a_small_gold_text(toy):
    gold = [
        ("cert", "Kert"),
        ("meg neez", "megnéz"),
        (".", "."),
        None,
        ("zyuhez", "szívhez"),
        ("zem", "qqqq"),
        ("zem", "qqqq"),
    ]
    report = evaluate(toy, gold)
    assert (report.words, report.seen_words) == (5, 4)
    assert report.top == {1: 0.6, 3: 0.6, 5: 0.6, 10: 0.6}
    assert (report.seen_accuracy, report.unseen_accuracy) == (0.5, 1)
    assert report.character_error_rate == 8 / 25
    assert report.running_text_accuracy == pytest.approx(0.6)
    assert (report.joins.precision, report.joins.recall, report.joins.expected) == (1, 1, 1)
    assert report.splits.recall is None
    assert report.annotator_accuracy == 0.8  # The second `zem` has been taught by the first.
    assert report.errors == [Mistake("zem", "qqqq", "szem", 2)]


def test_calibration_error_is_the_weighted_gap_of_each_bin():
    confidence, right = np.array([0.95, 0.95, 0.25, 0.25]), np.array([True, False, False, False])
    assert calibration_error(confidence, right) == pytest.approx((0.45 + 0.25) / 2)


def test_gold_without_words_is_refused(toy):
    with pytest.raises(InputError, match="no words"):
        evaluate(toy, [(".", "."), None])

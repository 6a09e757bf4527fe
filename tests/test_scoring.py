"""Matching and the metrics of answers, against values worked out on paper."""

import pytest

from tempqa.evaluation.scores import metrics
from tempqa.evaluation.scores.matching import Guess, overlap

# (gold, predicted), a letter for each answer.
PAPER = {
    "half": ("ab", "a"),  # P 1, R 1/2, F1 2/3, rank 1
    "extra": ("a", "bcad"),  # P 1/4, R 1, F1 2/5, rank 3
    "wrong": ("a", "b"),
    "silent": ("a", ""),
    "rash": ("", "a"),
    "rightly silent": ("", ""),
}
MARKS = [overlap(gold, list(map(Guess, given)), "timestamp") for gold, given in PAPER.values()]


def test_the_benchmarks_recipe():
    # Four have gold. P = (1 + 1/4) / 4 = 5/16; R = (1/2 + 1) / 4 = 3/8; F1 = 2PR / (P + R)
    assert metrics.recipe(MARKS) == pytest.approx((5 / 16, 3 / 8, 15 / 44))


def test_gerbil_macro():
    # All six count, and the last scores 1. F1 = (2/3 + 2/5 + 1) / 6
    assert metrics.gerbil_macro(MARKS) == pytest.approx((9 / 24, 5 / 12, 31 / 90))


def test_gerbil_micro():
    # TP 2, FP 5, FN 3
    assert metrics.gerbil_micro(MARKS) == pytest.approx((2 / 7, 2 / 5, 1 / 3))


def test_gerbil_qald():
    # "silent" now has precision 1: P = (1 + 1/4 + 1 + 1) / 6 = 13/24; R = 10/24
    assert metrics.gerbil_qald(MARKS) == pytest.approx((13 / 24, 10 / 24, 65 / 138))
    assert metrics.gerbil_qald(MARKS[2:3]) == (0, 0, 0)


def test_the_metrics_of_the_first_answers():
    assert metrics.hits_at_1(MARKS) == 1 / 4
    assert metrics.mrr(MARKS) == pytest.approx((1 + 1 / 3) / 4)
    assert metrics.c_at_1_of(MARKS) == (1 + 1 * 1 / 4) / 4


def test_a_bootstrap_interval_is_that_of_a_proportion():
    # 50 right of 100: 0.5 ± 1.96 × sqrt(0.25 / 100)
    found = metrics.intervals([MARKS[0], MARKS[2]] * 50)
    assert found["hits_at_1"] == pytest.approx((0.40, 0.60), abs=0.015)
    assert found == metrics.intervals([MARKS[0], MARKS[2]] * 50)
    assert metrics.intervals([MARKS[0]] * 9)["f1"] == pytest.approx((2 / 3, 2 / 3))


@pytest.mark.parametrize(
    ("gold", "value", "rule", "expected"),
    [
        ("wd:Q42", "http://www.wikidata.org/entity/Q42", "timestamp", True),
        ("wd:Q42", "http://www.wikidata.org/entity/Q421", "timestamp", False),
        ("2001-04-19T00:00:00Z", "2001-04-19", "timestamp", True),
        ("2001-04-19T00:00:00Z", "2001", "timestamp", True),
        ("2001-04-19T00:00:00Z", "2001-04-20", "timestamp", False),
        ("2001-01-01T00:00:00Z", "2001-04-19", "timestamp", False),
        ("2001-01-01T00:00:00Z", "2001-04-19", "year-if-1-january", True),
        ("2001-01-02T00:00:00Z", "2001-04-19", "year-if-1-january", False),
        ("-0043-03-15T00:00:00Z", "-0043-03-15", "timestamp", True),
        ("-043-03-15T00:00:00Z", "0043-03-15", "timestamp", False),
        ("1940", "1940", "timestamp", True),
        ("1940", "1940-06-25", "timestamp", False),
        ("1940", "1940-06-25", "year", True),
        ("476", "0476", "timestamp", True),
        ("true", "false", "timestamp", False),
        ("the label", "urn:x", "timestamp", True),
        ("Zoe\u0308", "Zo\u00eb", "timestamp", True),
        ("(1998-03-01T00:00:00Z, wd:Q42)", "1998", "timestamp", True),
        ("(1998-03-01T00:00:00Z, wd:Q42)", "wd:Q42", "timestamp", True),
        ("(1998-03-01T00:00:00Z, wd:Q42)", "wd:Q43", "timestamp", False),
        ("(I Can't Get No, No)", "No", "timestamp", False),
        ("wd:Q42", "http://www.wikidata.org/entity/Q42", "exact", True),
        ("2001-04-19T00:00:00Z", "2001-04-19", "exact", True),
        ("2001-04-19T00:00:00Z", "2001", "exact", False),
        ("+100", "100", "exact", False),
        ("the label", "urn:x", "exact", False),
    ],
)
def test_how_answers_are_matched(gold, value, rule, expected):
    assert overlap([gold], [Guess(value, "The Label")], rule).rank == expected


def test_exact_strings_spell_a_year_and_a_tuple_alike_on_both_sides():
    year, thing = Guess("1983", kind="date"), Guess("wd:Q42")
    for gold in ("1983", "1983-01-01T00:00:00Z"):
        assert overlap([gold], [year], "exact").is_exact
    assert overlap(["(1983-01-01T00:00:00Z, wd:Q42)"], [year, thing], "exact").is_exact
    assert not overlap(["1983"], [Guess("1983-05-01", kind="date")], "exact").rank

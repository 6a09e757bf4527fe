import pytest

from tempqa import InputError
from tempqa.evaluate.scoring import Prediction, matches, score, score_files


def test_the_recipe_on_paper():
    gold = {"half": ["a", "b"], "extra": ["a"], "silent": ["a"], "absent": ["a"], "empty": []}
    given = {"half": "a", "extra": "abcd", "silent": "", "empty": "a"}
    found = score(gold, {id_: list(map(Prediction, values)) for id_, values in given.items()})
    # P = (1 + 1/4 + 0 + 0) / 4 = 5/16; R = (1/2 + 1 + 0 + 0) / 4 = 3/8; F1 = 2PR / (P + R) = 15/44
    assert (found.macro_precision, found.macro_recall) == (5 / 16, 3 / 8)
    assert found.f1 == pytest.approx(15 / 44)
    assert (found.questions, found.answered, found.missing, found.skipped) == (4, 2, 1, 1)


@pytest.mark.parametrize(
    ("gold", "value", "expected"),
    [
        ("wd:Q42", "http://www.wikidata.org/entity/Q42", True),
        ("wd:Q42", "http://www.wikidata.org/entity/Q421", False),
        ("2001-04-19T00:00:00Z", "2001-04-19", True),
        ("2001-04-19T00:00:00Z", "2001", True),
        ("2001-04-19T00:00:00Z", "2001-04-20", False),
        ("2001-01-01T00:00:00Z", "2001-04-19", False),
        ("-0043-03-15T00:00:00Z", "-0043-03-15", True),
        ("1940", "1940", True),
        ("1940", "1940-06-25", False),
        ("476", "0476", True),
        ("true", "false", False),
        ("the label", "urn:x", True),
        ("Zoe\u0308", "Zo\u00eb", True),
    ],
)
def test_how_answers_are_matched(gold, value, expected):
    assert matches(gold, Prediction(value, "The Label")) == expected


def test_files_with_no_id_in_common_are_refused(tmp_path):
    (tmp_path / "gold.jsonl").write_text('{"id": 1, "answers": ["a"]}')
    (tmp_path / "run.jsonl").write_text('{"id": 2, "answers": []}')
    with pytest.raises(InputError, match="no question id in common"):
        score_files(tmp_path / "gold.jsonl", tmp_path / "run.jsonl")

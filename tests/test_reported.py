"""The cases in reported/. A few may be declined, and none may be answered wrongly."""

from functools import cache

import pytest
from support import AS_OF, ROOT, rows

import tempqa

FOLDER = ROOT / "tests/reported"
MOST_DECLINED = 0.1


def is_right(answers, expected):
    named = [{answer.value, answer.label} & set(expected) for answer in answers]
    return len(named) == len(expected) and set().union(*named) == set(expected)


@pytest.mark.parametrize("folder", [FOLDER, FOLDER / "twin"], ids=["cases", "twin"])
def test_no_case_is_answered_wrongly(folder):
    pipeline = cache(lambda kb: tempqa.Pipeline(folder / kb, as_of=AS_OF))
    cases = rows(folder / "questions.jsonl")
    results = [(case, pipeline(case["kb"]).ask(case["question"]).answers) for case in cases]
    wrong = [case["id"] for case, own in results if own and not is_right(own, case["answers"])]
    declined = [case["id"] for case, own in results if not own]
    assert wrong == []
    assert len(declined) <= MOST_DECLINED * len(cases), declined

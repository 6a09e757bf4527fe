"""The real Wikidata: `TEMPQA_CONTACT=you@example.org python -m pytest -m live`.

These have never been run. They take about 60 requests.
"""

import os

import pytest
from support import cli, shown, write_rows

import tempqa

pytestmark = [
    pytest.mark.live,
    pytest.mark.skipif(not os.environ.get("TEMPQA_CONTACT"), reason="TEMPQA_CONTACT is not set"),
]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("who was president of France in 1990?", "Q2038"),
        ("who was president of the United States when Jaws was released?", "Q9582"),
        ("when was douglas adams born?", "1952-03-11"),  # his label is under `mul`
    ],
)
def test_a_question(question, answer):
    result = tempqa.ask(question, "wikidata")
    assert [one.value.rpartition("/")[2] for one in result.answers] == [answer]
    assert result.requests <= 12


def test_both_searches_find_a_name():
    from tempqa.common.budget import Budget
    from tempqa.kb.remote.opening import open_wikidata

    for hits in open_wikidata().remote.search.searches("douglas adams", Budget(60)):
        assert "http://www.wikidata.org/entity/Q42" in dict(hits)


def test_a_pulled_slice(tmp_path):
    question = "when was Douglas Adams born?"
    questions = write_rows(tmp_path / "q.jsonl", [{"question": question}])
    assert cli("pull", questions, "--into", tmp_path / "kb").returncode == 0
    assert shown(tempqa.ask(question, tmp_path / "kb")) == ["1952-03-11"]

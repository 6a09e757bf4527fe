"""Whole questions, from words to answers."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import AS_OF, ROOT, WORLD, rows, shown

import tempqa

CASES = [row for row in rows(ROOT / "tests/world/questions.jsonl") if "wikidata" in row["layouts"]]


@pytest.fixture(scope="module")
def results(valdoria):
    return {row["id"]: valdoria.ask(row["question"]) for row in CASES}


@pytest.mark.parametrize("row", CASES, ids=lambda row: row["kind"])
def test_valdoria(results, row):
    result = results[row["id"]]
    assert sorted(answer.rstrip("?") for answer in shown(result)) == sorted(row["answers"])
    assert (result.status == "answered") == (result.message is None) == bool(row["answers"])


@pytest.mark.parametrize("row", [row for row in CASES if row["answers"]], ids=lambda r: r["kind"])
def test_both_lambdas_that_are_shown_give_the_same_answers(valdoria, results, row):
    result = results[row["id"]]
    assert valdoria.execute(result.steps.kb_lambda).answers == result.answers
    assert valdoria.execute(result.steps.lambda_).answers == result.answers


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Who was the British monarch in 1985?", ["Elizabeth II"]),
        ("Who was the head of state of Germany in 1985?", []),
        ("Who was the previous president of France?", ["François Hollande"]),
        ("Who was the previous US president in 1962?", ["Dwight D. Eisenhower"]),
        ("Who is the next US president?", []),
        ("Who was the first president?", ["George Washington"]),
        ("Who was the 24th president of the United States?", ["Grover Cleveland"]),
        ("Who is the current World Cup winner?", ["Argentina national football team"]),
        ("When was Nixon president?", ["1969-01-20", "1974-08-09"]),
        ("How long was Ronaldo at Juventus?", ["P3Y"]),
        ("How long did Einstein live?", ["P76Y1M4D"]),
        ("How long after World War I did World War II start?", ["P20Y9M21D"]),
        ("How long has it been since World War II ended?", ["P79Y8M30D"]),
        ("How long had Thatcher been prime minister when the Falklands War began?", ["P2Y10M29D"]),
        ("How long was Obama president after 2015?", ["P1Y19D"]),
        ("Which war ended in 1945?", ["World War II"]),
        (
            "Which films did Nolan direct by 2005?",
            ["Following", "Memento", "Insomnia", "Batman Begins"],
        ),
        ("Who was US president five years after World War II ended?", ["Harry S. Truman"]),
        ("Who was US president during the last year of the Cold War?", []),
        ("Who was UK prime minister during Obama's first year in office?", []),
        ("Did Marie Curie win a Nobel Prize in 1911?", ["true"]),
        ("Which films did the director of Jaws direct in 1993?", ["Jurassic Park"]),
        ("Was Reagan president before Obama?", ["true"]),
        ("Was Reagan US president right before Obama?", ["false"]),
        ("Was Major prime minister of the UK immediately after Thatcher?", ["true"]),
        ("Did Major succeed Thatcher?", ["true"]),
        ("Was Obama president throughout 2012?", ["true"]),
        ("Was Obama president for all of 2017?", ["false"]),
        ("Has Obama been president since 2009?", ["false"]),
        ("Who was not US president in 1963?", []),
    ],
)
def test_sample(sample, question, answers):
    assert shown(sample.ask(question)) == answers


def test_two_names_side_by_side_may_be_declined_but_not_denied(sample):
    result = sample.ask("Was Major UK prime minister immediately after Thatcher?")
    assert shown(result) in ([], ["true"])


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("who was president of valdoria during the glass rebellion?", "glass rebellion"),
        ("who was president of valdoria when paper harbour was released?", "paper harbour"),
        ("who was president of valdoria when tobias quill was born?", "tobias quill"),
        ("who was president of morvania in 1962?", "morvania"),
        ("who was president of valdoria in 1850?", "1850"),
    ],
)
def test_no_answer_names_the_cause(valdoria, question, named):
    result = valdoria.ask(question)
    assert result.status == "no_answer"
    assert named in result.message.lower()


def test_evidence_has_the_answers_fact_and_the_anchors(valdoria):
    _, hale = valdoria.ask("who was president of valdoria during the amber war?").answers
    facts = [
        (e.subject, e.relation, e.start, e.end, e.end_inferred, e.anchor) for e in hale.evidence
    ]
    assert facts == [
        ("Hale Brandvold", "position held", "1941-03-04", "1955-08-12", True, False),
        ("Amber War", "start time", "1939-09-01", "1939-09-01", False, True),
        ("Amber War", "end time", "1945-05-08", "1945-05-08", False, True),
    ]
    assert hale.evidence[0].source == "http://www.wikidata.org/entity/statement/s286"


def test_json_has_the_fields_of_the_contract(valdoria):
    row = json.loads(json.dumps(valdoria.ask("who was president of valdoria in 1962?").to_dict()))
    fields = "id question status answers withheld confidence message steps seconds provenance"
    assert " ".join(row) == f"{fields} warnings requests history"
    assert set(row["steps"]) >= {"lambda", "entities", "relations", "kb_lambda", "sparql"}
    (answer,) = row["answers"]
    assert (answer["kind"], answer["label"], answer["certain"]) == ("entity", "Maren Oskel", True)
    assert answer["value"] == "http://www.wikidata.org/entity/Q990000112"


def test_an_answer_under_the_threshold_is_withheld(tmp_path):
    (tmp_path / "wary.toml").write_text("threshold = 0.999")
    result = tempqa.ask(
        "who was president of valdoria in 1962", WORLD, pipeline=tmp_path / "wary.toml"
    )
    assert (result.status, result.answers) == ("declined", ())
    assert [answer.label for answer in result.withheld] == ["Maren Oskel"]


def test_threads_get_the_same_answers_as_one(results):
    questions = [row["question"] for row in CASES]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(tempqa.Pipeline(WORLD, as_of=AS_OF).ask, questions))
    assert [one.answers for one in found] == [one.answers for one in results.values()]


@pytest.mark.parametrize("noise", ['"', "\\", "{", "} } #", '\\"', "'", "<", "\x00"])
def test_punctuation_never_changes_the_query(valdoria, noise):
    clean = valdoria.ask("who was president of valdoria in 1962")
    assert (
        valdoria.ask(f"who was president of valdoria {noise} in 1962").steps.sparql
        == clean.steps.sparql
    )

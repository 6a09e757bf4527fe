"""The shipped models, from the words on. None of these questions is training data."""

from collections import defaultdict

import pytest
from support import AS_OF, ROOT, WORLD, rows

import tempqa
from tempqa.weights.decision import shipped_decisions
from tempqa.weights.folds import fingerprint
from tempqa.weights.tagged import tagged_questions

REASONING, OWN = ROOT / "tests/reasoning", ROOT / "tests/own_rdf"
QUESTIONS = rows(REASONING / "questions.jsonl")
SETS = {
    "graph": {REASONING / "world.ttl": QUESTIONS},
    "table": {REASONING / "terms.csv": [row for row in QUESTIONS if "table" in row["kb"]]},
    "own RDF": {
        kb: rows(kb.with_suffix(".jsonl"))
        for kb in sorted([*OWN.glob("*.ttl"), *OWN.glob("*.jsonld")])
    },
    "Valdoria": {WORLD: rows(WORLD.with_name("held-out.jsonl"))},
}
MOST_DECLINED = {"graph": 0.08, "table": 0.08, "own RDF": 0.1, "Valdoria": 0.08}
#: The only questions that may get a wrong answer. Each is a fault that is still to be mended.
WRONG = {
    # The words are taken to fit a relation that they do not mean.
    "Who conducted the Velmora Philharmonic when Anton Reszke died?",
    "Which award did Lyle Dunmore present in 2007?",
    "Which club did Marco Tessaly buy in 2020?",
    "When did Maren Oskel rename Port Ansel?",
    # The noun is taken to fit things of another kind.
    "Which cup did Lyle Dunmore get in 2007?",
    # A tree wins that leaves out "while being", or misreads "former".
    "Which former vice president was president of Valdoria in 2005?",
    "Who was Valdoria's president in 1965 while being the wife of Anton Weyl?",
    # A change of role is given as a second joining.
    "When did Priya Nandor join Veltrix?",
    "When did Sunita Vale join the Faculty of Law?",
}


def plain(*texts):
    return {text.lower().replace("-", " ") for text in texts}


def verdict(result, row):
    gold = plain(*row["answers"])
    named = [plain(answer.value, answer.label) & gold for answer in result.answers]
    if all(named) and set().union(*named) == gold:
        return "right"
    return "wrong" if result.answers else "declined"


@pytest.mark.parametrize("name", SETS)
def test_few_are_declined_and_none_is_wrong_but_those_listed(name):
    found = defaultdict(list)
    for kb, cases in SETS[name].items():
        pipeline = tempqa.Pipeline(kb, as_of=AS_OF)
        for row in cases:
            found[verdict(pipeline.ask(row["question"]), row)].append(row["question"])
    total = sum(map(len, found.values()))
    assert [question for question in found["wrong"] if question not in WRONG] == []
    assert len(found["declined"]) <= MOST_DECLINED[name] * total, found["declined"]


def test_neither_the_tagger_nor_the_decision_was_trained_on_them():
    trained = tagged_questions() | set(shipped_decisions().questions)
    asked = {row["question"] for own in SETS.values() for cases in own.values() for row in cases}
    assert len(trained) > 10_000
    assert not {question for question in asked if fingerprint(question) in trained}

"""queries/reasoning.jsonl has a λ for each reasoning case that has an answer."""

import re

import pytest
import virtuoso
from query_rules import broken_rules
from servers import Server, sparql_reply
from support import AS_OF, ROOT, invoke, rows, write_rows

import tempqa
from tempqa.logic import Call, Lambda, check, conjuncts, parse

FOLDER, LAMBDAS = ROOT / "tests/reasoning", ROOT / "queries/reasoning.jsonl"
GRAPH, TABLE = FOLDER / "world.ttl", FOLDER / "terms.csv"
CASES = {row["id"]: row for row in rows(FOLDER / "questions.jsonl") if row["answers"]}
WRITTEN = {row["id"]: row for row in rows(LAMBDAS)}


def is_right(answers, expected):
    named = [{answer["value"], answer["label"]} & set(expected) for answer in answers]
    is_shown = all(answer["certain"] and answer["evidence"] for answer in answers)
    return len(answers) == len(expected) and set().union(*named) == set(expected) and is_shown


def missed(kb, stage="kb-lambda", ids=WRITTEN):
    pipeline = tempqa.Pipeline(kb, as_of=AS_OF)
    results = {id_: pipeline.execute(WRITTEN[id_][stage], explain=kb == TABLE) for id_ in ids}
    return [
        id_
        for id_, result in results.items()
        if not is_right(result.to_dict()["answers"], CASES[id_]["answers"])
    ]


def operators(node):
    """The tree of its operators. Linking replaces only the facts and the names, its leaves."""
    if isinstance(node, Call) and (node.is_relation or node.name == "fact"):
        return [one for arg in node.args for one in operators(arg)]
    if isinstance(node, Call):
        inner = [one for arg in node.args for one in operators(arg)]
        return inner if node.name in ("subject", "object", "owner") else [(node.name, inner)]
    found = [one for atom in conjuncts(node) for one in operators(atom)]
    return [("lambda", found)] if isinstance(node, Lambda) else found


def test_every_case_has_its_lambdas():
    assert list(WRITTEN) == list(CASES)
    on_the_table = [id_ for id_, row in WRITTEN.items() if row["table-lambda"]]
    assert on_the_table == [id_ for id_, case in CASES.items() if "table" in case["kb"]]


def test_a_rows_lambdas_are_well_typed_and_have_the_same_operators():
    for row in WRITTEN.values():
        neutral, *linked = (parse(row[key]) for key in list(row)[1:] if row[key])
        check(neutral)
        assert ":" not in row["lambda"]
        assert [operators(one) for one in linked] == [operators(neutral)] * len(linked), row["id"]
    assert operators(parse(WRITTEN["12a"]["lambda"])) != operators(parse(WRITTEN["13a"]["lambda"]))


def test_run_gets_all_of_them_right_on_the_graph(tmp_path):
    questions, out = write_rows(tmp_path / "q.jsonl", CASES.values()), tmp_path / "rows.jsonl"
    options = ("--kb", GRAPH, "--as-of", AS_OF, "--given", f"kb-lambda={LAMBDAS}", "--out", out)
    assert invoke("run", questions, *options)[0] == 0
    answers = {row["id"]: row["answers"] for row in rows(out)}
    assert [id_ for id_, case in CASES.items() if not is_right(answers[id_], case["answers"])] == []


def test_the_table_gives_the_same_answers():
    assert missed(TABLE, "table-lambda", [i for i in WRITTEN if WRITTEN[i]["table-lambda"]]) == []


def test_virtuoso_gives_the_same_answers(tmp_path):
    virtuoso.require()
    with virtuoso.Virtuoso(tmp_path) as server:
        assert missed(server.load("world", GRAPH)) == []


def test_the_queries_suit_blazegraph_and_qlever():
    with Server(sparql_reply(GRAPH)) as server:
        assert missed(server.url, ids=list(WRITTEN)[::4]) == []
    assert broken_rules(request.form["query"] for request in server.requests) == {}


@pytest.mark.parametrize(
    "expression",
    [
        'argmin(lambda a. fact(e, "team", subject(a)), lambda a. lambda k. row_number(k, e), 0, 1)',
        'rank("Ann", argmax(lambda a. fact(e, "goals", subject(a), object(n)), '
        "lambda a. lambda k. total(k, n), 0, 1))",
        'ratio(lambda n. fact(e, "won", subject("Reds"), object(n)), '
        'lambda n. fact(e, "lost", subject("Reds"), object(n)))',
        'percentage(count(lambda e. fact(e, "result", object("win"))), '
        'count(lambda e. fact(e, "game", subject(x))))',
        'lambda a. fact(e, "F1", subject("BERT"), object(a))',
        'lambda a. lambda b. fact(e, "played for", subject("Ann"), object("Reds")) '
        '^ fact(g, "apps", subject(e), object(a)) ^ fact(h, "goals", subject(e), object(b))',
    ],
)
def test_the_neutral_form_can_say_what_tables_answer(expression):
    check(parse(expression))
    with pytest.raises(tempqa.InputError, match="unbound"):
        check(parse(re.sub(r"lambda [ane]\.", "lambda z.", expression)))

"""The metrics of the steps, and the stage that gets the blame."""

import json

import pytest
from support import shared

from tempqa.evaluation.questions.formats import Example
from tempqa.evaluation.running.runs import Prediction
from tempqa.evaluation.scores.blame import blame
from tempqa.evaluation.scores.lambdas import are_equivalent, time_skeleton
from tempqa.evaluation.scores.matching import Guess
from tempqa.evaluation.scores.parts import sparql_triples
from tempqa.evaluation.scores.steps import step_metrics
from tempqa.kb.wikidata.vocabulary import WD, WDT
from tempqa.logic import parse

TIMED = 'interval(i, h) ^ interval(d, date("dd-mm-1962")) ^ overlap(i, d)'
GOLD = {
    "lambda": f'lambda a. win-01(h, a, "Prize") ^ {TIMED}',
    "kb-lambda": f"lambda a. wdt:P166(h, a, wd:Q1) ^ wdt:P26(s, a, wd:Q2) ^ {TIMED}",
}


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (
            'lambda x. overlap(q, p) ^ interval(q, date("dd-mm-1962")) ^ interval(p, e) '
            '^ win-01(e, x, "prize")',
            True,
        ),
        (f'lambda a. win-01(h, "Prize", a) ^ {TIMED}', False),
        (f'lambda h. win-01(h, a, "Prize") ^ {TIMED}', False),
        (f'lambda a. win-01(g, a, "Prize") ^ {TIMED}', False),
        (GOLD["lambda"].replace("1962", "1963"), False),
        (GOLD["lambda"].replace("overlap", "before"), False),
    ],
)
def test_lambdas_match_up_to_names_and_order(other, expected):
    assert are_equivalent(parse(GOLD["lambda"]), parse(other)) == expected


def test_the_order_of_a_comparison_counts():
    one = parse(GOLD["lambda"].replace("overlap", "before"))
    assert not are_equivalent(one, parse(str(one).replace("before(i, d)", "before(d, i)")))


@pytest.mark.parametrize(
    ("sparql", "triples"),
    [
        (
            "SELECT ?a { ?a p:P39 ?e. ?e ps:P39 wd:Q1; pq:P580 ?s. OPTIONAL { ?e pq:P805 wd:Q2 } "
            'SERVICE wikibase:label { bd:serviceParam wikibase:language "en" } } # wd:Q9',
            {"? P39 Q1", "? P805 Q2"},
        ),
        ("SELECT ?a { wd:Q1 p:P26/ps:P26 ?a }", {"Q1 P26 ?"}),
        ("ASK { ?a wdt:P31/wdt:P279* wd:Q5 }", {"? P31 ?", "? P279 Q5"}),
        ("ASK { wd:Q1 ^wdt:P57 ?a }", {"? P57 Q1"}),
        ("ASK { wd:Q1 wdt:P50|wdt:P57 ?a }", {"Q1 P50 ?", "Q1 P57 ?"}),
        ("ASK { { SELECT ?a { ?a wdt:P1 wd:Q1 } } FILTER EXISTS { ?a wdt:P2 ?b; wdt:P3 ?c } }",
         {"? P1 Q1", "? P2 ?", "? P3 ?"}),
        ("SELECT ?a {", None),
    ],
)  # fmt: skip
def test_triples_come_from_the_algebra(sparql, triples):
    found = sparql_triples(sparql)
    said = found and {" ".join(t).replace(WDT, "").replace(WD, "") for t in found}
    assert said == triples


def test_every_gold_query_of_tempqa_wd_dev_is_read():
    rows = json.loads(shared("questions/tempqa-wd/dev.json").read_text(encoding="utf-8"))
    assert [row["ID"] for row in rows if not sparql_triples(row["SPARQL"])] == []


def test_the_steps_on_paper():
    example = Example("1", "", ("a",), {}, GOLD)
    own = f"lambda a. wdt:P166(h, a, wd:Q3) ^ wdt:P26(s, a, wd:Q2) ^ wdt:P31(t, a, wd:Q5) ^ {TIMED}"
    pairs = [(example, Prediction(steps={**GOLD, "kb-lambda": own})), (example, Prediction())]
    found = step_metrics(pairs)
    # The first has 1 of 3 entities right, of 2; 2 of 3 relations; 1 of 3 triples. The second, none.
    rows = [tuple(found[name].values()) for name in ("entities", "relations", "triples")]
    assert rows[0] == rows[2] == pytest.approx((2, 1 / 6, 1 / 4, 1 / 5))
    assert rows[1] == pytest.approx((2, 1 / 3, 1 / 2, 2 / 5))
    assert (found["lambda"]["match"], found["kb-lambda"]["match"]) == (0.5, 0)


@pytest.mark.parametrize(
    ("old", "new", "stage"),
    [
        ("1962", "1963", "lambda"),
        ("wd:Q1", "wd:Q3", "entities"),
        ("P166", "P1411", "relations"),
        ("a, wd:Q1", "wd:Q1, a", "kb-lambda"),
        ("", "", "sparql"),
    ],
)
def test_the_first_stage_that_differs_gets_the_blame(old, new, stage):
    example = Example("1", "", ("a",), {}, GOLD)
    steps = {name: value.replace(old, new) for name, value in GOLD.items()}
    own = Prediction((Guess("b"),), status="answered", steps=steps)
    assert blame(example, own, Prediction((Guess("a"),)), "timestamp").stage == stage
    assert blame(example, own, Prediction(), "timestamp").stage == "the KB lacks it"


def test_a_right_answer_that_is_withheld_is_lost_to_the_confidence():
    own = Prediction((), (Guess("a"),), "declined")
    assert blame(Example("1", "", ("a",), {}, {}), own, None, "timestamp").stage == "confidence"


def test_current_is_not_blamed_for_lacking_an_overlap_with_now():
    fact = "lambda a. wdt:P39(e, a, wd:Q1) ^ interval(i, e) ^ "
    gold, own = (time_skeleton(parse(fact + time)) for time in ("overlap(i, now())", "current(i)"))
    assert gold == own == {"overlap", "now"}

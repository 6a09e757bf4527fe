import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, shown

from tempqa import InputError
from tempqa.logic import And, Call, Lambda, Name, Number, Text, Var, parse

#: The annotations of TempQA-WD dev that do not parse, with the typo that stops each.
TYPOS = {("423", "LAMBDA"): "no ^ before overlap(hi, ti)"}

VARS = st.sampled_from(["a", "h2", "d_time", "lambda2"]).map(Var)
NAMES = st.sampled_from(["wd:Q5", "ns:m.0zz1", "<http://example.org/a(b),c>"]).map(Name)
OPERATORS = st.sampled_from(["interval", "have-org-role-91", "wdt:P39", "<urn:x:y>", "now"])


def compound(children):
    calls = st.builds(Call, OPERATORS, st.lists(children, max_size=3).map(tuple))
    conjunctions = st.lists(calls, min_size=2, max_size=3).map(tuple).map(And)
    return calls | conjunctions | st.builds(Lambda, VARS, children)


LEAVES = VARS | NAMES | st.text().map(Text) | st.integers(-99, 99).map(Number)


@given(st.recursive(LEAVES, compound, max_leaves=12))
def test_a_node_prints_and_parses_as_itself(node):
    assert parse(str(node)) == node


def test_the_benchmarks_annotations_parse_and_print_back():
    dev = json.loads(shared("questions/tempqa-wd/dev.json").read_text(encoding="utf-8"))
    texts = {
        (row["ID"], field): row[field] for row in dev for field in ("LAMBDA", "LAMBDA_KBSPECIFIC")
    }
    assert len(texts) == 350
    for key, text in texts.items():
        if key in TYPOS:
            with pytest.raises(InputError, match="overlap"):
                parse(text)
        else:
            assert "".join(str(parse(text)).split()) == "".join(text.split())


POST = "wdt:P39(h, a, wd:Q990000104)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("lambda a. f(a", "ends too early"),
        ("lambda a. f(a) g(a)", "character 16"),
        ("f(" * 500 + ")" * 500, "nested deeper"),
        ("lambda a. " * 500 + "f(a)", "nested deeper"),
        ("f(a) ^ " * 2000 + "f(a)", "longer than"),
        ("lambda a. wdt:P39(h, a, <urn:x> } #>)", "Malformed"),
        ("lambda a. xx:P39(h, a, wd:Q1)", "prefix of xx:P39"),
        ("lambda a. wdt:P39(h, a, b)", "not tied to any entity"),
        ("lambda a. wdt:P39(h, b, wd:Q990000104)", "variable a"),
        ("wd:Q5", "not a query"),
        (f"lambda a. {POST} ^ overlap(i)", "takes 2 arguments"),
        (f"lambda a. {POST} ^ interval(i, h) ^ overlap(i, d)", "variable d"),
        (f"lambda a. {POST} ^ interval(i, h) ^ start(d, d) ^ overlap(i, d)", "itself"),
        (
            f'lambda a. {POST} ^ interval(i, h) ^ interval(d, date("30-2-1998")) ^ overlap(i, d)',
            "28 days",
        ),
        (f"argmin(lambda a. {POST}, lambda a. lambda i. interval(i, p), 0, 1)", "variable p"),
        (f"argmin(lambda a. {POST}, lambda a. lambda i. interval(i, h), 0, 0)", "limit of 1"),
    ],
)
def test_a_bad_expression_is_refused_with_its_cause(valdoria, text, cause):
    with pytest.raises(InputError, match=cause):
        valdoria.execute(text)


def test_the_benchmarks_style_of_second_hop_runs(valdoria):
    result = valdoria.execute(
        "lambda x. old(x, b) ^ wdt:P569(o, p, b) ^ wdt:P39(h, p, wd:Q990000104) ^ interval(hi, h)"
        " ^ interval(ni, now()) ^ overlap(hi, ni)"
    )
    assert shown(result) == ["59"]

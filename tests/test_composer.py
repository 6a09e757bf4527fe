"""Trees in the notation of training/README.md, and the λ that each must give."""

import re

import pytest
from support import ROOT

from tempqa.common.errors import InputError
from tempqa.logic import check
from tempqa.understand.composer import Unsayable, allows, compose
from tempqa.understand.spans.notation import read_tree, write_tree

GUIDE = [
    line
    for block in re.findall(r"```text\n(.*?)```", (ROOT / "training/README.md").read_text(), re.S)
    for line in block.splitlines()
    if "|other" not in line
]


def readings(line):
    return [str(reading.expression) for reading in compose(read_tree(line))]


@pytest.mark.parametrize("line", GUIDE)
def test_the_guides_examples_are_allowed_and_well_typed(line):
    tree = read_tree(line)
    assert read_tree(write_tree(tree)) == tree
    for span in tree.spans:
        assert allows(
            "" if span.head is None else tree.spans[span.head].tag, span.tag, span.is_object
        )
    check(compose(tree)[0].expression)


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        (
            "[mayor|noun] of [Leeds|name>>mayor] [no later than|by>mayor] [May 2018|date>>than]",
            'lambda a. fact(e, "mayor", subject(a), owner("Leeds")) ^ interval(i, e) '
            '^ no_later(i, date("2018-05"))',
        ),
        (
            "the [second|nth>longest] [longest-serving|longest>mayor] [mayor|noun]",
            'argmax(lambda a. fact(e, "mayor", subject(a)), '
            "lambda a. lambda k. interval(i, e) ^ duration(k, i), 1, 1)",
        ),
        (
            "the [first|first>mayor] [female|noun>mayor] [mayor|noun] of [Leeds|name>>mayor]",
            'argmin(lambda a. fact(e, "mayor", subject(a), owner("Leeds")) '
            '^ fact(e2, "female", subject(a)), lambda a. lambda i. interval(i, e), 0, 1)',
        ),
        (
            "[Who|who] is [older|oldest>Who], [Ada|name>Who] [or|or>Bo] [Bo|name>Who]?",
            'argmin(any("Ada", "Bo"), lambda a. lambda k. interval(i, a) ^ start(k, i), 0, 1)',
        ),
        (
            "[mayors|noun] in [1999|date>mayors] but [not|not>2000] in [2000|date>mayors]",
            'lambda a. fact(e, "mayors", subject(a)) ^ interval(i, e) ^ overlap(i, date("1999")) '
            '^ not(fact(e2, "mayors", subject(a)) ^ interval(i2, e2) ^ overlap(i2, date("2000")))',
        ),
        (
            "[How old|age] was [Ada|name>old] [when|during>old] she [died|verb>when]?",
            'lambda a. fact(e, "died", subject("Ada")) ^ interval(i, e) ^ old(a, "Ada", i)',
        ),
        (
            "[How many years|length] [ago|now>years] was [Ikea|name>>founded] "
            "[founded|verb>years]?",
            'lambda a. fact(e, "founded", object("Ikea")) ^ interval(i, e) ^ start(t, i) '
            '^ duration(a, t, now(), "year")',
        ),
        (
            "[Who|who] [won|verb>Who] the [Booker|name>>won] "
            "[at least|atleast>won] [twice|number>>least]?",
            'lambda a. fact(e, "won", subject(a), object("Booker")) ^ tally(n, e) ^ at_least(n, 2)',
        ),
    ],
)
def test_meanings(line, meaning):
    assert readings(line)[0] == meaning


def test_a_name_after_before_may_be_a_rival_or_an_event():
    rival, event = readings(
        "[mayor|noun] of [Leeds|name>>mayor] [before|previous>mayor] [X|name>>before]"
    )
    assert 'fact(e2, "mayor", subject("X"), owner("Leeds"))' in rival
    assert 'interval(j, "X")' in event


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("[Why|other] did [Ada|name>resign] [resign|end>Why]?", "Why"),
        ("[mayor|noun] [within|within>mayor] [Ada|name>>within]", "within"),
        ("[mayor|noun] of [Leeds|name>>mayor] [in months|unit>mayor]", "in months"),
        ("the [first|first>mayor] [longest|longest>mayor] [mayor|noun]", "longest"),
    ],
)
def test_a_span_that_no_rule_uses_rules_the_tree_out(line, words):
    with pytest.raises(Unsayable, match=words):
        compose(read_tree(line))


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("[a|noun] [b|noun]", "One span must have no head"),
        ("[a|nouns]", "no tag"),
        ("[a|noun] [b|name>c]", "No other span"),
        ("[a|noun] [b|name>c] [c|name>b]", "circle"),
    ],
)
def test_faults_of_notation(line, fault):
    with pytest.raises(InputError, match=fault):
        read_tree(line)


def test_what_a_superlative_is_said_on_is_its_measure():
    line = "Which [system|noun] is [best|more>system] on [En-Fr|{}best]?"
    assert readings(line.format("name>>")) == readings(line.format("noun>"))


def test_when_the_last_holder_began_is_never_read_as_an_end():
    line = "[When|when] did the [last|last>mayor] [mayor|noun>When] [take over|start>mayor]?"
    assert not any("end(" in reading for reading in readings(line))


@pytest.mark.parametrize(
    ("line", "alike"),
    [
        (
            "[How long|length] was [Ada|name>mayor] [mayor|noun>long] after [2015|date>long]?",
            "[How long|length] was [Ada|name>mayor] [mayor|noun>long] [after|after>mayor] "
            "[2015|date>>after]?",
        ),
        (
            "[Until when|when] was [Ada|name>mayor] [mayor|noun>when]?",
            "[When|when] did [Ada|name>mayor] [stop|end>mayor] being [mayor|noun>When]?",
        ),
        (
            "[Ada|name>>marriage]'s [second|nth>marriage] [marriage|verb] was to whom?",
            "[Ada|name>>marriage]'s [second|nth>marriage] [marriage|verb>whom] was to [whom|who]?",
        ),
        (
            "[Ada|name>alive] [alive|exist] in [1990|date>alive]?",
            "[Was|whether] [Ada|name>alive] [alive|exist>Was] in [1990|date>alive]?",
        ),
        (
            "[won|verb] the [Booker|name>>won] [twice|number>won]",
            "[Who|who] [won|verb>Who] the [Booker|name>>won] [twice|number>won]",
        ),
        (
            "[mayor|noun] [two|number>before] [before|previous>mayor] [Ada|name>>before]",
            "[mayor|noun] [two terms|number>before] [before|previous>mayor] [Ada|name>>before]",
        ),
    ],
    ids=["after", "until when", "whom", "a claim", "no subject", "two before"],
)
def test_a_terse_tree_means_what_the_full_one_does(line, alike):
    assert readings(line)[0] == readings(alike)[0]


def test_the_year_of_a_named_work_is_its_own():
    line = "[Who|who] [made|verb>Who] the [2018|date>film] [film|noun>Dusk] [Dusk|name>>made]?"
    assert 'interval(i, "Dusk")' in readings(line)[0]


def test_full_years_are_a_length_however_they_are_tagged():
    asked = "was [Ada|name>mayor] [mayor|noun>many]"
    assert readings(f"[How many|count] [full years|other>many] {asked}") == readings(
        f"[How many years|length] {asked}"
    )


def test_a_verb_in_the_present_tense_asks_about_now():
    line = "[Who|who] [{0}|verb>Who] [Leeds|name>>{0}]"
    assert "current(" in readings(line.format("leads"))[0]
    assert "current(" not in readings(line.format("led"))[0]


def test_each_of_two_people_has_a_date():
    line = "[When|when] were [Ada|name>born] and [Bo|name>born] [born|verb>When]"
    assert readings(line)[0] == (
        'lambda a. or(fact(e, "born", subject("Ada")) ^ interval(a, e), '
        'fact(e2, "born", subject("Bo")) ^ interval(a, e2))'
    )


def test_to_be_dead_is_to_have_died_by_then():
    line = "[Was|whether] [Ada|name>dead] [dead|verb>Was] in [1990|date>dead]"
    assert 'no_later(i, date("1990"))' in readings(line)[0]


def test_a_statement_with_a_question_mark_asks_whether():
    assert readings("[Ada|name>>mayor] was [mayor|noun] in [1990|date>mayor]?") == readings(
        "[Was|whether] [Ada|name>mayor] [mayor|noun>Was] in [1990|date>mayor]?"
    )

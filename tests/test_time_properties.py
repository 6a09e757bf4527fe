"""The compiled SPARQL against a plain computation of the time rules, on random periods.

The reference shares no logic with the compiler. A coarse date is some day within its range, so it
tries the ends of each range: a rule is possible if it holds for any, and certain if for all.
"""

from itertools import product

import pyoxigraph as ox
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import World

import tempqa
from tempqa.logic import date_term
from tempqa.temporal import Date, Day, Precision

POST = "Post"


@st.composite
def dates(draw, era, coarsest=Precision.CENTURY):
    """Crowded into a few years and days, so that bounds often meet."""
    day = Day(
        era + draw(st.sampled_from([-11, -1, 0, 0, 1, 2, 9, 10])),
        *draw(st.sampled_from([(1, 1), (1, 2), (2, 28), (3, 1), (6, 15), (12, 31)])),
    )
    return Date.around(
        day, Precision(max(coarsest, draw(st.sampled_from([11, 11, 11, 10, 9, 9, 8, 7]))))
    )


@st.composite
def periods(draw, era, may_be_open=True):
    start, end = sorted((draw(dates(era)), draw(dates(era))))
    end = end if start.last <= end.first else start  # or some corners would end before they begin
    return start, draw(st.sampled_from([end, end, start, *([None] * may_be_open)]))


@st.composite
def scenes(draw):
    era = draw(st.sampled_from([-100, 0, 1900]))
    terms = draw(
        st.lists(
            st.tuples(periods(era), st.none() | dates(era + 10, Precision.YEAR)),
            min_size=1,
            max_size=6,
        )
    )
    window = sorted((draw(dates(era, Precision.YEAR)), draw(dates(era, Precision.YEAR))))
    as_of = Day(era + draw(st.sampled_from([1, 200])), 6, 15)
    return terms, draw(periods(era, may_be_open=False)), window, as_of


def corners(start, end, other):
    """A moment is one day, which may also be where the other period begins or ends."""
    if start == end:
        days = [day for date in (start, *other) for day in (date.first, date.last)]
        return [(day, day) for day in days if start.first <= day <= start.last]
    return list(product((start.first, start.last), (end.first, end.last)))


def closed(start, end, death, as_of):
    death = death if death and death.first <= as_of else None
    return start, end or death or max(start, Date.around(as_of))


def touches(one, other):
    if one[0] == one[1] or other[0] == other[1]:
        return False
    return any(
        a == b and a.precision == Precision.DAY for a, b in ((one[1], other[0]), (one[0], other[1]))
    )


# What begins on the anchor's last day is after it, but "1990" is never after 1990.
RULES = {
    "overlap": lambda earliest, start, end, first, last: start <= last and end >= first,
    "before": lambda earliest, start, end, first, last: start < first,
    "after": lambda earliest, start, end, first, last: end > last or earliest >= last,
}


def run(tmp, world, as_of, expression):
    path = world.save(tmp / "world.ttl")
    result = tempqa.Pipeline(path, as_of=str(as_of)).execute(expression)
    store = ox.Store()
    store.load(path=path)
    return result, list(store.query(result.steps.sparql))


@pytest.fixture(scope="module")
def tmp(tmp_path_factory):
    return tmp_path_factory.mktemp("worlds")


@pytest.mark.parametrize("is_stated", [True, False], ids=["a stated range", "an event"])
@pytest.mark.parametrize("relation", RULES)
@settings(max_examples=80)
@given(scene=scenes())
def test_the_query_selects_what_the_rules_do(tmp, relation, is_stated, scene):
    terms, event, window, as_of = scene
    world = World().add("Event", "P580", event[0]).add("Event", "P582", event[1])
    expected = {}
    for number, ((start, end), death) in enumerate(terms):
        world.add(f"Player {number}", "P54", POST, start, end)
        if death := death if death and death.first > start.last else None:
            world.add(f"Player {number}", "P570", death)
        period = closed(start, end, death, as_of)
        anchors = [(window[0].first, window[1].last)] if is_stated else corners(*event, period)
        holds = [
            RULES[relation](start.first, *own, *other)
            for own in corners(*period, window if is_stated else event)
            for other in anchors
        ]
        if any(holds) and not (relation == "overlap" and not is_stated and touches(period, event)):
            expected[world.iri(f"Player {number}")] = all(holds)

    anchor = ", ".join(str(date_term(date)) for date in window) if is_stated else world.id("Event")
    fact = f"wdt:P54(h, a, {world.id(POST)}) ^ interval(i, h)"
    result, found = run(
        tmp, world, as_of, f"lambda a. {fact} ^ interval(x, {anchor}) ^ {relation}(i, x) ^ ahead(i)"
    )

    assert {row["answer"].value: row["certain"].value == "true" for row in found} == expected
    certain = {iri for iri, is_certain in expected.items() if is_certain}
    assert {answer.value for answer in result.answers} == (certain or set(expected))


@st.composite
def reigns(draw):
    """One holder after another, some with no recorded end."""
    era = draw(st.sampled_from([-30, 1900]))
    years = sorted(draw(st.lists(st.integers(0, 20), min_size=3, max_size=7, unique=True)))
    precisions = st.sampled_from([Precision.DAY, Precision.MONTH, Precision.YEAR])
    starts = [Date.around(Day(era + 3 * year, 6, 15), draw(precisions)) for year in years]
    is_open = [False, *(draw(st.booleans()) for _ in starts[2:]), True]
    return starts, is_open, era + draw(st.integers(-2, 65))


def dynasty(starts, is_open):
    world = World()
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=True)):
        world.add(f"King {number}", "P39", POST, start, None if is_open[number] else end)
    return world


@settings(max_examples=60)
@given(reigns())
def test_the_next_holder_closes_an_open_term(tmp, reign):
    starts, is_open, year = reign
    world = dynasty(starts, is_open)
    ends = [start.first.year for start in starts[1:]] + [2021]
    expected = [
        world.iri(f"King {n}")
        for n, start in enumerate(starts)
        if start.first.year <= year <= ends[n]
    ]
    fact = f"wdt:P39(h, a, {world.id(POST)}) ^ interval(i, h)"
    _, found = run(
        tmp,
        world,
        "2021-03-01",
        f"lambda a. {fact} ^ interval(d, {date_term(Date.of(year))}) ^ overlap(i, d)",
    )
    assert [row["answer"].value for row in found] == expected


@settings(max_examples=60)
@given(reigns(), st.integers(0, 6), st.sampled_from(["nth", "nth from last", "before", "after"]))
def test_order_and_neighbours_go_by_start(tmp, reign, place, asked):
    starts, is_open, _ = reign
    world, kings = dynasty(starts, is_open), [f"King {n}" for n in range(len(starts))]
    rival = place % len(kings)
    beside = (
        f"^ wdt:P39(r, {world.id(kings[rival])}, {world.id(POST)}) ^ interval(j, r) ^ {asked}(i, j)"
    )
    order, key, offset, expected = {
        "nth": ("argmin", "", place, kings[place:][:1]),
        "nth from last": ("argmax", "", place, kings[::-1][place:][:1]),
        "before": ("argmax", beside, 0, kings[:rival][-1:]),
        "after": ("argmin", beside, 0, kings[rival + 1 :][:1]),
    }[asked]
    members = f"lambda a. wdt:P39(h, a, {world.id(POST)})"
    result, _ = run(
        tmp,
        world,
        "2021-03-01",
        f"{order}({members}, lambda a. lambda i. interval(i, h) {key}, {offset}, 1)",
    )
    assert [answer.label for answer in result.answers] == expected

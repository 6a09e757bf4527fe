"""What a tree of spans means on a table's rows and columns. The tagger has no part in it."""

# ruff: noqa: E501

from pathlib import Path

import pytest
from support import AS_OF, ROOT

import tempqa
from tempqa.answer import Ranked
from tempqa.answer.decision import run_candidates
from tempqa.api.opening import open_source
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.link import Unlinked
from tempqa.link.binding.readings import bind_readings
from tempqa.link.binding.settled import Settled
from tempqa.reason import Reasoner
from tempqa.result.records import Link
from tempqa.settings import load_settings
from tempqa.understand.parser import parses_of
from tempqa.understand.spans.notation import read_tree
from tempqa.weights.decision import shipped_decisions

TABLES = {
    "games": """Date,Opponent,Venue,Result,Attendance
3 September 2011,Harwick,Mill Lane,W 2-1,4100
10 September 2011,Lowdale,The Dell,L 0-3,5200
1 October 2011,Oakford,Mill Lane,W 1-0,3900
8 October 2011,Stonegate,Gate Park,L 1-2,6100
7 January 2012,Millbeck,Mill Lane,W 4-0,4400
""",
    "songs": """Title,Writer,Chart position
Paper Moon Road,Ada Orlo,12
Tin Harbour,Bo Lenk,3
Slow Orchard,Ada Orlo,7
Winter Post,Cy Marsh,25
""",
    "seasons": """Year,Coach,Wins,Playoffs
2001,Ada Orlo,9,Did not qualify
2002,Ada Orlo,14,Semifinals
2003,Ada Orlo,11,Did not qualify
2004,Bo Lenk,16,Final
""",
    "driver": """Year,Partner,Race,Poles,Position
1991,B. L. Orlo,200 km sprint,0,14th
1992,Bo Lenk,500 km classic,3,6th
1993,Cy Marsh,300 km sprint,1,2nd
1994,Di Quist,400 km sprint,0,9th
""",
    "results": """Model,Dev BLEU,Test BLEU,Test TER
Lexa,21.5,20.9,58.1
Duonet,25.2,24.4,52.6
Tristack,24.8,25.3,53.0
""",
}
FLOOD = """@prefix ex: <http://example.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
ex:flood <http://www.w3.org/2000/01/rdf-schema#label> "Great Flood" ;
    ex:startDate "2011-09-25"^^xsd:date ; ex:endDate "2011-10-03"^^xsd:date .
"""
MEANINGS = {
    "games": {
        "the [first|first>opponent] [opponent|noun]": "Harwick",
        "the [third|nth>opponent] [opponent|noun]": "Oakford",
        "the [opponent|noun] [after|next>opponent] [Lowdale|name>>after]": "Oakford",
        "the [venue|noun] of the [last|last>game] [game|noun>>venue] in [2011|date>game]": "Gate Park",
        "[how many|count] [games|noun>many] did they [win|verb>>games]": "3",
        "[how many|count] [games|noun>many] [before|before>games] [Oakford|name>>before]": "2",
        "the [opponent|noun] [after|next>opponent] [10 September 2011|date>>after]": "Oakford",
        "[when|when] did they [play|verb>when] [Oakfrod|name>>play]": "1 October 2011",
        "which [opponent|noun] had the [highest|more>opponent] [attendance|noun>highest]": "Stonegate",
        "[total|sum] [attendance|noun>total] at [Mill Lane|name>>attendance]": "12400",
        "[gap|difference] in [attendance|noun>gap], [Harwick|name>gap] and [Lowdale|name>gap]": "1100",
    },
    "songs": {
        "the [title|noun] [before|previous>title] [Slow Orchard|name>>before]": "Tin Harbour",
        "the [writer|noun] of [Winter Post|name>>writer]": "Cy Marsh",
        "[how many|count] [songs|noun>many] by [Orlo|name>>songs]": "2",
        "which [title|noun] has the [same|same>title] [writer|noun>same] as [Slow Orchard|name>>same]": "Paper Moon Road",
        "[titles|noun] by [Orlo|name>>titles] [except|except>titles] [Slow Orchard|name>>except]": "Paper Moon Road",
        "which [writer|noun] has the [most|more>writer] [titles|noun>most]": "Ada Orlo",
    },
    "seasons": {
        "[how many|count] [wins|noun>many] in [2002|date>wins]": "14",
        "[how many years|length] was [Ada Orlo|name>coach] the [coach|noun>years]": "3",
        "[which year|when] had the [most|more>year] [wins|noun>most]": "2004",
        "[how many times|times] did they [not|not>qualify] [qualify|verb>times]": "2",
        "[how many|count] [seasons|noun>many] had [over|more>seasons] [10|number>>over] [wins|noun>over]": "3",
    },
    "driver": {
        "[how many|count] [seasons|noun>many] had [poles|noun>>seasons]": "2",
        "[which year|when] had the [best|more>year] [position|noun>best]": "1993",
        "the [year|noun] of [B.L. Orlo|name>>year]": "1991",
    },
    "results": {
        "the [test BLEU|noun] of [Duonet|name>>BLEU]": "24.4",
        "the [BLEU|noun] of [Lexa|name>>BLEU] on [dev|name>>BLEU]": "21.5",
        "which [model|noun] has the [lowest|less>model] [TER|noun>lowest]": "Duonet",
        "which [model|noun] has a [TER|noun>>model] of [58.1|number>TER]": "Lexa",
    },
}


def opened(folder: Path, name: str) -> KnowledgeBase:
    (path := folder / f"{name}.csv").write_text(TABLES[name], encoding="utf-8")
    kb = open_source(path)
    assert isinstance(kb, KnowledgeBase)
    return kb


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells")
    return {name: opened(folder, name) for name in TABLES}


def ranked(kb: KnowledgeBase, tree: str, **settled: tuple[Link, ...]) -> list[Ranked]:
    model, settings = shipped_decisions().model, load_settings(as_of="2021-03-01")
    kb = kb.for_question(tree, settings.budget())
    found = bind_readings(kb, parses_of([read_tree(tree)]), model, Settled(**settled))
    return run_candidates(found, Reasoner(kb, settings), kb, model, 12)


def labels(one: Ranked) -> list[str]:
    return [answer.label for answer in one.answers]


@pytest.mark.parametrize(
    ("table", "tree", "answer"),
    [(table, *case) for table, cases in MEANINGS.items() for case in cases.items()],
)
def test_meaning(tables, table, tree, answer):
    assert labels(ranked(tables[table], tree)[0]) == [answer]


@pytest.mark.parametrize(
    "tree",
    [
        "the [title|noun] [after|next>title] [Glass River|name>>after]",
        "the [writer|noun] in [1999|date>writer]",
        "[which|who] is [first|first>which], [Tin Harbour|name>which] [or|or>Grey] [Grey Harbour|name>which]",
        "[was|whether] [Dee Quist|name>writer] a [writer|noun>was]",
    ],
)
def test_what_no_cell_has_rules_a_reading_out(tmp_path, tree):
    try:
        found = ranked(opened(tmp_path, "songs"), tree)
    except Unlinked:
        found = []
    assert not any(one.answers for one in found)


def test_a_further_name_is_listed_as_ignored(tmp_path):
    tree = (
        "the [first|first>opponent] [opponent|noun] that [Redmarsh|name>met] [met|verb>>opponent]"
    )
    best = ranked(opened(tmp_path, "games"), tree)[0]
    assert (labels(best), best.candidate.ignored) == (["Harwick"], ("Redmarsh",))
    assert not best.answers[0].certain


def test_the_user_may_say_which_column_and_which_cell(tmp_path):
    best = ranked(
        opened(tmp_path, "games"),
        "the [ground|noun] for [the Stones|name>>ground]",
        entities=(Link("the Stones", "urn:tempqa:cell:stonegate", "", 1.0),),
        relations=(Link("ground", "urn:tempqa:column:result", "", 1.0),),
    )[0]
    assert labels(best) == ["L 1-2"]


def test_the_rdf_beside_a_table_dates_an_anchor(tmp_path):
    (games := tmp_path / "games.csv").write_text(TABLES["games"], encoding="utf-8")
    (events := tmp_path / "events.ttl").write_text(FLOOD, encoding="utf-8")
    tempqa.load([games, events], into=tmp_path / "store")
    tree = "the [opponent|noun] [during|during>opponent] the [Great Flood|name>>during]"
    assert labels(ranked(open_source(tmp_path / "store"), tree)[0]) == ["Oakford"]


def test_a_choice_of_identifiers_may_stand_beside_words():
    table = tempqa.Pipeline(ROOT / "tests/reasoning/terms.csv", as_of=AS_OF)
    choice = "any(cell:tomas_edevane, cell:bertram_sollis)"
    key = 'lambda a. lambda i. of:office(e, a, cell:mayor) ^ interval(i, "")'
    assert table.execute(f"argmin({choice}, {key}, 0, 1)").status == "no_answer"

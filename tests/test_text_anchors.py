"""Documents date the anchors of tagged questions. The cases are model-labelled."""

from pathlib import Path

import pytest

import tempqa
from tempqa.answer import text_anchors
from tempqa.api.opening import open_documents
from tempqa.logic import parse
from tempqa.passages.anchors.described import described
from tempqa.temporal import Day
from tempqa.understand.parser import Parse
from tempqa.understand.spans import tagger
from tempqa.understand.spans.notation import read_tree

WORLD = Path(__file__).parent / "world" / "world-plain.ttl"
TODAY = Day(2021, 3, 1)
WHO = "who was [president|noun] of [valdoria|name>>president] "
DURING = "[during|during>president] the [{}|name>>during]"
WHEN = "[when|during>president] "
NOTES = """# Notes

The ferry blockade lasted from 4 March 1933 to 4 March 1937.

The lighthouse burned down in 1998.

Maren Oskel was in exile from 1935 to 1946.

The salt strike lasted from 1930 to 1931.

The malt strike lasted from 1930 to 1931.

The long drought began on 2 May 1968 and ended on 9 October 1972.

The rail stoppage began on 3 March 1961.

The tulip craze ruined many.
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "notes.md").write_text(NOTES)
    return folder


@pytest.fixture(scope="module")
def backed(notes):
    return tempqa.Pipeline(WORLD, docs=notes, as_of="2021-03-01")


@pytest.fixture
def ask(backed, monkeypatch):
    def ask_(line, pipeline=backed):
        tree = read_tree(line)
        monkeypatch.setattr(tagger, "trees", lambda *_: [tree])
        return pipeline.ask(tree.question)

    return ask_


def labels(result):
    return [answer.label + "?" * (not answer.certain) for answer in result.answers]


def paragraphs(result):
    return [fact.source for fact in result.answers[0].evidence if fact.is_paragraph]


@pytest.mark.parametrize(
    ("anchor", "expected"),
    [
        (DURING.format("strike"), ("the strike", "whole", False)),
        (WHEN + "the [strike|name>ended] [ended|end>when]", ("the strike", "end", False)),
        (WHEN + "the [strike|name>when] [broke out|start>strike]", ("the strike", "start", False)),
        (WHEN + "[Bo|name>resigned] [resigned|end>when]", ("Bo resigned", "whole", True)),
        (WHEN + "she was in [exile|noun>when]", ("Ada was in exile", "whole", True)),
        (
            "[after|next>president] [leaving|end>after] [Oru|name>>leaving]",
            ("Ada leaving Oru", "whole", True),
        ),
        (
            DURING.format("strike") + " of [1961|date>strike]",
            ("the strike of 1961", "whole", False),
        ),
        (WHEN + "the [mill|noun>burn] did [not|not>burn] [burn|verb>when]", None),
    ],
)
def test_the_spans_of_an_anchor_say_what_to_look_for(anchor, expected):
    tree = read_tree(WHO + anchor)
    found = described(tree.question, tree.root.children[-1], "Ada")
    assert (found and (found.event, found.part, found.is_clause)) == expected


@pytest.mark.parametrize(
    ("anchor", "expected"),
    [
        (DURING.format("malt strike"), ["Corin Vasse"]),  # and not the KB's salt strike
        (DURING.format("ferry blockade"), ["Edmund O'Tarrow"]),
        ("[before|previous>president] the [ferry blockade|name>>before]", ["Corin Vasse"]),
        (
            WHEN + "the [lighthouse|noun>burned] [burned down|verb>when]",
            ["Tobias Quill?", "Ilse Marchetti?"],
        ),
        (
            "[while|during>president] [Maren Oskel|name>exile] was in [exile|noun>while]",
            ["Edmund O'Tarrow", "Corin Vasse", "Hale Brandvold"],
        ),
        (
            "[at|during>president] the [start|start>at] of the [long drought|name>>start]",
            ["Maren Oskel"],
        ),
        (WHEN + "the [long drought|name>ended] [ended|end>when]", ["Tobias Quill"]),
    ],
)
def test_an_anchor_that_the_kb_lacks_is_dated_by_its_paragraph(ask, anchor, expected):
    result = ask(WHO + anchor)
    assert labels(result) == expected
    assert len(paragraphs(result)) == 1


def test_one_anchor_may_be_the_kbs_and_another_the_texts(ask):
    anchors = "the [ferry blockade|name>>between] and the [amber war|name>>between]"
    result = ask(f"{WHO}[between|between>president] {anchors}")
    assert (result.status, paragraphs(result)) == ("answered", ["notes.md#2"])


def test_the_kbs_own_date_wins(ask):
    line = WHO + DURING.format("salt strike")
    alone = ask(line, tempqa.Pipeline(WORLD, as_of="2021-03-01"))
    result = ask(line)
    assert labels(result) == labels(alone) != []
    assert (paragraphs(result), result.warnings) == ([], alone.warnings)


def test_the_answer_is_no_surer_than_its_paragraph(ask):
    result = ask(WHO + DURING.format("long drought"))
    assert paragraphs(result) == ["notes.md#7"]
    assert 0.5 < result.confidence <= 0.95
    assert ("long drought",) in [part.words for part in result.steps.lambda_parts]


def test_documents_stand_behind_a_table(ask, tmp_path, notes):
    table = tmp_path / "mayors.csv"
    table.write_text("Mayor,From,To\nAda Okafor,1960,1965\nBen Ruiz,1965,1975\nCy Orr,1975,1990\n")
    line = "who was [mayor|noun] [during|during>mayor] the [long drought|name>>during]"
    assert labels(ask(line, tempqa.Pipeline(table, docs=notes))) == ["Ben Ruiz"]


@pytest.mark.parametrize(
    ("name", "reason"), [("tulip craze", "give no date for"), ("moon landing", "do not mention")]
)
def test_with_no_date_anywhere_the_message_says_what_the_documents_lack(ask, name, reason):
    result = ask(WHO + DURING.format(name))
    assert result.message.endswith(f'The documents were searched too: they {reason} "the {name}".')


def test_a_dated_anchor_is_not_blamed_for_another_name(ask):
    result = ask(WHO.replace("valdoria", "xyzzy") + DURING.format("ferry blockade"))
    assert "xyzzy" in result.message
    assert "blockade" not in result.message


def test_an_event_with_no_end_has_no_after(ask):
    after = ask(WHO + "[after|next>president] the [rail stoppage|name>>after]")
    assert "no date for the end" in after.message
    during = ask(WHO + DURING.format("rail stoppage"))
    assert labels(during) == ["Maren Oskel"]
    assert "give no end" in during.warnings[-1]


def test_an_anchor_is_looked_up_once(ask, monkeypatch):
    asked, date_anchor = [], text_anchors.date_anchor

    def counted(docs, anchor, as_of):
        asked.append(anchor.event)
        return date_anchor(docs, anchor, as_of)

    monkeypatch.setattr(text_anchors, "date_anchor", counted)
    ask(WHO + DURING.format("long drought"))
    assert asked == ["the long drought"]


def test_a_written_lambda_gains_a_reading_for_each_name_that_is_dated(notes):
    written = parse(
        'lambda a. interval(i, "the ferry blockade") ^ interval(j, "the moon landing") '
        "^ duration(a, i, j)"
    )
    anchors = text_anchors.TextAnchors(open_documents(notes), "", TODAY)
    own, dated = anchors.with_written([Parse(written)])
    assert (own.expression, dated.features) == (written, {"dated by=text": 1.0})
    assert str(dated.expression).count("occasion(") == 1
    assert 'interval(i, occasion("the ferry blockade", date(' in str(dated.expression)


def test_a_name_in_a_written_lambda_is_dated(backed):
    written = (
        'lambda a. have-org-role-91(e, a, "valdoria", "president") ^ interval(i, e) '
        '^ interval(j, "{}") ^ overlap(i, j)'
    )
    result = backed.execute(written.format("the ferry blockade"))
    assert (labels(result), paragraphs(result)) == (["Edmund O'Tarrow"], ["notes.md#2"])
    assert "give no date" in backed.execute(written.format("the tulip craze")).message

"""Anchors that the KB cannot date are dated from documents. The cases are model-labelled."""

import json
from pathlib import Path

import pytest
from support import cli

import tempqa
from tempqa.api.opening import open_documents
from tempqa.passages.anchors.occasions import Occasion, date_anchor
from tempqa.passages.anchors.phrases import anchor_phrase
from tempqa.temporal import Day

TESTS = Path(__file__).parent
VALDORIA = TESTS / "documents" / "valdoria"
AS_OF = "2021-03-01"
WHO = "who was president of valdoria "
STRIKE, FIRE = "during the rail strike", "when the lighthouse burned down"
EXILE = "while Maren Oskel was in exile"

# The anchor, the document, and the date or a word of the refusal.
DATINGS = [
    (STRIKE, "The rail strike ran from 3 to 19 June 1961.", "1961-06-03 to 1961-06-19"),
    (STRIKE, "Between 1961 and 1963 the rail strike paralysed the north.", "1961 to 1963"),
    (
        STRIKE,
        "The rail strike began on 3 March and ended on 9 May 1961.",
        "1961-03-03 to 1961-05-09",
    ),
    (
        STRIKE,
        "The rail strike broke out on 2 November 1960. Coal ran short. It ended on 14 February.",
        "1960-11-02 to 1961-02-14",
    ),
    (STRIKE, "The rail strike, which started in 1961, lasted until 1963.", "1961 to 1963"),
    (
        STRIKE,
        "Wages were cut in January 1961. The rail strike lasted from 3 March to 9 May.",
        "1961-03-03 to 1961-05-09",
    ),
    (STRIKE, "The rail strike began in 1961 and went on for three years.", "1961 to 1964"),
    (
        STRIKE,
        "well the rail strike that went on from nineteen sixty one to nineteen sixty three and "
        "my brother was born in nineteen seventy",
        "1961 to 1963",
    ),
    (STRIKE, "# Annals\n\n## 1961\n\nThe rail strike stopped every train.", "1961"),
    (STRIKE, "# Annals\n\n## The rail strike (1961–63)\n\nNo train ran.", "1961 to 1963"),
    (
        STRIKE,
        "# Annals\n\n## The rail strike\n\nIt began in May 1961. The strike ended in July 1962.",
        "1961-05 to 1962-07",
    ),
    (
        STRIKE,
        "Ivo Brandt, born in 1920, led the rail strike of 1961 and died in 1999.",
        "1961",
    ),
    (
        STRIKE,
        "The bus strike lasted from 1950 to 1951, and the rail strike from 1961 to 1962.",
        "1961 to 1962",
    ),
    (STRIKE, "A memorial to the rail strike was unveiled in 1984.", "no date"),
    (STRIKE, "The rail strike was led by Ivo Brandt, who was born in 1920.", "no date"),
    (STRIKE, "In 1970, long after the rail strike, the line was closed.", "no date"),
    (STRIKE, "The bus strike of 1950 left the rail network alone.", "not mention"),
    (STRIKE, "The rail strike began in 1961.\n\nThe rail strike began in 1975.", "conflicting"),
    (
        STRIKE,
        "The rail strike of 1961 is well known.\n\nThe rail strike ran from May to July 1961.",
        "1961-05 to 1961-07",
    ),
    (FIRE, "The lighthouse was built in 1880 and burned down on 4 May 1951.", "1951-05-04"),
    (FIRE, "The lighthouse was built in 1880. It burnt down in 1951.", "1951"),
    (FIRE, "The lighthouse was built in 1880, and the mill burned down in 1951.", "not mention"),
    (FIRE, "The worst night was 4 May 1951, when the old lighthouse burned down.", "1951-05-04"),
    (FIRE, "The lighthouse never burned down in 1951, whatever is said.", "no date"),
    (EXILE, "Maren Oskel, born in 1900, lived in exile from 1935 until 1946.", "1935 to 1946"),
    (
        EXILE,
        "Maren Oskel went into exile in June 1935. She returned in May 1946.",
        "1935-06 to 1946-05",
    ),
    (
        STRIKE,
        "The rail strike began in 1961. The government fell. It was replaced in 1962.",
        "1961",
    ),
    (
        STRIKE,
        "The rail strike began on 3 March 1961, two years after the mine closed in 1959. "
        "The union was founded in 1920. The strike was called off on 9 May 1961.",
        "1961-03-03 to 1961-05-09",
    ),
    (
        STRIKE,
        "The union was founded in 1902. The rail strike began on 3 "
        "March 1961 and lasted six weeks.",
        "1961-03-03 to 1961-04-14",
    ),
    (STRIKE, "The rail strike lasted from November to February 1962.", "1961-11 to 1962-02"),
    (
        STRIKE,
        "The year 1961 was hard. The rail strike began in March and ended in June.",
        "1961-03 to 1961-06",
    ),
    (
        STRIKE,
        "Drivers walked out on 3 March 1961, beginning the rail strike, which ended on 9 May.",
        "1961-03-03 to 1961-05-09",
    ),
    (STRIKE, "The rail strike (3 March – 9 May 1961) was the longest.", "1961-03-03 to 1961-05-09"),
    (STRIKE, "The rail strike committee was formed in 1955.", "no date"),
    (STRIKE, "The rail strike inspired a novel in 1980.", "no date"),
    (STRIKE, "The 1961 rail strike is remembered in a film of 1990.", "1961"),
    (
        STRIKE,
        "The rail strike began on March 3, 1961, and ended on May 9, 1961.",
        "1961-03-03 to 1961-05-09",
    ),
    (STRIKE, "The rail strike ran from 1961-03-03 to 1961-05-09.", "1961-03-03 to 1961-05-09"),
    (STRIKE, "From 1961 to 1963, the north was gripped by the rail strike.", "1961 to 1963"),
    (STRIKE, "There was a rail strike in 1961.", "1961"),
    (STRIKE, "The rail strike was in 1961.", "1961"),
    (STRIKE, "Ivo Brandt, who led the rail strike, died in 1999.", "no date"),
    (STRIKE, "Ivo Brandt led the rail strike and died in 1999.", "no date"),
    (STRIKE, "Ivo Brandt led the rail strike. His career ended in 1999.", "no date"),
    (STRIKE, "Ivo Brandt led the rail strike and began a new career in 1999.", "no date"),
    (STRIKE, "The rail strike began in 1961. The war began in 1965. It ended in 1970.", "1961"),
    (STRIKE, "During the rail strike of 1961 to 1962 no mail moved.", "1961 to 1962"),
    (
        STRIKE,
        "The rail strike, a bitter dispute over pay, lasted from 1961 to 1962.",
        "1961 to 1962",
    ),
    (
        STRIKE,
        "The rail strike was a dispute over pay that lasted from 1961 to 1962.",
        "1961 to 1962",
    ),
    (STRIKE, "The rail strike began in 1961.\n\nThe rail strike ended in 1963.", "1961 to 1963"),
    (
        STRIKE,
        "The rail strike began in March 1961 and did not end until May 1962.",
        "1961-03 to 1962-05",
    ),
    (
        STRIKE,
        "the rail strike started on the third of march nineteen sixty one "
        "and it ended on the ninth of may",
        "1961-03-03 to 1961-05-09",
    ),
    (
        STRIKE,
        "i was born in nineteen forty eight and i remember the rail strike very well "
        "we moved house in nineteen seventy",
        "no date",
    ),
    (STRIKE, "Unlike the bus strike of 1950, the rail strike of 1961 was short.", "1961"),
    (STRIKE, "The bus strike of 1950 was longer than the rail strike of 1961.", "1961"),
    (STRIKE, "The rail strike followed the election of 1958.", "no date"),
    (STRIKE, "The rail strike closed a line built in 1880.", "no date"),
    (STRIKE, "The rail strike ended the boom of the 1950s.", "no date"),
    (FIRE, "Built in 1880, the lighthouse burned down in 1951 and was rebuilt in 1955.", "1951"),
    (FIRE, "The lighthouse of 1880 burned down in 1951.", "1951"),
    (FIRE, "The lighthouse, built in 1880, burned down on 4 May 1951.", "1951-05-04"),
    (FIRE, "On 4 May 1951, the lighthouse on Tern Island burned down.", "1951-05-04"),
    (FIRE, "A year after the lighthouse burned down, in 1952, a new one rose.", "no date"),
    (EXILE, "Maren Oskel was born in 1900. She was in exile from 1935 to 1946.", "1935 to 1946"),
    (
        EXILE,
        "Maren Oskel was born in 1900. Ivo Brandt was in exile from 1935 to 1946.",
        "not mention",
    ),
    (
        EXILE,
        "Maren Oskel went into exile in 1935 and stayed there for three years.",
        "1935 to 1938",
    ),
    ("during Maren Oskel's exile", "Maren Oskel lived in exile from 1935 to 1946.", "1935 to 1946"),
    (
        "during the siege of Highmoor",
        "The siege of Highmoor began on 2 May 1940. It was lifted on 7 July.",
        "1940-05-02 to 1940-07-07",
    ),
    (
        "while the bridge was closed",
        "The bridge was closed in 1950 and reopened in 1953.",
        "1950 to 1953",
    ),
    (
        "when the bridge was opened",
        "Work on the bridge began in 1950. The bridge was opened on 3 May 1953.",
        "1953-05-03",
    ),
    (
        "during the strike of 1961",
        "The strike ran from May to July 1961.\n\nThe strike ran from May to July 1971.",
        "1961-05 to 1961-07",
    ),
]

NOTES = """# Notes

The ferry blockade lasted from 4 March 1933 to 4 March 1937.

The lighthouse burned down in 1998.

Maren Oskel was in exile from 1935 to 1946.

The Amber War lasted from 1960 to 1962.

The malt strike lasted from 1930 to 1931.

The long drought began on 2 May 1968 and ended on 9 October 1972.

The tulip craze ruined many.

The twin crisis lasted from 30 June 1970 to 1 February 1971.
"""
QUESTIONS = [
    (WHO + "during the ferry blockade?", ["Edmund O'Tarrow"]),
    (WHO + "when the lighthouse burned down?", ["Tobias Quill?", "Ilse Marchetti?"]),
    (WHO + EXILE, ["Edmund O'Tarrow", "Corin Vasse", "Hale Brandvold"]),
    (WHO + "during the amber war?", ["Corin Vasse", "Hale Brandvold"]),
    (WHO + "during the malt strike?", ["Corin Vasse"]),
    (WHO + "at the start of the long drought?", ["Maren Oskel"]),
    (WHO + "when the long drought ended?", ["Tobias Quill"]),
    (WHO + "before the ferry blockade?", ["Corin Vasse"]),
    ("who was the first president of valdoria after the long drought?", ["Ilse Marchetti"]),
    ("During the long drought, who was the last president of Valdoria?", ["Tobias Quill"]),
    ("how old was maren oskel when the long drought began?", ["67"]),
    (WHO + "until the long drought?", ["Maren Oskel"]),
]
MAYORS = """Mayor,Party,From,To
Ada Okafor,Green,1960-01-01,1969-05-01
Ben Ruiz,Liberal,1969-05-01,1975-02-01
Cleo Marsh,Green,1975-02-01,1990-01-01
"""
ON_A_TABLE = [
    ("who was mayor during the long drought?", ["Ada Okafor", "Ben Ruiz"]),
    ("which party did the mayor belong to when the long drought ended?", ["Liberal"]),
]


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "notes.md").write_text(NOTES)
    return folder


@pytest.fixture(scope="module")
def backed(notes):
    return tempqa.Pipeline(TESTS / "world" / "world-wikidata.ttl", docs=notes, as_of=AS_OF)


def labels(result):
    return [answer.label + "?" * (not answer.certain) for answer in result.answers]


def dating(anchor, folder):
    phrase = anchor_phrase(WHO + anchor)
    found = date_anchor(open_documents(folder), phrase.anchor, Day(2021, 3, 1))
    return str(found.span) if isinstance(found, Occasion) else found.reason


@pytest.mark.parametrize(("anchor", "text", "expected"), DATINGS)
def test_an_anchor_takes_its_own_date_or_none(tmp_path, anchor, text, expected):
    (tmp_path / "a.md").write_text(text)
    found = dating(anchor, tmp_path)
    assert found == expected if expected[0].isdigit() else expected in found


@pytest.mark.parametrize(("question", "expected"), QUESTIONS)
def test_the_rules_of_time_hold(backed, question, expected):
    assert labels(backed.ask(question)) == expected


@pytest.mark.parametrize(("question", "expected"), ON_A_TABLE)
def test_documents_stand_behind_a_table(tmp_path, notes, question, expected):
    (tmp_path / "mayors.csv").write_text(MAYORS)
    assert labels(tempqa.ask(question, tmp_path / "mayors.csv", docs=notes)) == expected


@pytest.mark.parametrize("layout", ["wikidata", "freebase", "plain"])
def test_an_event_in_the_text_is_reasoned_with_as_one_in_the_kb(notes, layout):
    pipeline = tempqa.Pipeline(TESTS / "world" / f"world-{layout}.ttl", docs=notes, as_of=AS_OF)
    signals = ("during", "before", "after", "since", "until", "throughout", "at the end of")
    questions = [f"{WHO}{signal} {{}}" for signal in (*signals, "in the year of", "a year after")]
    questions += [
        WHO + "when {} began",
        WHO + "between the amber war and {}",
        "who was the last president of valdoria before {}",
        "how old was maren oskel during {}",
        "how long was tobias quill president during {}",
        "was maren oskel president during {}",
        "how many presidents did valdoria have after {}",
    ]
    for question in questions:
        known, told = (
            pipeline.ask(question.format(e)) for e in ("the salt strike", "the twin crisis")
        )
        assert labels(told) == labels(known), question


def test_the_paragraph_and_the_anchor_are_shown_and_the_steps_run_again(backed):
    result = backed.ask(WHO + "during the long drought?", explain=True)
    (paragraph,) = (fact for fact in result.answers[0].evidence if fact.is_paragraph)
    assert (paragraph.source, paragraph.anchor) == ("notes.md#7", True)
    bar = result.steps.timeline.bars[0]
    assert (bar.label, bar.dates) == ("during the long drought", "1968-05-02 to 1972-10-09")
    alone = tempqa.Pipeline(TESTS / "world" / "world-wikidata.ttl", as_of=AS_OF)
    for expression in (result.steps.lambda_, result.steps.kb_lambda):
        assert labels(alone.execute(expression)) == labels(result)
    again = alone.ask(result.question, given={"sparql": result.steps.sparql})
    assert {one.label for one in again.answers} == set(labels(result))


def test_a_name_in_a_written_lambda_is_dated(backed):
    result = backed.execute(
        'lambda a. have-org-role-91(h, a, "valdoria", "president") ^ interval(i, h) '
        '^ interval(j, "the ferry blockade") ^ overlap(i, j)'
    )
    assert labels(result) == ["Edmund O'Tarrow"]


def test_an_anchor_that_the_kb_knows_but_does_not_date(tmp_path, notes):
    (tmp_path / "kb").mkdir()
    (tmp_path / "kb" / "mayors.csv").write_text(MAYORS)
    events = "Event,Start,End\nLong Drought,,\nBig Freeze,1980-01-01,1980-03-01\n"
    (tmp_path / "kb" / "events.csv").write_text(events + "Gale,1962-01-01,1962-01-03\n")
    tempqa.load([tmp_path / "kb"], tmp_path / "store")
    pipeline = tempqa.Pipeline(tmp_path / "store", docs=notes)
    assert labels(pipeline.ask("who was mayor during the long drought?")) == [
        "Ada Okafor",
        "Ben Ruiz",
    ]
    assert labels(pipeline.ask("who was mayor during the big freeze?")) == ["Cleo Marsh"]


@pytest.mark.parametrize("anchor", ["the tulip craze", "the moon landing"])
def test_with_no_date_anywhere_the_message_names_the_anchor(backed, anchor):
    result = backed.ask(f"{WHO}during {anchor}?")
    assert result.status == "no_answer"
    assert f'"{anchor}"' in result.message.partition("The documents were searched too")[2]


def test_an_event_with_no_end_has_no_after(tmp_path):
    (tmp_path / "a.txt").write_text("The rail strike began on 3 March 1961.")
    pipeline = tempqa.Pipeline(TESTS / "world" / "world-plain.ttl", docs=tmp_path)
    assert "no date for the end" in pipeline.ask(WHO + "after the rail strike").message
    during = pipeline.ask(WHO + STRIKE)
    assert labels(during) == ["Maren Oskel"]
    assert "give no end" in during.warnings[0]


def test_bad_documents_are_bad_input(tmp_path, backed):
    with pytest.raises(tempqa.InputError, match="no file or folder"):
        tempqa.Pipeline(docs=tmp_path / "missing")
    with pytest.raises(tempqa.InputError, match="documents itself"):
        tempqa.Pipeline(VALDORIA, docs=VALDORIA)
    with pytest.raises(tempqa.InputError, match="takes 2 or 3 arguments"):
        backed.execute('lambda a. old(a, "maren oskel", i) ^ interval(i, occasion("x"))')


def test_a_run_records_its_documents(tmp_path, notes):
    (tmp_path / "q.txt").write_text(f"{WHO}during the ferry blockade?\n" * 2)
    kb, out = TESTS / "world" / "world-plain.ttl", tmp_path / "out.jsonl"
    run = ["run", tmp_path / "q.txt", "--kb", kb, "--out", out]
    assert cli(*run, "--docs", notes, "--jobs", 2).returncode == 0
    row = json.loads(out.read_text().splitlines()[0])
    assert (row["status"], row["provenance"]["docs"]) == ("answered", str(notes))
    resumed = cli(*run, "--resume")
    assert resumed.returncode == 2
    assert "its docs is" in resumed.stderr


def test_on_documents_an_anchor_gives_the_time_unless_its_paragraph_answers():
    pipeline = tempqa.Pipeline(VALDORIA, as_of=AS_OF)
    (answer,) = pipeline.ask("who was mayor during the first census?").answers
    assert [(fact.source, fact.anchor) for fact in answer.evidence] == [
        ("mayors.txt#3", False),
        ("history.md#13", True),
    ]
    (answer,) = pipeline.ask("who led the dockers during the harbour strike?").answers
    assert [fact.source for fact in answer.evidence] == ["history.md#5"]
    assert not pipeline.ask("who was mayor during the harbour strike?").answers

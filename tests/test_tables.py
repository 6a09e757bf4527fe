"""Questions on tables: alone, joined to RDF, and in a store."""

import json
import shutil
import tarfile
from collections import defaultdict
from pathlib import Path

import openpyxl
import pytest
from support import AS_OF, ROOT, WORLD, World, cli, rows, shared, shown, write_rows

import tempqa
from tempqa.evaluation.scores.cells import is_right
from tempqa.evaluation.scores.matching import Guess

CASES = ROOT / "tests/tables/cases"
LEADERS, CAREER = CASES / "tables/leaders.csv", CASES / "tables/career.csv"
PEOPLE = """@prefix : <http://example.org/> . @prefix s: <http://schema.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:ada a s:Person; s:name "Ada Okafor"; s:birthDate "1962-05-04"^^xsd:date .
:maren a s:Person; s:name "Maren Oskel"; s:birthDate "1910-02-03"^^xsd:date; s:birthPlace :ansel .
:ansel a s:City; s:name "Ansel" .
:strike a s:Event; s:name "Harbour Strike";
  s:startDate "1934-02-01"^^xsd:date; s:endDate "1935-01-01"^^xsd:date .
"""
BIRTHS = "Name,Born\nPia Roth,1944-06-06\nMaren Oskel,1911-02-03\nDavor Lenz,1960-01-21\n"
SCORES = """Model,Dev,,Test,
,P,F1,P,F1
Baseline,50.1 ± 0.2,52.0 ± 0.4,48.7,51.5
SpanNet,57.0 ± 0.3,58.5*,55.2,56.0†
SpanNet+,56.1,59.5,57.9,60.5
"""


def answers_rightly(result, row):
    return is_right(row["answers"], [Guess(a.value, a.label) for a in result.answers])


def asked(path, as_of=AS_OF, tables=CASES):
    opened = {}
    for row in rows(path):
        if row["table"] not in opened:
            opened[row["table"]] = tempqa.Pipeline(tables / row["table"], as_of=as_of)
        yield row, opened[row["table"]].ask(row["question"])


def missed(pairs):
    return [row["id"] for row, result in pairs if not answers_rightly(result, row)]


@pytest.fixture
def table(tmp_path):
    def open_(text, beside=None, **options):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        if beside:
            (tmp_path / "t.txt").write_text(beside, encoding="utf-8")
        return tempqa.Pipeline(tmp_path / "t.csv", as_of=AS_OF, **options)

    return open_


def test_every_case():
    assert missed(asked(CASES / "questions.jsonl")) == []


def test_unseen_wordings():
    assert len(missed(asked(CASES / "held-out.jsonl"))) <= 0.2 * 90


def test_every_form_of_a_table_answers_alike():
    cases = rows(CASES / "questions.jsonl")
    questions = {row["question"] for row in cases if "leaders" in row["table"]}
    found = defaultdict(set)
    for path in CASES.glob("tables/leaders*"):
        pipeline = tempqa.Pipeline(path, as_of=AS_OF)
        for question in questions:
            result = pipeline.ask(question)  # a title may change how sure it is
            found[question].add(tuple(one.value for one in result.answers or result.withheld))
    assert len(found) >= 8
    assert {question: own for question, own in found.items() if len(own) > 1} == {}


def test_real_files_give_right_answers_or_none():
    pairs = list(asked(CASES.parent / "messy.jsonl", "2026-06-01", shared("tables/messy-csv")))
    # A fault still to be mended: after someone with two terms, only one successor is given.
    assert set(missed((row, result) for row, result in pairs if result.answers)) <= {"m33"}
    assert len(missed(pairs)) <= len(pairs) / 4


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("at which club did he score more than 100 goals?", ["Dunmere United"]),
        ("which club did he make the fewest apps for?", ["Eastwick Albion"]),
        ("what is the average number of goals?", ["57.75"]),
        ("what percentage of his goals did he score for Ansel Rovers?", ["6.493506"]),
        ("who was president of the United States in 2010?", []),
        ("which club did he play for during the Great Flood?", []),
        ("how many assists did he have for Dunmere United?", []),
    ],
)
def test_numbers_and_what_a_table_cannot_answer(question, expected):
    assert shown(tempqa.ask(question, CAREER, as_of=AS_OF)) == expected


def test_rows_are_the_evidence_and_the_lambda_runs_again():
    pipeline = tempqa.Pipeline(CAREER, as_of=AS_OF)
    result = pipeline.ask("which club did he play for in 2010?", explain=True)
    (fact,) = result.answers[0].evidence
    assert (fact.source, fact.start, fact.end) == ("career.csv#row=3", "2004", "2015")
    assert "SELECT" in result.steps.sparql
    assert result.steps.timeline
    assert pipeline.execute(result.steps.kb_lambda).answers == result.answers


def test_only_an_undated_table_goes_by_row_order(table):
    undated = table("Club,Goals\nEastwick,3\nAnsel,5\nDunmere,1\n").ask("which club is first?")
    assert shown(undated) == ["Eastwick"]
    assert "row order" in undated.warnings[0]
    dated = table("Club,Year\nEastwick,2003\nAnsel,2001\nDunmere,2002\n")
    result = dated.ask("which club came after Ansel?")
    assert (shown(result), result.warnings) == (["Dunmere"], ())


def test_a_header_may_give_the_scale_of_its_numbers(table):
    films = table("Film,Gross (millions)\nAsh,1.5\nElm,7.2\nOak,5.5\n")
    assert shown(films.ask("how many films grossed over five million?")) == ["2"]


def test_births_order_people_only_when_asked(table):
    people = table(BIRTHS)
    assert shown(people.ask("who was born first?")) == ["Maren Oskel"]
    assert shown(people.ask("who was born before Pia Roth?")) == ["Maren Oskel"]


def test_a_second_term_is_the_same_persons(table):
    terms = table("Mayor,From,To\nAl Roe,1990,1994\nBo Ek,1994,1998\nAl Roe (2nd term),1998,2002\n")
    assert shown(terms.ask("when did Al Roe take office?")) == ["1990", "1998"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the dev P of SpanNet?", ["57.0 ± 0.3"]),
        ("What is the test F1 of SpanNet?", ["56.0"]),
        ("What is the test F1 of SpanNet+?", ["60.5"]),
        ("Which model has the highest dev P?", ["SpanNet"]),
        ("What is the difference between the test F1 of SpanNet and Baseline?", ["4.5"]),
        ("What is the BLEU score of Transformer?", []),
    ],
)
def test_a_scientific_table(table, question, expected):
    assert [answer.label for answer in table(SCORES).ask(question).answers] == expected


def test_a_caption_says_what_a_header_stands_for(table):
    text = "Model,B,C\nGraph,21.5,50.1\nTree,23.0,48.2\nSeq,19.4,47.7\n"
    caption, question = "Results. B denotes accuracy and C denotes recall.", "recall of Tree?"
    assert shown(table(text, caption).ask(question)) == ["48.2"]
    bare = table(text, caption, table=tempqa.TableOptions(context="none"))
    assert shown(bare.ask(question)) != ["48.2"]


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    """The files are gone by the time that the store is opened."""
    files, store = tmp_path_factory.mktemp("files"), tmp_path_factory.mktemp("joined") / "kb"
    (files / "people.ttl").write_text(PEOPLE, encoding="utf-8")
    (files / "births.csv").write_text(BIRTHS, encoding="utf-8")
    book = openpyxl.Workbook()
    for line in LEADERS.read_text(encoding="utf-8").splitlines():
        book.active.append(line.split(","))
    book.save(files / "terms.xlsx")
    assert cli("load", *sorted(files.iterdir()), "--into", store).returncode == 0
    shutil.rmtree(files)
    return store


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("who was president when Ada Okafor was born?", ["Maren Oskel"]),
        ("which party was in office during the Harbour Strike?", ["Union"]),
        ("who was president when Pia Roth was born?", ["Hale Brandvold"]),
        ("where was the president in 1962 born?", ["Ansel"]),
        ("when was Maren Oskel born?", ["1910-02-03", "1911-02-03"]),
        ("who was president during the Great Flood?", []),
    ],
)
def test_files_are_joined_by_name(joined, question, expected):
    assert shown(tempqa.ask(question, joined, as_of=AS_OF)) == expected


def test_terms_that_conflict_are_both_shown(tmp_path):
    text = LEADERS.read_text(encoding="utf-8").replace("1970-06-30", "1971-06-30")
    (tmp_path / "terms.csv").write_text(text, encoding="utf-8")
    tempqa.load([WORLD, tmp_path / "terms.csv"], tmp_path / "kb")
    pipeline = tempqa.Pipeline(tmp_path / "kb", as_of=AS_OF)
    (holder,) = pipeline.ask("who was president of Valdoria in 1962?").answers
    assert {fact.end for fact in holder.evidence} == {"1970-06-30", "1971-06-30"}
    assert "terms.csv#row=7" in {fact.source for fact in holder.evidence}


def test_info_says_how_each_column_was_read(joined):
    lines = [" ".join(line.split()) for line in cli("info", joined).stdout.splitlines()]
    assert "Took office dates start 1921-03-04 col:took_office" in lines
    assert "Joined 1 names, to things of the RDF" in lines


@pytest.fixture(scope="module")
def towns(tmp_path_factory):
    world = World()
    for town, people in (("Ansel", 300), ("Dunmere", 500), ("Eastwick", 200)):
        world.add(town, "P31", "town")
        world.add(town, "P1082", "COUNT")
        line = world._lines.pop().replace(world.id("COUNT"), str(people))
        world._lines[-1] = world._lines[-1].replace(world.id("COUNT"), str(people)) + line
    path = world.save(tmp_path_factory.mktemp("towns") / "towns.ttl")
    names = {name: world.id(name) for name in ("town", "Ansel", "Dunmere")}
    return tempqa.Pipeline(path), names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lambda a. {towns} ^ wdt:P1082(f, a, n) ^ greater(n, 250.5)", ["Ansel", "Dunmere"]),
        ("argmin({order})", ["Eastwick"]),
        ("rank({Ansel}, argmax({order}))", ["2"]),
        ("sum({all})", ["1000"]),
        ("average({all})", ["333.333333"]),
        ("difference({of_dunmere}, {of_ansel})", ["200"]),
        ("ratio({of_ansel}, {of_dunmere})", ["0.6"]),
        ("percentage({of_ansel}, sum({all}))", ["30"]),
        ("exceeds({of_ansel}, {of_dunmere})", ["false"]),
        ("ratio({of_ansel}, 0)", []),
    ],
)
def test_the_operators_on_numbers_work_on_rdf(towns, text, expected):
    pipeline, names = towns
    members = f"wdt:P31(e, a, {names['town']})"
    parts = {
        "towns": members,
        "order": f"lambda a. {members}, lambda a. lambda n. wdt:P1082(f, a, n), 0, 1",
        "all": f"lambda n. {members} ^ wdt:P1082(f, a, n)",
        "of_ansel": f"lambda n. wdt:P1082(f, {names['Ansel']}, n)",
        "of_dunmere": f"lambda n. wdt:P1082(f, {names['Dunmere']}, n)",
    }
    assert sorted(shown(pipeline.execute(text.format(**names, **parts)))) == expected


def test_training_learns_a_word_from_answers(tmp_path):
    questions = []
    for n in range(6):
        lines = [f"Crew {name},{n + at},{90 - at}" for at, name in enumerate(("Ash", "Elm", "Oak"))]
        (tmp_path / f"{n}.csv").write_text("\n".join(["Crew,Hauls,Nets", *lines]), encoding="utf-8")
        questions += [
            {"question": f"how many bights has {name} {'had ' * n}?", "table": f"{n}.csv"}
            | {"id": f"{n}{name}", "answers": [str(90 - at)]}
            for at, name in enumerate(("Crew Ash", "Crew Elm", "Crew Oak"))
        ]
    path, weights = write_rows(tmp_path / "q.jsonl", questions), tmp_path / "w.json"
    assert cli("train", path, "--out", weights).returncode == 0
    question = "how many bights has Crew Elm?"
    assert shown(tempqa.ask(question, tmp_path / "0.csv", weights=weights)) == ["89"]
    assert shown(tempqa.ask(question, tmp_path / "0.csv")) != ["89"]


def scores(folder, archive, every):
    """On one table in `every`, with all of its questions, so that few are opened."""
    with tarfile.open(shared(archive)) as packed:
        members = {member.name: member for member in packed}
        (name,) = (name for name in members if name.endswith("/questions.jsonl"))
        questions = list(map(json.loads, packed.extractfile(members[name])))
        tables = sorted({row["table"] for row in questions})[::every]
        stems = tuple(f"{Path(name).parent / Path(table).with_suffix('')}." for table in tables)
        files = [member for own, member in members.items() if own.startswith(stems)]
        packed.extractall(folder, files, filter="data")
    path = write_rows(folder / name, [row for row in questions if row["table"] in tables])
    return json.loads(cli("eval", path, "--cross-validate", "--json").stdout)["tables"]


def test_a_part_of_scitabqa_on_unseen_papers(tmp_path):
    assert scores(tmp_path, "tables/scitabqa/scitabqa-plain.tar.gz", 4)["token_f1"] >= 0.4


@pytest.mark.whole
def test_a_part_of_wikitablequestions_on_unseen_tables(tmp_path):
    assert scores(tmp_path, "tables/wtq/wtq-plain.tar.gz", 32)["exact_match"] >= 0.4

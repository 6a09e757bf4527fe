"""Data sets of tables: their layouts, how answers match, and the commands that run them."""

import json

import pytest
from support import rows, shared, write_rows
from typer.testing import CliRunner

from tempqa.api.setup import Setup
from tempqa.cli.main import app
from tempqa.common.errors import InputError
from tempqa.evaluation.questions.datasets import load_dataset
from tempqa.evaluation.running.batch import read_questions, run_questions
from tempqa.evaluation.scores.cells import is_right, token_f1
from tempqa.evaluation.scores.matching import Guess
from tempqa.read.tables.sources import Grid, TableOptions
from tempqa.web.desk import Ask, Desk

WHO = "who was president in 1962?"
LEADERS = "President,Start,End\nAda Brook,1950,1958\nMaren Oskel,1958,1966\nIvo Tarn,1966,1970\n"
RIVALS = LEADERS.replace("Maren Oskel", "Petra Lund")
SCITABQA = [
    {
        "id": "2101.1v1",
        "table_header": ["President", "Start", "End"],
        "table": [["Ada Brook", 1950, 1958], ["Maren Oskel", "1958", "1966"]],
        "caption": "Table 1: Presidents.",
        "description": "Table 1 lists them.",
        "qa": [
            {"ques": WHO, "ans": "Maren Oskel", "tag": "Cell Selection (I), Logical Operations"},
            {"ques": "who was president in 1952?", "ans": "Ivo Tarn", "tag": "Logical operation"},
        ],
    },
    {"id": "2101.1v1", "table": "lost", "qa": [{"ques": WHO, "ans": 3}]},
]


def tempqa(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)


def saved(path, text):
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text(text, encoding="utf-8")
    return path


def desk(kbs, setup):
    return Desk(kbs, setup, setup.settings(), {})


def labels(row):
    return [answer["label"] for answer in row["answers"] or row["withheld"]]


@pytest.fixture
def questions(tmp_path):
    saved(tmp_path / "tables/leaders.csv", LEADERS)
    saved(tmp_path / "tables/rivals.csv", RIVALS)
    golds = {"leaders.csv": "Maren Oskel", "gone.csv": "Ada Brook", "rivals.csv": "Petra Lund"}
    lines = [
        {"id": name, "question": WHO, "table": f"tables/{name}", "answers": [gold], "tags": ["in"]}
        for name, gold in golds.items()
    ]
    return write_rows(tmp_path / "questions.jsonl", lines)


@pytest.mark.parametrize(
    ("gold", "guess", "expected"),
    [
        ("José Peña", Guess("urn:tempqa:1", "JOSE  PENA"), True),
        ("1999-2000", Guess("1999–2000"), True),
        ("Ada's Song", Guess("“Ada’s Song” (live)[3]†"), True),
        ("Acme Inc.", Guess("Acme Inc"), True),
        ("(none)", Guess("(other)"), False),
        ("Bangkok", Guess("Bangkok, Thailand"), False),
        ("13,143", Guess("13143.0"), True),
        ("13143", Guess("13143", "13,143", "number"), True),
        ("13143", Guess("13,143"), False),
        ("2 years", Guess("2"), True),
        ("2", Guess("2 years"), False),
        ("2", Guess("P2Y", "2 years", "duration"), True),
        ("2 months", Guess("P2Y", "2 years", "duration"), False),
        ("2 years", Guess("P2Y3M", "2 years, 3 months", "duration"), False),
        ("3rd", Guess("3"), True),
        ("47 Ronin", Guess("47"), False),
        ("3 million", Guess("3"), False),
        ("-5", Guess("5"), False),
        ("October 14, 2007", Guess("2007-10-14", "14.10.2007", "date"), True),
        ("Sept. 1947", Guess("1947-09"), True),
        ("October 2007", Guess("2007-10-14"), False),
        ("2007", Guess("2007-10-14"), False),
        ("14 October", Guess("14"), False),
        ("06/05/1991", Guess("1991-06-05"), False),
        ("yes", Guess("true", "yes", "boolean"), True),
        ("*", Guess("Ada"), False),
    ],
)
def test_one_item_matches_by_text_number_or_date(gold, guess, expected):
    assert is_right([gold], [guess]) == expected


@pytest.mark.parametrize(
    ("gold", "given", "expected", "f1"),
    [
        (["Ada", "Ivo"], ["ivo", "Ada"], True, 1),
        (["Ada", "Ivo"], ["Ada"], False, 2 / 3),
        (["Ada"], ["Ada", "Ivo"], False, 2 / 3),
        (["Ada"], ["Ada", "ADA"], True, 2 / 3),
        (["2 years"], ["2", "2 years"], False, 0.8),
        (["the Seq2Seq model."], ["seq2seq"], False, 2 / 3),
        (["52.2"], ["5.22"], False, 0),
        (["13,143"], ["13143"], True, 1),
        (["A"], ["A"], True, 1),
        (["A"], [], False, 0),
        ([], [], True, 1),
        ([], ["Ada"], False, 0),
    ],
)
def test_exact_match_and_token_f1(gold, given, expected, f1):
    guesses = list(map(Guess, given))
    assert (is_right(gold, guesses), token_f1(gold, guesses)) == (expected, pytest.approx(f1))


def test_scitabqa_is_read_in_its_own_format(tmp_path):
    dataset = load_dataset(saved(tmp_path / "test.json", json.dumps(SCITABQA)))
    first, _, broken = dataset.examples
    assert (dataset.format.name, first.id, first.question) == ("SciTabQA", "2101.1v1-1-1", WHO)
    assert first.groups == {"tag": ("cell selection(i)", "logical operation")}
    assert first.table.rows[:2] == (("President", "Start", "End"), ("Ada Brook", "1950", "1958"))
    assert first.table.description == "Table 1 lists them."
    assert (broken.id, broken.answers, broken.table.rows) == ("2101.1v1-2-1", ("3",), ())
    with pytest.raises(InputError, match="table 2 has no list of questions"):
        load_dataset(saved(tmp_path / "test.json", json.dumps([SCITABQA[0], 7])))


def test_wikitablequestions_is_read_in_its_own_format(tmp_path):
    saved(tmp_path / "csv/1.csv", '"Song","Path"\n"\\"Go\\", twice","a\\\\b\nc"\n')
    about = "contextId\ttitle\theaders\tcaption\ncsv/1.csv\tAda\tWork|Songs\tBy year\n"
    saved(tmp_path / "misc/table-metadata.tsv", about)
    lines = "id\tutterance\tcontext\ttargetValue\n"
    lines += "nt-0\twhich?\tcsv/1.csv\t14 May 1919|a\\pb|c\\\\n\\nd\nnt-1\twho?\tcsv/2.csv\tx\n"
    first, lost = load_dataset(saved(tmp_path / "data/dev.tsv", lines)).examples
    assert first.answers == ("14 May 1919", "a|b", "c\\n\nd")
    cells = (("Song", "Path"), ('"Go", twice', "a\\b\nc"))
    assert first.table == Grid("csv/1.csv", cells, "Ada", "Work / Songs\n\nBy year", ",")
    assert lost.table == tmp_path / "csv/2.csv"
    asked = read_questions(saved(tmp_path / "data/dev.tsv", lines + "nt-2\twhen?\n"))
    assert (asked[0].table, asked[2].fault) == (first.table, "Line 4 has too few columns.")


def test_the_public_part_of_scitabqa():
    examples = load_dataset(shared("tables/scitabqa/scitabqa-open.json")).examples
    assert (len(examples), len({example.table for example in examples})) == (84, 21)
    assert (examples[1].id, examples[1].answers) == ("1809.00832v1-1-2", ("61.6",))


def test_score_gives_exact_match_and_token_f1_by_tag(tmp_path):
    cases = [
        (["2 years"], "a", {"answers": ["2"]}),
        (["14 May 1919"], "a", {"answers": ["14 May 1919"]}),
        (["Ada Brook"], "b", {"answers": [], "withheld": ["Ada Brook"], "status": "declined"}),
        ([], "b", {"answers": []}),
        ([], "b", {"answers": [], "status": "error"}),
    ]
    gold = [{"question": "?", "table": "t.csv", "answers": a, "tags": [t]} for a, t, _ in cases]
    run = [
        own | {"provenance": {"kb": str(i), "schema": "table"}} for i, (*_, own) in enumerate(cases)
    ]
    files = write_rows(tmp_path / "gold.jsonl", gold), write_rows(tmp_path / "run.jsonl", run)
    report = json.loads(tempqa("score", *files, "--json").stdout)
    tables = report["tables"]
    assert (tables["exact_match"], tables["token_f1"]) == pytest.approx((3 / 5, 8 / 15))
    assert tables["without_declining"]["exact_match"] == 4 / 5
    assert [own["exact_match"] for own in tables["by_tag"].values()] == [1, 1 / 3]
    assert tables["by_tag"]["a"]["intervals"]["exact_match"] == [1, 1]
    assert (report["hits_at_1"], report["skipped"]) == (2 / 3, 2)
    assert [(one["id"], one["stage"]) for one in report["lost"]] == [("3", "confidence")]
    assert report["provenance"]["kb"] == "5 tables"
    assert "All 5 0.600 (" in " ".join(tempqa("score", *files).stdout.split())
    with pytest.raises(InputError, match="--exact"):
        tempqa("score", *files, "--exact")


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_row_is_answered_from_its_table_and_the_kb_is_not_opened(questions, jobs):
    out = questions.with_name("out.jsonl")
    done = tempqa("run", questions, "--out", out, "--kb", "no-such-kb", "--jobs", jobs)
    found = rows(out)
    assert list(map(labels, found)) == [["Maren Oskel"], [], ["Petra Lund"]]
    assert found[1]["status"] == "error"
    assert "gone.csv" in found[1]["message"]
    assert "--kb is not used" in done.stderr


def test_a_row_without_a_table_goes_to_the_kb(questions):
    jaws = "who was US president when Jaws was released?"
    odd = [{"question": jaws, "table": table} for table in (None, 7, "sample")]
    write_rows(questions, [rows(questions)[0], *odd])
    tempqa("run", questions, "--out", out := questions.with_name("out.jsonl"))
    found = rows(out)
    assert list(map(labels, found[:2])) == [["Maren Oskel"], ["Gerald Ford"]]
    assert "must be the path" in found[2]["message"]
    assert "is not a table" in found[3]["message"]


def test_resume_opens_only_what_failed_and_mixes_no_settings(questions):
    asked, out, opened = read_questions(questions), questions.with_name("out.jsonl"), []

    def open_(table):
        opened.append(table.name)
        return Setup().open(table)

    run_questions([*asked, *(one._replace(id=f"{one.id}!") for one in asked)], out, open_)
    assert opened[1:] == ["leaders.csv", "gone.csv", "rivals.csv"]
    saved(asked[1].table, LEADERS)
    run_questions(asked, out, open_, resume=True)
    assert (opened[5:], labels(rows(out)[-1])) == (["gone.csv"], ["Maren Oskel"])
    with pytest.raises(InputError, match="its context is 'description'"):
        run_questions(asked, out, open_, Setup(table=TableOptions(context="none")), resume=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--context", "all"], "--context is none or caption or description"),
        (["--dates", "iso"], "--dates is day-first or month-first"),
        (["--as-of", "soon"], "soon"),
        (["--out", "tables/leaders.csv"], "is an input"),
    ],
)
def test_bad_options_stop_a_run_before_it_writes(questions, monkeypatch, options, message):
    monkeypatch.chdir(questions.parent)
    with pytest.raises(InputError, match=message):
        tempqa("run", questions, "--out", "out.jsonl", *options)
    assert not questions.with_name("out.jsonl").exists()


def test_eval_compares_the_three_contexts(tmp_path):
    dataset = saved(tmp_path / "test.json", json.dumps(SCITABQA))
    html, out = tmp_path / "report.html", tmp_path / "rows.jsonl"
    done = tempqa("eval", dataset, "--context", "all", "--report", html, "--out", out)
    text = " ".join(done.stdout.split())
    assert "Token F1 Questions Table With caption With description too All 3" in text
    assert "without declining 0.333 0.333 0.333" in text
    assert "sample" not in done.stderr
    files = (tmp_path / "rows.none.jsonl", tmp_path / "rows.caption.jsonl", out)
    contexts = [rows(file)[0]["provenance"]["context"] for file in files]
    assert contexts == ["none", "caption", "description"]
    page = html.read_text(encoding="utf-8")
    assert "<th>With caption</th>" in page
    assert "2101.1v1-1, row 3" in page
    assert 'href="urn:' not in page


@pytest.fixture
def ambiguous(tmp_path):
    text = "President,Start,End\nAda Brook,1/2/1950,3/4/1958\nMaren Oskel,3/4/1958,5/6/1966\n"
    return saved(tmp_path / "terms.csv", text)


@pytest.mark.parametrize(
    ("order", "day"), [("day-first", "1958-04-03"), ("month-first", "1958-03-04")]
)
def test_the_commands_take_the_order_of_dates(ambiguous, tmp_path, order, day):
    option, store, out = ("--dates", order), tmp_path / "store", tmp_path / "out.jsonl"
    asked = write_rows(tmp_path / "q.jsonl", [{"question": WHO, "answers": ["Maren Oskel"]}])
    answer = tempqa("ask", WHO, "--kb", ambiguous, "--json", *option).stdout
    expression = json.loads(answer)["steps"]["kb_lambda"]
    tempqa("load", ambiguous, "--into", store, *option)
    printed = [
        answer,
        tempqa("exec", expression, "--kb", ambiguous, "--json", *option).stdout,
        tempqa("ask", WHO, "--kb", store, "--json").stdout,
        tempqa("compare", WHO, "--kb", ambiguous, "--kb", "sample", "--json", *option).stdout,
        desk({"t": str(ambiguous)}, Setup(table=TableOptions(dates=order)))(Ask(("t",), WHO)),
    ]
    for command in ("run", "eval"):
        tempqa(command, asked, "--kb", ambiguous, "--out", out, *option)
        printed.append(out.read_text(encoding="utf-8"))
    assert [f'"start": "{day}"' in text for text in printed] == [True] * 7
    assert tempqa("info", "--kb", ambiguous, *option).exit_code == 0
    with pytest.raises(InputError, match="--dates"):
        tempqa("info", "--kb", ambiguous)


@pytest.mark.parametrize(
    ("row", "cause", "detail"),
    [
        ("2004-2015,Dunmere,184", "fact missing", "Goals is 183 in a, and 184 in b."),
        ("2004-2015,Ansel,183", "entity missing", "b has no Dunmere."),
    ],
)
def test_compare_finds_a_row_in_the_other_table(tmp_path, row, cause, detail):
    head = "Years,Club,Goals\n2002-2004,Eastwick,15\n"
    texts = {"a": head + "2004-2015,Dunmere,183\n", "b": f"{head}2016-2017,Oru,1\n{row}\n"}
    kbs = {name: str(saved(tmp_path / f"{name}.csv", text)) for name, text in texts.items()}
    goals = "lambda a. col:club(e, r, cell:dunmere) ^ num:goals(f, r, a)"
    first = json.loads(desk(kbs, Setup())(Ask(("a", "b"), goals, goals)))["disagreements"][0]
    assert (first["answer"], first["cause"]) == ("183", cause)
    assert first["detail"].endswith(detail)


def test_compare_refuses_questions_that_have_their_own_tables(questions):
    with pytest.raises(InputError, match="have their own tables"):
        tempqa("compare", questions, "--kb", "sample", "--kb", "sample-freebase")

"""Logs of events: which files are logs, how they are read, and what is asked of them."""

import gzip
import json

import pytest
from support import AS_OF, invoke, shown

import tempqa
from tempqa.evaluation.questions.datasets import load_dataset

EVENTS = [
    ("Oman", "Make_a_visit", "Peru", "2010-03-04"),
    ("Chile", "Make_a_visit", "Peru", "2010-03-20"),
    ("Navy_(Denmark)", "Make_a_visit", "Peru", "2011-07-01"),
    ("Oman", "Make_a_visit", "Peru", "2012-01-15"),
    ("Peru", "Make_a_visit", "Chile", "2009-05-06"),
    ("Ghana", "Refuse_to_visit", "Peru", "2010-03-09"),
    ("Peru", "Appeal_for_humanitarian_aid", "Ghana", "2013-02-02"),
    ("Peru", "Appeal_for_military_aid", "Chile", "2013-08-09"),
    ("Defense_/_Security_Ministry_(Denmark)", "Criticize_or_denounce", "Oman", "2014-11-30"),
    ("Defense_/_Security_Ministry_(Chile)", "Criticize_or_denounce", "Ghana", "2014-12-01"),
    ("Oman", "Sign_formal_agreement", "Ghana", "2015-04-01"),
    ("Oman", "Sign_formal_agreement", "Ghana", "2015-09-01"),
]
VISITS = "lambda a. rel:make_a_visit(e, a, party:peru) ^ interval(i, e) ^ "
IN_2010 = VISITS + 'overlap(i, date("2010"))'


def joined(rows, separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def written(path, text):
    data = text.encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def schema_of(path, *options):
    return json.loads(invoke("info", "--kb", path, "--json", *options)[1])["schema"]


def visitors(kb, expression=IN_2010, **options):
    return sorted(shown(tempqa.Pipeline(kb, as_of=AS_OF, **options).execute(expression)))


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = written(tmp_path_factory.mktemp("log") / "log.tsv", joined(EVENTS))
    return tempqa.Pipeline(path, as_of=AS_OF)


SAVED = {
    "plain.tsv": joined(EVENTS),
    "typed.tsv": joined(EVENTS).replace("Peru", "ＰＥＲＵ.", 1),
    "packed.tsv.gz": joined(EVENTS),
    "headed.csv": "Subject,Relation,Object,Date\n" + joined(EVENTS, ","),
    "windows.csv": "\ufeffMy log\r\n\r\nhead;rel;tail;ts\r\n" + joined(EVENTS, ";", "\r\n\r\n"),
    "reordered.csv": "timestamp,target,actor,action\n"
    + joined([(f"{day} 10:15:00", o, s, r) for s, r, o, day in EVENTS], ","),
    "spelled.tsv": joined([(*row[:3], "/".join(row[3].split("-")[::-1])) for row in EVENTS]),
    "yago.tsv": joined([(*(f"<{x}>" for x in row[:3]), row[3][:4] + "-##-##") for row in EVENTS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_log_as_people_save_it(tmp_path, name):
    assert visitors(written(tmp_path / name, SAVED[name])) == ["Chile", "Oman"]


def numbered(folder, times=True):
    columns = {
        "entity2id.txt": {row[at] for row in EVENTS for at in (0, 2)},
        "relation2id.txt": {row[1] for row in EVENTS},
        "ts2id.txt": {row[3] for row in EVENTS},
    }
    ids = {}
    for name, texts in columns.items():
        ids |= (own := {text: str(number) for number, text in enumerate(sorted(texts))})
        if times or name != "ts2id.txt":
            written(folder / name, joined(own.items()))
    rows = [[ids[cell] for cell in row] for row in EVENTS]
    written(folder / "train.txt", joined(rows[1:]))
    written(folder / "test.txt", joined(rows[:1]))
    return folder


def test_the_numbered_files_of_papers(tmp_path):
    assert visitors(numbered(tmp_path)) == ["Chile", "Oman"]


def test_steps_of_time_need_their_dates(tmp_path):
    with pytest.raises(tempqa.InputError, match="counts time in steps"):
        tempqa.Pipeline(numbered(tmp_path, times=False))


def test_events_with_a_start_and_an_end(tmp_path):
    rows = [
        ("Ada", "worksAt", "Acme", "2001", "2004"),
        ("Bo", "worksAt", "Acme", "2005", "####-##-##"),
        ("Bo", "worksAt", "Zenith", "1990", "2004"),
    ]
    path = written(tmp_path / "jobs.tsv", joined(rows))
    staff = "lambda a. rel:worksat(e, a, party:acme) ^ interval(i, e) ^ "
    assert visitors(path, staff + 'overlap(i, date("2003"))') == ["Ada"]
    assert visitors(path, staff + "current(i)") == ["Bo"]


MAYORS = [("Ada", "Mayor", "Leeds", "1990"), ("Bo", "Mayor", "York", "1994")]


@pytest.mark.parametrize(
    "rows",
    [
        MAYORS,
        [("Name", "Post", "Town", "Year"), *MAYORS],
        [("user", "action", "resource", "date", "cost"), ("Ada", "bought", "ink", "2020", "3")],
    ],
)
def test_an_ordinary_table_is_a_log_only_if_one_says_so(tmp_path, rows):
    path = written(tmp_path / "table.csv", joined(rows, ","))
    assert schema_of(path) == "table"
    assert schema_of(path, "--schema", "events") == "events"


def test_a_log_can_be_read_as_a_table(tmp_path):
    path = written(tmp_path / "log.csv", SAVED["headed.csv"])
    assert schema_of(path, "--schema", "table") == "table"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("Ada", "Leeds")], "is not a log of events"),
        ([*EVENTS, ("Oman", "", "Peru", "2010-01-01")], "row 13 lacks its subject, its relation"),
        ([("Ada", "led", "Acme", "2004", "2001")], "row 1 ends before it begins"),
        ([("subject", "relation", "object", "date")], "holds no events"),
    ],
)
def test_a_faulty_log_is_refused_with_the_cause(tmp_path, rows, message):
    with pytest.raises(tempqa.InputError, match=message):
        tempqa.Pipeline(written(tmp_path / "log.tsv", joined(rows)), schema="events")


def test_info_shows_how_a_log_was_read(tmp_path):
    rows = [*EVENTS, ("Chile", "Make_a_visit", "Oman", "Whitsun")]
    _, report = invoke("info", "--kb", written(tmp_path / "log.tsv", joined(rows)))
    assert "log.tsv, row 1, reads: Oman | Make a visit | Peru | 2010-03-04" in report
    assert "not understood: 1, the first in row 13 ('Whitsun')" in report
    assert [x.split() for x in report.splitlines()[2:4]] == [["Events", "13"], ["Parties", "7"]]


def test_several_logs_make_one_store(tmp_path):
    files = [written(tmp_path / f"{n}.tsv", joined(EVENTS[n::2])) for n in (0, 1)]
    manifest = tempqa.load(files, tmp_path / "store")
    assert (manifest.format, manifest.schema) == (1, "events")
    result = tempqa.Pipeline(tmp_path / "store").execute(IN_2010)
    sources = {x.label: x.evidence[0].source for x in result.answers}
    assert sources == {"Oman": "0.tsv#row=1", "Chile": "1.tsv#row=1"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who visited Peru in March 2010?", ["Chile", "Oman"]),
        ("Whom did Peru visit?", ["Chile"]),
        ("After Oman, who was the first to visit Peru?", ["Chile"]),
        ("Who visited Peru in the same month as Chile?", ["Oman"]),
        ("Who was the last to visit Peru before the Danish navy?", ["Chile"]),
        ("When did Oman last visit Peru?", ["2012-01-15"]),
        ("In which month did the navy of Denmark visit Peru?", ["2011-07"]),
        ("Who refused to visit Peru?", ["Ghana"]),
        ("Whom did the Danish defence ministry criticise?", ["Oman"]),
        ("When did Peru appeal to Ghana for humanitarian aid?", ["2013-02-02"]),
        ("How many agreements did Oman sign with Ghana?", ["2"]),
        ("When did Oman start visiting Peru?", ["2010-03-04"]),
        ("Who received a visit from Peru?", ["Chile"]),
        ("When did Oman cancel its agreement with Ghana?", []),
        ("Who visited Peru in 2014?", []),
        ("Whom did the Norwegian defence ministry criticise?", []),
        ("Who visited the president of Peru?", []),
    ],
)
def test_a_question_on_a_log(log, question, expected):
    assert sorted(shown(log.ask(question))) == expected


def test_eval_reads_the_files_of_multitq(tmp_path):
    rows = [
        {"quid": 10, "question": "Who visited Peru in 2011?", "qtype": "equal"},
        {"quid": 20, "question": "When did Peru visit Chile?", "qtype": "first_last"},
    ]
    for row, answer in zip(rows, ("Navy (Denmark)", "2009-05-06"), strict=True):
        row["answers"] = [answer]
    questions = written(tmp_path / "test.json", json.dumps(rows))
    assert load_dataset(str(questions)).format.name == "MultiTQ"
    kb = written(tmp_path / "full.tsv", joined(EVENTS))
    report = json.loads(invoke("eval", questions, "--kb", kb, "--json")[1])
    assert report["hits_at_1"] == 1
    assert report["breakdown"]["type"].keys() == {"equal", "first_last"}

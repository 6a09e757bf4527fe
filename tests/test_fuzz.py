"""Odd input may be refused with InputError, and may raise nothing else.

By default it is seeded and short. With TEMPQA_FUZZ_SECONDS, each test tries new input for that much
processor time, and an input that takes over 3 s fails too.
"""

import csv
import io
import json
import logging
import os
import signal
import time
import tomllib
import traceback
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mutations import Mutator, listed
from support import AS_OF, ROOT, WORLD, rows
from test_amr import SAME_AS_THE_WORDS

from tempqa import InputError, Pipeline
from tempqa.common.files import read_text
from tempqa.logic import parse
from tempqa.passages.question import read_question
from tempqa.passages.text.periods import periods_in
from tempqa.passages.text.tokens import tokens_of
from tempqa.read.documents.reading import read_document
from tempqa.read.tables.ranges import Style, stretches
from tempqa.temporal import Date, Day
from tempqa.temporal.spellings import readings

logging.getLogger("penman").setLevel(logging.ERROR)  # xdist cannot pass on a lone surrogate

#: Processor time for each test. With it the input is new each time, and longer, and is timed.
SECONDS = float(os.environ.get("TEMPQA_FUZZ_SECONDS", 0))
ROOM = 30_000 if SECONDS else 5_000
SLOW = 3  # seconds for one input

TESTS = ROOT / "tests"
DOCUMENTS = TESTS / "documents/valdoria"
EXAMPLES = [tomllib.loads(p.read_text("utf-8")) for p in sorted(ROOT.glob("queries/*.toml"))]
DATED = ROOT / "training/questions/dated-tables"
TABLE_QUESTIONS = [
    (folder / row["table"], row["question"])
    for folder in (TESTS / "tables/cases", DATED, ROOT / "training/questions/scientific-tables")
    for row in rows(folder / "questions.jsonl")
]
DATES = listed(
    "1998|1998-03|-0043-03-15|4 March 1933|March 4th, 1933|4/3/1797|15 March 44 BC|the 1930s"
    "|the 19th century|between 1956 and 1969|from 3 to 9 May 1934|ten years ago|2008–09|Mar-95"
    "|1990–1994, 1998–present|c. 1200|1962-03-04T10:00:00Z|4. März 1933|1998年3月4日|Q3 2020"
    "|1 May 1990 – 3 June 1994 (4 years)|since 1990|the end of last year|19980304|31.12.1999"
)
HEADINGS = ("Name", "From", "To")
MARKUP = {
    "a.srt": "1\n00:00:01,000 --> 00:00:04,000\n<i>ANNA:</i> It opened in 1962.\n\n",
    "a.tei": '<?xml version="1.0" encoding="utf-8"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><text>'
    '<body><div n="1"><head>Port</head><p>It opened <date when="1962">then</date>.</p></div></body>'
    "</text></TEI>",
    "a.html": '<meta charset="koi8-r"><h2>Port</h2><ol start="3"><li>One</li></ol><table><tr><th>'
    'Year</th><th colspan="2">Mayor</th></tr><tr><td rowspan="2">1962</td><td>Ann</td></tr>'
    "</table>",
    "a.md": "Port\n===\n\n3. *One* [two](x)\n\n> 1962\n\n"
    "| Year | Mayor |\n|--|--|\n| 1962 | Ann |\n",
}


def fuzz(count, make, check):
    """Fails with the shortest input for each place at which something was raised."""
    faults, tried = {}, []

    def too_slow(*_):
        raise Slow(f"over {SLOW} s")

    @settings(max_examples=50 if SECONDS else count, derandomize=not SECONDS)
    @given(st.integers(0, 2**64), st.text(max_size=8))
    def attempt(seed, noise):
        if SECONDS and time.process_time() > until:
            return
        value = make(Mutator(f"{seed}{noise!a}", noise, ROOM))
        tried.append(seed)
        try:
            if SECONDS:
                signal.setitimer(signal.ITIMER_PROF, SLOW)
            check(value)
        except InputError:
            pass
        except (Exception, Slow) as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if "tempqa" in Path(frame.filename).parts] or frames
            place = " < ".join(f"{Path(f.filename).name}:{f.lineno}" for f in ours[:-4:-1])
            report = f"{place}: {error!r:.200}\n  {value!a}"
            faults[place] = min(faults.get(place, report), report, key=len)
        finally:
            if SECONDS:
                signal.setitimer(signal.ITIMER_PROF, 0)

    until = time.process_time() + SECONDS
    if SECONDS:
        signal.signal(signal.SIGPROF, too_slow)
    attempt()
    while time.process_time() < until:
        attempt()
    print(f"{len(tried):,} inputs")
    if faults:
        pytest.fail("\n".join(faults.values()), pytrace=False)


class Slow(BaseException):
    """No `except Exception` may swallow it."""


@cache
def opened(kb, docs=None):
    return Pipeline(kb, as_of=AS_OF, docs=docs)


def questions(*files):
    return [row["question"] for file in files for row in rows(TESTS / file)]


def ask(pipeline, question, **options):
    result = pipeline.ask(question, explain=True, **options)
    json.dumps(result.to_dict(), allow_nan=False)
    for shown in filter(None, (result.steps.lambda_, result.steps.kb_lambda)):
        try:
            parse(shown)
        except InputError as error:
            assert "limit" in str(error), shown


@pytest.mark.parametrize(
    ("kb", "docs", "examples"),
    [
        ("sample", None, [example["question"] for example in EXAMPLES]),
        (
            WORLD,
            DOCUMENTS,
            questions("../training/questions/world.jsonl", "documents/valdoria.jsonl"),
        ),
        (DOCUMENTS, None, questions("documents/valdoria.jsonl", "world/questions.jsonl")),
    ],
    ids=["sample", "backed", "documents"],
)
def test_questions(kb, docs, examples):
    pipeline = opened(kb, docs)
    fuzz(50, lambda m: m.text(examples, 2_000), lambda question: ask(pipeline, question))


def test_questions_on_tables():
    def make(m):
        table, question = m.choice(TABLE_QUESTIONS)
        return str(table), m.text([question] * 3 + [m.choice(TABLE_QUESTIONS)[1]], 2_000)

    fuzz(30, make, lambda value: ask(opened(value[0]), value[1]))


def test_dates():
    def check(text):
        dates = [*readings(text), *readings(text, 2030)]
        with suppress(ValueError):
            dates.append(Date.parse(text))
        for style in (Style(), Style(is_month_first=True)):
            dates += [date for start, end, _ in stretches(text, style) for date in (start, end)]
        dates += [one.span.end for one in periods_in(text, tokens_of(text, "en"))]
        for date in (date for date in dates if isinstance(date, Date)):
            assert date.first <= date.last and date.label
            assert Date.read(str(date)) == date
        read_question("who in " + text[:200], ["english"], Day(2021, 3, 1))

    fuzz(400, lambda m: m.text(DATES), check)


@pytest.mark.parametrize("kb", ["sample", "sample-freebase", "table", "reasoning"])
def test_lambda(kb):
    if kb == "table":
        pipeline = opened(table := DATED / "mayors.csv")
        asked = [question for own, question in TABLE_QUESTIONS if own == table]
        asked += ["how many mayors were there", "which party had the most mayors"]
        examples = [text for one in asked if (text := pipeline.ask(one).steps.kb_lambda)]
    elif kb == "reasoning":
        pipeline = opened(TESTS / "reasoning/world.ttl")
        examples = [row["kb-lambda"] for row in rows(ROOT / "queries/reasoning.jsonl")]
    else:
        pipeline = opened(kb)
        examples = [text for own in EXAMPLES for text in (own["lambda"], own[kb]["kb_lambda"])]

    def check(text):
        node = parse(text)
        assert parse(str(node)) == node
        json.dumps(pipeline.execute(text, explain=True).to_dict(), allow_nan=False)

    fuzz(80, lambda m: m.term(examples), check)


def test_amr():
    examples, pipeline = list(SAME_AS_THE_WORDS.values()), opened(WORLD)
    fuzz(150, lambda m: m.graph(examples), lambda amr: ask(pipeline, "", given={"amr": amr}))


def test_tables(tmp_path):
    def make(m):
        table, question = m.choice(TABLE_QUESTIONS)
        grids = [list(csv.reader(read_text(table).splitlines()))] * 3
        grids.append([HEADINGS, *((name, *m.sample(DATES, 2)) for name in ("Ann", "Bo", "Cy"))])
        text = io.StringIO()
        csv.writer(text, delimiter=m.choice(",,;\t|")).writerows(m.grid(grids))
        return m.text([text.getvalue()]) if m.random() < 0.2 else text.getvalue(), question

    def check(value):
        (tmp_path / "t.csv").write_text(value[0], "utf-8", errors="surrogatepass")
        ask(Pipeline(tmp_path / "t.csv", as_of=AS_OF), value[1])

    fuzz(60, make, check)


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    for row in (["Mayors"], HEADINGS, ("Ann", 20_000, 1962), ("Bo", 30_000.5, "=1+1")):
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active["B3"].number_format = book.active["B4"].number_format = "yyyy-mm-dd"
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}

    def make(m):
        name = m.choice(["xl/worksheets/sheet1.xml"] * 20 + sorted(parts))
        return name, m.text([parts[name]]), m.randrange(100) if m.random() < 0.2 else None

    def check(value):
        name, changed, seed = value
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for own, text in (parts | {name: changed}).items():
                archive.writestr(zipfile.ZipInfo(own), text.encode(errors="replace"), 8)
        if seed is not None:
            path.write_bytes(Mutator(seed, "", ROOM).damaged(path.read_bytes()))
        Pipeline(path)

    fuzz(30, make, check)


def test_documents(tmp_path):
    texts = {path.name: path.read_text("utf-8") for path in sorted(DOCUMENTS.iterdir())} | MARKUP

    def make(m):
        name = m.choice(list(texts))
        return name, m.text([texts[name]])

    def check(value):
        (path := tmp_path / value[0]).write_text(value[1], "utf-8", errors="surrogatepass")
        read_document(path, path.name)
        ask(Pipeline(path, as_of=AS_OF, pipeline=by_words), "who was mayor of the port in 1962")

    (by_words := tmp_path / "words.toml").write_text('encoder = "none"')
    fuzz(40, make, check)


@pytest.mark.parametrize(
    ("cell", "question"),
    [
        ("1998-²", "who was mayor in 1999"),
        ("1e999", "what is the profit of bo"),
        ("7500" * 13, "what is the average profit"),
        ("1e-999", "what is the ratio of the profit of ann to bo"),
        ("1e290", "what is the total profit"),
        ("5", "who has a profit of more than " + "9" * 30),
        ("5", "who has a profit of less than 0." + "3" * 30),
    ],
    ids=lambda value: value[:12],
)
def test_cells_that_once_crashed(tmp_path, cell, question):
    table = f"Mayor,Term,Profit\nAnn,1990-94,3\nBo,1994-98,{cell}\nCy,{cell},4\nDi,2002-06,7"
    (tmp_path / "t.csv").write_text(table, "utf-8")
    ask(Pipeline(tmp_path / "t.csv"), question)


@pytest.mark.parametrize("fact", ["wdt:P39(h{0}, a, wd:Q11696)", "wdt:P39(h{0}, x{0}, wd:Q11696)"])
def test_a_join_that_would_fill_the_memory_is_refused(fact):
    facts = map(fact.format, range(3 if "x" in fact else 12))
    with pytest.raises(InputError, match="limit"):
        opened("sample").execute(f"lambda a. wdt:P39(h, a, wd:Q11696) ^ {' ^ '.join(facts)}")


@pytest.mark.parametrize(
    "amr",
    [
        "(e /-01 :ARG0 (w / war) :time (a / amr-unknown))",
        "(f / film :domain (a / amr-unknown) :ord (o / ordinal-entity :value 1) "
        ':ARG1-of (d / direct-01 :name (n / name :op1 "Ferrow")))',
    ],
)
def test_amrs_that_once_crashed(amr):
    ask(opened(WORLD), "", given={"amr": amr})


def test_other_input_that_once_crashed():
    ask(opened("sample"), "which Fr\ud800nch films did Spielberg direct in \ud800?")
    with pytest.raises(InputError, match="lone surrogate"):
        opened("sample").execute('lambda a. direct-01(d, a, "\\ud800")')
    with pytest.raises(InputError, match="no day 0"):
        opened("sample").ask("who was US president on 0 October 1990?")
    with pytest.raises(InputError):
        opened("sample").execute("lambda a. wdt:P39(h, a, wd:Q11696) ^ interval()")

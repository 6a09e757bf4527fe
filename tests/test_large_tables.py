"""A large table's arrays only save time: with them or without, every answer is the same."""

import gc
import random
from datetime import date, timedelta
from functools import partial

import pytest

import tempqa
from tempqa.kb.knowledge_base import KnowledgeBase
from tempqa.kb.table import building, knowledge_base
from tempqa.kb.table.book import Book

AS_OF, FIRST = "2021-03-01", date(2010, 1, 1)
ROW = "tab:in(e, row, tab:table)"
WHICH = [
    "",
    " ^ col:town(e2, row, cell:avon)",
    " ^ col:town(e2, row, any(cell:avon, cell:brill))",
    " ^ col:town(e2, row, c) ^ unequal(c, cell:avon)",
    " ^ col:person(e2, row, c) ^ tab:word(e3, c, word:ann)",
    " ^ num:votes(e2, row, v) ^ greater(v, 20.1)",
    " ^ num:votes(e2, row, v) ^ at_most(v, 20.1)",
    *(
        f' ^ interval(i, e) ^ {relation}(i, date("{when}"))'
        for relation in ("overlap", "before", "after", "no_later", "no_earlier")
        for when in ("2018", "2019-06-15", "2022")
    ),
    ' ^ interval(i, e) ^ start(s, i) ^ overlap(s, date("2018"))',
    ' ^ interval(i, e) ^ end(s, i) ^ before(s, date("2020"))',
    " ^ interval(i, e) ^ overlap(i, now())",
]
PERSON, TOWN, VOTES = "col:person(e5, row, a)", "col:town(e5, row, a)", "num:votes(e6, row, n)"
BY_K = "lambda a. lambda x. equal(x, k)"
FORMS = [
    "count(lambda row. {})",
    f"count(lambda a. {{}} ^ {PERSON})",
    f"sum(lambda n. {{}} ^ {VOTES})",
    f"average(lambda n. {{}} ^ {VOTES})",
    f"max(lambda n. {{}} ^ {VOTES}, 0, 1)",
    f"argmin(lambda a. {{}} ^ {TOWN}, lambda a. lambda n. {VOTES}, 1, 1)",
    f"argmax(lambda a. {{}} ^ {PERSON}, lambda a. lambda p. tab:order(e6, row, p), 0, 1)",
    f"argmin(lambda a. {{}} ^ {PERSON}, lambda a. lambda t. interval(j, e) ^ start(t, j), 0, 1)",
    f"argmax(lambda a. {{}} ^ {PERSON}, lambda a. lambda t. interval(j, e) ^ start(t, j), 0, 2)",
    f"argmax(lambda a. {{}} ^ {TOWN} ^ tally(k, row), {BY_K}, 0, 1)",
    f"argmin(lambda a. {{}} ^ {TOWN} ^ {VOTES} ^ total(k, n), {BY_K}, 1, 1)",
    "argmax(lambda row. {} ^ interval(j, e) ^ end(k, j), lambda row. lambda x. equal(x, k), 0, 1)",
    f"lambda a. lambda k. {{}} ^ {TOWN} ^ tally(k, row)",
    'lambda a. lambda k. {} ^ interval(j, e) ^ date_part(a, j, "year") ^ tally(k, row)',
]


def day(chance, year, is_untidy):
    full = f"{year}-{chance.choice(('01-01', '06-15', '06-16', '12-31'))}"
    return chance.choice((full, full, full[:7], full[:4], "")) if is_untidy else full


def write_table(path, has_terms, is_untidy):
    chance = random.Random(7)
    lines = ["Person,Town,Votes," + ("From,To" if has_terms else "Date")]
    for _ in range(240):
        person = f"{chance.choice(('Ann', 'Bo'))} {chance.choice('KLMNPRST')}ey"
        town = chance.choice(("Avon", "Avon", "Brill", "Cley", "Dent", ""))
        votes = chance.choice(("", "20.1", f"{chance.randrange(400) / 10}"))
        year = chance.choice((2017, 2018, 2018, 2018, 2019, 2019, 2020, 2022))
        dates = [day(chance, year, is_untidy)]
        if has_terms:
            ends = ["present", "unknown"] if is_untidy else []
            dates.append(chance.choice([day(chance, year + 1, is_untidy)] * 4 + ends))
        lines.append(",".join([person, town, votes, *dates]))
    path.write_text("\n".join(lines))
    return path


def said(pipeline, expression):
    result = pipeline.execute(expression)
    answers = sorted((one.label, one.certain) for one in result.answers)
    return answers, "VALUES" in (result.steps.sparql or "")


@pytest.mark.parametrize("has_terms", [False, True])
@pytest.mark.parametrize("is_untidy", [False, True])
def test_the_arrays_change_no_answer(tmp_path, monkeypatch, has_terms, is_untidy):
    path = write_table(tmp_path / "votes.csv", has_terms, is_untidy)
    indexed = tempqa.Pipeline(path, as_of=AS_OF)
    monkeypatch.setattr(knowledge_base, "MOST_UNINDEXED", 10**9)
    plain = tempqa.Pipeline(path, as_of=AS_OF)
    assert indexed._kb.row_arrays and not plain._kb.row_arrays
    every = [form.format(ROW + which) for form in FORMS for which in WHICH]
    for expression in random.Random(has_terms + 2 * is_untidy).sample(every, 60):
        assert said(indexed, expression) == said(plain, expression), expression


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many orders came from Peru?", "4000"),
        ("how many orders were there in 2011?", "1095"),
        ("what is the total amount?", "71994000"),
        ("which order had the highest amount?", "A11999"),
        ("who was the customer of order A777?", "Firm 77"),
        ("which country had the most orders?", "Chile"),
        ("when was the last order?", "13 December 2020"),
    ],
)
def test_few_rows_are_read_of_many(orders, monkeypatch, question, answer):
    sizes, run = [], KnowledgeBase.run_guarded

    def counted(*arguments):
        sizes.append(len(rows := run(*arguments)))
        return rows

    monkeypatch.setattr(KnowledgeBase, "run_guarded", counted)
    result = orders.ask(question)
    assert [one.label for one in result.answers] == [answer]
    assert result.answers[0].evidence and 0 < max(sizes) <= 100


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    rows = (
        f"A{n},Firm {n % 100},{'Chile' if n % 3 else 'Peru'},{FIRST + timedelta(n // 3)},{n}"
        for n in range(12_000)
    )
    path = tmp_path_factory.mktemp("large") / "orders.csv"
    path.write_text("\n".join(["Order,Customer,Country,Date,Amount", *rows]))
    return tempqa.Pipeline(path, as_of=AS_OF)


def test_a_large_table_lies_in_a_folder_that_goes_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "_MOST_IN_MEMORY", 10)
    monkeypatch.setattr("tempfile.tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    pipeline = tempqa.Pipeline(write_table(tmp_path / "votes.csv", False, False))
    assert len(list(scratch.iterdir())) == 1
    del pipeline
    gc.collect()
    assert not list(scratch.iterdir())


def test_a_row_with_no_date_is_after_nothing(tmp_path):
    (path := tmp_path / "wins.csv").write_text("Winner,Date\nAda,2019-05-01\nBo,\nCy,2016-05-01")
    result = tempqa.ask("how many winners were there after 2018?", path)
    assert [one.label for one in result.answers] == ["1"]


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("which product had the highest amount?", ["Lamp"]),
        ("which product had the highest total amount?", ["Desk"]),
        ("which product had the highest average amount?", []),
    ],
)
def test_a_total_is_not_the_largest_row(tmp_path, question, answers):
    rows = "Lamp,90\nLamp,1\nDesk,50\nDesk,40\nDesk,30\nRug,80"
    (path := tmp_path / "sales.csv").write_text("Product,Amount\n" + rows)
    assert [one.label for one in tempqa.ask(question, path).answers] == answers


@pytest.mark.parametrize("is_old", [False, True], ids=["hashed", "as 0.1.0 stored it"])
def test_a_long_cell_is_found_by_its_words_and_given_whole(tmp_path, monkeypatch, is_old):
    note = " ".join(f"word{number}" for number in range(200)) + " flood"
    (file := tmp_path / "t.csv").write_text(f"Year,Note\n1990,{note}\n1991,dry\n")
    if is_old:
        monkeypatch.setattr(building, "Book", partial(Book, spelled=10**6))
        saved = Book.to_json
        keys = ("tables", "joined")
        monkeypatch.setattr(Book, "to_json", lambda book: {key: saved(book)[key] for key in keys})
    tempqa.load(file, tmp_path / "store")
    asked = "lambda a. col:note(e, row, a) ^ tab:word(w, a, word:flood)"
    (answer,) = tempqa.Pipeline(tmp_path / "store").execute(asked).answers
    assert answer.label == note
    assert (len(answer.value) > len(note)) == is_old


def test_a_no_across_two_columns_is_checked_without_a_clash(tmp_path):
    rows = "".join(f"Firm {n},Page {n},{2018 + n % 3},{n}\n" for n in range(300))
    (file := tmp_path / "t.csv").write_text(f"Company,Page,Year,Rank\n{rows}")
    either = "or(col:company(e, row, cell:firm_3), col:page(e2, row, cell:page_3))"
    dated = 'tab:in(e3, row, tab:table) ^ interval(i, e3) ^ overlap(i, date("2019"))'
    result = tempqa.Pipeline(file, as_of=AS_OF).execute(f"exists({either} ^ {dated})")
    assert [answer.value for answer in result.answers] == ["false"]

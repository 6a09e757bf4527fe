"""The shipped similarity between a question's words and a KB's relations."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tempqa.encoder import phrases
from tempqa.encoder.pieces import pieces
from tempqa.encoder.similarity import UNRELATED, Similarity, fit, fits, shipped_weights

FITS = 0.6
MISSES = 0.25

SPOUSE = ("spouse", "husband", "married to", "wife")
TEAM = ("member of sports team", "played for", "team")
DISSOLVED = ("dissolved, abolished or demolished date", "defunct", "disbanded")
BIRTH = ("date of birth", "birth date", "born on")
AWARD = ("award received", "awards", "honours")
DIRECTOR = ("director", "directed by", "film director")

# The words of these pairs are nowhere in training/relations, which a test below makes sure of.
NEW_PARAPHRASES = [
    ("got spliced", SPOUSE),
    ("second wife", SPOUSE),
    ("played football for", TEAM),
    ("lent out to", TEAM),
    ("dismantled", DISSOLVED),
    ("stopped being around", DISSOLVED),
    ("was honored with", AWARD),
    ("reached movie screens", ("publication date",)),
    ("roared off the pad", ("launch date",)),
    ("got back to the ground", ("landing date",)),
    ("tendered his resignation", ("Left office",)),
    ("swore the oath", ("Took office",)),
    ("was given the boot", ("termination date",)),
    ("did a doctorate at", ("educated at", "alma mater")),
    ("top exec", ("chief executive officer",)),
    ("number of dwellers", ("population",)),
    ("supporters present", ("attendance",)),
    ("soccer ace", ("association football player",)),
    ("soccer outfit", ("association football club",)),
    ("nation's leader", ("President of Ghana",)),
]
NEW_MISSES = [
    ("got spliced", BIRTH),
    ("second wife", ("mother",)),
    ("played football against", BIRTH),
    ("dismantled", ("inception",)),
    ("stopped being around", ("inception",)),
    ("got back to the ground", ("launch date",)),
    ("roared off the pad", ("landing date",)),
    ("tendered his resignation", ("Took office",)),
    ("swore the oath", ("Left office",)),
    ("was given the boot", ("hire date",)),
    ("favourite dessert", SPOUSE),
    ("hat size", AWARD),
    ("research director", DIRECTOR),
    ("soccer outfit", ("association football player",)),
    ("nation's leader", ("Vice President of Ghana",)),
]
# The head is right about most new wordings, not all: training/relations/README.md has the figures.
LEAST_SHARE_RIGHT = 0.75


def test_the_new_wordings_are_not_trained_on():
    folder = Path(__file__).parent.parent / "training" / "relations"
    trained = " ".join(path.read_text(encoding="utf-8") for path in folder.glob("*.txt"))
    items = {item.strip() for item in trained.replace("|", ",").replace("\n", ",").split(",")}
    assert "came out" in trained
    assert [words for words, _ in NEW_PARAPHRASES + NEW_MISSES if words in items] == []


def test_most_new_paraphrases_fit():
    failed = [(words, names) for words, names in NEW_PARAPHRASES if fit(words, names).same < FITS]
    assert 1 - len(failed) / len(NEW_PARAPHRASES) >= LEAST_SHARE_RIGHT, failed


def test_most_new_near_misses_do_not_fit():
    failed = [(words, names) for words, names in NEW_MISSES if fit(words, names).same > MISSES]
    assert 1 - len(failed) / len(NEW_MISSES) >= LEAST_SHARE_RIGHT, failed


@pytest.mark.parametrize(
    ("names", "fair", "miss"),
    [
        (("launch date",), "lift off", "land"),
        (("Took office",), "sworn in", "elected"),
        (BIRTH, "born", "died"),
        (BIRTH, "birthday", "promoted"),
        (("date of official opening",), "open", "close"),
        (DISSOLVED, "split up", "founded"),
        (AWARD, "won", "nominated"),
        (("Vice President of Ghana",), "vp", "president"),
        (("President of Ghana",), "led", "vice president"),
        (("father",), "dad", "mother"),
        (DIRECTOR, "directed", "produced"),
        (DIRECTOR, "films", "marketing director"),
        (("position held",), "served", "ran against"),
        (("opponent",), "played against", "played for"),
        (("female",), "women", "men"),
        (("start",), "came to power", "elected"),
        (("start",), "became", "married"),
        (("end",), "stepped down", "died"),
        (("end",), "was ousted", "divorced"),
        (("President of Ghana",), "leader", "prime minister"),
        (("Emperor of Ethiopia",), "ruled", "president"),
        (("Minister for Women",), "minister", "female"),
        (("nominated for",), "shortlisted", "shared"),
        (("member of political party",), "joined", "played for"),
        (("cast member",), "movie", "came out"),
        (("start time",), "broke out", "invaded"),
    ],
)
def test_trained_near_misses_are_told_apart(names, fair, miss):
    assert fit(fair, names).same > FITS
    assert fit(miss, names).same < MISSES


@pytest.mark.parametrize(
    ("words", "names", "forward"),
    [
        ("father", ("father",), True),
        ("son", ("father",), False),
        ("wife", SPOUSE, True),
        ("films", DIRECTOR, False),
        ("directed", DIRECTOR, False),
        ("members", ("member of",), False),
        ("played for", TEAM, True),
        ("won", AWARD, True),
        ("won", ("winner",), False),
    ],
)
def test_direction(words, names, forward):
    assert (fit(words, names).forward > 0.5) == forward


def test_any_alias_fits_its_own_words_however_late_it_comes():
    names = ("zorp", *(f"filler {number}" for number in range(100)), "frobnicated")
    assert fit("frobnicating", names).same > FITS


@pytest.mark.parametrize("name", ["launchDate", "launch_date", "LAUNCH DATE"])
def test_a_predicate_is_read_as_words(name):
    assert fit("lift off", (name,)) == fit("lift off", ("launch date",))


def test_results_depend_on_neither_order_nor_cache():
    pairs = NEW_PARAPHRASES + NEW_MISSES
    first = [fit(words, names) for words, names in pairs]
    phrases.phrase.cache_clear()
    fresh = Similarity(shipped_weights())
    assert [fresh.fit(words, names) for words, names in reversed(pairs)] == first[::-1]


def test_a_fit_does_not_depend_on_the_other_relations():
    alone = Similarity(shipped_weights()).fit("wed", SPOUSE)
    assert fits("wed", [TEAM, SPOUSE, AWARD])[1] == alone


@pytest.mark.parametrize(
    ("words", "names"), [("", SPOUSE), ("?!", SPOUSE), ("wife", ()), ("wife", ("#",))]
)
def test_nothing_fits_where_there_are_no_words(words, names):
    assert fit(words, names) == UNRELATED


@pytest.mark.parametrize("text", ["wi\ud800fe", "配偶者", "x" * 10_000, "of the " * 1000, "[SEP]"])
def test_odd_text_gives_probabilities(text):
    for found in (fit(text, SPOUSE), fit("wife", (text,)), fit(text, (text,))):
        assert 0 <= found.same <= 1
        assert 0 <= found.forward <= 1


def test_every_word_has_pieces_and_no_word_a_special_one():
    table = pieces()
    assert table.ids("Wife") == table.ids("wife")
    assert table.ids("\ud800") == (table.unknown,)
    assert table.sep not in table.ids("[SEP]")
    vectors = table.vectors(table.ids("unbundling"))
    assert vectors.dtype == np.float32
    assert len(vectors) == len(table.ids("unbundling")) > 1


def test_running_needs_no_pytorch():
    script = (
        "import sys; from tempqa.encoder.similarity import fit; fit('wed', ('spouse',));"
        "print(sorted({'torch', 'transformers', 'onnx'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"

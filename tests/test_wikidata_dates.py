"""Coarse dates, shown and compared as Wikidata means them."""

import json

import pytest
from support import shown

import tempqa
from tempqa.temporal import Date


def item(id_, name, **claims):
    labels = {"en": {"language": "en", "value": name}}
    return {"id": id_, "type": "item", "labels": labels, "claims": claims}


def claim(property_, datatype, value):
    snak = {"snaktype": "value", "property": property_, "datatype": datatype}
    return [{"rank": "normal", "mainsnak": snak | {"datavalue": {"value": value}}}]


def born(tmp_path, year, precision):
    time = {"time": f"{year:+05}-00-00T00:00:00Z", "precision": precision}
    kind = claim("P31", "wikibase-item", {"id": "Q2"})
    items = [item("Q1", "Tarkhun", P569=claim("P569", "time", time), P31=kind), item("Q2", "king")]
    (tmp_path / "dump.json").write_text(json.dumps(items))
    return tempqa.Pipeline(tmp_path / "dump.json")


@pytest.mark.parametrize(
    ("year", "precision", "label"),
    [
        (-500, 9, "500 BCE"),
        (-500, 8, "the 500s BCE"),
        (-509, 8, "the 500s BCE"),
        (-499, 8, "the 490s BCE"),
        (-500, 7, "the 5th century BCE"),
        (-401, 7, "the 5th century BCE"),
        (-400, 7, "the 4th century BCE"),
        (-1, 7, "the 1st century BCE"),
        (2000, 7, "the 20th century"),
        (-3000, 6, "the 3rd millennium BCE"),
        (-3001, 6, "the 4th millennium BCE"),
        (-40_000, 5, "40,000 years BCE"),
        (-300_000, 4, "300,000 years BCE"),
        (-66_000_000, 3, "66 million years BCE"),
        (-230_000_000, 2, "230 million years BCE"),
        (-4_500_000_000, 1, "4,500 million years BCE"),
        (-14_000_000_000, 0, "14 billion years BCE"),
    ],
)
def test_a_coarse_date_reads_as_on_wikidata(tmp_path, year, precision, label):
    (answer,) = born(tmp_path, year, precision).ask("when was Tarkhun born", explain=True).answers
    assert answer.label == Date.read(answer.value).label == label


@pytest.mark.parametrize(
    ("year", "precision", "when", "answers"),
    [
        (-500, 7, "in 450 BC", ["Tarkhun?"]),
        (-500, 7, "in 550 BC", []),
        (-401, 7, "in 500 BC", ["Tarkhun?"]),
        (-400, 7, "in 401 BC", []),
        (-500, 7, "before 400 BC", ["Tarkhun"]),
        (-500, 8, "in 509 BC", ["Tarkhun?"]),
        (-500, 8, "in 499 BC", []),
        (-66_000_000, 3, "before 400 BC", ["Tarkhun"]),
        (-66_000_000, 3, "after 400 BC", []),
    ],
)
def test_it_is_compared_as_that_range(tmp_path, year, precision, when, answers):
    assert shown(born(tmp_path, year, precision).ask(f"which king was born {when}")) == answers

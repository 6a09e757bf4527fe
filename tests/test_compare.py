"""`tempqa compare`."""

import json

import pytest
from support import AS_OF, WORLD, cli, world, write_rows

from tempqa.api.setup import Setup
from tempqa.common.errors import InputError
from tempqa.compare.comparison import Comparison
from tempqa.compare.identities import Identities, read_id_map

IN_1962 = "who was president of valdoria in 1962?"


def changed(tmp_path, *replacements):
    text = world("freebase").read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "other.ttl").write_text(text, encoding="utf-8")
    return tmp_path / "other.ttl"


def compared(question, *kbs, id_map=None):
    comparison = Comparison(list(map(str, kbs)), Setup(as_of=AS_OF), Identities(id_map or {}))
    return comparison.of_question(question)


def test_three_layouts_side_by_side():
    kbs = [part for layout in ("wikidata", "freebase", "plain") for part in ("--kb", world(layout))]
    done = cli("compare", "who was president of valdoria in 1998?", *kbs)
    assert done.returncode == 0 and done.stdout.count('fact(e, "president"') == 1
    assert any(line.count("Ilse Marchetti") == 3 for line in done.stdout.splitlines())
    assert done.stdout.count("SELECT") == 3 and done.stdout.endswith("The KBs agree.\n")


OFFICE = "ns:m.0zz104 ns:government.government_office_or_title."
TERM = "ns:m.0cvt92 ns:government.government_position_held."


@pytest.mark.parametrize(
    ("question", "replacements", "cause", "detail"),
    [
        (IN_1962, [('"Maren Oskel"', '"Greta Vahl"')], "entity missing", "has no Maren Oskel"),
        (
            IN_1962,
            [
                (TERM + "office_position", "#"),
                (
                    f"{OFFICE}office_holders ns:m.0cvt92",
                    "#",
                ),
            ],
            "fact missing",
            "lacks Maren",
        ),
        (
            IN_1962,
            [(TERM + "from", "#"), (TERM + "to", "#")],
            "fact missing",
            "no date for Maren Oskel",
        ),
        (IN_1962, [('to "1970-06-30"', 'to "1960-06-30"')], "date differs", "to 1960-06-30 in"),
        (
            "who was president of valdoria when nadia ferrow was born?",
            [('"1939-06-15"', '"1934-06-15"')],
            "date differs",
            "Nadia Ferrow | date of birth",
        ),
        (
            "when was quill born?",
            [('"Davor Lenz"', '"Quill"')],
            "linked differently",
            "has Tobias Quill, but linked Quill",
        ),
    ],
)
def test_each_disagreement_gets_its_cause(tmp_path, question, replacements, cause, detail):
    born = 'ns:m.0zz113 ns:people.person.date_of_birth "1920"^^xsd:gYear .\n'
    other = changed(
        tmp_path,
        *replacements,
        ("ns:m.0zz111 ns:people.person", born + "ns:m.0zz111 ns:people.person"),
    )
    first = WORLD
    if cause == "linked differently":
        first = tmp_path / "first.ttl"
        first.write_text(other.read_text(encoding="utf-8").replace('"Quill"', '"D"'), "utf-8")
    found = compared(question, first, other)["disagreements"][0]
    assert (found["lacking_in"], found["cause"]) == (str(other), cause)
    assert detail in found["detail"]


@pytest.mark.parametrize(
    "text",
    [
        "m.0zz112\tQ990000112\n",
        "\ufeffSame people\r\n\r\nqid;mid\r\nwd:Q990000112;/m/0zz112\r\n",
        '1,"http://rdf.freebase.com/ns/m.0zz112",<http://www.wikidata.org/entity/Q990000112>,M O',
    ],
)
def test_a_map_aligns_what_names_cannot(tmp_path, text):
    other = changed(tmp_path, ('"Maren Oskel"', '"Greta Vahl"'))
    (tmp_path / "map.csv").write_text(text, encoding="utf-8")
    report = compared(IN_1962, WORLD, other, id_map=read_id_map(tmp_path / "map.csv"))
    assert (report["answers"], report["disagreements"]) == ([["Maren Oskel", "Greta Vahl"]], [])


def test_a_map_keeps_namesakes_apart():
    id_map = {"Q990000112": {"Q990000112", "m.1"}, "m.0zz112": {"m.0zz112", "Q1"}}
    assert len(compared(IN_1962, WORLD, world("freebase"), id_map=id_map)["answers"]) == 2


def test_each_kb_is_scored_against_its_own_gold_by_category(tmp_path):
    rows = [
        {"ID": "1", "TEXT": IN_1962, "CATEGORY": "Simple", "ANSWERS": ["wd:Q990000112"]},
        {"ID": "2", "TEXT": "who was king of ashkar in 45 bc?", "CATEGORY": "Medium"},
    ]
    rows[0] |= {"FREEBASE_ANSWERS": ["Maren Oskel"]}
    rows[1] |= {"ANSWERS": ["wd:Q990000119"], "FREEBASE_ANSWERS": ["Tarkhun"]}
    dataset, freebase = write_rows(tmp_path / "dev.jsonl", rows), world("freebase")
    report = json.loads(cli("compare", dataset, "--kb", WORLD, "--kb", freebase, "--json").stdout)
    by_category = [{k: v["f1"] for k, v in own["by_category"].items()} for own in report["scores"]]
    assert by_category == [{"simple": 1, "medium": 1}, {"simple": 1, "medium": 0}]
    assert report["causes"] == [
        {"lacking_in": str(freebase), "cause": "fact missing", "questions": 1}
    ]
    out = tmp_path / "rows.jsonl"
    evaluated = json.loads(cli("eval", dataset, "--kb", freebase, "--out", out, "--json").stdout)
    scored = json.loads(cli("score", dataset, out, "--json").stdout)
    assert evaluated["f1"] == scored["f1"] == report["scores"][1]["f1"] == 0.5


def test_bad_input(tmp_path):
    assert "two or more" in cli("compare", IN_1962, "--kb", "sample").stderr
    assert "no data set" in cli("compare", "dev.json", "--kb", "sample", "--kb", WORLD).stderr
    (tmp_path / "map.tsv").write_text("Q1\nQ2\n")
    with pytest.raises(InputError, match="two identifiers"):
        read_id_map(tmp_path / "map.tsv")

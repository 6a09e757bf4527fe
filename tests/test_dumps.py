"""Wikidata's JSON and Freebase's dump."""

import bz2
import gzip
import json

import pyoxigraph as ox
import pytest
from support import AS_OF, cases, is_right, recorded, shown, world

import tempqa
from tempqa.kb.loading.rdf_files import read_batches
from tempqa.kb.sample import SAMPLES
from tempqa.kb.wikidata.times import day_of

GREGORIAN, JULIAN = "Q1985727", "Q1985786"
NS = "http://rdf.freebase.com/ns/"


def snak(prop, value, datatype="wikibase-item"):
    if datatype == "wikibase-item":
        value = {"entity-type": "item", "numeric-id": value}
    return {
        "snaktype": "value",
        "property": prop,
        "datatype": datatype,
        "datavalue": {"value": value},
    }


def year(prop, number):
    time = {"time": f"+{number}-00-00T00:00:00Z", "precision": 9, "calendarmodel": GREGORIAN}
    return snak(prop, time, "time")


def entity(id_, labels, *statements):
    claims = {}
    for main, rank, *qualifiers in statements:
        own = {
            "mainsnak": main,
            "rank": rank,
            "qualifiers": {q["property"]: [q] for q in qualifiers},
        }
        own["references"] = [{"snaks": {"P248": [snak("P248", 777)]}}]
        claims.setdefault(main["property"], []).append(own)
    names = {language: {"language": language, "value": text} for language, text in labels.items()}
    return {"id": id_, "labels": names, "aliases": [], "claims": claims or [], "sitelinks": []}


ENTITIES = [
    entity("Q1", {"en": "Mayor of Oru"}),
    entity(
        "Q2",
        {"mul": "Ada Lind", "de": "Adelheid Linde", "fr": "Adèle"},
        (snak("P39", 1), "normal", year("P580", 1990), year("P582", 1994)),
        (year("P569", 1950), "preferred"),
        (year("P569", 1949), "normal"),
        (snak("P214", "viaf-123", "external-id"), "normal"),
    ),
    entity("Q3", {"en": "Bo Renn"}, (snak("P39", 1), "deprecated", year("P580", 1991))),
    entity("Q4", {"en": "On Mayors"}, (snak("P31", 13442814), "normal")),
    {"id": "L1", "lemmas": {"en": {"language": "en", "value": "mayoral"}}},
]
DUMP = "[\n" + ",\n".join(map(json.dumps, ENTITIES)) + "\n]\n"
FILES = {
    "all.json.gz": gzip.compress(DUMP.encode()),
    "all.json.bz2": bz2.compress(DUMP.encode()),
    "windows.json": DUMP.replace("\n", "\r\n").encode("utf-8-sig"),
    "lines.ndjson": "\n".join(map(json.dumps, ENTITIES)).encode(),
    "array.json": json.dumps(ENTITIES, indent=2).encode("utf-16"),
    "reply.json": json.dumps({"entities": {one["id"]: one for one in ENTITIES}}, indent=1).encode(),
}


def text_of(path, *languages):
    return "\n".join(str(quad) for batch, _ in read_batches(path, *languages) for quad in batch)


@pytest.mark.parametrize("name", FILES)
def test_wikidatas_json_in_any_form(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    pipeline = tempqa.Pipeline(tmp_path / name)
    assert shown(pipeline.ask("who was mayor of oru in 1992?")) == ["Ada Lind"]
    assert shown(pipeline.ask("when was ada lind born?")) == ["1950"]
    kept = text_of(tmp_path / name)
    assert not any(part in kept for part in ("viaf", "Q777", "Adelheid", "On Mayors", "mayoral"))


def test_names_in_a_chosen_language_are_found(tmp_path):
    (tmp_path / "all.json").write_text(DUMP)
    (tmp_path / "notes.json").write_text('{"title": "not an entity"}')
    tempqa.load(tmp_path, store := tmp_path.with_suffix(".kb"), languages="en,de")
    assert shown(tempqa.ask("when was adelheid linde born?", store)) == ["1950"]
    assert shown(tempqa.ask("when was adele born?", store)) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DUMP[: DUMP.index("Bo Renn")], "line 4"),
        (DUMP.removesuffix("]\n"), "closing bracket"),
        (DUMP.replace('"rank": "deprecated", ', ""), "line 4.*not an entity"),
    ],
)
def test_a_broken_dump_is_refused_at_its_line(tmp_path, text, message):
    (tmp_path / "all.json").write_text(text)
    with pytest.raises(tempqa.InputError, match=message):
        tempqa.load(tmp_path / "all.json", tmp_path / "kb")
    assert not (tmp_path / "kb").exists()


@pytest.mark.parametrize(
    ("time", "precision", "calendar", "day"),
    [
        ("-0044-03-15", 11, JULIAN, "-0043-03-13"),
        ("+1582-10-04", 11, JULIAN, "1582-10-14"),
        ("+1700-02-29", 11, JULIAN, "1700-03-11"),
        ("+1917-10-25", 11, JULIAN, "1917-11-07"),
        ("+1917-10-25", 10, JULIAN, "1917-10-01"),
        ("+1926-00-00", 9, GREGORIAN, "1926-01-01"),
        ("+2001-02-30", 11, GREGORIAN, "2001-02-28"),
        ("-0500-00-00", 7, JULIAN, "-0500-01-01"),
        ("+0000-00-00", 9, GREGORIAN, "None"),
    ],
)
def test_times_are_converted_as_wikibase_does(time, precision, calendar, day):
    assert str(day_of(time + "T00:00:00Z", precision, calendar)) == day


def test_recorded_entities():
    city = tempqa.Pipeline(recorded("wbgetentities-time-qualifiers.json"))
    mayor = 'lambda a. wdt:P6(e, wd:Q65, a) ^ interval(i, e) ^ interval(d, date("dd-mm-2015"))'
    (answer,) = city.execute(mayor + " ^ overlap(i, d)").answers
    assert (answer.value[-8:], answer.evidence[0].end) == ("Q5386557", "2022-12-12")
    constituency = tempqa.Pipeline(recorded("entity-somevalue-date.json"))
    assert shown(constituency.execute("lambda d. wdt:P576(e, wd:Q27990982, d)")) == ["1707"]
    assert shown(constituency.execute("lambda d. wdt:P571(e, wd:Q27990982, d)")) == []
    assert "urn:tempqa:time:-" in text_of(recorded("entity-bce-julian.json"))
    assert ":9>" in text_of(recorded("entity-year-precision.json"))


def test_freebases_dump(tmp_path):
    oskel, key = f"<{NS}m.0zz112>", "<http://rdf.freebase.com/key/wikipedia.en>"
    lines = [f"{q.subject}\t{q.predicate}\t{q.object}\t." for q in ox.parse(path=world("freebase"))]
    lines += [
        f"{oskel}\t<{NS}people.person.height_meters>\t1.75\t.",
        f'{oskel}\t{key}\t"M$002E_T$00E9vane_$0028politician$0029"\t.',
        f'{oskel}\t<{NS}type.object.name>\t"Марен Оскель"@ru\t.',
        f'{oskel}\t<{NS}common.topic.description>\t"A long text"@en\t.',
        f"{oskel}\t<{NS}common.topic.official_website>\t<http://example.org/a b>\t.",
    ]
    dump = tmp_path / "freebase-rdf-latest.gz"
    dump.write_bytes(gzip.compress("\n".join(lines).encode()))
    kept = text_of(dump)
    assert '"1.75"^^' in kept and not any(part in kept for part in ("Марен", "long text", "a b"))
    assert tempqa.load(dump, tmp_path / "kb").schema == "freebase"
    pipeline = tempqa.Pipeline(tmp_path / "kb", as_of=AS_OF)
    assert all(is_right(pipeline.ask(row["question"]), row) for row in cases("freebase"))
    assert shown(pipeline.ask("when was m. tevane born?")) == ["1900-12-01"]


def test_a_table_beside_a_dump_is_loaded_only_if_it_is_named(tmp_path, caplog):
    (folder := tmp_path / "dump").mkdir()
    (folder / "freebase.nt").write_text(
        "".join(
            f"{quad.subject}\t{quad.predicate}\t{quad.object}\t.\n"
            for quad in SAMPLES["sample-freebase"]()
        ),
        encoding="utf-8",
    )
    (table := folder / "ids.tsv").write_text("mid\tqid\nm.01\tQ1\nm.02\tQ2\n")
    alone = tempqa.load(folder, tmp_path / "store")
    assert "ids.tsv" in caplog.text
    assert tempqa.load([folder, table], tmp_path / "store").triples > alone.triples

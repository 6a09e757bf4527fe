"""Real Wikidata data. Loading it takes minutes; TEMPQA_SNAPSHOT_STORE names a store to reuse."""

import gzip
import json
import os
import re
import shutil

import pytest
from support import cli, shared, shown

import tempqa
from tempqa.kb import sample


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    files = sorted(shared("wikidata").glob("snapshot-*.nt.gz"))
    if store := os.environ.get("TEMPQA_SNAPSHOT_STORE"):
        yield store
        return
    store = tmp_path_factory.mktemp("snapshot")
    assert tempqa.load(files, store).triples > 12_000_000
    yield store
    shutil.rmtree(store)


def test_f1_on_the_covered_questions_of_tempqa_wd_dev(snapshot, tmp_path):
    dev = json.loads(shared("questions/tempqa-wd/dev.json").read_text(encoding="utf-8"))
    covered = json.loads(shared("wikidata/dev-coverage.json").read_text())["tempqa-wd"]["exact"]
    gold, out = tmp_path / "covered.json", tmp_path / "out.jsonl"
    gold.write_text(json.dumps([row for row in dev if row["ID"] in map(str, covered)]))
    assert (
        cli("run", gold, "--out", out, "--kb", snapshot, "--pipeline", "tempqa-wd").returncode == 0
    )
    score = json.loads(cli("score", gold, out, "--json").stdout)
    assert score["questions"] == 46
    assert score["f1"] >= 0.80


def test_part_of_an_offices_name_does_not_stand_for_another_office(snapshot):
    result = tempqa.ask("who was the first united states secretary of astrology", snapshot)
    assert shown(result) == []


def test_an_alias_that_holds_a_title_does_not_hide_the_title(snapshot):
    result = tempqa.ask("how old was Barack Obama when he became president", snapshot)
    assert shown(result) == ["47"]


def test_a_role_within_an_argument_is_a_hop_of_its_own(snapshot):
    result = tempqa.ask("which films starred the director of Citizen Kane", snapshot)
    assert "The Third Man" in shown(result)


def test_the_snapshot_confirms_every_id_in_the_sample():
    wanted = {(row["id"], row["name"].casefold()) for row in sample.table("entities") if row["id"]}
    ids = {id_ for id_, _ in wanted}
    naming = re.compile(r'<[^>]*/(Q\d+)> <[^>]*#(?:label|altLabel)> (".*")@')
    with gzip.open(shared("wikidata/snapshot-01.nt.gz"), "rt", encoding="utf-8") as lines:
        found = (match for line in lines if (match := naming.match(line)) and match[1] in ids)
        named = {
            (match[1], json.loads(match[2], strict=False).casefold())
            for match in found
            if "\\U" not in match[2]
        }
    assert wanted - named == set()

"""Real data of Wikidata and Freebase. Loading it takes minutes; see `LARGE` in conftest.py."""

import gzip
import json
import os
import re

import pytest
import virtuoso
from query_rules import broken_rules
from servers import ActionApi, Server, names_in_store, store_reply
from support import cli, rows, shared, shown

import tempqa
from tempqa.kb.sample.tables import table


def held_out(snapshot, questions, group, *options):
    ids = f"{shared('wikidata/dev-coverage.json')}#{group}" if isinstance(group, str) else None
    ids = ids or ",".join(map(str, group))
    arguments = (shared(f"questions/{questions}"), "--kb", snapshot, "--ids", ids, *options)
    return json.loads(cli("eval", *arguments, "--cross-validate", "--json").stdout)


@pytest.fixture(scope="module")
def local(snapshot):
    return held_out(snapshot, "tempqa-wd/dev.json", "tempqa-wd/exact", "--jobs", 2)


def test_f1_on_the_covered_questions_of_tempqa_wd_dev(local):
    assert (local["questions"], local["trained_on"]) == (46, 0)
    assert local["f1"] >= 0.80
    assert local["breakdown"]["category"]["medium"]["f1"] >= 0.70


def test_the_compiler_is_not_the_bottleneck(snapshot):
    assert (
        held_out(snapshot, "tempqa-wd/dev.json", "tempqa-wd/exact", "--gold", "kb-lambda")["f1"]
        >= 0.9
    )


def test_few_wrong_answers_where_the_kb_has_none(snapshot):
    report = held_out(snapshot, "tempqa-wd/dev.json", "tempqa-wd/empty", "--jobs", 2)
    assert report["wrong"] <= 0.15 * report["questions"]


@pytest.mark.parametrize(
    ("name", "file", "least"),
    [("timequestions", "dev.json.gz", 0.5), ("complex-cronquestions", "valid.json.gz", 0.8)],
)
def test_hits_at_1_on_a_sample_of_the_covered_questions(snapshot, name, file, least):
    ids = json.loads(shared("wikidata/dev-coverage.json").read_text())[name][::13]
    assert held_out(snapshot, f"{name}/{file}", ids, "--jobs", 2)["hits_at_1"] >= least


def test_part_of_an_offices_name_does_not_stand_for_another_office(snapshot):
    result = tempqa.ask("who was the first united states secretary of astrology", snapshot)
    assert shown(result) == []


def test_the_as_of_date_is_the_present_and_dated_facts_win(snapshot):
    pipeline = tempqa.Pipeline(snapshot, as_of="2021-03-01")
    assert shown(pipeline.ask("Is Theresa May still prime minister?")) == ["false"]
    assert shown(pipeline.ask("How many Best Actor Oscars has Tom Hanks won?")) == ["2"]
    premiers = "lambda a. wdt:P39(e, a, wd:Q14211)"
    assert shown(pipeline.execute(f"{premiers} ^ wdt:P21(g, a, wd:Q6581072)")) == [
        "Margaret Thatcher",
        "Theresa May",
    ]
    longest = f"argmax({premiers}, lambda a. lambda k. interval(i, e) ^ duration(k, i), 0, 1)"
    assert shown(pipeline.execute(longest)) == ["Robert Walpole"]


def test_an_alias_that_holds_a_title_does_not_hide_the_title(snapshot):
    result = tempqa.ask("how old was Barack Obama when he became president", snapshot)
    assert shown(result) == ["47"]


def test_a_role_within_an_argument_is_a_hop_of_its_own(snapshot):
    result = tempqa.ask("which films starred the director of Citizen Kane", snapshot)
    assert "The Third Man" in shown(result)


def test_the_steps_do_not_depend_on_pythons_hash_seed(snapshot):
    dev = json.loads(gzip.decompress(shared("questions/tiq/dev.json.gz").read_bytes()))
    (question,) = (row["Question"] for row in dev if row["Id"] == 7203)  # its frames share words
    arguments = ("ask", question, "--kb", snapshot, "--json")
    one, *others = (
        json.loads(cli(*arguments, env=os.environ | {"PYTHONHASHSEED": seed}).stdout)
        | {"seconds": 0}
        for seed in "123"
    )
    assert others == [one, one]


def test_the_snapshot_confirms_every_id_in_the_sample():
    wanted = {(row["id"], row["name"].casefold()) for row in table("entities") if row["id"]}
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


@pytest.fixture(scope="module")
def search(snapshot):
    with ActionApi(names_in_store(snapshot)) as api:
        yield api


def check_live_client(local, out):
    live = held_out("wikidata", "tempqa-wd/dev.json", "tempqa-wd/exact", "--out", out)
    assert live["errors"] == 0
    assert live["f1"] >= local["f1"] - 0.03
    requests = sorted(row["requests"] for row in rows(out))
    assert 0 < requests[len(requests) * 3 // 4] <= 12


def test_the_live_client_is_near_the_local_store(local, snapshot, search, as_wikidata, tmp_path):
    with Server(store_reply(snapshot)) as service:
        as_wikidata(service.url, search.url)
        check_live_client(local, tmp_path / "rows.jsonl")
    queries = [request.form["query"] for request in service.requests]
    assert broken_rules(queries) == {}


def test_a_pulled_slice_gives_the_same_answers_through_virtuoso(
    snapshot, search, as_wikidata, tmp_path
):
    virtuoso.require()
    ids = json.loads(shared("wikidata/dev-coverage.json").read_text())["tempqa-wd"]["exact"][::6]
    chosen = ("--ids", ",".join(map(str, ids)), "--pipeline", "tempqa-wd")
    with Server(store_reply(snapshot)) as service:
        as_wikidata(service.url, search.url)
        cli("pull", shared("questions/tempqa-wd/dev.json"), *chosen, "--into", tmp_path / "kb")
    assert broken_rules(request.form["query"] for request in service.requests) == {}
    with virtuoso.Virtuoso(tmp_path / "virtuoso") as server:
        url = server.load("slice", *tmp_path.glob("kb/tempqa-pulled/*.nt.gz"))
        as_wikidata(url, search.url)
        live = held_out("wikidata", "tempqa-wd/dev.json", ids)
    assert live["errors"] == 0
    assert live["f1"] >= held_out(snapshot, "tempqa-wd/dev.json", ids)["f1"] > 0.8


@pytest.mark.whole
def test_the_live_client_on_the_whole_snapshot_in_virtuoso(
    local, snapshot_endpoint, search, as_wikidata, tmp_path
):
    as_wikidata(snapshot_endpoint, search.url)
    check_live_client(local, tmp_path / "rows.jsonl")


@pytest.mark.whole
def test_each_snapshot_is_scored_against_its_own_gold(snapshot, freebase_snapshot):
    ids = f"{shared('freebase/dev-coverage.json')}#dated"
    kbs = ("--kb", snapshot, "--kb", freebase_snapshot, "--map", shared("freebase/mid2qid.tsv.gz"))
    arguments = (shared("questions/tempqa-wd/dev.json"), *kbs, "--ids", ids, "--cross-validate")
    report = json.loads(cli("compare", *arguments, "--json", "--jobs", 2).stdout)
    wikidata, freebase = report["scores"]
    assert (wikidata["gold"], freebase["gold"]) == ("answers", "Freebase answers")
    assert freebase["by_category"]["simple"]["f1"] >= 0.6
    assert {one["cause"] for one in report["causes"]} >= {"fact missing", "date differs"}

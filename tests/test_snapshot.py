"""Real data of Wikidata and Freebase. Loading it takes minutes; see `LARGE` in conftest.py."""

import gzip
import json
import os
import re
from pathlib import Path

import pytest
import virtuoso
from query_rules import broken_rules
from servers import ActionApi, Server, names_in_store, store_reply
from support import cli, rows, shared, shown

import tempqa
from tempqa.kb.sample.tables import table

SWORN_IN = "who was sworn into office when john f kennedy was assassinated?"


def held_out(snapshot, questions, group, *options):
    ids = f"{shared('wikidata/dev-coverage.json')}#{group}" if isinstance(group, str) else None
    ids = ids or ",".join(map(str, group))
    arguments = (shared(f"questions/{questions}"), "--kb", snapshot, "--ids", ids, *options)
    return json.loads(cli("eval", *arguments, "--cross-validate", "--json").stdout)


@pytest.fixture(scope="module")
def cache_folder(tmp_path_factory):
    """One for all these tests, so that the names of the relations are encoded once."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def _shared_vectors(_none_of_the_users_settings, cache_folder):
    own = Path(os.environ["XDG_CACHE_HOME"], "tempqa")
    (vectors := cache_folder / "tempqa/vectors").mkdir(parents=True, exist_ok=True)
    (own / "vectors").symlink_to(vectors)


@pytest.fixture(scope="module")
def local(snapshot, cache_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(cache_folder))
        return held_out(snapshot, "tempqa-wd/dev.json", "tempqa-wd/exact")


@pytest.fixture(scope="module")
def opened(snapshot):
    return tempqa.Pipeline(snapshot, as_of="2021-03-01")


def test_f1_on_the_covered_questions_of_tempqa_wd_dev(local):
    assert (local["questions"], local["trained_on"]) == (46, 0)
    assert local["f1"] >= 0.75
    assert local["breakdown"]["category"]["medium"]["f1"] >= 0.70
    assert local["wrong"] <= 3


def test_the_compiler_is_not_the_bottleneck(snapshot):
    assert (
        held_out(snapshot, "tempqa-wd/dev.json", "tempqa-wd/exact", "--gold", "kb-lambda")["f1"]
        >= 0.93
    )


@pytest.mark.whole
def test_few_wrong_answers_where_the_kb_has_none(snapshot):
    report = held_out(snapshot, "tempqa-wd/dev.json", "tempqa-wd/empty")
    assert report["wrong"] <= 0.10 * report["questions"]


@pytest.mark.parametrize(
    ("name", "file", "least"),
    [("timequestions", "dev.json.gz", 0.55), ("complex-cronquestions", "valid.json.gz", 0.78)],
)
@pytest.mark.whole
def test_hits_at_1_on_a_sample_of_the_covered_questions(snapshot, name, file, least):
    ids = json.loads(shared("wikidata/dev-coverage.json").read_text())[name][::13]
    assert held_out(snapshot, f"{name}/{file}", ids)["hits_at_1"] >= least


def test_part_of_an_offices_name_does_not_stand_for_another_office(opened):
    result = opened.ask("who was the first united states secretary of astrology")
    assert shown(result) == []


def test_the_as_of_date_is_the_present_and_dated_facts_win(opened):
    assert shown(opened.ask("Is Theresa May still prime minister?")) == ["false"]
    assert shown(opened.ask("How many Best Actor Oscars has Tom Hanks won?")) == ["2"]
    premiers = "lambda a. wdt:P39(e, a, wd:Q14211)"
    assert shown(opened.execute(f"{premiers} ^ wdt:P21(g, a, wd:Q6581072)")) == [
        "Margaret Thatcher",
        "Theresa May",
    ]
    longest = f"argmax({premiers}, lambda a. lambda k. interval(i, e) ^ duration(k, i), 0, 1)"
    assert shown(opened.execute(longest)) == ["Robert Walpole"]


def test_an_alias_that_holds_a_title_does_not_hide_the_title(opened):
    result = opened.ask("how old was Barack Obama when he became president")
    assert shown(result) == ["47"]


def test_a_role_within_an_argument_is_a_hop_of_its_own(opened):
    result = opened.ask("which films starred the director of Citizen Kane")
    assert "The Third Man" in shown(result)


def test_the_steps_do_not_depend_on_pythons_hash_seed(snapshot):
    dev = json.loads(gzip.decompress(shared("questions/tiq/dev.json.gz").read_bytes()))
    (question,) = (row["Question"] for row in dev if row["Id"] == 7203)  # its frames share words
    arguments = ("ask", question, "--kb", snapshot, "--json")
    one, other = (
        json.loads(cli(*arguments, env=os.environ | {"PYTHONHASHSEED": seed}).stdout)
        | {"seconds": 0}
        for seed in "12"
    )
    assert other == one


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


def covered():
    return json.loads(shared("wikidata/dev-coverage.json").read_text())["tempqa-wd"]["exact"]


def check_live_client(local, ids, out):
    live = held_out("wikidata", "tempqa-wd/dev.json", ids, "--out", out)
    # One is refused at a limit that only an endpoint has: its reading names nothing to start from.
    assert {row["question"] for row in rows(out) if row["status"] == "error"} <= {SWORN_IN}
    assert live["f1"] >= local["f1"] - 0.09
    requests = sorted(row["requests"] for row in rows(out))
    assert 0 < requests[len(requests) // 2] <= 20
    assert requests[len(requests) * 3 // 4] <= 30


@pytest.mark.whole
def test_the_live_client_is_near_the_local_store(snapshot, search, as_wikidata, tmp_path):
    local = held_out(snapshot, "tempqa-wd/dev.json", ids := covered()[::3])
    with Server(store_reply(snapshot)) as service:
        as_wikidata(service.url, search.url)
        check_live_client(local, ids, tmp_path / "rows.jsonl")
    queries = [request.form["query"] for request in service.requests]
    assert broken_rules(queries) == {}


@pytest.mark.whole
def test_a_pulled_slice_gives_the_same_answers_through_virtuoso(
    snapshot, search, as_wikidata, tmp_path
):
    virtuoso.require()
    ids = covered()[::12]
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
    assert live["f1"] >= held_out(snapshot, "tempqa-wd/dev.json", ids)["f1"] > 0.4


@pytest.mark.whole
def test_the_live_client_on_the_whole_snapshot_in_virtuoso(
    local, snapshot_endpoint, search, as_wikidata, tmp_path
):
    as_wikidata(snapshot_endpoint, search.url)
    check_live_client(local, covered(), tmp_path / "rows.jsonl")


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


def test_a_feast_is_no_place_to_die_in(snapshot):
    result = tempqa.ask("Did Charlie Chaplin die on Christmas Day?", snapshot)
    assert [answer.value for answer in result.answers] != ["false"]

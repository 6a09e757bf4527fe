"""The client for live Wikidata, on loopback."""

import json
import re
import time

import pytest
from query_rules import broken_rules
from servers import ActionApi, Server, sparql_reply
from support import AS_OF, WORLD, World, cases, cli, is_right, recorded, shown, write_rows

import tempqa
from tempqa.common.budget import Budget
from tempqa.kb.remote import knowledge_base
from tempqa.kb.remote.action_api import ActionApi as Client
from tempqa.kb.remote.service import Service

QUESTION = "who was president of valdoria after marchetti?"


def test_the_cases_take_few_requests_of_plain_sparql(wikidata):
    service, api = wikidata()
    pipeline = tempqa.Pipeline("wikidata", as_of=AS_OF)
    results = [pipeline.ask(row["question"]) for row in cases("wikidata")]
    missed = [x for x, row in zip(results, cases("wikidata"), strict=True) if not is_right(x, row)]
    # The search does not mend a slip in a title, as a local index does.
    assert len(missed) <= 2 and not any(result.answers for result in missed)
    requests = sorted(result.requests for result in results)
    assert requests[len(requests) * 9 // 10] <= 14
    assert sum(requests) + 3 == len(service.requests) + len(api.requests)
    for query in (request.form["query"] for request in service.requests):
        declared = re.findall(r"^PREFIX (\w+):", query, re.MULTILINE)
        assert len(declared) == len(set(declared)) and not re.search(r"SERVICE|hint:|bd:", query)
        # Whatever points at an item by any predicate is read only up to a bound.
        assert not re.search(r"\?\w+ \?\w+ wd:Q\d+ \.(?!\s*\} LIMIT)", query)


def test_the_user_agent_has_the_operators_contact(wikidata):
    service, api = wikidata()
    assert cli("ask", QUESTION, "--kb", "wikidata").stderr == ""
    (agent,) = {request.headers["User-Agent"] for request in service.requests + api.requests}
    assert api.requests and re.fullmatch(r"tempqa/[\d.]+ \(operator@example\.org\)", agent)


def test_with_no_contact_it_says_what_to_set_and_goes_on(wikidata, monkeypatch):
    wikidata()
    monkeypatch.delenv("TEMPQA_CONTACT")
    done = cli("ask", QUESTION, "--kb", "wikidata")
    assert done.stdout.startswith("Davor Lenz") and "export TEMPQA_CONTACT=" in done.stderr


@pytest.mark.parametrize(("has_contact", "per_minute"), [(False, 10), (True, 200)])
def test_the_pace(wikidata, monkeypatch, pauses, has_contact, per_minute):
    reply, times = sparql_reply(WORLD), []
    wikidata(sparql=lambda request: times.append(time.time() + sum(pauses)) or reply(request))
    monkeypatch.delenv("TEMPQA_WIKIDATA_RATE")
    monkeypatch.setenv("TEMPQA_CONTACT", "operator@example.org" * has_contact)
    for row in cases("wikidata")[:5]:
        tempqa.ask(row["question"], "wikidata")
    assert len(times) > 15
    assert min(b - a for a, b in zip(times, times[10:], strict=False)) > 0.9 * 600 / per_minute
    assert times[-1] - times[0] < 2 * len(times) * 60 / per_minute + 60


def test_the_cache_repeats_a_run_in_any_order_until_it_expires(wikidata, monkeypatch):
    service, api = wikidata()
    questions = [QUESTION, "who was the first husband of zoe marquez lindt?"]
    first = [tempqa.ask(question, "wikidata") for question in questions]
    sent = len(service.requests) + len(api.requests)
    pipeline = tempqa.Pipeline("wikidata")
    again = [pipeline.ask(question) for question in reversed(questions)][::-1]
    assert [r.answers for r in again] == [r.answers for r in first] != [(), ()]
    assert len(service.requests) + len(api.requests) == sent
    monkeypatch.setenv("TEMPQA_CACHE_HOURS", "0.000001")
    assert tempqa.ask(QUESTION, "wikidata").requests == first[0].requests


@pytest.fixture
def oddities(tmp_path):
    unknown = "<http://www.wikidata.org/.well-known/genid/abc>"
    kb = World()
    kb.add("Ada Lind", "P39", "Mayor of Oru", "1990", "1994")
    kb.add("Bo Renn", "P39", "Mayor of Oru", "1994", extra=f"pq:P582 {unknown}")
    kb.add(
        "Cy Holt",
        "P39",
        "Mayor of Oru",
        "1990",
        "1991",
        extra="wikibase:rank wikibase:DeprecatedRank",
    )
    kb.add("Ada Lind", "P54", "Oru United", "1980", "1985")
    text = kb.save(tmp_path / "odd.ttl").read_text().replace('"Ada Lind"@en', '"Ada Lind"@mul')
    lines = [f"wd:{id_} wikibase:directClaim wdt:{id_} ." for id_ in ("P26", "P39", "P54")]
    lines += [f"{kb.id('Ada Lind')} p:P26 wd:s1 . wd:s1 ps:P26 {unknown} ."]
    lines += [f"wd:Q900 <http://www.w3.org/2002/07/owl#sameAs> {kb.id('Oru United')} ."]
    lines += [f"{kb.id('Bo Renn')} p:P54 wd:s2 . wd:s2 ps:P54 wd:Q900 ."]
    (tmp_path / "odd.ttl").write_text("\n".join([text, *lines]))
    return tmp_path / "odd.ttl"


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("who was mayor of oru in 1990?", ["Ada Lind"]),
        ("when did ada lind become mayor of oru?", ["1990"]),
        ("who was ada lind married to?", []),
        ("who was mayor of oru in 1999?", ["Bo Renn?"]),
        ("who is the current mayor of oru?", []),
        ("how long was bo renn mayor of oru?", []),
        ("who was mayor of oru after ada lind?", ["Bo Renn"]),
    ],
)
def test_mul_labels_ranks_and_unknown_values(wikidata, oddities, is_live, question, answers):
    wikidata(oddities)
    assert shown(tempqa.ask(question, "wikidata" if is_live else oddities)) == answers


def test_a_redirect_is_followed(wikidata, oddities):
    wikidata(oddities)
    pipeline = tempqa.Pipeline("wikidata")
    assert shown(pipeline.execute("lambda a. wdt:P54(e, a, wd:Q900)")) == ["Ada Lind"]
    assert shown(pipeline.ask("which team did bo renn play for?")) == ["Oru United"]


def test_a_query_that_would_sort_a_hubs_facts_is_not_sent(wikidata, monkeypatch):
    service, _ = wikidata()
    monkeypatch.setattr(knowledge_base, "MOST_INCOMING", 5)
    with pytest.raises(tempqa.KBError, match="Too many facts"):
        tempqa.ask("who was president of valdoria in 1962?", "wikidata")
    assert not any("?certain" in request.form["query"] for request in service.requests)


def shape(value):
    """The paths to a reply's values, with their types."""
    if isinstance(value, dict):
        return {(key, *path) for key, own in value.items() for path in shape(own)}
    if isinstance(value, list):
        return {("[]", *path) for own in value for path in shape(own)}
    return {(type(value).__name__,)}


@pytest.mark.parametrize(
    ("sample", "form"),
    [
        ("wbsearchentities-hit.json", {"action": "wbsearchentities", "search": "abc"}),
        ("wbsearchentities-empty.json", {"action": "wbsearchentities", "search": "abc news"}),
        ("cirrus-search-hit.json", {"action": "query", "list": "search", "srsearch": "company"}),
        ("api-error-no-such-entity.json", {"action": "other"}),
    ],
)
def test_the_stand_in_says_nothing_that_the_real_api_does_not(sample, form):
    names = [(f"Q{n}", "ABC", False) for n in range(9)] + [("Q1", "Broadcasting Company", True)]
    with ActionApi(names) as api:
        own = shape(api.answer({"language": "en", **form}))
    real = shape(json.loads(recorded(sample).read_text(encoding="utf-8")))
    assert own <= real and {path[0] for path in real - own} <= {"continue"} | {p[0] for p in own}


def test_the_client_reads_the_recorded_searches():
    def reply(request):
        name = "cirrus-search-hit" if "srsearch" in request.form else "wbsearchentities-hit"
        return 200, {}, recorded(f"{name}.json").read_bytes()

    recorded("cirrus-search-hit.json")
    with Server(reply) as api:
        by_prefix, by_words = Client(api.url, Service("api"), "").searches("abc", Budget(9))
    ids = [iri.rpartition("/")[2] for iri, _ in by_prefix]
    assert ids[:2] == ["Q169889", "Q781365"]  # the disambiguation page between them is left out
    assert by_words[0][0].endswith("/Q65")


def test_a_pulled_slice_answers_offline_and_pulling_resumes(wikidata, monkeypatch, tmp_path):
    reply, limit = sparql_reply(WORLD), [60]
    service, _ = wikidata(
        sparql=lambda one: (504, {}, b"") if len(service.requests) > limit[0] else reply(one)
    )
    monkeypatch.setenv("TEMPQA_CACHE_HOURS", "0")
    asked = cases("wikidata")[::3]
    command = ("pull", write_rows(tmp_path / "q.jsonl", asked), "--into", into := tmp_path / "kb")
    stopped = cli(*command)
    assert stopped.returncode == 3 and "goes on from where" in stopped.stderr
    kept = {path: path.stat().st_mtime_ns for path in into.glob("*/[0-9a-f]*.nt.gz")}
    limit[0] = 10_000
    assert cli(*command).returncode == 0
    assert kept and kept == {path: path.stat().st_mtime_ns for path in kept}
    sent, pipeline = len(service.requests), tempqa.Pipeline(into, as_of=AS_OF)
    assert [row for row in asked if not is_right(pipeline.ask(row["question"]), row)] == []
    assert cli(*command).returncode == 0 and len(service.requests) == sent


def test_pull_reads_no_gold_and_replaces_no_other_store(wikidata, tmp_path):
    wikidata()
    row = {"question": "when was nadia ferrow born?", "entities": ["wd:Q990000119"]}
    questions = write_rows(tmp_path / "q.jsonl", [row | {"answers": ["wd:Q990000119"]}])
    cli("pull", questions, "--into", tmp_path / "kb")
    assert shown(tempqa.ask(row["question"], tmp_path / "kb")) == ["1939-06-15"]
    assert "Nothing in the KB" in tempqa.ask("when was tarkhun king?", tmp_path / "kb").message
    tempqa.load(WORLD, tmp_path / "own")
    assert cli("pull", questions, "--into", tmp_path / "own").returncode == 2


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize(("counts", "year"), [((90, 1), "1901"), ((1, 90), "1902")])
def test_a_raw_dumps_sitelinks_tell_namesakes_apart(wikidata, tmp_path, is_live, counts, year):
    world = World().add("Ann One", "P569", "1901").add("Ann Two", "P569", "1902")
    lines = [
        re.sub("Ann (One|Two)", "Ann Lind", world.save(path := tmp_path / "raw.ttl").read_text())
    ]
    lines.append("wd:P569 wikibase:directClaim wdt:P569 .")
    for id_, count in zip(("Q1", "Q2"), counts, strict=True):
        page = f"<https://www.wikidata.org/wiki/Special:EntityData/{id_}>"
        lines.append(f"{page} <http://schema.org/about> wd:{id_} ; wikibase:sitelinks {count} .")
    path.write_text("\n".join(lines))
    service, _ = wikidata(path)
    result = tempqa.ask("when was ann lind born?", "wikidata" if is_live else path)
    assert shown(result) == [year]
    assert broken_rules(request.form["query"] for request in service.requests) == {}


def test_an_article_that_only_the_search_knows_is_said_to_be_in_another_graph(
    wikidata, as_wikidata
):
    service, _ = wikidata()
    with ActionApi([("Q77", "Tidal Locking of Moons", True)]) as api:
        as_wikidata(service.url, api.url)
        result = tempqa.ask("when was Tidal Locking of Moons published?", "wikidata")
        assert not result.answers and "no scholarly articles" in result.warnings[0]
        assert tempqa.ask("when did marco tessaly die", "wikidata").warnings == ()


def test_a_search_gives_way_to_lag_once(wikidata, as_wikidata, pauses):
    service, api = wikidata()
    lagged = (200, {"Retry-After": 5}, b'{"error": {"code": "maxlag", "lag": 9}}')
    with Server(lambda one: lagged if one.form.get("maxlag") == "5" else api.reply(one)) as slow:
        as_wikidata(service.url, slow.url)
        assert shown(tempqa.ask(QUESTION, "wikidata")) == ["Davor Lenz"]
    assert ["maxlag" in one.form for one in slow.requests[:2]] == [True, False] and sum(pauses) >= 5

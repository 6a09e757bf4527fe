"""A server that fails is never taken for one that has no answer."""

import json
import time
from email.utils import formatdate

import pytest
from servers import Server, sparql_reply
from support import WORLD, cli, recorded, rows, shown, world, write_rows
from virtuoso import free_port

import tempqa

QUESTION = "who was president of valdoria after marchetti?"  # it needs a search too
JSON = {"Content-Type": "application/sparql-results+json"}
EMPTY = b'{"head": {"vars": ["x"]}, "results": {"bindings": []}}'
TRACE = b"SPARQL-QUERY: queryStr=SELECT\njava.util.concurrent.TimeoutException\n\tat java.util"

FAULTS = {
    "blazegraph's time-out": ((500, {}, TRACE), "timed out"),
    "a time-out while streaming": ((200, JSON, EMPTY[:40] + TRACE), "timed out"),
    "a gateway's time-out": ((504, {}, b"upstream request timeout"), "timed out"),
    "the proxy's time-out": ((504, JSON, b'{"errorType": "backend_timeout"}'), "timed out"),
    "qlever's time-out": ((429, JSON, b'{"exception": "Operation timed out."}'), "timed out"),
    "qlever failing mid-stream": ((200, JSON, EMPTY + b"!!!!>># An error has occurred"), "cut off"),
    "qlever's refusal": (
        (400, JSON, b'{"query": "SELECT", "exception": "Invalid SPARQL query: no such function"}'),
        "Invalid SPARQL query: no such function",
    ),
    "virtuoso's time-out": (
        (500, {}, b"Virtuoso S1T00 Error SR171: Transaction timed out"),
        "timed",
    ),
    "an anytime query": ((200, JSON | {"X-SQL-State": "S1TAT"}, EMPTY), "only a part"),
    "partial content": ((206, JSON, EMPTY), "only a part"),
    "cut-off json": ((200, JSON, EMPTY[:30]), "cut off"),
    "a broken connection": ((200, {"Content-Length": 999}, EMPTY), "cut off"),
    "no reply at all": (None, "cut off"),
    "an html page": ((200, {}, b"<!DOCTYPE html><html><body>Log in</body></html>"), "HTML page"),
    "other json": ((200, JSON, b'{"status": "ok"}'), "JSON that is no"),
    "a refused agent": ((200, {}, b"Please set a user-agent and respect our"), "TEMPQA_CONTACT"),
    "a ban": ((403, {}, b"You have been banned until 2026-12-26"), "banned until.*TEMPQA_CONTACT"),
    "a rate limit": ((429, {"Retry-After": 2}, b"<html>Slow down</html>"), "HTTP 429.*2 s"),
    "a long wait": ((429, {"Retry-After": 3600}, b""), "3,600 s"),
    "an outage": ((503, {}, b"<html>Down</html>"), "unavailable"),
    "a redirect": ((302, {"Location": "http://127.0.0.1:1/new"}, b""), "moved to"),
}


def failing(reply, when, fault):
    return lambda request: fault if when(request.form) else reply(request)


PLACES = {
    "opening": lambda form: True,
    "linking": lambda form: "?text" in form["query"],
    "reasoning": lambda form: "?certain" in form["query"],
}


@pytest.mark.parametrize("place", [*PLACES, "searching"])
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_an_error_that_names_its_cause(wikidata, as_wikidata, pauses, name, place):
    (fault, cause), reply = FAULTS[name], sparql_reply(WORLD)
    when = PLACES.get(place, lambda form: "action" in form)
    service, api = wikidata(sparql=failing(reply, when, fault))
    as_wikidata(service.url, service.url if place == "searching" else api.url)
    with pytest.raises(tempqa.KBError, match=cause):
        tempqa.ask(QUESTION, "wikidata")
    assert 1 <= sum(when(request.form) for request in service.requests) <= 3


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        ("sparql-timeout-truncated.txt", "timed out"),
        ("api-error-maxlag.json", "maxlag"),
        ("api-error-no-such-entity.json", "no-such-entity"),
    ],
)
def test_recorded_faults(wikidata, as_wikidata, pauses, sample, cause):
    service, api = wikidata()
    body = recorded(sample).read_bytes()  # here, since the server's thread cannot skip
    with Server(lambda _: (200, JSON, body)) as bad:
        as_wikidata(*((bad.url, api.url) if "sparql" in sample else (service.url, bad.url)))
        with pytest.raises(tempqa.KBError, match=cause):
            tempqa.ask(QUESTION, "wikidata")


def test_a_refused_connection_exits_with_3():
    done = cli("ask", QUESTION, "--kb", f"http://127.0.0.1:{free_port()}/sparql")
    assert (done.returncode, done.stdout) == (3, "")
    assert "cannot be reached (Connection refused)" in done.stderr


def test_the_deadline_stops_a_server_that_drips(monkeypatch):
    def drip(request):
        for _ in range(200):
            request.wfile.write(b"H")
            time.sleep(0.05)

    monkeypatch.setenv("TEMPQA_TIMEOUT", "0.3")
    with Server(drip) as slow, pytest.raises(tempqa.KBError, match=r"deadline of 0\.3 s"):
        tempqa.ask(QUESTION, slow.url)
    assert len(slow.requests) == 1


@pytest.mark.parametrize("header", [{"Retry-After": 45}, {"Retry-After": "date"}, {}])
def test_retry_after_is_honoured(wikidata, pauses, header):
    header = {k: formatdate(time.time() + 46) if v == "date" else v for k, v in header.items()}
    limited, reply = [(429, header, b"")], sparql_reply(WORLD)
    wikidata(sparql=lambda request: limited.pop() if limited else reply(request))
    assert shown(tempqa.ask(QUESTION, "wikidata")) == ["Davor Lenz"]
    assert sum(pauses) == pytest.approx(45 if header else 60, abs=2)


def test_after_a_long_retry_after_nothing_is_sent(wikidata, pauses):
    service, _ = wikidata(sparql=lambda _: (429, {"Retry-After": 600}, b""))
    for _ in range(2):
        with pytest.raises(tempqa.KBError, match=r"(600|59\d) s"):
            tempqa.ask(QUESTION, "wikidata")
    assert len(service.requests) == 1 and sum(pauses) < 1


def test_a_run_stops_within_8_requests_and_resumes(wikidata, tmp_path):
    reply, is_down = sparql_reply(WORLD), [True]
    limited = (429, {"Retry-After": 0}, b"")
    service, _ = wikidata(
        sparql=failing(reply, lambda f: is_down and "?text" in f["query"], limited)
    )
    questions = write_rows(tmp_path / "q.jsonl", [{"question": QUESTION}] * 5)
    command = ("run", questions, "--kb", "wikidata", "--out", out := tmp_path / "out.jsonl")
    assert cli(*command).returncode == 3 and len(service.requests) <= 8
    assert {row["status"] for row in rows(out)} == {"error"}
    is_down.clear()  # and no failure was cached
    assert cli(*command, "--resume").returncode == 0
    assert [row["status"] for row in rows(out)] == ["answered"] * 5


def test_credentials_are_sent_and_never_shown(monkeypatch, tmp_path):
    reply = sparql_reply(world("plain"))

    def guarded(request):
        sent = request.headers.get("Authorization", "")
        return reply(request) if sent == "Bearer s3cret" else (401, {}, f"bad {sent}".encode())

    with Server(guarded) as server:
        monkeypatch.setenv("TEMPQA_ENDPOINT_TOKEN", "s3cret")
        monkeypatch.setenv("TEMPQA_ENDPOINT_HOST", "127.0.0.1")
        done = cli("ask", QUESTION, "--kb", server.url + "?key=k3y", "--json")
        assert json.loads(done.stdout)["provenance"]["kb"] == server.url
        assert "s3cret" not in done.stdout and "k3y" not in done.stdout
        tempqa.load(server.url, tmp_path / "names")
        assert all(b"s3cret" not in path.read_bytes() for path in tmp_path.rglob("*.*"))
        monkeypatch.setenv("TEMPQA_ENDPOINT_TOKEN", "wr0ng")
        assert "bad Bearer ***" in cli("ask", QUESTION, "--kb", server.url).stderr
        monkeypatch.setenv("TEMPQA_ENDPOINT_HOST", "other.example")
        cli("ask", QUESTION, "--kb", server.url)
        assert "Authorization" not in server.requests[-1].headers


def test_wikidata_gets_no_credentials(wikidata, monkeypatch):
    monkeypatch.setenv("TEMPQA_ENDPOINT_TOKEN", "s3cret")
    service, api = wikidata()
    tempqa.ask(QUESTION, "wikidata")
    assert not any("Authorization" in one.headers for one in service.requests + api.requests)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        *(("TEMPQA_TIMEOUT", "soon"), ("TEMPQA_TIMEOUT", "0"), ("TEMPQA_CACHE_HOURS", "-1")),
        *(("TEMPQA_CONTACT", "a@example.org\r\nX: y"), ("TEMPQA_WIKIDATA_API", "w/api.php")),
        ("TEMPQA_WIKIDATA_SPARQL", "http://me:s3cret@127.0.0.1/"),
    ],
)
def test_a_bad_setting_is_named(wikidata, monkeypatch, variable, value):
    service, _ = wikidata()
    monkeypatch.setenv(variable, value)
    with pytest.raises(tempqa.InputError, match=variable) as raised:
        tempqa.Pipeline("wikidata")
    assert "s3cret" not in str(raised.value) and not service.requests

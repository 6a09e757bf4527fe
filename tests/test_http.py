"""The HTTP API, its guards and its limits, on a real server."""

import asyncio
import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import requests
from support import AS_OF, WORLD, cli
from workbench import SLOW, serving

from tempqa.api.setup import Setup
from tempqa.common.workers import Task
from tempqa.web import desk, queue
from tempqa.web.limits import Refusal

WALL = "who led France when the Wall fell?"


def test_ask_replies_as_the_command_line_does(served):
    printed = json.loads(cli("ask", WALL, "--as-of", AS_OF, "--json").stdout)
    assert served.get("api/ask", q=WALL).json() | {"seconds": 0} == printed | {"seconds": 0}


def test_the_kb_the_date_and_corrections_are_chosen_by_the_request(served):
    now = "who is president of valdoria?"
    assert served.labels(now, kb="valdoria") == ["Davor Lenz"]
    assert served.labels(now, kb="valdoria", as_of="1960") == ["Maren Oskel"]
    assert served.labels("when was Nixon born", relation="born=P570") == ["22 April 1994"]
    assert served.labels("", **{"lambda": "lambda a. wdt:P57(d, wd:Q189505, a)"}) == [
        "Steven Spielberg"
    ]
    assert served.get("api/kbs").json() == ["sample", "sample-freebase", "valdoria", "hostile"]
    assert str(WORLD) not in served.get("api/ask", q=now, kb="valdoria").text


def test_compare(served):
    question = "who was the 35th president of the United States?"
    report = served.get("api/compare", q=question, kb=["sample", "sample-freebase"]).json()
    assert report["answers"] == [["John F. Kennedy", None], [None, "Lyndon B. Johnson"]]
    assert report["disagreements"][0]["cause"] == "counted differently"


@pytest.mark.parametrize(
    ("parameters", "status", "message"),
    [
        ({}, 400, "empty"),
        ({"q": WALL, "kb": str(WORLD)}, 400, "no such KB"),
        ({"q": WALL, "kb": "http://unset.invalid/sparql"}, 400, "no such KB"),
        ({"q": WALL, "kb": "wikidata"}, 400, "no such KB"),
        ({"q": WALL, "kb": ["sample", "valdoria"]}, 400, "/api/compare"),
        ({"q": WALL, "as_of": "2021-02-30"}, 400, "28 days"),
        ({"q": WALL, "explain": "perhaps"}, 400, "explain"),
        ({"q": WALL, "entity": "wall"}, 400, "WORDS=TARGET"),
        ({"q": "x" * 2_001}, 400, "2,000 characters"),
        ({"q": "x" * 33_000}, 414, "32,768 bytes"),
        ({"lambda": "count(" * 40 + ")" * 40}, 400, "nested deeper"),
    ],
)
def test_bad_input_is_refused_with_its_cause(served, parameters, status, message):
    reply = served.get("api/ask", **parameters)
    assert (reply.status_code, reply.json()["status"]) == (status, "error")
    assert message in reply.json()["message"]
    assert served.get("", **parameters).status_code in (200, status)


@pytest.mark.parametrize("text", ["\0", "a\r\nSet-Cookie: x=1", '"\\ud800"', "%", "٢" * 99])
@pytest.mark.parametrize("path", ["", "api/ask", "correct"])
def test_odd_text_is_never_the_servers_fault(served, path, text):
    frame = f"lambda a. direct-01(d, a, {text})"
    for own in ({"q": text}, {"lambda": frame}, {"q": WALL, "entity": f"wall={text}"}):
        own |= {"stage": "entity", "words": text, "target": text} if path == "correct" else {}
        reply = served.get(path, **own)
        assert reply.status_code in (200, 400) and "set-cookie" not in reply.headers


def test_a_request_cannot_name_a_pipeline(served, tmp_path):
    (tmp_path / "strict.toml").write_text("threshold = 1")
    reply = served.get("api/ask", q=WALL, pipeline=tmp_path / "strict.toml")
    assert reply.status_code == 400 and "no parameter 'pipeline'" in reply.text
    assert "Not sure" not in served.get("", q=WALL, pipeline=tmp_path / "strict.toml").text


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9", 200),
        ("[::1]:9", 200),
        ("example.org", 403),
        ("localhost.example.org", 403),
        ("127.0.0.1.example.org:9", 403),
    ],
)
def test_only_a_loopback_host_is_answered(served, host, status):
    assert served.url.startswith("http://127.0.0.1:")
    assert served.get("healthz", {"Host": host}).status_code == status


def values(reply):
    (result,) = reply.json()["questions"][0]["answers"]
    if "boolean" in result:
        return result["boolean"]
    assert result["head"]["vars"] == ["answer"]
    return [cell["value"] for row in result["results"]["bindings"] for cell in row.values()]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"query={WALL}&lang=en", ["http://www.wikidata.org/entity/Q2038"]),
        ("query=when was Jaws released?&lang=en", ["1975-06-20T00:00:00Z"]),
        ("query=when+was+Jaws+released%3F&lang=en", ["1975-06-20T00:00:00Z"]),
        ("query=was François Mitterrand president of France in 1990?&lang=en", True),
        ("query=who was king of atlantis in 1990?&lang=en", []),
        ("query=who was president on 30 February 1990?&lang=en", []),
        (f"query={WALL}&lang=de", []),
    ],
)
def test_gerbil(served, body, expected):
    assert values(served.gerbil(body.encode())) == expected


def test_gerbils_body_is_not_decoded(served):
    question = "when did Bo & Co + 100% Renn become mayor of Oru?"
    reply = served.gerbil(f"query={question}&lang=en", kb="hostile")
    assert reply.json()["questions"][0]["question"][0]["string"] == question
    assert values(reply) == ["1999-05-01T00:00:00Z"]


def test_a_bad_body_is_refused(served):
    assert served.gerbil("lang=en").status_code == 400
    assert served.gerbil("query=" + "x " * 9_000).status_code == 413
    assert served.gerbil(iter([b"query=", b"x " * 9_000])).status_code == 413  # in chunks


def test_openapi_describes_the_real_result(served):
    api = served.get("openapi.json").json()
    assert {"/api/ask", "/gerbil", "/healthz"} <= api["paths"].keys()
    result, types = served.get("api/ask", q=WALL).json(), api["components"]["schemas"]
    assert types["Result"]["properties"].keys() == result.keys()
    assert types["Steps"]["properties"].keys() == result["steps"].keys()


def test_a_slow_question_blocks_nobody_and_its_worker_is_replaced():
    with serving("--workers", 2, "--timeout", 2.5) as server, ThreadPoolExecutor() as clients:
        slow = clients.submit(server.get, "api/ask", **{"lambda": SLOW})
        time.sleep(0.5)
        assert server.labels(WALL) == ["François Mitterrand"] and not slow.done()
        assert slow.result().status_code == 503 and "limit of 2.5 s" in slow.result().text
        for _ in range(600):
            if (workers := server.get("healthz").json()["workers"]) == 2:
                break
            time.sleep(0.1)
        assert workers == 2
        assert list(clients.map(server.labels, [WALL] * 4)) == [["François Mitterrand"]] * 4


def test_ctrl_c_stops_it_quietly_while_a_worker_starts():
    with serving("--workers", 1, "--timeout", 0.5) as server:
        assert server.get("api/ask", **{"lambda": SLOW}).status_code == 503
        time.sleep(0.2)
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait(60) == 130


open_desk = partial(desk.Desk, {"sample": "sample"}, Setup(), Setup().settings(), {})


def test_an_overloaded_pool_refuses(monkeypatch):
    monkeypatch.setattr(queue, "WAITING", 1)
    monkeypatch.setattr(queue, "WAIT_SECONDS", 0.5)
    workers = queue.JobQueue(Task(open_desk), 1, 2, 2_000)

    async def crowd():
        jobs = [asyncio.create_task(workers.run(desk.Ask(("sample",), "", SLOW))) for _ in range(3)]
        order = []
        for job in jobs:
            job.add_done_callback(lambda done: order.append(jobs.index(done)))
        return await asyncio.gather(*jobs, return_exceptions=True), order

    try:
        refusals, order = asyncio.run(crowd())
    finally:
        workers.close()
    assert [refusal.status for refusal in refusals] == [503] * 3
    assert ["busy" in refusal.message for refusal in refusals] == [False, True, True]
    assert order == [2, 1, 0]


def test_a_result_past_the_limit_is_refused_whole(monkeypatch):
    monkeypatch.setattr(desk, "RESULT_BYTES", 1_000)
    with pytest.raises(Refusal) as raised:
        open_desk()(desk.Ask(("sample",), WALL))
    assert raised.value.status == 422


def test_a_kb_that_fails_is_a_502(wikidata):
    service, _ = wikidata()
    with serving("--workers", 1, "--kb", "wikidata") as server:
        assert server.labels("who was president of valdoria in 1962") == ["Maren Oskel"]
        page = server.get("", q="who was president of valdoria in 1980")
        assert "Aldous Renwick" in page.text
        service.__exit__()
        reply = requests.get(server.url + "api/ask?q=when+did+marco+tessaly+die")
        assert reply.status_code == 502 and "cannot be reached" in reply.text


def test_a_server_that_cannot_start_says_why():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "--port" in done.stderr
    done = cli("serve", "--port", 0, "--workers", 1, "--kb", "absent.ttl")
    assert done.returncode == 2 and "no KB 'absent.ttl'" in done.stderr
    assert "--kb NAME=KB" in cli("serve", "--kb", "a/kb", "--kb", "b/kb").stderr

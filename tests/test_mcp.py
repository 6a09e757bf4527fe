"""`tempqa mcp`, through the SDK's own client."""

import asyncio
import os
import subprocess
import sys

import pytest
import requests
from mcp import Client, StdioServerParameters
from support import AS_OF, ROOT

COMMAND = ["-m", "tempqa", "mcp", "--kb", "sample", "--as-of", AS_OF]
OFFICE = "<http://www.wikidata.org/entity/Q191954>"
HELD = f"<http://www.wikidata.org/prop/direct/P39>(e, a, {OFFICE})"
CALLS = {
    "answer": ("ask", {"question": "who led France when the Wall fell?"}),
    "none": ("ask", {"question": "who led Zorbland in 1990?"}),
    "list": ("ask", {"question": "who were the presidents of the United States?"}),
    "table": ("ask", {"question": "who was the first president?", "kb": "terms"}),
    "find": ("find_entity", {"name": "Bush"}),
    "relations": ("dated_relations", {"entity": "Barack Obama"}),
    "holders": ("dated_relations", {"entity": OFFICE, "relation": "position held"}),
    "sound": ("check_lambda", {"expression": f"lambda a.{HELD}"}),
    "run": (
        "run_lambda",
        {"expression": f'lambda a. {HELD} ^ interval(i, e) ^ overlap(i, date("1962"))'},
    ),
    "faulty": ("check_lambda", {"expression": f"lambda a. {HELD} ^ overlap(a)"}),
    "no kb": ("ask", {"question": "who?", "kb": "/etc"}),
    "no date": ("ask", {"question": "who leads France?", "as_of": "soon"}),
}


async def called(server, names):
    async with Client(server) as client:
        replies = {name: await client.call_tool(*CALLS[name]) for name in names}
        operators = (await client.read_resource("tempqa://operators")).contents[0].text
        return replies, (await client.list_tools()).tools, operators


@pytest.fixture(scope="module")
def session():
    arguments = [*COMMAND, "--kb", f"terms={ROOT / 'tests/reasoning/terms.csv'}"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    return asyncio.run(called(server, CALLS))


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("answer", ["François Mitterrand <", "1981-05-21 to 1995-05-17", "Given: Berlin Wall"]),
        ("none", ["No answer.", "Zorbland"]),
        ("list", ["more answers"]),
        ("table", ["terms.csv#row="]),
        ("find", ["George W. Bush <http://www.wikidata.org/entity/Q207>", "1946"]),
        ("relations", ["date of birth", "1961-08-04", "position held"]),
        ("holders", ["Charles de Gaulle | 1959-01-08 to 1969-04-28"]),
        ("sound", ["It is sound: lambda a. "]),
        ("run", ["Charles de Gaulle"]),
    ],
)
def test_a_reply_is_short_and_has_its_evidence(session, name, parts):
    from tempqa.encoder.pieces import pieces

    reply = session[0][name]
    (text,) = (one.text for one in reply.content)
    assert not reply.is_error and all(part in text for part in parts), text
    assert sum(len(pieces().ids(word)) for word in text.split()) < 400


@pytest.mark.parametrize(
    ("name", "part"), [("faulty", "character"), ("no kb", "sample, terms"), ("no date", "soon")]
)
def test_bad_input_is_an_error_that_says_why(session, name, part):
    assert session[0][name].is_error and part in session[0][name].content[0].text


def test_the_tools_only_read_and_are_explained(session):
    _, tools, operators = session
    assert len(tools) == 5 and all(one.annotations.read_only_hint for one in tools)
    assert "overlap(i: time, j: time)" in operators


def test_over_http():
    with subprocess.Popen(
        [sys.executable, *COMMAND, "--port", "0"], stdout=subprocess.PIPE
    ) as server:
        try:
            url = server.stdout.readline().decode().split()[-1]
            replies, _, _ = asyncio.run(called(url, ["answer"]))
            assert "Mitterrand" in replies["answer"].content[0].text
            assert requests.post(url, json={}, headers={"Host": "example.org"}).status_code == 421
        finally:
            server.terminate()


def test_a_bare_name_gets_its_facts_and_no_confidence(sample):
    from tempqa.mcp import replies

    said = replies.result(sample.ask("Barack Obama").to_dict())
    assert "1961-08-04" in said and "Confidence" not in said

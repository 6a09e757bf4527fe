"""A secret goes only to the host that the user has tied it to, and into no file."""

import json

import pytest
from servers import Server, sparql_reply
from support import WORLD, cli, invoke, shown

import tempqa
from tempqa.kb.remote.credentials import Credentials
from tempqa.store.folder import MANIFEST

QUESTION = "who was president of valdoria in 1962?"
REPLY = sparql_reply(WORLD)


def needing(is_let_in):
    return Server(lambda request: REPLY(request) if is_let_in(request) else (401, {}, b""))


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("host", "url", "is_sent"),
    [
        ("", "https://kb.example/sparql", False),
        ("kb.example", "https://kb.example/sparql", True),
        ("KB.example", "https://kb.example:8443/sparql", True),
        ("kb.example", "http://kb.example/sparql", False),
        ("kb.example", "https://kb.example.other.example/", False),
        ("kb.example", "https://other.example/kb.example", False),
        ("kb.example:8443", "https://kb.example/sparql", False),
        ("https://kb.example/sparql", "https://kb.example:443/sparql", True),
        ("https://kb.example", "http://kb.example:443/sparql", False),
        ("http://kb.example", "http://kb.example/sparql", True),
        ("http://kb.example", "http://kb.example:8890/sparql", False),
        ("localhost", "http://localhost:8890/sparql", True),
        ("[::1]:8890", "http://[::1]:8890/sparql", True),
    ],
)
def test_which_address_gets_the_credentials(monkeypatch, host, url, is_sent):
    monkeypatch.setenv("TEMPQA_ENDPOINT_TOKEN", "s3cret")
    monkeypatch.setenv("TEMPQA_ENDPOINT_HOST", host)
    credentials = Credentials.for_url(url)
    assert bool(credentials.token) == is_sent and "s3cret" not in repr(credentials)


@pytest.mark.parametrize(
    "secrets",
    [{"TOKEN": "s3cret"}, {"USER": "me", "PASSWORD": "s3cret"}, {"PARAMETERS": "key=s3cret"}],
)
def test_somebody_elses_store_gets_nothing_until_it_is_tied(monkeypatch, tmp_path, secrets):
    def has_secret(request):
        return "Authorization" in request.headers or "key" in request.form

    is_open = [True]
    with needing(lambda request: is_open or has_secret(request)) as server:
        tempqa.load(server.url, tmp_path / "theirs")
        for name, value in secrets.items():
            monkeypatch.setenv(f"TEMPQA_ENDPOINT_{name}", value)
        assert shown(tempqa.ask(QUESTION, tmp_path / "theirs")) == ["Maren Oskel"]
        is_open.clear()
        with pytest.raises(tempqa.KBError, match=r"HTTP 401.*not sent") as raised:
            tempqa.ask(QUESTION, tmp_path / "theirs")
        assert not any(map(has_secret, server.requests))
        monkeypatch.setenv(*str(raised.value).rpartition("export ")[2].split("="))
        assert shown(tempqa.ask(QUESTION, tmp_path / "theirs")) == ["Maren Oskel"]


def test_a_key_in_the_address_is_not_stored(monkeypatch, tmp_path, caplog):
    with needing(lambda request: request.form.get("apikey") == "k3y+/") as server:
        url = f"{server.url}?default-graph-uri=urn:g&apikey=k3y%2B%2F&k3yalone#k3y"
        manifest = tempqa.load(url, tmp_path / "names")
        assert b"k3y" not in all_bytes(tmp_path) and "k3y" not in repr(manifest)
        with pytest.raises(tempqa.KBError, match="TEMPQA_ENDPOINT_PARAMETERS"):
            tempqa.ask(QUESTION, tmp_path / "names")
        assert "was loaded with apikey" in caplog.text
        monkeypatch.setenv("TEMPQA_ENDPOINT_PARAMETERS", "apikey=k3y%2B%2F")
        monkeypatch.setenv("TEMPQA_ENDPOINT_HOST", "127.0.0.1")
        assert shown(tempqa.ask(QUESTION, tmp_path / "names")) == ["Maren Oskel"]
        assert server.requests[-1].form["default-graph-uri"] == "urn:g"
        printed = invoke("compare", QUESTION, "--kb", url, "--kb", tmp_path / "names", "--json")[1]
        assert "Maren Oskel" in printed and "k3y" not in printed


def test_a_store_that_holds_a_key_opens_and_says_so(tmp_path):
    with needing(lambda request: request.form.get("apikey") == "k3y") as server:
        tempqa.load(url := f"{server.url}?apikey=k3y", tmp_path / "names")
        manifest = tmp_path / "names" / MANIFEST
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"endpoint": url}))
        assert shown(tempqa.ask(QUESTION, tmp_path / "names")) == ["Maren Oskel"]
        done = cli("info", tmp_path / "names")
        assert "holds the value of apikey" in done.stderr and "k3y" not in done.stdout + done.stderr
        tempqa.load(url, tmp_path / "names")
        assert b"k3y" not in all_bytes(tmp_path)


@pytest.mark.parametrize(
    ("said", "token", "advice", "unfitting"),
    [
        ("Forbidden", "", "ask its operator", "Wikimedia"),
        ("Forbidden", "s3cret", "whether that allows queries", "TEMPQA_CONTACT"),
        ("Unauthorized User-Agent", "s3cret", "TEMPQA_CONTACT", "TEMPQA_ENDPOINT"),
    ],
)
def test_the_advice_on_a_403_fits(monkeypatch, said, token, advice, unfitting):
    monkeypatch.setenv("TEMPQA_ENDPOINT_TOKEN", token)
    monkeypatch.setenv("TEMPQA_ENDPOINT_HOST", "127.0.0.1")
    with (
        Server(lambda _: (403, {}, said.encode())) as server,
        pytest.raises(tempqa.KBError) as raised,
    ):
        tempqa.ask(QUESTION, server.url)
    assert advice in str(raised.value) and unfitting not in str(raised.value)

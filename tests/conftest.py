import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import virtuoso
from hypothesis import HealthCheck, Phase, settings
from servers import ActionApi, Server, names_in_files, sparql_reply
from support import AS_OF, WORLD, shared
from virtuoso import Virtuoso
from workbench import hostile_world, serving

import tempqa
from tempqa.common.memory import collect_seldom
from tempqa.passages.reader.loading import graph_folder

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole KB takes minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Each test has a cache of its own, but the reader is downloaded and built only once.
_CACHE = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
os.environ.setdefault("HF_HOME", os.path.join(_CACHE, "huggingface"))
(_READER := graph_folder()).mkdir(parents=True, exist_ok=True)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has a process of tests
# A background job ignores Ctrl-C, and so would the processes that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)
collect_seldom()


#: The fixtures that take minutes to make, each with the variable that names one to reuse.
LARGE = {
    "snapshot": "TEMPQA_SNAPSHOT_STORE",
    "freebase_snapshot": "TEMPQA_FREEBASE_STORE",
    "snapshot_endpoint": "TEMPQA_SNAPSHOT_ENDPOINT",
}
_REUSED = {name: os.environ.get(variable) for name, variable in LARGE.items()}


def pytest_collection_modifyitems(items):
    """Their file goes first, so that one process loads while the other runs the rest."""
    items.sort(key=lambda item: not LARGE.keys() & set(item.fixturenames))


@pytest.fixture(scope="session")
def _large_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snapshots")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def _store(folder, kb, triples):
    command = [sys.executable, "-m", "tempqa", "load", shared(kb), "--into", folder / kb]
    assert f"holds {triples:,} triples" in subprocess.check_output(command, text=True)
    return folder / kb


@pytest.fixture(scope="session")
def snapshot(_large_folder):
    return _REUSED["snapshot"] or _store(_large_folder, "wikidata", 12_495_442)


@pytest.fixture(scope="session")
def freebase_snapshot(_large_folder):
    return _REUSED["freebase_snapshot"] or _store(_large_folder, "freebase", 3_850_551)


@pytest.fixture(scope="session")
def snapshot_endpoint(_large_folder):
    if url := _REUSED["snapshot_endpoint"]:
        yield url
        return
    files = sorted(shared("wikidata").glob("snapshot-*.nt.gz"))
    virtuoso.require()
    with Virtuoso(_large_folder / "virtuoso", buffers=200_000) as server:
        yield server.load("snapshot", *files)


@pytest.fixture(autouse=True)
def _none_of_the_users_settings(request, monkeypatch, tmp_path_factory):
    """Only a test that is marked `live` can reach Wikidata."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    graph_folder().parent.mkdir(parents=True, exist_ok=True)
    graph_folder().symlink_to(_READER)
    if not request.node.get_closest_marker("live"):
        for name in [name for name in os.environ if name.startswith("TEMPQA_")]:
            monkeypatch.delenv(name)
        for service in ("SPARQL", "API"):
            monkeypatch.setenv(f"TEMPQA_WIKIDATA_{service}", "http://unset.invalid:0/")


@pytest.fixture
def as_wikidata(monkeypatch):
    """Points `--kb wikidata` at two servers, with no pace to speak of."""

    def point(sparql, api):
        monkeypatch.setenv("TEMPQA_WIKIDATA_SPARQL", sparql)
        monkeypatch.setenv("TEMPQA_WIKIDATA_API", api)
        monkeypatch.setenv("TEMPQA_WIKIDATA_RATE", "1000000")
        monkeypatch.setenv("TEMPQA_CONTACT", "operator@example.org")

    return point


@pytest.fixture
def wikidata(as_wikidata):
    """Serves a file as live Wikidata, and returns the two servers."""
    with ExitStack() as stack:

        def serve(file=WORLD, sparql=None):
            service = stack.enter_context(Server(sparql or sparql_reply(file)))
            api = stack.enter_context(ActionApi(names_in_files(file)))
            as_wikidata(service.url, api.url)
            return service, api

        yield serve


@pytest.fixture
def pauses(monkeypatch):
    """The waits for rate limits. A clock of their own passes in their place."""
    from tempqa.kb.remote import pace

    waits = []
    clock = SimpleNamespace(time=lambda: time.time() + sum(waits), sleep=waits.append)
    monkeypatch.setattr(pace, "time", clock)
    return waits


@pytest.fixture(scope="session")
def valdoria():
    return tempqa.Pipeline(WORLD, as_of=AS_OF)


@pytest.fixture(scope="session")
def sample():
    return tempqa.Pipeline("sample", as_of="2025-06-01")


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    hostile = hostile_world(tmp_path_factory.mktemp("served") / "hostile.ttl")
    kbs = ("sample", "sample-freebase", f"valdoria={WORLD}", hostile)
    with serving("--workers", 2, "--as-of", AS_OF, *(f"--kb={kb}" for kb in kbs)) as server:
        yield server


@pytest.fixture
def open_world(tmp_path):
    def open_(world, **options):
        return tempqa.Pipeline(world.save(tmp_path / "world.ttl"), **{"as_of": AS_OF} | options)

    return open_

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import pytest
import virtuoso
from hypothesis import HealthCheck, Phase, settings
from servers import ActionApi, Server, names_in_files, sparql_reply
from support import AS_OF, DATA, WORLD, shared
from virtuoso import Virtuoso
from workbench import hostile_world, serving

import tempqa

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole KB takes minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Each test has a cache of its own, but the encoder is downloaded only once.
_CACHE = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
os.environ.setdefault("HF_HOME", os.path.join(_CACHE, "huggingface"))
# A background job ignores Ctrl-C, and so would the processes that the tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: bool(LARGE.keys() & set(item.fixturenames)))


def _load(kb, store):
    command = [sys.executable, "-m", "tempqa", "load", DATA / kb, "--into", store]
    return store, subprocess.run(command, capture_output=True, text=True).stdout


def _serve(stack, folder):
    server = stack.enter_context(Virtuoso(folder, buffers=200_000))
    return server.load("snapshot", *sorted(DATA.glob("wikidata/snapshot-*.nt.gz")))


#: The fixtures that take minutes to make, each with the variable that names one to reuse.
LARGE = {
    "snapshot": "TEMPQA_SNAPSHOT_STORE",
    "freebase_snapshot": "TEMPQA_FREEBASE_STORE",
    "snapshot_endpoint": "TEMPQA_SNAPSHOT_ENDPOINT",
}
_REUSED = {name: os.environ.get(variable) for name, variable in LARGE.items()}


@pytest.fixture(scope="session", autouse=True)
def _loading(request, tmp_path_factory):
    """They are made one after another, while the other tests run."""
    needed = {name for item in request.session.items for name in item.fixturenames}
    needed -= {name for name in LARGE if _REUSED[name] or not DATA.exists()}
    needed -= set() if virtuoso.is_installed() else {"snapshot_endpoint"}
    folder = tmp_path_factory.mktemp("snapshots")
    with ExitStack() as stack:
        pool = ThreadPoolExecutor(1)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        jobs = {
            "snapshot": partial(_load, "wikidata", folder / "wikidata"),
            "snapshot_endpoint": partial(_serve, stack, folder / "virtuoso"),
            "freebase_snapshot": partial(_load, "freebase", folder / "freebase"),
        }
        yield {name: pool.submit(job) for name, job in jobs.items() if name in needed}
        pool.shutdown(cancel_futures=True)


def _store(loading, name, data, triples):
    shared(data)
    if _REUSED[name]:
        return _REUSED[name]
    store, printed = loading[name].result()
    assert f"holds {triples:,} triples" in printed
    return store


@pytest.fixture(scope="session")
def snapshot(_loading):
    return _store(_loading, "snapshot", "wikidata/snapshot-01.nt.gz", 12_495_442)


@pytest.fixture(scope="session")
def freebase_snapshot(_loading):
    return _store(_loading, "freebase_snapshot", "freebase/snapshot-00.nt.gz", 3_850_551)


@pytest.fixture(scope="session")
def snapshot_endpoint(_loading):
    shared("wikidata/snapshot-01.nt.gz")
    virtuoso.require()
    return _REUSED["snapshot_endpoint"] or _loading["snapshot_endpoint"].result()


@pytest.fixture(autouse=True)
def _none_of_the_users_settings(request, monkeypatch, tmp_path_factory):
    """Only a test that is marked `live` can reach Wikidata."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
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

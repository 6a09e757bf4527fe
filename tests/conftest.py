import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings
from support import AS_OF, DATA, WORLD, shared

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


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: "snapshot" in item.fixturenames)


@pytest.fixture(scope="session", autouse=True)
def _loading(request, tmp_path_factory):
    """The snapshot takes minutes to load, so that goes on while the other tests run."""
    files = sorted(DATA.glob("wikidata/snapshot-*.nt.gz"))
    is_needed = any("snapshot" in item.fixturenames for item in request.session.items)
    if not (files and is_needed) or os.environ.get("TEMPQA_SNAPSHOT_STORE"):
        yield None
        return
    store = tmp_path_factory.mktemp("snapshot")
    command = [sys.executable, "-m", "tempqa", "load", *files, "--into", store]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as load:
        yield load, store
        load.kill()
    shutil.rmtree(store, ignore_errors=True)


@pytest.fixture(scope="session")
def snapshot(_loading):
    shared("wikidata/snapshot-01.nt.gz")
    if _loading is None:
        return os.environ["TEMPQA_SNAPSHOT_STORE"]
    load, store = _loading
    assert b"holds 12,495,442 triples" in load.communicate()[0]
    return store


@pytest.fixture(autouse=True)
def _no_users_kb(monkeypatch):
    monkeypatch.delenv("TEMPQA_KB", raising=False)


@pytest.fixture(scope="session")
def valdoria():
    return tempqa.Pipeline(WORLD, as_of=AS_OF)


@pytest.fixture(scope="session")
def sample():
    return tempqa.Pipeline("sample", as_of="2025-06-01")


@pytest.fixture
def open_world(tmp_path):
    def open_(world, **options):
        return tempqa.Pipeline(world.save(tmp_path / "world.ttl"), **{"as_of": AS_OF} | options)

    return open_

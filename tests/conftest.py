import pytest
from hypothesis import HealthCheck, Phase, settings
from support import AS_OF, WORLD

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

import os

import pytest
from hypothesis import settings

from uci_engine import Engine

from helpers import Uci

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Tests start hundreds of processes.
if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
    # With a core each, a lab command starts one worker and two engines, and not twice that.
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {cores[int(worker.removeprefix("gw")) % len(cores)]})
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """No test meets a cold cache by accident."""
    Engine().close()


@pytest.fixture
def engine():
    with Engine({"Hash": 8}) as engine:
        yield engine


@pytest.fixture
def uci():
    with Uci() as process:
        process.sync("uci")
        yield process

import gc
import os
import tempfile
from contextlib import nullcontext, suppress

import pytest
from hypothesis import settings

from plywood_base.errors import InputError
from tuning.runs import workers
from uci_engine import Engine, options
from uci_engine.uci.parse import parse_setoption

from helpers import Uci, debian_engine, run
from networks import RandomNetwork
from warm import CAN_FORK, warm_starts

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Tests start many processes.
DATA_FOLDER = tempfile.TemporaryDirectory()
os.environ["PLYWOOD_DATA"] = DATA_FOLDER.name
gc.set_threshold(100_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# For commands that run in this process. Those that get their own keep the real defaults.
workers.usable_cores = lambda: 1


def pytest_configure(config):
    config.addinivalue_line("markers", "long: left to .ci/long")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("long") and not os.environ.get("PLYWOOD_TEST_LONG"):
            item.add_marker(pytest.mark.skip(reason="too long for CI: .ci/long runs it"))


def pytest_collection_finish():
    gc.freeze()  # Or each full collection walks all of Numba and the tests.


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """No test meets a cold cache by accident."""
    Engine().close()
    with warm_starts() if CAN_FORK else nullcontext():
        yield


@pytest.fixture
def engine():
    with Engine({"Hash": 8}) as engine:
        yield engine


@pytest.fixture(scope="session")
def uci_process():
    with Uci() as process:
        process.sync("uci")
        yield process


@pytest.fixture
def uci(uci_process):
    """One engine process serves all tests, and is put back as it started after each."""
    yield uci_process
    changed = set()
    for line in uci_process.sent:
        with suppress(InputError):
            option = options.find_option(parse_setoption(str(line))[0])
            changed.add(option if option in options.OPTIONS else options.EVAL_FILE)
    uci_process.send("stop", *(f"setoption name {option.name} value {option.default}" for option in changed))
    uci_process.send("ucinewgame", "position startpos", "d")  # These wait for any search to end.
    uci_process.until("Checkers")
    uci_process.sync()
    uci_process.sent.clear()


@pytest.fixture
def undrawn(monkeypatch):
    """Plots are set up but not drawn, which takes a third of a second each. Each kind is drawn by some other test."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, file, **__: file.write("<svg/>"))


@pytest.fixture(scope="session")
def network():
    return RandomNetwork(1)


@pytest.fixture(scope="session")
def network_file(network, tmp_path_factory):
    return network.write(tmp_path_factory.mktemp("network") / "random.nnue")


@pytest.fixture(scope="session")
def stockfish_network(tmp_path_factory):
    path = tmp_path_factory.mktemp("network") / "stockfish.nnue"
    if "Stockfish 15.1" not in run([debian_engine("stockfish")], input=f"export_net {path}\n").stdout:
        pytest.skip("needs Stockfish 15.1")
    return path

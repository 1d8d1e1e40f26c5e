import sys

from helpers import run

PLAY_A_MOVE = """
import sys
import uci_engine.options, uci_engine.uci.loop
print("numba" in sys.modules)
import uci_engine.uci.session
import chess
from uci_engine.engine import Engine, Limit
Engine().play(chess.Board(), Limit(nodes=100))
print(*sorted({name.partition(".")[0] for name in sys.modules}))
"""


def test_the_engine_answers_before_numba_and_never_loads_the_coach():
    has_numba, packages = run([sys.executable, "-P", "-c", PLAY_A_MOVE]).stdout.splitlines()
    assert has_numba == "False"
    assert "eval" in packages.split() and not {"coach", "plywood_app", "tuning"} & set(packages.split())

import sys

from helpers import run

# A race, so it takes many tries to show. A small process forks far sooner than that of the tests.
SCRIPT = """import asyncio, sys
from tuning.match.engines.connection import Connection
from tuning.match.engines.spec import EngineSpec

async def start_and_close():
    for _ in range(100):
        connection = await Connection.open(EngineSpec(sys.executable, ("-S", "-c", "input()")))
        await connection.close()

asyncio.run(start_and_close())"""


def test_closing_an_engine_logs_no_warning():
    assert run([sys.executable, "-c", SCRIPT]).stderr == ""

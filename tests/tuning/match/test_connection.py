import asyncio
import sys

from tuning.match.engines.connection import Connection
from tuning.match.engines.spec import EngineSpec


def test_closing_an_engine_logs_no_warning(caplog):
    async def start_and_close():
        for _ in range(100):  # A race, so it takes many tries to show.
            connection = await Connection.open(EngineSpec(sys.executable, ("-S", "-c", "input()")))
            await connection.close()

    asyncio.run(start_and_close())
    assert caplog.messages == []

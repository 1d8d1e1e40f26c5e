"""The bets' fitted weights, and their file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plywood_base.errors import InputError, quoted
from plywood_base.stored import StoredFormat
from uci_engine.search.bets.tables import BET_NAMES, LOGIT, TABLES_OF, WEIGHTS, BetTable

FILE_NAME = "bets.json"
LARGEST_WEIGHT = 20 * LOGIT


class Bets(NamedTuple):
    """Both are by bet and cell."""

    weights: NDArray[np.int16]
    means: NDArray[np.int16]  # Of the cell's table, over the surprises that it was fitted to.


@dataclass(frozen=True)
class StoredTable:
    mean: int
    weights: list[int]


@dataclass(frozen=True)
class StoredBets:
    bets: dict[str, dict[str, StoredTable]]  # By bet and table.


FORMAT = StoredFormat(StoredBets, version=1)


def even_bets() -> Bets:
    return Bets(np.zeros(WEIGHTS.shape, np.int16), np.zeros(WEIGHTS.shape, np.int16))


def _bets_in(path: Path) -> Bets:
    stored = FORMAT.read(path) if path.is_file() else None
    if stored is None:
        raise InputError("no such file")
    bets = even_bets()
    for bet, name in enumerate(BET_NAMES):
        for table in TABLES_OF[bet]:
            found = stored.bets.get(name, {}).get(table.name, StoredTable(0, []))
            if len(found.weights) != table.size or max(map(abs, [found.mean, *found.weights])) > LARGEST_WEIGHT:
                raise InputError(f"the bet {name} needs a table {table.name} of {table.size} small numbers")
            bets.weights[bet, table.span], bets.means[bet, table.span] = found.weights, found.mean
    return bets


def load_bets(source: str | Path) -> Bets:
    """A file, or the folder that `plywood-lab bets` wrote."""
    try:
        path = Path(source).expanduser()
        return _bets_in(path / FILE_NAME if path.is_dir() else path)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"bets file {quoted(source, 300)}: {getattr(error, 'strerror', error)}") from None


def save_bets(path: Path, bets: Bets) -> None:
    def stored(bet: int, table: BetTable) -> StoredTable:
        return StoredTable(int(bets.means[bet, table.offset]), bets.weights[bet, table.span].tolist())

    tables = {name: {table.name: stored(bet, table) for table in TABLES_OF[bet]} for bet, name in enumerate(BET_NAMES)}
    FORMAT.write(path, StoredBets(tables))


@cache
def shipped_bets(with_gains: bool) -> Bets:
    """Weights without pair terms tell no gains, so their moves are harder to foresee."""
    return load_bets(Path(__file__).with_name("with_gains.json" if with_gains else "without_gains.json"))

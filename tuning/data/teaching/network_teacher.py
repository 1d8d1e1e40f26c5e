"""Stockfish 15.1's network as a teacher inside our own process. It gives that engine's static labels."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

from chess_core.position import Position
from eval.weights.network import NetworkWeights
from plywood_base.errors import InputError
from plywood_base.fingerprints import file_fingerprint
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate_array
from tuning.data.formats.packs import PACK_SIZE
from tuning.data.samples import Samples
from tuning.data.teaching import entries
from tuning.data.teaching.teacher import STATIC
from tuning.runs.workers import Workers

TEACHER_BUILD = Build("network teacher", entries.__name__)


@lru_cache(maxsize=1)
def _network(path: Path, fingerprint: str) -> NetworkWeights:
    """A worker keeps it from task to task. On a cluster, its file may not be the user's."""
    network = NetworkWeights(path)
    if file_fingerprint(path) != fingerprint:
        raise InputError(f"{path} is not the network that the run began with")
    return network


@dataclass(frozen=True)
class NetworkTeacher:
    path: Path
    fingerprint: str
    pack_size = PACK_SIZE
    label = "Stockfish 15.1's network"

    @staticmethod
    def from_file(path: Path) -> "NetworkTeacher":
        NetworkWeights(path)
        path = path.expanduser().absolute()
        return NetworkTeacher(path, file_fingerprint(path))

    def settings(self) -> dict[str, object]:
        return {"network": self.fingerprint}

    def examined(self, workers: Workers) -> tuple[Self, dict[str, object]]:
        return self, {"teacher": self.label, "limit": STATIC, **self.settings()}

    def score(self, samples: Samples) -> tuple[Samples, list[str]]:
        TEACHER_BUILD.load()
        positions = allocate_array(Position, len(samples))
        entries.unpack_samples(samples, positions)
        return _network(self.path, self.fingerprint).scores(positions), []

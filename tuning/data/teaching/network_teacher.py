"""Stockfish 15.1's network as a teacher inside our own process. It gives that engine's static labels."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from chess_core.position import Position
from eval.network.file import install_network, load_network
from eval.network.layout import Network, NetworkState
from plywood_base.errors import InputError
from plywood_base.fingerprints import file_fingerprint
from plywood_base.jit.build import Build
from plywood_base.jit.records import allocate
from tuning.data.formats.packs import PACK_SIZE
from tuning.data.samples import Samples
from tuning.data.teaching import network_entries
from tuning.data.teaching.teacher import STATIC
from tuning.runs.workers import Workers

TEACHER_BUILD = Build("network teacher", network_entries.__name__)


@lru_cache(maxsize=1)
def _network(path: Path, fingerprint: str) -> Network:
    """A worker keeps it from task to task. On a cluster, its file may not be the user's."""
    network = load_network(path)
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
        load_network(path)
        path = path.expanduser().absolute()
        return NetworkTeacher(path, file_fingerprint(path))

    def settings(self) -> dict[str, object]:
        return {"network": self.fingerprint}

    def examined(self, workers: Workers) -> tuple[Self, dict[str, object]]:
        return self, {"teacher": self.label, "limit": STATIC, **self.settings()}

    def score(self, samples: Samples) -> tuple[Samples, list[str]]:
        TEACHER_BUILD.load()
        state, scores = allocate(NetworkState), np.empty(len(samples))
        network = _network(self.path, self.fingerprint)
        install_network(state, network)
        network_entries.score_samples(state, allocate(Position), samples, scores)
        return scores, []

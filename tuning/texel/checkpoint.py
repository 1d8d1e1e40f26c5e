"""All that a fit needs to go on after an interruption."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from eval.terms import TERMS
from eval.weights.vector import Vector
from plywood_base.errors import InputError
from plywood_base.files import write_atomically

FORMAT_VERSION = 2
CHECKPOINT_FILE = "checkpoint.npz"
VECTORS = ("weights", "best", "momentum", "variance")
VERSION_1_LAST_RATE = 0.02  # A rate below this marked a fit as finished.


@dataclass
class Checkpoint:
    weights: Vector
    best: Vector
    momentum: Vector
    variance: Vector
    last_epoch: int  # By then the rate has fallen to zero, in a straight line.
    steps: int = 0
    # Index 0 is before the fit, then one for each epoch.
    training_losses: list[float] = field(default_factory=list)
    validation_losses: list[float] = field(default_factory=list)

    @property
    def epoch(self) -> int:
        return len(self.validation_losses) - 1

    def save(self, path: Path, layout: Mapping[str, slice]) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, version=FORMAT_VERSION, terms=list(layout), **vars(self))
        write_atomically(path, buffer.getvalue())

    def resume(self, path: Path, layout: Mapping[str, slice], most_epochs: int) -> None:
        """Take over a checkpoint. Terms that it does not know keep their values."""
        try:
            with np.load(path) as archive:
                saved = {name: archive[name] if name in VECTORS else archive[name].tolist() for name in archive}
            version = saved.pop("version")
            if version <= FORMAT_VERSION:
                self._take(self._from_version_1(saved, most_epochs) if version == 1 else saved, layout)
        except Exception:
            raise InputError(f"{path} is damaged; remove it to start the fit again") from None
        if version > FORMAT_VERSION:
            raise InputError(f"{path} has version {version}; this Plywood reads up to version {FORMAT_VERSION}")

    def _from_version_1(self, saved: dict[str, Any], most_epochs: int) -> dict[str, Any]:
        done = len(saved["validation_losses"]) - 1
        last = done if saved["rate"] < VERSION_1_LAST_RATE else min(done + self.last_epoch, most_epochs)
        return {**saved, "terms": [term.name for term in TERMS if term.since == 1], "last_epoch": last}

    def _take(self, saved: dict[str, Any], layout: Mapping[str, slice]) -> None:
        slots = [layout[name] for name in saved["terms"]]
        known = np.concatenate([np.arange(part.start, part.stop) for part in slots])
        for name in list(vars(self)):
            if name in VECTORS:
                getattr(self, name)[known] = saved[name]
            else:
                setattr(self, name, saved[name])

"""The weights that a run starts from."""

from pathlib import Path

from eval.weights.file import Weights, weights_fingerprint
from eval.weights.sources import FORMER_DEFAULTS, load_weights
from plywood_base.terminal import inform
from tuning.runs.folder import stored_settings
from uci_engine.settings import load_checked_weights, notes_on


def weights_to_resume(name: str, folder: Path) -> str:
    """In a folder that an earlier release began, `default` still means that release's."""
    settings = stored_settings(folder) if name.lower() == "default" else {}
    stored = settings.get("start") or settings.get("weights")
    return next((old for old in FORMER_DEFAULTS if stored and stored == weights_fingerprint(load_weights(old))), name)


def starting_weights(name: str, folder: Path) -> Weights:
    weights = load_checked_weights(weights_to_resume(name, folder))
    for note in notes_on(weights, name):
        inform(note)
    return weights

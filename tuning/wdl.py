"""Fitting the win, draw and loss model behind `UCI_ShowWDL`, by maximum likelihood."""

from pathlib import Path

import numpy as np

from plywood_base.errors import InputError
from plywood_base.files import check_output, write_atomically
from plywood_base.logistic import sigmoid
from tuning.data.formats.sources import read_labelled
from tuning.data.samples import material
from tuning.texel.targets import Floats
from uci_engine.knowledge.wdl import FORMAT_VERSION, FULL_MATERIAL, WdlModel

FEWEST_POSITIONS, MOST_POSITIONS = 1000, 200_000
FIRST_GUESS = WdlModel(150, 150, 100, 100)
FIRST_STEP, LAST_STEP = 32.0, 0.25
SMALLEST_CHANCE = 1e-9


def fit_model(scores: Floats, material: Floats, results: Floats) -> WdlModel:
    """A pattern search, which is enough for four numbers. `material` runs from 0 to 1."""

    def surprise(values: Floats) -> float:
        if values.min() <= 0:
            return np.inf
        edge, spread = (empty + (full - empty) * material for empty, full in values.reshape(2, 2))
        win, loss = sigmoid((scores - edge) / spread), sigmoid((-scores - edge) / spread)
        chance = np.where(results == 1, win, np.where(results == 0, loss, 1 - win - loss))
        return float(-np.log(np.maximum(chance, SMALLEST_CHANCE)).mean())

    best, step = np.array(FIRST_GUESS, np.float64), FIRST_STEP
    directions = np.vstack([np.zeros(len(best)), np.eye(len(best)), -np.eye(len(best))])
    while step >= LAST_STEP:
        choice = int(np.argmin([surprise(best + step * direction) for direction in directions]))
        best, step = best + step * directions[choice], step if choice else step / 2
    return WdlModel(*best.tolist())


def run_wdl(sources: list[Path], out: Path) -> str:
    check_output(out, *sources)
    columns = [
        np.stack([chunk["score"], material(chunk, black_sign=1) / FULL_MATERIAL, chunk["result"]])
        for source in sources
        for chunk in read_labelled(source).chunks()
    ]
    table = np.hstack(columns)
    table = table[:, np.isfinite(table).all(axis=0)]
    if table.shape[1] < FEWEST_POSITIONS:
        raise InputError(
            f"the model needs {FEWEST_POSITIONS} positions with a score and a result, and there are {table.shape[1]}"
        )
    scores, shares, results = table[:, :: table.shape[1] // MOST_POSITIONS + 1]
    model = fit_model(scores, np.minimum(shares, 1), results)
    lines = [f"# Fitted by `plywood-lab wdl` to {len(scores)} positions.", f"version = {FORMAT_VERSION}", "", "[model]"]
    text = "\n".join(lines + [f"{name} = {value:.1f}" for name, value in model._asdict().items()])
    write_atomically(out, text + "\n")
    return text

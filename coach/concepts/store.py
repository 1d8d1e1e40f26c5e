"""The concepts' values at rest. Each file is for one set of the evaluation's weights, whose fingerprint it holds."""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import chess
import numpy as np

from coach.concepts.finding import Floats
from coach.concepts.table import CONCEPTS, GRADE_COUNT
from eval.terms import PHASE_COUNT, PHASES
from eval.weights.file import Weights, weights_fingerprint
from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.folders import cache_folder, data_folder
from plywood_base.text import numbered_lines, whole_text

FORMAT_VERSION = 1
SHIPPED_FILE = Path(__file__).with_name("default.toml")
SHIPPED_POSITIONS = Path(__file__).with_name("positions.epd.xz")  # From games between Plywood's levels.
FOLDER = "concepts"


def fingerprint_of(weights: Weights) -> str:
    return weights_fingerprint(replace(weights, search={}))


def users_file(fingerprint: str) -> Path:
    return data_folder() / FOLDER / f"{fingerprint}.toml"


def format_concepts(values: Floats, fingerprint: str) -> str:
    lines = ["# What each grade of each concept is worth, in centipawns. The concept has the sign."]
    lines += [f"version = {FORMAT_VERSION}", f'weights = "{fingerprint}"']
    for concept in CONCEPTS.values():
        own = values[concept.span].round(2)
        lines += ["", f"[{concept.key}]", *(f"{phase} = {own[:, at].tolist()}" for at, phase in enumerate(PHASES))]
    return "\n".join([*lines, ""])


def _read(path: Path, fingerprint: str) -> Floats | None:
    """None unless it is for these weights, and for today's concepts."""
    if not path.is_file():
        return None
    try:
        tables = tomllib.loads(whole_text(path))
        if (tables.get("version"), tables.get("weights")) != (FORMAT_VERSION, fingerprint):
            return None
        columns = [[value for key in CONCEPTS for value in tables.get(key, {}).get(phase, [])] for phase in PHASES]
        values = np.array(columns, float).T
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged; remove it, or run `plywood-lab concepts` again: {error}") from None
    return values if values.shape == (GRADE_COUNT, PHASE_COUNT) else None


def concept_values(weights: Weights, fit_to: Callable[[list[chess.Board]], Floats]) -> Floats:
    """The shipped ones, or the user's for other weights. Failing that, a quick fit, which is kept in the cache."""
    fingerprint = fingerprint_of(weights)
    cached = cache_folder() / FOLDER / f"{fingerprint}.toml"
    for path in (SHIPPED_FILE, users_file(fingerprint), cached):
        if (values := _read(path, fingerprint)) is not None:
            return values
    values = fit_to([chess.Board(line) for _, line in numbered_lines(SHIPPED_POSITIONS)]).round(2)
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(cached, format_concepts(values, fingerprint))
    return values

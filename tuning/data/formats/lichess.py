"""Lichess's dump of evaluations: a JSON object on each line, with scores for White."""

import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.text import numbered_lines
from tuning.data.formats.drops import ILLEGAL, MALFORMED, Drops
from tuning.data.formats.fens import read_placement
from tuning.data.formats.searched import Searched, move_code, quiet_among
from tuning.data.samples import GUESSED_GAME_LENGTH, MATE_SCORES, Positions

LINES_TRIED = 100


def _records(path: Path, drops: Drops) -> Iterator[Searched]:
    fault, has_read = "", False
    for count, (number, line) in enumerate(numbered_lines(path)):
        try:
            record = json.loads(line)
            best = max(record["evals"], key=lambda search: search["depth"])["pvs"][0]
            men, side, rights, en_passant = record["fen"].split()[:4]
            score, move = int(best.get("cp", MATE_SCORES)), move_code(best["line"].partition(" ")[0])
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            if count == LINES_TRIED and not has_read:
                break
            drops[MALFORMED] += 1
            fault = "" if line.count("{") <= line.count("}") else f"{path} is cut off: it ends inside line {number:,}"
            continue
        fault, has_read = "", True
        if abs(score) >= MATE_SCORES:
            drops["mates"] += 1
            continue
        try:
            placement = read_placement(men, side, rights, en_passant)
            yield Searched(placement, move, score, math.nan, count // GUESSED_GAME_LENGTH)
        except ValueError:
            drops[ILLEGAL] += 1
    if not has_read:
        raise InputError(f"{path}: this is not one of Lichess's files of evaluations")
    if fault:
        raise InputError(fault)


def read_lichess(path: Path, on_progress: Callable[[int], None]) -> Positions:
    drops = Drops()
    return quiet_among(str(path), _records(path, drops), drops, on_progress)

"""An author's `features` command: it is handed positions, and the lab adds their labels to its counts."""

import math
import random
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

import chess
import numpy as np

from chess_core.constants import SQUARES
from eval.terms import PHASE_COUNT
from plywood_base.errors import InputError, quoted
from plywood_base.files import atomic_file
from plywood_base.terminal import ProgressBar, compile_with_progress, inform
from tuning.data.formats.epd import game_id
from tuning.data.formats.text import samples_of
from tuning.data.sample_record import BLACK_PLANE
from tuning.data.samples import Samples, epds_of, material
from tuning.match.engines.spec import EngineSpec
from tuning.texel.features.names import TermIndex
from tuning.texel.features.objective import FeatureObjective
from tuning.texel.features.reader import READER_BUILD, FeatureReader
from tuning.texel.features.records import LineBatch
from tuning.texel.features.start import StartFile, Values

POSITIONS_PER_CALL = 20_000
START_SECONDS, POSITION_SECONDS = 30, 0.05
ERROR_LINES = 20
OTHER_RANK = 0b111000  # Flips a square from one side's view to the other's.
TRIAL_POSITIONS = 300
REVERSED_COSINE = -0.8  # Between the leads by the weights and the leads in material.


def with_white_to_move(samples: Samples) -> Samples:
    """Swap the colours where Black is to move. Counts for White and counts for the mover are then the same."""
    is_black = samples["side"] == 1
    swapped = samples[is_black]
    planes = swapped["planes"].byteswap()  # A rank is a byte.
    planes[:, BLACK_PLANE] ^= np.bitwise_or.reduce(planes, axis=1)
    swapped["planes"] = planes
    swapped["side"] = 0
    swapped["en_passant"][swapped["en_passant"] < SQUARES] ^= OTHER_RANK
    swapped["score"] = -swapped["score"]
    swapped["result"] = 1 - swapped["result"]
    result = samples.copy()
    result[is_black] = swapped
    return result


def _counts(command: EngineSpec, samples: Samples) -> list[bytes]:
    fens = [f"{epd} 0 1\n" for epd in epds_of(samples, chess960=False)]
    seconds = START_SECONDS + POSITION_SECONDS * len(fens)
    try:
        done = subprocess.run(
            command.command_line(),
            input="".join(fens).encode(),
            capture_output=True,
            cwd=command.folder,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"the features command ran for {seconds:.0f} s; it must end when its input ends") from None
    if done.returncode:
        inform("\n".join(done.stderr.decode(errors="replace").splitlines()[-ERROR_LINES:]))
        raise InputError(f"the features command failed, with code {done.returncode}")
    lines = done.stdout.splitlines()
    if len(lines) != len(fens):
        first = f", of which the first is {quoted(lines[0].decode(errors='replace'))}" if lines else ""
        raise InputError(
            f"the features command must print one line for each FEN, and nothing else: "
            f"for {len(fens):,} FENs it printed {len(lines):,} lines{first}"
        )
    return lines


def _labelled_lines(command: EngineSpec, samples: Samples) -> Iterator[bytes]:
    samples = with_white_to_move(samples)
    columns = (samples[name].tolist() for name in ("result", "score", "game"))
    for counts, result, score, game in zip(_counts(command, samples), *columns, strict=True):
        labels = [
            f"{name}={value:g}" for name, value in (("result", result), ("score", score)) if not math.isnan(value)
        ]
        yield f"{' '.join(labels)} game={game_id(game)[1:]} ".encode() + counts + b"\n"


def _trial_boards() -> list[chess.Board]:
    """From random games, in which most terms soon occur."""
    rng = random.Random(1)
    board = chess.Board()
    boards: list[chess.Board] = []
    while len(boards) < TRIAL_POSITIONS:
        board.push(rng.choice(list(board.legal_moves)))
        if board.is_game_over():
            board.reset()
        if not board.is_check():
            boards.append(board.copy(stack=False))
    return boards


def _check_direction(lines: LineBatch, index: TermIndex, start: Values, weights_name: str) -> None:
    """The lines' scores are their leads in material."""
    vector = np.zeros((len(index.cells), PHASE_COUNT), np.float32)
    for place in index.cells.keys() & start.keys():
        vector[index.cells[place]] = start[place]
    leads, balances = FeatureObjective().scores(lines, vector.ravel()), lines.lines["score"]
    if leads @ balances < REVERSED_COSINE * np.linalg.norm(leads) * np.linalg.norm(balances):
        raise InputError(
            f"the signs are reversed: by the features command's counts and {weights_name}, the side with more "
            f"material stands worse. Print White's count less Black's"
        )


def check_command(command: EngineSpec, weights_path: Path) -> None:
    """Try it on a few positions, so that a mistake shows before any game is played."""
    samples = samples_of(_trial_boards())
    samples["score"] = material(samples)
    compile_with_progress(READER_BUILD)
    reader = FeatureReader()
    lines = reader.scan("the features command's output", b"".join(_labelled_lines(command, samples)))
    if not reader.index.cells:
        raise InputError("the features command printed no counts, such as material[1]=-1, for unequal material")
    start = StartFile(weights_path, reader.index)
    start.check_terms(is_rewritten=True)
    if not reader.is_tapered and any(len(values) > 1 for values in start.values.values()):
        raise InputError(f"{weights_path.name} has values for two phases, but the features command prints no phase=")
    _check_direction(lines, reader.index, start.values, weights_path.name)


def _groups(chunks: Iterable[Samples]) -> Iterator[Samples]:
    waiting: list[Samples] = []
    for chunk in chunks:
        waiting.append(chunk)
        if sum(map(len, waiting)) >= POSITIONS_PER_CALL:
            yield np.concatenate(waiting)
            waiting = []
    if waiting:
        yield np.concatenate(waiting)


def write_features(command: EngineSpec, chunks: Iterable[Samples], count: int, out: Path) -> None:
    done = 0
    with atomic_file(out) as file, ProgressBar("Features", count) as bar:
        for samples in _groups(chunks):
            file.write(b"".join(_labelled_lines(command, samples)))
            done += len(samples)
            bar.update(done)

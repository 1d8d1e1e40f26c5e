"""Running an analysis from the command line."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import chess
from rich.console import Console
from rich.live import Live
from rich.text import Text

from chess_core.boards import parse_fen
from chess_core.notation import Source
from coach.review.games import Review, ReviewRequest
from coach.review.lines.scores import MATE
from coach.review.output.wording import format_score
from coach.review.pool import ReviewPool
from eval.build import FEATURES_BUILD
from plywood_base.cores import usable_cores
from plywood_base.errors import InputError, quoted
from plywood_base.files import check_output
from plywood_base.terminal import compile_with_progress, inform
from uci_engine.configured import configured_engine
from uci_engine.engine import Engine, Limit
from uci_engine.results import Line
from uci_engine.thinking.build import ENGINE_BUILD

POSITION_LIMIT, GAME_LIMIT = Limit(time=5), Limit(time=0.2)
SHOWN_PLIES = 12
FEN_SLASHES = 5  # What has this many and is no file was surely meant as a FEN.


def _score_of(line: Line) -> str:
    return format_score(line.score.white().score(mate_score=MATE))


def _format_line(board: chess.Board, line: Line) -> str:
    moves = board.variation_san(line.pv[:SHOWN_PLIES])
    return f"depth {line.depth:2}  {line.rank}. {_score_of(line):>6}  {moves}"


def analyse_position(engine: Engine, board: chess.Board, limit: Limit, line_count: int) -> None:
    if not any(board.legal_moves):
        print("Checkmate." if board.is_check() else "Stalemate.")
        return
    console, shown = Console(), dict[int, str]()
    engine.new_game()
    with (
        engine.analyse(board, limit, multipv=line_count) as search,
        Live(console=console, transient=True) as live,
        suppress(KeyboardInterrupt),
    ):  # The user has seen enough.
        for line in search:
            text = _format_line(board, line)
            if line.bound == "exact" and shown.get(line.rank) != text:
                shown[line.rank] = text
                if console.is_terminal:
                    live.update(Text("\n".join(shown.values())))
                else:
                    print(text, flush=True)
    lines = search.wait().lines
    if console.is_terminal:
        print(*(_format_line(board, line) for line in lines), sep="\n")
    print(f"Best move: {board.san(lines[0].pv[0])} ({_score_of(lines[0])})")


def analyse(subject: str, line_count: int, request: ReviewRequest) -> None:
    limit, options, outputs = request.limit, request.options, request.outputs
    path, is_file = Path(subject), False
    with suppress(OSError, ValueError):
        is_file = path.exists()
    source = Source(path) if is_file else None
    if source and source.is_pgn:
        for target in outputs:
            check_output(target, path)
        if len({target.resolve() for target in outputs}) < len(outputs):
            raise InputError("two of --out, --html and --puzzles name the same file")
        review = Review(source, replace(request, limit=GAME_LIMIT) if limit == Limit() else request)
        with _pool(request, len(review.texts)) as pool:
            review.run(pool)
        return
    if source:
        boards = [entry.board for entry in source.positions()]
    elif subject == "startpos" or (subject.count("/") >= FEN_SLASHES and not path.suffix):
        boards = [chess.Board() if subject == "startpos" else parse_fen(subject)]
    else:
        raise InputError(f"{quoted(subject, 300)} is neither a file nor a FEN")
    if not boards:
        raise InputError(f"{path} holds no games or positions")
    if outputs or request.player or request.as_json:
        raise InputError("--out, --html, --puzzles, --json and --player are for games in a PGN file")
    with _engine(options) as engine:
        inform("Scores are for White.")
        for board in boards:
            print(board.fen())
            analyse_position(engine, board, POSITION_LIMIT if limit == Limit() else limit, line_count)


def _engine(options: Mapping[str, object]) -> Engine:
    engine = configured_engine(options)
    compile_with_progress(ENGINE_BUILD)
    engine.wait_until_ready()
    return engine


def _pool(request: ReviewRequest, games: int) -> ReviewPool:
    first = _engine(request.options)
    compile_with_progress(FEATURES_BUILD)
    size = request.concurrency or max(usable_cores() // first.threads, 1)
    return ReviewPool([first, *(configured_engine(request.options, quiet=True) for _ in range(min(size, games) - 1))])

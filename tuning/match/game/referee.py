"""Playing one game between two engines."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import chess
import chess.pgn

from chess_core.constants import PLAIN_MATE
from chess_core.facts.outcome import Termination, draw_by_rule
from plywood_base.encoding import printable
from tuning.match.engines.connection import EngineFaultError, Utterance
from tuning.match.engines.pauses import LONG_PAUSE, MOST_REPLAYS, Pulse
from tuning.match.engines.player import Player, Reply
from tuning.match.engines.pool import EnginePool, with_engine_pool
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.adjudication import (
    DRAW,
    WHITE_WINS,
    Adjudicator,
    DrawRule,
    ResignRule,
    loss_of,
    open_tablebases,
    result_by_tables,
)
from tuning.match.game.live import LiveGame, on_show
from tuning.match.game.openings import Opening
from tuning.match.game.record import (
    FORFEITS,
    PGN_TERMINATIONS,
    TIME_FORFEIT,
    Cause,
    Effort,
    GameRecord,
    Ply,
    format_log,
)
from tuning.match.game.style import PgnStyle
from tuning.match.game.timer import LATE_SECONDS, Timer
from tuning.runs.settings import Added

SIDE_NAMES = {chess.WHITE: "White", chess.BLACK: "Black"}


@dataclass(frozen=True)
class Rules:
    margin: float | None = None  # Seconds by which an engine may overstep its time.
    stall_seconds: float = 60  # The longest move under a node or depth limit.
    draw: DrawRule | None = None
    resign: ResignRule | None = None
    tablebases: str | None = None
    tablebase_men: int | None = None  # At most.
    max_moves: int | None = None  # After the opening,
    counts_book: bool = False  # or with its moves.

    def settings(self) -> dict[str, object]:
        draw, resign = self.draw and self.draw.settings(), self.resign and self.resign.settings()
        return vars(self) | {"draw": draw, "resign": resign, "counts_book": Added(self.counts_book, absence=False)}


@dataclass(frozen=True)
class Reporting:
    """What is told of a game. It changes no move."""

    logged: bool = False
    event: str = "Plywood match"
    site: str = "?"
    live_folder: Path | None = None
    style: PgnStyle | None = None  # For a second PGN.


@dataclass(frozen=True)
class Pairing:
    number: int
    white: EngineSpec
    black: EngineSpec
    opening: Opening
    rules: Rules
    reporting: Reporting = Reporting()


@dataclass(frozen=True)
class Ending:
    result: str
    termination: str
    cause: Cause
    reason: str
    forfeiter: chess.Color | None = None


def _with_article(cause: Cause) -> str:
    return f"the {cause}" if cause in (Cause.FIFTY_MOVES, Cause.MOVE_LIMIT) else cause


def ending_by_rule(board: chess.Board) -> Ending | None:
    if board.is_checkmate():
        return Ending(loss_of(board.turn), "normal", Cause.CHECKMATE, f"{SIDE_NAMES[not board.turn]} mates")
    draw = Termination.STALEMATE if board.is_stalemate() else draw_by_rule(board)
    return Ending(DRAW, "normal", Cause[draw.name], f"Draw by {_with_article(Cause[draw.name])}") if draw else None


def _forfeit(side: chess.Color, fault: EngineFaultError) -> Ending:
    return Ending(loss_of(side), fault.kind, Cause(fault.kind), f"{SIDE_NAMES[side]} {fault}", side)


def _adjudicated(result: str | None, cause: Cause) -> Ending | None:
    verdict = "Draw" if result == DRAW else f"{SIDE_NAMES[result == WHITE_WINS]} wins"
    return Ending(result, "adjudication", cause, f"{verdict} by {_with_article(cause)}") if result else None


def _is_legal_line(board: chess.Board, moves: list[str]) -> bool:
    board = board.copy(stack=False)
    try:
        for move in moves:
            board.push_uci(move)
    except ValueError:
        return False
    return True


class Referee:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing, self._board = pairing, pairing.opening.board()
        self._specs = {chess.WHITE: pairing.white, chess.BLACK: pairing.black}
        self._timers = {side: Timer(spec.limits, pairing.rules.margin) for side, spec in self._specs.items()}
        self._adjudicator = Adjudicator(pairing.rules.draw, pairing.rules.resign)
        replay = self._board.root()
        self._plies = [Ply(replay.san_and_push(move)) for move in self._board.move_stack]
        self._players: dict[chess.Color, Player] = {}
        self._traffic: list[Utterance] = []
        self._efforts = {side: Effort() for side in chess.COLORS}
        self._moves = pairing.opening.moves.split()
        self._uncounted_plies = 0 if pairing.rules.counts_book else len(self._moves)
        self._details: list[list[str]] = [[] for _ in self._plies]
        self._illegal_lines: dict[str, str] = {}
        self._pulse = Pulse()
        self.is_excused = False  # The game ended on a move that was late only because we stood still.

    async def play(self, pool: EnginePool) -> GameRecord:
        pairing, started = self._pairing, time.perf_counter()
        game = LiveGame(pairing.number, pairing.white.name, pairing.black.name, pairing.opening.fen, self._moves)
        with on_show(game, pairing.reporting.live_folder), self._pulse.beating():
            ending = await self._play(pool)
        for player in self._players.values():
            with suppress(EngineFaultError):  # The game is over, and the engine will be restarted.
                await player.stop_pondering()
            self._traffic += player.connection.take_traffic()
        for side, player in self._players.items():
            if self._specs[side].restarts:
                await pool.dismiss(player)
        is_kept = self._pairing.reporting.logged or ending.termination in FORFEITS
        return self._record(ending, format_log(self._traffic, started) if is_kept else "")

    async def _play(self, pool: EnginePool) -> Ending:
        for side, spec in self._specs.items():
            try:
                self._players[side] = await pool.ready(spec, self._board.chess960, self._pairing.reporting.logged)
            except EngineFaultError as fault:
                self._traffic += fault.traffic
                return _forfeit(side, fault)
        ending = ending_by_rule(self._board)
        while not ending:
            ending = await self._take_turn(self._players[self._board.turn])
        return ending

    async def _take_turn(self, player: Player) -> Ending | None:
        board, side, rules = self._board, self._board.turn, self._pairing.rules
        timer, other = self._timers[side], self._timers[not side]
        allowance = timer.allowance()
        patience = rules.stall_seconds if allowance is None else allowance + LATE_SECONDS
        self._pulse.restart()
        asked = time.perf_counter()
        try:
            reply = await player.move(board, timer.limit(side, other), patience)
        except EngineFaultError as fault:
            self._excuse(fault.kind == "stalled", time.perf_counter() - asked, allowance or patience)
            is_flag = fault.kind == "stalled" and allowance is not None and board.has_insufficient_material(not side)
            return self._flag_falls(str(fault)) if is_flag else _forfeit(side, fault)
        self._efforts[side].add(reply, timer.left)
        if allowance is not None and reply.seconds > allowance:
            self._excuse(True, reply.seconds, allowance)
            return self._flag_falls(f"overstepped its time by {(reply.seconds - allowance) * 1000:.0f} ms")
        pause = self._pulse.paused()
        timer.charge(max(reply.seconds - pause, 0) if pause > LONG_PAUSE else reply.seconds)
        self._note(reply, timer.left)
        score = None if reply.score is None else reply.score.score(mate_score=PLAIN_MATE) * (1 if side else -1)
        agreed = self._adjudicator.note(score, board, reply.move)
        self._moves.append(board.uci(reply.move, chess960=True))
        self._plies.append(Ply.of(board.san_and_push(reply.move), reply))
        ending = (
            ending_by_rule(board) or self._by_tables() or _adjudicated(agreed, Cause.ADJUDICATION) or self._by_length()
        )
        if self._specs[side].ponders and not ending:
            player.ponder(board, reply.expected, timer.limit(side, other))
        return ending

    def _excuse(self, is_late: bool, seconds: float, allowance: float) -> None:
        pause = self._pulse.paused()
        self.is_excused = is_late and pause > 0 and seconds - pause <= allowance

    def _note(self, reply: Reply, time_left: float | None) -> None:
        name, style = self._specs[self._board.turn].name, self._pairing.reporting.style
        self._details.append(style.details(reply, time_left) if style else [])
        if name not in self._illegal_lines and not _is_legal_line(self._board, reply.pv):
            self._illegal_lines[name] = f"{' '.join(reply.pv)}, in {self._board.fen()}"

    def _by_tables(self) -> Ending | None:
        rules, men = self._pairing.rules, self._board.occupied.bit_count()
        if not rules.tablebases or men > (rules.tablebase_men or men):
            return None
        return _adjudicated(result_by_tables(self._board, rules.tablebases), Cause.TABLEBASE)

    def _by_length(self) -> Ending | None:
        limit, plies = self._pairing.rules.max_moves, len(self._moves) - self._uncounted_plies
        return _adjudicated(DRAW, Cause.MOVE_LIMIT) if limit and plies >= 2 * limit else None

    def _flag_falls(self, lateness: str) -> Ending:
        side = self._board.turn
        if self._board.has_insufficient_material(not side):
            return Ending(
                DRAW, TIME_FORFEIT, Cause.TIME_FORFEIT, f"{SIDE_NAMES[side]} {lateness}, but cannot be mated", side
            )
        return Ending(loss_of(side), TIME_FORFEIT, Cause.TIME_FORFEIT, f"{SIDE_NAMES[side]} {lateness}", side)

    def _text(self, game: chess.pgn.Game, ending: Ending, style: PgnStyle) -> str:
        game.comments = []
        for node, ply, details in zip(game.mainline(), self._plies, self._details, strict=True):
            node.comments = [", ".join([ply.comment, *(details if style.fields else [])])]
        game.end().comments = [", ".join([*game.end().comments, ending.reason])]
        return style.text(game)

    def _record(self, ending: Ending, log: str) -> GameRecord:
        pairing, game = self._pairing, chess.pgn.Game.from_board(self._board)
        game.headers.update(
            Event=printable(pairing.reporting.event),
            Site=printable(pairing.reporting.site),
            Date=time.strftime("%Y.%m.%d"),
            Round=str(pairing.number + 1),
            White=pairing.white.name,
            Black=pairing.black.name,
            Result=ending.result,
            Termination=PGN_TERMINATIONS.get(ending.termination, ending.termination),
            PlyCount=str(len(self._plies)),
        )
        clocks = [str(spec.limits.clock or "-") for spec in (pairing.white, pairing.black)]
        tags = ["TimeControl"] if clocks[0] == clocks[1] else ["WhiteTimeControl", "BlackTimeControl"]
        game.headers.update(zip(tags, clocks, strict=False))
        style = pairing.reporting.style
        return GameRecord(
            pairing.number,
            pairing.white.name,
            pairing.black.name,
            ending.result,
            ending.termination,
            ending.cause,
            ending.forfeiter,
            fen=game.headers.get("FEN", chess.STARTING_FEN),
            moves=" ".join(self._moves),
            plies=self._plies,
            efforts=[vars(self._efforts[side]) for side in (chess.WHITE, chess.BLACK)],
            reason=ending.reason,
            pgn=self._text(game, ending, PgnStyle()),
            styled_pgn=self._text(game, ending, style) if style else "",
            illegal_lines=self._illegal_lines,
            log=log,
        )


async def _play_fairly(pairing: Pairing, pool: EnginePool) -> GameRecord:
    replays = 0
    while True:
        referee = Referee(pairing)
        game = await referee.play(pool)
        if not referee.is_excused or replays == MOST_REPLAYS:
            return replace(game, replays=replays)
        replays += 1


def play_game(pairing: Pairing) -> GameRecord:
    """The task that workers run."""
    if pairing.rules.tablebases:  # That takes a while the first time, and must not happen during a game.
        open_tablebases(pairing.rules.tablebases)
    return with_engine_pool(lambda pool: _play_fairly(pairing, pool))

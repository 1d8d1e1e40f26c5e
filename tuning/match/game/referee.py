"""Playing one game between two engines."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import chess
import chess.pgn
from chess.engine import PovScore

from chess_core.constants import PLAIN_MATE
from chess_core.facts.outcome import Outcome, Termination, outcome_of
from plywood_base.encoding import printable
from tuning.match.engines.connection import EngineFaultError, LogLine
from tuning.match.engines.pauses import LONG_PAUSE, MOST_REPLAYS, PauseWatch
from tuning.match.engines.player import Player, Reply
from tuning.match.engines.pool import EnginePool, with_engine_pool
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.adjudication import Adjudicator, DrawRule, ResignRule, open_tablebases, outcome_by_tables
from tuning.match.game.live import LiveGame, published
from tuning.match.game.openings import Opening
from tuning.match.game.record import Effort, Forfeit, GameRecord, Ply, format_log
from tuning.match.game.style import PgnStyle
from tuning.match.game.timer import LATE_SECONDS, Timer
from tuning.match.game.wording import termination_tag
from tuning.runs.settings import Added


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


def _score_for_white(reply: Reply, mover: chess.Color) -> int | None:
    return None if reply.score is None else PovScore(reply.score, mover).white().score(mate_score=PLAIN_MATE)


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
        self._timers = {side: Timer(spec, pairing.rules.margin) for side, spec in self._specs.items()}
        self._adjudicator = Adjudicator(pairing.rules.draw, pairing.rules.resign)
        replay = self._board.root()
        self._plies = [Ply(replay.san_and_push(move)) for move in self._board.move_stack]
        self._players: dict[chess.Color, Player] = {}
        self._traffic: list[LogLine] = []
        self._efforts = {side: Effort() for side in chess.COLORS}
        self._moves = pairing.opening.moves.split()
        self._uncounted_plies = 0 if pairing.rules.counts_book else len(self._moves)
        self._details: list[list[str]] = [[] for _ in self._plies]
        self._illegal_lines: dict[str, str] = {}
        self._forfeit: Forfeit | None = None
        self._pauses = PauseWatch()
        self.is_excused = False  # The game ended on a move that was late only because we stood still.

    async def play(self, pool: EnginePool) -> GameRecord:
        pairing, started = self._pairing, time.perf_counter()
        game = LiveGame(pairing.number, pairing.white.name, pairing.black.name, pairing.opening.fen, self._moves)
        with published(game, pairing.reporting.live_folder), self._pauses.running():
            outcome = await self._play(pool)
        for player in self._players.values():
            with suppress(EngineFaultError):  # The game is over, and the engine will be restarted.
                await player.stop_pondering()
            self._traffic += player.connection.take_traffic()
        for side, player in self._players.items():
            if self._specs[side].restarts:
                await pool.dismiss(player)
        is_logged = pairing.reporting.logged or self._forfeit
        return self._record(outcome, format_log(self._traffic, started) if is_logged else "")

    async def _play(self, pool: EnginePool) -> Outcome:
        for side, spec in self._specs.items():
            try:
                self._players[side] = await pool.ready(spec, self._board.chess960, self._pairing.reporting.logged)
            except EngineFaultError as fault:
                self._traffic += fault.traffic
                return self._forfeits(side, fault.termination, str(fault))
        outcome = outcome_of(self._board)
        while not outcome:
            outcome = await self._take_turn(self._players[self._board.turn])
        return outcome

    async def _take_turn(self, player: Player) -> Outcome | None:
        board, side, rules = self._board, self._board.turn, self._pairing.rules
        timer, other = self._timers[side], self._timers[not side]
        allowance = timer.allowance()
        patience = rules.stall_seconds if allowance is None else allowance + LATE_SECONDS
        self._pauses.restart()
        asked = time.perf_counter()
        try:
            reply = await player.move(board, timer.limit(side, other), patience)
        except EngineFaultError as fault:
            if fault.termination == Termination.STALLED:
                self._excuse(time.perf_counter() - asked, allowance or patience)
                if allowance is not None and board.has_insufficient_material(not side):
                    return self._forfeits(side, Termination.TIME, str(fault))
            return self._forfeits(side, fault.termination, str(fault))
        self._efforts[side].add(reply, timer.left)
        if allowance is not None and reply.seconds > allowance:
            self._excuse(reply.seconds, allowance)
            late_milliseconds = (reply.seconds - allowance) * 1000
            return self._forfeits(side, Termination.TIME, f"overstepped its time by {late_milliseconds:.0f} ms")
        pause = self._pauses.paused()
        timer.charge(max(reply.seconds - pause, 0) if pause > LONG_PAUSE else reply.seconds)
        self._note(reply, timer.left)
        agreed = self._adjudicator.note(_score_for_white(reply, side), board, reply.move)
        self._moves.append(board.uci(reply.move, chess960=True))
        self._plies.append(Ply.of(board.san_and_push(reply.move), reply))
        outcome = outcome_of(board) or self._by_tables() or agreed or self._by_length()
        if self._specs[side].ponders and not outcome:
            player.ponder(board, reply.expected, timer.limit(side, other))
        return outcome

    def _excuse(self, seconds: float, allowance: float) -> None:
        pause = self._pauses.paused()
        self.is_excused = pause > 0 and seconds - pause <= allowance

    def _note(self, reply: Reply, time_left: float | None) -> None:
        name, style = self._specs[self._board.turn].name, self._pairing.reporting.style
        self._details.append(style.details(reply, time_left) if style else [])
        if name not in self._illegal_lines and not _is_legal_line(self._board, reply.pv):
            self._illegal_lines[name] = f"{' '.join(reply.pv)}, in {self._board.fen()}"

    def _by_tables(self) -> Outcome | None:
        rules, men = self._pairing.rules, self._board.occupied.bit_count()
        if not rules.tablebases or men > (rules.tablebase_men or men):
            return None
        return outcome_by_tables(self._board, rules.tablebases)

    def _by_length(self) -> Outcome | None:
        limit, plies = self._pairing.rules.max_moves, len(self._moves) - self._uncounted_plies
        return Outcome(Termination.MOVE_LIMIT) if limit and plies >= 2 * limit else None

    def _forfeits(self, side: chess.Color, termination: Termination, fault: str) -> Outcome:
        self._forfeit = Forfeit(side, fault)
        is_draw = termination == Termination.TIME and self._board.has_insufficient_material(not side)
        return Outcome(termination, None if is_draw else not side)

    def _text(self, game: chess.pgn.Game, reason: str, style: PgnStyle) -> str:
        game.comments = []
        for node, ply, details in zip(game.mainline(), self._plies, self._details, strict=True):
            node.comments = [", ".join([ply.comment, *(details if style.fields else [])])]
        game.end().comments = [", ".join([*game.end().comments, reason])]
        return style.text(game)

    def _tagged_game(self, outcome: Outcome) -> chess.pgn.Game:
        pairing, game = self._pairing, chess.pgn.Game.from_board(self._board)
        game.headers.update(
            Event=printable(pairing.reporting.event),
            Site=printable(pairing.reporting.site),
            Date=time.strftime("%Y.%m.%d"),
            Round=str(pairing.number + 1),
            White=pairing.white.name,
            Black=pairing.black.name,
            Result=outcome.result,
            Termination=termination_tag(outcome.termination),
            PlyCount=str(len(self._plies)),
        )
        white_clock, black_clock = (str(spec.limits.clock or "-") for spec in (pairing.white, pairing.black))
        if white_clock == black_clock:
            game.headers.update(TimeControl=white_clock)
        else:
            game.headers.update(WhiteTimeControl=white_clock, BlackTimeControl=black_clock)
        return game

    def _record(self, outcome: Outcome, log: str) -> GameRecord:
        pairing, game = self._pairing, self._tagged_game(outcome)
        record = GameRecord(
            pairing.number,
            pairing.white.name,
            pairing.black.name,
            outcome,
            self._forfeit,
            fen=game.headers.get("FEN", chess.STARTING_FEN),
            moves=" ".join(self._moves),
            plies=self._plies,
            efforts=[vars(self._efforts[side]) for side in (chess.WHITE, chess.BLACK)],
            illegal_lines=self._illegal_lines,
            log=log,
        )
        style = pairing.reporting.style
        styled_pgn = self._text(game, record.reason, style) if style else ""
        return replace(record, pgn=self._text(game, record.reason, PgnStyle()), styled_pgn=styled_pgn)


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

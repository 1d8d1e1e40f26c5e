"""Playing one game between two engines."""

import time
from dataclasses import dataclass

import chess
import chess.engine
import chess.pgn

from tuning.match.adjudication import BLACK_WINS, DRAW, WHITE_WINS, Adjudicator, DrawRule, ResignRule
from tuning.match.driver import EngineFaultError, Player, Reply
from tuning.match.engines import EngineSpec, Limits
from tuning.match.openings import Opening
from tuning.match.stable import Stable, with_stable

CLOCK_MARGIN = 0.025
MOVETIME_MARGIN = 1.0  # Most engines stop a little after `movetime`, and nothing hangs on it.
LATE_SECONDS = 1.0  # How long past its time an engine is waited for, before it is restarted.
MATE_SCORE = 100_000
SIDE_NAMES = {chess.WHITE: "White", chess.BLACK: "Black"}
# The PGN standard's words for how a game ended.
PGN_TERMINATIONS = {
    "illegal move": "rules infraction",
    "output flood": "rules infraction",
    "crash": "abandoned",
    "stalled": "abandoned",
}
FORFEITS = ("time forfeit", *PGN_TERMINATIONS)


@dataclass(frozen=True)
class Rules:
    margin: float | None = None  # Seconds by which an engine may overstep its time.
    stall_seconds: float = 60  # The longest move under a node or depth limit.
    draw: DrawRule | None = None
    resign: ResignRule | None = None


@dataclass(frozen=True)
class Pairing:
    number: int
    white: EngineSpec
    black: EngineSpec
    opening: Opening
    rules: Rules


@dataclass(frozen=True)
class Ending:
    result: str
    termination: str
    reason: str


@dataclass(frozen=True)
class GameRecord:
    number: int
    white: str
    black: str
    result: str
    termination: str
    reason: str
    pgn: str

    @property
    def white_points(self) -> float:
        return {WHITE_WINS: 1, DRAW: 0.5, BLACK_WINS: 0}[self.result]


class Timer:
    """One side's time."""

    def __init__(self, limits: Limits, rules: Rules) -> None:
        self._limits, self._rules = limits, rules
        self.left = limits.clock.seconds if limits.clock else None
        self.increment = limits.clock.increment if limits.clock else None
        self._moves_to_go = limits.clock.moves if limits.clock else 0

    def limit(self, turn: chess.Color, other: "Timer") -> chess.engine.Limit:
        limits = self._limits
        limit = chess.engine.Limit(time=limits.movetime, nodes=limits.nodes, depth=limits.depth)
        if limits.clock:
            other = self if other.left is None else other
            white, black = (self, other) if turn == chess.WHITE else (other, self)
            limit.white_clock, limit.black_clock = white.left, black.left
            limit.white_inc, limit.black_inc = white.increment, black.increment
            limit.remaining_moves = self._moves_to_go
        return limit

    def allowance(self) -> float | None:
        margin = self._rules.margin
        if self.left is not None:
            return self.left + (CLOCK_MARGIN if margin is None else margin)
        if self._limits.movetime is not None:
            return self._limits.movetime + (MOVETIME_MARGIN if margin is None else margin)
        return None

    def charge(self, seconds: float) -> None:
        if self._limits.clock and self.left is not None:
            clock = self._limits.clock
            self.left = max(self.left - seconds, 0) + clock.increment
            self._moves_to_go = max(self._moves_to_go - 1, 0)
            if clock.moves and self._moves_to_go == 0:
                self.left, self._moves_to_go = self.left + clock.seconds, clock.moves


def ending_by_rule(board: chess.Board) -> Ending | None:
    """Draws are claimed as soon as they stand on the board."""
    if board.is_checkmate():
        return Ending(_loss_of(board.turn), "normal", f"{SIDE_NAMES[not board.turn]} mates")
    draws = {
        "stalemate": board.is_stalemate,
        "insufficient material": board.is_insufficient_material,
        "the fifty-move rule": board.is_fifty_moves,
        "threefold repetition": board.is_repetition,
    }
    return next((Ending(DRAW, "normal", f"Draw by {rule}") for rule, applies in draws.items() if applies()), None)


def _loss_of(side: chess.Color) -> str:
    return BLACK_WINS if side == chess.WHITE else WHITE_WINS


def _forfeit(side: chess.Color, fault: EngineFaultError) -> Ending:
    return Ending(_loss_of(side), fault.kind, f"{SIDE_NAMES[side]} {fault}")


def _comment(reply: Reply) -> str:
    """As Cute Chess writes it: the mover's score, depth and time."""
    if reply.score is None:
        return f"{reply.seconds:.3f}s"
    mate = reply.score.mate()
    score = f"{(reply.score.score() or 0) / 100:+.2f}" if mate is None else f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{score}/{reply.depth or 0} {reply.seconds:.3f}s"


class Referee:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing, self._board = pairing, pairing.opening.board()
        self._specs = {chess.WHITE: pairing.white, chess.BLACK: pairing.black}
        self._timers = {side: Timer(spec.limits, pairing.rules) for side, spec in self._specs.items()}
        self._adjudicator = Adjudicator(pairing.rules.draw, pairing.rules.resign)
        self._comments = ["book"] * len(self._board.move_stack)

    async def play(self, stable: Stable) -> GameRecord:
        players = {}
        for side, spec in self._specs.items():
            try:
                players[side] = await stable.ready(spec, self._board.chess960)
            except EngineFaultError as fault:
                return self._record(_forfeit(side, fault))
        while not (ending := ending_by_rule(self._board) or await self._take_turn(players[self._board.turn])):
            pass
        return self._record(ending_by_rule(self._board) or ending)

    async def _take_turn(self, player: Player) -> Ending | None:
        board, side = self._board, self._board.turn
        timer = self._timers[side]
        allowance = timer.allowance()
        patience = self._pairing.rules.stall_seconds if allowance is None else allowance + LATE_SECONDS
        try:
            reply = await player.move(board, timer.limit(side, self._timers[not side]), patience)
        except EngineFaultError as fault:
            return _forfeit(side, fault)
        if allowance is not None and reply.seconds > allowance:
            late = f"{SIDE_NAMES[side]} overstepped its time by {(reply.seconds - allowance) * 1000:.0f} ms"
            if board.has_insufficient_material(not side):
                return Ending(DRAW, "time forfeit", f"{late}, but cannot be mated")
            return Ending(_loss_of(side), "time forfeit", late)
        timer.charge(reply.seconds)
        score = None if reply.score is None else reply.score.score(mate_score=MATE_SCORE) * (1 if side else -1)
        result = self._adjudicator.note(score, board.fullmove_number)
        board.push(reply.move)
        self._comments.append(_comment(reply))
        if result is None:
            return None
        verdict = "Draw" if result == DRAW else f"{SIDE_NAMES[result == WHITE_WINS]} wins"
        return Ending(result, "adjudication", f"{verdict} by adjudication")

    def _record(self, ending: Ending) -> GameRecord:
        pairing, game = self._pairing, chess.pgn.Game.from_board(self._board)
        for node, comment in zip(game.mainline(), self._comments, strict=True):
            node.comments = [comment]
        game.end().comments = [", ".join([*game.end().comments, ending.reason])]
        game.headers.update(
            Event="Plywood match",
            Date=time.strftime("%Y.%m.%d"),
            Round=str(pairing.number + 1),
            White=pairing.white.name,
            Black=pairing.black.name,
            Result=ending.result,
            Termination=PGN_TERMINATIONS.get(ending.termination, ending.termination),
            PlyCount=str(len(self._comments)),
        )
        clocks = [str(spec.limits.clock or "-") for spec in (pairing.white, pairing.black)]
        tags = ["TimeControl"] if clocks[0] == clocks[1] else ["WhiteTimeControl", "BlackTimeControl"]
        game.headers.update(zip(tags, clocks, strict=False))
        text = game.accept(chess.pgn.StringExporter(columns=None))
        return GameRecord(
            pairing.number,
            pairing.white.name,
            pairing.black.name,
            ending.result,
            ending.termination,
            ending.reason,
            text,
        )


def play_game(pairing: Pairing) -> GameRecord:
    """The task that workers run."""
    return with_stable(Referee(pairing).play)

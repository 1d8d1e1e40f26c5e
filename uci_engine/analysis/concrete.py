"""What happens after a bad move, with the moves: mates, draws and material."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import chess

from chess_core.points import points
from uci_engine.analysis.exchanges import MaterialGain, PlayedLine, count_word, material_gain, name_men
from uci_engine.analysis.tactics import find_device
from uci_engine.analysis.verdicts import mate_in

SHORT_MATE = 3
MINOR, ROOK = points(chess.KNIGHT), points(chess.ROOK)
FEWEST_CHECKS = 2
PLAIN_PLIES = 4  # A gain that takes longer is not plainly missed, nor a later draw plainly of one kind.
LONG_PLIES = 9
CENTIPAWNS_PER_POINT = 60  # The least that a lost point costs, where there is some play for it.
PIECE_PLIES = 5  # A piece is worth a longer line than a pawn or the exchange, which are often given by choice.


class Kind(StrEnum):
    """As a summary counts them."""

    ALLOWED_MATE = "allowing mate"
    MISSED_MATE = "missing mate"
    HUNG_PIECE = "hanging a piece"
    TACTIC = "losing material to a tactic"
    LOST_MATERIAL = "losing material"
    LOST_PAWN = "losing a pawn"
    MISSED_GAIN = "missing a win of material"
    ALLOWED_DRAW = "allowing a draw"
    MISSED_DRAW = "missing a draw"
    SLOW_MATERIAL = "material, in the long run"
    EXCHANGE = "misjudging an exchange"
    KING = "letting the king's safety slip"
    PASSED_PAWN = "misjudging a passed pawn"
    POSITIONAL = "misplacing pieces or pawns"
    UNCLEAR = "no plain reason"


LOSSES = (Kind.HUNG_PIECE, Kind.TACTIC, Kind.LOST_MATERIAL, Kind.LOST_PAWN)


class Reason(NamedTuple):
    kind: Kind
    text: str
    amount: int = 0  # The points lost, or the moves to mate.
    claim: Sequence[chess.Move] = ()  # The line as far as the text names it.


class Option(NamedTuple):
    """A move with its best line, and its score for the mover."""

    line: PlayedLine
    score: int


def _mate_text(moves: int, line: PlayedLine, ply: int) -> str:
    if ply >= len(line.moves):
        return f"mate in {count_word(moves)}"
    first = line.boards[ply].san(line.moves[ply])
    return f"mate in one: {first}" if moves == 1 else f"mate in {count_word(moves)}, starting with {first}"


def missed_mate(best: Option, played: Option) -> Reason | None:
    moves = mate_in(best.score)
    if moves is None or played.score >= best.score:
        return None
    return Reason(Kind.MISSED_MATE, f"misses {_mate_text(moves, best.line, 0)}", moves)


def _allowed_mate(best: Option, played: Option) -> Reason | None:
    moves = mate_in(-played.score)
    if moves is None or mate_in(-best.score) is not None:
        return None
    return Reason(Kind.ALLOWED_MATE, f"allows {_mate_text(moves, played.line, 1)}", moves)


def _way_to_draw(option: Option, first: int) -> str | None:
    """How the side that moves at ply `first` draws."""
    line, end = option.line, option.line.boards[-1]
    if option.score != 0:
        return None
    checks = [board.is_check() for board in line.boards[first + 1 :: 2]]
    if len(checks) >= FEWEST_CHECKS and all(checks[-FEWEST_CHECKS:]) and (all(checks) or end.is_repetition(2)):
        return f"perpetual check, starting with {line.boards[first].san(line.moves[first])}"
    rules = {
        "stalemate": end.is_stalemate(),
        "a draw, with too little left to mate": end.is_insufficient_material(),
        "a draw by the fifty-move rule": end.is_fifty_moves(),
        "a draw by repetition": end.is_repetition(2),
    }
    rule = next((text for text, applies in rules.items() if applies), None)
    return rule and (rule if len(line.moves) <= PLAIN_PLIES + 1 else "a draw")


def _winning_moves(line: PlayedLine, first: int, gain: MaterialGain, plies: int, drop: int) -> tuple[int, str] | None:
    """The last ply to show, and the name of what does it, if it has one.

    A line that is not forcing must not win a man that it puts in the way itself. If it takes more than `plies`, the
    `drop` in the score must bear it out.
    """
    if not gain.taken:
        return None
    prize = gain.taken[0]
    device = find_device(line, first, prize)
    last, name = device or (prize.ply, "")
    quiet_moves = sum(not line.is_forcing(ply) for ply in range(first, prize.ply, 2))
    if not device and not quiet_moves:
        return _last_capture(line, gain), ""
    if quiet_moves <= bool(device):
        return last, name
    has_moved = any(move.to_square == prize.square for move in line.moves[first + 1 : prize.ply : 2])
    if prize.kind == chess.PAWN:
        return None if has_moved or prize.ply > PLAIN_PLIES else (last, name)
    is_soon = last <= plies and prize.ply - last <= PLAIN_PLIES
    if is_soon and (name or not has_moved or prize.ply <= PLAIN_PLIES):
        return last, name
    is_borne_out = drop >= max(gain.points, MINOR) * CENTIPAWNS_PER_POINT
    if not is_borne_out or has_moved or prize.ply > LONG_PLIES:
        return None
    return device or (_last_capture(line, gain), "")


def _last_capture(line: PlayedLine, gain: MaterialGain) -> int:
    """The winner's last, in the run of checks and captures that takes the prize."""
    last = gain.taken[0].ply
    for ply in range(last + 2, gain.plies, 2):
        if not line.is_forcing(ply):
            break
        last = ply if line.capture(ply) else last
    return last


def name_prize(gain: MaterialGain) -> tuple[str, str]:
    """What changes hands, and what for."""
    taken, given = ([points(capture.kind) for capture in captures] for captures in (gain.taken, gain.given))
    if taken == [ROOK] and given == [MINOR]:
        return "the exchange", ""
    if taken == [1] and not given:
        return f"the {chess.square_name(gain.taken[0].square)} pawn", ""
    return name_men(gain.taken), f" for {name_men(gain.given)}" if given else ""


def _promotion(line: PlayedLine, first: int, gain: MaterialGain) -> str | None:
    """The moves up to a promotion, if that is where the gain comes from."""
    by_captures = sum(points(man.kind) for man in gain.taken) - sum(points(man.kind) for man in gain.given)
    promotions = [ply for ply in range(first, gain.plies, 2) if line.moves[ply].promotion]
    return line.san(first, promotions[0]) if promotions and by_captures < gain.points else None


def lost_material(best: Option, played: Option) -> Reason | None:
    line, winner = played.line, not played.line.boards[0].turn
    gain, anyway = material_gain(line, winner), material_gain(best.line, winner)
    if not gain or (anyway and anyway.points >= gain.points):
        return None
    if promotion := _promotion(line, 1, gain):
        return Reason(Kind.LOST_MATERIAL, f"lets a pawn promote: {promotion}", gain.points)
    is_piece = gain.points >= MINOR or (bool(gain.taken) and gain.taken[0].kind in (chess.KNIGHT, chess.BISHOP))
    if not (
        winning := _winning_moves(line, 1, gain, PIECE_PLIES if is_piece else PLAIN_PLIES, best.score - played.score)
    ):
        return None
    last, name = winning
    men, price = name_prize(gain)
    prize, claim = gain.taken[0], line.moves[: last + 1]
    if last == prize.ply == 1 and prize.kind != chess.PAWN and not gain.given and not name:
        where = f"the {chess.piece_name(prize.kind)} on {chess.square_name(prize.square)}"
        return Reason(Kind.HUNG_PIECE, f"hangs {where}: {line.boards[1].san(line.moves[1])}", gain.points, claim)
    if name:
        return Reason(
            Kind.TACTIC, f"loses {men} to {line.san(1, last)}, {name}{price and ','}{price}", gain.points, claim
        )
    kind = Kind.LOST_PAWN if prize.kind == chess.PAWN else Kind.LOST_MATERIAL
    return Reason(kind, f"loses {men}{price}{price and ','} to {line.san(1, last)}", gain.points, claim)


def _missed_gain(best: Option, played: Option) -> Reason | None:
    line, side = best.line, best.line.boards[0].turn
    gain, anyway = material_gain(line, side), material_gain(played.line, side)
    if not gain or (anyway and anyway.points >= gain.points):
        return None
    if promotion := _promotion(line, 0, gain):
        return Reason(Kind.MISSED_GAIN, f"misses the promotion {promotion}", gain.points)
    if not (winning := _winning_moves(line, 0, gain, PLAIN_PLIES, best.score - played.score)):
        return None
    last, name = winning
    men, price = name_prize(gain)
    text = f"misses winning {men}{price} with {line.san(0, last)}{name and ', '}{name}"
    return Reason(Kind.MISSED_GAIN, text, gain.points, line.moves[: last + 1])


def concrete_reason(best: Option, played: Option) -> Reason | None:
    """The gravest that applies."""
    if played.line.boards[1].is_stalemate():
        return Reason(Kind.ALLOWED_DRAW, "stalemate")
    mate = missed_mate(best, played)
    allowed, missed = _way_to_draw(played, 1), _way_to_draw(best, 0)
    return (
        _allowed_mate(best, played)
        or (mate if mate and mate.amount <= SHORT_MATE else None)
        or (Reason(Kind.ALLOWED_DRAW, f"allows {allowed}") if allowed else None)
        or lost_material(best, played)
        or mate
        or (Reason(Kind.MISSED_DRAW, f"misses {missed}") if missed else None)
        or _missed_gain(best, played)
    )

"""Why a move is bad that costs no material: what only one of the two lines brings about."""

from collections.abc import Callable, Iterator

import chess

from chess_core.facts.attacks import is_hanging
from chess_core.facts.exchanges import exchanges
from chess_core.facts.lines import PlayedLine, ScoredLine
from coach.review.reasons.claims import Kind, LostCastling, Pattern, Pressure, Reason, Simplification, Tactic
from coach.review.reasons.concepts import FindConcepts, concept_reason
from coach.review.reasons.gains import LARGE_GAIN, PIECE, falls_for_nothing
from coach.review.reasons.points import trade
from coach.review.reasons.tactics import (
    defended_capture,
    free_capture,
    king_hunt,
    passed_pawn_advance,
    pawn_break,
    promotion_threat,
    sacrifice,
    safe_check,
    tactic_of_move,
    tactic_that_wins,
    telling_tactic,
)

SOONEST_TRADE = 4  # Plies.
LATEST_KING_MOVE, LATEST_FALL, LATEST_COUNTED = 2, 8, 14  # Plies.
PIECES = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
LEAST_ATTACK_SCORE = 0  # Centipawns. With less, checks and sacrifices may be mere desperation.
LARGEST_QUIET_DROP = 400  # Centipawns. Where a move loses more, some tactic is the cause, though none was found.

FindTactic = Callable[[PlayedLine, int], Tactic | None]


def _ending_of(board: chess.Board) -> chess.PieceType | None:
    """The one kind of piece that both sides still have, or a pawn if there is none."""
    kinds = [kind for kind in PIECES if any(board.pieces(kind, side) for side in chess.COLORS)]
    if not kinds:
        return chess.PAWN
    is_shared = len(kinds) == 1 and all(board.pieces(kinds[0], side) for side in chess.COLORS)
    return kinds[0] if is_shared else None


def _simplification(line: PlayedLine, other: PlayedLine) -> Simplification | None:
    start = line.boards[0]
    for plies, gain in line.quiet_gains(start.turn).items():
        if plies > SOONEST_TRADE or gain != 0:
            continue
        board, ending = line.boards[plies], _ending_of(line.boards[plies])
        if ending and ending != _ending_of(start) and all(_ending_of(later) != ending for later in other.boards):
            return Simplification(line=line.moves[:plies], ending=ending, other=other.moves)
        had_queens = all(start.pieces(chess.QUEEN, side) for side in chess.COLORS)
        if had_queens and not board.queens and all(later.queens for later in other.boards):
            return Simplification(line=line.moves[:plies], ending=None, other=other.moves)
    return None


def _trades(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    """An offer to trade can be declined, so the move or its reply must begin the captures."""
    if (0 in played.captures or 1 in played.captures) and (allowed := _simplification(played, best)):
        yield Reason(Kind.EXCHANGE, allowed)
    if 0 in best.captures and (missed := _simplification(best, played)):
        yield Reason(Kind.EXCHANGE, missed, missed=True)


def _is_into_a_pawn_ending(trade: Reason) -> bool:
    """Such a trade decides a game, by whatever tactic it comes about."""
    return isinstance(trade.claim, Simplification) and trade.claim.ending == chess.PAWN


def _king_move_ply(line: PlayedLine, side: chess.Color) -> int | None:
    """Of the king's move that gives up castling."""
    for ply, (board, move) in enumerate(zip(line.boards, line.moves, strict=False)):
        if board.has_castling_rights(side) and move.from_square == board.king(side) and not board.is_castling(move):
            return ply
    return None


def _castles(line: PlayedLine, side: chess.Color) -> bool:
    return any(
        board.turn == side and board.is_castling(move) for board, move in zip(line.boards, line.moves, strict=False)
    )


def _lost_castling(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    """By the move itself, or by a check outside an exchange. It matters if the king castles in the other line."""
    mover = played.boards[0].turn
    for side, line, other in ((mover, played, best), (not mover, best, played)):
        ply = _king_move_ply(line, side)
        if ply is None or ply > LATEST_KING_MOVE or not _castles(other, side):
            continue
        is_chosen = ply == 0
        is_checked_next = is_chosen and len(line.moves) > 1 and line.boards[2].is_check()
        must_move = all(move.from_square == line.moves[ply].from_square for move in line.boards[ply].legal_moves)
        is_forced = must_move and exchanges(line.boards[ply + 1]).gain == 0
        if is_chosen or is_forced:
            claim = LostCastling(
                line=line.moves[: ply + 1], side=side, check=line.moves[1] if is_checked_next else None
            )
            yield Reason(Kind.KING, claim, missed=line is best)


def _as_reason(line: PlayedLine, tactic: Tactic, missed: bool) -> Reason:
    kind = Kind.POSITIONAL
    if tactic.pattern in (Pattern.CAPTURE, Pattern.DEFENDED_CAPTURE):
        kind = Kind.SLOW_MATERIAL
    elif tactic.pattern in (Pattern.PASSED_PAWN, Pattern.PROMOTION_THREAT):
        kind = Kind.PASSED_PAWN
    elif tactic.pattern == Pattern.TRAP and not missed:
        kind = Kind.TRAPPED_PIECE
    elif tactic.pattern in (Pattern.MATE_THREAT, Pattern.CHECK, Pattern.KING_HUNT):
        kind = Kind.KING
    return Reason(kind, Pressure(line=line.moves[: tactic.ply + 1], tactic=tactic), missed)


def _fallen_pieces(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    """A tactic that takes a piece in one line only, though pawns or play are had for it."""
    for first, line, other in ((1, played, best), (0, best, played)):
        winner, gains = line.boards[first].turn, line.quiet_gains(line.boards[first].turn)
        traded_soon = other.taken_by(LATEST_FALL)
        other_lead = max([0, *other.quiet_gains(winner).values()])
        for ply, capture in line.captures.items():
            if ply > LATEST_FALL or line.boards[ply].turn != winner or capture.kind == chess.PAWN:
                continue
            lead = next((gain for later, gain in gains.items() if later > ply), 0)
            is_ahead = lead > line.gain_at(first, winner)
            origin = line.traced_back(capture.square, ply, 0)
            falls_anyway = origin in traded_soon and lead - other_lead < PIECE
            if not is_ahead or falls_anyway or falls_for_nothing(other, origin, len(other.moves)):
                continue
            tactic = tactic_that_wins(line, first, capture)
            if tactic and tactic.ply <= first + 2 and tactic.pattern != Pattern.DEFLECTION:  # That needs its reply.
                yield _as_reason(line, tactic, missed=line is best)


def _own_to(line: PlayedLine, other: PlayedLine, ply: int, find: FindTactic) -> Tactic | None:
    """What the move at this ply does, unless the other line does the same with it as early."""
    tactic = find(line, ply) if ply < len(line.moves) else None
    if tactic is None:
        return None
    plies = (same for same in range(ply, min(ply + 3, len(other.moves)), 2) if other.moves[same] == line.moves[ply])
    is_shared = any((also := find(other, same)) and also.pattern == tactic.pattern for same in plies)
    return None if is_shared else tactic


def _attack_on_piece(line: PlayedLine, ply: int) -> Tactic | None:
    tactic = tactic_of_move(line, ply)
    return tactic if tactic and line.boards[ply + 1].piece_type_at(tactic.targets[0]) != chess.PAWN else None


def _pressure(best: PlayedLine, played: PlayedLine, find: FindTactic) -> Iterator[Reason]:
    """What the reply sets up, or the better move."""
    for ply, line, other in ((1, played, best), (0, best, played)):
        if tactic := _own_to(line, other, ply, find):
            yield _as_reason(line, tactic, missed=line is best)


def _attacks(best: ScoredLine, played: ScoredLine, find: FindTactic) -> Iterator[Reason]:
    """A sacrifice or a check that leaves its side no worse, and that the other line does not have."""
    allowed, missed = (1, played.line, best.line, -played.score), (0, best.line, played.line, best.score)
    for ply, line, other, score in (allowed, missed):
        if score >= LEAST_ATTACK_SCORE and (tactic := _own_to(line, other, ply, find)):
            yield _as_reason(line, tactic, missed=ply == 0)


def _captures(best: PlayedLine, played: PlayedLine, find: FindTactic) -> Iterator[Reason]:
    """Where no count holds, it is still a fact that a man can be taken in one line, and stays in the other."""
    for ply, line, other in ((1, played, best), (0, best, played)):
        tactic = find(line, ply)
        if tactic and line.traced_back(tactic.targets[0], ply, 0) not in other.taken_by(SOONEST_TRADE):
            yield _as_reason(line, tactic, missed=line is best)


def _is_prepared(line: PlayedLine, first: int, square: chess.Square) -> bool:
    """The man stands still, after a check or a capture. A pawn may just be attacked, but a piece could then flee."""
    board = line.boards[first + 1]
    if line.traced_back(square, first + 2, first) != square:
        return False
    return line.is_forcing(first) or (board.piece_type_at(square) == chess.PAWN and is_hanging(board, square))


def _prepared_captures(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    """A side's second move takes a man and comes out ahead. In the other line that man stays."""
    for first, line, other in ((1, played, best), (0, best, played)):
        ply = first + 2
        tactic = free_capture(line, ply)
        if tactic is None or not _is_prepared(line, first, tactic.targets[0]):
            continue
        gains = line.quiet_gains(line.boards[first].turn)
        lead = next((gain for later, gain in gains.items() if later > ply), 0)
        if lead > 0 and line.traced_back(tactic.targets[0], ply, 0) not in other.taken_by(LATEST_FALL):
            yield _as_reason(line, tactic, missed=line is best)


def _even_trades(best: PlayedLine, played: PlayedLine) -> Iterator[Reason]:
    """Of pieces or pawns that stay on the board in the other line."""
    for line, other in ((played, best), (best, played)):
        claim = trade(line)
        if claim and len(claim.line) > 1 and line.captures[0].square not in other.taken_by(SOONEST_TRADE):
            yield Reason(Kind.EXCHANGE, claim, missed=line is best)


def _hides_material(best: PlayedLine, played: PlayedLine) -> bool:
    """The two lines come far apart in material, though no gain was plain enough to be claimed."""
    mover = played.boards[0].turn
    better, worse = (
        [0, *(gain for ply, gain in line.quiet_gains(mover).items() if ply <= LATEST_COUNTED)][-1]
        for line in (best, played)
    )
    return min(better - worse, max(better, -worse)) >= LARGE_GAIN


def _candidates(best: ScoredLine, played: ScoredLine, concepts: FindConcepts) -> Iterator[Reason]:
    yield from _fallen_pieces(best.line, played.line)
    trades = list(_trades(best.line, played.line))
    yield from filter(_is_into_a_pawn_ending, trades)
    yield from _pressure(best.line, played.line, telling_tactic)
    yield from _attacks(best, played, sacrifice)
    yield from _attacks(best, played, king_hunt)
    yield from _captures(best.line, played.line, free_capture)
    yield from _pressure(best.line, played.line, promotion_threat)
    yield from _captures(best.line, played.line, defended_capture)
    yield from _prepared_captures(best.line, played.line)
    yield from _pressure(best.line, played.line, passed_pawn_advance)
    if _hides_material(best.line, played.line):
        return
    if best.score - played.score <= LARGEST_QUIET_DROP:
        yield from _lost_castling(best.line, played.line)
        yield from trades
        yield from filter(None, [concept_reason(best, played, concepts)])
    yield from _pressure(best.line, played.line, _attack_on_piece)
    yield from _attacks(best, played, safe_check)
    yield from _pressure(best.line, played.line, pawn_break)
    yield from _even_trades(best.line, played.line)
    yield from _pressure(best.line, played.line, tactic_of_move)


def positional_reason(best: ScoredLine, played: ScoredLine, concepts: FindConcepts) -> Reason | None:
    return next(_candidates(best, played, concepts), None)

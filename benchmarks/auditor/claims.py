"""What the board, or a claim's own line, says against the claim."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import chess

from benchmarks.auditor.concepts import concept_contradictions
from benchmarks.auditor.material import POINTS, captures_win, hangs, lead, name_at, passed, points_at, replayed
from benchmarks.auditor.tactics import is_on_the_board

Json = dict[str, Any]
Boards = list[chess.Board]
SIDES = {"white": chess.WHITE, "black": chess.BLACK}
PROVED_MATE = 2  # Moves. Stockfish judges longer ones.
MOST_ENDING_POINTS = 26


def _was_pawn(boards: Boards, square: chess.Square, ply: int) -> bool:
    """The man on this square before that ply has been promoted in the line."""
    for board in reversed(boards[1 : ply + 1]):
        move = board.peek()
        if move.to_square == square and move.promotion:
            return True
        square = move.from_square if move.to_square == square else square
    return False


def _is_captured(boards: Boards, man: Json, by: chess.Color) -> bool:
    before, after = boards[man["ply"]], boards[man["ply"] + 1]
    square = chess.parse_square(man["square"])
    name = "pawn" if _was_pawn(boards, square, man["ply"]) else name_at(before, square)
    is_gone = before.color_at(square) == (not by) and after.color_at(square) != (not by)
    return before.turn == by and is_gone and name == man["piece"]


def _material_change(change: Json, boards: Boards, winner: chess.Color, start: int = 0) -> Iterator[str]:
    gained = lead(boards[-1], winner) - lead(boards[start], winner)
    if gained != change["points"]:
        yield f"the line wins {gained} points, and not {change['points']}"
    named = sum(POINTS[man["piece"]] for man in change["taken"]) - sum(POINTS[man["piece"]] for man in change["given"])
    named += sum(POINTS[man["piece"]] - POINTS["pawn"] for man in change["promoted"])
    if named != gained and gained > 0:
        yield f"the named men add up to {named} points, and not to {gained}"
    for men, by in ((change["taken"], winner), (change["given"], not winner)):
        yield from (
            f"no {man['piece']} is taken on {man['square']}" for man in men if not _is_captured(boards, man, by)
        )
    if not all(boards[man["ply"] + 1].peek().promotion for man in change["promoted"]):
        yield "no pawn promotes there"


def _pending(board: chess.Board, side: chess.Color) -> int:
    """What the captures that are still to come would bring this side."""
    return captures_win(board) if board.turn == side else -captures_win(board)


def _gain(claim: Json, boards: Boards) -> Iterator[str]:
    winner, end = SIDES[claim["winner"]], boards[-1]
    yield from _material_change(claim, boards, winner, claim["start"])
    if claim["points"] <= 0:
        yield "nothing is won"
    if not end.is_game_over() and (end.is_check() or _pending(end, winner) not in (0, 1)):
        yield "the line stops before its exchanges are over"
    if claim["tactic"] and not is_on_the_board(boards, claim["tactic"]):
        yield f"there is no such {claim['tactic']['pattern']}"
    if other := claim["other"]:
        other_boards = replayed(boards[0], other["line"])
        yield from _material_change(other, other_boards, winner)
        if other["points"] + _pending(other_boards[-1], winner) >= claim["points"]:
            yield "the other line comes to as much"


def _hung_piece(_claim: Json, boards: Boards) -> Iterator[str]:
    square, winner = boards[2].peek().to_square, boards[1].turn
    piece = points_at(boards[1], square)
    won = lead(boards[2], winner) - lead(boards[0], winner) - captures_win(boards[2], chess.BB_SQUARES[square])
    if piece < POINTS["knight"] or won < piece - POINTS["knight" if piece == POINTS["queen"] else "pawn"]:
        yield "the reply wins no piece for far less"


def _can_mate(board: chess.Board, moves: int) -> bool:
    return any(_is_mated(replayed(board, [move.uci()])[-1], moves - 1) for move in board.legal_moves)


def _is_mated(board: chess.Board, moves: int) -> bool:
    """Now, or whatever it plays within so many moves."""
    if moves == 0 or not any(board.legal_moves):
        return board.is_checkmate()
    return all(_can_mate(replayed(board, [move.uci()])[-1], moves) for move in board.legal_moves)


def _mate(claim: Json, boards: Boards) -> Iterator[str]:
    winner, moves = SIDES[claim["winner"]], claim["moves"]
    first = 0 if boards[0].turn == winner else 1
    plies = len(boards) - 1 - first
    if plies > 1 and not (boards[-1].is_checkmate() and plies == 2 * moves - 1):
        yield f"the line is no mate in {moves}"
    if moves <= PROVED_MATE and not _is_mated(boards[first + 1].copy(stack=False), moves - 1):
        yield f"there is a defence to mate in {moves}"
    if moves > 1 and _can_mate(boards[first].copy(stack=False), 1):
        yield "there is a mate in one"


def _draw(claim: Json, boards: Boards) -> Iterator[str]:
    end, side = boards[-1], SIDES[claim["side"]]
    checks = [board.is_check() for board in boards[1:] if board.turn != side]
    piece_points = sum(points_at(end, square) for square in chess.SquareSet(end.occupied & ~end.pawns & ~end.kings))
    holds = {
        "stalemate": end.is_stalemate(),
        "insufficient_material": end.is_insufficient_material(),
        "fifty_moves": end.is_fifty_moves(),
        "repetition": end.is_repetition(3),
        "perpetual_check": end.is_repetition(2) and all(checks),
        "drawn_ending": piece_points <= MOST_ENDING_POINTS + POINTS["queen"],  # The line may promote.
    }
    if not holds[claim["way"]]:
        yield f"the line shows no {claim['way']}"


def _pressure(claim: Json, boards: Boards) -> Iterator[str]:
    if not is_on_the_board(boards, claim["tactic"]):
        yield f"there is no such {claim['tactic']['pattern']}"


def _simplification(claim: Json, boards: Boards) -> Iterator[str]:
    def is_reached(board: chess.Board) -> bool:
        pieces = [{name_at(board, square) for square in chess.SquareSet(men)} for men in board.occupied_co]
        if claim["ending"] is None:
            return not board.queens
        return all(own - {"king", "pawn"} == {claim["ending"]} - {"pawn"} for own in pieces)

    if is_reached(boards[0]) or not is_reached(boards[-1]):
        yield "the line makes no such trade"
    if lead(boards[-1], chess.WHITE) != lead(boards[0], chess.WHITE):
        yield "the trade is not even"
    if any(map(is_reached, replayed(boards[0], claim["other"]))):
        yield "the other line makes that trade too"


def _lost_castling(claim: Json, boards: Boards) -> Iterator[str]:
    side, before, after = SIDES[claim["side"]], boards[-2], boards[-1]
    if not before.has_castling_rights(side) or after.has_castling_rights(side) or before.is_castling(after.peek()):
        yield "the move does not cost the right to castle"
    if claim["check"] and not replayed(after, [claim["check"]])[-1].is_check():
        yield "the reply is no check"


def _concept(claim: Json, boards: Boards) -> Iterator[str]:
    yield from concept_contradictions(boards[-1], claim)


def _rescue(claim: Json, boards: Boards) -> Iterator[str]:
    square, move = chess.parse_square(claim["square"]), boards[1].peek()
    if boards[0].color_at(square) != boards[0].turn or not hangs(boards[0], square):
        yield "that man was not hanging"
    if hangs(boards[1], move.to_square if move.from_square == square else square):
        yield "that man still hangs"


def _parry(claim: Json, boards: Boards) -> Iterator[str]:
    if not replayed(passed(boards[0]), [claim["threat"]])[-1].is_checkmate():
        yield "that was no threat of mate"
    if _can_mate(boards[1], 1):
        yield "there is still a mate in one"


def _trade(claim: Json, boards: Boards) -> Iterator[str]:
    if not all(board.is_capture(after.peek()) for board, after in pairwise(boards)):
        yield "a move captures nothing"
    if claim["line"][1:] and lead(boards[-1], chess.WHITE) != lead(boards[0], chess.WHITE):
        yield "the trade is not even"


def _sacrifice(claim: Json, boards: Boards) -> Iterator[str]:
    mover, offer, taking = boards[0].turn, boards[1].peek(), boards[2].peek()
    if name_at(boards[0], offer.from_square) != claim["piece"] or taking.to_square != offer.to_square:
        yield f"no {claim['piece']} is offered"
    if lead(boards[2], mover) + captures_win(boards[2]) >= lead(boards[0], mover):
        yield "the material comes back at once"


def _only_move(_claim: Json, boards: Boards) -> Iterator[str]:
    if boards[0].legal_moves.count() == 1:
        yield "there is no other move"


CHECKS: dict[str, Callable[[Json, Boards], Iterator[str]]] = {
    "gain": _gain,
    "hung_piece": _hung_piece,
    "mate": _mate,
    "draw": _draw,
    "pressure": _pressure,
    "simplification": _simplification,
    "lost_castling": _lost_castling,
    "concept": _concept,
    "rescue": _rescue,
    "parry": _parry,
    "trade": _trade,
    "sacrifice": _sacrifice,
    "only_move": _only_move,
}


def contradictions(claim: Json, board: chess.Board | None = None) -> list[str]:
    """`board` is the claim's own, with the game's earlier moves. A repetition can be checked only with those."""
    board = board or chess.Board(claim["fen"])
    if board.fen() != claim["fen"]:
        return ["the claim is about another position"]
    try:
        return list(CHECKS[claim["type"]](claim, replayed(board, claim["line"])))
    except ValueError as error:
        return [f"a line is illegal: {error}"]

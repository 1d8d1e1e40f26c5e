"""Claims in words. A phrase says nothing that its claim does not hold."""

from collections import Counter

import chess

from chess_core.facts.attacks import exchange_after, exchange_on, with_turn, worth
from chess_core.facts.lines import PlayedLine
from chess_core.facts.material import points
from coach.review.reasons.claims import (
    Claim,
    ConceptClaim,
    Draw,
    Gain,
    HungPiece,
    LostCastling,
    Man,
    Mate,
    MaterialChange,
    OnlyMove,
    Pace,
    Parry,
    Pattern,
    Pressure,
    Reason,
    Rescue,
    Sacrifice,
    Simplification,
    StoredWords,
    Tactic,
    Trade,
    WayToDraw,
)
from coach.review.reasons.gains import is_hung_piece, is_retaken
from coach.review.reasons.results import first_ply_of
from coach.review.reasons.tactics import mate_in_one
from coach.wording import side_name
from eval.explain.wording import count_word, listed

LONGEST_COUNTED_MATE = 5  # A short search may overlook a quicker way to a longer mate.
LONGEST_SPELT_MATE = 3
# `{0}` and `{1}` are the tactic's targets.
TACTICS = {
    Pattern.FORK: "forks {0} and {1}",
    Pattern.PIN: "pins {0} to {1}",
    Pattern.ATTACK_ON_PINNED: "attacks {0} while it is pinned to {1}",
    Pattern.PINNED_DEFENDER: "uses the pin of {0} to {1}",
    Pattern.SKEWER: "skewers {0} and {1}",
    Pattern.DISCOVERED_ATTACK: "uncovers an attack on {0}",
    Pattern.TRAP: "traps {0}",
    Pattern.REMOVED_DEFENDER: "removes a defender of {1}",
    Pattern.DEFLECTION: "draws {0} away from the defence of {1}",
    Pattern.ATTACK: "attacks {0}",
    Pattern.PASSED_PAWN: "advances a passed pawn",
    Pattern.PAWN_BREAK: "challenges {0}",
    Pattern.CHECK: "gives check",
    Pattern.KING_HUNT: "checks the king again",
    Pattern.SACRIFICE: "offers {0}",
}
DRAWS = {
    WayToDraw.STALEMATE: "stalemate",
    WayToDraw.INSUFFICIENT_MATERIAL: "a draw, with too little material left to mate",
    WayToDraw.FIFTY_MOVES: "a draw by the fifty-move rule",
    WayToDraw.REPETITION: "a draw by repetition",
    WayToDraw.PERPETUAL_CHECK: "perpetual check",
    WayToDraw.DRAWN_ENDING: "a draw",
}


def _the_man(board: chess.Board, square: chess.Square) -> str:
    """As in "the knight on e4", or "the king"."""
    kind = board.piece_type_at(square) or chess.PAWN
    return "the king" if kind == chess.KING else f"the {chess.piece_name(kind)} on {chess.square_name(square)}"


def _the_captured(man: Man) -> str:
    return f"the {chess.piece_name(man.piece)} on {chess.square_name(man.square)}"


def _tactic(line: PlayedLine, tactic: Tactic) -> str:
    """It completes "This move ..."."""
    board = line.boards[tactic.ply + 1]
    if tactic.pattern == Pattern.MATE_THREAT:
        mate = mate_in_one(board, not board.turn)
        passed = PlayedLine(board, [chess.Move.null()]).boards[-1]
        return f"threatens {passed.san(mate)}" if mate else "threatens mate"
    if tactic.pattern == Pattern.PROMOTION_THREAT:
        promotion = chess.Move(tactic.attacker, tactic.targets[0], chess.QUEEN)
        return f"threatens {with_turn(board, not board.turn).san(promotion)}"
    if tactic.pattern == Pattern.DISCOVERED_ATTACK and tactic.targets == [board.king(board.turn)]:
        return "gives double check" if len(board.checkers()) > 1 else "gives a discovered check"
    return TACTICS[tactic.pattern].format(*(_the_man(board, target) for target in tactic.targets))


def _pressure(line: PlayedLine, tactic: Tactic) -> str:
    """As `_tactic`, with what the move takes, since no count of material tells of it."""
    capture = line.captures.get(tactic.ply)
    deeds = [f"takes {_the_man(line.boards[tactic.ply], capture.square)}"] if capture else []
    if tactic.pattern == Pattern.DEFENDED_CAPTURE:
        return f"{deeds[0]} although it is defended"
    deeds += [] if tactic.pattern == Pattern.CAPTURE else [_tactic(line, tactic)]
    return " and ".join(deeds)


def _counted(name: str, count: int) -> str:
    if count > 1:
        return f"{count_word(count)} {name}s"
    return "the queen" if name == "queen" else f"a {name}"


def _men(men: list[Man]) -> str:
    """As in "the queen and two pawns"."""
    counts = Counter(chess.piece_name(man.piece) for man in men)
    return listed(_counted(name, count) for name, count in counts.items())


def _are_pawns(men: list[Man]) -> bool:
    return all(man.piece == chess.PAWN for man in men)


def _balance(change: MaterialChange) -> str:
    """What is won and what for, as in "a knight for a pawn" or "the exchange and a pawn"."""
    taken, given = change.taken, change.given
    prizes = []
    is_rook_first = bool(taken) and taken[0].piece == chess.ROOK
    is_minor_first = bool(given) and points(given[0].piece) == points(chess.KNIGHT)
    if is_rook_first and is_minor_first and _are_pawns(taken[1:] + given[1:]):
        prizes, taken, given = ["the exchange"], taken[1:], given[1:]
    prizes += [_men(taken)] if taken else []
    return " and ".join(prizes) + (f" for {_men(given)}" if given else "")


def _prize(line: PlayedLine, gain: Gain) -> str:
    """A single pawn is named by where it stands after the first move, if it is taken there and is the first to fall."""
    (pawn, *others) = gain.taken
    if pawn.piece == chess.PAWN and not others and not gain.given:
        has_stayed = line.traced_back(pawn.square, pawn.ply, min(pawn.ply, 1)) == pawn.square
        earlier = (line.captures.get(ply) for ply in range(pawn.ply % 2, pawn.ply, 2))
        is_first = not any(man and man.kind == chess.PAWN and not is_retaken(line, man.ply) for man in earlier)
        is_free = exchange_after(line.boards[pawn.ply], line.moves[pawn.ply]) > 0  # Or another may go in its place.
        return f"the {chess.square_name(pawn.square)} pawn" if has_stayed and is_first and is_free else "a pawn"
    return _balance(gain)


def _pawn_name(line: PlayedLine, man: Man, at_ply: int) -> str:
    """By the file that it starts the line on."""
    return f"the {chess.FILE_NAMES[chess.square_file(line.traced_back(man.square, at_ply, 0))]}-pawn"


def _promotion(line: PlayedLine, gain: Gain) -> str:
    """It completes "This line ..."."""
    pawn = gain.promoted[0]
    verb = "queens" if pawn.piece == chess.QUEEN else "promotes"
    return f"{verb} {_pawn_name(line, pawn, pawn.ply + 1)}"


def _stopped_pawn(line: PlayedLine, gain: Gain) -> Man | None:
    """The pawn for which the only prize is given, as it has promoted or is about to."""
    if len(gain.taken) != 1 or len(gain.given) != 1 or gain.taken[0].piece == chess.PAWN:
        return None
    piece, pawn = gain.taken[0], gain.given[0]
    rank = chess.square_rank(pawn.square if gain.winner == chess.WHITE else chess.square_mirror(pawn.square))
    is_given_for_it = piece.ply == pawn.ply + 1 and piece.square == pawn.square
    return pawn if pawn.piece == chess.PAWN and rank >= chess.square_rank(chess.A7) and is_given_for_it else None


def _moves(line: PlayedLine, gain: Gain, first: int) -> str:
    """The moves that show a gain, with its tactic."""
    moves = line.san(first, gain.shown - 1)
    if gain.tactic is None:
        return moves
    if gain.tactic.ply == gain.shown - 1:
        return f"{moves}, which {_tactic(line, gain.tactic)}"
    key_move = line.san(gain.tactic.ply, gain.tactic.ply)
    return f"{moves}, where {key_move} {_tactic(line, gain.tactic)}"


def _has_trades(line: PlayedLine, gain: Gain) -> bool:
    """The moves that are shown take men that the count leaves out, as they are traded evenly."""
    counted = {man.ply for man in gain.taken + gain.given}
    return any(gain.start <= ply < gain.shown and ply not in counted for ply in line.captures)


def _count(line: PlayedLine, gain: Gain, first: int, preposition: str) -> str:
    """The men, and the moves on which a reader can count them."""
    prize, has_trades = _prize(line, gain), _has_trades(line, gain)
    moves = _moves(line, gain, 0 if has_trades and 0 in line.captures and not gain.start else first)
    if gain.pace == Pace.SLOW:
        return f"{prize}{' on balance' if has_trades else ''}, as in {moves}"
    if has_trades:
        return f"{prize} on balance: {moves}"
    comma = "," if first and gain.given and prize != "the exchange" else ""
    return f"{prize}{comma} {preposition} {moves}"


def _is_plainly_hung(line: PlayedLine, gain: Gain) -> bool:
    """One piece goes for pawns at most. If it is guarded well enough, the count is right but "hangs" is not."""
    if not is_hung_piece(gain) or len(gain.taken) > 1 or gain.tactic or not _are_pawns(gain.given):
        return False
    won = exchange_after(line.boards[1], line.moves[1])
    is_taken_by_pawn = line.boards[1].piece_type_at(line.moves[1].from_square) == chess.PAWN
    return won >= points(gain.taken[0].piece) or (won > 0 and is_taken_by_pawn)


def _hangs(line: PlayedLine) -> str:
    """Of the piece that the line's second move takes."""
    square = line.moves[1].to_square
    piece = _the_man(line.boards[1], square)
    return f"hangs {piece}" if line.moves[0].to_square == square else f"leaves {piece} hanging"


def _is_taken_by_cheaper_man(line: PlayedLine) -> bool:
    """The piece that the second move takes is guarded, so "hanging" would mislead."""
    board, reply = line.boards[1], line.moves[1]
    is_guarded = exchange_on(line.boards[2], reply.to_square) > 0
    return is_guarded and worth(board, reply.from_square) < worth(board, reply.to_square)


def _loss(line: PlayedLine, gain: Gain) -> str:
    is_example = gain.pace == Pace.SLOW
    if gain.promoted:
        pawn = gain.promoted[0]
        verb = "queen" if pawn.piece == chess.QUEEN else "promote"
        promotion = f"{side_name(gain.winner)} {verb} {_pawn_name(line, pawn, pawn.ply + 1)}"
        moves = _moves(line, gain, 1)
        return f"may let {promotion}, as in {moves}" if is_example else f"lets {promotion}: {moves}"
    prize = gain.taken[0]
    if pawn_stopped := _stopped_pawn(line, gain):
        price = f"{_men([prize])} for {_pawn_name(line, pawn_stopped, pawn_stopped.ply)}"
        moves = line.san(1, gain.shown - 1)
        return f"can cost {price}, as in {moves}" if is_example else f"costs {price}: {moves}"
    if _is_plainly_hung(line, gain):
        paid = [pawn for pawn in gain.given if pawn.ply == 0 or (pawn.ply, pawn.square) == (2, prize.square)]
        if not paid or paid != gain.given:
            return f"{_hangs(line)}: {line.boards[1].san(line.moves[1])}"
        moves = line.san(1, 2) if paid[-1].ply > 0 else line.boards[1].san(line.moves[1])
        return f"{_hangs(line)}, and gets only {_men(paid)} for it: {moves}"
    taking = f"takes {_the_man(line.boards[0], line.captures[0].square)}, but " if gain.start else ""
    return f"{taking}{'can lose' if is_example else 'loses'} {_count(line, gain, 1, 'to')}"


def _miss(line: PlayedLine, gain: Gain) -> str:
    moves = _moves(line, gain, 0)
    if gain.promoted:
        return f"misses a line that {_promotion(line, gain)}: {moves}"
    if gain.is_recapture and len(gain.taken) == 1 and not gain.given:
        return f"fails to take back {_the_captured(gain.taken[0])} with {moves}"
    if gain.is_recapture:  # The man only pays for the one just lost, so it is not "won".
        return f"fails to take back and get {_count(line, gain, 0, 'with')}"
    return f"misses {'a chance to win' if gain.pace == Pace.SLOW else 'winning'} {_count(line, gain, 0, 'with')}"


def _mate(line: PlayedLine, mate: Mate, longest: int = LONGEST_COUNTED_MATE) -> str:
    """As in "mate in two: 12. Qh7+ Kf8 13. Qh8#"."""
    first = first_ply_of(line, mate.winner)
    name, start = mate_name(mate, longest), line.boards[first].san(line.moves[first])
    if mate.moves == 1:
        return f"{name}: {start}"
    if mate.moves <= LONGEST_SPELT_MATE and line.boards[-1].is_checkmate():
        return f"{name}: {line.san(first, len(line.moves))}"
    return f"{name}, starting with {start}"


def mate_name(mate: Mate, longest: int = LONGEST_COUNTED_MATE) -> str:
    return f"mate in {count_word(mate.moves)}" if mate.moves <= longest else "a forced mate"


def _draw(line: PlayedLine, draw: Draw, missed: bool) -> str:
    first = 0 if missed else 1
    if len(line.moves) == 1 and not missed:
        return "is stalemate" if draw.way == WayToDraw.STALEMATE else f"makes it {DRAWS[draw.way]}"
    moves = line.san(first, len(line.moves))
    if draw.way == WayToDraw.DRAWN_ENDING:
        return f"turns a draw into a loss, where {moves} holds" if missed else f"turns a win into a draw, after {moves}"
    return f"{'misses' if missed else 'allows'} {DRAWS[draw.way]}: {moves}"


def _simplification(line: PlayedLine, claim: Simplification, missed: bool) -> str:
    ending = claim.ending and chess.piece_name(claim.ending)
    name = f"a trade into a {ending} ending" if ending else "a trade of queens"
    verb = "misses" if missed else "goes in for" if 0 in line.captures else "allows"
    first = 1 if verb == "allows" else 0
    return f"{verb} {name}: {line.san(first, len(line.moves))}"


def _lost_castling(line: PlayedLine, claim: LostCastling, missed: bool) -> str:
    if len(line.moves) == 1:
        check = claim.check and line.boards[1].san(claim.check)
        exposure = f", and exposes {side_name(claim.side)}'s king to {check}" if check else ""
        return f"gives up the right to castle{exposure}"
    moves = line.san(0 if missed else 1, len(line.moves))
    return f"{'misses' if missed else 'allows'} {moves}, when {side_name(claim.side)} can no longer castle"


def _concept(line: PlayedLine, claim: ConceptClaim, missed: bool) -> str:
    if len(line.moves) == 1 and not missed:
        return f"has the drawback that {claim.name}"
    moves = line.san(0 if missed else 1, len(line.moves))
    return f"{'misses' if missed else 'allows'} {moves}, when {claim.name}"


def why(board: chess.Board, reason: Reason) -> str:
    """It completes "This move ...". `board` is before the move."""
    claim, missed = reason.claim, reason.missed
    line, verb = PlayedLine(board, claim.line), "misses" if missed else "allows"
    match claim:
        case Gain() if missed:
            return _miss(line, claim)
        case Gain():
            return _loss(line, claim)
        case HungPiece() if _is_taken_by_cheaper_man(line):
            piece, reply = _the_man(line.boards[1], line.moves[1].to_square), line.boards[1].san(line.moves[1])
            return f"leaves {piece} to be taken by a cheaper man: {reply}"
        case HungPiece():
            return f"{_hangs(line)}: {line.boards[1].san(line.moves[1])}"
        case Mate():
            return f"{verb} {_mate(line, claim, LONGEST_SPELT_MATE)}"
        case Draw():
            return _draw(line, claim, missed)
        case Pressure(tactic=tactic) if tactic.pattern == Pattern.CHECK and tactic.ply not in line.captures:
            return f"{verb} the check {line.san(tactic.ply, tactic.ply)}"
        case Pressure(tactic=tactic) if tactic.pattern == Pattern.CAPTURE and tactic.ply > 1:  # One defence of many.
            return f"{verb} play such as {line.san(0 if missed else 1, tactic.ply)}, which {_pressure(line, tactic)}"
        case Pressure(tactic=tactic):
            return f"{verb} {line.san(0 if missed else 1, tactic.ply)}, which {_pressure(line, tactic)}"
        case Simplification():
            return _simplification(line, claim, missed)
        case Trade():
            return f"{'misses' if missed else 'goes in for'} the trade {line.san(0, 1)}"
        case LostCastling():
            return _lost_castling(line, claim, missed)
        case ConceptClaim():
            return _concept(line, claim, missed)
        case StoredWords():
            return claim.text


def _win(line: PlayedLine, gain: Gain) -> str:
    if gain.promoted:
        return _promotion(line, gain) + (f": {line.san(0, gain.shown - 1)}" if gain.shown > 1 else "")
    is_single = len(gain.taken) == 1 and not gain.given and gain.pace == Pace.AT_ONCE
    if is_single and gain.is_recapture:
        return f"takes back {_the_captured(gain.taken[0])}"
    verb = "takes back and gets" if gain.is_recapture else "wins"
    won = f"{verb} {_the_captured(gain.taken[0]) if is_single else _prize(line, gain)}"
    if gain.shown > 1:
        return f"{won}: {_moves(line, gain, 0)}"
    return f"{won}: it {_tactic(line, gain.tactic)}" if gain.tactic else won


def _trade(line: PlayedLine) -> str:
    taken = line.captures[0]
    kind, own_kind = line.boards[0].piece_type_at(taken.square), line.boards[0].piece_type_at(line.moves[0].from_square)
    if len(line.moves) == 1:
        return f"takes {_the_man(line.boards[0], taken.square)}"
    if kind == own_kind:
        return f"trades {chess.piece_name(taken.kind)}s on {chess.square_name(line.moves[0].to_square)}"
    return f"trades a {chess.piece_name(own_kind or chess.PAWN)} for {_the_man(line.boards[0], taken.square)}"


def point_of(board: chess.Board, claim: Claim) -> str:
    """It completes "This move ...", of the first move of the claim's line."""
    line = PlayedLine(board, claim.line)
    match claim:
        case Mate(moves=1):
            return "is checkmate"
        case Mate() if claim.moves <= LONGEST_SPELT_MATE and line.boards[-1].is_checkmate():
            return f"forces {_mate(line, claim)}"
        case Mate():
            return f"forces {mate_name(claim).removeprefix('a forced ')}"
        case Gain():
            return _win(line, claim)
        case Draw() if len(line.moves) == 1:
            return _draw(line, claim, missed=False)
        case Draw():
            return f"leads to {DRAWS[claim.way]}: {line.san(0, len(line.moves))}"
        case Pressure():
            return _pressure(line, claim.tactic)
        case Parry():
            return f"stops the threat of {PlayedLine(board, [chess.Move.null()]).boards[-1].san(claim.threat)}"
        case Rescue() if claim.square == line.moves[0].from_square:
            return f"saves the {chess.piece_name(board.piece_type_at(claim.square) or chess.PAWN)}, which was attacked"
        case Rescue():
            return f"meets the threat to {_the_man(board, claim.square)}"
        case Trade():
            return _trade(line)
        case Sacrifice():
            takes_piece = 0 in line.captures and line.captures[0].kind != chess.PAWN
            price = f" for {_the_man(board, line.captures[0].square)}" if takes_piece else ""
            return f"is a sound sacrifice of the {chess.piece_name(claim.piece)}{price}"
        case OnlyMove():
            return f"is clearly the best {'way to keep the advantage' if claim.keeps_advantage else 'move'}"
        case StoredWords():
            return f"is {claim.text}"
    raise TypeError(f"{claim.type} is not the point of a move")


def threat_of(board: chess.Board, claim: Mate | Gain) -> str:
    """It completes "White threatens ...". The side that threatens is to move on the board."""
    line = PlayedLine(board, claim.line)
    if isinstance(claim, Mate):
        return _mate(line, claim)
    moves = _moves(line, claim, 0)
    if claim.promoted:
        return f"to {_promotion(line, claim).replace('s ', ' ', 1)} with {moves}"
    return f"to win {_prize(line, claim)} with {moves}"

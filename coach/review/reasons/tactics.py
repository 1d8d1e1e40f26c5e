"""The tactic by which a line wins a man, or that a single move sets up."""

from collections.abc import Iterator
from dataclasses import replace

import chess

from chess_core.facts.attacks import (
    after,
    attackers_of,
    attacks_of,
    captures_on,
    exchange_after,
    exchange_on,
    is_hanging,
    threat_to,
    with_turn,
    worth,
)
from chess_core.facts.exchanges import most_at_stake
from chess_core.facts.lines import Capture, PlayedLine
from chess_core.facts.material import points
from chess_core.facts.pawns import is_passed
from chess_core.facts.tactics import (
    Pin,
    discovered_attacks,
    fork_by,
    is_pinned,
    is_trapped,
    pins_against,
    skewers_against,
    threatens,
)
from coach.review.reasons.claims import Pattern, Tactic


def mate_in_one(board: chess.Board, side: chess.Color) -> chess.Move | None:
    """That this side has, or would have if it were to move. There is no threat to speak of during a check."""
    if board.turn != side and board.is_check():
        return None
    board = with_turn(board, side)
    return next(
        (move for move in board.legal_moves if board.gives_check(move) and after(board, move).is_checkmate()), None
    )


def mate_threat(line: PlayedLine, ply: int) -> Tactic | None:
    mate = mate_in_one(line.boards[ply + 1], line.boards[ply].turn)
    return Tactic(Pattern.MATE_THREAT, ply, mate.from_square, [mate.to_square]) if mate else None


def _can_be_traded_off(board: chess.Board, attacker: chess.Square, target: chess.Square) -> bool:
    """The target attacks its attacker, and is worth no more."""
    return attacker in board.attacks(target) and worth(board, target) <= worth(board, attacker)


def _binds(board: chess.Board, pin: Pin) -> bool:
    """The pin takes a move from the man, which cannot trade itself for the pinner."""
    off_the_line = chess.BB_ALL & ~chess.ray(pin.attacker, pin.behind)
    could_flee = any(board.generate_pseudo_legal_moves(chess.BB_SQUARES[pin.pinned], off_the_line))
    return could_flee and not _can_be_traded_off(board, pin.attacker, pin.pinned)


class _Setup:
    """One of the winner's moves before a capture, seen as what may have set the capture up."""

    def __init__(self, line: PlayedLine, ply: int, prize: Capture) -> None:
        self.line, self.ply, self.prize = line, ply, prize
        self.before, self.board, self.move = line.boards[ply], line.boards[ply + 1], line.moves[ply]
        self.mover = self.move.to_square
        self.victim = line.traced_back(prize.square, prize.ply, ply + 1)
        self.taker = line.traced_back(line.moves[prize.ply].from_square, prize.ply, ply + 1)
        self.is_next = prize.ply == ply + 2
        self.has_stayed = self.victim == prize.square

    def _tactic(self, pattern: Pattern, attacker: chess.Square, *targets: chess.Square) -> Tactic:
        return Tactic(pattern, self.ply, attacker, list(targets))

    def _is_won_by(self, attacker: chess.Square) -> bool:
        """The attacker takes the victim where it stands, or the victim has to give itself for the attacker."""
        takes_it = self.has_stayed and self.taker == attacker == self.line.moves[self.prize.ply].from_square
        return takes_it or (self.is_next and self.prize.square == attacker)

    def discovery(self) -> Iterator[Tactic]:
        for attack in discovered_attacks(self.before, self.move):
            wins_target = attack.target == self.victim and self._is_won_by(attack.attacker)
            is_threat = threatens(self.board, attack.attacker, attack.target)
            frees_mover = is_threat and self.is_next and self._is_won_by(self.mover)
            if wins_target or frees_mover:
                yield self._tactic(Pattern.DISCOVERED_ATTACK, attack.attacker, attack.target)

    def skewer(self) -> Iterator[Tactic]:
        for skewer in skewers_against(self.board, self.board.turn):
            if skewer.attacker == self.mover == self.taker and skewer.behind == self.victim and self.has_stayed:
                yield self._tactic(Pattern.SKEWER, self.mover, skewer.front, skewer.behind)

    def fork(self) -> Iterator[Tactic]:
        fork = fork_by(self.board, self.mover)
        if fork and any(_can_be_traded_off(self.board, self.mover, target) for target in fork.targets):
            return
        if fork and self.victim in fork.targets and self._is_won_by(self.mover):
            dearest_other = next(target for target in fork.targets if target != self.victim)
            targets = [target for target in fork.targets if target in (self.victim, dearest_other)]
            yield self._tactic(Pattern.FORK, self.mover, *targets)

    def pin(self) -> Iterator[Tactic]:
        for pin in pins_against(self.board, self.board.turn):
            if pin.pinned != self.victim or not _binds(self.board, pin):
                continue
            if pin.attacker == self.mover and (self.has_stayed or self._is_won_by(self.mover)):
                yield self._tactic(Pattern.PIN, pin.attacker, pin.pinned, pin.behind)
            elif self.has_stayed and self.victim in self.board.attacks(self.mover):
                yield self._tactic(Pattern.ATTACK_ON_PINNED, self.mover, pin.pinned, pin.behind)

    def trap(self) -> Iterator[Tactic]:
        is_new = not is_trapped(self.before, self.victim)
        if is_new and is_trapped(self.board, self.victim) and not is_pinned(self.board, self.victim):
            attackers = attackers_of(self.board, self.before.turn, self.victim)
            yield self._tactic(Pattern.TRAP, min(attackers, key=lambda man: worth(self.board, man)), self.victim)

    def lost_defender(self) -> Iterator[Tactic]:
        """The victim was attacked already, and safe only through a man that is now taken or drawn away."""
        if not (self.is_next and self.has_stayed and self.before.is_attacked_by(self.before.turn, self.victim)):
            return
        if is_hanging(self.before, self.victim) or self.taker == self.mover:
            return
        defenders = attackers_of(self.before, self.board.turn, self.victim)
        reply = self.line.moves[self.ply + 1]
        guards = self.victim in self.board.attacks(reply.from_square)
        still_guards = self.victim in self.line.boards[self.prize.ply].attacks(reply.to_square)
        is_drawn = self.board.is_check() or (reply.to_square == self.mover and self.ply in self.line.captures)
        if self.mover in defenders:
            yield self._tactic(Pattern.REMOVED_DEFENDER, self.mover, self.mover, self.victim)
        elif reply.from_square in defenders and is_drawn and guards and not still_guards:
            yield self._tactic(Pattern.DEFLECTION, self.mover, reply.from_square, self.victim)

    def tactics(self) -> Iterator[Tactic]:
        for find in (self.discovery, self.skewer, self.fork, self.pin, self.lost_defender, self.trap):
            yield from find()


def _of_the_capture(line: PlayedLine, prize: Capture) -> Iterator[Tactic]:
    """What makes it safe to take a man that seems to be defended."""
    before, board, move = line.boards[prize.ply], line.boards[prize.ply + 1], line.moves[prize.ply]
    defenders = board.attackers(board.turn, move.to_square)
    if not defenders or prize.ply + 1 in line.captures or worth(board, move.to_square) < points(prize.kind):
        return
    for attack in discovered_attacks(before, move):
        if threatens(board, attack.attacker, attack.target) and board.piece_type_at(attack.target) != chess.PAWN:
            yield Tactic(Pattern.DISCOVERED_ATTACK, prize.ply, attack.attacker, [attack.target])
    for pin in pins_against(board, board.turn):
        if defenders == chess.SquareSet([pin.pinned]) and pin.attacker != move.to_square:
            yield Tactic(Pattern.PINNED_DEFENDER, prize.ply, pin.attacker, [pin.pinned, pin.behind])


def tactic_that_wins(line: PlayedLine, first: int, prize: Capture) -> Tactic | None:
    """The soonest among the winner's moves from ply `first`. A man that hangs from the start needs none."""
    start, victim = line.boards[first], line.traced_back(prize.square, prize.ply, first)
    if prize.ply > first and exchange_on(start, victim) >= points(prize.kind) and victim == prize.square:
        return None
    setups = range(first, prize.ply, 2)
    for ply in setups:
        if tactic := next(_Setup(line, ply, prize).tactics(), None):
            return tactic
    threats = (mate_threat(line, ply) for ply in setups[-1:])
    return next(_of_the_capture(line, prize), None) or next(threats, None)


def _new_targets(line: PlayedLine, ply: int) -> list[chess.Square]:
    """The men that hang to the moved man, and did not hang before. The dearest comes first."""
    before, board, mover = line.boards[ply], line.boards[ply + 1], line.moves[ply].to_square
    attacked = board.attacks(mover) & board.occupied_co[board.turn]
    targets = [man for man in attacked if mover in attackers_of(board, before.turn, man)]
    targets = [man for man in targets if is_hanging(board, man) and not is_hanging(before, man)]
    return sorted(targets, key=lambda man: -threat_to(board, man))


def _is_new_prey(before: chess.Board, board: chess.Board, man: chess.Square) -> bool:
    """A piece that hangs only since the move."""
    return board.piece_type_at(man) != chess.PAWN and is_hanging(board, man) and not is_hanging(before, man)


def tactic_of_move(line: PlayedLine, ply: int) -> Tactic | None:
    """The most telling thing that one move sets up, if its man cannot simply be taken."""
    before, board, move = line.boards[ply], line.boards[ply + 1], line.moves[ply]
    mover = move.to_square
    if before.is_castling(move) or is_hanging(board, mover):
        return None
    if threat := mate_threat(line, ply):
        return threat
    targets = _new_targets(line, ply)
    fork = fork_by(board, mover)
    forked = [man for man in fork.targets if man in targets or man == board.king(board.turn)] if fork else []
    can_be_traded = any(_can_be_traded_off(board, mover, man) for man in forked)
    if len(forked) > 1 and not can_be_traded:
        return Tactic(Pattern.FORK, ply, mover, forked[:2])
    pinned_before = {pin.pinned for pin in pins_against(before, board.turn)}
    for pin in pins_against(board, board.turn):
        if pin.behind != board.king(board.turn) and not _binds(board, pin):
            continue
        is_piece = board.piece_type_at(pin.pinned) != chess.PAWN
        if pin.attacker == mover and is_piece and pin.pinned not in pinned_before:
            return Tactic(Pattern.PIN, ply, mover, [pin.pinned, pin.behind])
        if pin.attacker != mover and pin.pinned in targets:
            return Tactic(Pattern.ATTACK_ON_PINNED, ply, mover, [pin.pinned, pin.behind])
    for attack in discovered_attacks(before, move):
        if attack.target == board.king(board.turn) or _is_new_prey(before, board, attack.target):
            return Tactic(Pattern.DISCOVERED_ATTACK, ply, attack.attacker, [attack.target])
    return Tactic(Pattern.ATTACK, ply, mover, targets[:1]) if targets else None


def safe_check(line: PlayedLine, ply: int) -> Tactic | None:
    """A check that the line does not answer by a capture."""
    if len(line.moves) <= ply + 1 or not line.boards[ply + 1].is_check() or ply + 1 in line.captures:
        return None
    board = line.boards[ply + 1]
    return Tactic(Pattern.CHECK, ply, board.checkers().pop(), list(board.pieces(chess.KING, board.turn)))


def free_capture(line: PlayedLine, ply: int) -> Tactic | None:
    """It comes out ahead on its square, and does more than take back."""
    if ply not in line.captures:
        return None
    board, move = line.boards[ply], line.moves[ply]
    earlier = [man for man in line.captures.values() if man.ply < ply]
    lead = sum(points(man.kind) * (1 if line.boards[man.ply].turn == board.turn else -1) for man in earlier)
    if exchange_after(board, move) + min(lead, 0) <= 0:
        return None
    return Tactic(Pattern.CAPTURE, ply, move.to_square, [line.captures[ply].square])


def defended_capture(line: PlayedLine, ply: int) -> Tactic | None:
    """The taker is dearer than its prize, and can be taken back."""
    move = line.moves[ply] if ply in line.captures else None
    if move is None or ply - 1 in line.captures or exchange_after(line.boards[ply], move) >= 0:
        return None
    return Tactic(Pattern.DEFENDED_CAPTURE, ply, move.to_square, [line.captures[ply].square])


def promotion_threat(line: PlayedLine, ply: int) -> Tactic | None:
    """The pawn that moves is safe, and would next win more than a pawn by queening."""
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    if board.is_check() or is_hanging(board, square):
        return None
    passed = with_turn(board, not board.turn)
    for move in passed.generate_legal_moves(chess.BB_SQUARES[square]):
        if move.promotion == chess.QUEEN and exchange_after(passed, move) > points(chess.PAWN):
            return Tactic(Pattern.PROMOTION_THREAT, ply, square, [move.to_square])
    return None


def king_hunt(line: PlayedLine, ply: int) -> Tactic | None:
    """Two safe checks in a row, from this ply on."""
    second = safe_check(line, ply) and safe_check(line, ply + 2)
    return replace(second, pattern=Pattern.KING_HUNT) if second else None


def sacrifice(line: PlayedLine, ply: int) -> Tactic | None:
    """The move offers more than a pawn, and no capture would win it back."""
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    takings = captures_on(board, square)
    if not takings or exchange_after(line.boards[ply], line.moves[ply]) >= -points(chess.PAWN):
        return None
    taken = PlayedLine(line.boards[ply], [line.moves[ply], takings[0]])
    given = taken.gain_at(2, board.turn) - most_at_stake(taken.boards[-1])
    return Tactic(Pattern.SACRIFICE, ply, square, [square]) if given > points(chess.PAWN) else None


def passed_pawn_advance(line: PlayedLine, ply: int) -> Tactic | None:
    """A safe step of a passed pawn, in the enemy's half."""
    before, board, move = line.boards[ply], line.boards[ply + 1], line.moves[ply]
    square = move.to_square
    if board.piece_type_at(square) != chess.PAWN or ply in line.captures or is_hanging(board, square):
        return None
    is_far = (chess.square_rank(square) >= chess.square_rank(chess.A5)) == before.turn
    is_runner = is_far and is_passed(before, move.from_square)
    return Tactic(Pattern.PASSED_PAWN, ply, square, [square]) if is_runner else None


def pawn_break(line: PlayedLine, ply: int) -> Tactic | None:
    """A pawn steps up to an enemy pawn, so that each attacks the other."""
    board, square = line.boards[ply + 1], line.moves[ply].to_square
    if board.piece_type_at(square) != chess.PAWN or ply in line.captures:
        return None
    targets = list(attacks_of(board, square) & board.pieces(chess.PAWN, board.turn))
    return Tactic(Pattern.PAWN_BREAK, ply, square, targets[:1]) if targets else None


def telling_tactic(line: PlayedLine, ply: int) -> Tactic | None:
    """More than a plain attack."""
    tactic = tactic_of_move(line, ply)
    return tactic if tactic and tactic.pattern != Pattern.ATTACK else None

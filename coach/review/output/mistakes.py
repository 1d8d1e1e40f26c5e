"""The mistakes of a reviewed game that are worth asking again: each with its motif, its cost and its answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

import chess
import chess.pgn

from coach.review.judging.findings import Fault, Finding, with_boards
from coach.review.judging.verdicts import Verdict
from coach.review.lines.scores import for_side, moves_to_mate
from coach.review.output.wording import lesson
from coach.review.reasons.claims import Gain, Kind, Mate, Move, Pace, Pattern, Pressure, Reason
from coach.review.reasons.gains import is_hung_piece

LONGEST_ASKED_MATE = 3  # Moves. A longer one has too many ways.


class Motif(StrEnum):
    MATE = auto()
    HANGING_PIECE = auto()
    HANGING_PAWN = auto()
    FORK = auto()
    PIN = auto()
    SKEWER = auto()
    DISCOVERED_ATTACK = auto()
    TRAPPED_PIECE = auto()
    REMOVED_DEFENDER = auto()
    PROMOTION = auto()
    COMBINATION = auto()
    DRAW = auto()
    TRADE = auto()
    KING_SAFETY = auto()
    PASSED_PAWN = auto()
    POSITIONAL = auto()
    UNCLEAR = auto()


# For a mistake that allows the motif, and for one that misses it.
MOTIF_NAMES = {
    Motif.MATE: ("allowing mate", "missing mate"),
    Motif.HANGING_PIECE: ("hanging a piece", "not taking a hanging piece"),
    Motif.HANGING_PAWN: ("hanging a pawn", "not taking a hanging pawn"),
    Motif.FORK: ("allowing a fork", "missing a fork"),
    Motif.PIN: ("walking into a pin", "missing a pin"),
    Motif.SKEWER: ("allowing a skewer", "missing a skewer"),
    Motif.DISCOVERED_ATTACK: ("allowing a discovered attack", "missing a discovered attack"),
    Motif.TRAPPED_PIECE: ("letting a piece be trapped", "not trapping a piece"),
    Motif.REMOVED_DEFENDER: ("letting a defender be removed", "not removing a defender"),
    Motif.PROMOTION: ("letting a pawn promote", "missing a promotion"),
    Motif.COMBINATION: ("losing material to a combination", "missing a combination"),
    Motif.DRAW: ("allowing a draw", "missing a draw"),
    Motif.TRADE: ("making the wrong trade", "missing a good trade"),
    Motif.KING_SAFETY: ("exposing the king", "missing play against the king"),
    Motif.PASSED_PAWN: ("misjudging a passed pawn", "not using a passed pawn"),
    Motif.POSITIONAL: ("misplacing pieces or pawns", "missing a better plan"),
    Motif.UNCLEAR: ("mistakes with no plain reason", "mistakes with no plain reason"),
}
MOTIFS_OF_PATTERNS = {
    Pattern.FORK: Motif.FORK,
    Pattern.PIN: Motif.PIN,
    Pattern.ATTACK_ON_PINNED: Motif.PIN,
    Pattern.PINNED_DEFENDER: Motif.PIN,
    Pattern.SKEWER: Motif.SKEWER,
    Pattern.DISCOVERED_ATTACK: Motif.DISCOVERED_ATTACK,
    Pattern.TRAP: Motif.TRAPPED_PIECE,
    Pattern.REMOVED_DEFENDER: Motif.REMOVED_DEFENDER,
    Pattern.DEFLECTION: Motif.REMOVED_DEFENDER,
    Pattern.MATE_THREAT: Motif.KING_SAFETY,
    Pattern.KING_HUNT: Motif.KING_SAFETY,
    Pattern.SACRIFICE: Motif.COMBINATION,
}
MOTIFS_OF_KINDS = {
    Kind.ALLOWED_MATE: Motif.MATE,
    Kind.MISSED_MATE: Motif.MATE,
    Kind.HUNG_PIECE: Motif.HANGING_PIECE,
    Kind.ALLOWED_DRAW: Motif.DRAW,
    Kind.MISSED_DRAW: Motif.DRAW,
    Kind.EXCHANGE: Motif.TRADE,
    Kind.KING: Motif.KING_SAFETY,
    Kind.PASSED_PAWN: Motif.PASSED_PAWN,
    Kind.POSITIONAL: Motif.POSITIONAL,
}


@dataclass(frozen=True)
class Mistake:
    fen: str  # Before the move.
    ply: int  # In its game, from 0.
    played: Move
    answer: list[Move]  # It ends with the player's move that makes the point.
    good: list[Move]  # The first moves that do as well, with the answer's first.
    motif: Motif
    missed: bool  # The motif was the player's to use, and not the opponent's.
    verdict: Verdict
    cost: float  # The share of a point.
    ease: float  # The share of players of that rating who would find a good move.
    why: str


def name_motif(motif: Motif, missed: bool) -> str:
    allowed_name, missed_name = MOTIF_NAMES[motif]
    return missed_name if missed else allowed_name


def _motif(reason: Reason) -> Motif:
    claim = reason.claim
    if isinstance(claim, Gain | Pressure) and claim.tactic and claim.tactic.pattern in MOTIFS_OF_PATTERNS:
        return MOTIFS_OF_PATTERNS[claim.tactic.pattern]
    if not isinstance(claim, Gain):
        return MOTIFS_OF_KINDS.get(reason.kind, Motif.UNCLEAR)
    if claim.promoted:
        return Motif.PROMOTION
    is_plain = claim.pace == Pace.AT_ONCE and (claim.shown == claim.taken[0].ply + 1 or is_hung_piece(claim))
    if not is_plain:
        return Motif.COMBINATION
    return Motif.HANGING_PAWN if claim.taken[0].piece == chess.PAWN else Motif.HANGING_PIECE


def _answer(best: list[chess.Move], reason: Reason | None) -> list[chess.Move]:
    """A move that only avoids a loss is the whole answer. One that wins by force is followed to its prize."""
    claim = reason.claim if reason and reason.missed else None
    if isinstance(claim, Mate) and claim.moves <= LONGEST_ASKED_MATE:
        return claim.line
    if isinstance(claim, Gain) and claim.pace != Pace.SLOW:
        prize = (claim.promoted or claim.taken)[0]
        return claim.line[: prize.ply + 1]
    return best[:1]


def _mistake(board: chess.Board, finding: Finding, fault: Fault) -> Mistake:
    return Mistake(
        fen=board.fen(),
        ply=len(board.move_stack),
        played=fault.played[0],
        answer=_answer(finding.best, fault.reason),
        good=fault.good,
        motif=_motif(fault.reason) if fault.reason else Motif.UNCLEAR,
        missed=fault.reason is not None and fault.reason.missed,
        verdict=fault.verdict,
        cost=finding.loss or 0,
        ease=fault.difficulty.share if fault.difficulty else 0,
        why=lesson(board, finding, fault),
    )


def _is_worth_asking(finding: Finding, fault: Fault, mover: chess.Color) -> bool:
    """Not a plain inaccuracy, nor a position in which every move gets mated."""
    if moves_to_mate(for_side(not mover, finding.best_score or 0)) is not None:
        return False
    return fault.verdict != Verdict.INACCURACY or fault.is_gross


def mistakes_of(game: chess.pgn.Game, findings: Sequence[Finding]) -> list[Mistake]:
    """A move that a player goes on missing counts the first time."""
    mistakes, missed_moves = [], set[tuple[chess.Color, chess.Move]]()
    for board, _, finding in with_boards(game, findings):
        fault = finding.fault
        if not fault or not _is_worth_asking(finding, fault, board.turn):
            continue
        if (board.turn, finding.best[0]) not in missed_moves:
            missed_moves.add((board.turn, finding.best[0]))
            mistakes.append(_mistake(board, finding, fault))
    return mistakes


def position_of(mistake: Mistake) -> str:
    """Its FEN without the move counters."""
    return mistake.fen.rsplit(" ", 2)[0]


def distinct(mistakes: Iterable[Mistake]) -> list[Mistake]:
    """The first in each position."""
    by_position: dict[str, Mistake] = {}
    for mistake in mistakes:
        by_position.setdefault(position_of(mistake), mistake)
    return list(by_position.values())

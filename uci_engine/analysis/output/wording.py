"""A review's findings in words."""

from collections import Counter

import chess

from chess_core.points import points
from eval.explain.wording import listed, name_men
from uci_engine.analysis.judging.findings import Finding, OnlyMove, Praise, Sacrifice
from uci_engine.analysis.judging.summary import Summary
from uci_engine.analysis.judging.verdicts import Verdict
from uci_engine.analysis.lines.exchanges import Capture, PlayedLine
from uci_engine.analysis.lines.scores import moves_to_mate
from uci_engine.analysis.reasons.facts import (
    Device,
    Draw,
    Exchange,
    Kind,
    Mate,
    Material,
    Observation,
    Promotion,
    Reason,
    WayToDraw,
    Written,
)

NAMED_PLIES = 4
LOSING = 300
COUNT_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
VERDICTS = {
    Verdict.BLUNDER: "Blunder",
    Verdict.MISTAKE: "Mistake",
    Verdict.INACCURACY: "Inaccuracy",
    Verdict.MISSED_MATE: "Missed mate",
}
SYMBOLS = {Verdict.BLUNDER: "??", Verdict.MISTAKE: "?", Verdict.INACCURACY: "?!", Verdict.MISSED_MATE: ""}
KINDS = {
    Kind.ALLOWED_MATE: "allowing mate",
    Kind.MISSED_MATE: "missing mate",
    Kind.HUNG_PIECE: "hanging a piece",
    Kind.TACTIC: "losing material to a tactic",
    Kind.LOST_MATERIAL: "losing material",
    Kind.LOST_PAWN: "losing a pawn",
    Kind.MISSED_GAIN: "missing a win of material",
    Kind.ALLOWED_DRAW: "allowing a draw",
    Kind.MISSED_DRAW: "missing a draw",
    Kind.SLOW_MATERIAL: "material, in the long run",
    Kind.EXCHANGE: "misjudging an exchange",
    Kind.KING: "letting the king's safety slip",
    Kind.PASSED_PAWN: "misjudging a passed pawn",
    Kind.POSITIONAL: "misplacing pieces or pawns",
    Kind.UNCLEAR: "no plain reason",
}
DEVICES = {
    Device.DOUBLE_CHECK: "a double check",
    Device.DISCOVERED_CHECK: "a discovered check",
    Device.DISCOVERED_ATTACK: "a discovered attack",
    Device.SKEWER: "a skewer",
    Device.PIN: "a pin",
    Device.FORK: "a fork",
    Device.TRAP: "which traps it",
    Device.PINNED_DEFENDER: "as its defender is pinned",
}
DRAWS = {
    WayToDraw.STALEMATE: "stalemate",
    WayToDraw.PERPETUAL_CHECK: "perpetual check, starting with {}",
    WayToDraw.INSUFFICIENT_MATERIAL: "a draw, with too little left to mate",
    WayToDraw.FIFTY_MOVES: "a draw by the fifty-move rule",
    WayToDraw.REPETITION: "a draw by repetition",
    WayToDraw.DISTANT: "a draw",
}
ONLY_MOVES = {
    OnlyMove.HOLDS: "the only move that holds",
    OnlyMove.KEEPS_ADVANTAGE: "the only move that keeps the advantage",
}
OBSERVATIONS = {
    "shelter": "{men} lacks pawn cover on the {label}-file",
    "safe_checks": "{men} is open to check from {squares}",
    "weak_ring": "{men} is under attack, and short of defenders on {squares}",
    "discovery": "{men} is open to a discovered check from {squares}",
    "ring_attacks": "a {label} attacks {squares} beside {men}",
    "rook_file": "{men} has the open file",
    "bishop_pair": "{men} are the only bishop pair",
    "outpost": "{men} has an outpost",
    "centre_pawns": "{men} holds the centre",
    "long_diagonal": "{men} rakes the long diagonal",
    "passed": "{men} is a passed pawn",
    "passed_file": "{men} is a passed pawn",
    "passed_own_king": "{men} is passed, and the kings stand in its favour",
    "passed_connected": "{men} is a connected passed pawn",
    "passed_clear_path": "{men} is passed, with a clear path",
    "unstoppable": "{men} cannot be caught",
    "candidate": "{men} can become a passed pawn",
    "isolated": "{men} is isolated",
    "backward": "{men} is backward",
    "doubled": "{men} is doubled",
    "pinned": "{men} is pinned to its king",
    "double_threat": "{men} are in danger at once",
}
FEW_SQUARES = ("no safe square", "only one safe square", "only two safe squares")


def format_score(score: int) -> str:
    moves = moves_to_mate(abs(score))
    return f"{score / 100:+.2f}" if moves is None else f"#{'-' * (score < 0)}{moves}"


def _count_word(count: int) -> str:
    return COUNT_WORDS[count] if count < len(COUNT_WORDS) else str(count)


def _captured(captures: list[Capture]) -> str:
    """As in "the queen and two pawns"."""
    counts = Counter(chess.piece_name(capture.kind) for capture in captures)
    return " and ".join(
        f"{_count_word(count)} {name}s" if count > 1 else f"the {name}" if name == "queen" else f"a {name}"
        for name, count in counts.items()
    )


def _prize(material: Material) -> tuple[str, str]:
    """What changes hands, and what for."""
    taken, given = ([points(man.kind) for man in men] for men in (material.taken, material.given))
    if taken == [points(chess.ROOK)] and given == [points(chess.KNIGHT)]:
        return "the exchange", ""
    if taken == [points(chess.PAWN)] and not given:
        return f"the {chess.square_name(material.taken[0].square)} pawn", ""
    return _captured(material.taken), f" for {_captured(material.given)}" if given else ""


def _material(reason: Reason, material: Material, moves: str, last: str) -> str:
    men, price = _prize(material)
    device = f", {DEVICES[material.device]}" if material.device else ""
    if reason.kind == Kind.SLOW_MATERIAL:
        return f"{'misses winning' if reason.missed else 'loses'} {men}{price} in the long run, as in {moves}"
    if reason.missed:
        return f"misses winning {men}{price} with {moves}{device}"
    if reason.kind == Kind.HUNG_PIECE:
        prize = material.taken[0]
        return f"hangs the {chess.piece_name(prize.kind)} on {chess.square_name(prize.square)}: {last}"
    price_comma = "," if price else ""
    return (
        f"loses {men} to {moves}{device}{price_comma}{price}"
        if device
        else f"loses {men}{price}{price_comma} to {moves}"
    )


def _observation(board: chess.Board, seen: Observation) -> str:
    men = f"the {name_men(board, chess.SquareSet(seen.men))}"
    if seen.table in OBSERVATIONS:
        squares = listed(map(chess.square_name, chess.SquareSet(seen.squares & ~seen.men)))
        return OBSERVATIONS[seen.table].format(men=men, squares=squares, label=seen.label)
    if seen.is_asset:
        return f"{men} is active, and reaches {seen.figure} safe squares"
    return f"{men} reaches {FEW_SQUARES[seen.figure]}"


def why(board: chess.Board, reason: Reason) -> str:
    """It completes "This move ...". `board` is before the move."""
    line, first = PlayedLine(board, reason.line), int(not reason.missed)
    verb, moves = "misses" if reason.missed else "allows", line.san(min(first, len(line.moves)), len(line.moves))
    last = line.boards[-2].san(line.moves[-1]) if len(line.moves) > first else ""
    match reason.fact:
        case Mate(count):
            start = f": {last}" if count == 1 else f", starting with {last}"
            return f"{verb} mate in {_count_word(count)}{start if last else ''}"
        case Draw(way):
            return f"{verb} {DRAWS[way].format(last)}" if last or way != WayToDraw.STALEMATE else DRAWS[way]
        case Material():
            return _material(reason, reason.fact, moves, last)
        case Promotion():
            return f"misses the promotion {moves}" if reason.missed else f"lets a pawn promote: {moves}"
        case Exchange(ending):
            name = f"an exchange into a {chess.piece_name(ending)} ending" if ending else "the exchange of queens"
            return f"{verb} {name}: {board.variation_san(line.moves)}"
        case Observation():
            start = f"misses {moves}, when" if reason.missed else f"after {moves},"
            return f"{start} {_observation(line.boards[-1], reason.fact)}"
        case Written(text):
            return text
    return ""


def _praise(praise: Praise) -> str:
    if isinstance(praise, Sacrifice):
        return f"a sound sacrifice of the {chess.piece_name(praise.man)}"
    return praise.text if isinstance(praise, Written) else ONLY_MOVES[praise]


def describe(board: chess.Board, finding: Finding) -> str:
    """The comment on a move, if it gets one. `board` is before it."""
    fault = finding.fault
    if not fault:
        return f"Well played: {_praise(finding.praise)}." if finding.praise else ""
    assert finding.best_score is not None
    kind, cause = fault.reason.kind, why(board, fault.reason)
    sentences = [f"{VERDICTS[fault.verdict]}: {cause}." if cause else f"{VERDICTS[fault.verdict]}."]
    score = finding.best_score if board.turn == chess.WHITE else -finding.best_score
    if kind != Kind.MISSED_MATE:  # That has named the move.
        moves = board.san(finding.best[0]) if cause else board.variation_san(finding.best[:NAMED_PLIES])
        sentences.append(f"{moves} was better ({format_score(score)} for {chess.COLOR_NAMES[board.turn].title()}).")
    if fault.verdict == Verdict.INACCURACY and kind in (Kind.ALLOWED_MATE, Kind.HUNG_PIECE) and score <= -LOSING:
        sentences.append("It counts for little only because the game was already lost.")
    return " ".join(sentences)


def symbol(finding: Finding) -> str:
    return SYMBOLS[finding.fault.verdict] if finding.fault else "!" if finding.praise else ""


def format_accuracy(player: Summary) -> str:
    return "–" if player.accuracy is None else f"{player.accuracy:.0f}%"


def sum_up(player: Summary) -> str:
    if not player.moves:
        return f"{player.name}: no moves to judge"
    counts = (
        f", {VERDICTS[verdict].lower()} {player.verdicts[verdict]}" for verdict in Verdict if player.verdicts[verdict]
    )
    return f"{player.name}: accuracy {format_accuracy(player)} over {player.moves} moves{''.join(counts)}"

"""An assessment in two to four sentences."""

import chess

from coach.concepts import table
from coach.concepts.sighting import Sighting
from coach.explain.assessment import Assessment, Tactic, reasons_for
from coach.wording import side_name
from eval.explain.wording import count_word

VERDICTS = {
    300: "is winning",
    150: "is clearly better",
    70: "is better",
    30: "is slightly better",
}  # From so many centipawns.
MOST_REASONS, SHOWN_PLIES = 3, 4


def game_over(board: chess.Board) -> str:
    if any(board.legal_moves):
        return ""
    ending = "is checkmated" if board.is_check() else "is stalemated, which is a draw"
    return f"{side_name(board.turn)} {ending}. The game is over, so there is no score."


def _verdict(assessment: Assessment) -> str:
    total = assessment.total
    verdict = next((words for least, words in VERDICTS.items() if abs(total) >= least), None)
    if verdict:
        said = f"{side_name(total > 0)} {verdict}, by {abs(total) / 100:.2f} pawns"
    else:
        said = f"The position is about level, at {total / 100:+.2f} pawns for White"
    return said + ", in an ending that is hard to win" * assessment.is_drawish + "."


def _reason(board: chess.Board, side: chess.Color, one: Sighting) -> str:
    return one.name


def _reasons(assessment: Assessment, side: chess.Color) -> str:
    reasons = reasons_for(side, assessment.found)
    count = max(MOST_REASONS, sum(one.concept == table.EXTRA for one in reasons))
    said = [_reason(assessment.board, side, one) for one in reasons[:count]]
    return f"In {side_name(side)}'s favour: {'; '.join(said)}." if said else ""


def tactic_sentence(board: chess.Board, tactic: Tactic | None) -> str:
    if not tactic:
        return ""
    score, line = tactic.score.white(), board.variation_san(tactic.line[:SHOWN_PLIES])
    if moves := score.mate():
        return f"But a short search finds that {side_name(moves > 0)} mates in {count_word(abs(moves))}: {line}."
    return (
        f"But a tactic outweighs that: after {line}, a short search gives {(score.score() or 0) / 100:+.2f} for White."
    )


def summarise(assessment: Assessment) -> str:
    if over := game_over(assessment.board):
        return over
    leader = assessment.total >= 0
    reasons = " ".join(filter(None, (_reasons(assessment, side) for side in (leader, not leader))))
    tactic = tactic_sentence(assessment.board, assessment.tactic)
    return " ".join(filter(None, [_verdict(assessment), reasons or "Neither side has anything to point to.", tactic]))

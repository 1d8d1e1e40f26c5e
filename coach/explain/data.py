"""An explanation as JSON. Moves are in UCI, and scores are for White."""

from typing import Any

import chess

from coach.concepts import table
from coach.explain.account import Account
from coach.explain.claims import (
    Assets,
    BestMove,
    Effects,
    Explanation,
    GameOver,
    JudgedMove,
    MaterialBalance,
    ObviousCapture,
    PinnedAttacker,
    Standing,
    Statement,
    Theory,
    Threat,
    Unexplained,
)
from coach.explain.concepts import changes_by, concepts_of, rest_of
from coach.explain.standing import white_score
from coach.explain.wording import sentence_of, sentences_of
from coach.review.judging.judgement import Judgement
from coach.review.lines.scores import moves_to_mate
from coach.review.reasons.claims import Claim, claim_as_json
from eval.evaluator import Evaluator

Json = dict[str, Any]


def _uci(line: list[chess.Move]) -> list[str]:
    return [move.uci() for move in line]


def _side(side: chess.Color | None) -> str | None:
    return None if side is None else chess.COLOR_NAMES[side]


def _score(for_white: int) -> Json:
    moves = moves_to_mate(abs(for_white))
    if moves is None:
        return {"cp": for_white}
    return {"mate": moves if for_white > 0 else -moves}


def _nested(board: chess.Board, claim: Claim | None) -> Json | None:
    return claim_as_json(board, claim) if claim else None


def _judged_move(judgement: Judgement) -> Json:
    reason = judgement.reason
    return {
        "move": judgement.played.line.moves[0].uci(),
        "verdict": judgement.verdict,
        "score": _score(white_score(judgement.played)),
        "best": judgement.best.line.moves[0].uci(),
        "best_score": _score(white_score(judgement.best)),
        "reason": _nested(judgement.board, reason.claim if reason else None),
        "missed": bool(reason and reason.missed),
    }


def _type_and_fields(claim: Statement) -> tuple[str, Json]:
    match claim:
        case GameOver(_, outcome):
            return "game_over", {"termination": outcome.termination, "winner": _side(outcome.winner)}
        case Standing(_, score, advantage, _, after):
            fields = {"leader": _side(claim.leader), "advantage": advantage.name.lower(), "score": _score(score)}
            return "standing", fields | {"line": _uci([after] if after else [])}
        case Threat(board, win):
            return "threat", {"side": _side(board.turn), "win": _nested(board, win)}
        case PinnedAttacker(_, square, target):
            return "pinned_attacker", {"square": chess.square_name(square), "target": chess.square_name(target)}
        case BestMove(board, line, point, mate, _):
            return "best_move", {"line": _uci(line), "point": _nested(board, point), "mated_by": _nested(board, mate)}
        case MaterialBalance(_, line, white, black):
            surplus = {"white": list(map(chess.piece_name, white)), "black": list(map(chess.piece_name, black))}
            return "balance", {"line": _uci(line), **surplus}
        case Theory(_, ending):
            squares = [chess.square_name(square) for square in chess.SquareSet(ending.squares)]
            result = "win" if ending.idea.wins else "draw"
            return "theory", {"idea": ending.idea, "side": _side(ending.stronger), "result": result, "squares": squares}
        case Assets(_, line, side, sightings):
            return "assets", {
                "line": _uci(line),
                "side": _side(side),
                "concepts": [seen.as_json() for seen in sightings],
            }
        case Unexplained(_, score, named, _):
            return "unexplained", {"side": _side(claim.underrated), "score": _score(score), "named": named}
        case JudgedMove(board, judgement, point, _):
            return "move", _judged_move(judgement) | {"point": _nested(board, point)}
        case ObviousCapture(_, judgement):
            return "capture", _judged_move(judgement)
        case Effects(board, move, are_welcome, sightings):
            side = board.turn if are_welcome else not board.turn
            concepts = [seen.as_json() for seen in sightings]
            return "effects", {"line": [move.uci()], "side": _side(side), "concepts": concepts}


def claims_as_json(explanation: Explanation) -> list[Json]:
    claims = []
    for claim in explanation.statements:
        kind, fields = _type_and_fields(claim)
        claims.append({"type": kind, "text": sentence_of(claim), "fen": claim.board.fen(), **fields})
    return claims


def concepts_as_json(evaluator: Evaluator, board: chess.Board, move: chess.Move | None, total: int) -> Json:
    """Those of the static score, or what a move changes in them. The turn's passing is no part of a move's merit."""
    if move is None:
        concepts = concepts_of(evaluator, board)
        return {"concepts": [seen.as_json() for seen in concepts], "rest": rest_of(total, concepts), "tempo": 0}
    changes = changes_by(evaluator, board, move)
    listed = [change for change in changes if change.sighting.concept != table.TEMPO]
    return {
        "concepts": [change.as_json() for change in listed],
        "rest": rest_of(total, (change.sighting for change in listed)),
        "tempo": round(sum(change.sighting.value for change in changes if change not in listed)),
    }


def as_json(explanation: Explanation, account: Account, concepts: Json) -> Json:
    summary, claims = " ".join(sentences_of(explanation)), claims_as_json(explanation)
    return {"summary": summary, "claims": claims, "quiet": explanation.is_quiet, **account.as_json(), **concepts}

"""A game as a line of its folder's journal."""

import io
import re
from typing import Any

import chess
import chess.pgn

from chess_core.facts.outcome import BLACK_WINS, WHITE_WINS, Outcome, Termination
from chess_core.notation.pgn import moves_of
from tuning.match.game.record import Forfeit, GameRecord, Ply
from tuning.match.game.wording import CANNOT_BE_MATED, FORFEITS, NAMES, category

TERMINATIONS = {name: termination for termination, name in NAMES.items()}
WINNERS = {WHITE_WINS: chess.WHITE, BLACK_WINS: chess.BLACK}
# Up to version 3.0.0, a game's start and its moves' scores were kept only in its PGN, and its cause only in words.
FEN_TAG = re.compile(r'\[FEN "(.*)"\]')
COMMENTED_MOVE = re.compile(r"([^\s{}]+) \{\s*(?:book|(?:([-+])(M?)([\d.]+)/(\d+) )?([\d.]+)s)[^}]*\}")


def _older_ply(san: str, sign: str, mate: str, number: str, depth: str, seconds: str) -> Ply:
    if not number:
        return Ply(san, float(seconds) if seconds else None)
    if mate:
        return Ply(san, float(seconds), int(depth), mate=int(sign + number))
    return Ply(san, float(seconds), int(depth), centipawns=round(100 * float(sign + number)))


def _migrated(old: dict[str, Any]) -> dict[str, Any]:
    tags, _, movetext = old["pgn"].partition("\n\n")
    new = old | {"plies": [_older_ply(*found) for found in COMMENTED_MOVE.findall(movetext)]}
    if start := FEN_TAG.search(tags):
        new["fen"] = start[1]
    if old.get("moves") is None:
        game = chess.pgn.read_game(io.StringIO(old["pgn"]))
        new["moves"] = moves_of(game.end().board()) if game else ""
    if TERMINATIONS.get(old["termination"]) in FORFEITS:
        return new | {"cause": old["termination"], "forfeiter": old["reason"].startswith("White")}
    return new | {"cause": old["reason"].partition(" by ")[2].removeprefix("the ") or NAMES[Termination.CHECKMATE]}


def from_journal(stored: dict[str, Any]) -> GameRecord:
    fields = dict(stored) if "cause" in stored else _migrated(stored)
    del fields["termination"]
    fields["outcome"] = Outcome(TERMINATIONS[fields.pop("cause")], WINNERS.get(fields.pop("result")))
    forfeiter, reason = fields.pop("forfeiter", None), fields.pop("reason")
    if forfeiter is not None:
        fields["forfeit"] = Forfeit(forfeiter, reason.partition(" ")[2].removesuffix(CANNOT_BE_MATED))
    fields["plies"] = [Ply(*ply) for ply in fields["plies"]]
    return GameRecord(**fields)


def for_journal(game: GameRecord) -> dict[str, Any]:
    fields = {name: value for name, value in vars(game).items() if name not in ("outcome", "forfeit", "log")}
    return fields | {
        "result": game.outcome.result,
        "termination": category(game.outcome.termination),
        "cause": NAMES[game.outcome.termination],
        "forfeiter": game.forfeit.side if game.forfeit else None,
        "reason": game.reason,
    }

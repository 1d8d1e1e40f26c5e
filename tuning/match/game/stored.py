"""A game as a line of its folder's journal."""

import io
import re
from typing import Any

import chess
import chess.pgn

from chess_core.notation.pgn import moves_of
from tuning.match.game.record import FORFEITS, Cause, GameRecord, Ply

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
    if old["termination"] in FORFEITS:
        return new | {"cause": old["termination"], "forfeiter": old["reason"].startswith("White")}
    return new | {"cause": old["reason"].partition(" by ")[2].removeprefix("the ") or Cause.CHECKMATE}


def from_journal(stored: dict[str, Any]) -> GameRecord:
    fields = stored if "cause" in stored else _migrated(stored)
    typed: dict[str, Any] = {"cause": Cause(fields["cause"]), "plies": [Ply(*ply) for ply in fields["plies"]]}
    return GameRecord(**fields | typed)


def for_journal(game: GameRecord) -> dict[str, Any]:
    return {name: value for name, value in vars(game).items() if name != "log"}

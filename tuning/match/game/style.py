"""How games are written to the user's own PGN file."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import chess
import chess.pgn

from plywood_base.errors import InputError, quoted

if TYPE_CHECKING:
    from tuning.match.engines.player import Reply

# What a move's comment can also hold, each with the label that fastchess gives it.
FIELDS = {"timeleft": "tl", "nodes": "n", "seldepth": "sd", "nps": "nps", "hashfull": "hashfull", "tbhits": "tbhits"}
FIELDS |= {"pv": "pv"}


class Notation(StrEnum):
    SAN = "san"
    LAN = "lan"
    UCI = "uci"


class _Exporter(chess.pgn.StringExporter):
    def __init__(self, notation: Notation, comments: bool) -> None:
        super().__init__(columns=None, comments=comments)
        self._notation = notation

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        if board.turn == chess.WHITE or self.force_movenumber:
            self.write_token(f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'} ")
        spell = {Notation.SAN: board.san, Notation.LAN: board.lan, Notation.UCI: board.uci}[self._notation]
        self.write_token(f"{spell(move)} ")
        self.force_movenumber = False


@dataclass(frozen=True)
class PgnStyle:
    notation: Notation = Notation.SAN
    fields: Sequence[str] = ()
    comments: bool = True

    def __post_init__(self) -> None:
        for name in set(self.fields) - FIELDS.keys():
            raise InputError(f"--pgn-fields takes some of {','.join(FIELDS)}; not {quoted(name)}")

    def details(self, reply: "Reply", time_left: float | None) -> list[str]:
        special = {"timeleft": f"{time_left or 0:.3f}s", "pv": f'"{" ".join(reply.pv)}"'} if self.fields else {}
        return [f"{FIELDS[name]}={special.get(name) or reply.figure(name)}" for name in FIELDS if name in self.fields]

    def text(self, game: chess.pgn.Game) -> str:
        return game.accept(_Exporter(self.notation, self.comments))

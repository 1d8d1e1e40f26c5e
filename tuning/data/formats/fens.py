"""From FENs to samples, without python-chess's cost for each."""

import re
from functools import lru_cache
from typing import NamedTuple

import chess

from chess_core.boards import read_fen
from chess_core.constants import MAX_MEN_PER_SIDE, NO_SQUARE, SQUARES
from plywood_base.jit.records import signed
from tuning.data.samples import Samples, blank_samples, set_men

EXPAND = str.maketrans({str(count): "." * count for count in range(1, 9)})


class Placement(NamedTuple):
    letters: str
    castling: int
    is_blacks_move: bool
    en_passant: int


@lru_cache(maxsize=4096)
def _castling_rooks(rights: str, eighth_rank: str, first_rank: str) -> int | None:
    """None if only Chess960 can have them: then it takes the whole position to tell."""
    ranks = (rank.replace(".", "1") for rank in (eighth_rank, first_rank))
    board = chess.Board(None, chess960=True)
    board.set_board_fen(re.sub("1+", lambda run: str(len(run[0])), "{}/8/8/8/8/8/8/{}".format(*ranks)))
    board.set_castling_fen(rights)
    return None if board.has_chess960_castling_rights() else signed(board.clean_castling_rights())


def _board_letters(placement: str) -> str:
    ranks = placement.translate(EXPAND)
    letters = ranks.replace("/", "")
    if len(letters) != SQUARES or ranks[8::9] != "///////":
        raise ValueError("the FEN does not have 8 ranks of 8 squares")
    if letters.count("K") != 1 or letters.count("k") != 1:
        raise ValueError("each side needs one king")
    if "p" in (letters[:8] + letters[-8:]).lower():
        raise ValueError("a pawn stands on a back rank")
    if (
        letters.count(".") < SQUARES - MAX_MEN_PER_SIDE
        and max(sum(map(case, letters)) for case in (str.isupper, str.islower)) > MAX_MEN_PER_SIDE
    ):
        raise ValueError(f"a side has more than {MAX_MEN_PER_SIDE} men")
    return letters


def _en_passant_square(name: str, letters: str, black: bool) -> int:
    """Dropped unless a pawn can just have passed it."""
    square, step = chess.parse_square(name), -8 if black else 8
    if name[1] != "63"[black]:
        return NO_SQUARE
    trail = "".join(letters[chess.square_mirror(square + steps * step)] for steps in (1, 0, -1))
    return square if trail == (".." + "pP"[black]) else NO_SQUARE


def read_placement(men: str, side: str, rights: str, en_passant: str) -> Placement:
    letters, black = _board_letters(men), side == "b"
    castling = 0 if rights == "-" else _castling_rooks(rights, letters[:8], letters[-8:])
    if castling is None:
        castling = signed(read_fen(f"{men} {side} {rights} -").castling_rights)
    target = NO_SQUARE if en_passant == "-" else _en_passant_square(en_passant, letters, black)
    return Placement(letters, castling, black, target)


def samples_from(placements: list[Placement]) -> Samples:
    samples = blank_samples(len(placements))
    letters, castling, samples["side"], samples["en_passant"] = zip(*placements, strict=True)
    set_men(samples, "".join(letters).encode(), castling)
    return samples

"""Concepts in words."""

import chess

from coach.concepts.side import Sighting
from eval.explain.wording import count_word, listed


def _names(squares: chess.Bitboard) -> str:
    return listed(map(chess.square_name, chess.scan_forward(squares)))


def _file(squares: chess.Bitboard) -> str:
    return chess.FILE_NAMES[chess.square_file(chess.lsb(squares))] if squares else ""


def _noun(board: chess.BaseBoard, seen: Sighting) -> str:
    men = {square: chess.piece_name(man.piece_type) for square, man in board.piece_map(mask=seen.men).items()}
    man, count = next(iter(men.values()), ""), round(seen.amount)
    return seen.concept.phrase.format(
        man=man,
        men=listed(f"the {name} on {chess.square_name(square)}" for square, name in men.items()).removeprefix("the "),
        at=_names(seen.men),
        file=_file(seen.men),
        squares=_names(seen.squares),
        other_file=_file(seen.squares),
        extra=f"an extra {man}" if count == 1 else f"{count_word(count)} extra {man}s",
    )


def as_owned(board: chess.BaseBoard, seen: Sighting) -> str:
    """It completes "White has ..."."""
    return f"{seen.concept.article} {_noun(board, seen)}".strip()


def as_sentence(board: chess.BaseBoard, side: chess.Color, seen: Sighting) -> str:
    return f"{chess.COLOR_NAMES[side].title()} has {as_owned(board, seen)}"


def as_possession(board: chess.BaseBoard, side: chess.Color, seen: Sighting) -> str:
    return f"{chess.COLOR_NAMES[side].title()}'s {_noun(board, seen)}"

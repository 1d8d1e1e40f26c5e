"""The fields of the concepts' phrases."""

import chess

from coach.concepts.geometry import island_count
from coach.wording import side_name, square_names
from eval.explain.wording import count_word, listed

PAWNS_ON_A_FILE = {2: "doubled", 3: "tripled"}


def _file(squares: chess.Bitboard) -> str:
    return chess.FILE_NAMES[chess.square_file(chess.lsb(squares))] if squares else ""


def _kinds(board: chess.BaseBoard, squares: chess.Bitboard) -> dict[chess.Square, str]:
    men = sorted(board.piece_map(mask=squares).items())
    return {square: chess.piece_name(man.piece_type) for square, man in men}


def _counted(count: int, noun: str) -> str:
    return f"one {noun}" if count == 1 else f"{count_word(count)} {noun}s"


def worded(
    phrase: str, board: chess.BaseBoard, colour: chess.Color, men: chess.Bitboard, marks: chess.Bitboard, amount: float
) -> str:
    kinds = _kinds(board, men)
    man = next(iter(kinds.values()), "")
    return phrase.format(
        side=side_name(colour),
        enemy=side_name(not colour),
        man=man,
        men=listed(f"the {kind} on {chess.square_name(square)}" for square, kind in kinds.items()),
        at=square_names(men),
        file=_file(men),
        marks=square_names(marks),
        any_mark=square_names(marks, "or"),
        marked_man=next(iter(_kinds(board, marks).values()), ""),
        marked_file=_file(marks),
        count_of_men=_counted(round(amount), man),
        pawns_left=f"only {_counted(len(kinds), 'pawn')}" if men else "no pawn",
        doubled=PAWNS_ON_A_FILE.get(len(kinds), count_word(len(kinds))),
        islands=count_word(island_count(men)),
        seventh="seventh" if colour == chess.WHITE else "second",
    )

"""Words that all of the coach's rooms use."""

import chess


def side_name(side: chess.Color) -> str:
    return chess.COLOR_NAMES[side].title()


def square_names(squares: chess.Bitboard, conjunction: str = "and") -> str:
    """As in "d4, e4 and f4"."""
    *others, last = [*map(chess.square_name, chess.scan_forward(squares))] or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    """As in "1 game" and "1,000 games"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"

"""Words that all of the coach's rooms use."""

import chess


def side_name(side: chess.Color) -> str:
    return chess.COLOR_NAMES[side].title()

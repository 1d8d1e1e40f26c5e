"""The ideas of the book endings, in words. Each holds wherever its pattern and its result do."""

import chess

from chess_core.facts.endings import BookEnding, Idea
from coach.wording import side_name, square_names

IDEAS = {
    Idea.QUEEN_MATE: (
        "The queen mates a lone king by force: {strong} boxes {weak}'s king in toward an edge, "
        "takes care not to stalemate it, and brings up help for the mate."
    ),
    Idea.ROOK_MATE: (
        "A rook mates a lone king by force: the rook cuts {weak}'s king off, "
        "and {strong}'s king helps to drive it to an edge, where it is mated."
    ),
    Idea.TWO_BISHOPS_MATE: (
        "Two bishops mate a lone king by force: side by side they make a wall, "
        "and with the help of {strong}'s king they drive {weak}'s king into a corner."
    ),
    Idea.BISHOP_AND_KNIGHT_MATE: (
        "Bishop and knight force mate only at a corner of the bishop's colour, "
        "so {strong} has to drive {weak}'s king to {any_square}."
    ),
    Idea.RULE_OF_THE_SQUARE: (
        "By the rule of the square, {weak}'s king cannot catch the pawn on {pawn}, which queens without help."
    ),
    Idea.ON_KEY_SQUARE: (
        "{strong}'s king stands on a key square of the pawn on {pawn} ({squares}), "
        "from where it escorts the pawn to queen."
    ),
    Idea.WINNING_OPPOSITION: (
        "{strong} has the opposition: {weak} has to give way, "
        "and {strong}'s king then reaches a key square of the pawn ({any_square})."
    ),
    Idea.KEY_SQUARES: (
        "The key squares of the pawn on {pawn} are {squares}: "
        "with {strong}'s king on one of them, the pawn queens by force."
    ),
    Idea.LUCENA: (
        "This is Lucena's position, which {strong} wins by building a bridge: with {weak}'s king cut off, "
        "the rook goes to the {bridge} rank, where it will shield {strong}'s king from checks as the king steps out."
    ),
    Idea.QUEEN_AGAINST_ROOK: (
        "A queen usually beats a rook: {strong} drives {weak}'s king to an edge, "
        "forces the rook away from it by zugzwang, and wins the rook with a fork."
    ),
    Idea.QUEEN_AGAINST_PAWN: (
        "The queen beats the pawn on {pawn}: its checks force {weak}'s king in front of the pawn, "
        "and each time {strong}'s king gains a move to come closer."
    ),
    Idea.TWO_KNIGHTS: "Two knights cannot force mate against a lone king.",
    Idea.ROOK_PAWN: (
        "A rook's pawn cannot win once {weak}'s king reaches the corner on {squares}, "
        "or shuts {strong}'s king in on the pawn's file."
    ),
    Idea.DRAWING_OPPOSITION: (
        "{weak} has the opposition, and so keeps {strong}'s king from the key squares of the pawn ({squares})."
    ),
    Idea.KEY_SQUARES_HELD: (
        "To win, {strong}'s king would have to reach a key square of the pawn ({any_square}), "
        "and {weak} can prevent that."
    ),
    Idea.WRONG_BISHOP: (
        "{strong} has the wrong bishop: it cannot attack the queening square {squares}, "
        "so {weak}'s king cannot be driven out of that corner once it is there."
    ),
    Idea.PHILIDOR: (
        "This is Philidor's position. The book defence keeps {weak}'s rook on the {philidor} rank to bar {strong}'s "
        "king, and once the pawn steps onto that rank, the rook goes behind and gives checks."
    ),
    Idea.STALEMATE_DEFENCE: (
        "A rook's or bishop's pawn one step from queening holds against the queen while {strong}'s king is far away, "
        "because {weak}'s king can hide in the corner and play for stalemate."
    ),
    Idea.ROOK_AGAINST_MINOR: "Without pawns, a rook against a knight or a bishop is usually a draw.",
    Idea.OPPOSITE_BISHOPS: (
        "With bishops of opposite colours, extra pawns often do not win: "
        "{weak} tries to blockade them on the squares that {strong}'s bishop cannot attack."
    ),
}


def idea_in_words(ending: BookEnding) -> str:
    is_white = ending.stronger == chess.WHITE
    return IDEAS[ending.idea].format(
        strong=side_name(ending.stronger),
        weak=side_name(not ending.stronger),
        pawn="" if ending.pawn is None else chess.square_name(ending.pawn),
        squares=square_names(ending.squares),
        any_square=square_names(ending.squares, "or"),
        bridge="fourth" if is_white else "fifth",
        philidor="sixth" if is_white else "third",
    )

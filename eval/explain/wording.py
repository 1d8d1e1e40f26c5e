"""Features in words. A term that has no phrase here is named by its meaning.

Terms that one man has with the same phrase are shown as one. In a phrase, `{0}` is the label on the term's first axis.
"""

from collections.abc import Iterable

import chess

from chess_core.constants import PIECE_NAMES
from eval.terms import Term

BESIDE = 2  # Men who are at most so many steps apart.

# fmt: off
_PHRASES = {
    "material piece_by_pawns twin_pieces": "{0}s: {tally}",
    "bishop_pair": "{men}: bishop pair",
    "no_pawns": "{side} has no pawns",
    "piece_lead": "{side} has more pieces",
    "armies armies_by_pawns": "how the two armies match up",

    "piece_square": "{men}: its square",
    "near_own_king": "{men}: its place relative to its king",
    "near_enemy_king": "{men}: its place relative to the enemy king",
    "outpost": "{men}: outpost",
    "outpost_in_reach": "{side}'s {0} can reach an outpost on {squares}",
    "behind_pawn": "{men}: right behind a pawn",
    "knight_closedness": "{men}: how closed the position is",
    "bishop_pawns bishop_rammed_pawns": "{men}: own pawns on its colour",
    "bishop_targets": "{men}: enemy pawns on its colour",
    "long_diagonal": "{men}: long diagonal",
    "rook_file": "{men}: {0} file",
    "rooks_connected": "{men}: connected to the other rook",
    "queen_exposed": "{men}: open to a pin or a discovered attack",

    "knight_mobility bishop_mobility rook_mobility queen_mobility king_mobility": "{men}: safe squares ({0})",
    "forward_mobility": "{men}: safe squares in the enemy half ({count})",
    "pawn_mobility": "{side}'s safe pawn moves ({count})",
    "restriction": "{side} disputes squares that the enemy attacks ({count})",

    "ring_attacks": "{men}: a {1} attacks {squares}",
    "weak_ring": "{men}: weak on {squares}",
    "safe_checks check_at_hand": "{men}: a {1} can safely check on {squares}",
    "unsafe_checks": "{men}: a {1} can check on {squares}, but can be taken",
    "ring_defenders": "{men}: minor pieces defend {squares}",
    "king_pressure pressure_by_turn pressure_by_force": "{men}: all signs of an attack together",
    "ring_flights": "{men}: which squares around it are free",
    "cover": "{men}: the pawns in front of it, as a whole",
    "king_lines": "{men}: open lines to it",
    "flank_attacks": "{men}: attacks on its flank ({count})",
    "flank_defence": "{men}: defended squares on its flank ({count})",
    "pinned": "{men}: pinned",
    "discovery": "{men}: open to a discovered check from {squares}",
    "shelter storm": "{men}: pawn cover on the {file}-file",
    "castling_rights": "{men}: may still castle",

    "centre_attacks": "{side} attacks {squares} with a {0}",
    "centre_pawns": "{men}: in the centre",
    "space": "{side}'s space",

    "isolated": "{men}: isolated",
    "backward": "{men}: backward",
    "doubled": "{men}: doubled",
    "phalanx": "{men}: beside another pawn",
    "supported": "{men}: defended from {squares}",
    "rammed": "{men}: blocked by a pawn",
    "three_files": "the pawn structure as a whole",
    "pawn_by_own_king pawn_by_enemy_king": "{men}: its place, given where the kings stand",
    "king_pawn_distance": "{men}: distance to the nearest {0} pawn ({1})",

    "passed passed_file passed_to_move passed_against": "{men}: passed",
    "passed_own_king passed_enemy_king passed_by_distances passed_by_own_king passed_by_enemy_king":
        "{men}: passed, given where the kings stand",
    "passed_by_run": "{men}: passed, given how far it can run",
    "race": "the race of the passed pawns",
    "passed_connected": "{men}: passed and connected",
    "passed_clear_path": "{men}: passed, with a clear path",
    "passed_escorted": "{men}: passed, with its next square defended",
    "passed_rook": "{men}: passed, with an {0} rook or queen behind it",
    "passed_several": "{men}: several passed pawns",
    "unstoppable": "{men}: the king cannot catch it",
    "candidate": "{men}: can become passed",

    "threat": "{men}: attacked by a {1}",
    "attacked": "{men}: the exchange on its square",
    "hanging": "{men}: attacked and undefended",
    "double_threat": "{men}: in danger at once",
    "push_threat": "{men}: can be attacked by a pawn",
    "queen_hunt": "{men}: a {0} can attack it from {squares}",

    "both_wings": "{side} leads, with pawns on both wings",
    "pawn_ending_lead": "{side} leads in a pawn ending",
    "pawnless_lead": "{side}'s lead is too slim to win without pawns",
    "lead_by_pawns lead_by_forces lead_by_structure": "{side}'s material lead, given what is left",
    "lone_king": "{men}: alone, and lost",
    "lone_king_edge lone_king_close lone_king_corner": "{men}: how near the mate is",
    "tempo": "{side} is to move",
}
# fmt: on
PHRASES = {name: phrase for names, phrase in _PHRASES.items() for name in names.split()}


def listed(words: Iterable[str]) -> str:
    *others, last = [*words] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def name_men(board: chess.BaseBoard, men: chess.SquareSet) -> str:
    """As in "white knights on c3 and f3 and white bishop on e2"."""
    groups: dict[str, list[str]] = {}
    for square, man in sorted(board.piece_map(mask=men.mask).items()):
        kind = f"{chess.COLOR_NAMES[man.color]} {chess.piece_name(man.piece_type)}"
        groups.setdefault(kind, []).append(chess.square_name(square))
    return listed(f"{kind}{'s' * (len(squares) > 1)} on {listed(squares)}" for kind, squares in groups.items())


def name_feature(
    board: chess.BaseBoard, term: Term, cell: int, side: chess.Color, count: int, men: int, squares: int
) -> str:
    labels = [label.replace("_", "-") for label in term.labels_of(cell)]
    subject = name_men(board, chess.SquareSet(men or squares))
    side_name = chess.COLOR_NAMES[side].capitalize()
    if term.name not in PHRASES:
        return f"{subject or side_name}: {term.meaning}"
    names = [chess.square_name(square) for square in chess.SquareSet(squares)]
    fields = {"men": subject, "side": side_name, "count": count, "squares": listed(names), "file": "".join(names)[:1]}
    if labels and labels[0] in PIECE_NAMES:
        kind = chess.PIECE_NAMES.index(labels[0])
        fields["tally"] = f"{len(board.pieces(kind, chess.WHITE))} against {len(board.pieces(kind, chess.BLACK))}"
    return PHRASES[term.name].format(*labels, **fields)


def name_pair(first: str, second: str, distance: int) -> str:
    return f"{first} {'beside' if distance <= BESIDE else 'with'} the {second}"

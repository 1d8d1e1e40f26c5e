"""Components in words. A topic that has no phrase here is named by the meaning of its term."""

from collections.abc import Iterable

import chess

from chess_core.constants import PIECE_NAMES
from eval.explain.components import Component
from eval.terms import ALL_PAIRS, TERMS_BY_NAME

BESIDE = 2  # Men who are at most so many steps apart.

COUNT_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
PHRASES = {
    "material": "{label}s: {tally}",
    "bishop_pair": "{men}: bishop pair",
    "no_pawns": "{side} has no pawns",
    "piece_lead": "{side} has more pieces",
    "armies": "how the two armies match up",
    "piece_square": "{men}: its square",
    "near_own_king": "{men}: its place relative to its king",
    "near_enemy_king": "{men}: its place relative to the enemy king",
    "piece_post": "{men}: its post among the pawns",
    "outpost": "{men}: outpost",
    "outpost_in_reach": "{side}'s {label} can reach an outpost on {squares}",
    "behind_pawn": "{men}: right behind a pawn",
    "knight_closedness": "{men}: how closed the position is",
    "bishop_pawns": "{men}: own pawns on its colour",
    "bishop_targets": "{men}: enemy pawns on its colour",
    "long_diagonal": "{men}: long diagonal",
    "rook_file": "{men}: {label} file",
    "rooks_connected": "{men}: connected to the other rook",
    "queen_exposed": "{men}: open to a pin or a discovered attack",
    "knight_mobility": "{men}: safe squares ({figure})",
    "forward_mobility": "{men}: safe squares in the enemy half ({figure})",
    "pawn_mobility": "{side}'s safe pawn moves ({figure})",
    "restriction": "{side} disputes squares that the enemy attacks ({figure})",
    "ring_attacks": "{men}: a {label} attacks {squares}",
    "weak_ring": "{men}: weak on {squares}",
    "safe_checks": "{men}: a {label} can safely check on {squares}",
    "unsafe_checks": "{men}: a {label} can check on {squares}, but can be taken",
    "ring_defenders": "{men}: minor pieces defend {squares}",
    "king_pressure": "{men}: all signs of an attack together",
    "ring_flights": "{men}: which squares around it are free",
    "checks_and_flights": "{men}: the checks that it faces, and its free squares",
    "cover": "{men}: the pawns in front of it, as a whole",
    "king_lines": "{men}: open lines to it",
    "flank_attacks": "{men}: attacks on its flank ({figure})",
    "flank_defence": "{men}: defended squares on its flank ({figure})",
    "pinned": "{men}: pinned",
    "discovery": "{men}: open to a discovered check from {squares}",
    "shelter": "{men}: pawn cover on the {label}-file",
    "castling_rights": "{men}: may still castle",
    "centre_attacks": "{side} attacks {squares} with a {label}",
    "centre_pawns": "{men}: in the centre",
    "space": "{side}'s space",
    "isolated": "{men}: isolated",
    "backward": "{men}: backward",
    "doubled": "{men}: doubled",
    "phalanx": "{men}: beside another pawn",
    "supported": "{men}: defended from {squares}",
    "rammed": "{men}: blocked by a pawn",
    "three_files": "the pawn structure as a whole",
    "pawn_by_own_king": "{men}: its place, given where the kings stand",
    "king_pawn_distance": "{men}: distance to the nearest {label} pawn ({figure})",
    "passed": "{men}: passed",
    "passed_own_king": "{men}: passed, given where the kings stand",
    "passed_by_run": "{men}: passed, given how far it can run",
    "race": "the race of the passed pawns",
    "passed_connected": "{men}: passed and connected",
    "passed_clear_path": "{men}: passed, with a clear path",
    "passed_escorted": "{men}: passed, with its next square defended",
    "passed_rook": "{men}: passed, with an {label} rook or queen behind it",
    "passed_several": "{men}: several passed pawns",
    "unstoppable": "{men}: the king cannot catch it",
    "candidate": "{men}: can become passed",
    "threat": "{men}: attacked by a {label}",
    "attacked": "{men}: the exchange on its square",
    "knight_fork": "{men}: in reach of a knight from {squares}",
    "hanging": "{men}: attacked and undefended",
    "double_threat": "{men}: in danger at once",
    "push_threat": "{men}: can be attacked by a pawn",
    "queen_hunt": "{men}: a {label} can attack it from {squares}",
    "both_wings": "{side} leads, with pawns on both wings",
    "pawn_ending_lead": "{side} leads in a pawn ending",
    "pawnless_lead": "{side}'s lead is too slim to win without pawns",
    "lead_by_pawns": "{side}'s material lead, given what is left",
    "lone_king": "{men}: alone, and lost",
    "lone_king_edge": "{men}: how near the mate is",
    "tempo": "{side} is to move",
}


def count_word(count: int) -> str:
    return COUNT_WORDS[count] if count < len(COUNT_WORDS) else str(count)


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


def squares_in_order(board: chess.BaseBoard, component: Component) -> list[chess.Square]:
    """Its men come first, and of a pair the lower."""
    men = list(chess.scan_forward(component.men))
    if component.table == ALL_PAIRS:
        return sorted(men, key=lambda square: board.piece_type_at(square) or 0)
    return [*men, *chess.scan_forward(component.squares & ~component.men)]


def _name_man(board: chess.BaseBoard, square: chess.Square) -> str:
    colour, kind = chess.COLOR_NAMES[bool(board.color_at(square))], chess.PIECE_NAMES[board.piece_type_at(square) or 0]
    return f"{colour} {kind} on {chess.SQUARE_NAMES[square]}"


def _name_pair(board: chess.BaseBoard, component: Component) -> str:
    squares = squares_in_order(board, component)
    first, second = (_name_man(board, square) for square in squares)
    return f"{first} {'beside' if chess.square_distance(*squares) <= BESIDE else 'with'} the {second}"


def name_component(board: chess.BaseBoard, component: Component, earlier_figure: int | None = None) -> str:
    topic, side, men, label = component.subject
    if topic == ALL_PAIRS:
        return _name_pair(board, component)
    fields = {
        "men": name_men(board, chess.SquareSet(men)),
        "side": "" if side is None else chess.COLOR_NAMES[side].capitalize(),
        "label": label.replace("_", "-"),
        "squares": listed(map(chess.square_name, chess.SquareSet(component.squares))),
        "figure": str(component.figure),
    }
    if topic not in PHRASES:
        return f"{fields['men'] or fields['side']}: {TERMS_BY_NAME[topic].meaning}"
    if earlier_figure not in (None, component.figure):
        fields["figure"] = f"from {earlier_figure} to {component.figure}"
    if label in PIECE_NAMES:
        kind = chess.PIECE_NAMES.index(label)
        fields["tally"] = f"{len(board.pieces(kind, chess.WHITE))} against {len(board.pieces(kind, chess.BLACK))}"
    return PHRASES[topic].format(**fields)

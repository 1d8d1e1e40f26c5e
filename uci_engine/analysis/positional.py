"""What a player can see on the board after a bad move that costs no material."""

from collections.abc import Iterator, Mapping

import chess

from eval.terms import Theme
from uci_engine.analysis.concrete import Kind, Option, Reason
from uci_engine.analysis.exchanges import PlayedLine

SOONEST_PLY, LATEST_PLY = 2, 5
MOST_REASONS, SMALLEST_CHANGE = 2, 10
HOME = chess.BB_RANK_1 | chess.BB_RANK_2
OUTPOSTS = (chess.BB_RANK_3 | chess.BB_RANK_4) & ~(chess.BB_FILE_A | chess.BB_FILE_H)

Sign = tuple[Theme, object, str]  # Signs with the same key are the same thing, though a man has moved.


class _Sight:
    """The board turned so that the mover is White, with squares named as they really are."""

    def __init__(self, board: chess.Board, mover: chess.Color) -> None:
        self.board = board if mover == chess.WHITE else board.mirror()
        self._flip = 0 if mover == chess.WHITE else chess.A8
        self.them = chess.COLOR_NAMES[not mover].capitalize()
        self.ours, self.theirs = (self.board.pieces_mask(chess.PAWN, colour) for colour in (chess.WHITE, chess.BLACK))

    def name(self, square: chess.Square) -> str:
        return chess.square_name(square ^ self._flip)

    def men(self, kind: chess.PieceType, colour: chess.Color) -> chess.SquareSet:
        return self.board.pieces(kind, colour)


def _files_around(file: int) -> int:
    return sum(chess.BB_FILES[max(file - 1, 0) : file + 2])


def _below(square: chess.Square) -> int:
    return (1 << 8 * chess.square_rank(square)) - 1


def _pawn_signs(sight: _Sight) -> Iterator[Sign]:
    for square in chess.SquareSet(sight.theirs):
        if not sight.ours & _files_around(square % 8) & _below(square):
            yield Theme.PASSED_PAWNS, square % 8, f"gives {sight.them} a passed pawn on {sight.name(square)}"
    for file, letter in enumerate(chess.FILE_NAMES):
        pawns = sight.ours & chess.BB_FILES[file]
        if pawns.bit_count() > 1:
            yield Theme.PAWNS, ("doubled", file), f"leaves doubled pawns on the {letter}-file"
        elif pawns and sight.ours & _files_around(file) == pawns:
            yield Theme.PAWNS, ("isolated", file), f"leaves an isolated pawn on {sight.name(chess.lsb(pawns))}"
    if sight.theirs & chess.BB_CENTER and not sight.ours & sum(chess.BB_FILES[3:5]) & ~HOME:
        yield Theme.CENTRE, "centre", f"leaves the centre to {sight.them}'s pawns"


def _king_signs(sight: _Sight) -> Iterator[Sign]:
    board = sight.board
    king = chess.lsb(board.pieces_mask(chess.KING, chess.WHITE))
    if not sight.men(chess.QUEEN, chess.BLACK):
        return
    if chess.BB_SQUARES[king] & ~HOME:
        yield Theme.KING_SAFETY, "open", f"leaves the king in the open on {sight.name(king)}"
    elif chess.FILE_NAMES[king % 8] in "def" and not board.has_castling_rights(chess.WHITE):
        yield Theme.KING_SAFETY, "castling", "gives up castling"
    for file, letter in enumerate(chess.FILE_NAMES):
        cover = sight.ours & chess.BB_FILES[file] & (HOME | chess.BB_RANK_3)
        if abs(file - king % 8) <= 1 and not cover and not board.has_castling_rights(chess.WHITE):
            yield Theme.KING_SAFETY, ("cover", file), f"leaves the king without pawn cover on the {letter}-file"


def _piece_signs(sight: _Sight) -> Iterator[Sign]:
    board, them = sight.board, sight.them
    if len(sight.men(chess.BISHOP, chess.BLACK)) == 2 > len(sight.men(chess.BISHOP, chess.WHITE)):
        yield Theme.MATERIAL, "bishops", f"leaves {them} the bishop pair"
    for square in sight.men(chess.KNIGHT, chess.BLACK) & OUTPOSTS:
        hunters = sight.ours & _files_around(square % 8) & ~chess.BB_FILES[square % 8] & _below(square)
        if not hunters and board.attackers_mask(chess.BLACK, square) & sight.theirs:
            yield Theme.PLACEMENT, square, f"gives {them}'s knight an outpost on {sight.name(square)}"
    for square in sight.men(chess.ROOK, chess.BLACK):
        if chess.BB_SQUARES[square] & chess.BB_RANK_2:
            yield Theme.PLACEMENT, "rook", f"lets {them}'s rook in on {sight.name(square)}"
    for square in sight.men(chess.BISHOP, chess.WHITE) | sight.men(chess.KNIGHT, chess.WHITE):
        targets = board.attacks(square) & ~board.occupied_co[chess.WHITE]
        if all(board.attackers_mask(chess.BLACK, target) & sight.theirs for target in targets):
            name = chess.piece_name(board.piece_type_at(square) or chess.BISHOP)
            yield Theme.MOBILITY, square, f"leaves the {name} on {sight.name(square)} without a safe move"


def _signs(board: chess.Board, mover: chess.Color) -> dict[tuple[Theme, object], str]:
    sight = _Sight(board, mover)
    return {(theme, key): text for find in (_pawn_signs, _king_signs, _piece_signs) for theme, key, text in find(sight)}


def _soon_quiet(line: PlayedLine) -> int | None:
    return next(filter(line.is_quiet_at, range(SOONEST_PLY, min(len(line.moves), LATEST_PLY) + 1)), None)


def positional_reason(best: Option, played: Option, changes: Mapping[str, float]) -> Reason | None:
    """What soon follows the move and not the better one, in the themes that it costs most."""
    start = played.line.boards[0]
    ply, other = _soon_quiet(played.line), _soon_quiet(best.line)
    if ply is None or other is None:
        return None
    if played.line.gain_at(ply, start.turn) != best.line.gain_at(other, start.turn):
        return None
    before, better, worse = (
        _signs(board, start.turn) for board in (start, best.line.boards[other], played.line.boards[ply])
    )
    texts = {theme: text for (theme, key), text in worse.items() if (theme, key) not in before | better}
    themes = sorted((theme for theme in texts if changes[theme] <= -SMALLEST_CHANGE), key=changes.__getitem__)
    if not themes:
        return None
    text = " and ".join(texts[theme] for theme in themes[:MOST_REASONS])
    at_once = _signs(played.line.boards[1], start.turn).values()
    is_plain = all(texts[theme] in at_once for theme in themes[:MOST_REASONS])
    return Reason(Kind.POSITIONAL, text if is_plain else f"{text} after {played.line.san(1, ply - 1)}")

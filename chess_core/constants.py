"""Sides, pieces and limits. Squares count from a1 = 0 to h8 = 63, as in python-chess."""

WHITE, BLACK = range(2)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE = range(7)
PIECE_NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")

SIDES = 2
KINDS = 6
SQUARES = 64
NO_SQUARE = 64

# The 1/3/3/5/9 count, for decisions that must not depend on tuned weights. Indexed by kind or NO_PIECE.
PIECE_POINTS = (1, 3, 3, 5, 9, 0, 0)

# Where python-chess's scores become plain numbers, a mate is this less its moves.
PLAIN_MATE = 100_000

FIFTY_MOVE_PLIES = 100
SHORTEST_CYCLE = 4  # The plies after which a position can recur.
MAX_MEN_PER_SIDE = 32
MAX_MOVES = 512  # The record in a reachable position is 218.

"""The rules of chess. Squares are numbered from a1, b1, ... to h8."""

from typing import NamedTuple

EMPTY = "."
WHITE_PIECES, BLACK_PIECES = "PNBRQK", "pnbrqk"
SQUARE_NAMES = [file + rank for rank in "12345678" for file in "abcdefgh"]
RANK = 8  # The step from one rank to the next.
# For each castling right, the squares of its king and its rook.
CASTLINGS = {"K": (4, 7), "Q": (4, 0), "k": (60, 63), "q": (60, 56)}

# Steps, as files and ranks.
STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]

Move = tuple[int, int, str]  # From, to, and the piece that arrives: a pawn may arrive as a queen.


def rays(steps: list[tuple[int, int]], reach: int) -> list[list[list[int]]]:
    """For each square, the lines of squares that these steps lead to on an empty board."""

    def ray(square: int, files: int, ranks: int) -> list[int]:
        places = [(square % RANK + files * count, square // RANK + ranks * count) for count in range(1, reach + 1)]
        return [file + RANK * rank for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]

    return [[line for step in steps if (line := ray(square, *step))] for square in range(64)]


# The lines along which each piece attacks.
RAYS = {"P": rays([(-1, 1), (1, 1)], 1), "p": rays([(-1, -1), (1, -1)], 1)}
RAYS["N"] = RAYS["n"] = rays(JUMPS, 1)
RAYS["B"] = RAYS["b"] = rays(DIAGONAL, 7)
RAYS["R"] = RAYS["r"] = rays(STRAIGHT, 7)
RAYS["Q"] = RAYS["q"] = rays(STRAIGHT + DIAGONAL, 7)
RAYS["K"] = RAYS["k"] = rays(STRAIGHT + DIAGONAL, 1)
# Looking out from a square as the first piece does, we find attackers among the others.
WHITE_ATTACKERS = [("p", "P"), ("n", "N"), ("b", "BQ"), ("r", "RQ"), ("k", "K")]
BLACK_ATTACKERS = [(piece.upper(), attackers.lower()) for piece, attackers in WHITE_ATTACKERS]


class Mailbox(NamedTuple):
    """A position, with a letter for each square."""

    squares: str
    white_to_move: bool
    castling: str
    en_passant: int | None

    def is_attacked(self, square: int, by_white: bool) -> bool:
        squares = self.squares
        for piece, attackers in WHITE_ATTACKERS if by_white else BLACK_ATTACKERS:
            for ray in RAYS[piece][square]:
                for source in ray:
                    if squares[source] != EMPTY:
                        if squares[source] in attackers:
                            return True
                        break
        return False

    def is_in_check(self, white: bool) -> bool:
        return self.is_attacked(self.squares.index("K" if white else "k"), not white)

    def moves(self) -> tuple[list[Move], list[Move]]:
        """The captures and promotions, and the quiet moves. Some may leave the king in check."""
        squares = self.squares
        ours, theirs = (WHITE_PIECES, BLACK_PIECES) if self.white_to_move else (BLACK_PIECES, WHITE_PIECES)
        captures: list[Move] = []
        quiet = self._castlings()
        for source, piece in enumerate(squares):
            if piece not in ours:
                continue
            if piece in "Pp":
                self._add_pawn_moves(source, ours, theirs, captures, quiet)
                continue
            for ray in RAYS[piece][source]:
                for target in ray:
                    if squares[target] != EMPTY:
                        if squares[target] in theirs:
                            captures.append((source, target, piece))
                        break
                    quiet.append((source, target, piece))
        return captures, quiet

    def _add_pawn_moves(self, source: int, ours: str, theirs: str, captures: list[Move], quiet: list[Move]) -> None:
        squares, pawn = self.squares, ours[0]
        step, first_rank, last_rank = (RANK, 1, 6) if self.white_to_move else (-RANK, 6, 1)
        promotes = source // RANK == last_rank
        arrivals = ours[1:5] if promotes else pawn
        for (target,) in RAYS[pawn][source]:
            if squares[target] in theirs or target == self.en_passant:
                captures += [(source, target, piece) for piece in arrivals]
        ahead = source + step
        if squares[ahead] != EMPTY:
            return
        if promotes:
            captures += [(source, ahead, piece) for piece in arrivals]
            return
        quiet.append((source, ahead, pawn))
        if source // RANK == first_rank and squares[ahead + step] == EMPTY:
            quiet.append((source, ahead + step, pawn))

    def _castlings(self) -> list[Move]:
        found = []
        for right in self.castling:
            king, rook = CASTLINGS[right]
            step = 1 if rook > king else -1
            if right.isupper() != self.white_to_move or self.squares[king + step : rook : step].strip(EMPTY):
                continue
            if not any(self.is_attacked(square, not self.white_to_move) for square in (king, king + step)):
                found.append((king, king + 2 * step, self.squares[king]))
        return found

    def after(self, move: Move) -> "Mailbox | None":
        """None if the move leaves the king in check."""
        source, target, piece = move
        squares = list(self.squares)
        squares[source], squares[target] = EMPTY, piece
        midway, en_passant = (source + target) // 2, None
        if piece in "Pp" and target == self.en_passant:
            squares[target - RANK if self.white_to_move else target + RANK] = EMPTY
        elif piece in "Pp" and abs(target - source) == 2 * RANK:
            en_passant = midway
        elif piece in "Kk" and abs(target - source) == 2:
            rook = target + 1 if target > source else target - 2
            squares[rook], squares[midway] = EMPTY, squares[rook]
        castling = self.castling
        for right in self.castling:
            if source in CASTLINGS[right] or target in CASTLINGS[right]:
                castling = castling.replace(right, "")
        board = Mailbox("".join(squares), not self.white_to_move, castling, en_passant)
        return None if board.is_in_check(self.white_to_move) else board

    def legal_moves(self) -> dict[str, "Mailbox"]:
        """The position after each move, by the move's name in UCI."""
        captures, quiet = self.moves()
        return {self._name(move): board for move in captures + quiet if (board := self.after(move))}

    def _name(self, move: Move) -> str:
        source, target, piece = move
        promotion = "" if piece == self.squares[source] else piece.lower()
        return SQUARE_NAMES[source] + SQUARE_NAMES[target] + promotion

    def after_uci(self, name: str) -> "Mailbox":
        source, target = SQUARE_NAMES.index(name[:2]), SQUARE_NAMES.index(name[2:4])
        promotion = name[4:].upper() if self.white_to_move else name[4:]
        board = self.after((source, target, promotion or self.squares[source]))
        if not board:
            raise ValueError(f"{name} leaves the king in check")
        return board


def read_fen(fen: str) -> Mailbox:
    placement, turn, castling, en_passant = fen.split()[:4]
    letters = "".join(reversed(placement.split("/")))
    squares = "".join(EMPTY * int(letter) if letter.isdigit() else letter for letter in letters)
    target = None if en_passant == "-" else SQUARE_NAMES.index(en_passant)
    return Mailbox(squares, turn == "w", castling.strip("-"), target)

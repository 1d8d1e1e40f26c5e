"""A seeded random network in Stockfish 15.1's format, and its score by plain NumPy."""

import struct

import chess
import numpy as np

LAYERS = [(16, 1024), (32, 32), (1, 32)]


class RandomNetwork:
    def __init__(self, seed, size=30):
        rng = np.random.default_rng(seed)
        self.biases = rng.integers(-50, 100, 1024, "<i2")
        self.weights = rng.integers(-size, size, (22528, 1024), "<i2")
        self.square_values = rng.integers(-3000, 3000, (22528, 8), "<i4")
        self.stacks = [
            [
                (rng.integers(-3000, 3000, shape[0], "<i4"), rng.integers(-most, most, shape, "i1"))
                for shape, most in zip(LAYERS, (12, 128, 128), strict=True)
            ]
            for _ in range(8)
        ]

    def write(self, path):
        with path.open("wb") as file:
            file.write(struct.pack("<III", 0x7AF32F20, 0x1C102EF2, 6) + b"random" + b"hash")
            file.writelines(array.tobytes() for array in (self.biases, self.weights, self.square_values))
            for stack in self.stacks:
                file.write(b"hash" + b"".join(array.tobytes() for layer in stack for array in layer))
        return path

    def _inputs(self, board, side):
        flip = (0 if side == chess.WHITE else 56) ^ (7 if chess.square_file(board.king(side)) < 4 else 0)
        king = board.king(side) ^ flip
        for square, man in board.piece_map().items():
            plane = 10 if man.piece_type == chess.KING else 2 * (man.piece_type - 1) + (man.color != side)
            yield 704 * (4 * (7 - king // 8) + 7 - king % 8) + 64 * plane + (square ^ flip)

    def centipawns(self, board):
        """For White."""
        number, products, values = min((len(board.piece_map()) - 1) // 4, 7), [], []
        for side in (board.turn, not board.turn):
            inputs = list(self._inputs(board, side))
            sums = np.clip(self.biases + self.weights[inputs].sum(axis=0, dtype=np.int16), 0, 127).astype(int)
            products += list(sums[:512] * sums[512:] // 128)
            values.append(self.square_values[inputs, number].sum())
        first, second, third = self.stacks[number]
        y = first[0] + first[1] @ np.array(products)
        x = np.concatenate([np.minimum((y[:15] ** 2 >> 12) // 128, 127), np.clip(y[:15] >> 6, 0, 127), [0, 0]])
        (output,) = third[0] + third[1] @ np.clip(second[0] + second[1] @ x >> 6, 0, 127)
        score = int((int((values[0] - values[1]) / 2) + output + int(y[15] * 9600 / 8128)) / 16)
        return round(100 * score / 361) * (1 if board.turn == chess.WHITE else -1)

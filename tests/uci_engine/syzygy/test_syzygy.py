"""The compiled prober. Set PLYWOOD_SYZYGY to a folder of your own tables, of any size, to test those instead."""

import os
import random
from collections import Counter
from pathlib import Path

import chess
import chess.syzygy
import pytest

from chess_core.bridge import fill_position
from chess_core.position import Position
from plywood_base.jit.records import allocate, mirror
from uci_engine.syzygy.files import TableFile, TableSet, plan_index
from uci_engine.syzygy.layout import BLACK_BIT, LOST, UNKNOWN, Prober, Subtable

from helpers import board_with, shared
from probes import place_of, result_of

FLIPS = (chess.flip_horizontal, chess.flip_vertical, chess.flip_diagonal)


@pytest.fixture(scope="module")
def folder():
    return Path(os.environ.get("PLYWOOD_SYZYGY") or shared("data/syzygy"))


def prober_for(table_set):
    prober, pos = allocate(Prober), allocate(Position)
    table_set.install(prober, 7)

    def probe(board, alive=table_set):
        fill_position(pos, board)
        return result_of(prober, pos)

    return probe


def men_in(path):
    white, black = path.stem.split("v")
    return white + black.lower()


def test_every_table_agrees_with_python_chess(folder):
    paths, rng = sorted(folder.glob("*.rtbw")), random.Random(1)
    probe = prober_for(TableSet(map(TableFile, paths)))
    diagonals = list(chess.SquareSet(chess.ray(chess.A1, chess.H8) | chess.ray(chess.A8, chess.H1)))
    with chess.syzygy.open_tablebase(folder) as tables:
        for path in paths:
            for number in range(int(os.environ.get("PLYWOOD_SYZYGY_POSITIONS", 100))):
                men = men_in(path).swapcase() if number % 2 else men_in(path)
                board = board_with(rng, men, diagonals if number % 5 == 0 else chess.SQUARES)
                assert probe(board) == tables.probe_wdl(board), board.fen()
    assert len(paths) >= 5


def test_en_passant_counts(folder):
    probe, rng, seen = prober_for(TableSet(map(TableFile, folder.glob("*.rtbw")))), random.Random(2), Counter()
    with chess.syzygy.open_tablebase(folder) as tables:
        for _ in range(600):
            board = board_with(rng, "Kk")
            board.turn, file = chess.WHITE, rng.randrange(7)
            if board.kings & (chess.BB_FILES[file] | chess.BB_FILES[file + 1]):
                continue
            board.set_piece_at(chess.square(file, 4), chess.Piece.from_symbol("P"))
            board.set_piece_at(chess.square(file + 1, 4), chess.Piece.from_symbol("p"))
            if board.is_valid() and not board.is_check():
                without, board.ep_square = probe(board), chess.square(file + 1, 5)
                assert probe(board) == tables.probe_wdl(board), board.fen()
                seen[without == probe(board)] += 1
    assert seen[False]


def mirror_class(board):
    boards = [board]
    for flip in FLIPS[:1] if board.pawns else FLIPS:
        boards += [other.transform(flip) for other in boards]
    return min(
        (one.pawns, one.knights, one.bishops, one.rooks, one.queens, one.kings, *one.occupied_co) for one in boards
    )


@pytest.mark.parametrize(
    "men", ["KRkNb", "KkRRnn", "QkKBBrr", "KkNNNNN", "PKRkr", "PPpKk", "pPPKQk", "PPpppKk", "PPPPPKk", "PKkRRbb"]
)
def test_indices_of_larger_tables_are_in_range_and_shared_only_by_mirror_images(men):
    rng, pos, classes = random.Random(men), allocate(Position), {}
    codes = [chess.Piece.from_symbol(letter).piece_type + BLACK_BIT * letter.islower() for letter in men]
    turns = [1, 0] if {"P", "p"} <= set(men) else [1]
    parts = [allocate(Subtable) for _ in range(4)]
    sizes = [plan_index(part, codes, turns, file) for file, part in enumerate(parts)]
    board = board_with(rng, men)
    for _ in range(900):  # A walk of small steps, since wrong arithmetic confuses near neighbours.
        origin, target, moved = rng.choice(list(board.piece_map())), rng.randrange(64), board.copy()
        moved.set_piece_at(target, moved.remove_piece_at(origin))
        apart = not chess.BB_KING_ATTACKS[chess.lsb(moved.kings)] & moved.kings
        if board.piece_at(target) or moved.pawns & chess.BB_BACKRANKS or not apart:
            continue
        board = moved if rng.random() < 0.05 else board
        leaders = moved.pieces(chess.PAWN, men[0] == "P")
        file = min((min(square % 8, 7 - square % 8) for square in leaders), default=0)
        places = set()
        for image in (moved, moved.transform(chess.flip_horizontal)):
            fill_position(mirror(pos), image)
            places.add(place_of(parts[file], pos))
        own_class = mirror_class(moved)
        for place in places:
            assert 0 <= place < sizes[file]
            assert classes.setdefault((file, place), own_class) == own_class
    assert len(classes) > 200


def test_damage_anywhere_is_refused_or_contained(folder, tmp_path):
    rng, outcomes = random.Random(3), Counter()
    for number in range(150):
        name = rng.choice(["KPvK.rtbw", "KRvK.rtbw", "KNNvK.rtbw"])
        content = bytearray((folder / name).read_bytes())
        for _ in range(rng.choice([1, 3, 40])):
            content[int(len(content) * rng.random() ** 3)] = rng.randrange(256)
        path = tmp_path / str(number) / name
        path.parent.mkdir()
        path.write_bytes(content)
        try:
            table_set = TableSet([TableFile(path)])
        except ValueError:
            outcomes["refused"] += 1
            continue
        probe = prober_for(table_set)
        assert all(LOST <= probe(board_with(rng, men_in(path))) <= UNKNOWN for _ in range(40))
        outcomes["noticed"] += table_set.newly_damaged() == [path]
    assert outcomes["refused"] and outcomes["noticed"]


def test_five_men_and_cursed_wins_agree_with_python_chess():
    folders, rng, seen = [shared("data/syzygy5"), shared("data/syzygy")], random.Random(4), Counter()
    probe = prober_for(TableSet(TableFile(path) for folder in folders for path in folder.glob("*.rtbw")))
    with chess.syzygy.open_tablebase(folders[0]) as tables:
        tables.add_directory(folders[1])
        for path in folders[0].glob("*.rtbw"):
            for number in range(400):
                board = board_with(rng, men_in(path).swapcase() if number % 2 else men_in(path))
                seen[result := probe(board)] += 1
                assert result == tables.probe_wdl(board), board.fen()
    assert set(seen) == {-2, -1, 0, 1, 2}

import random
import zlib
from collections import Counter

import chess
import numpy as np
import pytest

from chess_core.bridge import encode_move, fill_position
from eval import terms
from eval.accumulator import EvalState
from eval.evaluator import Evaluator
from eval.pairs.totals import NOBODY, PAIRS
from eval.terms import MAX_PAIR_WEIGHT, MAX_WEIGHT
from eval.weights.cells import pair_codes
from eval.weights.file import Weights, format_weights
from eval.weights.packing import ROOM_TO_FOLD, PackedWeights
from eval.weights.sources import load_weights
from plywood_base.errors import InputError
from plywood_base.jit.records import allocate, mirror

from helpers import ROOT, parse_weights, random_games, random_weights, scattered_board
from probes import Step, take_step


def extreme_weights(seed):
    """Each weight as large as it may be, with the square tables just small enough to be folded in."""
    rng, weights = np.random.default_rng(seed), Weights()
    for term in terms.TERMS:
        most = terms.EIGHTHS * MAX_PAIR_WEIGHT if term.is_large else ROOM_TO_FOLD // 2
        weights.of(term)[:] = rng.choice([-most, most], (term.size, 2))
    return weights


def with_cells(term, cells):
    weights = Weights()
    weights.of(term)[:] = cells
    return format_weights(weights)


def test_the_running_total_is_the_fresh_one_after_every_kind_of_move():
    packed, step, seen = PackedWeights(extreme_weights(1)), allocate(Step), Counter()
    rng, fields = random.Random(1), mirror(step)
    scattered = [scattered_board(rng, rng.randrange(40)) for _ in range(100)]
    for board in (board for boards in (random_games(seed=4, count=30), scattered) for board in boards):
        for move in board.legal_moves:
            crosses = board.king(board.turn) == move.from_square and (move.from_square ^ move.to_square) & 4
            kinds = {
                "castling 960" if board.chess960 else "castling": board.is_castling(move),
                "en passant": board.is_en_passant(move),
                "capturing promotion" if board.is_capture(move) else "promotion": move.promotion,
                "king to the other wing": crosses,
            }
            seen.update(kind for kind, applies in kinds.items() if applies)
            if any(kinds.values()) or rng.random() < 0.1:
                fill_position(fields.before, board)
                take_step(packed._pairs, step, encode_move(board, move))
                assert fields.new.total == fields.fresh.total, (board.fen(), move)
                assert set(step.new.men[: step.new.length]) - {NOBODY} == set(step.fresh.men[: step.fresh.length])
    assert len(seen) == 6


def test_sixteen_bits_do_not_overflow_with_any_material():
    """Against the theme breakdown, which sums unfolded tables in floating point."""
    weights, rng, state = extreme_weights(2), random.Random(2), allocate(EvalState)
    PackedWeights(weights).install(state)
    assert state.sink.folded
    evaluator, totals = Evaluator(weights), []
    for _ in range(150):
        board = scattered_board(rng, rng.randrange(50), rng.choice(["QQq", "PNBRQpnbrq", "Nn"]))
        if max(map(chess.popcount, board.occupied_co)) <= 32:
            evaluation = evaluator.explain(board)
            exact = sum(share.net for share in evaluation.themes.values())
            assert evaluation.total == pytest.approx(np.clip(exact, -20_000, 20_000), abs=0.5001)
            totals.append(abs(exact))
    assert max(totals) > (1 << 15) / terms.EIGHTHS


def test_square_tables_too_large_to_fold_still_count():
    weights, state = random_weights(3, size=MAX_WEIGHT // 10), allocate(EvalState)
    PackedWeights(weights).install(state)
    evaluation = Evaluator(weights).explain(chess.Board("4k3/4pn2/8/8/8/2B5/3P4/6K1 w"))
    assert state.sink.pair_table and not state.sink.folded
    assert evaluation.total == pytest.approx(sum(share.net for share in evaluation.themes.values()), abs=0.5001)


def test_weights_without_pairs_use_no_table():
    state, text = allocate(EvalState), "version = 1\n[tempo]\nmg = 10000\neg = -10000"
    PackedWeights(parse_weights(text)).install(state)
    assert not state.sink.pair_table and Evaluator(parse_weights(text))(chess.Board()) == 10_000


@pytest.mark.parametrize(
    ("first", "second", "theme"),
    [("Kg1", "Pg2", "king safety"), ("Pg2", "pd6", "pawn structure"), ("Nf3", "pd6", "piece placement")],
)
def test_a_pair_counts_for_its_theme_and_keeps_its_fraction(first, second, theme):
    def man(text):
        return 64 * "PNBRQKpnbrqk".index(text[0]) + chess.parse_square(text[1:])

    term = terms.ABSOLUTE_PAIRS
    code, cells = pair_codes(term)[PAIRS[0, man(first), man(second)]], np.zeros((1 + term.size, 2), "<i2")
    cells[code >> 1] = -99 if code & 1 else 99
    weights = parse_weights(with_cells(term, cells[1:]))
    themes = Evaluator(weights).explain(chess.Board("2n3k1/pp6/3p4/7p/8/5N2/3PPPP1/6K1 w")).themes
    assert {name: share.net for name, share in themes.items() if share.net} == {theme: 99 / 8}


def test_a_pair_weight_out_of_range_is_refused():
    term = terms.PAIR_TERMS[0]
    with pytest.raises(InputError, match="beyond 250"):
        parse_weights(with_cells(term, -(1 << 15)))


def test_cells_keep_the_order_that_files_rely_on():
    assert [zlib.crc32(pair_codes(term).astype("<i4").tobytes()) for term in terms.PAIR_TERMS] == [
        2737287649,
        790692904,
        3774955287,
    ]


def test_the_shipped_weights_have_pairs_and_stay_small():
    assert set(load_weights("default").terms_in_use()) >= set(terms.PAIR_TERMS)
    assert (ROOT / "eval/weights/default.toml").stat().st_size < 6_000_000

import math

import pytest

from plywood_base.errors import InputError
from tuning.data.formats.conventions import Conventions, PointOfView, Span, Unit
from tuning.data.formats.sources import read_labelled

from helpers import whole, write

WHITE, BLACK = (f"4k3/pp6/8/8/8/8/PP6/R3K3 {side} - - 0 1" for side in "wb")
TRADE = "4k3/8/2p5/3p4/4P3/8/8/R3K3 w - - 0 1"


def record(fen=WHITE, move="a1b1", score=1040, ply=0, result=1):
    return f"fen {fen}\nmove {move}\nscore {score}\nply {ply}\nresult {result}\ne"


def labels(path, records, **told):
    samples = whole(read_labelled(write(path, records), Conventions(**told)))
    return samples["score"].tolist(), samples["result"].tolist()


def test_scores_are_the_movers_in_units_of_208_to_a_pawn(tmp_path):
    records = [record(), record(BLACK, "a7a6", -416, 1, -1), record(score=31990, ply=2, result=0)]
    scores, results = labels(tmp_path / "a.plain", records)
    assert scores == pytest.approx([500, 200, math.nan], nan_ok=True) and results == [1, 1, 0.5]


def test_skipped_noisy_and_malformed_positions_are_counted(tmp_path, capsys):
    others = [record(score=32002), record(TRADE, "e4d5"), record(move="Rb1"), record(result=2), record(score="x")]
    assert labels(tmp_path / "a.plain", [record(TRADE), *others]) == ([500], [1])
    said = capsys.readouterr().err
    assert "1 marked to be skipped, 3 malformed, 1 not quiet" in said and "a.plain:19: 'Rb1' is not a move" in said


def test_the_flags_override_the_format(tmp_path):
    told = {"scores_in": Unit.CENTIPAWNS, "results_as": Span.UNIT}
    told |= {"scores_from": PointOfView.WHITE, "results_from": PointOfView.WHITE}
    assert labels(tmp_path / "a.plain", [record(BLACK, "a7a6", 416, result=1)], **told) == ([416], [1])


def test_a_game_ends_where_the_plies_stop_rising(tmp_path):
    path = write(tmp_path / "a.plain", [record(ply=ply) for ply in (8, 10, 3, 4, 4)])
    assert whole(read_labelled(path))["game"].tolist() == [0, 0, 1, 1, 2]


def test_a_position_without_its_end_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"cut off.*line 7"):
        labels(tmp_path / "a.plain", [record(), record()[:-2]])
    with pytest.raises(InputError, match=":12: the position at line 7"):
        labels(tmp_path / "a.plain", [record(), record()[:-2], record()])

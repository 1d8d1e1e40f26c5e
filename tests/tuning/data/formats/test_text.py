import chess
import numpy as np
import pytest

from plywood_base.errors import InputError
from tuning.data.formats.conventions import Conventions, PointOfView, Span, Unit
from tuning.data.formats.sources import read_labelled, read_unlabelled
from tuning.data.formats.text import samples_of
from tuning.data.samples import epds_of, material
from uci_engine.textbook.games import count_material

from helpers import whole, write

WHITE_AHEAD = "4k3/8/8/8/8/8/8/R3K3 b Q -"
SPELLINGS = {
    '{} c9 "1-0"; ce -34; id "7";': 34,
    "{} c9 1-0;": None,
    "{} 0 1 [1.0]": None,
    "{} 0 1 [1.0] 34": 34,
    "{} 0 1 | 34 | 1.0": 34,
    "{} | 34 | 1-0": 34,
    "{} 5 20,1": None,
    '"{}",1.0,34': 34,
    "{} 0 1;34;1,0": 34,
    "{}\t1-0": None,
    "{} 0 1 1-0": None,
    "fen,result,score\n{},1,34": 34,
    "Score;Result;FEN\n1;1;{}": 1,
    "fen,,score,result,\n{},,34,1.0,": 34,
    "{} [1.0];": None,
    'name,fen,result,score\n"Tal, M.",{},1,34': 34,
    "{} | 32000 | 1.0": None,
    "id,fen,depth,eval,wdl\n3,{},9,34,1": 34,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_label_spellings(spelling, tmp_path):
    read = read_labelled(write(tmp_path / "data", [spelling.format(WHITE_AHEAD)]))
    samples = whole(read)
    assert (samples["result"].tolist(), material(samples).tolist(), read.skipped) == ([1], [5], 0)
    assert epds_of(samples) == [WHITE_AHEAD]
    assert np.nan_to_num(samples["score"], nan=-1).tolist() == [SPELLINGS[spelling] or -1]


def test_unreadable_lines_are_reported(tmp_path, capsys):
    good = f"{WHITE_AHEAD} [1.0]"
    read = read_labelled(
        write(tmp_path / "data", [good, good, "junk", good, f"{WHITE_AHEAD} [7]", good.replace("k", "q"), good])
    )
    assert (len(read), read.skipped) == (4, 3)
    errors = capsys.readouterr().err
    assert (
        "data:3: no FEN" in errors and "data:5: '7' is not a result" in errors and "data:6: each side needs" in errors
    )


def test_numbers_that_could_be_misread_are_not(tmp_path):
    for odd, good in ((",1,000,1", ",5,1"), (";1.534;1,0", ";5;1,0")):
        read = read_labelled(write(tmp_path / "data", [WHITE_AHEAD + rest for rest in (good, odd, good)]))
        assert (whole(read)["score"].tolist(), read.skipped) == ([5, 5], 1)


def test_reversed_labels_are_reported(boards, tmp_path):
    for_mover = write(tmp_path / "mover", (f"{board.fen()} [{int(count_material(board) > 0)}]" for board in boards))
    with pytest.raises(InputError, match="reversed when Black is to move"):
        read_labelled(for_mover)
    assert len(read_labelled(for_mover, Conventions(PointOfView.MOVER))) == len(boards)
    lines = (f"{board.fen()} [{int((count_material(board) > 0) != board.turn)}]" for board in boards)
    with pytest.raises(InputError, match="less material"):
        read_labelled(write(tmp_path / "backward", lines))


def test_packing_loses_nothing_of_a_position(boards):
    for board, epd in zip(boards, epds_of(samples_of(boards)), strict=True):
        assert chess.Board(epd, chess960=True).epd(shredder=True) == board.epd(shredder=True)


@pytest.mark.parametrize("spelling", ["{} ce -34;", "fen,score\n{},34"])
def test_scores_need_no_results(spelling, tmp_path):
    (sample,) = whole(read_labelled(write(tmp_path / "data", [spelling.format(WHITE_AHEAD)])))
    assert sample["score"] == 34 and np.isnan(sample["result"])


def test_unlabelled_positions_come_from_fens_and_games(tmp_path):
    assert epds_of(whole(read_unlabelled(write(tmp_path / "fens", [f"{WHITE_AHEAD} 0 1"])))) == [WHITE_AHEAD]
    played = whole(read_unlabelled(write(tmp_path / "games", ["1. e4 e5 0-1", "1. d4 *"])))
    assert np.nan_to_num(played["result"], nan=9).tolist() == [0, 0, 0, 9, 9] and len(set(played["game"])) == 2


def labelled_file(path, boards, results=(0, 0.5, 1), score="{}", header="fen,score,result", unit=1):
    """Labels for White, by material."""
    leads = [count_material(board) * (1 if board.turn else -1) + 7 for board in boards]
    rows = [
        f"{board.fen()},{score.format(lead / unit if unit > 1 else lead)},{results[(lead > 7) - (lead < 7) + 1]}"
        for board, lead in zip(boards, leads, strict=True)
    ]
    return write(path, [header, *rows][not header :])


@pytest.mark.parametrize(
    ("spelling", "said"),
    [
        ({"results": (0, 1, 2), "header": ""}, "results 0/1/2 for White"),
        ({"results": (-1, 0, 1)}, "results -1/0/1 for White"),
        ({"results": (-1.0, 0.0, 1.0), "header": ""}, "results -1/0/1"),
        ({"unit": 100}, "scores in pawns"),
        ({"header": "FEN,Eval (cp),Game Result"}, "scores in centipawns for White"),
        ({"header": "fen,cp,nodes,result", "score": "{},5"}, "the column 'nodes' is ignored"),
    ],
)
def test_conventions_are_decided_for_the_whole_file_and_said(spelling, said, boards, tmp_path, capsys):
    plain = whole(read_labelled(labelled_file(tmp_path / "plain", boards[::8])))
    other = whole(read_labelled(labelled_file(tmp_path / "other", boards[::8], **spelling)))
    assert said in capsys.readouterr().err
    assert other["result"].tolist() == plain["result"].tolist() and other["score"] == pytest.approx(plain["score"])


def test_values_that_do_not_settle_it_name_the_flag(boards, tmp_path):
    mixed = labelled_file(tmp_path / "mixed", boards[::8], results=(0, 0.5, 2))
    with pytest.raises(InputError, match="--results-as"):
        read_labelled(mixed)
    assert set(whole(read_labelled(mixed, Conventions(results_as=Span.POINTS)))["result"]) == {0, 0.25, 1}
    small = labelled_file(tmp_path / "small", boards[:500], score="{:.0f}", unit=300)
    with pytest.raises(InputError, match="--scores-in"):
        read_labelled(small)
    assert (whole(read_labelled(small, Conventions(scores_in=Unit.PAWNS)))["score"] % 100 == 0).all()


def test_ce_may_be_in_pawns(tmp_path):
    (sample,) = whole(read_labelled(write(tmp_path / "data", [f'{WHITE_AHEAD} c9 "2"; ce -0.75;'])))
    assert (sample["score"], sample["result"]) == (75, 1)

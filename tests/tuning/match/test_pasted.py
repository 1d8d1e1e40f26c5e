"""Other referees' command lines, and matches that grow."""

import shlex
from collections import Counter

import chess
import pytest

from chess_core.facts.outcome import Outcome, Termination
from chess_core.notation import read_games
from plywood_base.errors import InputError
from tuning.cli.pasted import translate
from tuning.match.game.record import GameRecord
from tuning.match.pgn_out import PgnFile, PgnOut

from helpers import LAB, refusal, run, write
from matches import MOCK_ENGINE, QUICK, games_played, mock, results
from warm import WARM_PYTHON

TWO = "-engine cmd=a -engine cmd=b "


def translated(line):
    return shlex.join(translate(shlex.split(TWO + line)).words)


@pytest.mark.parametrize(
    ("line", "ours"),
    [
        ("", "--games 4 --openings startpos --concurrency 1"),
        ("-rounds 100 -repeat", "--games 200"),
        ("-rounds 100 -repeat -pgnout x.pgn min", "--games 100"),
        ("-rounds 5 -games 2 -repeat -tournament round-robin", "--games 10"),
        ("-sprt elo0=-3 elo1=1 alpha=0.1 beta=0.05", "--sprt=-3,1,0.1,0.05 --sprt-model normalized"),
        ("-sprt elo0=0 elo1=5 -games 2 -debug", "--sprt-model logistic"),
        ("-draw movenumber=40 movecount=8 score=10 -resign movecount=3 score=400", "quiet --resign 3,400 --resign-o"),
        ("-draw movenumber=1 movecount=8 score=10 -games 2 -each restart=auto", "--draw 1,8,10 --draw-quiet"),
        ("-resign movecount=3 score=400 twosided=true", "--resign 3,400 --concurrency"),
        ("-openings file=b.pgn format=pgn order=random plies=8 -srand 7", "--opening-order random --opening-plies 8"),
        ("-each timemargin=50 plies=3 'args=-x y'", "'cmd=b depth=3 arg=-x arg=y' --margin 50"),
        ("-variant fischerandom -openings file=b -tournament gauntlet -ratinginterval 10", "--gauntlet --chess960"),
        ("option.Hash=8 tc=1 -each option.Hash=64 tc=5", "'cmd=b tc=5' --each option.Hash=64"),
        ("-games 1000 -repeat", "--games 1000"),
        ("-games 100 -rounds 2", "--games 200"),
        ("-rounds 10 -repeat --dialect cutechess", "--games 10 "),
        ("-rounds 10 -repeat -pgnout notation=uci pv=true", "fastchess.pgn --pgn-notation uci --pgn-fields pv"),
        ("-draw movenumber=0 movecount=8 score=10 -games 2 --dialect cutechess", "startpos --concurrency"),
        ("-openings file=b -rounds 3 -games 1", "--games 3 --no-repeat"),
        ("-openings file=b -rounds 4 --dialect cutechess", "--games 4 --no-repeat"),
        ("-openings file=b policy=round -games 2 --dialect cutechess", "--games 2 --openings"),
        ("-rounds 0 -sprt elo0=0 elo1=5", "cmd=b --openings"),
        ("timemargin=5", "cmd=a 'cmd=b timemargin=5' --games"),
        ("-draw movecount=8", "--draw 0,8,0"),
        ("-openings file=b order=random policy=round", "--fresh-seed"),
        ("-testEnv -crc32 pgn=true -strict -use-affinity -config outname=c.json -event Batch 7", "--event 'Batch 7'"),
    ],
)
def test_a_line_in_our_flags(line, ours):
    assert ours in translated(line)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("-noswap", "-noswap"),
        ("-tbignore50", "-tbignore50"),
        ("-each whitepov", "whitepov"),
        ("-rounds 3 -repeat --dialect cutechess", "odd"),
        ("-sprt elo0=0 elo1=5 model=bayesian", "bayesian"),
        ("-tournament gauntlet -seeds 2", "-seeds"),
        ("-draw movenumber=3 -games 2 --dialect cutechess", "movecount="),
        ("-variant fischerandom", "without -openings"),
        ("-testEnv -debug", "this line is read as"),
    ],
)
def test_what_would_change_the_games_is_refused_by_name(line, named):
    with pytest.raises(InputError, match=named):
        translated(line)


@pytest.mark.parametrize(
    ("line", "difference"),
    [
        ("-openings file=b order=random -srand 7", "The openings differ"),
        ("-sprt elo0=0 elo1=5 -report penta=false", "The test differs"),
        ("-sprt elo0=0 elo1=5 -games 2 -repeat --dialect cutechess", "The test differs"),
        ("-openings file=b order=random -sprt elo0=0 elo1=5 -report penta=true", None),
    ],
)
def test_only_the_same_match_is_called_the_same(line, difference):
    notes = "\n".join(translate(shlex.split(TWO + line)).notes)
    assert (difference or "The same match") in notes and ("The same match" in notes) == (difference is None)


@pytest.mark.usefixtures("undrawn")
def test_single_games_each_have_an_opening_and_each_engine_its_margin(tmp_path):
    fens = [chess.Board(f"4k3/pppppppp/8/8/8/8/{pawns}/4K3 w").fen() for pawns in ("PP6", "2PP4", "4PP2", "6PP")]
    book, out = write(tmp_path / "book.epd", fens), tmp_path / "out"
    python, *arguments = *WARM_PYTHON, str(MOCK_ENGINE)
    line = ["-engine", "name=a", "timemargin=50000", "option.MultiPV=2", f"args={shlex.join(arguments)} slow"]
    line += ["-engine", "name=b", f"args={shlex.join(arguments)}", "timemargin=60000"]
    line += ["-each", f"cmd={python}", "tc=0.001", "-openings", f"file={book}", "-games", 1, "--out", out]
    line += ["-draw", "movenumber=1", "movecount=0"]
    for rounds in (3, 4):
        run(LAB, "match", *line, "-rounds", rounds)
        tags = [game.headers for game in read_games(out / "games.pgn")]
        assert [(one["White"], one["FEN"]) for one in tags] == list(zip("abab", fens, strict=True))[:rounds]
        assert results(out)["terminations"] == {"adjudication": rounds}


def test_a_pasted_line_plays_and_its_folder_alone_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fens = [chess.Board(f"4k3/pppppppp/8/8/8/8/{pawns}/4K3 w").fen() for pawns in ("PP6", "2PP4", "4PP2")]
    write(tmp_path / "book.epd", fens)
    (tmp_path / "all.pgn").write_text('[White "earlier"]\n\n1. e4 *')
    python, *arguments = *WARM_PYTHON, str(MOCK_ENGINE)
    line = ["-engine", "name=a", f"args={shlex.join(arguments)} a log:a.log", "restart=on", "-engine", "name=b"]
    line += [f"args={shlex.join(arguments)}", "-each", f"cmd={python}", "nodes=1", "-maxmoves", 3, "-event", "Cup"]
    line += ["-openings", "file=book.epd", "start=3", "-pgnout", "file=all.pgn", "-rounds", 2, "-repeat"]
    done = run(LAB, "match", *line)
    assert "as fastchess's" in done.stderr and ": 4 games" in done.stderr and "--out plywood-match-1" in done.stderr
    assert "2 points: [0, 0, 2, 0, 0]" in done.stdout
    assert (tmp_path / "a.log").read_text().splitlines().count("uci") >= 4
    same = shlex.split(done.stderr.partition("plywood-lab match")[2].splitlines()[0])
    assert run(LAB, "match", *same, "--out", "plywood-match-1").stdout == done.stdout
    monkeypatch.chdir("plywood-match-1")
    run(LAB, "match", "--out", ".", "--games", 6)
    tags = [game.headers for game in read_games(tmp_path / "all.pgn")][1:]
    assert [one["FEN"] for one in tags] == [fens[at] for at in (2, 2, 0, 0, 1, 1)]
    assert {(one["Event"], one["PlyCount"]) for one in tags} == {("Cup", "6")}
    assert "holds none" in refusal(LAB, "match", "--out", "nothing")


def test_a_game_is_appended_once_wherever_the_run_was_cut(tmp_path):
    games = [
        GameRecord(number, "a", "b", Outcome(Termination.CHECKMATE, chess.WHITE), pgn=f'[Round "{number}"]\n\n1-0')
        for number in range(2)
    ]
    path, whole = tmp_path / "all.pgn", "".join(game.exported for game in games)
    for length in (None, *range(len(games[0].exported), len(whole) + 1)):
        if length:
            path.write_bytes(whole[:length].encode())
        out = PgnOut(PgnFile(path), tmp_path)
        for game in games:
            out.add(game)
        assert path.read_text() == whole


@pytest.mark.parametrize(("flags", "pairings"), [([], ["ab", "ac", "bc"]), (["--gauntlet"], ["ab", "ac"])])
@pytest.mark.usefixtures("undrawn")
def test_an_engine_joins_and_only_its_games_are_played(tmp_path, flags, pairings):
    def play(names, games):
        engines = [mock(name, f"name={name}") for name in names]
        run(LAB, "match", *engines, *QUICK, *flags, "--games", games, "--out", tmp_path)
        return (tmp_path / "games.jsonl").read_text()

    before = play("ab", 4)
    assert play("abc", 4).startswith(before) and games_played(tmp_path) == 4 * len(pairings)
    play("abc", 6)
    games = [game.headers for game in read_games(tmp_path / "games.pgn")]
    played = Counter((tags["White"] + tags["Black"], tags["FEN"]) for tags in games)
    assert set(played.values()) == {1} and len({fen for _, fen in played}) == 3
    assert [(one["engine"] + one["opponent"], sum(one["pairs"])) for one in results(tmp_path)["pairings"]] == [
        (pairing, 3) for pairing in pairings
    ]

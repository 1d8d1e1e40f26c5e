import bz2
import gzip
import lzma

import pytest
import zstandard

from chess_core.notation import read_games, read_positions, split_games
from plywood_base.errors import InputError

from helpers import shared

PGN = """[Event "One"]
[White "Réti"]

1. e4 e5 {a comment

with a gap} 2. Nf3 (2. f4 exf4) Nc6

3. Bb5 ; the Spanish
a6 1-0
[Event "Two"]
1. d4 d5 1/2-1/2
"""
EPD = """# openings
rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - bm e5; id "é";

rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 3 7
"""
SAVINGS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "latin1": lambda text: text.encode("latin-1"),
    "utf32": lambda text: text.encode("utf-32"),
    "utf16": lambda text: text.encode("utf-16"),
    "utf16be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "gz": lambda text: gzip.compress(text.encode("utf-16")),
    "xz": lambda text: lzma.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "zst in two frames": lambda text: zstandard.compress(text[:20].encode()) + zstandard.compress(text[20:].encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_files_read_alike_however_they_were_saved(saving, tmp_path):
    path = tmp_path / "file"
    path.write_bytes(SAVINGS[saving](PGN))
    one, two = read_games(path)
    assert (one.headers["White"], one.headers["Result"], two.headers["Result"]) == ("Réti", "1-0", "1/2-1/2")
    assert one.board().variation_san(one.mainline_moves()) == "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6"
    assert one.end().parent.comments == ["the Spanish"]
    assert [len(entry.board.move_stack) for entry in read_positions(path)] == [6, 2]

    path.write_bytes(SAVINGS[saving](EPD))
    first, second = read_positions(path)
    assert (first.operations["id"], first.operations["bm"][0].uci()) == ("é", "e7e5")
    assert (second.board.halfmove_clock, second.board.fullmove_number, second.location) == (3, 7, f"{path}:4")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PGN.replace("Bb5", "Bb6"), ":8: illegal move 3. Bb6"),
        (PGN.replace("Bb5", "Bz5"), ":8: cannot read 'Bz5'"),
        (PGN.replace("gap}", "gap"), ":4: a comment is never closed"),
        (PGN.replace("exf4)", "exf4"), ":1: the game's parentheses"),
        (PGN.replace('"Réti"]', '"Réti]'), ":2: malformed tag"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]\n*', ":1: unplayable position: a king is missing"),
        (EPD.replace("3P4", "3P5"), ":4: malformed FEN"),
        (EPD.replace("bm e5", "bm e4"), ":2: illegal san"),
        (EPD + "hello", ":5: not a FEN"),
    ],
)
def test_a_bad_record_is_named_by_file_and_line(text, message, tmp_path):
    (tmp_path / "bad").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"bad{message}"):
        list(read_positions(tmp_path / "bad"))


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, bz2.compress, zstandard.compress])
def test_a_file_cut_before_its_first_line_is_an_error(compress, tmp_path):
    (tmp_path / "cut").write_bytes(compress(PGN.encode())[:20])
    with pytest.raises(InputError, match="cannot read"):
        list(read_games(tmp_path / "cut"))


def test_the_sample_formats():
    folder = shared("data/formats")
    several = {"utf8-bom": 2, "cutechess-fischerrandom": 4, "kasparov-deep-blue-1997": 6, "cp850-name": 3}
    several |= {"latin1-name": 3, "crlf-tcec-tournament-4": 30, "crlf-openings": 50}
    for path in folder.iterdir():
        assert len(list(read_positions(path))) == several.get(path.stem, 1), path
    assert any("é" in "".join(game.headers.values()) for game in read_games(folder / "latin1-name.pgn"))
    assert all(entry.board.chess960 for entry in read_positions(folder / "cutechess-fischerrandom.pgn"))


def read(tmp_path, text):
    (tmp_path / "file").write_bytes(text.encode("cp1252"))
    return list(read_positions(tmp_path / "file"))


@pytest.mark.parametrize(
    "text",
    [
        '[White "A"] [Black "B"] 1. e4 a6 2. e5 d5 3. exd6 1-0 [White "C"] 1. d4 {x} *',
        "[White A]\n[Black O'B, jr.]\n1. e4 a6 2. e5 d5 3. exd6ep\n[White C]\n1. d4",
        "1. e4 a6 2. e5 d5 3. exd6 e.p.\n\n1. d4\n",
        "1. e4 {x}\n1... a6 2. e5 d5 3. exd6e.p. (3. d4)\n1.d4",
        "e2e4 a7a6 e4e5 d7d5 e5d6\n\nd2d4",
        '1. e4 a6 2. e5 d5 3. exd6 *\n[Variant "Crazyhouse"]\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *\n[Variant "?"]\n1. d4 *',
    ],
)
def test_games_as_they_circulate(text, tmp_path, capsys):
    assert [len(entry.board.move_stack) for entry in read(tmp_path, text)] == [5, 1]
    assert ("file:2: a game in the variant 'Crazyhouse'" in capsys.readouterr().err) == ("@" in text)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_openings_that_are_only_tags(gap, tmp_path):
    fens = [f"4k3/8/8/8/8/8/{pawn}/4K3 w - - 0 1" for pawn in ("P7", "1P6", "7P")]
    text = gap.join(f'[SetUp "1"]\n[FEN "{fen}"]' for fen in fens)
    assert [entry.board.fen() for entry in read(tmp_path, text)] == fens


@pytest.mark.parametrize(
    "operations",
    [
        'bm Ra8#, Re8#; dm 1; id "a.1";',
        "bm Ra8+,Re8!; dm 1; id a.1",
        "id a.1; bm Ra8 Re8 #1;\x1a",
        'id "a.1"; dm 1; bm a1a8 e1e8\x00',
        'id "a.1"; bm Ra8 Re8; dm 1;\xa0\xff',
    ],
)
def test_suites_as_they_circulate(operations, tmp_path):
    (entry,) = read(tmp_path, f"6k1/5ppp/8/8/8/8/8/R3R1K1 w - - {operations}\n")
    assert entry.operations == {"bm": list(map(entry.board.parse_san, ["Ra8", "Re8"])), "dm": 1, "id": "a.1"}


def games_in(tmp_path, text, **letters):
    (tmp_path / "file").write_text(text, encoding="utf-8")
    return list(split_games(tmp_path / "file", **letters))


def plies(text):
    return len(list(text.parse().mainline_moves()))


@pytest.mark.parametrize("draw", ["½-½", "½–½", "1/2\u20111/2", "½−½"])
def test_any_dash_makes_a_draw(draw, tmp_path):
    (text,) = games_in(tmp_path, f'[Result "{draw}"]\n1. e4 {draw}')
    assert text.earned_result == text.parse().headers["Result"] == "1/2-1/2"


@pytest.mark.parametrize("result", ["0-0", "+/-", "-/+", "-/-"])
def test_a_forfeits_result_is_no_move(result, tmp_path):
    opening = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5"
    endings = [result, f"{opening} {result}", f"{opening} 4. 0-0 {result}", f"{opening} 4. 0-0"]
    games = games_in(tmp_path, "".join(f'[Result "{result}"]\n\n{ending}\n\n' for ending in endings))
    assert list(map(plies, games)) == [0, 6, 7, 7] and not any(game.earned_result for game in games)


@pytest.mark.parametrize("tag", ['[Event "E"]', '[Event "Other"]', '[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"]'])
def test_a_repeated_tag_splits_no_game(tag, tmp_path):
    (text,) = games_in(tmp_path, f'[Event "E"]\n[White "A"]\n[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"]\n{tag}\n\n1. Ra2 *')
    assert (text.tags["White"], plies(text)) == ("A", 1)


def test_figurines_of_both_colours_and_other_letters(tmp_path):
    (english,), (figurines,) = (games_in(tmp_path, text) for text in ("1. e4 Nc6 2. Ke2", "1. ♙e4 ♞c6 2. ♔e2"))
    (french,) = games_in(tmp_path, "1. e4 {Cc6 Rien} Cc6 2. Re2", letters="RDTFC")
    assert english.play == figurines.play == french.play and plies(figurines) == plies(french) == 3
    assert french.parse().next().comments == ["Cc6 Rien"]
    with pytest.raises(InputError, match="--letters"):
        games_in(tmp_path, "1. e4 Sc6")[0].parse()


@pytest.mark.parametrize(
    ("tag", "comment", "is_earned"),
    [
        ("time forfeit", "", False),
        ("B won on time", "", False),
        ("abandoned", "", False),
        ("rules infraction", "", False),
        ("", "White loses on time", False),
        ("", "+0.3/9, White makes an illegal move: a1a1", False),
        ("", "White's connection stalls", False),
        ("Timea won by resignation", "just in time", True),
        ("adjudication", "Black wins by adjudication", True),
    ],
)
def test_only_the_board_earns_a_result(tag, comment, is_earned, tmp_path):
    (text,) = games_in(tmp_path, f'[Termination "{tag}"]\n1. e4 {{nearly lost on time}} e5 {{{comment}}} 0-1')
    assert (text.result, text.earned_result) == ("0-1", "0-1" if is_earned else None)

import gzip
import os
import random
import zipfile

import pytest

from chess_core.notation import read_games
from plywood_base import text
from plywood_base.encoding import decode
from plywood_base.errors import InputError
from plywood_base.files import plain_suffix, write_atomically

from helpers import LAB, PLYWOOD, run, shared
from warm import warm

NAMES = ["Réti", "Šolc, Željko", "“Hübner”", "Ljubojević, Ljubomir", "Карпов", "Nepomniachtchi"]


def lines(path):
    return [line for _, line in text.numbered_lines(path)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", ['[White "{}"]\n', "setoption name BookFile value C:\\{}.bin\n", "8/8/8/8 w - - {}"])
def test_short_texts_are_read_right(encoding, form):
    for line in (form.format(name) for name in NAMES):
        if line.encode(encoding, "ignore").decode(encoding) == line:
            assert decode(line.encode(encoding)) == line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("shift", range(4))
def test_the_head_may_end_inside_a_character(encoding, shift, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "HEAD_BYTES", 4096)
    content = ["a" * (shift + 1), *["Réti – Grünfeld"] * 600]
    for padding in range(20):
        content[1] = "b" * (padding + 1)
        (tmp_path / "file").write_bytes("\n".join(content).encode(encoding))
        assert lines(tmp_path / "file") == content


def test_a_stray_byte_after_the_head_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "HEAD_BYTES", 4096)
    (tmp_path / "file").write_bytes("Réti\n".encode() * 2000 + b"R\xe9ti\nend")
    assert lines(tmp_path / "file")[-3:] == ["Réti", "R\ufffdti", "end"]


def test_a_name_does_not_mislead_and_what_is_not_text_is_named(tmp_path):
    (tmp_path / "plain.gz").write_text("one")
    (tmp_path / "packed.xz").write_bytes(gzip.compress(b"two"))
    (tmp_path / "empty").touch()
    assert [lines(tmp_path / name) for name in ("plain.gz", "packed.xz", "empty")] == [["one"], ["two"], []]
    (tmp_path / "noise").write_bytes(bytes(range(255)) * 3)
    with pytest.raises(InputError, match="noise: cannot read: it is not text"):
        lines(tmp_path / "noise")


def test_a_zip_of_one_file_is_that_file(tmp_path):
    path = tmp_path / "book.epd.zip"
    write_atomically(path, "Réti\n")
    with zipfile.ZipFile(path, "a") as archive:
        assert archive.namelist() == ["book.epd"]
        archive.writestr("__MACOSX/._book.epd", "\0")
    assert lines(path) == ["Réti"] and plain_suffix(path) == ".epd"
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("other.epd", "")
    with pytest.raises(InputError, match="a zip archive of 2 files"):
        lines(path)
    path.write_bytes(path.read_bytes()[:50])
    with pytest.raises(InputError, match="zip archive is cut off or damaged"):
        lines(path)


@pytest.mark.parametrize("suffix", ["zst", "gz", "xz", "bz2"])
def test_a_cut_off_download_gives_its_whole_games_and_a_warning(suffix, tmp_path, capsys):
    rng, path = random.Random(1), tmp_path / f"games.pgn.{suffix}"
    comments = [rng.randbytes(5000).hex() for _ in range(120)]  # More than one block of bzip2.
    games = [f'[White "Réti"]\n[Result "1-0"]\n\n1. e4\n{{{comment}}}\ne5 2. Nf3 1-0\n\n' for comment in comments]
    write_atomically(path, "".join(games))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    found = list(read_games(path))
    assert 85 <= len(found) <= 108 and "is cut off after line" in capsys.readouterr().err
    assert {(game.headers["White"], game.end().ply()) for game in found} == {("Réti", 3)}
    assert set(lines(path)) <= set("".join(games).splitlines())
    with pytest.raises(InputError, match="cut off"):  # Half of a file of settings would be other settings.
        text.whole_text(path)


def test_windows_1252():
    (game,) = read_games(shared("cases/windows-1252.pgn"))
    assert "Šolc, Željko" in game.headers.values()


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/stdin")
def test_a_pipe_is_read_whole_or_refused(tmp_path):
    games = "".join(f'[White "{number}"]\n\n1. e4 {{{"x" * 9000}}} *\n\n' for number in range(3))
    assert run(warm(PLYWOOD), "analyse", "/dev/stdin", "--depth", 1, input=games).stdout.count(" - ?, *") == 3
    suite = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n" * 2
    assert (
        "Solved 2 of 2" in run(warm(LAB), "suite", "/dev/stdin", "--depth", 2, "--concurrency", 1, input=suite).stdout
    )
    for command in ("extract", "texel"):
        refused = run(warm(LAB), command, "/dev/stdin", "--out", tmp_path, input=games, ok=False)
        assert "/dev/stdin is a pipe" in refused.stderr


def test_short_western_text_is_not_taken_for_utf_16_which_needs_its_mark(tmp_path):
    assert decode('name = "Åse"\r\n'.encode("cp1252")) == 'name = "Åse"\r\n'
    (tmp_path / "file").write_bytes("1. e4 e5".encode("utf-16-le"))
    with pytest.raises(InputError, match="UTF-16 without a byte-order mark"):
        lines(tmp_path / "file")

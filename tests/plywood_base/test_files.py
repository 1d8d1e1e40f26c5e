import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from xopen import xopen

from plywood_base.files import atomic_file, write_atomically
from plywood_base.text import whole_text

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and named pipes")


@posix_only
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_and_its_target_is_written(tmp_path, exists):
    target, link = tmp_path / "target", tmp_path / "link"
    link.symlink_to(target.name)
    if exists:
        target.touch(0o600)
    write_atomically(link, "new")
    assert link.is_symlink() and target.read_text() == "new" and len(list(tmp_path.iterdir())) == 2
    assert not exists or stat.S_IMODE(target.stat().st_mode) == 0o600


@posix_only
def test_a_pipe_is_written_straight_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(pipe.read_text)
        write_atomically(pipe, "through")
    assert reading.result() == "through" and pipe.is_fifo()


def test_a_failure_leaves_the_old_file(tmp_path):
    (path := tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("suffix", "magic"), [("gz", b"\x1f\x8b"), ("xz", b"\xfd7zXZ"), ("bz2", b"BZh"), ("zst", b"\x28\xb5\x2f\xfd")]
)
def test_the_name_gives_the_compression(tmp_path, suffix, magic):
    write_atomically(path := tmp_path / f"file.{suffix}", "text")
    with xopen(path) as file:
        assert path.read_bytes().startswith(magic) and file.read() == "text"


@pytest.mark.parametrize("first_byte", [0x50, 0x5F])
def test_frames_as_pzstd_writes_them_are_read(tmp_path, first_byte):
    frames = []
    for text in ("one\n", "two"):
        write_atomically(part := tmp_path / "part.zst", text)
        size = part.stat().st_size.to_bytes(4, "little")
        frames.append(bytes([first_byte]) + b"\x2a\x4d\x18\x04\0\0\0" + size + part.read_bytes())
    (tmp_path / "whole").write_bytes(b"".join(frames))
    assert whole_text(tmp_path / "whole").split() == ["one", "two"]

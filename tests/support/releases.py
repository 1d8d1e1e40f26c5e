"""For tests that open what a release stored."""

import copy
import json
import lzma
import re
import shutil

from eval.terms import MATERIAL
from eval.weights.sources import load_weights
from uci_engine.search.parameters import by_todays_names
from uci_engine.settings import set_tunable

from helpers import LAB, ROOT, run

FORMATS = ROOT / "tests" / "formats"


def restore(source, out):
    """Copies a folder. Large files are kept compressed, and paths into the folder as FOLDER."""
    shutil.copytree(source, out)
    for path in list(out.rglob("*.xz")):
        path.with_suffix("").write_bytes(lzma.decompress(path.read_bytes()))
        path.unlink()
    for path in (*out.rglob("run.json"), *out.rglob("appended.jsonl")):
        path.write_text(re.sub(r'"FOLDER/(.*?)"', lambda found: json.dumps(str(out / found[1])), path.read_text()))
    return out


def resume(out, pattern, *command):
    """Checks that the files which match are kept, or only added to. Returns what the command said."""
    before = {path: path.read_bytes() for path in out.glob(pattern)}
    said = run(LAB, *command, "--out", out).stdout
    assert before and all(path.read_bytes().startswith(content) for path, content in before.items())
    return said


def check_tuned_from(start, path, said, count):
    """The weights in the file are `start`, with the values that the command printed."""
    expected, moves = copy.deepcopy(start), re.findall(r"^(\w+): (\d+) -> (\d+)$", said, re.MULTILINE)
    assert len(moves) == count and moves[0][:2] == ("material_knight_mg", str(expected.table(MATERIAL, 0)[1]))
    for name, value in by_todays_names({name: int(value) for name, _, value in moves}).items():
        set_tunable(expected, name, value)
    assert load_weights(path) == expected

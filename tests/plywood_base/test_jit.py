import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import numba
import pytest

from eval.build import EVALUATION_BUILD
from plywood_base.jit.build import BUILDS_KEPT
from plywood_base.jit.decorators import entry, kernel
from plywood_base.jit.records import Block, Int8, LineRecord, Record, Table, allocate, dtype_of
from plywood_base.jit.sources import sources_of
from tuning.copies import ENGINE_PACKAGES, write_sources
from tuning.data.making.positions import WANDER_BUILD
from tuning.data.quiet import QUIET_BUILD
from tuning.texel.objective import TUNER_BUILD
from uci_engine.thinking.build import ENGINE_BUILD

from helpers import run
from warm import WARM_PYTHON

GRID = Block(10, (3, 4))


class Cells(Record):
    small: Int8
    values: Annotated[Table[int], 4]


@kernel
def factorial(number, flag):
    return 1 if number <= 1 else number * factorial(number - 1, False) + 0 * factorial(0, True)


@entry
def call_with_all_kinds(cells: Cells) -> int:
    return factorial(3, True) + factorial(cells.small, cells.small > 0)


@entry
def read(cells: Cells, index: int) -> int:
    return cells.values[index] + GRID[2, 1]


def test_a_line_record_starts_on_a_cache_line_wherever_it_stands():
    class Line(LineRecord):
        cells: Cells

    class Holder(Record):
        before: Int8
        lines: Annotated[Table[Line], 2]
        after: Int8

    layout = dtype_of(Holder)
    assert [layout.fields[name][1] for name in layout.names] == [0, 64, 192] and layout.itemsize == 256


def test_a_recursive_kernel_has_one_signature():
    cells = allocate(Cells)
    cells.small = 5
    assert call_with_all_kinds(cells) == 6 + 120
    assert len(factorial.signatures) == 1


def test_python_cannot_call_a_kernel():
    with pytest.raises(TypeError, match="factorial is a kernel"):
        factorial(3, True)


def test_a_block_indexes_alike_in_python_and_in_kernels():
    assert read(allocate(Cells), 0) == GRID[2, 1] == 19


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")
@pytest.mark.parametrize("index", [4, -1])
def test_bounds_checking_reaches_nested_arrays(index):
    with pytest.raises(IndexError):
        read(allocate(Cells), index)


def test_a_field_that_numpy_would_hide_is_refused():
    class Sized(Record):
        size: int

    with pytest.raises(TypeError, match="size"):
        allocate(Sized)


@pytest.fixture
def project(tmp_path):
    """A tiny program with a build of its own. Running it prints its answer, and whether it compiled."""

    def make(name, answer=42):
        folder = tmp_path / name
        (folder / "deep/down").mkdir(parents=True, exist_ok=True)
        (folder / "deep/down/callee.py").write_text(
            f"from plywood_base.jit.decorators import kernel\n@kernel\ndef answer():\n return {answer}\n"
        )
        (folder / "tiny.py").write_text(
            "from plywood_base.jit.decorators import entry\n"
            "from deep.down.callee import answer\n@entry\ndef ask() -> int:\n return answer()\n"
        )
        (folder / "main.py").write_text(
            "import pathlib, tiny\nfrom plywood_base.jit import build\n"
            "build.Build('tiny', 'tiny', root=pathlib.Path(__file__).parent).load(lambda *_: print('compiled'))\n"
            "print(tiny.ask())\n"
        )
        return [*WARM_PYTHON, str(folder / "main.py")]

    return make


def output(command, cache, **environment):
    return run(command, env={"PLYWOOD_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1", **environment}).stdout.split()


def test_the_cache_is_shared_by_copies_and_never_stale(project, tmp_path):
    cache = tmp_path / "cache"
    assert output(project("one"), cache) == ["compiled", "42"]
    assert output(project("one"), cache) == ["42"]
    assert output(project("two"), cache) == ["42"]
    assert output(project("one", answer=43), cache) == ["compiled", "43"]


def test_a_damaged_build_is_replaced(project, tmp_path):
    command, cache = project("one"), tmp_path / "cache"
    output(command, cache)
    (build,) = cache.glob("*.build")
    content = build.read_bytes()
    build.write_bytes(content[:2000] + bytes(50) + content[2050:-1])
    assert output(command, cache) == ["compiled", "42"]
    assert output(command, cache) == ["42"]


def test_an_unwritable_cache_falls_back_to_the_temporary_folder(project, tmp_path):
    (tmp_path / "file").touch()
    spare = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(tmp_path))
    assert output(project("one"), tmp_path / "file" / "cache", **spare) == ["compiled", "42"]
    assert output(project("one"), tmp_path / "file" / "cache", **spare) == ["42"]


def test_processes_that_start_together_compile_once(project, tmp_path):
    command = project("one")
    with ThreadPoolExecutor(4) as pool:
        outputs = list(pool.map(lambda _: output(command, tmp_path / "cache"), range(4)))
    assert sorted(outputs) == [["42"]] * 3 + [["compiled", "42"]]


def test_old_builds_are_pruned(project, tmp_path):
    (cache := tmp_path / "cache").mkdir()
    for age in range(BUILDS_KEPT + 3):
        (cache / f"old{age}.build").touch()
        os.utime(cache / f"old{age}.build", (1000 - age, 1000 - age))
    output(project("one"), cache)
    assert len(list(cache.glob("*.build"))) == BUILDS_KEPT
    assert list(cache.glob("tiny*.build"))


def test_a_build_hashes_every_module_that_python_imports_for_it():
    builds = [EVALUATION_BUILD, QUIET_BUILD, TUNER_BUILD, ENGINE_BUILD, WANDER_BUILD]
    script = """import importlib, json, sys
for module in sys.argv[2:]:
    before = set(sys.modules)
    importlib.import_module(module)
    files = {name: getattr(sys.modules[name], "__file__", None) or "" for name in set(sys.modules) - before}
    ours = [name for name in files if name.split(".")[0] in sys.argv[1].split() and "__init__" not in files[name]]
    print(json.dumps(ours))"""
    packages = " ".join([*ENGINE_PACKAGES, "tuning"])
    lines = run([sys.executable, "-c", script], packages, *(build.module for build in builds)).stdout.splitlines()
    for build, line in zip(builds, lines, strict=True):
        assert build.module in json.loads(line) and set(json.loads(line)) - {"uci_engine.version"} <= set(
            build.sources()
        )
    assert not {"eval.weights.file", "uci_engine.version"} & set(ENGINE_BUILD.sources())


def test_an_installed_copy_hashes_none_of_the_libraries_beside_it(tmp_path):
    files = {
        "ours/entries.py": "import library\nfrom ours import kernels",
        "ours/kernels.py": "",
        "library/__init__.py": "",
        "plywood_chess-9.0.dist-info/RECORD": "ours/entries.py,sha256=x,1\nours/kernels.py,sha256=x,0\n",
    }
    write_sources({name: text.encode() for name, text in files.items()}, tmp_path)
    assert set(sources_of("ours.entries", [tmp_path])) == {"ours.entries", "ours.kernels"}

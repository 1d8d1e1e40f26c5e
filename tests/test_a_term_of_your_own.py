"""The worked example of the manual, done in a copy of the project."""

import re
import shlex
import shutil

import typer

from tuning.cli import app
from tuning.copies import read_sources, write_sources

from helpers import LAB, PLYWOOD, ROOT, long, run

TEXT = (ROOT / "docs/a-term-of-your-own.md").read_text(encoding="utf-8")
COMMANDS = [
    shlex.split(line) for block in re.findall(r"```sh\n(.*?)```", TEXT, re.DOTALL) for line in block.splitlines()
]
PROGRAMS = {"bin/plywood": PLYWOOD, "bin/plywood-lab": LAB, "cp": ["cp"]}


def follow(folder, commands):
    write_sources(read_sources(ROOT), folder)
    shutil.copytree(ROOT / "tuning", folder / "tuning")
    for words in ("init", "add .", "-c user.name=a -c user.email=a commit -m start"):
        run(["git", *words.split()], cwd=folder)
    for name, anchor, line in re.findall(r"In `(.+)`, under `(\w+)`:\n\n```python\n(.*)\n", TEXT):
        source = (folder / name).read_text(encoding="utf-8")
        (folder / name).write_text(re.sub(rf"(?m)^( *).*{anchor}.*\n", rf"\g<0>\1{line}\n", source), encoding="utf-8")
    (folder / "guess.toml").write_text(re.search(r"```toml\n(.*?)```", TEXT, re.DOTALL)[1])
    environment = {"PYTHONPATH": str(folder)}
    return [run(PROGRAMS[name], *words, cwd=folder, env=environment).stdout for name, *words in commands]


def test_the_labs_commands_have_these_flags():
    for _, name, *words in (command for command in COMMANDS if command[0] == "bin/plywood-lab"):
        assert typer.main.get_command(app).commands[name].make_context(name, words).params


@long
def test_the_term_is_explained(tmp_path):
    (said,) = follow(tmp_path, COMMANDS[:1])
    assert re.search("stands `(.*?)`", TEXT)[1] in said and said.count("king's file") == 1


@long
def test_the_term_is_fitted_and_tested(tmp_path):
    *_, difference, _, verdict = follow(tmp_path, COMMANDS)
    print(difference, verdict)
    changed = re.search(r"Terms\n.*\n((?:  .*\n)+)", difference)[1]
    assert [row.split(":")[0].strip() for row in changed.splitlines()] == ["rook_faces_king"]
    low, high = map(int, re.match(r"Elo \S+ \(95%: (\S+) to (\S+)\)", verdict).groups())
    assert -100 < low < high < 100 and "\n500 games" in verdict and "(was " in verdict

"""The subcommands of `plywood`, a file each. They import their machinery late, so that `--help` is quick."""

from typing import Annotated

from typer import Option

from plywood_app.commands import analyse, bench, compare, explain, genfens, play, tree, warmup
from plywood_base.terminal import make_app, version_flag
from uci_engine.version import __version__

app = make_app("Plywood, a chess engine. With no command it speaks UCI on standard input and output.")


@app.callback()
def main(
    version: Annotated[bool, version_flag(__version__)] = False,
    tune: Annotated[bool, Option("--tune", help="Speak UCI, and list every tunable value as an option.")] = False,
) -> None:
    pass


COMMANDS = (
    play.play,
    warmup.warmup,
    bench.bench,
    analyse.analyse,
    explain.explain,
    tree.tree,
    compare.compare,
    genfens.genfens,
)
for command in COMMANDS:
    app.command()(command)

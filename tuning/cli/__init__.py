"""The subcommands of `plywood-lab`. Each imports its machinery late, so that `--help` is quick."""

from typing import Annotated

import typer

from tuning.cli import playing, tuners
from uci_engine.terminal import make_app, print_version

app = make_app("Engine matches and tuning for Plywood. A long command resumes when it is run again.")


@app.callback(invoke_without_command=True)
def main(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=print_version, help="Print the version.")] = False,
) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


for command in (playing.match, playing.suite, playing.openings):
    app.command()(command)
for name in ("selfplay", "extract", "texel", "improve", "params", "spsa", "bayes", "wdl"):
    app.command()(getattr(tuners, name))

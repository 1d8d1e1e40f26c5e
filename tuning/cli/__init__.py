"""The subcommands of `plywood-lab`. Each imports its machinery late, so that `--help` is quick."""

from typing import Annotated

import typer

from plywood_base.terminal import make_app, version_flag
from tuning.cli import by_games, data, fitting, match, playing
from uci_engine.version import __version__

app = make_app("Engine matches and tuning for Plywood. A long command resumes when it is run again.")


@app.callback(invoke_without_command=True)
def main(
    context: typer.Context,
    version: Annotated[bool, version_flag(__version__)] = False,
) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


app.command(cls=match.MatchCommand)(match.match)
for command in (
    *(playing.test, playing.rate, playing.suite),
    *(data.openings, data.selfplay, data.extract, data.positions, data.endings, data.label, data.export),
    *(fitting.texel, fitting.improve, fitting.weights, fitting.wdl, fitting.people, fitting.concepts),
    *(by_games.params, by_games.spsa, by_games.bayes),
):
    app.command()(command)

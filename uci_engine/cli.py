"""The subcommands of `plywood`. Each imports what it needs, so that `--help` is quick."""

import time
from typing import Annotated

import typer

from uci_engine.terminal import ProgressBar, make_app
from uci_engine.version import __version__

app = make_app("Plywood, a chess engine. With no command it speaks UCI on standard input and output.")


@app.callback(invoke_without_command=True)
def main(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    tune: Annotated[bool, typer.Option("--tune", help="List every tunable value as a UCI option.")] = False,
) -> None:
    if version:
        print(f"Plywood {__version__}")
        raise typer.Exit


@app.command()
def warmup() -> None:
    """Compile the engine now, so that its first game is at full strength."""
    from uci_engine.searcher import ENGINE_BUILD

    started = time.monotonic()
    if not ENGINE_BUILD.try_load():
        with ProgressBar("Compiling", None) as bar:
            ENGINE_BUILD.load(lambda name, done, total: bar.update(done + 1, f"of {total}: {name}"))
    print(f"Plywood is ready ({time.monotonic() - started:.0f} s).")


@app.command()
def bench() -> None:
    """Search fixed positions, and print the nodes and the speed."""
    from uci_engine.bench import run_bench

    for line in run_bench():
        print(line, flush=True)

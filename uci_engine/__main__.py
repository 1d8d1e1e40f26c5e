"""The `plywood` command."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    # GUIs wait for `uciok`, so the plain engine skips the command-line library.
    if arguments in ([], ["--tune"]):
        from uci_engine.uci.loop import run

        run(tuning=bool(arguments))
    else:
        from uci_engine.cli import app
        from uci_engine.terminal import run_command

        run_command(app, "plywood")


if __name__ == "__main__":
    main()

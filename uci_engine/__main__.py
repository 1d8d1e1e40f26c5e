"""The `plywood` command."""

import sys

from plywood_base.clone import refresh_environment


def main() -> None:
    refresh_environment("uci_engine")
    arguments = sys.argv[1:]
    if arguments and arguments[0].startswith("genfens "):  # OpenBench gives a whole command, and then `quit`.
        sys.argv[1:] = arguments[0].split()
    # GUIs wait for `uciok`, so the plain engine skips the command-line library.
    if arguments in ([], ["--tune"]):
        from uci_engine.uci.loop import run

        run(tuning=bool(arguments))
    else:
        from plywood_app.commands import app
        from plywood_base.terminal import run_command

        run_command(app, "plywood")


if __name__ == "__main__":
    main()

"""The `plywood-lab` command."""

import os


def main() -> None:
    # Work is spread over processes and our own threads. BLAS threads would only compete with the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from tuning.cli import app
    from uci_engine.terminal import run_command

    run_command(app, "plywood-lab")


if __name__ == "__main__":
    main()

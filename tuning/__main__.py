"""The `plywood-lab` command."""

import os

from plywood_base.clone import refresh_environment


def main() -> None:
    refresh_environment("tuning")
    # Work is spread over processes and our own threads. BLAS threads would only compete with the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from plywood_base.terminal import run_command
    from tuning.cli import app

    run_command(app, "plywood-lab")


if __name__ == "__main__":
    main()

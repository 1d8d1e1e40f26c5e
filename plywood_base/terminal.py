"""What the two commands share in the terminal: progress display and error reporting."""

import math
import sys
import time
from datetime import timedelta
from typing import Any, NoReturn, Self

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from plywood_base.errors import InputError
from plywood_base.jit.build import Build

BAD_USAGE, INTERRUPTED = 2, 130
FIRST_LINE_SECONDS, PLAIN_LINE_SECONDS = 1.0, 5.0


def make_app(description: str) -> typer.Typer:
    return typer.Typer(help=description, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def run_command(app: typer.Typer, name: str) -> NoReturn:
    """Run a command line. Bad input ends in one line that names the cause, never in a traceback."""
    for stream in (sys.stdout, sys.stderr):
        # Redirected, it would get Windows's code page, which lacks most letters.
        getattr(stream, "reconfigure", dict)(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        sys.exit(app(prog_name=name, standalone_mode=False))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(INTERRUPTED)
    except typer.TyperException as error:
        print(f"{name}: {error.format_message()} Try {name} --help.", file=sys.stderr)
        sys.exit(BAD_USAGE)
    except InputError as error:
        sys.exit(f"{name}: {error}")
    except OSError as error:
        sys.exit(f"{name}: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")


def version_flag(version: str) -> Any:
    def show(wanted: bool) -> None:
        if wanted:
            print(f"Plywood {version}")
            raise typer.Exit

    return typer.Option("--version", callback=show, help="Print the version.")


def positive(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise typer.BadParameter("it must be above zero")
    return value


def inform(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def warn(text: str) -> None:
    inform(f"warning: {text}")


class ProgressBar:
    """A live bar with the time left on a terminal, and a plain line now and then elsewhere."""

    def __init__(self, title: str, total: float | None, done: float = 0) -> None:
        self._title, self._total, self._done_at_start = title, total, done
        self._started = time.monotonic()
        self._last_line = self._started - PLAIN_LINE_SECONDS + FIRST_LINE_SECONDS
        self._unprinted = ""
        console = Console(stderr=True)
        columns = (
            TextColumn(title, markup=False),
            BarColumn(bar_width=24),
            TextColumn("{task.description}", markup=False),
        )
        self._bar = (
            Progress(*columns, console=console, refresh_per_second=2, redirect_stdout=sys.stdout.isatty())
            if console.is_terminal
            else None
        )
        self._task = self._bar.add_task("", total=total, completed=int(done)) if self._bar else None

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        self._print()

    def update(self, done: float, status: str = "") -> None:
        now = time.monotonic()
        parts = [f"{done:,.0f}" + (f"/{self._total:,.0f}" if self._total else ""), status]
        if self._total and self._done_at_start < done < self._total:
            left = (now - self._started) / (done - self._done_at_start) * (self._total - done)
            parts.append(f"{timedelta(seconds=round(left))} left")
        text = "  ".join(filter(None, parts))
        if self._bar and self._task is not None:
            self._bar.update(self._task, completed=done, description=text)
            return
        self._unprinted = text
        if now - self._last_line >= PLAIN_LINE_SECONDS:
            self._last_line = now
            self._print()

    def _print(self) -> None:
        if self._unprinted:
            print(f"{self._title}: {self._unprinted}", file=sys.stderr, flush=True)
        self._unprinted = ""


def compile_with_progress(build: Build) -> None:
    """Load compiled code, showing progress if it has to be compiled first."""
    if not build.try_load():
        print(f"Compiling the {build.name}. This happens once, and takes a minute or two.", file=sys.stderr)
        with ProgressBar("Compiling", None) as bar:
            build.load(lambda name, done, total: bar.update(done + 1, f"of {total}: {name}"))

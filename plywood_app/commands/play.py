"""`plywood play`."""

from typing import Annotated

from typer import Option

from eval.build import FEATURES_BUILD
from plywood_base.terminal import compile_with_progress
from uci_engine.thinking.build import ENGINE_BUILD


def play(
    port: Annotated[int | None, Option(min=0, max=65535, help="On 127.0.0.1. Default: 8464, or any free one.")] = None,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
) -> None:
    """Play against Plywood, review your games and drill your mistakes, in the browser."""
    from coach.play.web.server import serve

    compile_with_progress(ENGINE_BUILD)
    compile_with_progress(FEATURES_BUILD)
    serve(port, browser)

"""`plywood warmup`."""

from plywood_base.terminal import compile_with_progress
from uci_engine.thinking.build import ENGINE_BUILD


def warmup() -> None:
    """Compile the engine now, so that its first game is at full strength."""
    compile_with_progress(ENGINE_BUILD)
    print("Plywood is ready.")

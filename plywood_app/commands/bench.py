"""`plywood bench`."""

from plywood_app.commands.shared import Options, parse_options
from plywood_base.terminal import compile_with_progress
from uci_engine.thinking.build import ENGINE_BUILD


def bench(option: Options = None) -> None:
    """Search fixed positions, and print the nodes and the speed."""
    from uci_engine.bench import run_bench

    compile_with_progress(ENGINE_BUILD)
    for line in run_bench(parse_options(option)):
        print(line, flush=True)

"""An engine for a command, with the options that the user gave."""

from collections.abc import Mapping

from plywood_base.errors import InputError
from plywood_base.terminal import inform
from uci_engine.engine import Engine
from uci_engine.options import Note


def configured_engine(options: Mapping[str, object], quiet: bool = False) -> Engine:
    """It may not be compiled yet. What a GUI would get as a warning ends the command."""
    engine = Engine(wait=False)
    for name, value in options.items():
        for warning in engine.set_option(name, value):
            if not isinstance(warning, Note):
                raise InputError(warning)
            if not quiet:
                inform(warning)
    return engine

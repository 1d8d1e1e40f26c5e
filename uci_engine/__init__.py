"""Plywood's Python API. What this module exports is public; everything else may change."""

import importlib
from typing import TYPE_CHECKING, Any

from uci_engine.version import __version__

if TYPE_CHECKING:
    from plywood_app.api import Engine, Evaluation, InputError, Limit, Line, Result, Search

__all__ = ["Engine", "Evaluation", "InputError", "Limit", "Line", "Result", "Search", "__version__"]


def __getattr__(name: str) -> Any:
    # Late, because the `plywood` command must answer `uci` before Numba is imported.
    if name in __all__:
        return getattr(importlib.import_module("plywood_app.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

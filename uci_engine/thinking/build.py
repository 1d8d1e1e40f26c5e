"""The compiled search's place in the build cache."""

from eval.build import EVALUATION_BUILD
from plywood_base.jit.build import Build

ENGINE_BUILD = Build("engine", "uci_engine.search.entries", EVALUATION_BUILD)

"""The compiled search's place in the build cache."""

from eval.build import EVALUATION_BUILD
from plywood_base.jit.build import Build

PEOPLE_BUILD = Build("people", "uci_engine.people.softmax", EVALUATION_BUILD)
ENGINE_BUILD = Build("engine", "uci_engine.search.entries", PEOPLE_BUILD)

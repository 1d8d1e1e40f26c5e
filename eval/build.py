"""The compiled evaluation's place in the build cache."""

from plywood_base.jit.build import Build

EVALUATION_SOURCES = ("plywood_base/jit/*.py", "chess_core/*.py", "eval/*.py")
EVALUATION_BUILD = Build("evaluation", "eval.entries", EVALUATION_SOURCES)

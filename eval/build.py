"""The compiled evaluation's place in the build cache."""

from plywood_base.jit.build import Build

EVALUATION_BUILD = Build("evaluation", "eval.entries")
NETWORK_BUILD = Build("network", "eval.network_entries")

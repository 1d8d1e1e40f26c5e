"""The compiled evaluation's place in the build cache."""

from plywood_base.jit.build import Build

PAIRS_BUILD = Build("pairs", "eval.pairs.entries")
EVALUATION_BUILD = Build("evaluation", "eval.entries", PAIRS_BUILD)
FEATURES_BUILD = Build("features", "eval.feature_entries")
NETWORK_BUILD = Build("network", "eval.network_entries")

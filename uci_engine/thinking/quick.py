"""A searcher with no engine around it."""

from collections.abc import Mapping

from eval.weights.packing import PackedWeights
from plywood_base.jit.records import CACHE_LINE, allocate_array
from uci_engine.search.table import Cluster
from uci_engine.thinking.build import ENGINE_BUILD
from uci_engine.thinking.searcher import Searcher

TABLE_BYTES = 4 << 20


def lone_searcher(weights: PackedWeights, params: Mapping[str, int]) -> Searcher:
    ENGINE_BUILD.load()
    searcher = Searcher()
    searcher.use_table(allocate_array(Cluster, TABLE_BYTES // CACHE_LINE))
    searcher.use_weights(weights)
    searcher.use_parameters(params)
    return searcher

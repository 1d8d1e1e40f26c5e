"""How many surprises a rule misses, for the nodes that it saves."""

from collections.abc import Iterator

import numpy as np

from plywood_base.listings import Listing
from tuning.bets.fit import Floats
from tuning.bets.sampling import Samples, counts_of, is_surprise
from uci_engine.search.bets.tables import MOVE_BET, NODE_BET

TITLES = {
    NODE_BET: "Reverse futility: a node at or above beta will stay there",
    MOVE_BET: "Move pruning: a move will not raise alpha",
}
HEADER = ("depth", "trials", "surprises", "nodes saved", "missed now", "by the new tables", "by margins alone")
FEWEST_SURPRISES = 20  # With fewer, a row would be noise.


def missed_by(logits: Floats, samples: Samples, nodes_to_save: float) -> float:
    """The share of the surprises that is lost if the longest odds are pruned until so many nodes are saved."""
    ranked = samples[np.argsort(logits[samples["cells"]].sum(axis=1), kind="stable")]
    is_pruned = np.cumsum(counts_of(ranked) * ranked["nodes"]) <= nodes_to_save
    return float(is_pruned[is_surprise(ranked)].mean())


def _rows(held_out: Samples, fitted: Floats, by_margins: Floats) -> Iterator[list[str]]:
    for depth in np.unique(held_out["depth"]):
        samples = held_out[held_out["depth"] == depth]
        counts, surprises = counts_of(samples), is_surprise(samples)
        nodes = counts * samples["nodes"]
        saved = nodes[samples["is_pruned"]].sum()
        if surprises.sum() >= FEWEST_SURPRISES and saved:
            shares = (
                surprises.sum() / counts.sum(),
                saved / nodes.sum(),
                samples["is_pruned"][surprises].mean(),
                missed_by(fitted, samples, saved),
                missed_by(by_margins, samples, saved),
            )
            yield [str(depth), f"{counts.sum():,.0f}", *(f"{share:.1%}" for share in shares)]


def report_on(bet: int, held_out: Samples, fitted: Floats, by_margins: Floats) -> Listing:
    return Listing(TITLES[bet], HEADER, list(_rows(held_out[~held_out["is_first"]], fitted, by_margins)))

"""The report of a fit to features."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from chess_core.constants import SQUARES
from chess_core.pages import write_board_page
from tuning.texel.features.files import FILES, FittedWeights
from tuning.texel.features.prior import Pull, Strengths
from tuning.texel.summary import FitSummary, calibration_plot, loss_plot
from tuning.texel.targets import Floats
from tuning.weights.tables import drawn_term

SHOWN_PARTS = 100  # If weights are not whole, the page shows hundredths.
PULL_NAMES = {
    Pull.START: "Toward the starting weights",
    Pull.ROW: "Between neighbours in a table",
    Pull.BOARD: "Between neighbouring squares",
    Pull.MIRROR: "Between the two wings",
}


@dataclass(frozen=True)
class FeaturesFit(FitSummary):
    fitted: FittedWeights
    strengths: Strengths

    sources_of_data = "`plywood-lab improve`, or with `selfplay --engine`, `extract` or `label` and then `export`"


def write_report(path: Path, summary: FeaturesFit, predictions: Mapping[str, Floats], targets: Floats) -> None:
    fitted = summary.fitted
    terms = []
    for name, array in fitted.arrays().items():
        axes = [(f"index {axis}", range(size)) for axis, size in enumerate(array.shape[:-1], 1)]
        shown = array if fitted.are_whole else array * SHOWN_PARTS
        terms.append(drawn_term(name, "", "Your terms", axes, shown, on_boards=array.shape[-2:-1] == (SQUARES,)))
    write_board_page(
        path,
        ["tuning.texel", "tuning.weights"],
        "features.html",
        {"terms": terms, "pairs": None, "phaseCount": len(fitted.phases)},
        summary=summary,
        plots=[loss_plot(summary.progress), calibration_plot(predictions, targets)],
        files=FILES,
        pulls=[(name, summary.strengths[pull]) for pull, name in PULL_NAMES.items() if pull in summary.strengths],
    )

"""What the report of any fit shows: its data, its loss, and its predictions against the labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.plots import GREY, inline_svg, new_figure
from tuning.texel.checkpoint import Checkpoint
from tuning.texel.targets import Floats, LabelScale

REPORT_FILE = "report.html"
CALIBRATION_BINS = 20

Plot = tuple[str, str, str]  # Its title, a note, and its SVG.


@dataclass(frozen=True)
class FitSummary:
    sources: list[tuple[str, int, int]]  # Name, positions, lines skipped.
    scales: list[LabelScale]
    progress: Checkpoint

    def headline(self) -> str:
        first, best = self.progress.validation_losses[0], min(self.progress.validation_losses)
        if best >= first:
            return f"The fit did not lower the loss on held-out games ({first:.6f}), so the starting weights are kept."
        return f"The loss on held-out games fell from {first:.6f} to {best:.6f}."


def loss_plot(progress: Checkpoint) -> Plot:
    figure, (plot,) = new_figure()
    plot.plot(progress.training_losses, label="training")
    plot.plot(progress.validation_losses, label="held out")
    plot.set(xlabel="epoch", ylabel="mean squared error")
    plot.legend()
    return "Loss", "The weights of the epoch with the lowest held-out loss are kept.", inline_svg(figure)


def calibration_plot(predictions: Mapping[str, Floats], targets: NDArray[Any]) -> Plot:
    figure, (plot,) = new_figure()
    plot.plot([0, 1], [0, 1], ":", color=GREY)
    for label, predicted in predictions.items():
        bins = np.array_split(np.argsort(predicted), min(CALIBRATION_BINS, len(predicted)))
        means = ([values[rows].mean() for rows in bins] for values in (predicted, targets))
        plot.plot(*means, "o-", ms=3, label=label)
    plot.set(xlabel="predicted result for White", ylabel="label")
    plot.legend()
    return "Predictions against labels", "Held-out positions, in groups of equal size.", inline_svg(figure)

"""What the report of any fit shows: its data, its loss, and its predictions against the labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plywood_base.plots import GREY, inline_svg, new_figure
from tuning.texel.checkpoint import Checkpoint
from tuning.texel.loss_change import MOST_FACTOR, LossChange
from tuning.texel.targets import Floats, LabelScale

REPORT_FILE = "report.html"
CALIBRATION_BINS = 20
FEWEST_POSITIONS = 5000  # Less is never advised.

Plot = tuple[str, str, str]  # Its title, a note, and its SVG.


@dataclass(frozen=True)
class FitSummary:
    sources: list[tuple[str, int, int]]  # Name, positions, lines skipped.
    scales: list[LabelScale]
    progress: Checkpoint
    gain: LossChange

    sources_of_data = "`plywood-lab positions` and `label`, or with `selfplay` or `extract`"

    def headline(self) -> str:
        gain = self.gain
        change = f"from {gain.before:.6f} to {gain.after:.6f}"
        if gain.is_clear:
            return f"The loss on held-out games fell {change}, which is well beyond their noise."
        if gain.over_start.value <= 0:
            return f"No gain: the loss on held-out games did not fall, but went {change}."
        if not gain.over_start.is_above(0):
            return f"No gain: the loss on held-out games went {change}, which is within their noise."
        return "No gain: on held-out games the fit predicts no better than calling every game even."

    def data_needed(self) -> str:
        wanted = sum(positions for _, positions, _ in self.sources) * self.gain.data_factor
        wanted = max(wanted, FEWEST_POSITIONS)
        rounded = round(wanted, 1 - len(str(int(wanted))))
        amount = "at least" if self.gain.data_factor == MOST_FACTOR else "about"
        return f"To show a gain would take {amount} {rounded:,.0f} positions."

    def advice(self) -> list[str]:
        """What to do about a fit without a gain."""
        if self.gain.is_clear:
            return []
        lines = ["Keep the weights that you have.", f"{self.data_needed()} Make more with {self.sources_of_data}."]
        if self.gain.over_nothing.value <= self.gain.over_nothing.error:
            lines.append("But first check the signs: the labels seem to have nothing to do with the positions.")
        return lines


def loss_plot(progress: Checkpoint) -> Plot:
    figure, (plot,) = new_figure()
    plot.plot(progress.training_losses, label="training")
    plot.plot(progress.validation_losses, label="held out")
    plot.set(xlabel="epoch", ylabel="mean squared error")
    plot.legend()
    return "Loss", "An epoch is one pass over the training games. Epoch 0 has the starting weights.", inline_svg(figure)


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

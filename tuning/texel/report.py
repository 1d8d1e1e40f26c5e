"""The report of a fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from markupsafe import Markup

from chess_core.pages import write_board_page
from eval import terms
from eval.terms import Term
from eval.weights.file import Weights
from eval.weights.vector import to_vector
from plywood_base.logistic import sigmoid
from plywood_base.plots import BLUE, GREY, ORANGE, inline_svg, new_figure
from tuning.data.sample_record import CODE_LETTERS
from tuning.data.samples import Samples, codes_of, set_codes
from tuning.texel.checkpoint import Checkpoint
from tuning.texel.model import Floats, Model
from tuning.texel.targets import LabelScale
from tuning.weights.tables import tables_data

PHASE_NAMES = ("middlegame", "endgame")
CALIBRATION_BINS = 20
EXAMPLES = 20_000


@dataclass(frozen=True)
class FitSummary:
    sources: list[tuple[str, int, int]]  # Name, positions, lines skipped.
    scales: list[LabelScale]
    before: Weights
    after: Weights
    progress: Checkpoint

    def headline(self) -> str:
        first, best = self.progress.validation_losses[0], min(self.progress.validation_losses)
        if best >= first:
            return f"The fit did not lower the loss on held-out games ({first:.6f}), so the starting weights are kept."
        return f"The loss on held-out games fell from {first:.6f} to {best:.6f}."


def _table(weights: Weights, term: Term, phase: int) -> Floats:
    return np.array(weights.table(term, phase), np.float64).reshape(term.shape)


def _loss_curves(progress: Checkpoint) -> Markup:
    figure, (plot,) = new_figure()
    plot.plot(progress.training_losses, label="training")
    plot.plot(progress.validation_losses, label="held out")
    plot.set(xlabel="epoch", ylabel="mean squared error")
    plot.legend()
    return inline_svg(figure)


def _piece_worth(model: Model, samples: Samples, weights: Weights) -> Iterator[int]:
    """What White loses on average, over all terms, when one piece of each kind leaves a position."""
    codes, vector = codes_of(samples), to_vector(weights)
    for letter in "PNBRQ":
        places = (codes == CODE_LETTERS.index(letter)) * (1 + np.random.default_rng(0).random(codes.shape))
        rows = np.flatnonzero(places.any(axis=1))
        fewer, without = codes[rows], samples[rows]
        fewer[np.arange(len(rows)), places[rows].argmax(axis=1)] = 0
        set_codes(without, fewer)
        yield round(np.sum(model.scores(samples[rows], vector) - model.scores(without, vector)) / max(len(rows), 1))


def _curves(summary: FitSummary, curves: list[tuple[str, str, Term, tuple[int | slice, ...]]]) -> Markup:
    figure, plots = new_figure(1, len(curves), height=2.6)
    for plot, (title, axis, term, row) in zip(plots, curves, strict=True):
        for phase, colour in enumerate((BLUE, ORANGE)):
            plot.plot(_table(summary.before, term, phase)[row], ":", color=colour, linewidth=1)
            plot.plot(_table(summary.after, term, phase)[row], color=colour, label=PHASE_NAMES[phase])
        plot.set(title=title, xlabel=axis)
    plots[0].set_ylabel("centipawns")
    plots[0].legend()
    return inline_svg(figure)


def _calibration(summary: FitSummary, model: Model, samples: Samples) -> Markup:
    figure, (plot,) = new_figure()
    plot.plot([0, 1], [0, 1], ":", color=GREY)
    results = samples["result"]
    for label, weights in (("after", summary.after), ("before", summary.before)):
        predicted = sigmoid(model.scores(samples, to_vector(weights)) * model.steepness[samples["source"]])
        bins = np.array_split(np.argsort(predicted), min(CALIBRATION_BINS, len(predicted)))
        plot.plot(
            [predicted[rows].mean() for rows in bins], [results[rows].mean() for rows in bins], "o-", ms=3, label=label
        )
    plot.set(xlabel="predicted result for White", ylabel="label")
    plot.legend()
    return inline_svg(figure)


def write_report(path: Path, summary: FitSummary, model: Model, held_out: Samples) -> None:
    examples = held_out[:: len(held_out) // EXAMPLES + 1].copy()
    tables = [weights.table(terms.MATERIAL, phase) for phase in (0, 1) for weights in (summary.before, summary.after)]
    mobility = (terms.KNIGHT_MOBILITY, terms.BISHOP_MOBILITY, terms.ROOK_MOBILITY, terms.QUEEN_MOBILITY)
    assault = "no queen, then 0 to 3 attackers"
    king_safety: list[tuple[str, str, Term, tuple[int | slice, ...]]] = [
        ("pressure, queen on", "signs of an attack", terms.KING_PRESSURE, (1,)),
        ("pressure, no queen", "signs of an attack", terms.KING_PRESSURE, (0,)),
        ("each safe knight check", assault, terms.SAFE_CHECKS, (slice(None), 0)),
        ("each weak square", assault, terms.WEAK_RING, ()),
    ]
    dotted = "Dotted lines are the starting weights."
    plots = [
        ("Loss", "The weights of the epoch with the lowest held-out loss are kept.", _loss_curves(summary.progress)),
        ("Mobility", dotted, _curves(summary, [(str(term.once_per), "safe squares", term, ()) for term in mobility])),
        ("King safety", f"For the king's own side. {dotted}", _curves(summary, king_safety)),
        (
            "Predictions against labels",
            "Held-out positions, in groups of equal size.",
            _calibration(summary, model, examples),
        ),
    ]
    for weights in (summary.before, summary.after):
        tables.append(list(_piece_worth(model, examples, weights)))
    piece_values = list(zip(terms.NON_KING.labels, *tables, strict=True))
    values = {"summary": summary, "piece_values": piece_values, "plots": plots}
    write_board_page(path, ["tuning.texel", "tuning.weights"], "texel.html", tables_data(summary.after), **values)

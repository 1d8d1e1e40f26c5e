"""The report of a fit of Plywood's own terms."""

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
from plywood_base.plots import BLUE, ORANGE, inline_svg, new_figure
from tuning.data.sample_record import CODE_LETTERS
from tuning.data.samples import Samples, codes_of, set_codes
from tuning.texel.objective import SampleObjective
from tuning.texel.summary import FitSummary, Plot, calibration_plot, loss_plot
from tuning.texel.targets import Floats
from tuning.weights.tables import tables_data

PHASE_NAMES = ("middlegame", "endgame")
EXAMPLES = 20_000


@dataclass(frozen=True)
class OwnFit(FitSummary):
    before: Weights
    after: Weights


def _table(weights: Weights, term: Term, phase: int) -> Floats:
    return weights.centipawns(term)[:, phase].reshape(term.shape)


def _piece_worth(objective: SampleObjective, samples: Samples, weights: Weights) -> Iterator[int]:
    """What White loses on average, over all terms, when one piece of each kind leaves a position."""
    codes, vector = codes_of(samples), to_vector(weights)
    for letter in "PNBRQ":
        lots = 1 + np.random.default_rng(0).random(codes.shape)  # The piece with the highest is taken off.
        places = np.where(codes == CODE_LETTERS.index(letter), lots, 0)
        rows = np.flatnonzero(places.any(axis=1))
        fewer, without = codes[rows], samples[rows]
        fewer[np.arange(len(rows)), places[rows].argmax(axis=1)] = 0
        set_codes(without, fewer)
        yield round(
            np.sum(objective.scores(samples[rows], vector) - objective.scores(without, vector)) / max(len(rows), 1)
        )


def _curves(summary: OwnFit, curves: list[tuple[str, str, Term, tuple[int | slice, ...]]]) -> Markup:
    figure, plots = new_figure(1, len(curves), height=2.6)
    for plot, (title, axis, term, row) in zip(plots, curves, strict=True):
        for phase, colour in enumerate((BLUE, ORANGE)):
            plot.plot(_table(summary.before, term, phase)[row], ":", color=colour, linewidth=1)
            plot.plot(_table(summary.after, term, phase)[row], color=colour, label=PHASE_NAMES[phase])
        plot.set(title=title, xlabel=axis)
    plots[0].set_ylabel("centipawns")
    plots[0].legend()
    return inline_svg(figure)


def _calibration(summary: OwnFit, objective: SampleObjective, samples: Samples) -> Plot:
    stages = {"after": summary.after, "before": summary.before}
    predictions = {name: objective.expected_results(samples, to_vector(weights)) for name, weights in stages.items()}
    return calibration_plot(predictions, samples["result"])


def write_report(path: Path, summary: OwnFit, objective: SampleObjective, held_out: Samples) -> None:
    examples = held_out[:: len(held_out) // EXAMPLES + 1].copy()
    material = [np.rint(weights.centipawns(terms.MATERIAL)).astype(int) for weights in (summary.before, summary.after)]
    tables = [values[:, phase].tolist() for phase in (0, 1) for values in material]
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
        loss_plot(summary.progress),
        ("Mobility", dotted, _curves(summary, [(str(term.once_per), "safe squares", term, ()) for term in mobility])),
        ("King safety", f"For the king's own side. {dotted}", _curves(summary, king_safety)),
        _calibration(summary, objective, examples),
    ]
    for weights in (summary.before, summary.after):
        tables.append(list(_piece_worth(objective, examples, weights)))
    piece_values = list(zip(terms.NON_KING.labels, *tables, strict=True))
    values = {"summary": summary, "piece_values": piece_values, "plots": plots}
    write_board_page(path, ["tuning.texel", "tuning.weights"], "texel.html", tables_data(summary.after), **values)

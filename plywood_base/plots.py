"""Plots for pages."""

import io
import warnings
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

BLUE, ORANGE, GREY, GREEN, RED = "#2563a8", "#d9772b", "#8a8f98", "#2e8b57", "#c0392b"
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, "#7d5ba6", GREY]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "plywood",
    "text.parse_math": False,  # An engine's name may hold dollar signs.
}


def new_figure(rows: int = 1, columns: int = 1, height: float = 3.2) -> tuple[Figure, list[Any]]:
    matplotlib.rcParams.update(STYLE)
    figure = Figure(figsize=(9, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False).flat)


def inline_svg(figure: Figure) -> Markup:
    buffer = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser has its own fonts.
        figure.savefig(buffer, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    text = buffer.getvalue()
    return Markup(text[text.index("<svg") :])

"""Self-contained HTML pages with inline plots. Templates escape all text that is not marked as markup."""

import io
import warnings
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from plywood_base.files import write_atomically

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


def write_page(path: Path, package: str, template: str, **values: object) -> None:
    """Render a template from the `templates` folder of `package`."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in (package, "plywood_base")])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    write_atomically(path, environment.get_template(template).render(**values))

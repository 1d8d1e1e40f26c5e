"""The plot of a comparison. It is apart, as the download has no matplotlib."""

from pathlib import Path

from plywood_app.comparison import Row
from plywood_base.plots import BLUE, ORANGE, new_figure


def plot(rows: list[Row], path: Path) -> None:
    figure, (nodes, branching) = new_figure(1, 2, height=3.4)
    names = [f"{row.name} ({row.value or 'too large'})" for row in rows]
    bars = nodes.barh(names, [row.nodes for row in rows], color=BLUE, log=True)
    nodes.bar_label(bars, [f" {row.nodes:,}" if row.nodes else "" for row in rows])
    nodes.set(xlabel="nodes", xlim=(1, 10 * max(row.nodes for row in rows) + 10))
    nodes.xaxis.set_major_formatter("{x:,.0f}")  # The usual log labels need math text, which is off.
    nodes.xaxis.set_minor_formatter("")
    bars = branching.barh(names, [row.branching for row in rows], color=ORANGE)
    branching.bar_label(bars, [f" {row.branching:.1f}" if row.nodes else "" for row in rows])
    branching.set(xlabel="effective branching factor", yticks=[])
    for axes in (nodes, branching):
        axes.invert_yaxis()
    figure.suptitle(f"Each technique at depth {rows[0].depth}, with the value that it finds")
    figure.savefig(path)

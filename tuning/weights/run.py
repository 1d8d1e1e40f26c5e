"""The `weights` command."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chess_core.pages import write_board_page
from eval.build import FEATURES_BUILD
from plywood_base.files import check_output
from plywood_base.terminal import compile_with_progress
from tuning.weights.describe import compare, describe, headline
from tuning.weights.influence import measure_influence, positions_from_play
from tuning.weights.tables import tables_data
from uci_engine.settings import load_checked_weights, notes_on
from uci_engine.thinking.build import ENGINE_BUILD

CAPTION_WIDTH = 100


def run_weights(names: list[str], html: Path | None) -> Iterator[str]:
    sets = [load_checked_weights(name) for name in names]
    if html:
        check_output(html, *(path for weights in sets for path in weights.files))
    compile_with_progress(ENGINE_BUILD)
    compile_with_progress(FEATURES_BUILD)
    boards = list(positions_from_play())
    influence = measure_influence(sets[0], boards)
    notes = []
    for name, weights in zip(names, sets, strict=True):
        notes += [headline(name, weights), *notes_on(weights, name)]
    if len(sets) == 1:
        title, exhibits = f"Weights: {names[0]}", describe(influence, sets[0], boards)
    else:
        first, second = sets
        notes.append("They are the same." if first == second else "All figures are for the second less the first.")
        if first.middlegame_scale != second.middlegame_scale:
            notes.append("The first's middlegame weights are shown in the unit of the second.")
        sets[0] = replace(first, middlegame_scale=second.middlegame_scale)
        title, exhibits = f"Weights: {names[1]} less {names[0]}", compare(influence, *sets)
    exhibits = [exhibit for exhibit in exhibits if exhibit.listing.rows]
    if html:
        data = tables_data(*reversed(sets))
        write_board_page(html, ["tuning.weights"], "weights.html", data, title=title, notes=notes, exhibits=exhibits)
    yield from notes
    for listing, caption in exhibits:
        yield from listing.lines()
        yield from textwrap.wrap(caption, CAPTION_WIDTH, initial_indent="  ", subsequent_indent="  ")

"""The `weights` command."""

from collections.abc import Iterator
from pathlib import Path

from chess_core.pages import write_board_page
from eval.build import FEATURES_BUILD
from plywood_base.files import check_output
from plywood_base.terminal import compile_with_progress
from tuning.weights.describe import METHOD, compare, describe, headline
from tuning.weights.influence import measure_influence, positions_from_play
from tuning.weights.passers import passed_pawn_listings
from tuning.weights.tables import tables_data
from uci_engine.settings import load_checked_weights, notes_on
from uci_engine.thinking.build import ENGINE_BUILD


def run_weights(names: list[str], html: Path | None) -> Iterator[str]:
    sets = [load_checked_weights(name) for name in names]
    if html:
        check_output(html, *(path for weights in sets for path in weights.files))
    compile_with_progress(ENGINE_BUILD)
    compile_with_progress(FEATURES_BUILD)
    boards = list(positions_from_play())
    influence = measure_influence(sets[0], boards)
    notes = [
        note for name, one in zip(names, sets, strict=True) for note in (headline(name, one), *notes_on(one, name))
    ]
    if len(sets) == 1:
        title, listings = f"Weights: {names[0]}", describe(influence, sets[0])
        listings[1:1] = passed_pawn_listings(sets[0], boards)
    else:
        title, listings = f"Weights: {names[1]} less {names[0]}", compare(influence, *sets)
        notes.append("They are the same." if sets[0] == sets[1] else "All figures are for the second less the first.")
    notes.append(METHOD.format(count=influence.position_count))
    if html:
        data = tables_data(*reversed(sets))
        write_board_page(html, ["tuning.weights"], "weights.html", data, title=title, notes=notes, listings=listings)
    yield from notes
    for listing in listings:
        yield from listing.lines()

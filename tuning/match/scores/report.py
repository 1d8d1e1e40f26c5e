"""A tournament's standings, as text and as a page."""

import time
from pathlib import Path

import numpy as np
from markupsafe import Markup

from chess_core.pages import write_board_page
from plywood_base.listings import Listing
from plywood_base.pages import render_page
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.wording import NAMES, by_category
from tuning.match.scores.page_scripts import GAMES_PER_FILE, LIVE_FILE, SCRIPTS_FOLDER, TABLES_FILE, PageScripts
from tuning.match.scores.standings import Standings
from tuning.match.scores.statistics import estimate
from tuning.match.scores.wording import caveats, headline, no_verdict, pairs_summary, sentence, sprt_summary, strength

LARGEST_PLOTTED_ELO, FEWEST_PLOTTED = 1000, 5
PACKAGE = "tuning.match.scores"


def _cross_table(standings: Standings) -> Listing:
    ranking, places, rows = standings.ranking(), standings.places(), []
    for name, rating in ranking:
        duels = (standings.duels.get((name, other)) for other, _ in ranking)
        cells = (f"{duel.points:g}" if duel and duel.games else "-" for duel in duels)
        rows.append([f"{places[name]:2} {name}", f"{rating:+z.0f}", f"{standings.points(name):g}", *cells])
    return Listing("", ["", "rating", "points", *map(str, range(1, len(ranking) + 1))], rows)


def summary_lines(standings: Standings) -> list[str]:
    lines = [no_verdict(standings), headline(standings), sprt_summary(standings), *caveats(standings)]
    if len(standings.names) == 2:
        lines.append(pairs_summary(standings))
    else:
        lines += _cross_table(standings).table_lines()
    for name, forfeits in standings.forfeits.items():
        lines += [f"{name} forfeited {count}: {kind}" for kind, count in by_category(forfeits).items()]
    return list(filter(None, lines + standings.rounds.lines))


def progress_plots(standings: Standings) -> Markup:
    history = [*standings.history, (standings.games, standings.first.pairs)]
    points = [(games, found) for games, pairs in history if (found := estimate(pairs))]
    if len(points) < FEWEST_PLOTTED or standings.first.rests_on_forfeits:
        return Markup()
    from plywood_base.plots import BLUE, GREEN, GREY, RED, inline_svg, new_figure  # Late, as it is slow.

    games = [games for games, _ in points]
    values = [(found.elo, found.low, found.high) for _, found in points]
    elo, low, high = np.clip(values, -LARGEST_PLOTTED_ELO, LARGEST_PLOTTED_ELO).T
    figure, plots = new_figure(2 if standings.sprt else 1, height=5.4 if standings.sprt else 3.2)
    plots[0].axhline(0, color=GREY, linewidth=0.8)
    plots[0].fill_between(games, low, high, color=BLUE, alpha=0.15, linewidth=0, label="95% interval")
    plots[0].plot(games, elo, label="estimate")
    settled = len(points) // 10  # The first intervals are so wide that they would flatten the rest.
    plots[0].set(
        xlabel="games", ylabel="Elo", ylim=(min(low[settled:].min(), 0) - 10, max(high[settled:].max(), 0) + 10)
    )
    plots[0].legend()
    if standings.sprt:
        plots[1].plot([games for games, _ in history], [standings.sprt.llr(pairs) for _, pairs in history])
        for bound, colour, label in zip(standings.sprt.bounds, (RED, GREEN), ("accept H0", "accept H1"), strict=True):
            plots[1].axhline(bound, color=colour, linestyle="--", linewidth=1, label=label)
        plots[1].set(xlabel="games", ylabel="LLR")
        plots[1].legend()
    return inline_svg(figure)


def write_report(
    path: Path, standings: Standings, engines: list[EngineSpec], scripts: PageScripts, planned: int, running: bool
) -> None:
    engine_stats = {name: standings.engine_stats[name].as_json() for name in standings.names}
    values = {
        "standings": standings,
        "sentence": sentence(standings),
        "remarks": list(filter(None, [sprt_summary(standings), *caveats(standings)])),
        "pairs": pairs_summary(standings),
        "terminations": [(NAMES[termination], count) for termination, count in standings.terminations.most_common()],
        "strength": strength,
        "planned": planned,
        "engine_stats": engine_stats,
        "plots": progress_plots(standings),
    }
    parts = {
        "summary": Markup(render_page(PACKAGE, "summary.html", **values)),
        "tables": Markup(render_page(PACKAGE, "standings.html", **values)),
    }
    played = {"games": scripts.rows, "times": [one["seconds_by_move"] for one in engine_stats.values()]}
    data = {
        **played,
        "names": standings.names,
        "running": running,
        "finished": standings.finished,
        "written": time.time(),
        "folder": SCRIPTS_FOLDER,
        "liveFile": LIVE_FILE,
        "tablesFile": TABLES_FILE,
        "gamesPerFile": GAMES_PER_FILE,
    }
    write_board_page(path, [PACKAGE], "match.html", data=data, engines=engines, parts=parts)
    if running:
        scripts.publish({**played, "parts": parts})

"""Reviewed games as one page: a score graph for each, and a board for each turning point."""

from collections import Counter
from pathlib import Path

import chess
import chess.pgn
import chess.svg
from markupsafe import Markup

from plywood_base.pages import BLUE, GREY, ORANGE, RED, inline_svg, new_figure, write_page
from uci_engine.analysis.annotate import BETTER_LINE_PLIES
from uci_engine.analysis.review import MATE_SCORE, SMALLEST_REASON, VERDICTS, Fault, Ply, format_score

GRAPH_LIMIT = 6  # Pawns.
MARKS = {"Blunder": RED, "Mistake": ORANGE, "Inaccuracy": "#c9a800"}
BOARD_SIZE = 300


def _graph(plies: list[Ply]) -> Markup:
    figure, (plot,) = new_figure(height=2.6)
    moves = [ply.board.ply() / 2 + 1 for ply in plies]
    scores = [ply.score.white().score(mate_score=MATE_SCORE) / 100 for ply in plies]
    scores = [min(max(score, -GRAPH_LIMIT), GRAPH_LIMIT) for score in scores]
    plot.axhline(0, color=GREY, linewidth=0.8)
    plot.fill_between(moves, scores, color=BLUE, alpha=0.15, linewidth=0)
    plot.plot(moves, scores)
    for name, colour in MARKS.items():
        if marked := [at for at, ply in enumerate(plies) if ply.fault and ply.fault.name == name]:
            plot.plot(
                [moves[at] for at in marked], [scores[at] for at in marked], "o", color=colour, label=name.lower()
            )
            plot.legend(loc="upper left", ncols=len(MARKS))
    plot.set(xlabel="move", ylabel="pawns, for White")
    return inline_svg(figure)


def _moment(ply: Ply, fault: Fault) -> dict[str, object]:
    arrows = [
        chess.pgn.Arrow(move.from_square, move.to_square, color=colour)
        for move, colour in ((fault.best.pv[0], "green"), (ply.node.move, "red"))
    ]
    lines = [
        (label, ply.board.variation_san(line.pv[:BETTER_LINE_PLIES]), format_score(line.score))
        for label, line in (("Played", fault.played), ("Better", fault.best))
    ]
    changes = sorted((change, theme) for theme, change in fault.changes.items() if abs(change) >= SMALLEST_REASON)
    board = Markup(chess.svg.board(ply.board, arrows=arrows, size=BOARD_SIZE))
    return {"title": ply.title, "fault": fault, "board": board, "lines": lines, "changes": changes}


def game_section(game: chess.pgn.Game, plies: list[Ply]) -> dict[str, object]:
    counts = Counter((ply.board.turn, ply.fault.name) for ply in plies if ply.fault)
    players = [
        (game.headers.get(tag, "?"), [counts[side, name] for _, name, _ in VERDICTS])
        for tag, side in (("White", chess.WHITE), ("Black", chess.BLACK))
    ]
    moments = [_moment(ply, ply.fault) for ply in plies if ply.fault]
    return {"tags": game.headers, "players": players, "graph": _graph(plies) if plies else "", "moments": moments}


def write_games(path: Path, source: Path, sections: list[dict[str, object]]) -> None:
    write_page(path, "uci_engine.analysis", "games.html", source=source.name, games=sections)

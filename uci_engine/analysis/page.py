"""Reviewed games as one page. It holds them as data, and its script draws one at a time."""

from collections.abc import Iterable
from pathlib import Path

import chess
import chess.pgn
import chess.svg
from markupsafe import Markup

from plywood_base.pages import write_page
from uci_engine.analysis.annotate import describe
from uci_engine.analysis.review import Fault, Finding
from uci_engine.analysis.summary import Summary
from uci_engine.analysis.verdicts import SYMBOLS, Verdict, expected_points, format_score

SMALLEST_CHANGE = 10


def _letters(board: chess.Board) -> str:
    return "".join(piece.symbol() if (piece := board.piece_at(square)) else "." for square in chess.SQUARES)


def _steps(start: chess.Board, moves: Iterable[chess.Move]) -> list[list[object]]:
    """For each move its name, its squares, and what it changes, so that the script needs no rules of chess."""
    board, steps = start.copy(stack=False), list[list[object]]()
    for move in moves:
        name, before = board.san(move), board.copy(stack=False)
        board.push(move)
        changed = before.occupied ^ board.occupied | before.kings ^ board.kings
        changed |= before.occupied_co[chess.WHITE] ^ board.occupied_co[chess.WHITE]
        men = {square: board.piece_at(square) for square in chess.SquareSet(changed)}
        steps.append(
            [name, move.from_square, move.to_square, {at: man.symbol() if man else "." for at, man in men.items()}]
        )
    return steps


def _fault(board: chess.Board, fault: Fault) -> dict[str, object]:
    changes = sorted((change, theme) for theme, change in fault.changes.items() if abs(change) >= SMALLEST_CHANGE)
    return {
        "verdict": fault.verdict,
        "symbol": SYMBOLS[Verdict(fault.verdict)],
        "text": describe(board, fault),
        "lines": [_steps(board, map(chess.Move.from_uci, line)) for line in (fault.best, fault.played)],
        "themes": [f"{theme} {change / 100:+.1f}" for change, theme in changes],
    }


def game_data(
    game: chess.pgn.Game, findings: list[Finding], players: list[Summary], flipped: bool
) -> dict[str, object]:
    board, moves, faults = game.board(), list(game.mainline_moves())[: len(findings)], {}
    for ply, (move, finding) in enumerate(zip(moves, findings, strict=True)):
        if finding.fault:
            faults[ply] = _fault(board, finding.fault)
        board.push(move)
    tags, start = game.headers, game.board()
    return {
        "title": f"{tags['White']} – {tags['Black']}, {tags['Result']}",
        "details": " · ".join(tags[tag] for tag in ("Event", "Site", "Date") if tags.get(tag, "").strip("?.")),
        "start": _letters(start),
        "firstPly": start.ply(),
        "flipped": flipped,
        "steps": _steps(start, moves),
        "scores": [format_score(finding.score) for finding in findings],
        "chances": [round(100 * expected_points(finding.score)) for finding in findings],
        "faults": faults,
        "players": [[one.name, f"{one.accuracy:.0f}%", *(one.verdicts[name] for name in Verdict)] for one in players],
    }


def write_games(path: Path, source: Path, games: list[dict[str, object]], player: Summary | None) -> None:
    pieces = {letter: Markup(drawing) for letter, drawing in chess.svg.PIECES.items()}
    values = {"source": source.name, "games": games, "player": player, "pieces": pieces, "verdicts": list(Verdict)}
    write_page(path, "uci_engine.analysis", "games.html", **values)

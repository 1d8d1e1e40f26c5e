"""Reviewed games as one page. It holds them as data, and its script draws one at a time."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import chess
import chess.pgn

from chess_core.pages import write_board_page
from plywood_base.listings import Listing
from uci_engine.analysis.judging.findings import Finding
from uci_engine.analysis.judging.summary import Summary
from uci_engine.analysis.judging.verdicts import Verdict
from uci_engine.analysis.lines.scores import expected_points, moves_to_mate
from uci_engine.analysis.output.breakdown import known_tags
from uci_engine.analysis.output.wording import VERDICTS, describe, format_accuracy, format_score, sum_up, symbol

COMMAND = re.compile(r"\[%[^\]]*\]")
NAG_SYMBOLS = dict(enumerate(("!", "?", "!!", "??", "!?", "?!"), chess.pgn.NAG_GOOD_MOVE))


def _spelt(board: chess.Board, move: chess.Move) -> str:
    return f"{board.uci(move, chess960=True)}:{board.san(move)}"


def _line(start: chess.Board, moves: Iterable[chess.Move]) -> Iterator[str]:
    board = start.copy(stack=False)
    for move in moves:
        yield _spelt(board, move)
        board.push(move)


def _text(comments: Iterable[str]) -> str:
    return " ".join(COMMAND.sub("", " ".join(comments)).split())


def _score(score: int | None) -> list[object] | None:
    if score is None:
        return None
    return ["checkmate" if moves_to_mate(abs(score)) == 0 else format_score(score), round(100 * expected_points(score))]


def _review(board: chess.Board, finding: Finding) -> dict[str, object]:
    fields: dict[str, object] = {
        "score": _score(finding.score),
        "best": " ".join(_line(board, finding.best)),
        "bestScore": _score(finding.best_score),
        "text": describe(board, finding),
    }
    if fault := finding.fault:
        fields["verdict"] = fault.verdict
        fields["reply"] = " ".join([*_line(board, fault.played)][1:])
        fields["legal"] = " ".join(_spelt(board, move) for move in board.legal_moves)
        fields["good"] = [board.uci(move, chess960=True) for move in fault.good]
    return fields | ({"symbol": symbol(finding)} if symbol(finding) else {})


def _moves(game: chess.pgn.Game, findings: list[Finding]) -> list[dict[str, object]]:
    """The game's tree as a list. Each move comes after its parent, and the first of brothers is the main one."""
    reviewed = {id(node): finding for node, finding in zip(game.mainline(), findings, strict=False)}
    moves: list[dict[str, object]] = []
    waiting: list[tuple[chess.pgn.GameNode, int, chess.Board]] = [(game, 0, game.board())]
    while waiting:
        parent, number, board = waiting.pop()
        for node in parent.variations:
            after = board.copy(stack=False)
            after.push(node.move)
            if after.was_into_check():
                continue
            fields: dict[str, object] = {"parent": number, "move": _spelt(board, node.move), "clock": node.clock()}
            fields["comment"] = _text([*node.starting_comments, *node.comments])
            fields["symbol"] = "".join(NAG_SYMBOLS.get(nag, "") for nag in sorted(node.nags))
            if id(node) in reviewed:
                fields |= _review(board, reviewed[id(node)])
            moves.append({name: value for name, value in fields.items() if value not in (None, "")})
            waiting.append((node, len(moves), after))
    return moves


def game_data(game: chess.pgn.Game, findings: list[Finding], players: dict[chess.Color, Summary]) -> dict[str, object]:
    tags = game.headers
    names = [tags[tag] + "".join(f" ({elo})" for elo in known_tags(game, f"{tag}Elo")) for tag in ("White", "Black")]
    return {
        "title": f"{tags['White']} – {tags['Black']}, {tags['Result']}",
        "names": names,
        "details": " · ".join(known_tags(game, "ECO", "Opening", "Variation", "Event", "Site", "Date", "TimeControl")),
        "fen": game.board().fen(),
        "comment": _text(game.comments),
        "flipped": chess.WHITE not in players,
        "moves": _moves(game, findings),
        "players": [
            [
                f"{chess.COLOR_NAMES[side].title()}: {one.name}",
                format_accuracy(one),
                *(one.verdicts[name] for name in Verdict),
            ]
            for side, one in players.items()
        ],
    }


def write_games(
    path: Path, source: Path, games: list[dict[str, object]], player: Summary | None, listings: list[Listing]
) -> None:
    values = {"source": source.name, "player": player, "listings": listings, "verdicts": VERDICTS.values()}
    values["summary"] = sum_up(player) if player else ""
    write_board_page(path, ["uci_engine.analysis.output"], "games.html", games, **values)

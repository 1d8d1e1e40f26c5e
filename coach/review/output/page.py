"""Reviewed games as one page. It holds them as data, and its script draws one at a time."""

import re
from collections.abc import Iterable
from pathlib import Path

import chess
import chess.pgn

from chess_core.facts.lines import PlayedLine
from chess_core.facts.outcome import BLACK_WINS, DRAW, WHITE_WINS
from chess_core.pages import legal_moves_of, spelt, spelt_line, write_board_page
from coach.review.judging.findings import Finding, Refutation
from coach.review.judging.judgement import Judgement
from coach.review.judging.openings import opening_of
from coach.review.judging.summary import Summary
from coach.review.judging.verdicts import Verdict
from coach.review.lines.finder import shown
from coach.review.lines.scores import expected_points, for_side, moves_to_mate
from coach.review.output.breakdown import known_tags
from coach.review.output.wording import (
    VERDICTS,
    blame,
    describe,
    difficulty,
    format_accuracy,
    name_opening,
    refusal,
    refute,
    score_for,
    sum_up,
    symbol,
)
from coach.review.reasons.claims import Reason
from coach.wording import side_name
from plywood_base.listings import Listing

MEASURES = ["Accuracy", *VERDICTS.values()]
COMMAND = re.compile(r"\[%[^\]]*\]")
TIME_CONTROL = re.compile(r"(?P<seconds>[0-9]{1,6})(?:\+(?P<increment>[0-9]+))?")
RESULTS = {WHITE_WINS: "White won.", BLACK_WINS: "Black won.", DRAW: "The game was drawn."}
NAG_SYMBOLS = dict(enumerate(("!", "?", "!!", "??", "!?", "?!"), chess.pgn.NAG_GOOD_MOVE))


def _reply(board: chess.Board, played: list[chess.Move]) -> str:
    return spelt_line(board, played).partition(" ")[2]


def _text(comments: Iterable[str]) -> str:
    return " ".join(COMMAND.sub("", " ".join(comments)).split())


def _score(side: chess.Color, score: int | None) -> list[object] | None:
    """The words, White's chances in per cent, and whether the words count the moves to a mate."""
    if score is None:
        return None
    return [score_for(side, score), round(100 * expected_points(score)), moves_to_mate(abs(score)) is not None]


def _colour_class(finding: Finding) -> str | None:
    if finding.fault:
        return finding.fault.verdict
    if finding.praise:
        return "praised"
    return "slide" if finding.slide else None


def _is_miss(reason: Reason | None) -> bool:
    """Then no reply punishes the move."""
    return reason is not None and reason.missed


def _review(board: chess.Board, finding: Finding) -> dict[str, object]:
    """All that one move's box says is from its player's point of view."""
    fields: dict[str, object] = {
        "score": _score(board.turn, finding.score),
        "best": spelt_line(board, finding.best),
        "bestScore": _score(board.turn, finding.best_score),
        "text": describe(board, finding),
        "kind": _colour_class(finding),
    }
    if fault := finding.fault:
        fields["verdict"] = fault.verdict
        fields["isMiss"] = _is_miss(fault.reason)
        fields["reply"] = _reply(board, fault.played)
        fields["legal"] = legal_moves_of(board)
        fields["good"] = [board.uci(move, chess960=True) for move in fault.good]
        fields["wrong"] = dict(_refuted(board, one) for one in fault.refutations)
        fields["ease"] = fault.difficulty.share if fault.difficulty else 0
        fields["difficulty"] = difficulty(fault.difficulty)
    return fields | ({"symbol": symbol(finding)} if symbol(finding) else {})


def _refuted(board: chess.Board, refutation: Refutation) -> tuple[str, list[str]]:
    """The move, with the words and the reply."""
    move, *reply = PlayedLine(board, refutation.line).in_uci()
    return move, [refute(board, refutation), *reply]


def punishment_of(judgement: Judgement) -> str | None:
    """The reply to draw as an arrow."""
    reply = judgement.reply
    return judgement.board.uci(reply, chess960=True) if reply else None


def tried_move_data(judgement: Judgement) -> dict[str, object]:
    """A move that is tried on the board gets the fields of one that was played in the game."""
    board, best, played, verdict = judgement.board, judgement.best, judgement.played, judgement.verdict
    is_best = best.line.moves[0] == played.line.moves[0]
    approval = "That is the best move." if is_best else "That is about as good as the best move."
    text = approval if judgement.is_accepted else f"That {refusal(judgement)}."
    return {
        "score": _score(board.turn, for_side(board.turn, played.score)),
        "best": spelt_line(board, shown(best.line)),
        "bestScore": _score(board.turn, for_side(board.turn, best.score)),
        "reply": _reply(board, shown(played.line)),
        "text": blame(board, verdict, judgement.reason) if verdict else text,
        "kind": verdict,
        "verdict": verdict,
        "isMiss": _is_miss(judgement.reason) if verdict else False,
    }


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
            fields: dict[str, object] = {"parent": number, "move": spelt(board, node.move), "clock": node.clock()}
            fields["comment"] = _text([*node.starting_comments, *node.comments])
            fields["symbol"] = "".join(NAG_SYMBOLS.get(nag, "") for nag in sorted(node.nags))
            if id(node) in reviewed:
                fields |= _review(board, reviewed[id(node)])
            moves.append({name: value for name, value in fields.items() if value not in (None, "")})
            waiting.append((node, len(moves), after))
    return moves


def _player(game: chess.pgn.Game, side: str) -> str:
    """With the rating, unless the name has it, as that of a level does."""
    name = game.headers[side]
    return name + "".join(f" ({elo})" for elo in known_tags(game, f"{side}Elo") if elo not in name.split())


def _clock(time_control: str) -> str:
    """In minutes, as players say it, where PGN has seconds."""
    simple = TIME_CONTROL.fullmatch(time_control)
    if not simple:
        return time_control
    minutes, seconds = divmod(int(simple["seconds"]), 60)
    length = f"{minutes}:{seconds:02}" if seconds else minutes
    return f"{length}+{simple['increment'] or 0}"


def game_data(game: chess.pgn.Game, findings: list[Finding], players: dict[chess.Color, Summary]) -> dict[str, object]:
    tags = game.headers
    clock = [_clock(one) for one in known_tags(game, "TimeControl")]
    opening = opening_of(game)
    named = (
        known_tags(game, "ECO", "Opening", "Variation") if "Opening" in tags or not opening else [name_opening(opening)]
    )
    return {
        "title": f"{tags['White']} – {tags['Black']}, {tags['Result']}",
        "names": [_player(game, "White"), _player(game, "Black")],
        "result": RESULTS.get(tags["Result"]),
        "details": " · ".join(named + known_tags(game, "Event", "Site", "Date") + clock),
        "fen": game.board().fen(),
        "comment": _text(game.comments),
        "flipped": chess.WHITE not in players,
        "moves": _moves(game, findings),
        "judged": [side_name(side) for side in players],
        "players": [[format_accuracy(one), *(one.verdicts[name] for name in Verdict)] for one in players.values()],
    }


def write_games(
    path: Path, source: Path, games: list[dict[str, object]], player: Summary | None, listings: list[Listing]
) -> None:
    values = {"source": source.name, "player": player, "listings": listings, "measures": MEASURES}
    values["summary"] = sum_up(player) if player else ""
    write_board_page(path, ["coach.review.output"], "games.html", games, **values)

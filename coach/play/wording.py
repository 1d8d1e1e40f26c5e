"""A game in words, and as PGN."""

import chess
import chess.pgn

from coach.play.game import Cause, Ending, Game, Style
from coach.wording import side_name
from uci_engine.version import NAME

CAUSES = {
    Cause.CHECKMATE: "by checkmate",
    Cause.STALEMATE: "by stalemate",
    Cause.INSUFFICIENT_MATERIAL: "as neither side can mate",
    Cause.FIFTY_MOVES: "by the fifty-move rule",
    Cause.THREEFOLD_REPETITION: "by repetition",
    Cause.RESIGNATION: "by resignation",
    Cause.AGREEMENT: "by agreement",
    Cause.TIME: "on time",
}


def player_name(game: Game, side: chess.Color) -> str:
    style = "" if game.setup.style == Style.DEFAULT else f" {game.setup.style}"
    return "You" if side == game.setup.side else f"{NAME} {game.setup.level}{style}"


def describe_ending(ending: Ending) -> str:
    if ending.winner is not None:
        return f"{side_name(ending.winner)} wins {CAUSES[ending.cause]}."
    return (
        "Drawn: a flag fell, but the other side cannot mate."
        if ending.cause == Cause.TIME
        else f"Drawn {CAUSES[ending.cause]}."
    )


def as_pgn(game: Game) -> chess.pgn.Game:
    pgn, setup, ending = chess.pgn.Game.from_board(game.board()), game.setup, game.ending()
    pgn.headers.update(Event="Casual game", Date=game.date, Result=ending.result if ending else "*")
    pgn.headers.update({side_name(side): player_name(game, side) for side in chess.COLORS})
    pgn.headers[f"{side_name(not setup.side)}Elo"] = str(setup.level)
    pgn.headers["TimeControl"] = f"{setup.seconds:g}+{setup.increment:g}" if setup.seconds else "-"
    if ending:
        pgn.headers["Termination"] = "time forfeit" if ending.cause == Cause.TIME else "normal"
    for node, seconds in zip(pgn.mainline(), game.clocks, strict=False):
        node.set_clock(round(seconds, 1))
    return pgn

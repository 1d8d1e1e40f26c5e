"""A game against Plywood as PGN, and back."""

import re

import chess
import chess.pgn

from chess_core.facts.outcome import BLACK_WINS, DRAW, WHITE_WINS, Outcome, Termination
from chess_core.notation.pgn import COLUMNS, moves_of
from coach.play.game import CasualGame, Setup, Style
from coach.wording import side_name
from plywood_base.errors import InputError
from uci_engine.options import ELO
from uci_engine.version import NAME

PERSON = "You"
UNFINISHED, TIME_FORFEIT = "*", "time forfeit"
WINNERS = {WHITE_WINS: chess.WHITE, BLACK_WINS: chess.BLACK, DRAW: None}
OPPONENT = re.compile(rf"{NAME} (?P<level>[0-9]{{3,4}})(?: (?P<style>{'|'.join(Style)}))?")
TIME_CONTROL = re.compile(r"(?P<seconds>[1-9][0-9]{0,4}(?:\.[0-9]+)?)\+(?P<increment>[0-9]{1,5}(?:\.[0-9]+)?)")


def player_name(setup: Setup, side: chess.Color) -> str:
    if side == setup.side:
        return PERSON
    return f"{NAME} {setup.level}" if setup.style == Style.DEFAULT else f"{NAME} {setup.level} {setup.style}"


def pgn_of(game: CasualGame) -> str:
    pgn, setup, outcome = chess.pgn.Game.from_board(game.board()), game.setup, game.outcome()
    pgn.headers.update(Event="Casual game", Date=game.date, Result=outcome.result if outcome else UNFINISHED)
    pgn.headers.update({side_name(side): player_name(setup, side) for side in chess.COLORS})
    pgn.headers[f"{side_name(not setup.side)}Elo"] = str(setup.level)
    pgn.headers["TimeControl"] = f"{setup.seconds:.0f}+{setup.increment:.0f}" if setup.seconds else "-"
    if outcome:
        pgn.headers["Termination"] = TIME_FORFEIT if outcome.termination == Termination.TIME else "normal"
    for node, seconds in zip(pgn.mainline(), game.clocks, strict=False):
        node.set_clock(round(seconds, 1))
    return pgn.accept(chess.pgn.StringExporter(columns=COLUMNS)) + "\n"


def pairing_of(tags: chess.pgn.Headers) -> Setup | None:
    """The person's side and the opponent, if the tags name the two players as `pgn_of` does."""
    for side in chess.COLORS:
        opponent = OPPONENT.fullmatch(tags[side_name(not side)])
        if tags[side_name(side)] == PERSON and opponent and ELO.minimum <= int(opponent["level"]) <= ELO.maximum:
            return Setup(side, int(opponent["level"]), Style(opponent["style"] or Style.DEFAULT))
    return None


def _clocks(pgn: chess.pgn.Game, seconds: float) -> list[float]:
    """A move that the user has added has no clock, and takes no time."""
    clocks = [seconds, seconds]
    for node in pgn.mainline():
        left = node.clock()
        clocks.append(clocks[-2] if left is None else left)
    return clocks[2:]


def _decision(tags: chess.pgn.Headers) -> Outcome | None:
    if tags["Result"] not in WINNERS:
        return None
    winner = WINNERS[tags["Result"]]
    if tags.get("Termination") == TIME_FORFEIT:
        return Outcome(Termination.TIME, winner)
    return Outcome(Termination.AGREEMENT if winner is None else Termination.RESIGNATION, winner)


def game_of(pgn: chess.pgn.Game, name: str, has_coach: bool) -> CasualGame:
    pairing = pairing_of(pgn.headers)
    if not pairing:
        raise InputError(f"only a game against {NAME} can be resumed")
    control = TIME_CONTROL.fullmatch(pgn.headers.get("TimeControl", ""))
    seconds, increment = (float(control["seconds"]), float(control["increment"])) if control else (None, 0.0)
    setup = Setup(pairing.side, pairing.level, pairing.style, seconds, increment, pgn.board().fen(), has_coach)
    moves = moves_of(pgn.end().board()).split()
    game = CasualGame(
        name, pgn.headers["Date"], setup, moves, _clocks(pgn, seconds) if seconds else [], is_coached=True
    )
    if not game.outcome():
        game.decision = _decision(pgn.headers)
    return game

"""The game on the board, as its page draws it."""

from dataclasses import asdict

import chess

from chess_core.facts.outcome import Outcome
from chess_core.pages import king_in_check, legal_moves_of, spelt_line
from coach.play import wording
from coach.play.current import GameSnapshot
from coach.play.game import CasualGame
from coach.play.game_pgn import player_name
from coach.review.judging.judgement import Judgement
from coach.review.output.page import punishment_of


def _advice(warning: Judgement) -> dict[str, object]:
    return {"text": wording.advice(warning), "reply": punishment_of(warning)}


def _outcome(outcome: Outcome, person: chess.Color) -> dict[str, object]:
    headline, how = wording.headline(outcome, person), wording.how_it_ended(outcome)
    return {"headline": headline, "how": how, "isWon": outcome.winner == person}


def _game(game: CasualGame, snapshot: GameSnapshot) -> dict[str, object]:
    board, outcome = game.board(), game.outcome()
    players = [
        {
            "isWhiteSide": side,
            "name": player_name(game.setup, side),
            "seconds": game.seconds_left(side),
            "isOnClock": snapshot.is_clock_running and side == board.turn,
        }
        for side in chess.COLORS
    ]
    return {
        "name": game.name,
        "setup": asdict(game.setup),
        "players": players,
        "fen": board.root().fen(),
        "firstCheck": king_in_check(board.root()),
        "moves": spelt_line(board.root(), board.move_stack),
        "legal": legal_moves_of(board) if game.is_persons_turn and not outcome else "",
        "keptByTakeBack": game.plies_before_own_move,
        "outcome": outcome and _outcome(outcome, game.setup.side),
        "advice": snapshot.warning and _advice(snapshot.warning),
        "isStalled": snapshot.opponent_error is not None,
    }


def state_of(snapshot: GameSnapshot) -> dict[str, object]:
    problems = [
        snapshot.save_error and wording.save_failure(snapshot.save_error),
        snapshot.opponent_error and wording.opponent_failure(snapshot.opponent_error),
        snapshot.coach_error and wording.coach_failure(snapshot.coach_error),
    ]
    return {
        "version": snapshot.version,
        "game": snapshot.game and _game(snapshot.game, snapshot),
        "problems": [problem for problem in problems if problem],
        "isSaved": snapshot.save_error is None,
    }

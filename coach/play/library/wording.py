"""The list of games in words."""

import re

import chess

from chess_core.notation.pgn import LETTERS_HINT
from coach.play.game_pgn import UNFINISHED, WINNERS
from coach.play.library.importing import BadGame, ImportProgress
from coach.play.library.reviews import Digest
from coach.play.wording import cause_of
from coach.review.judging.verdicts import Verdict
from coach.wording import counted

MOST_NAMED_GAMES = 100
FILE_AND_LINE = re.compile(r"^.*?:([0-9]+): ")


def result_for(result: str, side: chess.Color | None) -> str:
    """`side` is the person's, if it is known."""
    if result == UNFINISHED:
        return "Unfinished"
    if side is None or result not in WINNERS:
        return result
    return {side: "Won", not side: "Lost", None: "Drawn"}[WINNERS[result]]


def tone_of(result: str, side: chess.Color | None) -> str:
    winner = WINNERS.get(result)
    if side is None or winner is None:
        return ""
    return "good" if winner == side else "bad"


def describe_digest(digest: Digest) -> str:
    parts = [] if digest.accuracy is None else [f"{digest.accuracy:.0f}% accuracy"]
    for verdict, noun in ((Verdict.BLUNDER, "blunder"), (Verdict.MISTAKE, "mistake")):
        if count := digest.verdicts.get(verdict):
            parts.append(counted(count, noun))
    return ", ".join(parts)


def describe_import(progress: ImportProgress, is_done: bool) -> str:
    if not is_done:
        return f"Adding {counted(progress.total, 'game')}…"
    sentences = [f"Added {counted(progress.added, 'game')}." if progress.added else "No game was added."]
    if progress.known:
        sentences.append(f"Skipped {counted(progress.known, 'duplicate')}.")
    if progress.bad:
        sentences.append(f"Left out {counted(len(progress.bad), 'game')} that cannot be used.")
    if progress.error:
        sentences.append(f"The rest could not be saved ({cause_of(progress.error)}). Add the file again later.")
    return " ".join(sentences)


def _name_bad_game(game: BadGame) -> str:
    players = f" ({game.white} – {game.black})" if game.white and game.black else ""
    fault = FILE_AND_LINE.sub(r"line \1: ", str(game.error).removesuffix(LETTERS_HINT))
    return f"Game {game.number}{players}, {fault}."


def name_bad_games(games: list[BadGame]) -> list[str]:
    rest = [f"And {len(games) - MOST_NAMED_GAMES:,} more."] if len(games) > MOST_NAMED_GAMES else []
    return [*map(_name_bad_game, games[:MOST_NAMED_GAMES]), *rest]


def review_failure(errors: list[Exception]) -> str:
    return f"The review of {counted(len(errors), 'game')} failed ({cause_of(errors[0])})."

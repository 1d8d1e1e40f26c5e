"""How a game ended, in words. `results.json` and the journal hold these spellings, so they must stay."""

from collections import Counter

import chess

from chess_core.facts.outcome import Outcome, Termination

SIDE_NAMES = {chess.WHITE: "White", chess.BLACK: "Black"}
CANNOT_BE_MATED = ", but cannot be mated"
ADJUDICATIONS = (Termination.ADJUDICATION, Termination.TABLEBASE, Termination.MOVE_LIMIT)
# Each with the PGN standard's word for it.
FORFEITS = {
    Termination.TIME: "time forfeit",
    Termination.ILLEGAL_MOVE: "rules infraction",
    Termination.OUTPUT_FLOOD: "rules infraction",
    Termination.CRASH: "abandoned",
    Termination.STALLED: "abandoned",
}
NAMES = {termination: termination.replace("_", " ") for termination in Termination}
NAMES |= {Termination.FIFTY_MOVES: "fifty-move rule", Termination.TIME: "time forfeit"}


def termination_tag(termination: Termination) -> str:
    return FORFEITS.get(termination, "adjudication" if termination in ADJUDICATIONS else "normal")


def category(termination: Termination) -> str:
    """As the tag, but each kind of forfeit keeps its own name."""
    return NAMES[termination] if termination in FORFEITS else termination_tag(termination)


def by_category(terminations: Counter[Termination]) -> Counter[str]:
    return Counter(map(category, terminations.elements()))


def outcome_text(outcome: Outcome) -> str:
    name = NAMES[outcome.termination]
    if outcome.termination in (Termination.FIFTY_MOVES, Termination.MOVE_LIMIT):
        name = f"the {name}"
    if outcome.winner is None:
        return f"Draw by {name}"
    verb = "mates" if outcome.termination == Termination.CHECKMATE else f"wins by {name}"
    return f"{SIDE_NAMES[outcome.winner]} {verb}"

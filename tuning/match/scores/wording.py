"""Standings in words."""

import math

from tuning.match.game.wording import by_category
from tuning.match.scores.standings import Scorecard, Standings
from tuning.match.scores.statistics import EloModel, estimate

MORE_OPENINGS = "For new games, give --openings a larger book; `plywood-lab openings` makes one."
OUTCOMES = {"H1": "H1 accepted (passed)", "H0": "H0 accepted (failed)", None: "undecided"}
SUREST = 0.999


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _forfeits(standings: Standings) -> str:
    return ", ".join(
        f"{kinds.total()} by {name} ({', '.join(by_category(kinds))})"
        for name, kinds in standings.forfeits.items()
        if kinds
    )


def mishaps(standings: Standings) -> str:
    """For the end of any sentence that gives a verdict."""
    forfeits = _forfeits(standings) and f"; forfeited, of {standings.games} games: {_forfeits(standings)}"
    replays = f"; played again, as the referee stood still: {standings.replays}" if standings.replays else ""
    return forfeits + replays


def no_verdict(standings: Standings) -> str:
    said = f"No verdict, as forfeits decided the test. Of {standings.games} games: {_forfeits(standings)}"
    return said if standings.is_void else ""


def strength(scorecard: Scorecard) -> str:
    """The Elo that may be claimed. A crash or a loss on time says nothing of chess."""
    if not scorecard.rests_on_forfeits:
        return str(scorecard.estimate or "")
    earned = estimate(scorecard.earned_pairs)
    return f"{earned} in the pairs without a forfeit" if earned else "no Elo (every pair had a forfeit)"


def status(standings: Standings) -> str:
    first, sprt = standings.first, standings.sprt
    parts = [f"{standings.names[0]} {first}"]
    if first.estimate and not first.rests_on_forfeits:
        parts.append(first.estimate.interval)
    if sprt:
        parts.append(sprt.describe(first.pairs))
    return "  ".join(parts)


def sprt_summary(standings: Standings) -> str:
    if not (sprt := standings.sprt):
        return ""
    outcome = "no verdict" if standings.is_void else OUTCOMES[standings.verdict]
    model = "" if sprt.model == EloModel.LOGISTIC else f" {sprt.model}"
    test = f"SPRT [{sprt.elo0:g}, {sprt.elo1:g}]{model}"
    return f"{test}: {outcome}, {sprt.describe(standings.first.pairs)}{mishaps(standings)}"


def pairs_summary(standings: Standings) -> str:
    counts = ", ".join(map(str, standings.first.pairs))
    return f"Pairs in which {standings.names[0]} made 0, ½, 1, 1½ and 2 points: [{counts}]"


def illegal_line(name: str, line: str) -> str:
    return f"{name} gave a PV with an illegal move: {line}"


def caveats(standings: Standings) -> list[str]:
    lines = [illegal_line(name, line) for name, line in standings.illegal_lines.items()]
    if standings.mixed_builds:
        lines.append(f"Builds were mixed: {_listed(standings.mixed_builds)} changed after some of these games.")
    if standings.repeats:
        lines.append(
            f"{standings.repeats} of the games repeat earlier ones move for move, and add nothing to the Elo or a "
            f"test. {MORE_OPENINGS}"
        )
    elif standings.test and standings.finished and not standings.test.is_over:
        lines.append(f"The games ran out before the test ended. Raise --games to go on. {MORE_OPENINGS}")
    return lines


def _leaders(standings: Standings) -> list[str]:
    return [name for name, place in standings.places().items() if place == 1]


def _lead(standings: Standings) -> str:
    leaders = _leaders(standings)
    points = standings.points(leaders[0])
    if len(leaders) > 1:
        return f"{_listed(leaders)} share {'first place' if standings.finished else 'the lead'}, with {points:g} points"
    return f"{leaders[0]} {'wins' if standings.finished else 'leads'}, with {points:g} points"


def headline(standings: Standings) -> str:
    names, first = standings.names, standings.first
    if len(names) > 2 and not standings.is_gauntlet:
        leader, *others = _leaders(standings)
        return _lead(standings) + ("" if others else f": {standings.totals[leader]}") + mishaps(standings)
    elo = f", {strength(first)}" if first.estimate else ""
    return f"{names[0]} against {names[1] if len(names) == 2 else 'the field'}: {first}{elo}{mishaps(standings)}"


def _certainty(scorecard: Scorecard) -> str:
    """Of the side that has more points."""
    if not (found := scorecard.estimate):
        return ""
    if scorecard.rests_on_forfeits:
        return ", but the games without a forfeit do not show that it is stronger"
    if not found.sign:
        return ", which is too little to show that it is stronger"
    sure = max(found.superiority, 1 - found.superiority)
    how_sure = f"over {SUREST:.1%}" if sure > SUREST else f"{sure:.1%}"
    bound = min(abs(found.low), abs(found.high))
    size = f"at least {bound:.0f}" if math.isinf(found.elo) else f"about {abs(found.elo):.0f}"
    return f": it is {how_sure} sure to be the stronger, by {size} Elo"


def _duel(first: str, second: str, scorecard: Scorecard, finished: bool) -> str:
    points, rest = scorecard.points, scorecard.games - scorecard.points
    if points == rest:
        return f"{first} and {second} {'drew' if finished else 'are level,'} {points:g} to {rest:g}"
    winner, loser = (first, second) if points > rest else (second, first)
    score = f"{max(points, rest):g} to {min(points, rest):g}"
    return f"{winner} {'beat' if finished else 'leads'} {loser} by {score}{_certainty(scorecard)}"


def _is_clearly_ahead(pairs: list[int], rivals_pairs: list[int]) -> bool:
    ours, theirs = estimate(pairs), estimate(rivals_pairs)
    return bool(ours and theirs and ours.low > theirs.high)


def _margin(standings: Standings) -> str:
    (leader, _), (second, _), *_ = standings.ranking()
    margin = standings.points(leader) - standings.points(second)
    if standings.rounds.reached and standings.finished:
        return ", by winning the final"
    if not margin:
        return f", ahead of {second} by its opponents' points alone"
    lead = f", {margin:g} more than {second}"
    ours, theirs = standings.totals[leader], standings.totals[second]
    if not _is_clearly_ahead(ours.pairs, theirs.pairs):
        return f"{lead}, which is within what chance can do"
    if not _is_clearly_ahead(ours.earned_pairs, theirs.earned_pairs):
        return f"{lead}, but the games without a forfeit do not show that it is stronger"
    return f"{lead}, which is beyond what chance can do"


def sentence(standings: Standings) -> str:
    """Who won, by how much, and how sure that is."""
    names = standings.names
    if standings.is_void:
        return f"{no_verdict(standings)}."
    if not standings.games:
        return "No game has ended yet."
    if len(names) == 2 or standings.is_gauntlet:
        said = _duel(names[0], names[1] if len(names) == 2 else "the field", standings.first, standings.finished)
    else:
        said = _lead(standings) + (_margin(standings) if len(_leaders(standings)) == 1 else "")
    return f"{said}{mishaps(standings)}."

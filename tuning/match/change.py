"""`plywood-lab test`: does the working tree play better than a commit?"""

import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.fingerprints import fingerprint
from plywood_base.jit.build import cache_folder
from plywood_base.terminal import warn
from tuning.match.engines.limits import Limits
from tuning.match.engines.revisions import SHORT_HASH, commit_of, engine_from, sources_at, working_sources
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import Opening
from tuning.match.game.referee import Rules
from tuning.match.ledger import REPORT_FILE
from tuning.match.scores.statistics import Sprt
from tuning.match.tournament import Tournament, run_tournament
from tuning.runs.workers import WorkerConfig


@dataclass(frozen=True)
class SprtPlan:
    limits: Limits
    sprt: Sprt
    games: int
    openings: list[Opening]


def _bench(engine: EngineSpec) -> str:
    done = subprocess.run([*engine.command_line(), "bench"], stdout=subprocess.PIPE, text=True)
    if done.returncode or not done.stdout.strip():
        raise InputError(f"bench failed in the {engine.name} engine")
    last = done.stdout.splitlines()[-1]
    print(f"Bench, {engine.name}: {last}", file=sys.stderr)
    return last.split()[0]


def run_test(base: str, trial: SprtPlan, out: Path | None, where: WorkerConfig) -> list[str]:
    commit, new = commit_of(base), working_sources()
    old = sources_at(commit)
    if new == old:
        raise InputError(f"the engine in the working tree is the same as at {base}; name an earlier commit")
    engines = [
        replace(engine_from(sources, name), limits=trial.limits) for sources, name in ((new, "new"), (old, "base"))
    ]
    new_bench, old_bench = map(_bench, engines)
    match = Tournament(
        engines, trial.games, trial.openings, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN), sprt=trial.sprt
    )
    out = out or cache_folder() / "tests" / fingerprint(sorted((match.settings() | {"games": None}).items()))
    print(f"Report: {out / REPORT_FILE}", file=sys.stderr)
    standings = run_tournament(match, out, where)
    for caveat in standings.caveats():
        warn(caveat)
    return [
        f"{standings.first.estimate} against {commit[:SHORT_HASH]} at {trial.limits}{standings.forfeit_clause()}",
        f"{standings.games} games: {standings.first}, pairs {standings.first.pairs}",
        standings.sprt_summary(),
        f"Bench: {new_bench} ({'unchanged' if new_bench == old_bench else f'was {old_bench}'})",
    ]

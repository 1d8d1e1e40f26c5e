"""`plywood-lab test`: does the working tree play better than a commit?"""

import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plywood_base.errors import InputError
from plywood_base.fingerprints import fingerprint
from plywood_base.folders import data_folder, rescue_from_cache
from plywood_base.terminal import inform, warn
from tuning.match.engines.limits import Limits
from tuning.match.engines.projects import AuthorsProject, PlywoodProject
from tuning.match.engines.repository import SHORT_HASH
from tuning.match.engines.spec import EngineSpec
from tuning.match.game.adjudication import QUICK_DRAW, QUICK_RESIGN
from tuning.match.game.openings import Opening, as_begun, book_fingerprint
from tuning.match.game.referee import Rules
from tuning.match.ledger import REPORT_FILE
from tuning.match.scores.statistics import Sprt
from tuning.match.scores.wording import caveats, mishaps, no_verdict, sprt_summary, strength
from tuning.match.tournament import Tournament, run_tournament
from tuning.runs.folder import stored_settings
from tuning.runs.settings import agrees
from tuning.runs.workers import WorkerConfig

TESTS_FOLDER = "tests"
BENCH_SECONDS = 120
BENCH_COUNT = re.compile(r"(\d+) nodes|nodes(?: searched)?\s*:\s*(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class SprtPlan:
    limits: Limits
    sprt: Sprt
    games: int
    openings: Sequence[Opening]


def _bench(engine: EngineSpec) -> str | None:
    """Its node count, if it has that command."""
    command = [*engine.command_line(), "bench"]
    try:
        done = subprocess.run(command, input=b"quit\n", capture_output=True, cwd=engine.folder, timeout=BENCH_SECONDS)
    except subprocess.TimeoutExpired:
        return None
    lines = (done.stderr + b"\n" + done.stdout).decode(errors="replace").splitlines()
    found = [count for line in lines if not line.startswith("info") and (count := BENCH_COUNT.search(line))]
    if done.returncode or not found:
        return None
    inform(f"Bench, {engine.name}: {found[-1].string}")
    return found[-1][1] or found[-1][2]


def _bench_lines(new: str | None, old: str | None) -> list[str]:
    if not (new and old):
        return []
    return [f"Bench: {new} (unchanged)" if new == old else f"Bench: {new} (was {old})"]


def run_test(
    project: PlywoodProject | AuthorsProject, base: str, plan: SprtPlan, out: Path | None, where: WorkerConfig
) -> list[str]:
    commit = project.repository.commit_of(base)
    if not project.has_changed(commit):
        raise InputError(f"the engine in the working tree is the same as at {base}; name an earlier commit")
    engines = [replace(project.engine(at, name), limits=plan.limits) for at, name in ((None, "new"), (commit, "base"))]
    benches = list(map(_bench, engines))
    match = Tournament(engines, plan.games, plan.openings, Rules(draw=QUICK_DRAW, resign=QUICK_RESIGN), sprt=plan.sprt)
    if not out:
        rescue_from_cache(f"{TESTS_FOLDER}/*")
        out = data_folder() / TESTS_FOLDER / _folder_name(match)
    inform(f"Report: {out / REPORT_FILE}")
    standings = run_tournament(match, out, where)
    for caveat in caveats(standings):
        warn(caveat)
    return [
        *filter(None, [no_verdict(standings)]),
        f"{strength(standings.first)} against {commit[:SHORT_HASH]} at {plan.limits}{mishaps(standings)}",
        f"{standings.games} games: {standings.first}, pairs {standings.first.pairs}",
        sprt_summary(standings),
        *_bench_lines(*benches),
    ]


def _folder_name(match: Tournament) -> str:
    """That of an earlier run of the same test, if there is one."""
    settings = match.settings()
    del settings["games"]
    for folder in (data_folder() / TESTS_FOLDER).glob("*"):
        stored = stored_settings(folder)
        if not all(agrees(stored, name, wanted) for name, wanted in settings.items() if name != "openings"):
            continue
        if stored["openings"] == book_fingerprint(as_begun(match.openings, stored)):
            return folder.name
    return fingerprint(sorted(settings.items()))

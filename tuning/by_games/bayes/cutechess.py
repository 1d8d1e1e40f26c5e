"""Our match runner behind the part of cutechess-cli's interface that chess-tuning-tools calls."""

import json
import random
import shlex
import sys
from collections import Counter
from pathlib import Path

from plywood_base.errors import InputError
from tuning.match.adjudication import DrawRule, ResignRule
from tuning.match.engines import EngineSpec, engine_from_words
from tuning.match.openings import load_openings
from tuning.match.referee import Rules, play_game
from tuning.match.tournament import Tournament
from tuning.runs.journal import append_durably
from tuning.runs.workers import Site
from uci_engine.uci.parse import parse_setoption

FAILURE_FILE = "failure.txt"  # The tool swallows our output, so an error is left here.


def _group_flags(arguments: list[str]) -> list[tuple[str, list[str]]]:
    flags: list[tuple[str, list[str]]] = []
    for argument in arguments:
        if argument.startswith("-"):
            flags.append((argument[1:], []))
        else:
            flags[-1][1].append(argument)
    return flags


def _pairs(words: list[str]) -> dict[str, str]:
    return {key: value for key, _, value in (word.partition("=") for word in words)}


def _engine(words: list[str]) -> EngineSpec:
    settings = _pairs(words)
    entry = next(entry for entry in json.loads(Path("engines.json").read_bytes()) if entry["name"] == settings["conf"])
    command, *arguments = shlex.split(entry["command"])
    lines = (line for line in entry["initStrings"] if line.startswith("setoption"))
    return engine_from_words(
        [
            f"cmd={command}",
            f"name={entry['name']}",
            *(f"arg={argument}" for argument in arguments),
            *("option.{}={}".format(*parse_setoption(line)) for line in lines),
            *(f"{key}={settings[key]}" for key in ("tc", "st", "nodes", "depth") if key in settings),
        ]
    )


def _opening_seed(seed: str, pgn: Path) -> int:
    """Differs for each match of a run, and repeats when the run is repeated."""
    played = pgn.read_bytes().count(b"[Event ") if pgn.exists() else 0
    return random.Random(f"{seed} {played}").getrandbits(32)


def play(seed: str, arguments: list[str]) -> None:
    grouped = _group_flags(arguments)
    flags, engines = dict(grouped), [_engine(words) for flag, words in grouped if flag == "engine"]
    draw, resign = (_pairs(flags.get(flag, [])) for flag in ("draw", "resign"))
    rules = Rules(
        draw=DrawRule(int(draw["movenumber"]), int(draw["movecount"]), int(draw["score"])) if draw else None,
        resign=ResignRule(int(resign["movecount"]), int(resign["score"])) if resign else None,
    )
    pgn = Path(flags["pgnout"][0])
    openings = load_openings(Path(_pairs(flags["openings"])["file"]), _opening_seed(seed, pgn))
    tournament = Tournament(engines, 2 * int(flags["rounds"][0]), openings, rules)
    first, second = (engine.name for engine in engines)
    tally: Counter[float] = Counter()
    with Site(int(flags["concurrency"][0])).open() as workers:
        for game in workers.run(play_game, tournament.schedule()):
            tally[game.white_points if game.white == first else 1 - game.white_points] += 1
            append_durably(pgn, f"{game.pgn}\n\n")
            score = (tally[1] + tally[0.5] / 2) / tally.total()
            print(f"Finished game {game.number + 1} ({game.white} vs {game.black}): {game.result} {{{game.reason}}}")
            print(
                f"Score of {first} vs {second}: {tally[1]} - {tally[0]} - {tally[0.5]}  [{score:.3f}] {tally.total()}",
                flush=True,
            )


if __name__ == "__main__":
    try:
        play(sys.argv[1], sys.argv[2:])
    except (InputError, OSError) as error:
        Path(FAILURE_FILE).write_text(str(error), encoding="utf-8")
        sys.exit(1)

"""The option table. The `uci` reply, validation and the Python API all derive from it."""

import math
from dataclasses import dataclass
from typing import Literal

from plywood_base.errors import InputError, quoted
from uci_engine.search.parameters import PARAMETERS

Value = bool | int | str

ALGORITHMS = ("plywood", "minimax", "alphabeta", "expectimax", "mcts")
EMPTY = "<empty>"
NOTE = "note: "  # Marks a `Note` over UCI.


class Note(str):
    """A warning about an option that was taken as given."""


@dataclass(frozen=True)
class Option:
    name: str
    kind: Literal["check", "spin", "combo", "string", "button"]
    default: Value
    effect: str
    minimum: int = 0
    maximum: int = 0
    choices: tuple[str, ...] = ()

    def parse(self, value: object) -> Value:
        text = "" if value is None else str(value).strip()
        if self.kind == "spin":
            return self._parse_number(text)
        if self.kind in ("check", "combo"):
            choices = self.choices or ("true", "false")
            if text.lower() not in choices:
                raise InputError(f"{self.name} must be {' or '.join(choices)}, not {quoted(text)}")
            return text.lower() if self.choices else text.lower() == "true"
        if len(text) > 1 and text[0] == text[-1] == '"':  # As Windows copies a path.
            text = text[1:-1]
        return "" if text == EMPTY else text

    def _parse_number(self, text: str) -> int:
        try:
            number = float(text)  # Tuners send unrounded values.
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and self.minimum <= round(number) <= self.maximum):
            raise InputError(f"{self.name} must be a number from {self.minimum} to {self.maximum}, not {quoted(text)}")
        return round(number)


HASH = Option("Hash", "spin", 32, "Size of the hash table in MB.", 1, 1 << 20)
CLEAR_HASH = Option("Clear Hash", "button", "", "Forget all that earlier searches have learnt.")
THREADS = Option("Threads", "spin", 1, "Search threads. Each takes 5 MB.", 1, 256)
MULTI_PV = Option("MultiPV", "spin", 1, "How many best lines to report.", 1, 256)
PONDER = Option("Ponder", "check", False, "Tells the engine that it may get to think on the opponent's time.")
MOVE_OVERHEAD = Option("Move Overhead", "spin", 10, "Milliseconds lost per move to the GUI or network.", 0, 10_000)
CHESS960 = Option("UCI_Chess960", "check", False, "Play Chess960, and write castling as king takes rook.")
DEBUG_LOG = Option("Debug Log File", "string", "", "Append all UCI traffic to this file.")
EVAL_FILE = Option("EvalFile", "string", "default", "A weights file, or the name of built-in weights.")
NETWORK_FILE = Option("NetworkFile", "string", "", "Evaluate by Stockfish 15.1's network, from this file.")
SELECTIVE = Option("Selective", "check", True, "False turns off all that can change the minimax value.")
WAIT_FOR_COMPILE = Option("WaitForCompile", "check", False, "Make `isready` wait for the first compile to end.")
SYZYGY_PATH = Option("SyzygyPath", "string", "", "Folders of Syzygy tables, separated by `:` (`;` on Windows).")
SYZYGY_LIMIT = Option("SyzygyProbeLimit", "spin", 7, "Probe only positions with at most this many men.", 0, 7)
SYZYGY_DEPTH = Option(
    "SyzygyProbeDepth", "spin", 1, "The least depth left at which to probe the largest tables.", 1, 100
)
SYZYGY_50_MOVES = Option("Syzygy50MoveRule", "check", True, "Count a win that takes over fifty moves as a draw.")
OWN_BOOK = Option("OwnBook", "check", False, "Play from `BookFile` while it has a move.")
BOOK_FILE = Option("BookFile", "string", "", "A Polyglot opening book.")
ANALYSE_MODE = Option("UCI_AnalyseMode", "check", False, "Analysing rather than playing: no book, and no contempt.")
LIMIT_STRENGTH = Option("UCI_LimitStrength", "check", False, "Play at `UCI_Elo`.")
ELO = Option("UCI_Elo", "spin", 1500, "Approximate strength under `UCI_LimitStrength`.", 600, 3900)
SKILL_LEVEL = Option("Skill Level", "spin", 20, "Below 20, play weaker. `UCI_LimitStrength` overrides it.", 0, 20)
PEOPLE_FILE = Option("PeopleFile", "string", "", "Your own model of people's moves, for the levels up to 2200.")
CONTEMPT = Option("Contempt", "spin", 0, "In play, a draw is worth so many centipawns less than zero.", -100, 100)
SHOW_WDL = Option("UCI_ShowWDL", "check", False, "Add win, draw and loss chances to `info`.")
ALGORITHM = Option("Algorithm", "combo", "plywood", "The engine, or a textbook search.", choices=ALGORITHMS)

OPTIONS = [value for value in list(globals().values()) if isinstance(value, Option)]


def parameter_options() -> list[Option]:
    return [Option(name, "spin", p.default, "", p.minimum, p.maximum) for name, p in PARAMETERS.items()]


def weight_option(name: str, default: int = 0) -> Option:
    from eval.terms import MAX_WEIGHT

    return Option(name, "spin", default, "", -MAX_WEIGHT, MAX_WEIGHT)


def tuning_options() -> list[Option]:
    """Every search parameter and single weight, with the values of the default weights file."""
    from eval.weights.file import weight_slots
    from eval.weights.sources import load_weights

    weights = load_weights("default")
    return parameter_options() + [weight_option(name, weights.single(name)) for name in weight_slots()]


_BY_NAME = {option.name.lower(): option for option in OPTIONS + parameter_options()}


def find_option(name: str) -> Option:
    from eval.weights.file import weight_slots

    key = " ".join(name.lower().split())
    if key in _BY_NAME:
        return _BY_NAME[key]
    if key in weight_slots():
        return weight_option(key)
    raise InputError(f"unknown option {quoted(name)}")

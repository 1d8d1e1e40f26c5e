"""A command line of fastchess or cutechess-cli, in the flags of `match`."""

import re
import shlex
from dataclasses import dataclass

from plywood_base.errors import InputError, quoted
from tuning.match.engines.notation import split_words
from uci_engine.uci.parse import parse_setoption

FLAG = re.compile(r"--?[A-Za-z][\w-]*(=.*)?")
# These change no game.
IGNORED_FLAGS = {
    *("-ratinginterval", "-scoreinterval", "-autosaveinterval", "-outcomeinterval", "-resultformat", "-report"),
    *("-output", "-log", "-debug", "-recover", "-wait", "-force-concurrency", "-show-latency"),
}
IGNORED_SETTINGS = {"stderr", "trust", "debug"}
SAME_SETTINGS = {"cmd", "name", "dir", "arg", "conf", "rev", "proto", "tc", "st", "nodes", "depth", "restart"}
RENAMED_FLAGS = {
    "-event": "--event",
    "-site": "--site",
    "-tb": "--tb",
    "-tbpieces": "--tb-men",
    "-maxmoves": "--max-moves",
    "-srand": "--seed",
}
CHOICES = {
    "-tournament": {"roundrobin": [], "round-robin": [], "gauntlet": ["--gauntlet"], "knockout": ["--knockout"]},
    "-variant": {"standard": [], "fischerandom": ["--chess960"]},
}
CUTE_CHESS_WORDS = re.compile(
    r"-(debug|resultformat|outcomeinterval)|round-robin|knockout|restart=auto|ponder|trust"
    r"|(conf|arg|initstr|stderr|policy)=.*"
)


@dataclass(frozen=True)
class Translation:
    words: list[str]
    notes: list[str]


def is_pasted(words: list[str]) -> bool:
    return "-engine" in words


def _unsupported(what: str, advice: str = "") -> InputError:
    return InputError(f"{what} is not supported{advice and f': {advice}'}")


def _grouped(words: list[str]) -> list[tuple[str, list[str]]]:
    groups: list[tuple[str, list[str]]] = []
    for word in words:
        if FLAG.fullmatch(word):
            groups.append((word, []))
        elif groups:
            groups[-1][1].append(word)
        else:
            raise InputError(f"{quoted(word)} stands before any flag; with -engine, each engine needs one")
    return groups


def _settings(flag: str, words: list[str], needed: str, optional: str = "") -> dict[str, str]:
    settings = {key: value for key, _, value in (word.partition("=") for word in words)}
    for key in settings.keys() - {*needed.split(), *optional.split()}:
        raise _unsupported(f"{flag} {quoted(key)}")
    for key in needed.split():
        if not settings.get(key):
            raise InputError(f"{flag} needs {key}=")
    return settings


def _engine_settings(word: str) -> list[str]:
    key, _, value = word.partition("=")
    if key in SAME_SETTINGS or key.startswith("option."):
        return [word]
    if key in IGNORED_SETTINGS:
        return []
    if key == "args":
        return [f"arg={argument}" for argument in split_words(value)]
    if key == "plies":
        return [f"depth={value}"]
    if key == "ponder":
        return [f"ponder={value or 'true'}"]
    if key == "initstr" and all(line.startswith("setoption") for line in value.split("\\n")):
        return ["option.{}={}".format(*parse_setoption(line)) for line in value.split("\\n")]
    raise _unsupported(f"the engine setting {quoted(word)}")


class _Translator:
    """Each step takes the flags that it knows out of `_flags`."""

    def __init__(self, words: list[str]) -> None:
        groups = _grouped(words)
        self._engines = [values for flag, values in groups if flag == "-engine"]
        self._each = [word for flag, values in groups if flag == "-each" for word in values]
        self._own = [word for flag, values in groups if flag.startswith("--") for word in (flag, *values)]
        self._flags = {flag: values for flag, values in groups if flag not in ("-engine", "-each") and flag[1] != "-"}
        tell_tales = [word for word in words if CUTE_CHESS_WORDS.fullmatch(word)]
        if self._flags.get("-pgnout") and not any(word.startswith("file=") for word in self._flags["-pgnout"]):
            tell_tales.append("-pgnout FILE")
        self._is_cute_chess = bool(tell_tales)
        self._dialect = f"cutechess-cli's, because of {quoted(tell_tales[0])}" if tell_tales else "fastchess's"
        self._facts: list[str] = []

    def translate(self) -> Translation:
        steps = (self._players, self._games, self._book, self._test, self._verdicts, self._choices, self._rest)
        words = [word for step in steps for word in step()] + self._own
        for flag in self._flags.keys() - IGNORED_FLAGS:
            raise _unsupported(flag)
        notes = [f"Read as {self._dialect}: {', '.join(self._facts)}."]
        if self._flags:
            notes.append(f"Ignored, as they change no game: {' '.join(self._flags)}")
        return Translation(words, [*notes, f"The same match: plywood-lab match {shlex.join(words)}"])

    def _value(self, flag: str, default: str) -> str:
        values = self._flags.pop(flag, [default])
        if len(values) != 1:
            raise InputError(f"{flag} takes one value")
        return values[0]

    def _count(self, flag: str, default: int) -> int:
        value = self._value(flag, str(default))
        if not value.isdecimal():
            raise InputError(f"{flag} takes a whole number, not {quoted(value)}")
        return int(value)

    def _players(self) -> list[str]:
        """Each engine gets all its settings. Its own come last, and so win."""
        engines, margins = [], set()
        for own in self._engines:
            words = [*self._each, *own]
            margin = [word.partition("=")[2] for word in words if word.startswith("timemargin=")]
            margins.add(margin[-1] if margin else None)
            kept = (word for word in words if not word.startswith("timemargin="))
            engines.append(shlex.join(setting for word in kept for setting in _engine_settings(word)))
        if len(margins) > 1:
            raise _unsupported("a timemargin= that differs between engines")
        return engines + [word for margin in margins if margin for word in ("--margin", margin)]

    def _games(self) -> list[str]:
        default = 1 if self._is_cute_chess else 2
        rounds, games = self._count("-rounds", default), self._count("-games", default)
        repeat = self._flags.pop("-repeat", None)
        if repeat not in (None, [], ["2"]):
            raise _unsupported("-repeat with a count other than 2")
        if repeat is not None and not self._is_cute_chess:
            games = 2
        has_pairs = repeat is not None if self._is_cute_chess else games == 2
        if not has_pairs and "-openings" in self._flags:
            raise _unsupported("-openings without -repeat", "each opening is played with both colours")
        if rounds * games % 2:
            raise _unsupported(f"an odd number of games (-rounds {rounds}, -games {games})", "they come in pairs")
        self._facts.append(f"{rounds * games} games for each pairing")
        return ["--games", str(rounds * games)]

    def _book(self) -> list[str]:
        if "-openings" not in self._flags:
            return ["--openings", "startpos"]
        book = _settings("-openings", self._flags.pop("-openings"), "file", "format order plies start policy")
        if book.get("policy", "default") != "default":
            raise _unsupported(f"-openings policy={book['policy']}")
        words = ["--openings", book["file"], "--opening-order", book.get("order", "sequential")]
        for key in ("plies", "start"):
            words += [f"--opening-{key}", book[key]] if key in book else []
        return words

    def _test(self) -> list[str]:
        if "-sprt" not in self._flags:
            return []
        test = _settings("-sprt", self._flags.pop("-sprt"), "elo0 elo1", "alpha beta model")
        model = test.get("model", "logistic" if self._is_cute_chess else "normalized")
        if model == "bayesian":
            raise _unsupported("-sprt model=bayesian", "use logistic or normalized")
        self._facts.append(f"an SPRT in {model} Elo")
        numbers = [test["elo0"], test["elo1"], test.get("alpha", "0.05"), test.get("beta", "0.05")]
        return [f"--sprt={','.join(numbers)}", "--sprt-model", model]

    def _verdicts(self) -> list[str]:
        words = []
        if "-draw" in self._flags:
            rule = _settings("-draw", self._flags.pop("-draw"), "movenumber movecount score")
            words += ["--draw", "{movenumber},{movecount},{score}".format(**rule)]
            words += ["--draw-quiet"] if self._is_cute_chess else []
        if "-resign" in self._flags:
            rule = _settings("-resign", self._flags.pop("-resign"), "movecount score", "twosided")
            if rule.get("twosided", "false") not in ("true", "false"):
                raise InputError("-resign twosided= must be true or false")
            words += ["--resign", "{movecount},{score}".format(**rule)]
            words += [] if rule.get("twosided") == "true" else ["--resign-one-sided"]
        return words

    def _choices(self) -> list[str]:
        words: list[str] = []
        for flag, choices in CHOICES.items():
            choice = self._value(flag, next(iter(choices)))
            if choice not in choices:
                raise _unsupported(f"{flag} {choice}")
            words += choices[choice]
        if self._count("-seeds", 1) > 1 and "--gauntlet" in words:
            raise _unsupported("-seeds above 1 in a gauntlet")
        return words

    def _rest(self) -> list[str]:
        words = ["--concurrency", self._value("-concurrency", "1")]
        for flag, ours in RENAMED_FLAGS.items():
            words += [ours, self._value(flag, "")] if flag in self._flags else []
        if "-pgnout" in self._flags:
            values = self._flags.pop("-pgnout")
            files = [word.removeprefix("file=") for word in values if word.startswith("file=")] or values
            if not files:
                raise InputError("-pgnout needs a file")
            if "append=false" in values:
                raise _unsupported("-pgnout append=false")
            words += ["--pgn-out", files[0]]
        return words


def translate(words: list[str]) -> Translation:
    """Flags with two dashes are our own, and pass through."""
    return _Translator(words).translate()

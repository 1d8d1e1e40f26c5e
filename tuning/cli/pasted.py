"""A command line of fastchess or cutechess-cli, in the flags of `match`."""

import re
import shlex
from dataclasses import dataclass

from plywood_base.cores import usable_cores
from plywood_base.errors import InputError, quoted
from tuning.cli.dialects import VOCABULARIES, Groups, foreign_words
from tuning.match.engines.words import split_words
from tuning.match.game.adjudication import Dialect
from tuning.match.game.style import FIELDS
from uci_engine.uci.parse import parse_setoption

FLAG = re.compile(r"--?[A-Za-z][\w-]*(=.*)?")
DIALECT_FLAG = "--dialect"
RENAMED_FLAGS = {"-tb": "--tb", "-tbpieces": "--tb-men", "-maxmoves": "--max-moves", "-srand": "--seed"}
UNNAMED_PGN = "fastchess.pgn"
PAIR = 2


@dataclass(frozen=True)
class Translation:
    words: list[str]
    notes: list[str]


def is_pasted(words: list[str]) -> bool:
    return "-engine" in words


def _unsupported(what: str, advice: str = "") -> InputError:
    return InputError(f"{what} is not supported{advice and f': {advice}'}")


def _grouped(words: list[str]) -> Groups:
    groups = Groups()
    for word in words:
        if FLAG.fullmatch(word):
            flag, equals, value = word.partition("=")
            groups.append((flag, [value] if equals else []))
        elif groups:
            groups[-1][1].append(word)
        else:
            raise InputError(f"{quoted(word)} stands before any flag; with -engine, each engine needs one")
    return groups


def _is_classic_count(groups: Groups) -> bool:
    """As in `-games 1000 -repeat`."""
    flags = dict(groups)
    games = "".join(flags.get("-games", []))
    return "-repeat" in flags and games.isdecimal() and int(games) > PAIR


def _dialect_of(groups: Groups, named: list[str] | None) -> tuple[Dialect, str]:
    """And why. It is the one whose table has all the words."""
    foreign = {dialect: foreign_words(dialect, groups) for dialect in Dialect}
    if named is None:
        usual = Dialect.CUTECHESS if _is_classic_count(groups) else Dialect.FASTCHESS
        dialect = min(Dialect, key=lambda one: (len(foreign[one]), one != usual))
    elif (name := " ".join(named)) in list(Dialect):
        dialect = Dialect(name)
    else:
        raise InputError(f"{DIALECT_FLAG} takes {' or '.join(Dialect)}")
    (other,) = set(Dialect) - {dialect}
    for word in foreign[dialect]:
        is_mixed = word not in foreign[other]
        advice = f"it is {VOCABULARIES[other].program}'s, and this line is read as {VOCABULARIES[dialect].program}'s"
        raise _unsupported(quoted(word), advice if is_mixed else "")
    if named:
        return dialect, ""
    if foreign[other]:
        return dialect, f", because of {quoted(foreign[other][0])}"
    return dialect, f" (or give {DIALECT_FLAG} {other})"


def _engine_settings(word: str) -> list[str]:
    key, _, value = word.partition("=")
    if key == "args":
        return [f"arg={argument}" for argument in split_words(value)]
    if key == "plies":
        return [f"depth={value}"]
    if key == "ponder":
        return [f"ponder={value or 'true'}"]
    if key != "initstr":
        return [word]
    if not all(line.startswith("setoption") for line in value.split("\\n")):
        raise _unsupported(f"the engine setting {quoted(word)}")
    return ["option.{}={}".format(*parse_setoption(line)) for line in value.split("\\n")]


def _engine_argument(words: list[str], left_out: set[str]) -> str:
    kept = (word for word in words if word.partition("=")[0] not in left_out)
    return shlex.join(setting for word in kept for setting in _engine_settings(word))


def _keyed(words: list[str]) -> dict[str, str]:
    return {key: value for key, _, value in (word.partition("=") for word in words)}


class _Translator:
    """Each step takes the flags that it knows out of `_flags`."""

    def __init__(self, words: list[str]) -> None:
        ours, theirs = Groups(), Groups()
        for group in _grouped(words):
            (ours if group[0].startswith("--") else theirs).append(group)
        self._dialect, self._why = _dialect_of(theirs, dict(ours).get(DIALECT_FLAG))
        self._known, self._is_cute_chess = VOCABULARIES[self._dialect], self._dialect == Dialect.CUTECHESS
        self._engines = [values for flag, values in theirs if flag == "-engine"]
        self._each = [word for flag, values in theirs if flag == "-each" for word in values]
        self._own = [word for flag, values in ours if flag != DIALECT_FLAG for word in _own_words(flag, values)]
        self._flags = {flag: values for flag, values in theirs if flag not in ("-engine", "-each")}
        self._has_book, self._has_seed = "-openings" in self._flags, "-srand" in self._flags or "--seed" in self._own
        self._facts: list[str] = []
        self._notes: list[str] = []
        self._differences: list[str] = []  # From what that program would do.
        self._games_in_round, self._repeats = 0, True

    def translate(self) -> Translation:
        steps = (
            self._players,
            self._games,
            self._book,
            self._test,
            self._verdicts,
            self._choices,
            self._pgn,
            self._rest,
        )
        words = [word for step in steps for word in step()] + [DIALECT_FLAG, self._dialect, *self._own]
        notes = [f"Read as {self._known.program}'s{self._why}: {', '.join(self._facts)}.", *self._notes]
        if self._flags:
            notes.append(f"Ignored, as they change no game: {' '.join(self._flags)}")
        notes += self._differences
        likeness = "nearest" if self._differences else "same"
        return Translation(words, [*notes, f"The {likeness} match: plywood-lab match {shlex.join(words)}"])

    def _value(self, flag: str, default: str) -> str:
        values = self._flags.pop(flag, [default])
        if len(values) != 1:
            raise InputError(f"{flag} takes one value")
        return values[0]

    def _number(self, flag: str, default: int) -> int:
        value = self._value(flag, str(default))
        if not value.removeprefix("-").isdecimal():
            raise InputError(f"{flag} takes a whole number, not {quoted(value)}")
        return int(value)

    def _settings(self, flag: str, needed: str = "") -> dict[str, str]:
        settings = {**self._known.defaults.get(flag, {}), **_keyed(self._flags.pop(flag))}
        for key in needed.split():
            if not settings.get(key):
                raise InputError(f"{flag} needs {key}=")
        return settings

    def _overruled(self, own: list[str]) -> list[str]:
        """Both programs apply -each last. Only Cute Chess's `arg=` adds up."""
        shared = {word.partition("=")[0].lower(): word for word in self._each if not word.startswith("arg=")}
        kept = []
        for word in own:
            winner = shared.get(word.partition("=")[0].lower())
            if winner is None:
                kept.append(word)
            elif winner != word:
                self._notes.append(f"-each {winner} overrules an engine's {word}, as in {self._known.program}.")
        return kept

    def _players(self) -> list[str]:
        """Shared options stay shared, so that an engine may lack them."""
        options = [word for word in self._each if word.startswith("option.")]
        others = [word for word in self._each if word not in options]
        engines = [[*self._overruled(own), *others] for own in self._engines]
        words = ["--each", shlex.join(options)] if options else []
        left_out = set(self._known.idle_engine_keys)
        margin, *other_margins = {_keyed(engine).get("timemargin") for engine in engines}
        if margin and not other_margins:
            words += ["--margin", margin]
            left_out.add("timemargin")
        return [_engine_argument(engine, left_out) for engine in engines] + words

    def _games(self) -> list[str]:
        order = [flag for flag in self._flags if flag in ("-games", "-repeat")]
        rounds, games = self._number("-rounds", self._known.rounds), self._number("-games", self._known.rounds)
        repeat = self._flags.pop("-repeat", None)
        if repeat not in (None, [], [str(PAIR)]):
            raise _unsupported("-repeat with a count other than 2")
        if self._is_cute_chess:
            shares_opening = games == PAIR and self._policy() in ("round", "encounter")
            self._repeats = repeat is not None or shares_opening
        else:
            rounds, games = _as_fastchess_counts(rounds, games, repeats_last=order[-1:] == ["-repeat"])
            self._repeats = games == PAIR
        self._games_in_round, total = games, rounds * games
        if total % PAIR and self._repeats:
            raise _unsupported(f"-repeat with an odd number of games (-rounds {rounds}, -games {games})")
        words = ["--no-repeat"] if not self._repeats and (self._has_book or total % PAIR) else []
        if rounds == 0 and "-sprt" in self._flags:
            self._facts.append("games until the test ends")
            return words
        self._facts.append(f"{total} games for each pairing")
        return ["--games", str(total), *words]

    def _policy(self) -> str:
        return _keyed(self._flags.get("-openings", [])).get("policy", "default")

    def _book(self) -> list[str]:
        if not self._has_book:
            return ["--openings", "startpos"]
        policy, games_per_opening = self._policy(), PAIR if self._repeats else 1
        if policy != "default" and (policy not in ("round", "encounter") or self._games_in_round != games_per_opening):
            raise _unsupported(f"-openings policy={policy}", "each opening is played for one game or one pair")
        book = self._settings("-openings", "file")
        words = ["--openings", book["file"], "--opening-order", book.get("order", "sequential")]
        for key in ("plies", "start"):
            words += [f"--opening-{key}", book[key]] if key in book else []
        if book.get("order") == "random" and self._has_seed:
            self._differences.append(f"The openings differ: a seed shuffles them otherwise in {self._known.program}.")
        elif book.get("order") == "random":
            words.append("--fresh-seed")
        return words

    def _test(self) -> list[str]:
        if "-sprt" not in self._flags:
            return []
        test = self._settings("-sprt", "elo0 elo1")
        if test["model"] == "bayesian":
            raise _unsupported("-sprt model=bayesian", "use logistic or normalized")
        self._facts.append(f"an SPRT in {test['model']} Elo")
        if self._is_cute_chess or not self._repeats or "penta=false" in self._flags.get("-report", []):
            self._flags.pop("-report", None)
            self._differences.append(
                f"The test differs: {self._known.program} would count single games, and Plywood counts pairs."
            )
        return ["--sprt={elo0},{elo1},{alpha},{beta}".format(**test), "--sprt-model", test["model"]]

    def _verdicts(self) -> list[str]:
        words = []
        if "-draw" in self._flags:
            rule = self._settings("-draw", "movenumber movecount score")
            is_off = self._is_cute_chess and rule["movenumber"] == "0"
            if not is_off:
                words += ["--draw", "{movenumber},{movecount},{score}".format(**rule), "--draw-quiet"]
            if not is_off and rule["movecount"] == "0":
                self._notes.append(f"-draw movecount=0 draws every game that reaches move {rule['movenumber']}.")
        if "-resign" in self._flags:
            rule = self._settings("-resign", "movecount score")
            words += ["--resign", "{movecount},{score}".format(**rule)]
            if not _is_true("-resign", rule, "twosided"):
                words.append("--resign-one-sided")
        return words

    def _choices(self) -> list[str]:
        words: list[str] = []
        for flag, choices in self._known.choices.items():
            words += choices[self._value(flag, next(iter(choices)))]
        if self._number("-seeds", 1) > 1 and "--gauntlet" in words:
            raise _unsupported("-seeds above 1 in a gauntlet")
        if "--chess960" in words and not self._has_book:
            raise _unsupported("-variant fischerandom without -openings", "give a file of Chess960 positions")
        return words

    def _pgn(self) -> list[str]:
        if "-pgnout" not in self._flags:
            return []
        if self._is_cute_chess:
            file, *marks = self._flags.pop("-pgnout") or [""]
            if not file or set(marks) - {"min", "fi"}:
                raise InputError("-pgnout takes a file, and then min or fi")
            return ["--pgn-out", file, *(["--no-pgn-comments"] if "min" in marks else [])]
        pgn = self._settings("-pgnout")
        if _is_true("-pgnout", pgn, "latency") or "match_line" in pgn:
            self._notes.append("-pgnout latency= and match_line= are not written.")
        fields = ",".join(name for name in FIELDS if _is_true("-pgnout", pgn, name))
        words = ["--pgn-out", pgn.get("file") or UNNAMED_PGN]
        words += ["--pgn-notation", pgn["notation"]] if "notation" in pgn else []
        words += ["--pgn-fields", fields] if fields else []
        words += ["--no-pgn-comments"] if _is_true("-pgnout", pgn, "min") else []
        words += ["--pgn-replace"] if pgn.get("append") == "false" else []
        return words

    def _rest(self) -> list[str]:
        at_once = self._number("-concurrency", 1)  # From zero down, it counts from the number of cores.
        words = ["--concurrency", str(at_once if at_once > 0 else max(usable_cores() + at_once, 1))]
        for flag, ours in RENAMED_FLAGS.items():
            words += [ours, self._value(flag, "")] if flag in self._flags else []
        for flag in ("-event", "-site"):
            words += [f"-{flag}", " ".join(self._flags.pop(flag))] if flag in self._flags else []
        if self._flags.pop("-epdout", None):
            self._notes.append("-epdout is not written: the PGN has each game's last position.")
        return words


def _own_words(flag: str, values: list[str]) -> list[str]:
    return [f"{flag}={values[0]}"] if len(values) == 1 and values[0].startswith("-") else [flag, *values]


def _is_true(flag: str, settings: dict[str, str], key: str) -> bool:
    if settings.get(key, "false") not in ("true", "false"):
        raise InputError(f"{flag} {key}= must be true or false")
    return settings.get(key) == "true"


def _as_fastchess_counts(rounds: int, games: int, repeats_last: bool) -> tuple[int, int]:
    """Its -repeat means -games 2, and it swaps the two numbers if a round would have more."""
    if repeats_last and games > PAIR:
        raise _unsupported(f"-games {games} before -repeat", "fastchess would ignore that number; use -rounds")
    if min(rounds, games) > PAIR:
        raise _unsupported(f"-games {games} with -rounds {rounds}", "fastchess takes one or two games in a round")
    if repeats_last:
        return rounds, PAIR
    return (games, rounds) if games > PAIR else (rounds, games)


def translate(words: list[str]) -> Translation:
    """Flags with two dashes are our own, and pass through."""
    return _Translator(words).translate()

"""The words that fastchess 1.8 and cutechess-cli 1.4 know, a table for each."""

from collections.abc import Mapping
from typing import NamedTuple

from tuning.match.game.adjudication import Dialect


class Vocabulary(NamedTuple):
    program: str
    flags: frozenset[str]  # Those that we translate.
    idle_flags: frozenset[str]  # These change no game.
    engine_keys: frozenset[str]
    idle_engine_keys: frozenset[str]
    choices: Mapping[str, Mapping[str, list[str]]]  # For a flag, each value in our flags. The first is the default.
    keys: Mapping[str, frozenset[str]]  # For a flag that takes key=value.
    defaults: Mapping[str, Mapping[str, str]]  # Of those keys.
    rounds: int  # The default of -rounds and -games.


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FLAGS = _words(
    "-engine -each -rounds -games -repeat -openings -sprt -draw -resign -maxmoves -tb -tbpieces -tournament -seeds "
    "-variant -concurrency -event -site -srand -pgnout"
)
_IDLE_FLAGS = _words("-ratinginterval -recover -wait -epdout")
_ENGINE_KEYS = _words("cmd rev name dir proto tc st nodes depth plies timemargin restart")
_VARIANTS = {"standard": [], "fischerandom": ["--chess960"]}
_KEYS = {"-draw": _words("movenumber movecount score"), "-resign": _words("movecount score twosided")}
_ERROR_RATES = {"alpha": "0.05", "beta": "0.05"}

VOCABULARIES = {
    Dialect.FASTCHESS: Vocabulary(
        program="fastchess",
        flags=_FLAGS,
        idle_flags=_IDLE_FLAGS
        | _words(
            "-scoreinterval -autosaveinterval -report -output -log -force-concurrency -show-latency -testEnv -crc32 "
            "-check-mate-pvs -strict -startup-ms -ucinewgame-ms -ping-ms -use-affinity -config"
        ),
        engine_keys=_ENGINE_KEYS | {"args"},
        idle_engine_keys=frozenset(),
        choices={"-tournament": {"roundrobin": [], "gauntlet": ["--gauntlet"]}, "-variant": _VARIANTS},
        keys=_KEYS
        | {
            "-openings": _words("file format order plies start policy"),
            "-sprt": _words("elo0 elo1 alpha beta model"),
            "-config": _words("outname discard stats"),
            "-pgnout": _words(
                "file notation append min nodes seldepth nps hashfull tbhits timeleft latency pv match_line"
            ),
        },
        defaults={
            "-draw": {"movenumber": "0", "movecount": "1", "score": "0"},
            "-resign": {"movecount": "1", "score": "0"},
            "-sprt": _ERROR_RATES | {"model": "normalized"},
        },
        rounds=2,
    ),
    Dialect.CUTECHESS: Vocabulary(
        program="cutechess-cli",
        flags=_FLAGS,
        idle_flags=_IDLE_FLAGS | _words("-debug -resultformat -outcomeinterval"),
        engine_keys=_ENGINE_KEYS | _words("conf arg initstr ponder"),
        idle_engine_keys=_words("stderr trust debug"),
        choices={
            "-tournament": {"round-robin": [], "gauntlet": ["--gauntlet"], "knockout": ["--knockout"]},
            "-variant": _VARIANTS,
        },
        keys=_KEYS
        | {"-openings": _words("file format order plies start policy"), "-sprt": _words("elo0 elo1 alpha beta")},
        defaults={"-sprt": _ERROR_RATES | {"model": "logistic"}},
        rounds=1,
    ),
}

Groups = list[tuple[str, list[str]]]  # Each flag, with the words after it.


def _is_foreign(dialect: Dialect, flag: str, word: str) -> bool:
    known, key = VOCABULARIES[dialect], word.partition("=")[0]
    if flag in ("-engine", "-each"):
        if word == "restart=auto":
            return dialect != Dialect.CUTECHESS
        return not (key in known.engine_keys | known.idle_engine_keys or key.startswith("option."))
    if flag in known.choices:
        return word not in known.choices[flag]
    if flag in known.keys:
        return key not in known.keys[flag]
    return flag == "-pgnout" and "=" in word  # Cute Chess's takes a bare file.


def foreign_words(dialect: Dialect, groups: Groups) -> list[str]:
    """Those that are not in its table."""
    known, found = VOCABULARIES[dialect], []
    for flag, words in groups:
        if flag in known.flags | known.idle_flags:
            found += [f"{flag} {word}" for word in words if _is_foreign(dialect, flag, word)]
        else:
            found.append(flag)
    return found

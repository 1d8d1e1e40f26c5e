"""What each release's programs and files may rely on: options, flags, exports, terms and parameters."""

import json
import re

import chess
import numpy as np
import pytest

import plywood_app.commands
import tuning.cli
import uci_engine
from plywood_app.commands.explain import TERMS
from tuning.texel.recipe import MOST_EPOCHS, RATE, REGULARISATION
from uci_engine.search.parameters import by_todays_names

from helpers import ROOT, parse_weights, write
from interface import describe

OPTION = re.compile(r"option name (.+) type (\w+)(?: default (\S+))?(?: min (\S+) max (\S+))?(.*)")
# The command applies these itself, as it has to know whether the flag was given.
OPEN_DEFAULTS = {
    ("explain", "--terms"): TERMS,
    ("texel", "--regularisation"): REGULARISATION,
    ("texel", "--rate"): RATE,
    ("texel", "--epochs"): MOST_EPOCHS,
    ("export", "--format"): "epd",
    ("export", "--results-from"): "white",
    ("texel", "--results-from"): "white",
}


@pytest.fixture(params=sorted((ROOT / "tests" / "formats").iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


def declared(lines):
    return {found[1]: found.groups()[1:] for found in map(OPTION.fullmatch, lines) if found}


def test_every_released_option_takes_what_it_took(release, uci):
    now, released = declared(uci.sync("uci")), declared((release / "uci_options.txt").read_text().splitlines())
    assert len(released) >= 20
    for name, (kind, default, low, high, choices) in released.items():
        assert now[name][:2] == (kind, default), name
        assert set(choices.split()) <= set(now[name][4].split()), name
        if kind == "spin":
            assert int(now[name][2]) <= int(low) and int(now[name][3]) >= int(high), name


def test_every_released_flag_means_what_it_meant(release):
    now = {"plywood": describe(plywood_app.commands.app), "plywood-lab": describe(tuning.cli.app)}
    for program, command, flag, facts in map(json.loads, (release / "flags.jsonl").read_text().splitlines()):
        flags, where = now[program][command], f"{program} {command} {flag}"
        if flag:
            current = flags.pop(flag)
            assert set(facts.pop("choices")) <= set(current.pop("choices")), where
            assert facts.pop("required") >= current.pop("required"), where
            if (command, flag) in OPEN_DEFAULTS and facts["default"] is not None:
                current["default"] = OPEN_DEFAULTS[command, flag]
            assert current == facts, where
        flags["released"] = {"required": False}
    for flags in (flags for commands in now.values() for flags in commands.values() if "released" in flags):
        assert not any(facts["required"] for facts in flags.values())


def test_every_released_term_still_loads(release):
    shapes = json.loads((release / "term_shapes.json").read_bytes())
    tables = {name: np.ones(shape, int).tolist() for name, shape in shapes.items()}
    text = "version = 1\n" + "".join(f"[{name}]\nmg = {ones}\neg = {ones}\n" for name, ones in tables.items())
    assert parse_weights(text).values.sum() == 2 * sum(np.size(ones) for ones in tables.values())


@pytest.mark.parametrize("end", [1, 2])
def test_every_released_parameter_still_loads_over_its_range(release, end, tmp_path):
    values = {name: numbers[end] for name, numbers in json.loads((release / "parameters.json").read_bytes()).items()}
    lines = ["version = 1", "[search]", *(f"{name} = {value}" for name, value in values.items())]
    with uci_engine.Engine({"EvalFile": write(tmp_path / "weights.toml", lines)}) as engine:
        assert engine._thinker.params.items() >= by_todays_names(values).items()
        assert engine.play(chess.Board(), uci_engine.Limit(nodes=200)).move


def test_a_retired_parameter_is_no_option(engine):
    with pytest.raises(uci_engine.InputError, match="unknown option"):
        engine.set_option("siege_signs", 30)

"""The UCI options and command-line flags of release 1, which programs may rely on."""

import json
import re

import tuning.cli
import uci_engine.commands

from helpers import ROOT
from interface import describe

VERSION_1 = ROOT / "tests" / "formats" / "1"
OPTION = re.compile(r"option name (.+) type (\w+)(?: default (\S+))?(?: min (\S+) max (\S+))?(.*)")


def declared(lines):
    return {found[1]: found.groups()[1:] for found in map(OPTION.fullmatch, lines) if found}


def test_every_released_option_takes_what_it_took(uci):
    now, released = declared(uci.sync("uci")), declared((VERSION_1 / "uci_options.txt").read_text().splitlines())
    assert len(released) == 20
    for name, (kind, default, low, high, choices) in released.items():
        assert now[name][:2] == (kind, default), name
        assert set(choices.split()) <= set(now[name][4].split()), name
        if kind == "spin":
            assert int(now[name][2]) <= int(low) and int(now[name][3]) >= int(high), name


def test_every_released_flag_means_what_it_meant():
    now = {"plywood": describe(uci_engine.commands.app), "plywood-lab": describe(tuning.cli.app)}
    for program, command, flag, facts in map(json.loads, (VERSION_1 / "flags.jsonl").read_text().splitlines()):
        flags, where = now[program][command], f"{program} {command} {flag}"
        if flag:
            current = flags.pop(flag)
            assert set(facts.pop("choices")) <= set(current.pop("choices")), where
            assert facts.pop("required") >= current.pop("required"), where
            assert current == facts, where
        flags["released"] = {"required": False}
    for flags in (flags for commands in now.values() for flags in commands.values() if "released" in flags):
        assert not any(facts["required"] for facts in flags.values())

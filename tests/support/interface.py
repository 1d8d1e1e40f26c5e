"""Today's flags, API and JSON, to compare with a release's."""

import inspect
import json
from enum import EnumType

import typer

import uci_engine


def describe(app):
    """For each command: its arguments in order and its flags, with what a caller relies on."""
    group = typer.main.get_command(app)
    described = {}
    for name, command in {"": group, **group.commands}.items():
        arguments = [param for param in command.params if param.param_type_name == "argument"]
        described[name] = {
            f"argument {arguments.index(param)}" if param in arguments else spelling: _facts(param)
            for param in command.params
            for spelling in param.opts
        }
    return json.loads(json.dumps(described))


def _facts(param):
    kind = param.type_descriptor.annotation
    return {
        "required": param.required,
        "default": param.default,
        "several": param.multiple or param.nargs != 1,
        "takes_value": not getattr(param, "is_flag", False),
        "choices": list(kind) if isinstance(kind, EnumType) else [],
    }


def check_api(release):
    """Every name is still there, and a call that the release took is still taken."""
    assert set((release / "exports.txt").read_text().split()) <= set(uci_engine.__all__)
    for name, released in json.loads((release / "api.json").read_bytes()).items():
        kind, member = getattr(uci_engine, name.split(".")[0]), name.split(".")[1]
        assert hasattr(kind, member) or member in kind.__dataclass_fields__, name
        if released:
            parameters = inspect.signature(getattr(kind, member)).parameters.values()
            now = [[one.name, one.kind.name, one.default is one.empty] for one in parameters]
            assert now[: len(released)] == released and not any(needed for *_, needed in now[len(released) :]), name


def _places(value, path=""):
    """Each place in a JSON value, with its type. A list's items share one place."""
    yield path, float if type(value) is int else type(value)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _places(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _places(item, f"{path}[]")


def check_keys_and_types(now, released):
    """Keys may be added, but none may go or change its type."""
    assert not set(_places(released)) - set(_places(now))

"""The command lines' flags as data, to compare with a release's."""

import json
from enum import EnumType

import typer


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

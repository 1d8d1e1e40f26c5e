"""Loading weights by a name or a path, with the files that they build on."""

import copy
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from eval.weights.file import Weights, read_tables, weights_from
from plywood_base.encoding import decode
from plywood_base.errors import InputError, quoted

FORMER_DEFAULTS = ("release1", "release2", "release3")
STYLES = ("attacker", "solid", "materialist")
BUILT_IN = ("default", *STYLES, "classic", *FORMER_DEFAULTS)
MAX_FILE_SIZE = 16 << 20
MOST_BASES = 16
BASE, THEMES = "base", "themes"


def load_weights(source: str | Path) -> Weights:
    """Read built-in weights by their name, or a file."""
    return _load(source, ())


def _is_built_in(source: str | Path) -> bool:
    return isinstance(source, str) and source.lower() in BUILT_IN


@cache
def _built_in(name: str) -> Weights:
    return replace(_from_file(Path(__file__).with_name(f"{name}.toml"), ()), lacking=0, files=())


def _load(source: str | Path, above: tuple[Path, ...]) -> Weights:
    """`above` are the files that build on this one."""
    try:
        if _is_built_in(source):
            return copy.deepcopy(_built_in(str(source).lower()))
        return _from_file(Path(source).expanduser(), above)
    except (OSError, ValueError, RuntimeError) as error:
        role = "its base" if above else "weights file"
        raise InputError(f"{role} {quoted(source, 300)}: {getattr(error, 'strerror', error)}") from None


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError("not a file" if path.exists() else "no such file")
    with path.open("rb") as file:
        content = file.read(MAX_FILE_SIZE + 1)
    if len(content) > MAX_FILE_SIZE:
        raise InputError(f"larger than {MAX_FILE_SIZE >> 20} MB")
    return read_tables("\n".join(decode(content).splitlines()))


def _from_file(path: Path, above: tuple[Path, ...]) -> Weights:
    if path.resolve() in above:
        raise InputError("the bases go round in a circle")
    if len(above) > MOST_BASES:
        raise InputError(f"more than {MOST_BASES} files build on one another")
    tables = _read(path)
    name, multipliers = tables.pop(BASE, None), tables.pop(THEMES, None)
    if name is None and multipliers is not None:
        raise InputError(f'[{THEMES}] multiplies the weights of a base: put base = "default" before the first table')
    if name is None:
        return replace(weights_from(tables), files=(path,))
    if not isinstance(name, str):
        raise InputError(f"{BASE} must be a name or a path, in quotes")
    base = _load(name if _is_built_in(name) else path.parent / Path(name).expanduser(), (*above, path.resolve()))
    if multipliers is not None:
        from eval.weights.multipliers import multiply_themes  # Late, as it needs Numba.

        multiply_themes(base, multipliers)
    return replace(weights_from(tables, base), files=(path, *base.files))

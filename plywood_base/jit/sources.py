"""The files that compiled code is made from: a module, and all that it imports from the project."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

# Parsing the files would add a tenth to start-up. A test compares this with what Python imports.
IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
NAME = re.compile(r"[\w.]+")
RECORD = "plywood_chess-*.dist-info/RECORD"  # An installer's list of our files.


@cache
def _installed_packages(root: Path) -> set[str]:
    """Ours, if an installer has put them here. The libraries then lie beside them."""
    lines = (line for record in root.glob(RECORD) for line in record.read_text(encoding="utf-8").splitlines())
    return {line.partition("/")[0] for line in lines}


def _is_library(module: str, root: Path) -> bool:
    ours = _installed_packages(root)
    return bool(ours) and module.partition(".")[0] not in ours


def _file_of(module: str, roots: Sequence[Path]) -> Path | None:
    stem = module.replace(".", "/")
    homes = (root for root in roots if not _is_library(module, root))
    places = (home / name for home in homes for name in (f"{stem}.py", f"{stem}/__init__.py"))
    return next((place for place in places if place.is_file()), None)


def _imports(text: str, roots: Sequence[Path]) -> Iterator[str]:
    for source, names in IMPORT.findall(text):
        if not source:
            yield from NAME.findall(names)
            continue
        yield source
        if any((root / source.replace(".", "/")).is_dir() for root in roots):
            yield from (f"{source}.{name}" for name in NAME.findall(names))


def sources_of(module: str, roots: Sequence[Path]) -> dict[str, str]:
    """The text of each module, by its name. Libraries are left out."""
    sources: dict[str, str] = {}
    seen, waiting = {module}, [module]
    while waiting:
        name = waiting.pop()
        if path := _file_of(name, roots):
            sources[name] = path.read_text(encoding="utf-8")
            new = set(_imports(sources[name], roots)) - seen
            seen |= new
            waiting += new
    return sources

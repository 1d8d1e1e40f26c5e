"""An author's file of weights, as JSON, TOML or source code: its values, and the same file with fitted ones."""

import ast
import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.terms import PHASES
from plywood_base.errors import InputError, quoted
from plywood_base.files import plain_suffix
from plywood_base.terminal import warn
from plywood_base.text import whole_text
from tuning.texel.features.files import FORMAT_VERSION, ONE_PHASE, FittedWeights, literal, number_format
from tuning.texel.features.names import VERSION, Place, TermIndex, place_of

SOURCE_SUFFIXES = (".h", ".hpp", ".c", ".cc", ".cpp", ".rs", ".py", ".js", ".ts")
COMMENT = re.compile(r"//.*|#.*|/\*[\s\S]*?\*/")
PAIR = r"\(\s*[-+]?\s*[\d.]+\s*,\s*[-+]?\s*[\d.]+\s*\)"  # For the middlegame and the endgame.
PAIR_MACRO = re.compile(rf"\b(?:S|s|Score|make_score)(?= ?{PAIR})", re.ASCII)
# A name, any sizes after it or any type after a colon, and a number or brackets with nothing but numbers in them.
DEFINITION = re.compile(
    r"\b(?P<name>[A-Za-z_]\w*)(?P<sizes>(?:\s*\[\w*\])*)\s*(?::[^=\n]*)?=\s*"
    rf"(?P<value>[-+]?\d+(?:\.\d*)?|{PAIR}|[{{\[](?:(?:[-+\d.,\s{{}}\[\]]|{PAIR})*[}}\]])?)(?=[ \t]*(?:;|$))",
    re.MULTILINE | re.ASCII,
)
NUMERAL = re.compile(r"(?:[-+]\s*)?[\d.]+", re.ASCII)
PHASED_NAME = re.compile(r"(mg|eg)_(\w+)|(\w+)_(mg|eg)", re.IGNORECASE)

Values = dict[Place, list[float]]  # One value, or one for each phase.


@dataclass(frozen=True)
class Definition:
    """One number or array of the file."""

    name: str
    key: str | None  # Under its name, in JSON or TOML: mg, eg or value.
    array: NDArray[np.float64]
    span: tuple[int, int] = (0, 0)  # In source code.


@dataclass(frozen=True)
class Number:
    """One number of a definition."""

    indices: tuple[int, ...]  # In the definition's array.
    place: Place
    phase: int | None  # None if the number serves for both.


def _array(name: str, content: Any) -> NDArray[np.float64]:
    try:
        array = np.array(content, float)
    except (TypeError, ValueError):
        array = np.array(np.nan)
    if not (array.size and np.isfinite(array).all()):
        raise InputError(f"{quoted(name)} must be a number, or lists of numbers that are all of one length")
    return array


def _data_definitions(content: Any) -> Iterator[Definition]:
    if not isinstance(content, dict):
        raise InputError('it must name its terms, as in {"knight": 300}')
    if (version := content.pop(VERSION, FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(f"its version is {version!r}, but weights for --features have version = {FORMAT_VERSION}")
    for name, value in content.items():
        if not isinstance(value, dict):
            yield Definition(name, None, _array(name, value))
        elif set(value) in (set(PHASES), set(ONE_PHASE)):
            yield from (Definition(name, key, _array(name, part)) for key, part in value.items())
        else:
            raise InputError(f"{quoted(name)} must have the keys mg and eg, or the key value")


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Each span stays the same."""
    return pattern.sub(lambda found: re.sub(".", " ", found[0]), text)


def _source_definition(found: re.Match[str], macro: str | None) -> Definition:
    """`macro` is the one that the file's weights are packed by, if any."""
    name, sizes = found["name"], re.findall(r"\[(\w*)\]", found["sizes"])
    shape = tuple(map(int, sizes)) if sizes and all(map(str.isdecimal, sizes)) else None
    has_pairs = "(" in found["value"]
    if shape and has_pairs:
        shape += (len(PHASES),)
    if shape and not re.search("[1-9]", found["value"]):  # C fills a table with zeros.
        if macro and not has_pairs and not PHASED_NAME.fullmatch(name):
            raise InputError(f"{name} may hold pairs or single values; for pairs, write {{{macro}(0, 0)}}")
        return Definition(name, None, np.zeros(shape), found.span("value"))
    array = _array(name, ast.literal_eval(found["value"].replace("{", "[").replace("}", "]")))
    if shape and array.shape != shape:
        raise InputError(f"{name} is declared as {found['sizes']}, so write all of its numbers, in braces for each row")
    return Definition(name, None, array, found.span("value"))


class StartFile:
    """The lines' own names, in `index`, show which table a definition is, and whether its last axis is the phase."""

    def __init__(self, path: Path, index: TermIndex) -> None:
        self._path, self._text, self._index = path, whole_text(path), index
        self._uncommented = _blanked(COMMENT, self._text)
        self._code = _blanked(PAIR_MACRO, self._uncommented)
        self.is_source = plain_suffix(path) in SOURCE_SUFFIXES
        try:
            self._definitions = [(definition, list(self._numbers(definition))) for definition in self._read()]
            self.values = self._values()
        except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(f"{path} cannot be parsed: {error}") from None
        except (ValueError, SyntaxError, RecursionError) as error:
            raise InputError(f"{path}: {error}") from None

    def check_terms(self, is_rewritten: bool) -> None:
        """Say which terms of the lines it lacks. Source code that is to be rewritten would have no place for them."""
        lacking = sorted(self._index.cells.keys() - self.values.keys())
        if lacking and is_rewritten and self.is_source:
            raise InputError(f"{self._path.name} has no value for {lacking[0]}, in a table of plain numbers")
        if tables := sorted({place.table for place in lacking} - {place.table for place in self.values}):
            warn(f"{self._path.name} has no values for {', '.join(tables)}, which start at zero")

    def _read(self) -> Iterator[Definition]:
        if not self.is_source:
            parse = json.loads if plain_suffix(self._path) == ".json" else tomllib.loads
            return _data_definitions(parse(self._text))
        terms = [found for found in DEFINITION.finditer(self._code) if self._term(found["name"])]
        macro = next(filter(None, (self._macro(found.span()) for found in terms)), None)
        return (_source_definition(found, macro) for found in terms)

    def _macro(self, span: tuple[int, int]) -> str | None:
        found = PAIR_MACRO.search(self._uncommented, *span)
        return found[0] if found else None

    def _term(self, name: str) -> tuple[str, str | None] | None:
        """The table of the lines that a name such as PSQT or PSQT_MG means, and its phase."""
        if table := self._index.spelling(name):
            return table, None
        found = PHASED_NAME.fullmatch(name)
        if found and (table := self._index.spelling(found[2] or found[3])):
            return table, (found[1] or found[4]).lower()
        return None

    def _numbers(self, definition: Definition) -> Iterator[Number]:
        named, shape = place_of(definition.name), definition.array.shape
        term = self._term(named.table)
        table, key = term or (named.table, None)
        key = key or definition.key
        if term:
            ends_in_phases = len(named.indices) + len(shape) == self._index.depth(table) + 1
        else:
            ends_in_phases = len(shape) > 0 and shape[-1] <= len(PHASES)
        ends_in_phases = ends_in_phases and not key and len(shape) > 0
        if ends_in_phases and shape[-1] > len(PHASES):
            raise InputError(
                f"{quoted(definition.name)} must have one number, or two for the middlegame and the endgame"
            )
        for indices in np.ndindex(shape):
            if ends_in_phases:
                phase = indices[-1] if shape[-1] == len(PHASES) else None
                yield Number(indices, Place(table, named.indices + indices[:-1]), phase)
            else:
                phase = PHASES.index(key) if key in PHASES else None
                yield Number(indices, Place(table, named.indices + indices), phase)

    def _values(self) -> Values:
        by_phase: dict[Place, dict[int | None, float]] = {}
        for definition, numbers in self._definitions:
            for number in numbers:
                known = by_phase.setdefault(number.place, {})
                if known and (number.phase in known or None in (*known, number.phase)):
                    raise InputError(f"{number.place} is given twice")
                known[number.phase] = float(definition.array[number.indices])
        for place, known in by_phase.items():
            if None not in known and len(known) < len(PHASES):
                raise InputError(f"{place} has a value for only one of the middlegame and the endgame")
        if self.is_source and not by_phase:
            raise InputError("it defines none of the terms as a number, or as a table of plain numbers")
        return {place: [known[phase] for phase in sorted(known, key=str)] for place, known in by_phase.items()}

    def _fitted_arrays(self, fitted: FittedWeights) -> Iterator[tuple[Definition, NDArray[np.float64], str]]:
        """Each definition with its new values, and the format of their numbers."""
        for definition, numbers in self._definitions:
            array = np.zeros(definition.array.shape)
            for number in numbers:
                array[number.indices] = fitted.values[fitted.index.cells[number.place], number.phase or 0]
            written = self._code[slice(*definition.span)]
            was_whole = "." not in written and bool((definition.array % 1 == 0).all())
            yield definition, array, number_format(was_whole and fitted.are_whole)

    def _rewritten(self, span: tuple[int, int], array: NDArray[np.float64], form: str) -> str:
        """Number by number, which keeps comments and macros. A table that C fills with zeros is written out."""
        numerals = list(NUMERAL.finditer(self._code, *span))
        if len(numerals) != array.size:
            table, macro = literal(array, "{}", form), self._macro(span)
            return re.sub(r"\{([^{}]*)\}", rf"{macro}(\1)", table) if macro else table
        starts = [span[0], *(numeral.end() for numeral in numerals)]
        parts = zip(starts, numerals, array.flat, strict=False)
        numbers = "".join(self._text[start : numeral.start()] + format(value, form) for start, numeral, value in parts)
        return numbers + self._text[starts[-1] : span[1]]

    def with_values(self, fitted: FittedWeights) -> str:
        """The file's text with fitted values, in the form that its engine reads. Source code changes nowhere else."""
        if self.is_source:
            text = self._text
            for definition, array, form in reversed(list(self._fitted_arrays(fitted))):
                new = self._rewritten(definition.span, array, form)
                text = text[: definition.span[0]] + new + text[definition.span[1] :]
            return text
        content: dict[str, Any] = {VERSION: FORMAT_VERSION}
        for definition, array, form in self._fitted_arrays(fitted):
            value = ast.literal_eval(literal(array, "[]", form))
            content[definition.name] = (
                {**content.get(definition.name, {}), definition.key: value} if definition.key else value
            )
        for place in sorted(fitted.index.cells.keys() - self.values.keys()):
            content[str(place)] = fitted.rounded(place)
        return _json_text(content) if plain_suffix(self._path) == ".json" else _toml_text(content)


def _json_text(content: dict[str, Any]) -> str:
    return "{\n" + ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in content.items()) + "\n}\n"


def _toml_text(content: dict[str, Any]) -> str:
    lines = [f'"{name}" = {value}' for name, value in content.items() if not isinstance(value, dict)]
    for name, table in content.items():
        if isinstance(table, dict):
            lines += ["", f'["{name}"]', *(f"{key} = {value}" for key, value in table.items())]
    return "\n".join(lines) + "\n"

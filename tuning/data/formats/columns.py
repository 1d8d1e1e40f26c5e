"""The ways in which a result and a score are written beside a FEN."""

import csv
import math
import re
from collections.abc import Callable, Iterable
from itertools import takewhile

from plywood_base.errors import quoted

FEN = re.compile(r"([1-8pnbrqkPNBRQK/]{15,})\s+([wb])\s+([-KQkqA-Ha-h]+)\s+(-|[a-h][36])(?:\s+\d+\s+\d+(?![\d./-]))?")
PLAIN_RESULT = re.compile(r"1-0|0-1|1/2-1/2|1/2|[01]\.[05]0*")
EPD_RESULT = re.compile(rf'\b(?:c[0-8]\s+"?({PLAIN_RESULT.pattern})"?|c9\s+"?([^";*]+)"?)\s*(?:;|$)')
EPD_SCORE = re.compile(r'\bce\s+"?([^\s;"]+)')
EPD_GAME = re.compile(r'\bid\s+"?([^";]+)')
RESULTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5, "1/2": 0.5, "½-½": 0.5, "0.5-0.5": 0.5}
OTHER_SCALES = (-1, 2)  # The ends of -1..1 and 0..2.
COLUMN_NAMES = {
    "result": ("result", "wdl", "outcome", "label", "target"),
    "score": ("score", "eval", "evaluation", "cp", "ce"),
    "game": ("game", "id", "game_id", "gameid"),
}

FEN_NAMES = ("fen", "epd", "position")
KNOWN_NAMES = {"", "depth", *FEN_NAMES, *COLUMN_NAMES["score"], *COLUMN_NAMES["game"]}
FEN_MARK = "\0"  # Stands for the FEN in the lines that the readers get.
SEPARATOR = re.compile(r'\0"? *([|;\t,])|([|;\t,]) *"?\0')
BRACKETS = str.maketrans("[]", "  ")
WITH_COMMA = re.compile(r"[-+−]?\d+,\d+")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d?,\d{3}")

Labels = tuple[float, float, str]  # Result or NaN, score or NaN, game or "".


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


def _result(text: str) -> float:
    try:
        result = RESULTS[text] if text in RESULTS else _number(text)
    except ValueError:
        result = math.nan
    if not (0 <= result <= 1 or result in OTHER_SCALES):
        raise ValueError(f"{quoted(text)} is not a result")
    return result


def _score(text: str) -> float:
    if not text or text[0] in "#M" or text[:2] in ("-M", "+M"):  # A mate says nothing in centipawns.
        return math.nan
    try:
        score = _number(text)
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a score") from None
    return score if math.isfinite(score) else math.nan


def read_epd(rest: str) -> Labels:
    result, score, game = EPD_RESULT.search(rest), EPD_SCORE.search(rest), EPD_GAME.search(rest)
    if not (result or score):
        raise ValueError('no result or score, such as c9 "1-0"; or ce 34;')
    labels = _result(result[1] or result[2].strip()) if result else math.nan, _score(score[1] if score else "")
    return *labels, game[1] if game else ""


def read_plain_result(rest: str) -> Labels:
    """For positions that need no labels."""
    result, game = EPD_RESULT.search(rest), EPD_GAME.search(rest)
    text = (result[1] or result[2]) if result else ""
    return _result(text) if PLAIN_RESULT.fullmatch(text) else math.nan, math.nan, game[1] if game else ""


def _likeness_to_result(text: str) -> int:
    try:
        _result(text)
    except ValueError:
        return 0
    return 2 if text.lstrip("-").isdigit() else 3  # A bare 0 or 1 could be a score.


def _column_for(role: str, names: list[str], taken: Iterable[int]) -> int | None:
    """The one with a known name, or else the only one with such a word in its name, as in `Eval (cp)`."""
    words = [re.findall(r"[a-z]+", name.lower()) for name in names]
    exact = [at for known in COLUMN_NAMES[role] for at, name in enumerate(words) if "_".join(name) == known]
    loose = [at for at, name in enumerate(words) if at not in taken and set(name) & set(COLUMN_NAMES[role])]
    if exact:
        return exact[0]
    return loose[0] if len(loose) == 1 and role != "game" else None


class Columns:
    """A header names the columns. Failing that, their values tell them apart."""

    def __init__(self, titles: list[str], samples: list[str]) -> None:
        marks = [found[1] or found[2] for line in samples if (found := SEPARATOR.search(line))]
        self._separator = max(marks, key=marks.count) if len(marks) * 2 > len(samples) else None
        rows = [self._cells(line) for line in samples]
        self._has_decimal_commas = any(WITH_COMMA.fullmatch(cell) for row in rows for cell in row)
        widths = [len(row) for row in rows]
        self._width = max(widths, key=widths.count)
        self.ignored: list[str] = []
        roles = self._named(titles) or self._guessed([row for row in rows if len(row) == self._width])
        self._result, self._score, self._game = roles.get("result"), roles.get("score"), roles.get("game")

    def _named(self, titles: list[str]) -> dict[str, int]:
        for title in titles:
            names, found = self._cells(title), dict[str, int]()
            for role in COLUMN_NAMES:
                if (column := _column_for(role, names, found.values())) is not None:
                    found[role] = column
            if "result" in found or "score" in found:
                unused = (name for at, name in enumerate(names) if at not in found.values())
                self.ignored = [name for name in unused if name.lower() not in ("", *FEN_NAMES)]
                if "result" not in found and any(name.lower() not in KNOWN_NAMES for name in self.ignored):
                    raise ValueError(f"its header {quoted(title)} names no result column, and one that may be it")
                self._width = max(self._width, len(names))
                return found
        return {}

    def _guessed(self, rows: list[list[str]]) -> dict[str, int]:
        used = [at for at in range(self._width) if any(row[at] not in ("", FEN_MARK) for row in rows)]
        if not used:
            raise ValueError("its positions have no results")
        if len(used) > 2:
            raise ValueError(
                f"cannot tell its {len(used)} label columns apart; add a header that names result and score"
            )
        used.sort(key=lambda at: (sum(_likeness_to_result(row[at]) for row in rows), at), reverse=True)
        return dict(zip(("result", "score"), used, strict=False))

    def _cells(self, line: str) -> list[str]:
        line = line.translate(BRACKETS)
        if self._separator:
            cells = [
                cell.strip(' "') for cell in next(csv.reader([line], delimiter=self._separator, skipinitialspace=True))
            ]
        else:
            cells = line.replace(";", " ").replace('"', " ").split()
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def __call__(self, line: str) -> Labels:
        try:
            cells = self._cells(line)
        except csv.Error as error:
            raise ValueError(error) from None
        if len(cells) > self._width:
            raise ValueError(f"it has {len(cells)} columns, not {self._width}")
        cells += [""] * self._width
        score = "" if self._score is None else cells[self._score]
        if self._has_decimal_commas and "." in score:
            raise ValueError(f"the score {quoted(score)} has a point in a file with decimal commas")
        if self._separator == "," and THOUSANDS.fullmatch(score):
            raise ValueError(f"the comma in the score {quoted(score)} may mark thousands or decimals")
        result = math.nan if self._result is None else _result(cells[self._result])
        return result, _score(score), "" if self._game is None else cells[self._game]


def choose_reader(lines: list[str]) -> Callable[[str], Labels]:
    """The reader for a file that starts with these lines."""
    samples = [FEN.sub(FEN_MARK, line, count=1) for line in lines if FEN.search(line)]
    epd_lines = [line for line in samples if EPD_RESULT.search(line) or EPD_SCORE.search(line)]
    if not samples or 2 * len(epd_lines) > len(samples):
        return read_epd
    return Columns(list(takewhile(lambda line: not FEN.search(line), lines)), samples)


def is_header(line: str) -> bool:
    return not FEN.search(line) and any(word in FEN_NAMES for word in re.split(r"\W+", line.lower()))

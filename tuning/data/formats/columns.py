"""The ways in which a result and a score are written beside a FEN."""

import csv
import math
import re
from collections.abc import Callable, Iterable
from itertools import takewhile

from plywood_base.errors import quoted

FEN = re.compile(r"([1-8pnbrqkPNBRQK/]{15,})\s+([wb])\s+([-KQkqA-Ha-h]+)\s+(-|[a-h][36])(?:\s+\d+\s+\d+(?![\d./-]))?")
RANKS = re.compile(r"(?:[1-8pnbrqkPNBRQK]+/){4}")  # A line with these is a record, though its FEN be damaged.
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
ROLES = ("fen", *COLUMN_NAMES)
ASK = "name them with --columns, as in --columns fen=1,score=eval,result=4"
STRAY_SHARE, ROWS_FOR_A_STRAY = 0.02, 5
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
    if len(loose) > 1 and role != "game":
        raise ValueError(f"{' and '.join(quoted(names[at]) for at in loose)} could each be its {role}; {ASK}")
    return loose[0] if loose and role != "game" else None


def _is_label(text: str) -> bool:
    try:
        _score(text)
    except ValueError:
        return text in RESULTS
    return bool(text)


def _are_results(cells: list[str]) -> bool:
    """Scores in pawns often lie between 0 and 1 too, but not nearly always."""
    strays = sum(not _likeness_to_result(cell) for cell in cells)
    is_spelt = 2 * sum(bool(PLAIN_RESULT.fullmatch(cell)) for cell in cells) > len(cells)
    return is_spelt or strays <= max(STRAY_SHARE * len(cells), len(cells) >= ROWS_FOR_A_STRAY)


def _told(told: str, names: list[str], width: int) -> dict[str, int]:
    """Each part is `role=name` or `role=number`, or else the role of the column in that place, or `-`."""
    found, lower = {}, [name.lower() for name in names]
    for place, part in enumerate(told.split(","), 1):
        role, equals, column = (text.strip().lower() for text in part.partition("="))
        column = column if equals else str(place)
        if role not in ROLES and (equals or role not in ("", "-", "_")):
            raise ValueError(f"--columns takes {', '.join(ROLES)}; not {quoted(role)}")
        if column not in lower and not (column.isdecimal() and 0 < int(column) <= width):
            raise ValueError(f"--columns: it has no column {quoted(column)}")
        if role in ROLES:
            found[role] = lower.index(column) if equals and column in lower else int(column) - 1
    if len(set(found.values())) < len(found):
        raise ValueError("--columns names one column twice")
    return found


class Columns:
    """A header names the columns. Failing that, their values tell them apart."""

    def __init__(self, titles: list[str], samples: list[str], told: str | None) -> None:
        marks = [found[1] or found[2] for line in samples if (found := SEPARATOR.search(line))]
        self._separator = max(marks, key=marks.count) if len(marks) * 2 > len(samples) else None
        rows = [self._cells(line) for line in samples]
        self._has_decimal_commas = any(WITH_COMMA.fullmatch(cell) for row in rows for cell in row)
        widths = [len(row) for row in rows]
        self._width = max(widths, key=widths.count)
        self.titles, rows = titles, [row for row in rows if len(row) == self._width]
        names = next((names for names in map(self._cells, titles[::-1]) if len(names) >= self._width), [])
        self._width = max(self._width, len(names))
        roles = _told(told, names, self._width) if told else {}
        if not roles.keys() & {"result", "score"}:
            roles |= self._named(titles) or self._guessed(rows)
        self._result, self._score, self._game = roles.get("result"), roles.get("score"), roles.get("game")
        fens = [at for at, cell in enumerate(rows[0]) if FEN_MARK in cell or FEN.search(cell)]
        if roles.setdefault("fen", self._named_fen(names, fens)) not in fens:
            raise ValueError("--columns: the column that it names as fen holds none")
        self.fens_before = fens.index(roles["fen"])
        self.ignored = [name for at, name in enumerate(names) if name and at not in roles.values()]

    def _named_fen(self, names: list[str], fens: list[int]) -> int:
        return next((at for at in fens if names and names[at].lower() in FEN_NAMES), fens[0])

    def _named(self, titles: list[str]) -> dict[str, int]:
        for title in titles:
            names, found = self._cells(title), dict[str, int]()
            for role in COLUMN_NAMES:
                if (column := _column_for(role, names, found.values())) is not None:
                    found[role] = column
            if "result" in found or "score" in found:
                self._width = max(self._width, len(names))
                return found
        return {}

    def _guessed(self, rows: list[list[str]]) -> dict[str, int]:
        columns = [list(cells) for cells in zip(*rows, strict=True)]
        used = [at for at, cells in enumerate(columns) if 2 * sum(map(_is_label, cells)) > len(cells)]
        if not used:
            raise ValueError("its positions have no results or scores")
        used.sort(key=lambda at: (sum(map(_likeness_to_result, columns[at])), at), reverse=True)
        roles = ("result", "score") if _are_results(columns[used[0]]) else ("score",)
        if len(used) > len(roles):
            raise ValueError(f"cannot tell its {len(used)} columns of numbers apart; {ASK}")
        return dict(zip(roles, used, strict=False))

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


def choose_reader(lines: list[str], told: str | None) -> Callable[[str], Labels]:
    """The reader for a file that starts with these lines."""
    samples = [FEN.sub(FEN_MARK, line, count=1) for line in lines if FEN.search(line)]
    epd_lines = [line for line in samples if EPD_RESULT.search(line) or EPD_SCORE.search(line)]
    if not samples or 2 * len(epd_lines) > len(samples):
        return read_epd
    return Columns(list(takewhile(lambda line: not RANKS.search(line), lines)), samples, told)


def is_header(line: str) -> bool:
    return not FEN.search(line) and any(word in FEN_NAMES for word in re.split("[^a-z]+", line.lower()))

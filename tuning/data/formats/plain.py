"""Stockfish's `.plain` text: a line for each field, and `e` after each position. Labels are the mover's."""

from collections.abc import Iterable, Iterator

from plywood_base.errors import InputError

Lines = Iterable[tuple[int, str]]
FOR_WHITE = {"1": "1-0", "0": "1/2-1/2", "-1": "0-1"}
FOR_BLACK = {"1": "0-1", "0": "1/2-1/2", "-1": "1-0"}
END = "e"


def is_plain(head: list[tuple[int, str]]) -> bool:
    return bool(head) and head[0][1].startswith("fen ") and any(line == END for _, line in head)


def as_epd(name: str, lines: Lines) -> Iterator[tuple[int, str]]:
    """A game ends where the plies stop rising."""
    fields, start, game, last_ply = dict[str, str](), 0, 0, -1
    for number, line in lines:
        if line != END:
            start = start if fields else number
            key, _, value = line.partition(" ")
            fields[key] = value.strip()
            continue
        fen, result, ply = (fields.get(key, "") for key in ("fen", "result", "ply"))
        game += not ply.isdecimal() or int(ply) <= last_ply
        last_ply = int(ply) if ply.isdecimal() else -1
        spelt = (FOR_BLACK if " b " in fen else FOR_WHITE).get(result, f"?{result}")
        labels = f' c9 "{spelt}";' * bool(result) + (f" ce {fields['score']};" if "score" in fields else "")
        yield start, f'{fen}{labels} id "game {game}";'
        fields = {}
    if fields:
        raise InputError(f"{name} is cut off: it ends inside the position at line {start:,}")

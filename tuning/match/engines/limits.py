"""Time controls and the other limits on a move."""

import re
from dataclasses import dataclass

from plywood_base.errors import InputError, quoted

TIME_CONTROL = re.compile(r"(?:inf/|(\d+)/)?(?:(\d+):)?(\d*\.?\d+)s?(?:\+(\d*\.?\d+)s?)?")


@dataclass(frozen=True)
class Clock:
    """`seconds` for every `moves` moves, or for the game if that is 0."""

    seconds: float
    increment: float = 0
    moves: int = 0

    def __str__(self) -> str:
        moves = f"{self.moves}/" if self.moves else ""
        increment = f"+{self.increment:g}" if self.increment else ""
        return f"{moves}{self.seconds:g}{increment}"


def parse_clock(text: str) -> Clock | None:
    if text in ("inf", "infinite"):
        return None
    match = TIME_CONTROL.fullmatch(text.strip())
    clock = match and Clock(60 * int(match[2] or 0) + float(match[3]), float(match[4] or 0), int(match[1] or 0))
    if not clock or clock.seconds + clock.increment <= 0:
        raise InputError(f"cannot read the time control {quoted(text)}; write it in seconds, as 3+0.03 or 40/60")
    return clock


@dataclass(frozen=True)
class Limits:
    clock: Clock | None = None
    movetime: float | None = None  # Seconds.
    nodes: int | None = None
    depth: int | None = None

    @property
    def is_timed(self) -> bool:
        return self.clock is not None or self.movetime is not None

    def __bool__(self) -> bool:
        return self != Limits()

    def __str__(self) -> str:
        parts = {"{}": self.clock, "{:g} s a move": self.movetime, "{} nodes": self.nodes, "depth {}": self.depth}
        return ", ".join(form.format(value) for form, value in parts.items() if value is not None)

"""A table with a title, for the terminal and for `templates/listings.html`."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

WIDEST = 100_000  # No row is ever wrapped.


class Listing(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]  # The first column is text, and the others are figures.

    def table_lines(self) -> list[str]:
        columns = (Column(Text(name), justify="right" if at else "left") for at, name in enumerate(self.header))
        table = Table(*columns, box=None, pad_edge=False)
        for row in self.rows:
            table.add_row(*map(Text, row))
        output = io.StringIO()
        Console(file=output, width=WIDEST, color_system=None).print(table)
        return [line.rstrip() for line in output.getvalue().splitlines()]

    def lines(self) -> list[str]:
        return ["", self.title, *(f"  {line}" for line in self.table_lines())]

"""A table with a title, for the terminal and for `templates/listings.html`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Listing(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]  # The first column is text, and the others are figures.

    def lines(self) -> Iterator[str]:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        yield from ("", self.title)
        for name, *figures in (self.header, *self.rows):
            yield "  ".join(["", name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])

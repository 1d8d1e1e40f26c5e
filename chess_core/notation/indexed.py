"""A file of positions or games that is held in memory as text, so that any one record can be parsed alone."""

from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from chess_core.notation.positions import COMMENT_STARTS, EpdRecord, Source
from plywood_base.text import CutOffError, warn_of_cut

BLOCK_LINES = 100  # They share one string, as a string for each line would double the memory.


class IndexedSource:
    """A record is a line of EPD, or a game. Games that no tags part from each other are one record."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.blocks: list[str] = []
        self._numbers = array("I")  # Each line's, in the file.
        self._cut: CutOffError | None = None
        source = Source(path)
        lines = self._up_to_cut(source.lines) if source.is_pgn else source.epd_lines()
        while block := dict(islice(lines, BLOCK_LINES)):
            self._numbers.extend(block)
            self.blocks.append("\n".join(block.values()))
        self._starts = array("I", self._game_starts()) if source.is_pgn else range(len(self._numbers))

    def _up_to_cut(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        try:
            yield from lines
        except CutOffError as error:
            warn_of_cut(error)
            self._cut = error

    def _texts(self, start: int, stop: int) -> Iterator[str]:
        first_block, skipped = divmod(start, BLOCK_LINES)
        blocks = (self.blocks[number] for number in range(first_block, len(self.blocks)))
        return islice((text for block in blocks for text in block.split("\n")), skipped, skipped + stop - start)

    def _game_starts(self) -> Iterator[int]:
        previous = None
        for index, text in enumerate(self._texts(0, len(self._numbers))):
            if previous is None and text.startswith(COMMENT_STARTS):
                continue
            if previous is None or (text[0] == "[" != previous[0] and text[1:2].isalpha()):
                yield index
            previous = text

    def __len__(self) -> int:
        return len(self._starts)

    def _lines(self, start: int, stop: int) -> Iterator[tuple[int, str]]:
        first, last = (self._starts[record] if record < len(self) else len(self._numbers) for record in (start, stop))
        yield from zip(self._numbers[first:last], self._texts(first, last), strict=True)
        if self._cut and stop == len(self):  # So that a half game is left out.
            raise self._cut

    def positions(self, start: int, stop: int, chess960: bool) -> Iterator[EpdRecord]:
        """Those of the records in that range."""
        return Source(self.path, chess960, self._lines(start, stop)).positions()

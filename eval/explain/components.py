"""A score taken apart, as facts: what each topic adds for each man."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import chess

from eval.explain.topics import About, topic_of
from eval.listing import FeatureLister
from eval.terms import ALL_PAIRS, Theme, pair_theme, term_of


class Subject(NamedTuple):
    """What a component is about. It tells the components of a position apart."""

    topic: str  # The name of its first term, or ALL_PAIRS.
    side: chess.Color | None
    men: chess.Bitboard
    label: str = ""  # On the axis that splits the topic, or the file's letter.


@dataclass(frozen=True)
class Component:
    subject: Subject
    theme: Theme
    table: str  # The first term that it comes from, or ALL_PAIRS.
    men: chess.Bitboard
    squares: chess.Bitboard  # Others that it is about.
    figure: int  # How many or how far.
    white: float  # What it is worth to each side, in centipawns.
    black: float

    @property
    def value(self) -> float:
        """For White."""
        return self.white - self.black


def _of_pair(board: chess.Board, men: chess.Bitboard, value: float) -> Component:
    """It is credited to the side of its higher man, and between equals half to each."""
    first, second = board.piece_map(mask=men).values()
    highest = [man for man in (first, second) if man.piece_type == max(first.piece_type, second.piece_type)]
    white = value * sum(man.color == chess.WHITE for man in highest) / len(highest)
    theme = pair_theme(first.piece_type - chess.PAWN, second.piece_type - chess.PAWN)
    return Component(Subject(ALL_PAIRS, None, men), theme, ALL_PAIRS, men, 0, 1, white, white - value)


def _of_feature(cell: int, for_white: float, men: chess.Bitboard, squares: chess.Bitboard, value: float) -> Component:
    term, side = term_of(cell), for_white > 0
    topic, labels = topic_of(term), term.labels_of(cell)
    label = "" if topic.split_by is None else labels[topic.split_by]
    if topic.about == About.FILE:
        label = chess.FILE_NAMES[chess.square_file(chess.lsb(squares))]
    about = men or squares if topic.about in (About.MEN, About.FILE) else 0
    subject = Subject(topic.name, None if topic.about == About.BOARD else side, about, label)
    figure = round(abs(for_white)) if topic.figure is None else int(labels[topic.figure])
    assert term.theme
    return Component(subject, term.theme, term.name, men, squares, figure, value * side, -value * (not side))


def _joined(components: Iterable[Component]) -> list[Component]:
    joined: dict[Subject, Component] = {}
    for new in components:
        if old := joined.get(new.subject):
            sums = {"white": old.white + new.white, "black": old.black + new.black}
            new = replace(old, men=old.men | new.men, squares=old.squares | new.squares, **sums)  # type: ignore[arg-type]
        joined[new.subject] = new
    return list(joined.values())


def components_of(lister: FeatureLister, board: chess.Board) -> list[Component]:
    batch = lister([board])

    def each() -> Iterator[Component]:
        for (cell, count, men, squares), value in zip(batch.items.tolist(), lister.values(batch).tolist(), strict=True):
            men, squares = men & chess.BB_ALL, squares & chess.BB_ALL  # They were signed.
            yield (
                _of_pair(board, men, value) if term_of(cell).is_pair else _of_feature(cell, count, men, squares, value)
            )

    return _joined(each())

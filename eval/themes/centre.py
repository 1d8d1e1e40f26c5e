"""Control of the centre, and space."""

import chess

from chess_core.bitboards import CENTRE, FOURTH_RANK, SECOND_RANK, THIRD_RANK, rank_mask
from chess_core.constants import KING, PAWN
from chess_core.position import Position, men_of
from eval import terms
from eval.board.attack_maps import BEHIND_OWN_PAWN, AttackMaps
from eval.board.balance import count_pieces
from eval.board.sinks import NO_MEN, Sink, add, add_each, focus_on, mark
from plywood_base.jit.decorators import inline
from plywood_base.jit.intrinsics import popcount
from plywood_base.jit.records import signed

CENTRE_FILES = signed(chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F)


@inline
def centre(sink: Sink, pos: Position, maps: AttackMaps, us: int) -> None:
    them, pawns = us ^ 1, men_of(pos, us, PAWN)
    focus_on(sink, NO_MEN)
    for kind in range(KING):
        add_each(sink, us, terms.CENTRE_ATTACKS[kind], maps.by_kind[us, kind] & CENTRE)

    home = rank_mask(us, SECOND_RANK) | rank_mask(us, THIRD_RANK) | rank_mask(us, FOURTH_RANK)
    room = home & CENTRE_FILES & ~pawns & ~maps.by_kind[them, PAWN]
    sheltered = room & maps.posts[us, BEHIND_OWN_PAWN] & ~maps.once[them]
    mark(sink, room)
    add(sink, us, terms.SPACE[count_pieces(pos, us)], popcount(room) + popcount(sheltered))

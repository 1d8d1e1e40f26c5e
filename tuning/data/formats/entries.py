"""The compiled side of other programs' formats: their records, and the checks that each position must pass.

Both binary formats start with the occupied squares, and then have four bits for each of those in rising order.
"""

import math
from typing import Annotated

from chess_core.bitboards import (
    FIRST_RANK,
    FLIP_RANK,
    LAST_RANK,
    SIXTH_RANK,
    bit,
    contains,
    pawn_step,
    rank_mask,
    relative_rank,
    without_lowest,
)
from chess_core.constants import BLACK, KINDS, KING, NO_SQUARE, PAWN, ROOK, SIDES, WHITE
from chess_core.moves import EN_PASSANT, NO_MOVE, encode, origin_of, target_of
from chess_core.position import Position, attackers, king_square, men_of, occupied
from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.intrinsics import lowest_bit, popcount, reversed_bytes
from plywood_base.jit.records import Int8, Int16, Record, Table
from tuning.data.quiet import Candidate, is_quiet
from tuning.data.sample_record import Sample, pack, unpack

KEPT, MALFORMED, ILLEGAL, NOT_QUIET, TOO_MANY_MEN = range(5)
MOST_MEN, CODE_BITS, CODES_PER_WORD = 32, 4, 16
SECOND_SIDE, CASTLING_ROOK = 8, 6  # In a man's code.
POINTS_FOR_A_WIN, BLACK_TO_MOVE = 2, 0x80


class Men(Record):
    squares: int
    codes: Annotated[Table[int], MOST_MEN // CODES_PER_WORD]


class BulletRecord(Record):
    """Seen from the side to move, who is White here."""

    men: Men
    score: Int16
    result: Int8
    own_king: Int8
    other_king: Int8  # With the ranks flipped.
    spare: Annotated[Table[Int8], 3]


class MarlinRecord(Record):
    men: Men
    turn: Int8  # The en passant square, and BLACK_TO_MOVE.
    halfmove_clock: Int8
    move_number: Int16
    score: Int16
    result: Int8
    spare: Int8


@kernel
def read_men(men: Men, pos: Position) -> bool:
    """Whether they make a board with a king for each side."""
    for kind in range(KINDS):
        pos.by_kind[kind] = 0
    pos.castling = pos.by_side[BLACK] = 0
    squares = men.squares
    for index in range(min(popcount(squares), MOST_MEN)):
        code = men.codes[index // CODES_PER_WORD] >> index % CODES_PER_WORD * CODE_BITS
        square, kind = bit(lowest_bit(squares)), code & (SECOND_SIDE - 1)
        if kind > CASTLING_ROOK:
            return False
        pos.by_kind[ROOK if kind == CASTLING_ROOK else kind] |= square
        pos.castling |= square if kind == CASTLING_ROOK else 0
        pos.by_side[BLACK] |= square if code & SECOND_SIDE else 0
        squares = without_lowest(squares)
    pos.by_side[WHITE] = men.squares ^ pos.by_side[BLACK]
    return not squares and popcount(men_of(pos, WHITE, KING)) == popcount(men_of(pos, BLACK, KING)) == 1


@kernel
def write_men(pos: Position, men: Men, flipped: bool) -> None:
    squares = men.squares = reversed_bytes(occupied(pos)) if flipped else occupied(pos)
    for index in range(popcount(squares)):
        square = lowest_bit(squares) ^ FLIP_RANK * flipped
        kind = CASTLING_ROOK if contains(pos.castling, square) else pos.kind_on[square]
        code = kind + SECOND_SIDE * (contains(pos.by_side[BLACK], square) != flipped)
        men.codes[index // CODES_PER_WORD] |= code << index % CODES_PER_WORD * CODE_BITS
        squares = without_lowest(squares)


@inline
def is_illegal(pos: Position) -> bool:
    back_ranks = rank_mask(WHITE, FIRST_RANK) | rank_mask(WHITE, LAST_RANK)
    return pos.by_kind[PAWN] & back_ranks | attackers(pos, pos.side, king_square(pos, pos.side ^ 1), occupied(pos)) != 0


@inline
def drop_impossible_rights(pos: Position) -> None:
    for side in range(SIDES):
        home = rank_mask(side, FIRST_RANK)
        pos.castling &= ~pos.by_side[side] | (home if men_of(pos, side, KING) & home else 0)
    if pos.en_passant != NO_SQUARE:
        has_passed = contains(men_of(pos, pos.side ^ 1, PAWN), pos.en_passant - pawn_step(pos.side))
        if not has_passed or contains(occupied(pos), pos.en_passant):
            pos.en_passant = NO_SQUARE


@inline
def take(pos: Position, score: int, result: int, sample: Sample) -> int:
    if not 0 <= result <= POINTS_FOR_A_WIN:
        return MALFORMED
    pack(pos, sample)
    sample.score, sample.result = score, result / POINTS_FOR_A_WIN
    return ILLEGAL if is_illegal(pos) else KEPT


@entry
def read_bullet(records: Table[BulletRecord], pos: Position, samples: Table[Sample], verdicts: Table[Int8]) -> None:
    pos.side, pos.en_passant = WHITE, NO_SQUARE
    for index in range(len(records)):
        record, verdicts[index] = records[index], MALFORMED
        if read_men(record.men, pos) and not pos.castling:
            kings = king_square(pos, WHITE), king_square(pos, BLACK) ^ FLIP_RANK
            if kings == (record.own_king, record.other_king):
                verdicts[index] = take(pos, record.score, record.result, samples[index])


@entry
def read_marlin(records: Table[MarlinRecord], pos: Position, samples: Table[Sample], verdicts: Table[Int8]) -> None:
    for index in range(len(records)):
        record, verdicts[index] = records[index], MALFORMED
        pos.side, target = BLACK if record.turn & BLACK_TO_MOVE else WHITE, record.turn & (BLACK_TO_MOVE - 1)
        pos.en_passant = target
        can_be_target = target == NO_SQUARE or (target < NO_SQUARE and relative_rank(pos.side, target) == SIXTH_RANK)
        if can_be_target and read_men(record.men, pos):
            drop_impossible_rights(pos)
            verdicts[index] = take(pos, record.score, record.result, samples[index])


@inline
def labels_of(sample: Sample, flipped: bool) -> tuple[int, int]:
    """The formats cannot leave one out, so it is then a score of zero, or a draw."""
    score = 0 if math.isnan(sample.score) else round(sample.score)
    result = 1 if math.isnan(sample.result) else round(sample.result * POINTS_FOR_A_WIN)
    return (-score, POINTS_FOR_A_WIN - result) if flipped else (score, result)


@entry
def write_bullet(samples: Table[Sample], pos: Position, records: Table[BulletRecord], verdicts: Table[Int8]) -> None:
    for index in range(len(samples)):
        record = records[index]
        unpack(samples[index], pos)
        verdicts[index] = TOO_MANY_MEN if popcount(occupied(pos)) > MOST_MEN else KEPT
        if verdicts[index] == KEPT:
            us, pos.castling = pos.side, 0
            write_men(pos, record.men, us == BLACK)
            record.score, record.result = labels_of(samples[index], us == BLACK)
            record.own_king = king_square(pos, us) ^ us * FLIP_RANK
            record.other_king = king_square(pos, us ^ 1) ^ (us ^ 1) * FLIP_RANK


@entry
def write_marlin(samples: Table[Sample], pos: Position, records: Table[MarlinRecord], verdicts: Table[Int8]) -> None:
    for index in range(len(samples)):
        record = records[index]
        unpack(samples[index], pos)
        verdicts[index] = TOO_MANY_MEN if popcount(occupied(pos)) > MOST_MEN else KEPT
        if verdicts[index] == KEPT:
            write_men(pos, record.men, False)
            record.score, record.result = labels_of(samples[index], False)
            record.turn, record.move_number = pos.en_passant | BLACK_TO_MOVE * pos.side, 1


@inline
def as_played(pos: Position, move: int) -> int:
    """A move known only by its squares and promotion, as the quiet filter needs it."""
    origin, target = origin_of(move), target_of(move)
    if contains(pos.by_side[pos.side], target):  # Castling, written as king takes rook.
        return NO_MOVE
    return encode(origin, target, EN_PASSANT) if target == pos.en_passant and pos.kind_on[origin] == PAWN else move


@entry
def judge_quiet(samples: Table[Sample], best: Table[Int16], candidate: Candidate, verdicts: Table[Int8]) -> None:
    pos = candidate.pos
    for index in range(len(samples)):
        unpack(samples[index], pos)
        if is_illegal(pos):
            verdicts[index] = ILLEGAL
        else:
            verdicts[index] = KEPT if is_quiet(pos, as_played(pos, best[index]), candidate.captures) else NOT_QUIET

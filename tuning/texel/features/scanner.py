"""Reading the text, in compiled code: there may be gigabytes of it. Names are numbered as they are first met."""

import math
from typing import Annotated

import numpy as np

from plywood_base.jit.decorators import entry, inline, kernel
from plywood_base.jit.intrinsics import multiply_high
from plywood_base.jit.records import Int8, Int32, Record, Table, constant, signed
from tuning.data.samples import GUESSED_GAME_LENGTH
from tuning.texel.features.records import Count, FeatureLine

MOST_NAMES = 1 << 20
SLOTS = 2 * MOST_NAMES
# What may be wrong with a line.
FINE, NO_VALUE, BAD_NUMBER, BAD_RESULT, BAD_PHASE, BAD_SCALE = range(6)
NO_LABEL, REPEATED_LABEL, MIXED_PHASES, TOO_MANY_NAMES = range(6, 10)
LINE_FEED, SPACE, HASH_MARK, EQUALS, PLUS, MINUS, POINT, ZERO, NINE, SMALL_E, CAPITAL_E = b"\n #=+-.09eE"
FIRST_HASH, HASH_FACTOR = signed(0xCBF29CE484222325), signed(0x9E3779B97F4A7C15)
LARGEST_VALUE, LARGEST_EXPONENT = 1e9, 400
UNKNOWN = -1


def _hash_of(word: bytes) -> int:
    value = FIRST_HASH
    for byte in word:
        value = signed((value ^ byte) * HASH_FACTOR % (1 << 64))
    return value


RESERVED = ("result", "score", "phase", "scale", "game")
RESULT, SCORE, PHASE, SCALE, GAME = (_hash_of(word.encode()) for word in RESERVED)
HALVES_BY_RESULT = {b"1-0": 2, b"1/2-1/2": 1, b"1/2": 1, b"0-1": 0}
RESULT_WORDS, RESULT_HALVES = constant(list(map(_hash_of, HALVES_BY_RESULT))), constant(list(HALVES_BY_RESULT.values()))


class Slot(Record):
    key: int
    cell: int  # From 1.


class Name(Record):
    start: Int32  # In the block where it was first met.
    end: Int32
    line: int
    last_count: int  # Where it last stood among a block's counts.


class Scanner(Record):
    slots: Annotated[Table[Slot], SLOTS]
    names: Annotated[Table[Name], MOST_NAMES]
    name_count: int
    is_tapered: int  # As the first line has it, or UNKNOWN.
    line_number: int  # In the file.
    lines_read: int  # In all files, without blank ones.
    # In the block.
    at: int
    word_start: int
    count_length: int
    line_start: int  # Among the counts.
    has_game: int
    fault: int


@inline
def is_blank(byte: int) -> bool:
    return 0 <= byte <= SPACE


@inline
def wrapping_product(left: int, right: int) -> int:
    """The compiler assumes that a signed product never overflows, and would rule out most hashes."""
    return np.int64(np.uint64(left) * np.uint64(right))  # type: ignore[return-value]


@inline
def hashed(scanner: Scanner, text: Table[Int8], until: int) -> int:
    """Of the bytes up to a blank, or to `until`."""
    value, at = FIRST_HASH, scanner.at
    while not is_blank(text[at]) and text[at] != until:
        value = wrapping_product(value ^ text[at], HASH_FACTOR)
        at += 1
    scanner.at = at
    return value


@inline
def sign(scanner: Scanner, text: Table[Int8]) -> int:
    byte = text[scanner.at]
    scanner.at += byte in (PLUS, MINUS)
    return -1 if byte == MINUS else 1


@inline
def digits(scanner: Scanner, text: Table[Int8], value: float) -> tuple[float, int]:
    """The value with them appended, and their number."""
    at = start = scanner.at
    while ZERO <= text[at] <= NINE:
        value = 10 * value + (text[at] - ZERO)
        at += 1
    scanner.at = at
    return value, at - start


@inline
def number(scanner: Scanner, text: Table[Int8]) -> float:
    """NaN if it is none."""
    direction = sign(scanner, text)
    value, count = digits(scanner, text, 0.0)
    exponent = 0.0
    if text[scanner.at] == POINT:
        scanner.at += 1
        value, decimals = digits(scanner, text, value)
        count, exponent = count + decimals, -decimals
    if count and text[scanner.at] in (SMALL_E, CAPITAL_E):
        scanner.at += 1
        exponent_sign = sign(scanner, text)
        power, count = digits(scanner, text, 0.0)
        exponent += exponent_sign * min(power, LARGEST_EXPONENT)
    value = value * 10.0**exponent if exponent else value
    return direction * value if count and is_blank(text[scanner.at]) and value <= LARGEST_VALUE else math.nan


@kernel
def result_of(scanner: Scanner, text: Table[Int8]) -> float:
    start, word = scanner.at, hashed(scanner, text, SPACE)
    for index in range(len(RESULT_WORDS)):
        if word == RESULT_WORDS[index]:
            return RESULT_HALVES[index] / 2
    scanner.at = start
    return number(scanner, text)


@inline
def cell_of(scanner: Scanner, key: int, name_end: int) -> int:
    """Or UNKNOWN if there is no room for another name."""
    place = multiply_high(key, SLOTS)
    while scanner.slots[place].cell and scanner.slots[place].key != key:
        place = (place + 1) & (SLOTS - 1)
    slot = scanner.slots[place]
    if not slot.cell and scanner.name_count < MOST_NAMES:
        name = scanner.names[scanner.name_count]
        name.start, name.end, name.line = scanner.word_start, name_end, scanner.line_number
        scanner.name_count += 1
        slot.key, slot.cell = key, scanner.name_count
    return slot.cell - 1


@inline
def read_count(scanner: Scanner, text: Table[Int8], key: int, counts: Table[Count]) -> int:
    cell, value = cell_of(scanner, key, scanner.at - 1), number(scanner, text)
    if cell == UNKNOWN or math.isnan(value):
        return TOO_MANY_NAMES if cell == UNKNOWN else BAD_NUMBER
    name = scanner.names[cell]
    if scanner.line_start <= name.last_count < scanner.count_length and counts[name.last_count].cell == cell:
        counts[name.last_count].value += value
    elif value != 0:
        name.last_count = scanner.count_length
        counts[name.last_count].cell, counts[name.last_count].value = cell, value
        scanner.count_length += 1
    return FINE


@inline
def is_repeated(scanner: Scanner, line: FeatureLine, key: int) -> bool:
    if key in (RESULT, SCORE):
        return not math.isnan(line.result if key == RESULT else line.score)
    if key in (PHASE, SCALE):
        return not math.isnan(line.middlegame if key == PHASE else line.endgame)
    return key == GAME and scanner.has_game != 0


@inline
def read_word(scanner: Scanner, text: Table[Int8], line: FeatureLine, counts: Table[Count]) -> int:
    """Until the line ends, `middlegame` holds its phase and `endgame` its scale."""
    scanner.word_start = scanner.at
    key = hashed(scanner, text, EQUALS)
    if text[scanner.at] != EQUALS:
        return NO_VALUE
    scanner.at += 1
    if is_repeated(scanner, line, key):
        return REPEATED_LABEL
    if key == RESULT:
        line.result = result_of(scanner, text)
        return FINE if 0 <= line.result <= 1 else BAD_RESULT
    if key == SCORE:
        line.score = number(scanner, text)
        return BAD_NUMBER if math.isnan(line.score) else FINE
    if key == PHASE:
        line.middlegame = number(scanner, text)
        return FINE if 0 <= line.middlegame <= 1 else BAD_PHASE
    if key == SCALE:
        line.endgame = number(scanner, text)
        return FINE if line.endgame >= 0 else BAD_SCALE
    if key == GAME:
        line.game = hashed(scanner, text, SPACE) >> 32
        scanner.has_game = 1
        return FINE
    return read_count(scanner, text, key, counts)


@inline
def close_line(scanner: Scanner, line: FeatureLine) -> int:
    is_tapered, has_scale = not math.isnan(line.middlegame), not math.isnan(line.endgame)
    if scanner.is_tapered == UNKNOWN:
        scanner.is_tapered = is_tapered
    if math.isnan(line.score) and math.isnan(line.result):
        return NO_LABEL
    if is_tapered != scanner.is_tapered or (has_scale and not is_tapered):
        return MIXED_PHASES
    line.middlegame = line.middlegame if is_tapered else 1.0
    line.endgame = (1 - line.middlegame) * (line.endgame if has_scale else 1.0)
    return FINE


@inline
def has_word(scanner: Scanner, text: Table[Int8]) -> bool:
    """Skip blanks, and any comment."""
    while is_blank(text[scanner.at]) and text[scanner.at] != LINE_FEED:
        scanner.at += 1
    if text[scanner.at] == HASH_MARK:
        while text[scanner.at] != LINE_FEED:
            scanner.at += 1
    return text[scanner.at] != LINE_FEED


@kernel
def read_line(scanner: Scanner, text: Table[Int8], line: FeatureLine, counts: Table[Count]) -> int:
    line.score = line.result = line.middlegame = line.endgame = math.nan
    line.game = scanner.lines_read // GUESSED_GAME_LENGTH
    scanner.line_start, scanner.has_game = scanner.count_length, 0
    while has_word(scanner, text):
        fault = read_word(scanner, text, line, counts)
        if fault != FINE:
            return fault
    line.length = scanner.count_length - scanner.line_start
    return close_line(scanner, line)


@entry
def scan(scanner: Scanner, text: Table[Int8], lines: Table[FeatureLine], counts: Table[Count]) -> int:
    """Read a block that ends in a line feed, or up to a fault. Returns the number of lines that it has filled."""
    filled = scanner.at = scanner.count_length = 0
    while scanner.at < len(text):
        scanner.line_number += 1
        if has_word(scanner, text):
            scanner.fault = read_line(scanner, text, lines[filled], counts)
            if scanner.fault != FINE:
                break
            filled += 1
            scanner.lines_read += 1
        scanner.at += 1
    return filled

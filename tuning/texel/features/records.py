"""A file's lines as compiled code holds them."""

from plywood_base.jit.records import Float32, Int8, Int32, Record


class Count(Record):
    cell: Int32  # The number of its name.
    value: Float32


class Line(Record):
    """Its labels are White's, and NaN where there is none."""

    score: Float32
    result: Float32
    middlegame: Float32  # The factor of each phase's weights.
    endgame: Float32
    game: Int32
    length: Int32  # Of its counts.
    side: Int8  # Unknown, so always White.

"""The way from Python to the pair terms' cells. It is a build of its own, so that reading weights never waits long."""

from eval.pairs.cells import number_cells
from plywood_base.jit.decorators import entry
from plywood_base.jit.records import Int32, Table


@entry
def number_pair_cells(term: int, numbers: Table[Int32], codes: Table[Int32]) -> int:
    return number_cells(term, numbers, codes)

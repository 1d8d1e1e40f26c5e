"""For a profiler: machine code that tells which line of which kernel it came from. The code itself stays the same."""

from typing import Any

from numba.core.debuginfo import DIBuilder

from plywood_base.jit.pipeline import UnsignedIndexLower, WholeProgramLowering


class LineTables(DIBuilder):
    """Numba's own debugging information has the variables too, and forbids inlining."""

    def __init__(self, lower: UnsignedIndexLower) -> None:
        super().__init__(lower.module, lower.func_ir.loc.filename, lower.context, directives_only=False)

    def mark_variable(self, *args: Any, **keywords: Any) -> None:
        pass

    def _di_subroutine_type(self, *args: Any) -> Any:
        return self.module.add_debug_info("DISubroutineType", {"types": self.module.add_metadata([])})


class LowerWithLineTables(UnsignedIndexLower):
    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self.debuginfo = LineTables(self)


def keep_line_tables() -> None:
    """In all that this process compiles from now on."""
    WholeProgramLowering.lowering_class = LowerWithLineTables

"""Numba's compiler pipeline, adapted to a program of many small kernels.

Stock Numba links, optimises and assembles every function together with all that it calls, which
takes minutes for a chess engine. Here kernels stop at LLVM IR and each entry point is optimised
once, as a whole program. Indices are unsigned, which removes Python's wrap-around test.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage, get_process_triple, parse_assembly, set_option
from numba.core import cgutils, compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_constant
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import register_model, typeof_impl

from plywood_base.jit.records import Block

IS_X86 = get_process_triple().startswith("x86")

# Past 100 uses of a record LLVM assumes that any pointer may lead to it, and stores each partial sum.
set_option("plywood", "-capture-tracking-max-uses-to-explore=100000")
# It would skip the load in `weight * flag` by a branch, which the processor cannot predict.
if IS_X86:
    set_option("plywood", "-x86-cmov-converter=false")

NEVER_INLINED: set[Callable[..., Any]] = set()


class KernelLibrary(JITCodeLibrary):
    """Holds one kernel's IR until an entry point links it."""

    def finalize(self) -> None:
        self._finalized = True


class ProgramLibrary(JITCodeLibrary):
    """An entry point with every kernel that it reaches."""

    def finalize(self) -> None:
        self._exports = {function.name for function in self.get_defined_functions()}
        reached: dict[Any, None] = {}
        _visit_callees(self, reached)
        # Callers go first: the linker drops a function that nothing has asked for yet.
        self._linking_libraries = list(reversed(reached))
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.name not in self._exports:
                function.linkage = Linkage.internal
        super()._optimize_final_module()

    def _get_module_for_linking(self) -> Any:
        """Numba stores this with the machine code. Nothing links to an entry point, so its names will do."""
        return parse_assembly("\n".join(f'define void @"{name}"() {{ ret void }}' for name in sorted(self._exports)))


def _visit_callees(library: Any, reached: dict[Any, None]) -> None:
    for callee in library._linking_libraries:
        if callee not in reached:
            if isinstance(callee, KernelLibrary):
                _visit_callees(callee, reached)
            reached[callee] = None


def _with_unsigned_index(signature: Any) -> Any:
    array, index, *rest = signature.args
    if isinstance(array, types.Array) and isinstance(index, types.Integer):
        index = types.uintp
    elif isinstance(array, types.Array) and isinstance(index, types.BaseTuple):
        index = types.UniTuple(types.uintp, len(index))
    return signature.replace(args=(array, index, *rest))


class UnsignedIndexLower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        attributes = self.builder.function.attributes
        if self.func_ir.func_id.func in NEVER_INLINED:
            attributes.add("noinline")
        if IS_X86:  # Many of Intel's processors gather a vector far more slowly than they load its parts.
            features = f"{self.context.codegen().magic_tuple()[-1]},+prefer-no-gather".lstrip(",")
            set.add(attributes, f'"target-features"="{features}"')  # llvmlite's own `add` knows no such attribute.

    def lower_getitem(self, result: Any, expression: Any, value: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expression, value, index, _with_unsigned_index(signature))

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(target, index, value, _with_unsigned_index(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class WholeProgramLowering(NativeLowering):
    _name = "whole_program_lowering"
    lowering_class: type[Lower] = UnsignedIndexLower

    def run_pass(self, state: Any) -> bool:
        is_kernel = state.flags.no_cpython_wrapper
        library = KernelLibrary if is_kernel else ProgramLibrary
        state.library = library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        if not is_kernel:
            return bool(super().run_pass(state))
        flags, state.flags = state.flags, state.flags.copy()
        state.flags.no_compile = True
        super().run_pass(state)
        state.flags = flags
        # Numba files a function under its executable. A kernel has none, so a unique built-in stands in.
        token = object().__sizeof__
        state.targetctx.insert_user_function(token, state.cr.fndesc, [state.library])
        state.cr = state.cr._replace(cfunc=token)
        return True


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (WholeProgramLowering if step is NativeLowering else step, text) for step, text in manager.passes
        ]
        manager.finalize()
        return [manager]


class DisjointPipeline(Pipeline):
    def define_pipelines(self) -> list[Any]:
        self.state.flags.noalias = True
        return super().define_pipelines()


class BlockType(types.Dummy):
    """A `Block` lives wholly in its type, so indexing it compiles to constant arithmetic."""

    def __init__(self, block: Block) -> None:
        self.block = block
        super().__init__(f"Block({block.offset}, {block.shape})")


register_model(BlockType)(models.OpaqueModel)
typeof_impl.register(Block)(lambda block, _: BlockType(block))
lower_constant(BlockType)(lambda context, *_: context.get_dummy_value())


@infer_global(operator.getitem)
class BlockIndexing(AbstractTemplate):
    def generic(self, args: Any, keywords: Any) -> Any:
        if not isinstance(args[0], BlockType):
            return None
        axes = len(args[0].block.shape)
        return types.int64(args[0], types.int64 if axes == 1 else types.UniTuple(types.int64, axes))


@lower_builtin(operator.getitem, BlockType, types.Any)
def _lower_block_index(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    block = signature.args[0].block
    indices = [args[1]] if len(block.shape) == 1 else cgutils.unpack_tuple(builder, args[1])
    flat = cgutils.intp_t(block.offset)
    for index, length, stride in zip(indices, block.shape, block.strides, strict=True):
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, index, cgutils.intp_t(length))
        flat = builder.add(flat, builder.mul(index, cgutils.intp_t(stride)))
    return flat

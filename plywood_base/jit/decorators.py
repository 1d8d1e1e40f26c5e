"""The decorators that mark compiled code.

`kernel` and `inline` functions can be called only from compiled code. `entry` functions are the
way in from Python. A kernel may call itself, but two kernels must not call each other.
"""

import inspect
from collections.abc import Callable
from typing import Any, Generic, NoReturn, ParamSpec, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
from numba.core import serialize, types
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from plywood_base.jit.pipeline import NEVER_INLINED, DisjointPipeline, Pipeline
from plywood_base.jit.records import Table, dtype_of

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")

# Kernels allocate nothing, so they do without Numba's reference counting (_nrt).
OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# Unless it is told, a kernel is inlined by force wherever the one that first called it is.
KERNEL_OPTIONS = {**OPTIONS, "no_cpython_wrapper": True, "forceinline": False}
INLINE_OPTIONS = {**KERNEL_OPTIONS, "forceinline": True}


def _widened(args: Any) -> tuple[Any, ...]:
    return tuple(types.int64 if isinstance(arg, types.Integer) else types.unliteral(arg) for arg in args)


class Kernel(CPUDispatcher):
    """Takes every integer as int64. Otherwise each literal argument would compile another copy, and
    recursion between such copies crashes when it is loaded from the cache."""

    def __call__(self, *args: Any, **keywords: Any) -> NoReturn:
        raise TypeError(f"{self.py_func.__name__} is a kernel: call it from a function marked @entry")

    def fold_argument_types(self, args: Any, keywords: Any) -> Any:
        return super().fold_argument_types(_widened(args), keywords)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        return super().get_call_template(_widened(args), keywords)


def kernel(function: F) -> F:
    """Compile a function for use by other compiled code."""
    return cast(F, Kernel(function, targetoptions=KERNEL_OPTIONS, pipeline_class=Pipeline))


def inline(function: F) -> F:
    """A kernel that is always inlined, so that constant arguments such as the side fold away."""
    return cast(F, Kernel(function, targetoptions=INLINE_OPTIONS, pipeline_class=Pipeline))


def disjoint(function: F) -> F:
    """A kernel whose record arguments never overlap, so a write to one forces no reload from another."""
    return cast(F, Kernel(function, targetoptions=KERNEL_OPTIONS, pipeline_class=DisjointPipeline))


def one_copy(function: F) -> F:
    """Under `kernel` or `disjoint`: never inlined. Copies of a large kernel would crowd the processor's cache."""
    NEVER_INLINED.add(function)
    return function


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Table:
        return types.Array(_numba_type(get_args(annotation)[0]), 1, "C")
    return numba.from_dtype(dtype_of(annotation))


def _argument_types(function: Callable[..., Any]) -> tuple[Any, ...]:
    hints = get_type_hints(function, include_extras=True)
    return tuple(_numba_type(hints[name]) for name in inspect.signature(function).parameters)


def _takes(variant: Callable[..., Any], record: Any) -> bool:
    first = next(iter(get_type_hints(variant).values()))
    return record in map(_numba_type, get_args(first) or [first])


def by_record(*variants: Callable[..., Any]) -> Callable[[F], F]:
    """Make a stub an inline kernel: of `variants`, the one annotated with its first argument's record."""

    def register(stub: F) -> F:
        def choose(*args: Any, **_: Any) -> Any:
            return next(variant for variant in variants if _takes(variant, args[0]))

        overload(stub, jit_options={**INLINE_OPTIONS, "pipeline_class": Pipeline}, strict=False)(choose)
        return stub

    return register


def _object_file_in(reduced_result: Any) -> bytes:
    _, _, (object_file, _) = reduced_result[0]
    return bytes(object_file)


class EntryPoint(Generic[P, T]):
    """A compiled function with the one signature that its annotations give. It releases the GIL.

    A `Build` installs its machine code from the cache. Failing that, the first call compiles it.
    """

    def __init__(self, function: Callable[P, T]) -> None:
        self.name = function.__name__
        self._dispatcher = CPUDispatcher(function, targetoptions=OPTIONS, pipeline_class=Pipeline)

    def __call__(self, *args: P.args, **keywords: P.kwargs) -> T:
        if not self._dispatcher.overloads:
            self._compile()
        return cast(T, self._dispatcher(*args, **keywords))

    def _compile(self) -> Any:
        with global_compiler_lock:
            if not self._dispatcher.overloads:
                self._dispatcher.compile(_argument_types(self._dispatcher.py_func))
                self._dispatcher.disable_compile()
        return next(iter(self._dispatcher.overloads.values()))

    def export(self) -> bytes:
        """Compile, and return what `install` takes."""
        result = self._compile()
        if result.library.has_dynamic_globals:
            raise TypeError(f"{self.name} cannot be cached: it uses a global array of over 1 MB")
        parts = result._reduce()
        self._object_file = _object_file_in(parts)
        return bytes(serialize.dumps(parts))

    def machine_code(self) -> tuple[bytes, str, int]:
        """For a profiler: the object file, and the name and address of a symbol in it."""
        result = self._compile()
        symbol = result.fndesc.llvm_func_name
        return self._object_file, symbol, result.library.get_pointer_to_function(symbol)

    def install(self, code: bytes) -> None:
        with global_compiler_lock:
            if not self._dispatcher.overloads:
                parts = serialize.pickle.loads(code)
                self._object_file = _object_file_in(parts)
                self._dispatcher.add_overload(CompileResult._rebuild(self._dispatcher.targetctx, *parts))
                self._dispatcher.disable_compile()


def entry(function: Callable[P, T]) -> EntryPoint[P, T]:
    """Compile a function that Python can call. Tests use it to wrap a kernel."""
    return EntryPoint(function)

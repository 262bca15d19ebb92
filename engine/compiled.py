"""How kernels are compiled, cached and timed."""

import ctypes
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding, ir
from numba.core import cgutils, event
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic
from platformdirs import user_cache_dir

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No flag that assumes finite numbers: the logarithm of zero is minus infinity.
_OPTIONS = {
    "error_model": "numpy",
    "fastmath": {"nnan", "nsz", "reassoc", "contract"},
    "no_cfunc_wrapper": True,
}
_stamps: dict[str, int] = {}
# Numba's default is inside the package, where pip would leave the files behind to hide a later install.
CACHE = numba.config.CACHE_DIR or user_cache_dir("bucketscope")

# Numba compiles a subroutine once more for each constant that it may be passed, but not for `integer(0)`.
integer = cast(Callable[[int], int], numba.int64)


class _Unoptimised(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _ToBeLinked(Compiler):
    """Stops short of machine code. Numba would optimise a subroutine alone, and again in every caller."""

    def __init__(self, typing: Any, target: Any, _library: Any, *others: Any) -> None:
        super().__init__(typing, target, _Unoptimised(target.codegen(), "subroutine"), *others)
        # Numba knows a compiled function by its entry point, which must be a built-in of its own.
        self.state.targetctx = self.state.targetctx.subtarget(get_executable=lambda *_: [].copy)


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls. It is cached on disk, and runs without the interpreter's lock."""
    # Numba's cache watches only a function's own file. With the stamp in its name, a change to
    # anything that it calls is noticed too.
    function.__qualname__ += f"_{_stamp(function):08x}"
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE
    compiled = numba.njit(function, cache=True, nogil=True, **_options(function))
    numba.config.CACHE_DIR = usual
    return cast(_Function, compiled)


def subroutine(function: _Function) -> _Function:
    """Compile a function that only other compiled code calls, which takes much less compiling."""
    _stamp(function)
    options = _options(function)
    # A call copies every field of every array in its arguments, which also costs more than a small bucket.
    options["forceinline"] = not options["_nrt"]
    options |= {"no_cpython_wrapper": True, "pipeline_class": _ToBeLinked}
    return cast(_Function, numba.njit(function, **options))


def inlined(function: _Function) -> _Function:
    """Copy a short function into its callers. Only so can it hand a slice to an `uncounted` one."""
    _stamp(function)
    return cast(_Function, numba.njit(function, inline="always"))


def uncounted(function: _Function) -> _Function:
    """Leave Numba's reference counts out of a kernel or subroutine. They cost more than a small bucket.

    It cannot then make or return an array, and must not call a function that returns a new one.
    """
    function.__dict__["is_uncounted"] = True
    return function


def _options(function: Callable[..., Any]) -> dict[str, Any]:
    return _OPTIONS | {"_nrt": not hasattr(function, "is_uncounted")}


def _stamp(function: Callable[..., Any]) -> int:
    """A checksum of the function's module and of those with compiled code that it imports from."""
    if function.__module__ not in _stamps:
        imported = {getattr(value, "__module__", "") for value in function.__globals__.values()} & {*_stamps}
        sources = Path(function.__code__.co_filename).read_bytes() + Path(__file__).read_bytes()
        _stamps[function.__module__] = zlib.crc32(
            sources + repr([_stamps[m] for m in sorted(imported)]).encode()
        )
    return _stamps[function.__module__]


# The clock behind time.perf_counter_ns, which needs no lock. Python 3.13 renamed it.
_CLOCK_TAKES_POINTER = sys.version_info >= (3, 13)
_clock = ctypes.pythonapi["PyTime_PerfCounterRaw" if _CLOCK_TAKES_POINTER else "_PyTime_GetPerfCounter"]
binding.add_symbol("bucketscope_clock", ctypes.cast(_clock, ctypes.c_void_p).value)


@intrinsic
def nanoseconds(_context: Any) -> Any:
    """Read a steady clock from compiled code."""

    def emit(_context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        def call(result: Any, *arguments: Any) -> Any:
            signature = ir.FunctionType(result, [argument.type for argument in arguments])
            return builder.call(
                cgutils.get_or_insert_function(builder.module, signature, "bucketscope_clock"), arguments
            )

        if not _CLOCK_TAKES_POINTER:
            return call(ir.IntType(64))
        reading = cgutils.alloca_once(builder, ir.IntType(64))
        call(ir.IntType(32), reading)
        return builder.load(reading)

    return numba.int64(), emit


class _CompileNotice(event.Listener):
    def __init__(self) -> None:
        self.depth = 0
        self.told = False

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__ in _stamps:
            self.depth += 1
            if not self.told:
                self.told = True
                print(
                    "bucketscope: compiling for this first use, which takes about 20 s.",
                    file=sys.stderr,
                )

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"].py_func.__module__ in _stamps:
            self.depth -= 1


_notice = _CompileNotice()
event.register("numba:compile", _notice)


def is_compiling() -> bool:
    """Is some thread compiling a kernel now?"""
    return _notice.depth > 0

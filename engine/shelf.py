"""A list of arrays for compiled code. Unlike Numba's, it is made at once, and read without counting.

A shelf is an array with a row per place. It keeps what it holds alive until it is itself freed.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from bucketscope.engine.allocation import new_table
from bucketscope.engine.arrays import Floats, Ints
from bucketscope.engine.compiled import kernel, subroutine, uncounted

Shelf = Ints

_OWNER, _ADDRESS, LENGTH = range(3)
_ROW_BYTES = 24
_WORD, _POINTER = ir.IntType(64), cgutils.voidptr_t


@kernel
def new_shelf(places: int) -> Shelf:
    return _blank(places)


@kernel
def hold(shelf: Shelf, place: int, array: NDArray[Any]) -> None:
    """Put a contiguous array of 8-byte numbers in a place."""
    owner = _retain(array)
    vacate(shelf, place)
    shelf[place, _OWNER], shelf[place, _ADDRESS], shelf[place, LENGTH] = owner, array.ctypes.data, array.size


@subroutine
def hold_new(shelf: Shelf, place: int, length: int) -> None:
    hold(shelf, place, new_table(length))


@subroutine
@uncounted
def hold_at_least(shelf: Shelf, place: int, length: int) -> None:
    if shelf[place, LENGTH] < length:
        hold_new(shelf, place, length)


@subroutine
@uncounted
def vacate(shelf: Shelf, place: int) -> None:
    if shelf[place, _OWNER]:
        _release(shelf[place, _OWNER])
    shelf[place, _OWNER] = shelf[place, LENGTH] = 0


@subroutine
@uncounted
def swap(shelf: Shelf, one: int, other: int) -> None:
    for field in (_OWNER, _ADDRESS, LENGTH):
        shelf[one, field], shelf[other, field] = shelf[other, field], shelf[one, field]


@subroutine
def floats(shelf: Shelf, place: int) -> Floats:
    """A view of what is in a place. It is good only until something else is put there."""
    return view(shelf, place, shelf[place, LENGTH], np.float64, 0)


@subroutine
def view(shelf: Shelf, place: int, shape: Any, dtype: Any, skipped: int) -> NDArray[Any]:
    return numba.carray(_pointer(shelf[place, _ADDRESS] + 8 * skipped), shape, dtype)


@kernel
def fetch(shelf: Shelf, place: int) -> Floats:
    """What is in a place, for Python."""
    return kept_alive(shelf, place, floats(shelf, place))


@subroutine
def kept_alive(shelf: Shelf, place: int, viewed: NDArray[Any]) -> NDArray[Any]:
    """A view of a place that stays good, so that it can be returned to Python."""
    return _owned_by(shelf[place, _OWNER], viewed)


@intrinsic
def _blank(_context: Any, _places: Any) -> Any:
    kind = numba.int64[:, ::1]

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        size = builder.mul(arguments[0], _WORD(_ROW_BYTES))
        owner = context.nrt.meminfo_alloc_dtor(builder, size, _destructor(builder.module))
        data = context.nrt.meminfo_data(builder, owner)
        cgutils.memset(builder, data, size, 0)
        shelf = context.make_array(kind)(context, builder)
        shape, strides = [arguments[0], _WORD(3)], [_WORD(_ROW_BYTES), _WORD(8)]
        data = builder.bitcast(data, shelf.data.type)
        context.populate_array(shelf, data=data, shape=shape, strides=strides, itemsize=8, meminfo=owner)
        return shelf._getvalue()

    return kind(numba.int64), emit


def _destructor(module: Any) -> Any:
    signature = ir.FunctionType(ir.VoidType(), [_POINTER, _WORD, _POINTER])  # the memory, its size, unused
    function = cgutils.get_or_insert_function(module, signature, "bucketscope_clear_shelf")
    if function.is_declaration:
        function.linkage, builder = "linkonce_odr", ir.IRBuilder(function.append_basic_block())
        with cgutils.for_range_slice(builder, _WORD(0), function.args[1], _WORD(_ROW_BYTES)) as (offset, _):
            owner = builder.load(cgutils.pointer_add(builder, function.args[0], offset, _WORD.as_pointer()))
            with builder.if_then(cgutils.is_not_null(builder, owner)):
                _let_go(builder, owner)
        builder.ret_void()
    return function


def _let_go(builder: Any, owner: Any) -> None:
    signature = ir.FunctionType(ir.VoidType(), [_POINTER])
    function = cgutils.get_or_insert_function(builder.module, signature, "NRT_MemInfo_release")
    builder.call(function, [builder.inttoptr(owner, _POINTER)])


@intrinsic
def _retain(_context: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        # Some versions of Numba drop their own counting from a function that returns no array.
        owner = context.make_helper(builder, array, arguments[0]).meminfo
        with builder.if_then(cgutils.is_not_null(builder, owner)):
            builder.atomic_rmw("add", builder.bitcast(owner, _WORD.as_pointer()), _WORD(1), "monotonic")
        return builder.ptrtoint(owner, _WORD)

    return (numba.int64(array), emit) if array.layout == "C" and array.dtype.bitwidth == 64 else None


@intrinsic
def _release(_context: Any, _owner: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        _let_go(builder, arguments[0])
        return context.get_dummy_value()

    return numba.none(numba.int64), emit


@intrinsic
def _owned_by(_context: Any, _owner: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        fields = context.make_helper(builder, array, arguments[1])
        fields.meminfo = builder.inttoptr(arguments[0], fields.meminfo.type)
        context.nrt.incref(builder, array, fields._getvalue())
        return fields._getvalue()

    return array(numba.int64, array), emit


@intrinsic
def _pointer(_context: Any, _address: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], _POINTER)

    return numba.types.voidptr(numba.int64), emit

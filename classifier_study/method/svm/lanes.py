"""A Numba type for a short vector of float32 that lives in SIMD registers, one lane to a problem.

Written as loops over lanes, sums go through memory and each loop checks for aliasing first. LLVM's own vector
type has neither cost, and is lowered to whatever the processor has: AVX-512, AVX2 or NEON.

Numba's cache watches only the kernel's own file: after a change here, change that file too.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

type LaneTable = NDArray[np.void]
"""Rows of float32, with a lane for each problem."""

_CACHE_LINE = 64
_HUGE_PAGE = 2 << 20


class _Lanes(types.Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes({width})")
        self.width = width


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.FloatType(), lanes.width))


def empty_table(rows: int, width: int) -> LaneTable:
    """Make a table for `load` and `store`, aligned to cache lines. Its field "lanes" is rows x width.

    The width is part of the dtype, so compiled code is never used on a table of another width. A large table
    is aligned to huge pages, which NumPy asks Linux for: rows are read at random, and would miss the
    processor's cache of addresses.
    """
    dtype = np.dtype([("lanes", np.float32, (width,))])
    size = rows * dtype.itemsize
    unit = _HUGE_PAGE if size > _HUGE_PAGE / 2 else _CACHE_LINE
    memory = np.empty(size + 2 * unit, np.uint8)
    return np.frombuffer(memory, dtype, rows, offset=-memory.ctypes.data % unit)


def _row_type(table: Any) -> _Lanes:
    return _Lanes(table.dtype.size // 4)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table, row = signature.args[:2]
    data = context.make_array(table)(context, builder, args[0]).data
    rows = builder.bitcast(data, context.get_value_type(_row_type(table)).as_pointer())
    return builder.gep(rows, [context.cast(builder, args[1], row, types.intp)], inbounds=True)


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _row_type(table)(table, row), emit


@intrinsic
def store(_: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(table, row, value), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring a few cache lines from this element on. An address past the end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        start = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # A table's row, or else about one document's stored values.
        for line in range(array.dtype.size // _CACHE_LINE if isinstance(array.dtype, types.Record) else 4):
            address = builder.gep(start, [cgutils.int32_t(line * _CACHE_LINE)])
            builder.call(fetch, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(array, index), emit


@intrinsic
def clip(_: Any, value: Any, one_end: Any, other_end: Any) -> Any:
    """Give the nearest point between two ends, which may come in either order."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def pick(comparison: str, a: Any, b: Any) -> Any:
            return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)

        point, *ends = args
        return pick("<", pick(">", *ends), pick(">", pick("<", *ends), point))

    return value(value, one_end, other_end), emit


@intrinsic
def largest(_: Any, value: Any) -> Any:
    """Give the largest magnitude in any lane, or NaN if a lane holds one."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # Without their signs, floats are ordered as their bits are, and NaN comes last.
        bits = ir.VectorType(ir.IntType(32), value.width)
        magnitudes = builder.and_(builder.bitcast(args[0], bits), bits([0x7FFFFFFF] * value.width))
        name = f"llvm.vector.reduce.umax.v{value.width}i32"
        reduce = cgutils.get_or_insert_function(builder.module, ir.FunctionType(bits.element, [bits]), name)
        return builder.bitcast(builder.call(reduce, [magnitudes]), ir.FloatType())

    return types.float32(value), emit


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: _Lanes) -> Any:
    if kind == lanes:
        return value
    empty = context.get_value_type(lanes)(ir.Undefined)
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), lanes.width)(None))


def _define(operation: Callable[..., Any], instruction: str) -> None:
    """Let `operation` take lanes on its left, and lanes or one number for all of them on its right."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            spread = _spread(context, builder, args[1], right, left)
            # A product and a sum may be fused, but nothing is reordered.
            return getattr(builder, instruction)(args[0], spread, flags=("contract",))

        return left(left, right), emit

    @overload(operation)
    def choose(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if isinstance(left, _Lanes) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

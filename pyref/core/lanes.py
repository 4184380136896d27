"""A vector of doubles for kernels, as wide as the processor's registers.

numba vectorises a long loop well by itself, but guards it with checks that cost more than a short
loop's work. Here a kernel says outright what is a vector. Lanes take + - * / with each other and
with floats. An array must have room for a whole vector wherever one is loaded or stored.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

import pyref.core.kernels  # noqa: F401  (naming it makes this file part of the cache's key)
from pyref.core.arrays import Floats

WIDTH = 8 if binding.get_host_cpu_features().get("avx512f") else 4

Lanes = Any
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(64), WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"Lanes{WIDTH}")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned_table(n_rows: int, n_columns: int) -> Floats:
    """Zeros, with rows padded to whole vectors that each lie within one cache line."""
    width = -(-n_columns // WIDTH) * WIDTH
    memory = np.zeros(n_rows * width + WIDTH)
    first = -(memory.__array_interface__["data"][0] // 8) % WIDTH
    return memory[first : first + n_rows * width].reshape(n_rows, width)


def _shuffled(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(ir.IntType(32), WIDTH)(places))


def _as_vector(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return _shuffled(builder, first, first, [0] * WIDTH)


def _generator(build: Callable[..., Any], result: Any, *operands: Any) -> tuple[Any, Any]:
    """The signature and code of an operation whose float operands are spread over all lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, *(_as_vector(builder, value) for value in values))

    return result(*(kind if kind == _LANES else types.float64 for kind in operands)), generate


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    place = cgutils.get_item_pointer(context, builder, signature.args[0], array, values[1:3])
    return builder.bitcast(place, _VECTOR.as_pointer())


@intrinsic
def load(_: Any, table: Any, row: Any, column: Any) -> Lanes:
    """The values from `table[row, column]` on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return (_LANES(table, types.intp, types.intp), generate) if table.layout == "C" else None


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, lanes: Any) -> Lanes:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[3], _address(context, builder, signature, values), align=8)
        return context.get_dummy_value()

    signature = types.void(table, types.intp, types.intp, _LANES)
    return (signature, generate) if table.layout == "C" else None


@intrinsic
def spread(_: Any, value: Any) -> Lanes:
    """One float in every lane."""
    return _generator(lambda builder, lanes: lanes, _LANES, value)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Lanes:
    """a × b + c, rounded once where the processor can."""

    def build(builder: Any, *operands: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{WIDTH}f64")
        return builder.call(fused, operands)

    return _generator(build, _LANES, a, b, c)


@intrinsic
def clip(_: Any, lanes: Any, low: Any, high: Any) -> Lanes:
    """NaN stays NaN."""

    def build(builder: Any, lanes: Any, low: Any, high: Any) -> Any:
        raised = builder.select(builder.fcmp_ordered("<", lanes, low), low, lanes)
        return builder.select(builder.fcmp_ordered(">", raised, high), high, raised)

    return _generator(build, _LANES, lanes, low, high)


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Lanes:
    """Lane by lane, `then if a > b else otherwise`."""

    def build(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)

    return _generator(build, _LANES, a, b, then, otherwise)


@intrinsic
def largest(_: Any, lanes: Any) -> Lanes:
    """The greatest lane, as a float."""

    def build(builder: Any, lanes: Any) -> Any:
        for bit in range(WIDTH.bit_length() - 1):
            other = _shuffled(builder, lanes, lanes, [place ^ (1 << bit) for place in range(WIDTH)])
            lanes = builder.select(builder.fcmp_ordered(">", other, lanes), other, lanes)
        return builder.extract_element(lanes, ir.IntType(32)(0))

    return _generator(build, types.float64, lanes)


@intrinsic
def low_bits_as_exponent(_: Any, lanes: Any) -> Lanes:
    """Move each float's lowest 12 bits to where its sign and exponent are, and clear the rest."""

    def build(builder: Any, lanes: Any) -> Any:
        moved = builder.shl(builder.bitcast(lanes, _INTEGERS), _INTEGERS([52] * WIDTH))
        return builder.bitcast(moved, _VECTOR)

    return _generator(build, _LANES, lanes)


def _added_in_pairs(builder: Any, first: Any, second: Any) -> Any:
    """The sums of neighbouring lanes: those of `first`, then those of `second`."""
    evens, odds = (list(range(start, 2 * WIDTH, 2)) for start in (0, 1))
    return builder.fadd(*(_shuffled(builder, first, second, places) for places in (evens, odds)))


@intrinsic
def totals(_: Any, a: Any, b: Any, c: Any, d: Any) -> Lanes:
    """The sum of each operand's lanes, as four floats. Four at once cost little more than one."""
    result = types.UniTuple(types.float64, 4)

    def build(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        halves = _added_in_pairs(builder, a, b), _added_in_pairs(builder, c, d)
        sums = _added_in_pairs(builder, *halves)
        if WIDTH == 8:
            sums = _added_in_pairs(builder, sums, sums)
        parts = [builder.extract_element(sums, ir.IntType(32)(place)) for place in range(4)]
        return cgutils.pack_array(builder, parts)

    return _generator(build, result, a, b, c, d)


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Lanes:
        return _generator(lambda builder, *pair: getattr(builder, instruction)(*pair), _LANES, a, b)

    @overload(operation, jit_options={"forceinline": True})
    def for_lanes(a: Any, b: Any) -> Any:
        def implementation(a: Any, b: Any) -> Any:
            return apply(a, b)

        return implementation if _LANES in (a, b) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@intrinsic
def fused(_: Any, a: Any, b: Any, c: Any) -> Lanes:
    """a × b + c, rounded once on every processor."""

    def build(builder: Any, *operands: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fma.v{WIDTH}f64")
        return builder.call(function, operands)

    return _generator(build, _LANES, a, b, c)


@intrinsic
def where_greater(_: Any, a: Any, b: Any) -> Lanes:
    """An integer with a bit set for each lane where a > b."""

    def build(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    return _generator(build, types.int64, a, b)


def picker(values: Sequence[float]) -> Any:
    """An operation that picks one of 2, 4 or 8 `values` by each lane's lowest bits."""
    table = ir.VectorType(ir.DoubleType(), len(values))(list(values))

    def build(builder: Any, lanes: Any) -> Any:
        mask = _INTEGERS([len(values) - 1] * WIDTH)
        places, picked = builder.and_(builder.bitcast(lanes, _INTEGERS), mask), lanes
        for lane in map(ir.IntType(32), range(WIDTH)):
            value = builder.extract_element(table, builder.extract_element(places, lane))
            picked = builder.insert_element(picked, value, lane)
        return picked

    @intrinsic
    def pick(_: Any, lanes: Any) -> Lanes:
        return _generator(build, _LANES, lanes)

    return pick

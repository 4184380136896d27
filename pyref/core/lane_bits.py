"""Operations on lanes for kernels that must know every bit of a result."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

import pyref.core.kernels  # noqa: F401  (naming it makes this file part of the cache's key)
from pyref.core.lanes import _INTEGERS, _LANES, _VECTOR, WIDTH, Lanes, _generator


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

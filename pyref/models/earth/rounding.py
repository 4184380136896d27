"""Vector arithmetic that rounds as earth does on OpenBLAS's AVX2 kernels.

Different terms often span the same space, and then only rounding makes one of them the best.
OpenBLAS takes whole blocks of 16 elements with fused multiply-adds, and the rest with plain ones.
Spelling that out gives the same terms on every machine, whichever BLAS NumPy has.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import float64
from numba.extending import intrinsic

from pyref.core.arrays import Floats
from pyref.core.kernels import inline

_BLOCK = 16


def _fma(context: Any, a: Any, b: Any, c: Any) -> Any:
    return float64(float64, float64, float64), lambda _, builder, __, values: builder.fma(*values)


fma: Callable[[float, float, float], float] = intrinsic(_fma)
"""a * b + c, rounded once."""


@inline
def n_fused(length: int) -> int:
    """How many leading elements of a vector get fused operations."""
    return length & -_BLOCK


@inline
def multiply_add(a: float, b: float, c: float, is_fused: bool) -> float:
    return fma(a, b, c) if is_fused else a * b + c


@inline
def add_multiple(total: Floats, factor: float, vector: Floats) -> None:
    """BLAS's axpy."""
    head = n_fused(len(total))
    for i in range(head):
        total[i] = fma(factor, vector[i], total[i])
    for i in range(np.uint64(head), np.uint64(len(total))):
        total[i] += factor * vector[i]


@inline
def _lane(a: Floats, b: Floats, lane: int, end: int) -> float:
    total = a[lane] * b[lane]
    for block in range(1, end // _BLOCK):
        total = fma(a[block * _BLOCK + lane], b[block * _BLOCK + lane], total)
    return total


@inline
def _two_lanes(a: Floats, b: Floats, lane: int, end: int) -> float:
    return _lane(a, b, lane, end) + _lane(a, b, lane + 2, end)


@inline
def blocked_dot(a: Floats, b: Floats, length: int) -> float:
    """BLAS's dot, of the first `length` elements."""
    head, total = n_fused(length), 0.0
    if head:
        for lane in range(2):
            low = _two_lanes(a, b, lane, head) + _two_lanes(a, b, lane + 4, head)
            total += low + (_two_lanes(a, b, lane + 8, head) + _two_lanes(a, b, lane + 12, head))
    for i in range(np.uint64(head), np.uint64(length)):
        total += a[i] * b[i]
    return total


@inline
def ordered_mean(values: Floats) -> float:
    """Each value is divided before it is added."""
    total = 0.0
    for i in range(len(values)):
        total += values[i] / len(values)
    return total

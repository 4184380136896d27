"""Dot products for kernels. A model that must keep R's rounding cannot use the quicker one."""

from pyref.core.arrays import Floats
from pyref.core.kernels import inline, reordered


def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


ordered_dot = inline(_dot)
quick_dot = reordered(_dot)

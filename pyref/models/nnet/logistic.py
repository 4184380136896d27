"""nnet's logistic function, a vector at a time, with the bits that the C library's exp gives it.

glibc's exp is within 0.511 of a unit in the last place. So it rounds correctly unless the true
value is very near the middle of two floats. We compute exp to some eight more bits, which settles
about 98 values in 100, and ask the library for the rest.
"""

import math
from decimal import Context, Decimal

from pyref.core.arrays import Floats, Ints
from pyref.core.kernels import inline, routine, trailing_zeros
from pyref.core.lanes import (
    WIDTH,
    Lanes,
    clip,
    fused,
    if_greater,
    load,
    low_bits_as_exponent,
    picker,
    store,
    where_greater,
)

BLOCK = 4 * WIDTH
"""The samples that are worked on together: enough vectors to hide an addition's latency."""

_SATURATED = 15.0
_DOUBT = 2.0**-58  # in last places: 0.011 for the library's error, and 0.0046 for ours

_DIGITS = Context(prec=40)
_LN2 = _DIGITS.ln(2)
_LOG2_E = 1 / float(_LN2)
_LN2_HIGH = round(_LN2 * 2**32) / 2**32
_LN2_LOW = float(_DIGITS.subtract(_LN2, Decimal(_LN2_HIGH)))
_ROOTS = [_DIGITS.power(2, Decimal(eighths / 8)) for eighths in range(8)]
_root_high = picker([float(root) for root in _ROOTS])
_root_low = picker([float(_DIGITS.subtract(root, Decimal(float(root)))) for root in _ROOTS])
_TAYLOR = tuple(1 / math.factorial(power) for power in range(10))
# Adding one of these leaves a count of eighths, or a biased exponent, in the lowest bits.
_TO_EIGHTHS, _TO_EXPONENT = 1.5 * 2.0**49, 1.5 * 2.0**52 + 1023


@routine
def apply_logistic(sums: Floats, outputs: Floats, doubts: Ints) -> None:
    """Fill `outputs`, whose rows are one block long. `doubts` is room for a number for each row."""
    for unit in range(len(outputs)):
        unsure = 0
        for first in range(0, BLOCK, WIDTH):
            x = load(sums, unit, first)
            least, most = _bracket(clip(0.0 - x, -_SATURATED, _SATURATED))
            unsure |= where_greater(most, least) << first
            value = if_greater(x, _SATURATED, 1.0, if_greater(-_SATURATED, x, 0.0, 1.0 / least))
            store(outputs, unit, first, value)
        doubts[unit] = unsure
    # A loop of its own, so that its unpredictable branches do not stall the one above.
    for unit in range(len(outputs)):
        unsure = doubts[unit]
        while unsure:
            place = trailing_zeros(unsure)
            unsure &= unsure - 1
            if abs(sums[unit, place]) <= _SATURATED:
                outputs[unit, place] = 1 / (1 + math.exp(-sums[unit, place]))


@inline
def _bracket(x: Lanes) -> tuple[Lanes, Lanes]:
    """The least and the most that 1 + exp(x) can come to with the library's exp."""
    scale, high, low = _long_exp(x)
    return fused(high + (low - _DOUBT), scale, 1.0), fused(high + (low + _DOUBT), scale, 1.0)


@inline
def _long_exp(x: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """exp(x) as scale × (high + low): a power of 2, times 2^(j/8) × exp(r) for a small r."""
    shifted = fused(x, _LOG2_E, _TO_EIGHTHS)
    power = shifted - _TO_EIGHTHS
    scale = low_bits_as_exponent((power - 7 / 16) + _TO_EXPONENT)
    r_high, r_low = fused(power, -_LN2_HIGH, x), power * -_LN2_LOW
    r = r_high + r_low
    series = fused(r, _TAYLOR[9], _TAYLOR[8])
    for order in range(7, 1, -1):
        series = fused(series, r, _TAYLOR[order])

    root, root_low = _root_high(shifted), _root_low(shifted)
    high = fused(root, r_high, root)
    lost = fused(root, r_high, root - high) + fused(root_low, r, root_low)
    return scale, high, fused(root, fused(r * r, series, r_low), lost)

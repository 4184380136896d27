"""Decimal text as each of R's readers rounds it. None of them gives the nearest double always.

One unit in the last place is enough to give other trees, so each is matched to the bit.
"""

import re
from functools import cache

import numpy as np

_PARTS = re.compile(r"([-+]?)([0-9]*)\.?([0-9]*)(?:[a-zA-Z]([-+]?[0-9]+)?[-+]?)?")
_KEPT_DIGITS = 18
_EXACT_DIGITS = 19
_MOST_DIGITS = 400


def base_number(text: str) -> float:
    """As `read.table`: digits gather in a long double, which a power of ten then scales."""
    sign, digits, exponent = _parts(text)
    value = np.longdouble(np.uint64(digits[:_EXACT_DIGITS]))
    for digit in digits[_EXACT_DIGITS:]:
        value = 10 * value + int(digit)
    return sign * _scaled(value, exponent, _squared_power(abs(exponent), np.longdouble))


def readr_number(text: str) -> float:
    """As readr: 18 digits, of which leading zeros count, and all of it in double precision."""
    sign, digits, exponent = _parts(text)
    exponent = max(-307, min(307, exponent + len(digits[_KEPT_DIGITS:])))
    high, low = divmod(int(digits[:_KEPT_DIGITS]), 10**9)
    return sign * _scaled(1e9 * high + low, exponent, _squared_power(abs(exponent), float))


def fread_number(text: str) -> float:
    """As `fread`: 18 significant digits, scaled in long double by the nearest power of ten."""
    sign, digits, exponent = _parts(text)
    digits = digits.lstrip("0") or "0"
    exponent += len(digits[_KEPT_DIGITS:])
    value = np.longdouble(np.uint64(digits[:_KEPT_DIGITS]))
    return sign * _scaled(value, exponent, _nearest_power(abs(exponent)))


def _parts(text: str) -> tuple[float, str, int]:
    """The sign, the digits, and the power of ten that they are multiplied by."""
    match = _PARTS.fullmatch(text)
    assert match is not None
    sign, whole, fraction, power = match.groups()
    digits = whole + fraction
    exponent = float(power or 0) - len(fraction) + len(digits[_MOST_DIGITS:])
    return -1.0 if sign == "-" else 1.0, digits[:_MOST_DIGITS], int(max(-999, min(999, exponent)))


def _scaled(value: float | np.longdouble, exponent: int, power: float | np.longdouble) -> float:
    return float(value / power if exponent < 0 else value * power)


@cache
def _squared_power(exponent: int, kind: type[float | np.longdouble]) -> float | np.longdouble:
    """Ten to a power, with the rounding that repeated squaring brings."""
    power, square = kind(1), kind(10)
    for place, bit in enumerate(reversed(f"{exponent:b}")):
        square = square * square if place else square
        power = power * square if bit == "1" else power
    return power


@cache
def _nearest_power(exponent: int) -> np.longdouble:
    return np.longdouble(f"1e{exponent}")

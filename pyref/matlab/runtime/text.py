"""Numbers as text, as `sprintf` and `num2str` write them."""

import math
import re
from collections import deque
from typing import Any

import numpy as np

from pyref.core.errors import InputError
from pyref.matlab.runtime.values import flat, floats, is_cell, whole

_CONVERSION = re.compile(r"%%|%([-+ 0#]*)(\d*)(\.\d*)?l?([a-zA-Z*$])")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "a": "\a", "b": "\b", "f": "\f"}
_NOT_FINITE = {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}


def sprintf(template: str, *values: Any) -> str:
    """The template is used again until the values run out, and stops where they do."""
    template = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), template)
    items = deque(x for v in values for x in ([v] if isinstance(v, str) else flat(floats(v))))
    has_values, pieces = bool(items), []
    while True:
        done = 0
        for found in _CONVERSION.finditer(template):
            pieces.append(template[done : found.start()])
            done = found.end()
            if found[0] == "%%":
                pieces.append("%")
            elif items:
                pieces.append(_converted(items, *found.groups("")))
            elif has_values:
                return "".join(pieces)
        pieces.append(template[done:])
        if not (items and _takes_values(template)):
            return "".join(pieces)


def _takes_values(template: str) -> bool:
    return any(found[0] != "%%" for found in _CONVERSION.finditer(template))


def _converted(items: deque[Any], flags: str, width: str, precision: str, letter: str) -> str:
    if letter not in "diufeEgGsc":
        raise InputError(f"The conversion %{letter} is not supported.")
    item = items.popleft()
    if isinstance(item, str):
        if letter == "s" or not item:
            return f"%{flags}{width}{precision}s" % item
        items.extendleft(float(ord(each)) for each in reversed(item[1:]))
        item = float(ord(item[0]))
    if not math.isfinite(item):
        return f"%{flags}{width}s" % _NOT_FINITE[str(item)]
    if letter in "diusc" and not item.is_integer():
        letter = "e"
    return f"%{flags}{width}{precision}{letter}" % (chr(int(item)) if letter in "sc" else item)


def fprintf(template: Any, *values: Any) -> None:
    """To the screen, or to a file from `fopen`."""
    file = None
    if not isinstance(template, str):
        file = template if hasattr(template, "write") else None
        template, values = values[0], values[1:]
    print(sprintf(template, *values), end="", file=file)


def num2str(value: Any, style: Any = None) -> str:
    if isinstance(value, str):
        return value
    if len(numbers := floats(value)) > 1:
        raise InputError("num2str of several rows is not supported.")
    if isinstance(style, str):
        return sprintf(style, numbers).strip()
    largest = abs(numbers[np.isfinite(numbers)]).max(initial=0.0)
    places = math.floor(math.log10(largest)) + 1 if largest else 1
    is_negative = bool((numbers < 0).any())
    if style is None and np.array_equal(numbers, np.trunc(numbers), equal_nan=True):
        return sprintf(f"%{places + 2 + is_negative}d", numbers).strip()
    digits = min(max(places + 4, 5), 16) if style is None else whole(style)
    return sprintf(f"%{digits + 7 + is_negative}.{digits}g", numbers).strip()


def str2double(text: str) -> float:
    is_number = re.fullmatch(r"\s*[+-]?(([\d,]*\d\.?\d*|\.\d+)(e[+-]?\d+)?|inf)\s*", text, re.I)
    return float(text.replace(",", "")) if is_number else math.nan


def strcmp(first: Any, second: Any) -> Any:
    if is_cell(first) or is_cell(second):
        return np.vectorize(strcmp, [bool])(first, second)
    return isinstance(first, str) and isinstance(second, str) and first == second

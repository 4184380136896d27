"""The values of R's numbers, strings and reserved constants."""

import math
import re
from typing import Any

from pyref.core.decimals import base_number
from pyref.core.errors import InputError
from pyref.syntax.r.nodes import Constant

RESERVED: dict[str, tuple[Any, Any]] = {
    "TRUE": (True, "logical"),
    "FALSE": (False, "logical"),
    "NULL": (None, "NULL"),
    "NA": (None, "logical"),
    "NA_integer_": (None, "integer"),
    "NA_real_": (None, "double"),
    "NA_complex_": (None, "complex"),
    "NA_character_": (None, "character"),
    "Inf": (math.inf, "double"),
    "NaN": (math.nan, "double"),
}
_MAX_DIGITS = 400
_SIMPLE = dict(zip("abfnrtv\\\"'` \n", "\a\b\f\n\r\t\v\\\"'` \n", strict=True))
_HEX = "[0-9a-fA-F]"
_ESCAPE = re.compile(
    rf"\\(?:(?P<octal>[0-7]{{1,3}})|x(?P<byte>{_HEX}{{1,2}})"
    rf"|(?P<point>u\{{{_HEX}{{1,4}}\}}|u{_HEX}{{1,4}}|U\{{{_HEX}{{1,8}}\}}|U{_HEX}{{1,8}})|.)",
    re.DOTALL,
)


def syntax_error(line: int, problem: str) -> InputError:
    return InputError(f"Line {line} is not valid R: {problem}.")


def number(text: str, line: int) -> Constant:
    if len(text) > _MAX_DIGITS:
        raise InputError(f"Line {line} has a number of more than {_MAX_DIGITS} characters.")
    digits = text.rstrip("Li").lower()
    value = _hexadecimal(digits) if digits.startswith("0x") else base_number(digits)
    if text.endswith("i"):
        return Constant(line, line, complex(0, value), "complex")
    if text.endswith("L") and value.is_integer() and value < 2**31:
        return Constant(line, line, int(value), "integer")
    return Constant(line, line, value, "double")


def _hexadecimal(text: str) -> float:
    try:
        return float.fromhex(text)
    except OverflowError:
        return math.inf


def unquoted(text: str, line: int) -> str:
    """The value of a string, a raw string or a name in backticks."""
    if text[0] in "rR":
        edge = len(text) - len(text[2:].lstrip("-")) + 1
        return text[edge : 1 - edge]
    if "\\" not in text:
        return text[1:-1]
    value = _ESCAPE.sub(lambda escape: _character(escape, line), text[1:-1])
    paired = value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    try:  # escaped bytes may spell a character between them
        return paired.encode(errors="surrogateescape").decode(errors="surrogateescape")
    except UnicodeError:
        return paired


def _character(escape: re.Match[str], line: int) -> str:
    if escape.lastgroup is None:
        if escape[0][1] not in _SIMPLE:
            raise syntax_error(line, f"{escape[0]!r} is not an escape that a string may hold")
        return _SIMPLE[escape[0][1]]
    is_byte = escape.lastgroup != "point"
    code = int(escape[escape.lastgroup].strip("uU{}"), 8 if escape["octal"] else 16)
    if not 0 < code <= (0xFF if is_byte else 0x10FFFF):
        raise syntax_error(line, f"a string cannot hold {escape[0]}")
    return chr(0xDC00 + code if is_byte and code > 0x7F else code)

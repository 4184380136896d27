"""Text, and printing."""

import re
import sys
from typing import Any

import numpy as np
import pandas as pd

from pyref.caret.display import formatted
from pyref.core.errors import InputError
from pyref.r import values as v
from pyref.r.operators import recycled
from pyref.r.values import Items

__all__ = [
    *("cat", "change_text", "grepl", "gsub", "message", "nchar", "paste", "paste0", "show"),
    *("sprintf", "strsplit", "substr", "format_values"),
]

_FIELD = re.compile(r"%(?:%|([-+ 0#]*\d*(?:\.\d+)?)([a-zA-Z])|)")
_CLASSES = {"alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "space": r"\s"}
_CLASSES |= {"upper": "A-Z", "lower": "a-z", "punct": r"!-/:-@\[-`{-~", "blank": r" \t"}


def _spelled(x: Any) -> Items:
    if v.is_list(x) and len(v.items(x)) != len(x):
        raise InputError("A list of vectors as text has no translation.")
    return v.objects("NA" if each != each else each for each in v.texts(x))


def paste(*parts: Any, sep: str = " ", collapse: str | None = None) -> Any:
    columns = [_spelled(part) for part in parts]
    if any(map(len, columns)):
        columns = [each if len(each) else v.objects([""]) for each in columns]
    found = v.objects(sep.join(row) for row in zip(*recycled(*columns), strict=True))
    if collapse is not None:
        return collapse.join(found)
    return found[0] if all(map(v.is_scalar, parts)) else found


def paste0(*parts: Any, collapse: str | None = None) -> Any:
    return paste(*parts, sep="", collapse=collapse)


def sprintf(template: Any, *parts: Any) -> Any:
    rows = zip(*recycled(*map(v.items, (template, *parts))), strict=True)
    found = v.objects(_filled(*row) for row in rows)
    return found[0] if all(map(v.is_scalar, (template, *parts))) else found


def _filled(template: str, *values: Any) -> str:
    waiting = list(values)

    def field(found: re.Match[str]) -> str:
        flags, style = found.groups()
        if found[0] == "%%":
            return "%"
        if style is None or style not in "difeEgGsxX" or not waiting:
            raise InputError(f"The format {template!r} has no translation, or too few values.")
        value = waiting.pop(0)
        if style == "s":
            return f"%{flags}s" % _spelled(value)[0]
        if not np.isfinite(value):
            width = re.sub(r"^[+ 0#]*|\..*", "", flags)
            sign = "+" if "+" in flags and value > 0 else ""
            return f"%{width}s" % (sign + _spelled(value)[0])
        return f"%{flags}{style}" % (int(value) if style in "dixX" else value)

    return _FIELD.sub(field, template)


def _mapped(x: Any, change: Any) -> Any:
    found = v.objects(each if each != each else change(each) for each in v.texts(x))
    return v.like(v.items(found), x)


def change_text(name: str, x: Any) -> Any:
    """`toupper`, `tolower` or `trimws`."""
    changes = {"toupper": str.upper, "tolower": str.lower, "trimws": lambda s: s.strip(" \t\r\n")}
    return _mapped(x, changes[name])


def nchar(x: Any) -> Any:
    return _mapped(x, len)


def substr(x: Any, start: Any, stop: Any) -> Any:
    return _mapped(x, lambda text: text[max(v.whole(start), 1) - 1 : max(v.whole(stop), 0)])


def _pattern(pattern: Any, fixed: bool, ignore_case: bool = False) -> re.Pattern[str]:
    text = v.single(pattern)
    if fixed:
        return re.compile(re.escape(text))
    text = re.sub(r"\[:(\w+):\]", lambda found: _CLASSES[found[1]], text)
    text = re.sub(r"\\.", lambda found: r"\b" if found[0][1] in "<>" else found[0], text)
    return re.compile(text, re.IGNORECASE if ignore_case else 0)


def grepl(pattern: Any, x: Any, ignore_case: bool = False, fixed: bool = False) -> Any:
    search = _pattern(pattern, fixed, ignore_case).search
    found = np.array([each == each and bool(search(each)) for each in v.texts(x)], bool)
    return found[0] if v.is_scalar(x) else found


def gsub(
    pattern: Any,
    replacement: Any,
    x: Any,
    ignore_case: bool = False,
    fixed: bool = False,
    count: int = 0,
) -> Any:
    """`gsub`, or `sub` with a count of 1."""
    compiled, new = _pattern(pattern, fixed, ignore_case), v.single(v.texts(replacement))

    def replaced(found: re.Match[str]) -> str:
        if not found[0] and compiled.pattern not in ("^", "$"):
            raise InputError("Replacing a pattern that matches no text has no translation.")
        if fixed:
            return new
        return re.sub(r"\\(.)", lambda m: (found[int(m[1])] or "") if m[1].isdigit() else m[1], new)

    return _mapped(x if v.is_scalar(x) else v.items(x), lambda s: compiled.sub(replaced, s, count))


def strsplit(x: Any, split: Any, fixed: bool = False) -> list[Items]:
    compiled = _pattern(split, fixed)
    if compiled.groups:
        raise InputError("Splitting at a pattern with groups has no translation.")
    pieces = [compiled.split(text) if split else [*text, ""] for text in v.texts(x)]
    return [v.objects(each if each[-1] else each[:-1]) for each in pieces]


def _shown(x: Any, digits: int = 7) -> list[str]:
    found = v.items(x)
    if found.dtype.kind not in "if":
        return list(_spelled(found))
    special = {"NaN": "NA", "inf": "Inf", "-inf": "-Inf"}
    return [special.get(each, each) for each in formatted((found + 0).tolist(), digits)]


def format_values(x: Any, digits: int = 7, nsmall: int = 0) -> Any:
    """`format(x)`."""
    found = _shown(x, digits)
    is_fixed = v.items(x).dtype.kind in "if" and not any("e" in each for each in found)
    if is_fixed and max((len(each.partition(".")[2]) for each in found), default=0) < nsmall:
        found = list(sprintf(f"%.{nsmall}f", v.items(x)))
    pad = str.ljust if v.is_text(v.items(x)) else str.rjust
    width = max(map(len, found), default=0)
    return v.like(v.objects(pad(each, width) for each in found), x)


def cat(*parts: Any, sep: str = " ") -> None:
    """Numbers have 7 digits, and a factor gives its codes."""
    members = [m for part in parts for m in (part if isinstance(part, list) else [part])]
    found = [pd.Categorical(each).codes + 1 if v.is_factor(each) else each for each in members]
    words = [_shown(each)[0] for part in found for each in v.items(part).tolist()]
    print(sep.join(words), end="")


def message(*parts: Any) -> None:
    print("".join(word for part in parts for word in _spelled(part)), file=sys.stderr)


def show(x: Any, digits: int = 7) -> Any:
    """`print(x)`: R's digits, in a plainer layout."""
    if v.is_list(x):
        for name, member in x.items() if isinstance(x, dict) else enumerate(x, 1):
            print(f"${name}" if isinstance(x, dict) else f"[[{name}]]")
            show(member, digits)
    elif isinstance(x, pd.Series):
        print(pd.DataFrame([_shown(x, digits)], [""], v.names_of(x)).to_string())
    elif isinstance(x, pd.DataFrame):
        with pd.option_context("display.precision", digits, "display.max_columns", 50):
            print(x)
    elif v.is_scalar(x) or hasattr(x, "__array__"):
        print(*_shown(x, digits))
    else:
        print("NULL" if x is None else x)
    return x

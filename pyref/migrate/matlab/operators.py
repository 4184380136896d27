"""Operators and brackets. A plain operator is written only where the kinds prove it right."""

import ast
from dataclasses import replace
from functools import reduce

from pyref.migrate.matlab.kinds import (
    CELL,
    MATRIX,
    NUMBERS,
    ROW,
    TEXT,
    TRUTH,
    Kind,
    Shape,
    Value,
    as_number,
    as_truth,
    broadcast,
    called,
    constant,
    made,
)
from pyref.migrate.translation import UntranslatableError

_COMPARISONS = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "==": "==", "~=": "!="}
_MATRIX_FORMS = {"*": "mtimes", "/": "mrdivide", "\\": "mldivide", "^": "mpower"}
_TURNED: dict[Shape, Shape] = {"row": "column", "column": "row"}


def operation(sign: str, operands: list[Value]) -> Value:
    for each in operands:
        if each.kind.type not in (None, "number", "logical", "text") and sign != "'":
            raise UntranslatableError(f"the operator {sign} on a {each.kind.type} is not supported")
    if sign == ":":
        return called("ml.colon", ROW, *operands)
    if len(operands) == 1:
        return _unary(sign, operands[0])
    left, right = operands
    if sign in ("&&", "||"):
        return made(
            "a and b" if sign == "&&" else "a or b", TRUTH, a=as_truth(left), b=as_truth(right)
        )
    if sign in ("&", "|"):
        a, b = _as_logical(left), _as_logical(right)
        return made(f"a {sign} b", Kind("logical", broadcast(a.kind, b.kind)), a=a, b=b)
    if sign in _COMPARISONS:
        a, b = (each if each.kind.is_numeric else as_number(each) for each in operands)
        return made(
            f"a {_COMPARISONS[sign]} b", Kind("logical", broadcast(a.kind, b.kind)), a=a, b=b
        )
    return _arithmetic(sign, as_number(left), as_number(right))


def plus(operands: list[Value]) -> Value:
    """A string in double quotes turns + into joining."""
    if not any(each.kind.type == "string" for each in operands):
        return operation("+", operands)
    if not all(each.kind.type in ("string", "text") or each.kind.is_int for each in operands):
        raise UntranslatableError("a string can be joined only to text or to a whole number")
    a, b = (called("str", TEXT, each) if each.kind.is_int else each for each in operands)
    return made("a + b", replace(_text_of([a, b]), type="string"), a=a, b=b)


def _text_of(parts: list[Value]) -> Kind:
    known = [each.kind.constant for each in parts]
    joined = "".join(map(str, known))
    return TEXT if None in known or len(joined) > 1000 else replace(TEXT, constant=joined)


def transposed(value: Value) -> Value:
    kind = value.kind
    if kind.is_scalar:
        return value
    if not kind.is_array:
        turned = Kind(kind.type, "matrix") if kind.is_numeric else CELL if kind == CELL else Kind()
        return called("ml.transpose", turned, value)._replace(is_fresh=value.is_fresh)
    turned = Kind(kind.type, _TURNED.get(kind.shape, "matrix"))
    match value.code:
        case ast.Attribute(inner, "T"):
            return Value(inner, turned, value.is_fresh)
    return made("a.T", turned, a=value)._replace(is_fresh=value.is_fresh)


def _as_logical(value: Value) -> Value:
    if value.kind.type == "logical":
        return value
    shape = value.kind.shape if value.kind.is_numeric else None
    return called("ml.logical", Kind("logical", shape), value)


def _unary(sign: str, value: Value) -> Value:
    if sign == "'":
        return transposed(value)
    if sign in "~!":
        value = _as_logical(value)
        kind = Kind("logical", value.kind.shape)
        template = "not a" if kind.is_scalar else "~a" if kind.is_array else "np.logical_not(a)"
        return made(template, kind, a=value)
    value = as_number(value)
    if sign == "+":
        return value
    if isinstance(value.code, ast.Constant) and isinstance(value.code.value, int | float):
        return constant(-value.code.value)
    return made("-a", Kind("number", value.kind.shape, value.kind.is_int), a=value)


def _arithmetic(sign: str, left: Value, right: Value) -> Value:
    a, b = left.kind, right.kind
    is_elementwise = {
        "*": a.is_scalar or b.is_scalar,
        "/": b.is_scalar,
        "\\": a.is_scalar,
        "^": a.is_scalar and b.is_scalar,
    }
    if not is_elementwise.get(sign, True):
        kind = MATRIX if a.is_array or b.is_array else NUMBERS
        return called(f"ml.{_MATRIX_FORMS[sign]}", kind, left, right)
    sign, kind = sign.removeprefix("."), Kind("number", broadcast(a, b))
    if sign == "\\":
        sign, left, right = "/", right, left
    if sign == "^":
        if b.is_int and b.least is not None and b.least >= 0 and not a.is_int:
            return made("a ** b", kind, a=left, b=right)
        return called("ml.power", kind, left, right)
    if sign == "/" and right.kind.constant == 0:  # Python's own numbers would raise
        return called("np.divide", kind, left, right)
    if sign != "/" and a.is_int and b.is_int:
        kind = replace(kind, is_int=True, least=_least(sign, a, b))
    return made(f"a {sign} b", kind, a=left, b=right)


def _least(sign: str, a: Kind, b: Kind) -> float | None:
    if a.least is None or b.least is None:
        return None
    if sign == "-":
        return None if b.constant is None else a.least - b.least
    if sign == "+":
        return a.least + b.least
    return min(a.least * b.least, 2**31) if min(a.least, b.least) >= 0 else None


def _listed(rows: list[list[Value]]) -> ast.expr:
    return ast.List([ast.List([each.code for each in row]) for row in rows])


def brackets(rows: list[list[Value]]) -> Value:
    items = [each for row in rows for each in row]
    if not items:
        return made("np.zeros((0, 0))", MATRIX)
    if len(items) == 1:
        return items[0]
    if all(each.kind.is_scalar and each.kind.type == "number" for each in items):
        if len({len(row) for row in rows}) > 1:
            raise UntranslatableError("the rows of this matrix differ in length")
        shape: Shape = "row" if len(rows) == 1 else "column" if len(rows[0]) == 1 else "matrix"
        return made("np.array(rows, dtype=float)", Kind("number", shape), rows=_listed(rows))
    return _joined("ml.vcat", [_joined("ml.hcat", row) for row in rows])


def _joined(function: str, parts: list[Value]) -> Value:
    if len(parts) == 1:
        return parts[0]
    types = {each.kind.type for each in parts}
    if "cell" in types:
        return called(function, CELL, *parts)._replace(is_fresh=False)
    if None in types:
        return called(function, Kind(), *parts)._replace(is_fresh=False)
    if strange := types - {"number", "logical", "text"}:
        raise UntranslatableError(f"an array of {strange.pop()}s is not supported")
    if "text" not in types:
        return called(
            function, Kind("number" if "number" in types else "logical", "matrix"), *parts
        )
    if function == "ml.vcat":
        raise UntranslatableError("text with several rows is not supported")
    if types != {"text"} or len(parts) > 20:
        return called(function, TEXT, *parts)
    kind = _text_of(parts)
    return reduce(lambda a, b: made("a + b", kind, a=a, b=b), parts)


def braces(rows: list[list[Value]]) -> Value:
    is_fresh = all(each.is_fresh for row in rows for each in row)
    return called("ml.cell_of", CELL, _listed(rows))._replace(is_fresh=is_fresh)

"""What is known of a value before the script runs. It decides where plain NumPy is right."""

import ast
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from pyref.migrate.writing import Piece, expression, literal

Shape = Literal["scalar", "row", "column", "matrix"] | None
"""A scalar is a plain number, and the other three are arrays. None may be either."""


@dataclass(frozen=True)
class Kind:
    type: str | None = None
    """number, logical, text, string, cell, struct, table, net, record, svm, function, file,
    graphic, mixture or absent."""
    shape: Shape = None
    is_int: bool = False
    least: float | None = None
    constant: str | float | None = None
    fields: "dict[str, Kind]" = field(default_factory=dict)
    is_certain: bool = True
    """The variable has a value on every path to here."""

    @property
    def is_numeric(self) -> bool:
        return self.type in ("number", "logical")

    @property
    def is_scalar(self) -> bool:
        return self.is_numeric and self.shape == "scalar"

    @property
    def is_array(self) -> bool:
        return self.is_numeric and self.shape in ("row", "column", "matrix")


UNKNOWN, ABSENT, TEXT = Kind(), Kind("absent", is_certain=False), Kind("text")
NUMBERS, SCALAR = Kind("number"), Kind("number", "scalar")
ROW, COLUMN, MATRIX = Kind("number", "row"), Kind("number", "column"), Kind("number", "matrix")
COUNT, TRUTH = Kind("number", "scalar", is_int=True, least=0), Kind("logical", "scalar")
CELL, STRUCT, NET = Kind("cell"), Kind("struct"), Kind("net")


def join(old: Kind, new: Kind) -> Kind:
    """What holds of both. A falling bound drops to 1, 0 or none, so that a loop settles."""
    if old == new:
        return old
    if ABSENT in (old, new):
        return replace(new if old == ABSENT else old, is_certain=False)
    is_certain = old.is_certain and new.is_certain
    if old.type != new.type:
        # These have no form of their own when the translation runs, so cannot be told apart then.
        is_mixed = {old.type, new.type} & {"string", "graphic", "mixture"}
        return Kind("mixture" if is_mixed else None, is_certain=is_certain)
    least = None
    if old.least is not None and new.least is not None and new.least >= min(old.least, 0):
        least = old.least if new.least >= old.least else min(new.least, 1)
    return Kind(
        old.type,
        old.shape if old.shape == new.shape else "matrix" if old.is_array & new.is_array else None,
        old.is_int and new.is_int,
        least,
        old.constant if old.constant == new.constant else None,
        {
            name: join(kind, new.fields[name])
            for name, kind in old.fields.items()
            if name in new.fields
        },
        is_certain,
    )


def broadcast(*kinds: Kind) -> Shape:
    """The shape after implicit expansion."""
    shapes = {kind.shape for kind in kinds} - {"scalar"}
    return "matrix" if len(shapes) > 1 else shapes.pop() if shapes else "scalar"


class Value(NamedTuple):
    code: ast.expr
    kind: Kind = UNKNOWN
    is_fresh: bool = True
    """It shares no memory with a variable."""
    parts: tuple[Kind, ...] = ()
    """The kinds of a tuple of outputs."""


def made(template: str, kind: Kind = UNKNOWN, /, **pieces: Value | Piece) -> Value:
    codes = {name: p.code if isinstance(p, Value) else p for name, p in pieces.items()}
    return Value(expression(template, **codes), kind)


def called(function: str, kind: Kind, /, *given: Value | Piece, **named: Value | Piece) -> Value:
    def code(piece: Value | Piece) -> ast.expr:
        return piece.code if isinstance(piece, Value) else literal(piece)

    keywords = [ast.keyword(name, code(piece)) for name, piece in named.items()]
    return Value(ast.Call(expression(function), list(map(code, given)), keywords), kind)


def constant(value: str | float) -> Value:
    if isinstance(value, str):
        return Value(literal(value), replace(TEXT, constant=value))
    if float(value).is_integer() and abs(value) < 1e9:
        return Value(literal(int(value)), Kind("number", "scalar", True, value, value))
    return Value(literal(value), replace(SCALAR, constant=value))


def as_number(value: Value) -> Value:
    kind = value.kind
    if kind.type == "number":
        return value
    return called("ml.double", Kind("number", kind.shape if kind.is_numeric else None), value)


def as_scalar(value: Value) -> Value:
    is_ready = value.kind.is_scalar and value.kind.type == "number"
    return value if is_ready else called("ml.scalar", SCALAR, value)


def as_array(value: Value) -> Value:
    if value.kind.is_array and value.kind.type == "number":
        return value
    return called("ml.floats", MATRIX, value)


def as_truth(value: Value) -> Value:
    is_ready = value.kind.is_scalar and value.kind.type == "logical"
    return value if is_ready else called("ml.is_true", TRUTH, value)


def shifted(value: Value, by: int) -> ast.expr:
    """`value + by`, folded into a constant at its end."""
    match value.code:
        case ast.Constant(int(number)):
            return literal(number + by)
        case ast.BinOp(rest, ast.Add() | ast.Sub() as sign, ast.Constant(int(number))):
            by += number if isinstance(sign, ast.Add) else -number
        case rest:
            pass
    return expression("a + b" if by > 0 else "a - b", a=rest, b=abs(by)) if by else rest

"""Formulas. Python holds one as its text, which pyref interprets and never runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pyref.core.errors import InputError
from pyref.migrate.r import kinds, trees
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.model_calls import dictionary, invoked, require_numeric_target
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import call_of, called, given, operands
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression, literal
from pyref.syntax.r import parse
from pyref.syntax.r.nodes import Argument, Constant, Name, Node

_FUNCTIONS = {"I", "abs", "sqrt", "exp", "log", "log10", "log1p", "factor", "as.factor"}
_OPERATORS = {"~": " ~ ", "+": " + ", "-": " - ", "*": " * ", "/": "/", ":": ":", "^": "^"}
_ESCAPES = str.maketrans({"\\": "\\\\", "`": "\\`", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


class ModelData(NamedTuple):
    formula: Value
    table: Value
    weights: Value | None


@function("~")
def tilde(t: Translator, call: Arguments) -> Value:
    return _formula(call_of("~", *call.dots))


@function("as.formula formula", "object")
def as_formula(t: Translator, call: Arguments) -> Value:
    return formula_of(call.value("object"))


@function("reformulate", "termlabels, response")
def reformulate(t: Translator, call: Arguments) -> Value:
    parts = [call.value("termlabels"), *filter(None, [call.get("response")])]
    return Value(invoked("r.reformulate", [each.loose for each in parts], {}), Kind(Form.FORMULA))


def formula_of(value: Value) -> Value:
    """From a formula or from its text."""
    kind = value.kind
    if kind.form is Form.FORMULA:
        return value
    if kind.form is Form.SCALAR and isinstance(kind.constant, str):
        return _formula(_parsed(kind.constant))
    if kind.form is Form.MODEL or kind.form is Form.TABLE or kind.element is Element.NUMBER:
        raise UntranslatableError("a formula can only be made of text")
    code = value.code if kind.form is Form.SCALAR else expression("r.setting(x)", x=value.code)
    return Value(code, Kind(Form.FORMULA))


def _parsed(text: str) -> Node:
    try:
        statements = parse(text).statements
    except InputError:
        statements = ()
    if len(statements) != 1 or called(statements[0]) != "~":
        raise UntranslatableError(f"{text!r} is not a formula")
    return statements[0]


def _formula(node: Node) -> Value:
    text = _text(node)
    return Value(literal(text), Kind(Form.FORMULA, constant=text))


def _text(node: Node) -> str:
    """`table$x` becomes a variable of that name."""
    name, parts = called(node), operands(node)
    if isinstance(node, Name):
        return _quoted(node.text)
    if isinstance(node, Constant) and node.kind in ("double", "integer") and node.value is not None:
        return repr(node.value).removesuffix(".0")
    if name == "$" and all(isinstance(each, Name) for each in parts):
        return _quoted("$".join(map(_text, parts)).replace("`", ""))
    if name in _OPERATORS and 0 < len(parts) < 3:
        sides = [_text(each) for each in parts]
        return _OPERATORS[name].join(sides) if len(sides) == 2 else name + sides[0]
    if (name == "(" or name in _FUNCTIONS) and len(parts) == 1:
        return f"{name.strip('(')}({_text(parts[0])})"
    raise UntranslatableError(
        f"pyref's formulas do not have {f'`{name}`' if name else 'this term'}"
    )


def _quoted(name: str) -> str:
    is_plain = re.fullmatch(r"(?:[^\W\d_]|\.(?!\d))[\w.]*", name)
    return name if is_plain else f"`{name.translate(_ESCAPES)}`"


def _variables(node: Node) -> Iterator[str]:
    if isinstance(node, Name):
        yield node.text
    for part in operands(node):
        yield from _variables(part)


def model_data(t: Translator, call: Arguments, parameter: str = "formula") -> ModelData:
    """A model's formula, with a table that holds all its variables, after any `subset`."""
    formula, table = formula_of(call.value(parameter)), call.get("data")
    if "weights" in call and "subset" in call:
        raise UntranslatableError(f"{call.name}() with both `weights` and `subset`")
    if formula.kind.constant:
        written = call.node("data") if table else None
        formula, table = _gathered(t, formula, table, trees.word(written))
    if table is None:
        raise UntranslatableError(f"{call.name}() needs `data` for a formula that is computed")
    if "weights" not in call and "subset" not in call:
        return ModelData(formula, table, None)
    table = t.named(table, "rows")
    with t.columns_of(table):
        if "weights" in call:
            return ModelData(formula, table, call.get("weights"))
        rows = call.held("subset")
    picking = call_of("[", given(table), given(rows), Argument(None, None))
    return ModelData(formula, t.value(picking), None)


def _gathered(
    t: Translator, formula: Value, table: Value | None, table_name: str | None
) -> tuple[Value, Value]:
    """R looks among the script's variables for what the table lacks."""
    sides = operands(_parsed(formula.kind.constant))
    if len(sides) == 2 and (own := trees.word(sides[0]) or "").startswith(f"{table_name}$"):
        sides[0] = Name(0, 0, own.partition("$")[2])
        formula = _formula(call_of("~", *sides))
    names = dict.fromkeys(name for side in sides for name in _variables(side))
    columns = table.kind.columns if table else {}
    outside = {
        name: _outside(t, name)
        for name in names
        if name != "." and ("$" in name if columns is None else name not in columns)
    }
    known = {**(columns or {}), **{name: value.kind for name, value in outside.items()}}
    require_numeric_target(known.get(trees.word(sides[0]) or "") if len(sides) == 2 else None)
    if table and not outside:
        return formula, table
    if "." in names:
        raise UntranslatableError("a formula with a dot must find all its variables in `data`")
    added = dictionary({name: _column(value).code for name, value in outside.items()})
    if table is None:
        return formula, Value(expression("pd.DataFrame(x)", x=added), kinds.TABLE)
    return formula, Value(expression("table.assign(**x)", table=table.code, x=added), kinds.TABLE)


def _outside(t: Translator, name: str) -> Value:
    parts = [Name(0, 0, each) for each in name.split("$", 1)]
    if len(parts) == 1 and t.kind_of(name) is None:
        raise UntranslatableError(f"the formula's `{name}` is neither a column nor a variable")
    return t.value(call_of("$", *parts) if len(parts) == 2 else parts[0])


def _column(value: Value) -> Value:
    if value.kind.form in (Form.VECTOR, Form.FACTOR):
        return value
    return Value(expression("r.formula_variable(x)", x=value.code))

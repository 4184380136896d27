"""Arithmetic, comparison and logic: Python's own operators wherever they give R's result."""

import ast
import operator
from typing import Any

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.common import FLAT, data, direct, helper, plainly, same_shape
from pyref.migrate.r.registry import function, unbound
from pyref.migrate.r.translator import Translator
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Node

_FOLDED = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SMALL = 1000


@unbound
def built_in(t: Translator, name: str) -> Value | None:
    if name in ("T", "F"):
        return kinds.constant(name == "T")
    if name in ("letters", "LETTERS"):
        letters = "abcdefghijklmnopqrstuvwxyz"
        letters = letters.upper() if name.isupper() else letters
        return Value(expression("np.array(list(x), object)", x=letters), kinds.TEXTS)
    return Value(expression("np.pi"), kinds.NUMBER.but(is_complete=True)) if name == "pi" else None


@function("(", "x")
def bracketed(t: Translator, call: Arguments) -> Value:
    value = call.held("x")
    return Value(value.code, value.kind, when_true=value.when_true)


@function("invisible", "x")
def invisible(t: Translator, call: Arguments) -> Value:
    value = call.get("x") or kinds.NOTHING
    return Value(value.code, value.kind, is_visible=False)


def joint_form(left: Kind, right: Kind) -> Form:
    forms = {left.form, right.form}
    for form in (Form.UNKNOWN, Form.TABLE, Form.MATRIX):
        if form in forms:
            return form
    if Form.NAMED in forms:  # names survive only if that side is the longer
        return Form.NAMED if forms <= {Form.NAMED, Form.SCALAR} else Form.UNKNOWN
    return Form.SCALAR if forms == {Form.SCALAR} else Form.VECTOR


def _lines_up(left: Kind, right: Kind) -> bool:
    """NumPy pairs the elements as R does, or refuses. A side of fixed length may be recycled."""
    if Form.SCALAR in (left.form, right.form):
        return {left.form, right.form} <= {*FLAT, Form.MATRIX}
    return left.form is right.form is Form.VECTOR and left.length == right.length


def _negated(t: Translator, value: Value) -> Value:
    if type(value.kind.constant) in (int, float):
        return (
            kinds.constant(-value.kind.constant)
            if isinstance(value.code, ast.Constant)
            else Value(expression("-x", x=value.code), kinds.constant(-value.kind.constant).kind)
        )
    if value.kind.element is not Element.NUMBER:
        return t.call("*", kinds.constant(-1), value)
    numbers = value.kind.constant and tuple(-each for each in value.kind.constant)
    return Value(
        expression("-x", x=value.code), value.kind.but(constant=numbers, is_positive=False)
    )


@function("+ - * / ^ %% %/%", "e1, e2")
def arithmetic(t: Translator, call: Arguments) -> Value:
    symbol, x = call.name, data(call.value("e1"))
    if "e2" not in call:
        return _negated(t, x) if symbol == "-" else t.call("*", kinds.constant(1), x)
    y = data(call.value("e2"))
    left, right = x.kind, y.kind
    form = joint_form(left, right)
    kind = Kind(form, Element.NUMBER)
    if form is Form.TABLE:
        kind = same_shape(left if left.form is form else right, Element.NUMBER)
    elif form is Form.VECTOR and _lines_up(left, right):
        kind = kind.but(length=left.length or right.length)
    elements = {left.element, right.element}
    is_plain = (
        _lines_up(left, right)
        and Element.NUMBER in elements
        and all(each.element is Element.NUMBER or _is_mask(each) for each in (left, right))
    )
    code = _plain(symbol, x, y) if is_plain else None
    if code is None:
        return Value(helper("op", x.code, symbol, y.code), kind)
    is_whole = left.is_whole and right.is_whole and symbol in ("+", "-", "*", "%%", "%/%")
    is_divided_safely = symbol in ("+", "-", "*", "^") or right.is_positive
    kind = kind.but(
        is_whole=is_whole and (symbol != "*" or form is Form.SCALAR),
        is_complete=left.is_complete and right.is_complete and is_divided_safely,
        is_positive=left.is_positive and right.is_positive and symbol in ("+", "*"),
    )
    if symbol in _FOLDED and {type(left.constant), type(right.constant)} <= {int, float}:
        number = _FOLDED[symbol](left.constant, right.constant)
        kind = kind.but(constant=number, is_positive=number > 0) if abs(number) < 2**31 else kind
    return Value(code, kind)


def _is_mask(kind: Kind) -> bool:
    return kind.element is Element.LOGICAL and kind.is_complete


def _plain(symbol: str, x: Value, y: Value) -> ast.expr | None:
    left, right = x.kind, y.kind
    are_whole = left.is_whole and right.is_whole
    if symbol == "^":
        two = 2.0 if left.is_whole else 2
        is_square = right.constant == 2 and left.element is Element.NUMBER
        return expression("x**two", x=x.code, two=two) if is_square else None
    if symbol in ("%%", "%/%"):
        template = "x % y" if symbol == "%%" else "x // y"
        return expression(template, x=x.code, y=y.code) if are_whole and right.is_positive else None
    if symbol == "/" and left.form is right.form is Form.SCALAR and right.constant == 0:
        return None
    if symbol == "*" and are_whole:  # integers would wrap round, or keep more digits than R
        factors: list[Any] = [each.constant for each in (left, right) if type(each.constant) is int]
        if not (left.form is right.form is Form.SCALAR and any(abs(f) < _SMALL for f in factors)):
            return None
    return expression(f"x {symbol} y", x=x.code, y=y.code)


def _logical_kind(left: Kind, right: Kind, *, is_complete: bool) -> Kind:
    form = joint_form(left, right)
    return Kind(
        Form.MATRIX if form is Form.TABLE else form, Element.LOGICAL, is_complete=is_complete
    )


@function("< <= > >= == !=", "e1, e2")
def comparison(t: Translator, call: Arguments) -> Value:
    symbol, x, y = call.name, data(call.value("e1")), data(call.value("e2"))
    left, right = x.kind, y.kind
    is_comparable = left.element is right.element and (
        left.element is Element.NUMBER or (left.element is Element.TEXT and symbol in ("==", "!="))
    )
    general = helper("op", x.code, symbol, y.code)
    if not (is_comparable and _lines_up(left, right)):
        return Value(general, _logical_kind(left, right, is_complete=False))
    plain = expression(f"x {symbol} y", x=x.code, y=y.code)
    if left.is_complete and right.is_complete:
        return Value(plain, _logical_kind(left, right, is_complete=True))
    kind = _logical_kind(left, right, is_complete=False)
    return Value(general, kind, when_true=None if symbol == "!=" else plain)


def _when_true(value: Value) -> ast.expr | None:
    return value.code if _is_mask(value.kind) else value.when_true


@function("& |", "e1, e2")
def connective(t: Translator, call: Arguments) -> Value:
    x, y = data(call.value("e1")), data(call.value("e2"))
    plain, left, right = None, _when_true(x), _when_true(y)
    if left and right and _lines_up(x.kind, y.kind):
        plain = expression(f"x {call.name} y", x=left, y=right)
        if _is_mask(x.kind) and _is_mask(y.kind):
            return Value(plain, _logical_kind(x.kind, y.kind, is_complete=True))
    kind = _logical_kind(x.kind, y.kind, is_complete=False)
    return Value(helper("op", x.code, call.name, y.code), kind, when_true=plain)


@function("&& ||", "x, y")
def short_circuit(t: Translator, call: Arguments) -> Value:
    word, x = "and" if call.name == "&&" else "or", data(call.value("x"))
    with t.inline():
        y = data(call.value("y"))
    plain, left, right = None, _when_true(x), _when_true(y)
    if left and right and x.kind.form is y.kind.form is Form.SCALAR:
        plain = expression(f"x {word} y", x=left, y=right)
        if _is_mask(x.kind) and _is_mask(y.kind):
            return Value(plain, kinds.TRUTH)
    code = helper(f"{word}_", x.code, expression("lambda: y", y=y.code))
    plain = None if t.may_draw(call.node("y")) else plain
    return Value(code, kinds.TRUTH.but(is_complete=False), when_true=plain)


@function("!", "x")
def negation(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    if _is_mask(x.kind) and x.kind.form is not Form.UNKNOWN:
        template = "not x" if x.kind.form is Form.SCALAR else "~x"
        return Value(expression(template, x=x.code), x.kind.but(constant=None))
    return Value(
        helper("not_", x.code), same_shape(x.kind, Element.LOGICAL, is_complete=_is_mask(x.kind))
    )


def condition(t: Translator, node: Node) -> ast.expr:
    """For `if` and `while`. R stops at NA, so a script that ran had none."""
    value = data(t.value(node))
    plain = _when_true(value) if value.kind.form is Form.SCALAR else None
    return plain or helper("is_true", value.code)


@function("%in% is.element", "el, table")
def membership(t: Translator, call: Arguments) -> Value:
    x = call.value("el")
    form = x.kind.form if x.kind.form in (Form.SCALAR, Form.UNKNOWN) else Form.VECTOR
    code = helper("is_in", plainly(x), plainly(call.value("table")))
    return Value(code, kinds.MASK.but(form=form))


@function("ifelse", "test, yes, no")
def ifelse(t: Translator, call: Arguments) -> Value:
    test, yes, no = (data(call.value(name)) for name in ("test", "yes", "no"))
    element = yes.kind.element if yes.kind.element is no.kind.element else Element.UNKNOWN
    sides = (yes.kind.form, no.kind.form)
    is_plain = _is_mask(test.kind) and test.kind.form is Form.VECTOR and element is Element.NUMBER
    if t.may_draw(call.node("yes")) or t.may_draw(call.node("no")):
        raise UntranslatableError("ifelse() draws only for a branch that is needed")
    if is_plain and sides == (Form.SCALAR, Form.SCALAR):
        kind = yes.kind.joined(no.kind).shaped(Form.VECTOR)
        return Value(expression("np.where(a, b, c)", a=test.code, b=yes.code, c=no.code), kind)
    element = element if _is_mask(test.kind) or element is Element.NUMBER else Element.UNKNOWN
    return Value(helper("ifelse", test.code, yes.code, no.code), same_shape(test.kind, element))


def _numbers(kind: Kind) -> Kind:
    return same_shape(kind, Element.NUMBER)


@function("abs sqrt floor ceiling trunc sign", "x")
def exact(t: Translator, call: Arguments) -> Value:
    x = data(call.value("x"))
    kind = _numbers(x.kind).but(is_complete=x.kind.is_complete and call.name != "sqrt")
    if x.kind.element is not Element.NUMBER:
        return Value(helper("elementwise", call.name, x.code), kind)
    name = "ceil" if call.name == "ceiling" else call.name
    kind = kind.but(is_whole=x.kind.is_whole and name != "sqrt")
    code = expression(f"np.{name}(x)", x=x.code)
    return Value(code, kind) if name in ("abs", "sqrt") else Value(code, kind.but(is_whole=False))


for _name in [
    "log2",
    "log10",
    "log1p",
    "expm1",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
]:
    direct(_name, "x", _numbers, f"elementwise:{_name}")
for _name in ("is.finite", "is.infinite"):
    direct(
        _name,
        "x",
        lambda x: same_shape(x, Element.LOGICAL, is_complete=True),
        f"elementwise:{_name}",
    )
direct("is.na", "x", lambda x: same_shape(x, Element.LOGICAL, is_complete=True))
direct("exp", "x", _numbers)
direct("log", "x, base", _numbers)
direct("round signif", "x, digits", lambda x: _numbers(x).but(is_complete=x.is_complete))
direct(
    "pmin pmax",
    "..., na.rm",
    lambda x: Kind(element=Element.NUMBER) if x.form is Form.SCALAR else _numbers(x),
)
direct(
    "match",
    "x, table",
    lambda x: kinds.NUMBER if x.form is Form.SCALAR else Kind(element=Element.NUMBER),
)
direct("%*%", "x, y", kinds.MATRIX, "matmul")

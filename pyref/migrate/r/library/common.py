"""Small pieces of code that the library shares."""

import ast
import keyword
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.registry import function
from pyref.migrate.r.translator import Translator, described
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import Piece, expression, literal

FLAT = (Form.SCALAR, Form.VECTOR, Form.NAMED)
_NOT_DATA = (Form.MODEL, Form.FORMULA, Form.FUNCTION)


def data(value: Value) -> Value:
    """Refuses what base R's functions would treat in a way of its own."""
    if value.kind.form in _NOT_DATA or value.kind.name == "summary":
        raise UntranslatableError(f"this use of {described(value.kind)} has no translation")
    return value


def helper(name: str, /, *arguments: Piece, **named: Piece) -> ast.expr:
    """A call of `r.name`."""
    return invoked(ast.Attribute(ast.Name("r"), name), arguments, named.items())


def is_keyword(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name)


def invoked(
    callee: ast.expr, arguments: Iterable[Piece], named: Iterable[tuple[str, Piece]] = ()
) -> ast.expr:
    keywords = [
        ast.keyword(name, literal(each))
        if is_keyword(name)
        else ast.keyword(None, ast.Dict([ast.Constant(name)], [literal(each)]))
        for name, each in named
    ]
    return ast.Call(callee, list(map(literal, arguments)), keywords)


def plainly(value: Value) -> ast.expr:
    """For a helper that ignores names, and takes a list for a vector."""
    return data(value).loose


def one(value: Value) -> ast.expr:
    """Code for a single plain value."""
    return value.code if value.kind.form is Form.SCALAR else helper("single", data(value).code)


def whole(value: Value) -> ast.expr:
    """Code for a Python int."""
    if value.kind.form is not Form.SCALAR:
        return helper("whole", data(value).code)
    return value.code if value.kind.is_whole else expression("int(x)", x=value.code)


def shifted(code: ast.expr, by: int) -> ast.expr:
    """`code + by`, for whole numbers."""
    match code:
        case ast.Constant(int(number)):
            return literal(number + by)
        case ast.BinOp(inner, ast.Add() | ast.Sub() as sign, ast.Constant(int(number))):
            code, by = inner, by + (number if isinstance(sign, ast.Add) else -number)
    return expression("x + by" if by > 0 else "x - by", x=code, by=abs(by)) if by else code


def constants(kind: Kind) -> tuple[Any, ...] | None:
    if kind.constant is None:
        return None
    return kind.constant if isinstance(kind.constant, tuple) else (kind.constant,)


def fixed(items: Sequence[float | str | bool], code: ast.expr | None = None) -> Value:
    """A vector that is known without running the script."""
    each = [kinds.constant(item) for item in items]
    kind = each[0].kind if each else kinds.TEXT
    for value in each:
        kind = kind.joined(value.kind)
    template = "np.array(x, object)" if kind.element is Element.TEXT else "np.array(x)"
    code = code or expression(template, x=ast.List([value.code for value in each]))
    return Value(code, kind.but(form=Form.VECTOR, constant=tuple(items), length=len(items)))


def same_shape(kind: Kind, element: Element, *, is_complete: bool = False) -> Kind:
    """Of a function of each element."""
    if kind.form is Form.TABLE:
        if element is Element.LOGICAL:
            return Kind(Form.MATRIX, element, is_complete=is_complete)
        columns = kind.columns and dict.fromkeys(kind.columns, Kind(Form.VECTOR, element))
        return kinds.table(columns)
    forms = {Form.FACTOR: Form.VECTOR, Form.NULL: Form.VECTOR, Form.LIST: Form.UNKNOWN}
    return Kind(forms.get(kind.form, kind.form), element, is_complete=is_complete)


def direct(
    names: str,
    signature: str,
    result: Kind | Callable[[Kind], Kind],
    target: str | None = None,
    *,
    ignores_names: bool = False,
) -> None:
    """Declares functions that a helper of the same name, or `target`, does alone.

    Leading arguments go by position and the rest by name. One marked `!` is unsupported. `result`
    may depend on the first argument. A `target` such as "cumulative:sum" takes that word first.
    """
    parameters = signature.replace(",", " ").split()

    def handler(t: Translator, call: Arguments) -> Value:
        name, _, word = (target or call.name.replace(".", "_")).partition(":")
        leading: list[Value] = []
        named: dict[str, Piece] = {}
        for place, parameter in enumerate(parameters):
            if parameter == "...":
                leading += [value for _, value in call.dot_values()]
            elif parameter in call and place == len(leading) < 2 and "." not in parameter:
                leading.append(call.value(parameter))
            elif parameter in call:
                key = {"from": "start", "ignore.case": "ignore_case"}.get(parameter, parameter)
                named[key.replace(".", "_")] = data(call.value(parameter)).code
        codes = [plainly(each) if ignores_names else data(each).code for each in leading]
        first = leading[0].kind if leading else kinds.UNKNOWN
        kind = result if isinstance(result, Kind) else result(first)
        return Value(helper(name, *([word] if word else []), *codes, **named), kind)

    function(names, signature.replace("!", ""))(handler)

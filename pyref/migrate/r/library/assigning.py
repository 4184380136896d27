"""Assignments of every form. `x[i] <- v` makes a new x, as it does in R."""

import ast

from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Element, Form, Kind, Value
from pyref.migrate.r.library.closures import define
from pyref.migrate.r.library.common import FLAT, constants, data, helper, invoked
from pyref.migrate.r.library.subscripts import Subscript
from pyref.migrate.r.registry import function, statement
from pyref.migrate.r.scopes import Binding
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, given, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression, literal
from pyref.syntax.r.nodes import Argument, Call, Function, Name, Node


def _resolved(t: Translator, target: Node, value: Value) -> tuple[str, Value]:
    """The variable behind a target, and its whole new value."""
    while isinstance(target, Call):
        if t.has_effects(target) or not operands(target):
            raise UntranslatableError("a target that draws or assigns has no translation")
        setter = Name(0, 0, f"{called(target)}<-")
        value = t.value(Call(0, 0, setter, (*target.arguments, Argument("value", given(value)))))
        target = operands(target)[0]
    if (name := word(target)) is None:
        raise UntranslatableError("this target has no translation")
    return name, value


@statement("<- =")
def assignment(t: Translator, node: Call, is_result: bool) -> None:
    target, source = operands(node)
    if isinstance(source, Function) and (name := word(target)) and not is_result:
        define(t, name, source)
    elif called(source) in ("if", "{") and isinstance(source, Call) and not is_result:
        t.run(_pushed_in(target, source))
    else:
        t.finish(t.value(node) if is_result else _assigned(t, target, source), is_result=is_result)


def _pushed_in(target: Node, source: Node) -> Node:
    """`x <- if (a) b else c` as `if (a) x <- b else x <- c`, and likewise for braces."""
    parts = operands(source)
    if called(source) == "if":
        branches = [*parts[1:], given(kinds.NOTHING)][:2]
        parts = [parts[0], *(_pushed_in(target, each) for each in branches)]
    elif called(source) == "{" and parts:
        parts = [*parts[:-1], _pushed_in(target, parts[-1])]
    else:
        return _rebuilt(source, "<-", [target, source])
    return _rebuilt(source, called(source) or "", parts)


def _rebuilt(source: Node, name: str, parts: list[Node]) -> Call:
    arguments = tuple(Argument(None, each) for each in parts)
    line = source.line if name == "{" else 0
    return Call(line, line and source.end_line, Name(0, 0, name), arguments)


def _assigned(t: Translator, target: Node, source: Node) -> Value:
    return t.assign(*_resolved(t, target, t.held(source)))


@function("<- =", "target, value")
def assignment_as_value(t: Translator, call: Arguments) -> Value:
    target, value = call.node("target"), call.held("value")
    if word(target):
        return t.assign(*_resolved(t, target, value))
    value = t.named(value, "value")
    t.assign(*_resolved(t, target, value))
    return Value(value.code, value.kind, is_visible=False)


@statement("<<-")
def outer_assignment(t: Translator, node: Call, is_result: bool) -> None:
    target, source = operands(node)
    name, value = _resolved(t, target, t.value(source))
    if name in t.scope.locals or t.scope.holder(name) not in (t.top, None):
        raise UntranslatableError("`<<-` is translated only for a variable of the top level")
    t.scope.outer.add(name)
    t.emit([ast.Assign([t.python_name(name, t.top)], value.code)])
    t.top.bindings[name] = Binding(kinds.UNKNOWN)
    if is_result and word(target):
        t.finish(Value(t.python_name(name, t.top), is_visible=False), is_result=True)
    elif is_result:
        t.scope.results.append(Kind(Form.MODEL, name="result of `<<-`"))


def _column_kind(kind: Kind) -> Kind:
    if kind.form is Form.FACTOR:
        return kinds.FACTOR
    is_flat = kind.form in (*FLAT, Form.MATRIX) or kind.element is not Element.UNKNOWN
    return kind.shaped(Form.VECTOR) if is_flat else kinds.UNKNOWN


def with_column(x: Value, name: str, value: Value) -> Value:
    known = x.kind.columns
    if value.kind.form is Form.NULL:
        kind = x.kind.but(columns=known and {n: each for n, each in known.items() if n != name})
        if known and name in known:
            return Value(expression("x.drop(columns=name)", x=x.code, name=name), kind)
    else:
        columns = None if known is None else {**known, name: _column_kind(data(value).kind)}
        kind = x.kind.but(columns=columns)
    is_plain = value.kind.form in (Form.SCALAR, Form.VECTOR) and value.kind.length is None
    if is_plain and name != "self" and x.kind.columns != {}:
        return Value(invoked(ast.Attribute(x.code, "assign"), [], [(name, value.code)]), kind)
    return Value(helper("with_columns", x.code, ast.Dict([literal(name)], [value.code])), kind)


def _mixed(old: Kind, new: Kind) -> Element:
    elements = {old.element, new.element}
    if old.form is Form.NULL or (old.length == 0 and old.element is Element.LOGICAL):
        return new.element
    if Element.UNKNOWN in elements:
        return Element.UNKNOWN
    return next(
        each for each in (Element.TEXT, Element.NUMBER, Element.LOGICAL) if each in elements
    )


def _with_member(x: Value, key: Value, value: Value) -> Value:
    name, kind = key.kind.constant, data(x).kind
    if kind.form is Form.TABLE and isinstance(name, str):
        return with_column(x, name, value)
    code = helper("replace_item", x.code, key.code, value.code)
    if kind.form is Form.TABLE:
        return Value(code, kind.but(columns=None))
    if kind.form not in (Form.LIST, Form.NULL):
        return Value(code)
    if value.kind.form in (Form.NULL, Form.UNKNOWN):
        return Value(code, kinds.LIST)
    is_empty = kind.form is Form.NULL or kind.length == 0
    known = {} if is_empty else kind.columns
    columns = {**known, name: value.kind} if known is not None and isinstance(name, str) else None
    item = value.kind if is_empty else kind.item and kind.item.joined(value.kind)
    return Value(code, Kind(Form.LIST, columns=columns, item=item))


@function("$<-", "x, name, value")
def set_field(t: Translator, call: Arguments) -> Value:
    key = kinds.constant(word(call.node("name")) or "")
    return _with_member(call.value("x"), key, call.value("value"))


@function("[[<-", "x, i, ..., value")
def set_item(t: Translator, call: Arguments) -> Value:
    return _with_member(call.value("x"), data(call.value("i")), call.value("value"))


@function("[<-", "x, ..., value")
def set_part(t: Translator, call: Arguments) -> Value:
    x, value = data(call.value("x")), data(call.value("value"))
    parts = [Subscript(t, node) for _, node in call.dots] or [Subscript(t, None)]
    if len(parts) > 2 or any(name for name, _ in call.dots):
        raise UntranslatableError("these subscripts have no translation")
    code = helper("replace", x.code, *(each.value.code for each in parts), value=value.code)
    kind, at = x.kind, parts[-1]
    if kind.form is Form.TABLE:
        return Value(code, _table_after(kind, parts, value.kind))
    if kind.form in (Form.FACTOR, Form.LIST):
        return Value(code, Kind(kind.form))
    form = Form.UNKNOWN
    if value.kind.form in (Form.LIST, Form.TABLE) or value.kind == kinds.UNKNOWN:
        return Value(
            code, Kind(Form.MATRIX if len(parts) == 2 and kind.form is Form.MATRIX else form)
        )
    if kind.form in (Form.MATRIX, Form.NAMED):
        form = kind.form
    elif kind.form is not Form.UNKNOWN and at.kind.element is not Element.UNKNOWN:
        form = Form.NAMED if at.kind.element is Element.TEXT else Form.VECTOR
    return Value(code, Kind(form, _mixed(kind, value.kind)))


def _table_after(kind: Kind, parts: list[Subscript], new: Kind) -> Kind:
    known, at = kind.columns, parts[-1]
    if known is None or new.form is Form.NULL:
        return kind.but(columns=None)
    names = list(known) if at.kind.form is Form.MATRIX else None
    if at.kind.element is Element.TEXT and (keys := constants(at.kind)):
        names = list(map(str, keys))
    if (names := names or at.chosen(list(known))) is None:
        return kind.but(columns=None)
    columns = {name: Kind(each.form, each.element) for name, each in known.items()}
    for name in names:
        old = known.get(name, kinds.UNKNOWN)
        is_kept = old.form is Form.VECTOR and old.element is new.element is not Element.UNKNOWN
        columns[name] = Kind(Form.VECTOR, old.element) if is_kept else kinds.UNKNOWN
    return kind.but(columns=columns, length=None)


@function("transform", "_data, ...")
def transform(t: Translator, call: Arguments) -> Value:
    x = call.value("_data")
    if x.kind.form is not Form.TABLE or not all(name for name, _ in call.dots):
        raise UntranslatableError("transform() is translated for a table and named columns")
    with t.columns_of(x := t.named(x, "table")):
        columns = call.dot_values()
    for name, value in columns:
        x = with_column(x, name or "", value)
    return x

"""Braces, branches and loops. A loop is translated again until what is known stops changing."""

import ast
from collections.abc import Callable

from pyref.migrate import writing
from pyref.migrate.r import kinds
from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Form, Kind, Value
from pyref.migrate.r.library.common import data, helper
from pyref.migrate.r.library.operators import condition
from pyref.migrate.r.library.subscripts import member_kind
from pyref.migrate.r.registry import function, statement
from pyref.migrate.r.scopes import Bindings, joined
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import called, operands, word
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import expression
from pyref.syntax.r.nodes import Call, Node

_MOST_ROUNDS = 12


@statement("{")
def braces(t: Translator, node: Call, is_result: bool) -> None:
    t.run_all(operands(node), node.line, node.end_line, is_result=is_result)
    if not node.arguments:
        t.finish(kinds.NOTHING, is_result=is_result)


@function("{")
def braces_as_value(t: Translator, call: Arguments) -> Value:
    nodes = [node for _, node in call.dots if node]
    if len(nodes) != 1:
        raise UntranslatableError("several statements inside an expression have no translation")
    return t.held(nodes[0])


def block(t: Translator, node: Node, *, is_result: bool = False) -> list[ast.stmt]:
    with t.collecting() as code:
        if called(node) == "{":
            t.run(node, is_result=is_result)
        else:
            t.statement(node, is_result=is_result)
    has_code = any(not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Name)) for s in code)
    return code if has_code else [*code, ast.Pass()]


@statement("if")
def branch(t: Translator, node: Call, is_result: bool) -> None:
    test, yes, *no = operands(node)
    code = condition(t, test)
    before = dict(t.scope.bindings)
    body = block(t, yes, is_result=is_result)
    after, t.scope.bindings = t.scope.bindings, before
    otherwise = block(t, no[0], is_result=is_result) if no else []
    if is_result and not no:
        t.scope.results.append(kinds.NULL)
    t.scope.bindings = joined(after, t.scope.bindings, t.plain)
    t.emit([ast.If(code, body, otherwise)])


@function("if", "test, yes, no")
def choice(t: Translator, call: Arguments) -> Value:
    test = condition(t, call.node("test"))
    with t.inline():
        yes, no = call.value("yes"), call.get("no") or kinds.NOTHING
    return Value(ast.IfExp(test, yes.code, no.code), yes.kind.joined(no.kind))


@function("switch", "EXPR, ...")
def switch(t: Translator, call: Arguments) -> Value:
    key = t.named(call.value("EXPR"), "choice")
    if key.kind.element is not kinds.Element.TEXT or key.kind.form is not Form.SCALAR:
        raise UntranslatableError("switch() is translated only for one string")
    result, kind, last = kinds.NOTHING.code, None, kinds.NOTHING
    for name, node in reversed(call.dots):
        with t.inline():
            last = t.value(node) if node else last
        if name is None and kind:
            raise UntranslatableError("the default of switch() must come last")
        kind = (kind or (kinds.NULL if name else last.kind)).joined(last.kind)
        test = expression("key == name", key=key.code, name=name)
        result = ast.IfExp(test, last.code, result) if name else last.code
    return Value(result, kind or kinds.NULL)


def _loop(t: Translator, body: Node, start: Callable[[], None], is_result: bool) -> list[ast.stmt]:
    outer, is_printing, t.is_printing = t.state.get("jumps"), t.is_printing, False
    try:
        for _ in range(_MOST_ROUNDS):
            before = dict(t.scope.bindings)
            jumps: list[Bindings] = []
            t.state["jumps"] = jumps
            start()
            code = block(t, body)
            after = before
            for each in (t.scope.bindings, *jumps):
                after = joined(after, each, t.plain)
            t.scope.bindings = after
            if after == before:
                if is_result:
                    t.scope.results.append(kinds.NULL)
                return code
    finally:
        t.state["jumps"], t.is_printing = outer, is_printing
    raise UntranslatableError("what this loop's variables hold keeps changing")


def _range(t: Translator, node: Node) -> tuple[ast.expr, Kind]:
    value = t.held(node)
    kind = value.kind
    match value.code:
        case ast.Call(ast.Attribute(ast.Name("np"), "arange"), limits, []) if kind.is_whole:
            return ast.Call(ast.Name("range"), limits, []), member_kind(kind)
    value = data(value.one_based())
    if kind.form is Form.VECTOR:
        return value.loose if isinstance(value.loose, ast.List) else value.code, member_kind(
            value.kind
        )
    each = kinds.TEXT if kind.form is Form.FACTOR else member_kind(value.kind)
    return helper("members", value.code), each


@statement("for")
def for_loop(t: Translator, node: Call, is_result: bool) -> None:
    variable, source, body = operands(node)
    name = word(variable) or ""
    values, kind = _range(t, source)
    if kind.is_zero_based:
        values, kind = expression("np.add(x, 1)", x=values), kind.but(is_zero_based=False)

    def start() -> None:
        t.bind(name, kind)

    code = _loop(t, body, start, is_result)
    t.emit([ast.For(t.python_name(name), values, code, [])])


@statement("while repeat")
def while_loop(t: Translator, node: Call, is_result: bool) -> None:
    *test, body = operands(node)
    tests: list[ast.expr] = [ast.Constant(True)]

    def start() -> None:
        with t.inline():
            tests.extend(condition(t, each) for each in test)

    code = _loop(t, body, start, is_result)
    t.emit([ast.While(tests[-1], code, [])])


@statement("break next")
def jump(t: Translator, node: Call, is_result: bool) -> None:
    if t.state.get("jumps") is None:
        raise UntranslatableError(f"`{called(node)}` is outside a loop")
    t.state["jumps"].append(dict(t.scope.bindings))
    t.emit([ast.Break() if called(node) == "break" else ast.Continue()])


@statement("return")
def leave(t: Translator, node: Call, is_result: bool) -> None:
    if t.scope is t.top:
        raise UntranslatableError("return() is outside a function")
    value = t.value(operands(node)[0]) if operands(node) else kinds.NOTHING
    t.finish(value, is_result=True)
    if not isinstance(t.block[-1], ast.Return):
        t.emit([ast.Return()])


@statement("stop")
def stop(t: Translator, node: Call, is_result: bool) -> None:
    parts = [t.value(each) for name, each in node.arguments if each and name != "call."]
    t.emit(writing.statements("raise RuntimeError(text)", text=t.call("paste0", *parts).code))


@statement("stopifnot")
def stop_if_not(t: Translator, node: Call, is_result: bool) -> None:
    for each in operands(node):
        template = "if not r.is_true(r.all_of(x)):\n raise RuntimeError(text)"
        text = f"line {t.line}: a condition of stopifnot() is not true"
        t.emit(writing.statements(template, x=data(t.value(each)).code, text=text))
    t.finish(kinds.NOTHING, is_result=is_result)

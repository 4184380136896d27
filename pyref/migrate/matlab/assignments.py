"""Statements that assign, or that call something for its effect."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from pyref.migrate.matlab.calls import COMMANDS, FUNCTIONS, Call, LeftOutError
from pyref.migrate.matlab.indexing import assign, is_deletion, root_of
from pyref.migrate.matlab.kinds import ABSENT, Kind, Value, made
from pyref.migrate.matlab.library.plots import GRAPHICS
from pyref.migrate.matlab.library.properties import network_in, set_property
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import statements
from pyref.syntax.matlab import nodes as m

if TYPE_CHECKING:
    from pyref.migrate.matlab.translator import Translator


def assignment(t: Translator, node: m.Assignment) -> list[ast.stmt]:
    targets, roots = node.targets, [root_of(each) for each in node.targets]
    call = t.as_call(node.value, len(targets))
    if call and not targets and (script := t.own_script(call.name)) and not call.nodes:
        return t.inlined(script)
    if call and not t.own_function(call.name):
        if call.name in GRAPHICS and targets:
            for root in roots:
                t.scope[root] = Kind("graphic")
            return _command(call)
        if call.name in COMMANDS and not targets:
            return _command(call)
    if not targets:
        return _bare(t, node)
    if len(targets) > 1:
        lines = _several(t, node)
    elif isinstance(targets[0], m.Name):
        lines = assign(t, targets[0], _owned(t, t.value(node.value, as_string=True), node))
    elif t.variable(roots[0]).type == "graphic" and not t.may_draw(node.value):
        raise LeftOutError("it only styles a plot")
    elif owner := network_in(t, targets[0]):
        return set_property(t, owner, targets[0], node.value)
    else:
        if t.may_draw(targets[0]) and t.may_draw(node.value):
            raise UntranslatableError("both sides may draw random numbers, in an unknown order")
        value = t.value(node.value)
        is_copied_in = (
            isinstance(targets[0], m.Index) and not targets[0].has_braces and value.kind.is_numeric
        )
        value = value if is_copied_in else _owned(t, value, node)
        lines = assign(t, targets[0], value, deletes=is_deletion(targets[0], node.value))
    for root in roots if node.is_shown else ():
        if root != "~":
            lines += statements("print(label, a)", label=f"{root} =", a=t.name(root))
    return lines


def _command(call: Call) -> list[ast.stmt]:
    try:
        return COMMANDS[call.name](call)
    except LeftOutError:
        if call.translator.may_draw(call.nodes):
            raise call.refusal("with arguments that may draw random numbers") from None
        raise


def _is_shared(t: Translator, node: m.Assignment) -> bool:
    """MATLAB copies on assignment. That shows only if one of the two is later changed in part."""
    return any(isinstance(each, m.Name) and t.changes(each.text) for each in m.walk(node))


def _owned(t: Translator, value: Value, node: m.Assignment) -> Value:
    return t.copied(value) if not value.is_fresh and _is_shared(t, node) else value


def _bare(t: Translator, node: m.Assignment) -> list[ast.stmt]:
    is_variable = isinstance(node.value, m.Name) and t.variable(node.value.text) != ABSENT
    call = t.as_call(node.value, 0)
    value = t.first(t.call(call)) if call else t.value(node.value, as_string=True)
    if value.kind == ABSENT or (
        call and call.name not in FUNCTIONS and not node.is_shown and "ans" not in t.source.names
    ):
        return [ast.Expr(value.code)]
    lines: list[ast.stmt] = []
    if "ans" in t.source.names and not is_variable:
        lines, value = assign(t, m.Name("ans"), t.copied(value)), Value(t.name("ans"))
    label = f"{root_of(node.value) if is_variable else 'ans'} ="
    return lines + statements(
        "print(label, a)" if node.is_shown else "a", label=label, a=value.code
    )


def _several(t: Translator, node: m.Assignment) -> list[ast.stmt]:
    if not (call := t.as_call(node.value, len(node.targets))):
        raise UntranslatableError("several outputs are supported only from a named function")
    value = t.call(call)
    if len(value.parts) < len(node.targets):
        raise call.refusal(f"with {len(node.targets)} outputs")
    names: list[ast.expr] = [ast.Name("_")] * len(value.parts)
    later: list[ast.stmt] = []
    must_copy = not value.is_fresh and _is_shared(t, node)
    for place, (target, kind) in enumerate(zip(node.targets, value.parts, strict=False)):
        if target == m.Name("~"):
            continue
        is_plain = isinstance(target, m.Name)
        names[place] = t.name(root_of(target)) if is_plain else ast.Name(f"_output{place + 1}")
        part = made("a", kind, a=names[place])
        owned = t.copied(part) if must_copy else part
        lines = assign(t, target, owned)
        later += [] if is_plain and owned is part else lines
    return [ast.Assign([ast.Tuple(names)], value.code), *later]

"""Branches and loops."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from pyref.migrate.matlab.calls import LeftOutError
from pyref.migrate.matlab.kinds import (
    COUNT,
    MATRIX,
    SCALAR,
    TRUTH,
    UNKNOWN,
    Kind,
    Value,
    as_scalar,
    as_truth,
    called,
    join,
    made,
    shifted,
)
from pyref.migrate.translation import UntranslatableError
from pyref.migrate.writing import statements
from pyref.syntax.matlab import nodes as m

if TYPE_CHECKING:
    from pyref.migrate.matlab.translator import Translator

MOST_NESTED_LOOPS = 20
_UNREACHED = Value(ast.Constant(...))


def branches(t: Translator, node: m.Branches) -> list[ast.stmt]:
    first = node.clauses[0][0] if node.clauses else None
    is_never = first == m.Number(0) or (first == m.Name("false") and "false" not in t.scope)
    if is_never and node.subject is None and len(node.clauses) == 1 and not node.otherwise:
        raise LeftOutError("it never runs")
    before: list[ast.stmt] = []
    tests = [_UNREACHED] * len(node.clauses)
    with t.heading(node, before):
        if node.subject is None:
            tests = [as_truth(t.value(condition)) for condition, _ in node.clauses]
        else:
            subject = t.value(node.subject, as_text=True)
            if not isinstance(subject.code, ast.Name):
                before += statements("_subject = value", value=subject.code)
                subject = made("_subject", subject.kind)
            tests = [_matches(subject, t.value(case, as_text=True)) for case, _ in node.clauses]
    bodies, changes = [], []
    for block in [*(body for _, body in node.clauses), node.otherwise]:
        with t.scope.branch() as changed:
            bodies.append(t.suite(block) if block else [])
        changes.append(changed)
    t.scope.merge(changes)
    rest = bodies.pop()
    for test, body in zip(reversed(tests), reversed(bodies), strict=True):
        rest = [ast.If(test.code, body or [ast.Pass()], rest)]
    return before + rest


def _matches(subject: Value, case: Value) -> Value:
    a, b = subject.kind, case.kind
    is_plain = a.type == b.type == "text" or (a.is_scalar and b.is_scalar)
    return made("a == b" if is_plain else "ml.matches(a, b)", TRUTH, a=subject, b=case)


@contextmanager
def _looping(t: Translator, node: m.Statement) -> Iterator[None]:
    """At the top of a loop and after it, a variable may hold whatever the loop assigns to it."""
    scope = t.scope
    if len(scope.loops) >= MOST_NESTED_LOOPS:
        raise UntranslatableError(f"Python allows no more than {MOST_NESTED_LOOPS} nested loops")
    for name, kind in t.memory.kinds(id(node)).items():
        scope[name] = join(scope[name], kind)
    scope.loops.append({})
    with scope.branch():
        yield
    for name, kind in scope.loops.pop().items():
        t.memory.widen(id(node), name, kind)
        scope[name] = join(scope[name], kind)


def while_loop(t: Translator, node: m.While) -> list[ast.stmt]:
    before: list[ast.stmt] = []
    test = _UNREACHED
    with _looping(t, node):
        with t.heading(node, before):
            test = as_truth(t.value(node.condition))
        return [*before, ast.While(test.code, t.suite(node.body), [])]


def for_loop(t: Translator, node: m.For) -> list[ast.stmt]:
    before: list[ast.stmt] = []
    values = _UNREACHED
    with t.heading(node, before):
        if node.is_parallel and t.may_draw(node.body):
            raise UntranslatableError("each worker of this parfor draws from a stream of its own")
        values = _values(t, node.values)
    with _looping(t, node):
        t.scope[node.variable] = values.kind
        return [*before, ast.For(t.name(node.variable), values.code, t.suite(node.body), [])]


def _values(t: Translator, node: m.Node) -> Value:
    """What to go through, with the kind of one item."""
    if not (isinstance(node, m.Operation) and node.operator == ":"):
        values = t.value(node)
        kind = values.kind
        item = Kind(kind.type, "scalar" if kind.shape in ("row", "scalar") else None)
        return called("ml.each_column", item if kind.is_numeric else UNKNOWN, values)
    first, *steps, last = limits = [t.value(each) for each in node.operands]
    step = steps[0].kind.constant if steps else 1
    if not (first.kind.is_int and step and all(each.kind.is_int for each in steps)):
        return made("values.flat", SCALAR, values=called("ml.colon", MATRIX, *limits))
    rises = float(step) > 0
    least = (first if rises else last).kind.least
    if not last.kind.is_int:
        last = called("ml.last_reached", COUNT, as_scalar(last), *([] if rises else [-1]))
    item = replace(COUNT, least=least)
    return called("range", item, first, shifted(last, 1 if rises else -1), *steps)

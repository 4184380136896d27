"""magrittr's pipes, as the calls that they stand for. The parser has already done so for `|>`."""

from collections.abc import Callable
from dataclasses import replace

from pyref.migrate.r.arguments import Arguments
from pyref.migrate.r.kinds import Value
from pyref.migrate.r.registry import function, statement
from pyref.migrate.r.translator import Translator
from pyref.migrate.r.trees import call_of, called, given, operands
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.r.nodes import Argument, Call, Function, Name, Node


def _is_dot(node: Node | None) -> bool:
    return isinstance(node, Name) and node.text == "."


def with_dot(node: Node, value: Callable[[], Node]) -> Node:
    """Replaces the dot, but not a formula's, nor one that belongs to an inner pipe or function."""
    if _is_dot(node):
        return value()
    if isinstance(node, Function) and all(name != "." for name, _ in node.parameters):
        return replace(node, body=with_dot(node.body, value))
    if not isinstance(node, Call) or called(node) == "~":
        return node
    reach = 1 if called(node) in ("%>%", "%<>%", "%$%") else len(node.arguments)
    arguments = tuple(
        Argument(name, with_dot(each, value) if each and place < reach else each)
        for place, (name, each) in enumerate(node.arguments)
    )
    return replace(node, arguments=arguments)


def _unpiped(t: Translator, left: Node, right: Node) -> Node:
    if _is_dot(left):
        raise UntranslatableError("a pipe that begins with a dot has no translation")
    if not isinstance(right, Call) or called(right) in ("::", "("):
        right = replace(call_of(right), line=right.line, end_line=right.end_line)
    assert isinstance(right, Call)
    if called(right) == "{":
        if len(operands(right)) != 1:
            raise UntranslatableError("a pipe into several statements has no translation")
        right = call_of("(", *operands(right))
    elif not any(_is_dot(each) for each in operands(right)):
        right = replace(right, arguments=(Argument(None, Name(0, 0, ".")), *right.arguments))
    uses: list[Node] = []
    with_dot(right, lambda: uses.append(left) or left)  # type: ignore[func-returns-value]
    if len(uses) == 1 and any(map(_is_dot, operands(right)[:1])):
        return with_dot(right, lambda: left)
    # Elsewhere the dot may be evaluated twice, or where a column hides one of its names.
    value = t.held(left)
    ready = given(value if len(uses) == 1 and not t.has_effects(left) else t.named(value, "piped"))
    return with_dot(right, lambda: ready)


@function("%>%", "left right")
def pipe(t: Translator, call: Arguments) -> Value:
    return t.held(_unpiped(t, call.node("left"), call.node("right")))


@statement("%>% %<>%")
def pipe_statement(t: Translator, call: Call, is_result: bool) -> None:
    # `x %<>% f() %>% g()` assigns the whole chain, though it is parsed from the left.
    steps, start = [], call
    while called(start) == "%>%" and called(inner := operands(start)[0]) in ("%>%", "%<>%"):
        assert isinstance(inner, Call)
        steps.append(operands(start)[1])
        start = inner
    if called(start) == "%>%":
        t.run(_unpiped(t, *operands(call)), is_result=is_result)
        return
    target, first = operands(start)
    chain = target
    for step in (first, *reversed(steps)):
        chain = call_of("%>%", chain, step)
    t.run(call_of("<-", target, chain), is_result=is_result)


@function("%$%", "left right")
def expose(t: Translator, call: Arguments) -> Value:
    return t.held(call_of("with", call.node("left"), call.node("right")))

"""Looking through, and making, R's syntax trees."""

from collections.abc import Iterator
from dataclasses import dataclass

from pyref.migrate.r.kinds import Value
from pyref.syntax.r.nodes import Argument, Call, Constant, Function, Name, Node
from pyref.syntax.r.walking import children

ASSIGNMENTS = ("<-", "=", "<<-")


@dataclass(frozen=True, slots=True)
class Given(Node):
    """A value that is already translated, standing where a node would."""

    value: Value
    original: Node | None = None
    """How it was written, where it is the first argument of a method."""


def given(value: Value) -> Given:
    return Given(0, 0, value)


def call_of(function: str | Node, *arguments: Node | Argument) -> Call:
    head = Name(0, 0, function) if isinstance(function, str) else function
    named = (each if isinstance(each, Argument) else Argument(None, each) for each in arguments)
    return Call(0, 0, head, tuple(named))


def word(node: Node | None) -> str | None:
    """The text of a bare name or a string."""
    if isinstance(node, Name):
        return node.text
    return node.value if isinstance(node, Constant) and isinstance(node.value, str) else None


def called(node: Node | None) -> str | None:
    """The name of the function that `node` calls, without its package."""
    if not isinstance(node, Call):
        return None
    head = node.function
    if isinstance(head, Call) and word(head.function) in ("::", ":::"):
        return word(head.arguments[1].value)
    if isinstance(head, Call) and word(head.function) == "$":  # a method, such as opts_chunk$set
        owner, member = head.arguments[0].value, head.arguments[-1].value
        return f"{word(operands(owner)[-1] if called(owner) == '::' else owner)}${word(member)}"
    return word(head)


def operands(node: Node | None) -> list[Node]:
    """A call's arguments, without their names or the empty ones."""
    return [each.value for each in node.arguments if each.value] if isinstance(node, Call) else []


def walk(node: Node, *, into_functions: bool = True) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if into_functions or not isinstance(node, Function):
            waiting += reversed(children(node))


def root(target: Node) -> str | None:
    """The variable that an assignment changes: x in `names(x$a)[2] <- b`."""
    while inner := operands(target):
        target = inner[0]
    return word(target)


def assigned(node: Node, *, into_functions: bool = False) -> set[str]:
    """The variables that `node` may set."""
    return {
        name
        for each in walk(node, into_functions=into_functions)
        if called(each) in (*ASSIGNMENTS, "for", "%<>%") and operands(each)
        if (name := root(operands(each)[0]))
    }

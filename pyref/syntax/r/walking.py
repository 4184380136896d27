"""Going through a parsed script without recursion."""

from collections.abc import Iterator

from pyref.syntax.r.nodes import Call, Function, Node


def children(node: Node) -> list[Node]:
    if isinstance(node, Call):
        return [node.function, *(value for _, value in node.arguments if value)]
    if isinstance(node, Function):
        return [*(default for _, default in node.parameters if default), node.body]
    return []


def walk(node: Node) -> Iterator[Node]:
    """The node and all that it holds, each call before its arguments."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))

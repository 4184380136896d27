"""R's operators: how tightly each binds, and the calls that they stand for."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from pyref.syntax.r.literals import syntax_error
from pyref.syntax.r.nodes import Argument, Call, Name, Node
from pyref.syntax.r.tokens import Token

# Loosest first, as ?Syntax has them. `=` and `?` are looser still, and the grammar places them.
_LEVELS = ["<- <<- :=", "-> ->>", "~", "| ||", "& &&", "!", "< <= > >= == !=", "+ -", "* /"]
_LEVELS += ["% |>", ":", "sign", "^ **"]
_LEVEL = {text: level for level, texts in enumerate(_LEVELS) for text in texts.split()}
_FROM_THE_RIGHT = {_LEVEL["<-"], _LEVEL["^"]}
_EXTRACTIONS = {"$", "@", "[", "[["}
_SYNTAX = {*_LEVEL, *_EXTRACTIONS, "(", "{", "=", "?", "::", ":::", "%%", "%/%", "%*%"} - {"sign"}
_SYNTAX |= {"if", "for", "while", "repeat", "break", "next", "return", "function"}


@dataclass(frozen=True, slots=True)
class Placeholder(Node):
    """The `_` of a pipe, until the pipe fills it."""


class _Waiting(NamedTuple):
    level: int
    operator: Token
    left: Node | None


def call(operator: Token, *operands: Node, end_line: int | None = None) -> Call:
    line = min(operator.line, operands[0].line) if operands else operator.line
    end_line = end_line or (operands[-1].end_line if operands else line)
    name = Name(operator.line, operator.line, operator.text)
    return Call(line, end_line, name, tuple(Argument(None, each) for each in operands))


def grouped(items: list[Token | Node]) -> Node:
    """The tree of a run of operators and operands."""
    waiting: list[_Waiting] = []
    operand = None
    for item in items:
        if isinstance(item, Node):
            operand = item
            continue
        level = _LEVEL["%" if item.text[0] == "%" else item.text]
        if operand is None and item.text in "+-":
            level = _LEVEL["sign"]
        while operand and waiting and waiting[-1].level >= level + (level in _FROM_THE_RIGHT):
            if waiting[-1].level == level == _LEVEL["<"]:
                raise syntax_error(item.line, "one comparison follows another")
            operand = _applied(waiting.pop(), operand)
        waiting.append(_Waiting(level, item, operand))
        operand = None
    assert operand is not None
    while waiting:
        operand = _applied(waiting.pop(), operand)
    return operand


def _applied(waiting: _Waiting, right: Node) -> Node:
    _, operator, left = waiting
    if left is None:
        return call(operator, right)
    if operator.text == "|>":
        return replace(_piped(left, right), line=left.line)
    if operator.text in ("->", "->>"):
        mirrored = operator._replace(text="<-" if operator.text == "->" else "<<-")
        return replace(call(mirrored, right, left), line=left.line, end_line=right.end_line)
    return call(operator._replace(text="^") if operator.text == "**" else operator, left, right)


def _piped(value: Node, target: Node) -> Call:
    if not isinstance(target, Call):
        raise syntax_error(target.line, "|> must be followed by a call")
    if filled := _extracted(value, target):
        return filled
    arguments = list(target.arguments)
    for place, (name, given) in enumerate(arguments):
        if name and isinstance(given, Placeholder):
            arguments[place] = Argument(name, value)
            return replace(target, arguments=tuple(arguments))
    if _name_of(target) in _SYNTAX:
        raise syntax_error(target.line, f"|> cannot be followed by {_name_of(target)}")
    return replace(target, arguments=(Argument(None, value), *arguments))


def _extracted(value: Node, target: Call) -> Call | None:
    """`value |> _$a[1]` is `value$a[1]`."""
    chain: list[Call] = []
    head: Node | None = target
    while isinstance(head, Call) and _name_of(head) in _EXTRACTIONS and head.arguments:
        chain.append(head)
        head = head.arguments[0].value
    if not isinstance(head, Placeholder):
        return None
    for link in reversed(chain):
        value = target = replace(link, arguments=(Argument(None, value), *link.arguments[1:]))
    return target


def _name_of(node: Call) -> str | None:
    return node.function.text if isinstance(node.function, Name) else None

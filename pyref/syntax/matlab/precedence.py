"""MATLAB's precedence. The grammar's own differs: it reads `-a^b` as `(-a)^b`, for one."""

from collections import deque
from collections.abc import Iterable

from pyref.syntax.matlab.nodes import Node, Operation

_LEVELS = ["||", "&&", "|", "&", "< <= > >= == ~=", ":", "+ -", "* / \\ .* ./ .\\", "^ .^ ' .'"]
_BINDING = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_POWER = _BINDING["^"]


def grouped(tokens: Iterable[Node | str]) -> Node:
    """The tree of a flat run of operands and operators."""
    return _climb(deque(tokens), 0)


def _climb(tokens: deque[Node | str], floor: int) -> Node:
    left = _operand(tokens, floor)
    while tokens and (level := _BINDING[sign := str(tokens[0])]) >= floor:
        tokens.popleft()
        if sign in ("'", ".'"):
            left = Operation("'", (left,))
            continue
        operands = [left, _climb(tokens, level + 1)]
        if sign == ":" and tokens and tokens[0] == ":":
            tokens.popleft()
            operands.append(_climb(tokens, level + 1))
        left = Operation(sign, tuple(operands))
    return left


def _operand(tokens: deque[Node | str], floor: int) -> Node:
    first = tokens.popleft()
    if isinstance(first, Node):
        return first
    # A sign takes in the powers after it, unless it is itself in an exponent.
    return Operation(first, (_climb(tokens, max(floor, _POWER)),))

"""The saved expression of a formula's variable, as one of our own variables."""

import pandas as pd

from pyref.core.errors import InputError
from pyref.core.expressions import Token, Variable, tokenize
from pyref.core.formula import MOST_NESTING
from pyref.store.r_files.objects import RObject

# How tightly each operator binds, by its symbol and its number of operands.
_BINDING = {
    ("+", 2): 1,
    ("-", 2): 1,
    ("*", 2): 2,
    ("/", 2): 2,
    ("+", 1): 3,
    ("-", 1): 3,
    ("^", 2): 4,
}
_OPEN, _CLOSE = Token("symbol", "("), Token("symbol", ")")


def as_variable(expression: RObject) -> Variable:
    variable = Variable.of(_tokens(expression, 0, 0))
    # What cannot be computed is refused now, and not at the first prediction.
    variable.evaluate(pd.DataFrame(columns=list(set(variable.sources)), dtype=float))
    return variable


def _tokens(node: RObject, least_binding: int, depth: int) -> list[Token]:
    """In brackets if it binds less tightly than its place needs, as in a call built by code."""
    if depth > MOST_NESTING:
        raise InputError(f"An expression in a formula may nest {MOST_NESTING} deep at most.")
    if node.type == "symbol":
        return [Token("name", node.data)]
    if node.type in ("double", "integer"):
        number = [Token("number", repr(abs(node.item())))]
        return [_OPEN, Token("symbol", "-"), *number, _CLOSE] if node.item() < 0 else number
    if node.type != "language":
        raise InputError(f"Its formula holds an R {node.type}, which pyref cannot compute with.")

    function, *operands = node
    name = _function_name(function)
    binding = _BINDING.get((name, len(operands)))
    if binding is None:
        return [_opening(name, node), *_tokens(operands[0], 0, depth + 1), _CLOSE]
    is_power = name == "^"  # the one operator that groups from the right
    left = _tokens(operands[0], binding + is_power, depth + 1) if len(operands) == 2 else []
    right = _tokens(operands[-1], 3 if is_power or not left else binding + 1, depth + 1)
    tokens = [*left, Token("symbol", name), *right]
    return [_OPEN, *tokens, _CLOSE] if binding < least_binding else tokens


def _function_name(function: RObject) -> str:
    if function.type == "language" and [part.type for part in function] == ["symbol"] * 3:
        operator, package, name = (part.data for part in function)
        return package + operator + name
    return function.data if function.type == "symbol" else "function"


def _opening(name: str, call: RObject) -> Token:
    opening = _OPEN if name == "(" else Token("function", name)
    try:
        is_known = name == "(" or tokenize(f"{name}(") == [opening]
    except InputError:
        is_known = False
    if not is_known:
        raise InputError(f"Its formula uses the function {name!r}, which pyref does not have.")
    if len(call) != 2 or any(call.names):
        raise InputError(f"Its formula gives {name!r} more than the one argument that pyref takes.")
    return opening

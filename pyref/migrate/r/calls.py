"""Calls in the output whose arguments are known only while translating."""

import ast
import keyword
from collections.abc import Mapping, Sequence
from typing import Any

from pyref.migrate.writing import expression, literal


def code_of(value: Any) -> ast.expr:
    """A ready expression, or plain values in any nesting of lists and dicts."""
    if isinstance(value, Mapping):
        return ast.Dict(list(map(code_of, value)), list(map(code_of, value.values())))
    if isinstance(value, list | tuple):
        return ast.List(list(map(code_of, value)))
    return literal(value)


def invoke(head: str | ast.expr, /, *arguments: Any, **named: Any) -> ast.expr:
    """`head` is our own Python. Names that Python does not allow as keywords go in a dict."""
    keywords = [ast.keyword(name, code_of(value)) for name, value in named.items()]
    if not all(n.isascii() and n.isidentifier() and not keyword.iskeyword(n) for n in named):
        keywords = [ast.keyword(None, code_of(named))]
    function = expression(head) if isinstance(head, str) else head
    return ast.Call(function, list(map(code_of, arguments)), keywords)


def chained(subject: ast.expr, name: str, /, *arguments: Any, **named: Any) -> ast.expr:
    """`subject.name(arguments)`."""
    return invoke(ast.Attribute(subject, name), *arguments, **named)


def function_of(parameters: Sequence[str], body: ast.expr) -> ast.expr:
    return ast.Lambda(
        ast.arguments([], list(map(ast.arg, parameters)), None, [], [], None, []), body
    )

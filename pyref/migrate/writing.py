"""Building Python as a syntax tree, so that a script's strings and comments never become code."""

import ast
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

Piece = ast.expr | str | float | bool | None
"""A ready expression, or a plain value that becomes a literal."""

_COMMENT = "\0"  # no identifier or unparsed string holds it
_MARKED = re.compile(f"^( *){_COMMENT}", re.MULTILINE)


def literal(value: Piece) -> ast.expr:
    if isinstance(value, ast.expr):
        return value
    if isinstance(value, int | float) and str(value).startswith("-"):  # it binds as an operator
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


def expression(template: str, **pieces: Piece) -> ast.expr:
    """`template` is our own Python, in which each name among `pieces` is replaced.

    For example, `expression("table.iloc[rows]", table=left, rows=right)`.
    """
    return _filled(_parsed(template, "eval").body, pieces)


def statements(template: str, **pieces: Piece) -> list[ast.stmt]:
    return _filled(_parsed(template, "exec").body, pieces)


def comment(text: str) -> list[ast.stmt]:
    """Lines that `source_of` writes as comments. A block that has no other needs a `pass`."""
    lines = ["".join(c if c.isprintable() else " " for c in line) for line in text.splitlines()]
    return [ast.Expr(ast.Name(f"{_COMMENT}#{line}")) for line in lines or [""]]


def blank_line() -> ast.stmt:
    return ast.Expr(ast.Name(_COMMENT))


def refusal(place: str, reason: str, original: str) -> list[ast.stmt]:
    """A line that raises, under the original that it stands for."""
    shown = comment("\n".join(f" {line}" for line in original.splitlines()))
    return shown + statements("raise NotImplementedError(why)", why=f"{place}: {reason}")


def source_of(title: str, imports: Iterable[str], body: Sequence[ast.stmt]) -> str:
    """Unformatted source. The title keeps any comment off the lines that may name an encoding."""
    tree = ast.Module([ast.Expr(ast.Constant(title))], [])
    code = ast.unparse(_numbered(ast.Module(list(body), [])))
    return "\n".join([ast.unparse(tree), "", *sorted(imports), "", _MARKED.sub(r"\1", code), ""])


def _numbered(node: Any) -> Any:
    """`unparse` asks statements for their line. Giving every node one would take twice as long."""
    node.lineno = 1
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for inner in getattr(node, block, ()):
            _numbered(inner)
    return node


@cache
def _parsed(template: str, mode: str) -> Any:
    return ast.parse(template, mode=mode)


def _filled(node: Any, pieces: dict[str, Piece]) -> Any:
    if isinstance(node, list):
        return [_filled(item, pieces) for item in node]
    if isinstance(node, ast.Name) and node.id in pieces:
        return literal(pieces[node.id])
    if isinstance(node, ast.AST):
        return type(node)(**{name: _filled(part, pieces) for name, part in ast.iter_fields(node)})
    return node

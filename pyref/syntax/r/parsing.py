"""R text in, nodes out."""

import re
from functools import cache
from typing import Any

from pyref.core.errors import InputError, require_extra
from pyref.syntax.r.grammar import GRAMMAR, Builder
from pyref.syntax.r.literals import syntax_error
from pyref.syntax.r.nodes import Comment, Node, Program
from pyref.syntax.r.operators import Placeholder
from pyref.syntax.r.tokens import Token, tokens
from pyref.syntax.r.walking import children

MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 100
"""Calls within calls. Each operator is a call, so this also bounds the terms of one sum."""


def parse(text: str) -> Program:
    """The statements and comments of R code, as R 4 reads them. Nothing is evaluated."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The script has more than {MAX_CHARACTERS:,} characters.")
    parser = _parser().parse_interactive("")
    from lark import UnexpectedToken

    comments: list[Comment] = []
    token = Token("", "", 1)
    try:
        for token in tokens(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), comments):
            parser.feed_token(token)
        statements = parser.feed_token(token := Token("$END", "", token.line))
    except UnexpectedToken:
        problem = f"{token.text[:40]!r} is unexpected" if token.text.strip() else "it ends too soon"
        raise syntax_error(token.line, problem) from None
    _check(list(statements))
    return Program(statements, tuple(comments))


@cache
def _parser() -> Any:
    require_extra("lark", "migrate")
    from lark import Lark

    return Lark(GRAMMAR, parser="lalr", lexer="basic", transformer=Builder())


def _check(level: list[Node]) -> None:
    for _ in range(MAX_DEPTH + 1):
        for node in level:
            if isinstance(node, Placeholder):
                raise syntax_error(node.line, "_ must be one named argument of a call after |>")
        level = [child for node in level for child in children(node)]
    if level:
        raise InputError(f"Line {level[0].line} is over {MAX_DEPTH} calls or operators deep.")

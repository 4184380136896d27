"""R's tokens. Whether a line break ends a statement is settled here, as it is in R."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pyref.core.errors import InputError
from pyref.syntax.r.literals import RESERVED, syntax_error
from pyref.syntax.r.nodes import Comment

MAX_BRACKETS = 50  # R's own limit
MAX_RUN = 10_000
"""Tokens with no comma or end of statement between them."""

_TOKEN = re.compile(
    r"""[^\S\n]*+(?:
      (?P<RAW>[rR](?P<quote>["'])(?P<dashes>-*+)
          (?:\(.*?\)|\[.*?\]|\{.*?\})(?P=dashes)(?P=quote))
    | (?P<UNCLOSED>[rR]["'])
    | (?P<NAME>(?:[^\W\d_]|\.(?![0-9]))[\w.]*+)
    | (?P<NUMBER>(?:0[xX][0-9a-fA-F]++(?:(?:\.[0-9a-fA-F]*+)?[pP][-+]?[0-9]++)?
          |(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)[Li]?)
    | (?P<STRING>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')
    | (?P<QUOTED>`(?:[^`\\]++|\\.)++`)
    | (?P<COMMENT>\#[^\n]*+)
    | (?P<NAMESPACE>:::?)
    | (?P<INFIX><<-|<-|->>?|:=|\|>|\|\|?|&&?|[<>=!]=|\*\*?|[<>/^:]|%[^%\n]*+%)
    | (?P<MARK>\[\[|.|\Z))""",
    re.VERBOSE | re.DOTALL,
)
_FIXED = {
    **{word: word.upper() for word in ("if", "else", "for", "in", "while", "repeat", "function")},
    **dict.fromkeys(RESERVED, "RESERVED"),
    **dict.fromkeys(("break", "next"), "JUMP"),
    **dict.fromkeys("+-~", "SIGN"),
    **dict.fromkeys("$@", "MEMBER"),
}
_FIXED |= {"NULL": "NULL", "\\": "FUNCTION", "!": "NOT", "?": "HELP", "=": "EQUALS", "_": "HOLE"}
_FIXED |= {"(": "_OPEN", ")": "CLOSE", "{": "BEGIN", "}": "END", ",": "_COMMA", ";": "_STOP"}
_FIXED |= {"[": "INDEX", "[[": "ELEMENT", "]": "UNINDEX"}
_RENAMED = {"RAW": "STRING", "QUOTED": "NAME"}
_CAN_END = {"NAME", "NUMBER", "STRING", "RESERVED", "NULL", "JUMP", "HOLE"}
_HAS_HEADER = {"IF", "FOR", "WHILE", "FUNCTION"}
_OPENERS = {"_OPEN": 1, "BEGIN": 1, "INDEX": 1, "ELEMENT": 2}
_CLOSERS = {"CLOSE", "END", "UNINDEX"}


class Token(NamedTuple):
    type: str
    text: str
    line: int


class _Bracket(NamedTuple):
    token: Token
    is_header: bool
    """As in `if (a)`, whose body may start on the next line."""


def tokens(text: str, comments: list[Comment]) -> Iterator[Token]:
    """The tokens that the grammar reads. Comments are added to `comments`."""
    brackets: list[_Bracket] = []
    last, can_end, line_break, run = "", False, None, 0
    for token in _scan(text):
        kind = token.type
        if kind == "COMMENT":
            comments.append(Comment(token.line, token.text[1:]))
        elif kind == "NEWLINE":
            if can_end and (not brackets or brackets[-1].token.type == "BEGIN"):
                line_break = token._replace(type="_STOP")
        else:
            if line_break and not (kind == "ELSE" and brackets):
                yield line_break
            run = 0 if line_break or kind in ("_COMMA", "_STOP") else run + 1
            if run > MAX_RUN:
                raise InputError(f"Line {token.line} has an expression of over {MAX_RUN:,} tokens.")
            yield token
            can_end, line_break = kind in _CAN_END, None
            if kind in _OPENERS:
                brackets += [_Bracket(token, last in _HAS_HEADER)] * _OPENERS[kind]
                if len(brackets) > MAX_BRACKETS:
                    raise InputError(f"Line {token.line} is over {MAX_BRACKETS} brackets deep.")
            elif kind in _CLOSERS:  # the parser has refused one with no opener
                can_end = not brackets.pop().is_header
            last = kind
    if brackets:
        opener = brackets[-1].token
        raise syntax_error(opener.line, f"its {opener.text} is never closed")


def _scan(text: str) -> Iterator[Token]:
    line = 1
    for found in _TOKEN.finditer(text):
        kind = str(found.lastgroup)
        if not (word := found[kind]):
            return
        if word == "\n":
            kind = "NEWLINE"
        elif kind == "UNCLOSED" or word in ('"', "'", "`"):
            raise syntax_error(line, f"its {word} is never closed")
        elif kind in ("NAME", "MARK"):
            kind = _FIXED.get(word, kind)
        yield Token(_RENAMED.get(kind, kind), word, line)
        line += word.count("\n")

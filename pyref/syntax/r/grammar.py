"""R's grammar, and the nodes that its rules give.

Lark settles each conflict by reading on. That is R's rule too: the body of a function, a loop or
an `if` runs as far as it can, and an `else` belongs to the nearest `if`.
"""

from dataclasses import replace
from typing import Any

from pyref.syntax.r.literals import RESERVED, number, syntax_error, unquoted
from pyref.syntax.r.nodes import Argument, Call, Constant, Function, Name, Node
from pyref.syntax.r.operators import Placeholder, call, grouped
from pyref.syntax.r.tokens import Token

GRAMMAR = """
start: _statements
_statements: statement? | _statements _STOP statement?

?statement: assignment | statement HELP assignment -> binary
?assignment: chain | chain EQUALS assignment -> binary
?value: chain | value HELP chain -> binary

?chain: _operands
_operands: _prefix* operand | _operands (INFIX | SIGN) _prefix* operand
_prefix: SIGN | NOT

?operand: NAME -> name
    | STRING -> string
    | NUMBER -> number
    | (RESERVED | NULL) -> reserved
    | HOLE -> placeholder
    | JUMP -> keyword
    | (NAME | STRING) NAMESPACE (NAME | STRING) -> qualified
    | operand MEMBER (NAME | STRING) -> member
    | operand _OPEN arguments CLOSE -> application
    | operand INDEX arguments UNINDEX -> index
    | operand ELEMENT arguments UNINDEX UNINDEX -> index
    | opening statement CLOSE -> enclosed
    | BEGIN _statements END -> enclosed
    | FUNCTION _OPEN (parameter (_COMMA parameter)*)? CLOSE assignment -> function
    | IF _OPEN value CLOSE assignment (ELSE assignment)? -> keyword
    | FOR _OPEN variable IN value CLOSE assignment -> keyword
    | WHILE _OPEN value CLOSE assignment -> keyword
    | (REPEAT | HELP) assignment -> keyword

!opening: _OPEN
variable: NAME -> name
parameter: NAME (EQUALS value)? -> named
arguments: argument (_COMMA argument)*
argument: value? | (NAME | STRING | NULL) EQUALS value? -> named

%declare NAME STRING NUMBER RESERVED NULL HOLE JUMP NAMESPACE MEMBER INFIX SIGN NOT HELP EQUALS
%declare _OPEN CLOSE INDEX ELEMENT UNINDEX BEGIN END _COMMA _STOP
%declare FUNCTION IF ELSE FOR IN WHILE REPEAT
"""

Parts = list[Any]
_EMPTY = Argument(None, None)


class Builder:
    """One method for each rule, called as the parser completes it."""

    def start(self, parts: Parts) -> tuple[Node, ...]:
        return tuple(parts)

    def binary(self, parts: Parts) -> Node:
        return call(parts[1], parts[0], parts[2])

    def chain(self, parts: Parts) -> Node:
        return grouped(parts)

    def name(self, parts: Parts) -> Node:
        return _word(parts[0])

    string = name

    def number(self, parts: Parts) -> Node:
        return number(parts[0].text, parts[0].line)

    def reserved(self, parts: Parts) -> Node:
        return Constant(parts[0].line, parts[0].line, *RESERVED[parts[0].text])

    def placeholder(self, parts: Parts) -> Node:
        return Placeholder(parts[0].line, parts[0].line)

    def keyword(self, parts: Parts) -> Node:
        return call(parts[0], *(part for part in parts if isinstance(part, Node)))

    def qualified(self, parts: Parts) -> Node:
        return call(parts[1], _word(parts[0]), _word(parts[2]))

    def member(self, parts: Parts) -> Node:
        return call(parts[1], parts[0], _word(parts[2]))

    def application(self, parts: Parts) -> Node:
        function, arguments, closer = parts
        if isinstance(function, Constant) and function.kind == "character":
            text = "NA" if function.value is None else str(function.value)
            function = Name(function.line, function.end_line, text)
        return Call(function.line, closer.line, function, arguments * (arguments != (_EMPTY,)))

    def index(self, parts: Parts) -> Node:
        indexed = call(parts[1], parts[0], end_line=parts[-1].line)
        return replace(indexed, arguments=indexed.arguments + parts[2])

    def opening(self, parts: Parts) -> Token:
        return parts[0]

    def enclosed(self, parts: Parts) -> Node:
        return call(*parts[:-1], end_line=parts[-1].line)

    def function(self, parts: Parts) -> Node:
        keyword, *parameters, _, body = parts
        if len({name for name, _ in parameters}) < len(parameters):
            raise syntax_error(keyword.line, "two parameters have the same name")
        return Function(keyword.line, body.end_line, tuple(parameters), body)

    def arguments(self, parts: Parts) -> tuple[Argument, ...]:
        return tuple(parts)

    def argument(self, parts: Parts) -> Argument:
        return Argument(None, parts[0]) if parts else _EMPTY

    def named(self, parts: Parts) -> Argument:
        if not (name := _text(parts[0])):
            raise syntax_error(parts[0].line, "an argument's name is empty")
        return Argument(name, parts[2] if len(parts) == 3 else None)


def _text(token: Token) -> str:
    return unquoted(token.text, token.line) if token.text[-1] in "\"'`" else token.text


def _word(token: Token) -> Node:
    lines = token.line, token.line + token.text.count("\n")
    if token.type == "STRING":
        return Constant(*lines, _text(token), "character")
    return Name(*lines, _text(token))

"""A parsed R script. As in R itself, every operator and keyword is a call.

So `x[1]` calls `[`, `if (a) b` calls `if`, braces call `{` and brackets call `(`. `a -> b` is held
as `b <- a`, `a ** b` as `a ^ b`, and `x |> f(y)` as `f(x, y)`, all as R's parser gives them.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Node:
    line: int
    end_line: int


@dataclass(frozen=True, slots=True)
class Constant(Node):
    value: float | complex | str | bool | None
    """None for NULL, and for the NA of its kind."""
    kind: Literal["double", "integer", "complex", "character", "logical", "NULL"]


@dataclass(frozen=True, slots=True)
class Name(Node):
    text: str


class Argument(NamedTuple):
    name: str | None
    value: Node | None
    """None where it is left empty, as in `x[, 1]`, and for a parameter with no default."""


@dataclass(frozen=True, slots=True)
class Call(Node):
    function: Node
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, slots=True)
class Function(Node):
    parameters: tuple[Argument, ...]
    body: Node


class Comment(NamedTuple):
    line: int
    text: str
    """Without its first #."""


class Program(NamedTuple):
    statements: tuple[Node, ...]
    comments: tuple[Comment, ...]

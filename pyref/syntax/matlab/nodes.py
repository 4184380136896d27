"""A parsed MATLAB file. Calling and indexing look alike, so both are an `Index`."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields


@dataclass(frozen=True, slots=True)
class Node:
    pass


@dataclass(frozen=True, slots=True)
class Number(Node):
    value: float


@dataclass(frozen=True, slots=True)
class Text(Node):
    value: str
    is_string: bool = False
    """It is in double quotes."""


@dataclass(frozen=True, slots=True)
class Name(Node):
    text: str
    """Also ":" and "end" in an index, and "~" for an ignored output."""


@dataclass(frozen=True, slots=True)
class Operation(Node):
    operator: str
    """A range is ":", with two or three operands. Either transpose is "'"."""
    operands: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Index(Node):
    base: Node
    arguments: tuple[Node, ...]
    has_braces: bool = False


@dataclass(frozen=True, slots=True)
class Field(Node):
    base: Node
    name: Node
    """A `Text`, unless it is computed."""


@dataclass(frozen=True, slots=True)
class Matrix(Node):
    rows: tuple[tuple[Node, ...], ...]
    is_cell: bool = False


@dataclass(frozen=True, slots=True)
class Lambda(Node):
    parameters: tuple[str, ...]
    body: Node


@dataclass(frozen=True, slots=True)
class Handle(Node):
    name: str


@dataclass(frozen=True, slots=True)
class Other(Node):
    """Valid MATLAB that has no node of its own, such as a class."""

    kind: str


@dataclass(frozen=True, slots=True)
class Statement(Node):
    line: int = field(kw_only=True)
    end_line: int = field(kw_only=True)


Block = tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Comment(Statement):
    text: str
    """Without the % signs that start each line."""


@dataclass(frozen=True, slots=True)
class Assignment(Statement):
    targets: tuple[Node, ...]
    """Empty for a bare expression. A command such as `hold on` is held as `hold('on')`."""
    value: Node
    is_shown: bool


@dataclass(frozen=True, slots=True)
class Branches(Statement):
    """An `if`, or with a subject a `switch`."""

    subject: Node | None
    clauses: tuple[tuple[Node, Block], ...]
    otherwise: Block


@dataclass(frozen=True, slots=True)
class For(Statement):
    variable: str
    values: Node
    body: Block
    is_parallel: bool


@dataclass(frozen=True, slots=True)
class While(Statement):
    condition: Node
    body: Block


@dataclass(frozen=True, slots=True)
class Keyword(Statement):
    """break, continue, return, global, persistent or try."""

    word: str
    names: tuple[str, ...] = ()
    body: Block = ()


@dataclass(frozen=True, slots=True)
class Function(Statement):
    name: str
    parameters: tuple[str, ...]
    outputs: tuple[str, ...]
    body: Block


def walk(top: object) -> Iterator[Node]:
    """Every node in a node or a tuple of them, in the order written."""
    pending = [top]
    while pending:
        if isinstance(item := pending.pop(), Node):
            yield item
            pending.extend(getattr(item, part.name) for part in reversed(fields(item)))
        elif isinstance(item, tuple):
            pending.extend(reversed(item))

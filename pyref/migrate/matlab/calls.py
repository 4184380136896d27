"""A call of one of MATLAB's own functions, and the tables that the library fills."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyref.migrate.matlab.kinds import Value
from pyref.migrate.translation import UntranslatableError
from pyref.syntax.matlab import nodes as m

if TYPE_CHECKING:
    from pyref.migrate.matlab.translator import Translator

EMPTY = m.Matrix(())


class LeftOutError(Exception):
    """The statement changes no number, and is kept as a comment."""


@dataclass
class Call:
    translator: Translator
    name: str
    nodes: tuple[m.Node, ...]
    n_outputs: int

    def refusal(self, what: str = "with these arguments") -> UntranslatableError:
        return UntranslatableError(f"{self.name} is not supported {what}")

    def expect(self, least: int, most: int | None = None) -> None:
        if not least <= len(self.nodes) <= (least if most is None else most):
            raise self.refusal(f"with {len(self.nodes)} argument(s)")

    def value(self, position: int) -> Value:
        """An argument, for which a string in double quotes is as good as text."""
        return self.translator.value(self.nodes[position], as_text=True)

    def values(self, start: int = 0) -> list[Value]:
        return [self.value(position) for position in range(start, len(self.nodes))]

    def word(self, position: int) -> str | None:
        """The argument, if it is text that is known now."""
        node = self.nodes[position] if position < len(self.nodes) else None
        if isinstance(node, m.Name):
            known = self.translator.scope[node.text].constant
            return known if isinstance(known, str) else None
        return node.value if isinstance(node, m.Text) else None

    def options(self, start: int, known: Collection[str]) -> dict[str, Value]:
        """Name and value pairs, by their names in lower case."""
        names = [(self.word(at) or "").lower() for at in range(start, len(self.nodes), 2)]
        if (len(self.nodes) - start) % 2 or not all(names):
            raise self.refusal()
        if unknown := [self.word(start + 2 * i) for i, n in enumerate(names) if n not in known]:
            raise self.refusal(f"with the option {', '.join(map(str, unknown))}")
        return {name: self.value(start + 2 * i + 1) for i, name in enumerate(names)}


Function = Callable[[Call], Value]
Command = Callable[[Call], list[ast.stmt]]

FUNCTIONS: dict[str, Function] = {}
COMMANDS: dict[str, Command] = {}
"""What is called for its effect."""
DRAWING = {"rand", "randi", "randperm", "dividerand", "train", "newff", "configure", "rng"}


def function(names: str) -> Callable[[Function], Function]:
    def register(handler: Function) -> Function:
        FUNCTIONS.update(dict.fromkeys(names.split(), handler))
        return handler

    return register


def command(names: str) -> Callable[[Command], Command]:
    def register(handler: Command) -> Command:
        COMMANDS.update(dict.fromkeys(names.split(), handler))
        return handler

    return register

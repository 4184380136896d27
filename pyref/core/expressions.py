"""The variables of a formula: a column, or arithmetic on columns such as `log(x + 1)`.

An expression is interpreted from a fixed list of operations. It is never executed as code.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from pyref.core.arrays import Floats
from pyref.core.design import as_numbers, row_name
from pyref.core.errors import InputError, require_choice, unknown_name
from pyref.core.labels import as_character, dictionary_order

_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<function>(?:[^\W\d_]|\.)[\w.]*)\s*\(
      | (?P<name>(?:[^\W\d_]|\.)[\w.]*) | `(?P<quoted>(?:[^`\\]|\\[nrt`\\])++)`
      | (?P<symbol>[-+*/:^~()]) | (?P<other>\S)""",
    re.VERBOSE,
)
_ESCAPES = {r"\n": "\n", r"\r": "\r", r"\t": "\t", r"\`": "`", r"\\": "\\"}
_MOST_TOKENS = 200


def _elementwise(function: Callable[..., float]) -> Callable[..., Floats]:
    """Call the C library as R does; NumPy's own versions differ in the last bit."""

    def guarded(*arguments: float) -> float:
        try:
            return function(*arguments)
        except (ValueError, OverflowError):
            return math.nan

    return np.vectorize(guarded, otypes=[float])


_NUMERIC_FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "I": np.asarray,
    "abs": np.abs,
    "sqrt": np.sqrt,
    **{name: _elementwise(getattr(math, name)) for name in ("exp", "log", "log10", "log1p")},
}
_FACTOR_FUNCTIONS = ("factor", "as.factor")
_OPERATORS: dict[type, Callable[..., Floats]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: np.divide,
    ast.Pow: _elementwise(lambda base, power: base * base if power == 2 else math.pow(base, power)),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Token(NamedTuple):
    """A piece of a formula. A function's token takes in its opening bracket."""

    kind: Literal["number", "function", "name", "symbol", "dot"]
    text: str

    @property
    def nesting(self) -> int:
        opens = self.kind == "function" or self == ("symbol", "(")
        return opens - (self == ("symbol", ")"))


_FACTOR_TOKENS = [Token("function", name) for name in _FACTOR_FUNCTIONS]


def tokenize(text: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind: Any = match.lastgroup
        if kind == "other":
            raise InputError(
                f"The formula has {match[kind]!r} at character {match.start() + 1}, which is not "
                "supported. Put an unusual column name in `backticks`, with a backslash before "
                "any backtick or backslash in it."
            )
        if kind == "function":
            require_choice("function", match[kind], [*_NUMERIC_FUNCTIONS, *_FACTOR_FUNCTIONS])
        renamed: Any = "dot" if match[0] == "." else "name" if kind == "quoted" else kind
        tokens.append(Token(renamed, re.sub(r"\\.", lambda e: _ESCAPES[e[0]], match[kind])))
    return tokens


@dataclass(frozen=True)
class Variable:
    """One column of R's model frame, under the name that R prints."""

    name: str
    tokens: tuple[Token, ...] = field(compare=False)

    @classmethod
    def column(cls, name: str) -> "Variable":
        return cls(name, (Token("name", name),))

    @classmethod
    def of(cls, tokens: list[Token]) -> "Variable":
        if len(tokens) > _MOST_TOKENS:
            raise InputError(f"An expression in a formula is limited to {_MOST_TOKENS} tokens.")
        pieces = []
        for previous, (kind, text) in zip([Token("symbol", "("), *tokens], tokens, strict=False):
            follows_operand = previous.kind in ("name", "number") or previous.nesting < 0
            if kind == "symbol" and text in "+-*" and follows_operand:
                pieces.append(f" {text} ")
            elif kind == "number":
                pieces.append(as_character(float(text)))
            else:
                pieces.append(text + "(" if kind == "function" else text)
        return cls("".join(pieces), tuple(tokens))

    @property
    def sources(self) -> list[str]:
        """The table's columns that the variable is made from."""
        return [token.text for token in self.tokens if token.kind == "name"]

    def evaluate(self, table: pd.DataFrame) -> pd.Series:
        for source in self.sources:
            if source not in table.columns:
                raise unknown_name("column", source, list(table.columns))
        if len(self.tokens) == 1 and self.sources:
            return table[self.name]
        if len(self.tokens) == 3 and self.sources and self.tokens[0] in _FACTOR_TOKENS:
            return as_factor(table[self.sources[0]])
        inputs = {source: as_numbers(source, table[source]) for source in self.sources}
        with np.errstate(all="ignore"):
            values = self._interpret(self._syntax_tree(), inputs) * np.ones(len(table))
        undefined = ~np.isfinite(values) & ~np.isnan(sum(inputs.values(), np.zeros(len(table))))
        if undefined.any():
            raise InputError(f"{self.name} has no finite value in {row_name(table, undefined)}.")
        return pd.Series(values, table.index)

    def _syntax_tree(self) -> ast.expr:
        """Python's parser serves, as its precedence is R's. Token i appears under the name _i."""
        pieces = [
            text.replace("^", "**") if kind == "symbol" else f"_{i}" + "(" * (kind == "function")
            for i, (kind, text) in enumerate(self.tokens)
        ]
        try:
            return ast.parse(" ".join(pieces), mode="eval").body
        except SyntaxError:
            raise InputError(f"Cannot read {self.name} in the formula.") from None

    def _interpret(self, node: ast.expr, inputs: dict[str, Floats]) -> Floats | float:
        match node:
            case ast.Name(id=name) if self.tokens[int(name[1:])].kind != "dot":
                kind, text = self.tokens[int(name[1:])]
                return float(text) if kind == "number" else inputs[text]
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self._interpret(operand, inputs))
            case ast.BinOp(left, op, right):
                operands = self._interpret(left, inputs), self._interpret(right, inputs)
                return _OPERATORS[type(op)](*operands)
            case ast.Call(ast.Name(id=name), [argument]):
                function = _NUMERIC_FUNCTIONS.get(self.tokens[int(name[1:])].text)
                if function:
                    return function(self._interpret(argument, inputs))
        raise InputError(f"Cannot read {self.name} in the formula.")


def as_factor(values: pd.Series) -> pd.Series:
    """`factor(values)`: the values that occur become the levels, in R's order."""
    factor = values.astype("category").cat.remove_unused_categories()
    was_factor = isinstance(values.dtype, pd.CategoricalDtype)
    if not was_factor and all(isinstance(level, str) for level in factor.cat.categories):
        return factor.cat.reorder_categories(sorted(factor.cat.categories, key=dictionary_order))
    return factor


def linear_combination(
    table: pd.DataFrame, intercept: float, coefficients: Mapping[str, float]
) -> Floats:
    terms = (
        coefficient * as_numbers(name, Variable.column(name).evaluate(table))
        for name, coefficient in coefficients.items()
    )
    return sum(terms, np.full(len(table), float(intercept)))

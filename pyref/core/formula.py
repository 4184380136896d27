"""R's model formulas: which variables a model uses, and in which terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import pandas as pd

from pyref.core.errors import InputError
from pyref.core.expressions import Token, Variable, tokenize

Term = tuple[int, ...]
"""The positions of the variables that a term multiplies."""

MOST_NESTING = 20
MOST_TERMS = 100_000


@dataclass(frozen=True)
class Formula:
    """A parsed formula, with its terms in R's order: main effects, then pairs, and so on."""

    response: Variable
    variables: tuple[Variable, ...]
    terms: tuple[Term, ...]
    intercept: bool

    @classmethod
    def parse(cls, text: str, columns: Sequence[str], *, needs_response: bool = True) -> "Formula":
        """Parse `text`, in which a dot stands for all `columns` that the response does not use.

        A formula such as `~ .` has a response without tokens.
        """
        tokens = tokenize(text)
        _check_shape(text, tokens, needs_response)
        tilde = tokens.index(Token("symbol", "~"))
        response = Variable.of(tokens[:tilde])
        others = [Variable.column(name) for name in columns if name not in response.sources]

        _check_size(tokens[tilde + 1 :], len(others))
        seen: dict[Variable, int] = {}
        algebra = " ".join(_with_placeholders(tokens[tilde + 1 :], others, seen))
        terms, intercept = _expand(text, algebra)
        if tilde and response in seen and (seen[response],) in terms:
            raise InputError(f"The formula {text!r} uses its response as a predictor.")

        used = sorted({position for term in terms for position in term})
        variables, renumbered = list(seen), {old: new for new, old in enumerate(used)}
        return cls(
            response,
            tuple(variables[position] for position in used),
            tuple(tuple(renumbered[position] for position in term) for term in terms),
            intercept,
        )

    def frame(self, table: pd.DataFrame) -> pd.DataFrame:
        """The value of each variable in each row, as in R's `model.frame`."""
        columns = {variable.name: variable.evaluate(table).array for variable in self.variables}
        return pd.DataFrame(columns, index=table.index)


def _check_shape(text: str, tokens: list[Token], needs_response: bool) -> None:
    tilde = Token("symbol", "~")
    if tokens.count(tilde) != 1 or tokens[-1] == tilde or (needs_response and tokens[0] == tilde):
        form = "response ~ predictors" if needs_response else "~ predictors"
        raise InputError(f"A formula has the form {form!r}, not {text!r}.")
    depths = list(accumulate(token.nesting for token in tokens))
    if min(depths) < 0 or depths[-1] or depths[tokens.index(tilde)]:
        raise InputError(f"The brackets in the formula {text!r} do not match.")
    if max(depths) > MOST_NESTING:
        raise InputError(f"A formula's brackets may nest {MOST_NESTING} deep at most.")


def _check_size(tokens: list[Token], n_others: int) -> None:
    """Refuse a formula that would take too long to expand, by an upper bound on its terms."""
    # For each open bracket: the terms before the last + or -, and the product of those since.
    sums, products, previous = [0.0], [1.0], Token("symbol", "+")
    for token, *_ in _pieces(tokens):
        if token == ("symbol", "("):
            sums.append(0.0)
            products.append(1.0)
        elif token == ("symbol", ")"):
            inner = sums.pop() + products.pop()
            products[-1] *= inner
        elif token.kind == "symbol" and token.text in "+-":
            sums[-1], products[-1] = sums[-1] + products[-1] - 1, 1.0
        elif token.kind == "number" and previous == ("symbol", "^"):
            products[-1] **= min(float(token.text), 20)
        elif token.kind != "symbol":
            products[-1] *= 1 + (n_others if token.kind == "dot" else 1)
        if sums[-1] + products[-1] > MOST_TERMS:
            raise InputError(f"The formula could expand to more than {MOST_TERMS:,} terms.")
        previous = token


def _pieces(tokens: list[Token]) -> Iterator[list[Token]]:
    """Single tokens, except that a function call stays whole."""
    piece, depth = [], 0
    for token in tokens:
        piece.append(token)
        depth += token.nesting if piece[0].kind == "function" else 0
        if depth == 0:
            yield piece
            piece = []


def _with_placeholders(
    tokens: list[Token], dot: list[Variable], seen: dict[Variable, int]
) -> Iterator[str]:
    """The right side with v0, v1, ... for its variables, so formulaic sees none of users' text."""

    def placeholder(variable: Variable) -> str:
        return f"v{seen.setdefault(variable, len(seen))}"

    for piece in _pieces(tokens):
        if piece[0].kind == "dot":
            if not dot:
                raise InputError("The table has no column left for the dot in the formula.")
            yield f"({' + '.join(map(placeholder, dot))})"
        elif piece[0].kind in ("name", "function"):
            yield placeholder(Variable.of(piece))
        else:
            yield piece[0].text


def _expand(text: str, algebra: str) -> tuple[list[Term], bool]:
    from formulaic import Formula as Algebra
    from formulaic.errors import FormulaicError

    try:
        expanded = [[str(factor) for factor in term.factors] for term in Algebra(algebra)]
    except FormulaicError:
        raise InputError(f"Cannot read the right side of the formula {text!r}.") from None
    terms = [term for term in expanded if term != ["1"]]
    if not all(factor[0] == "v" and factor[1:].isdigit() for term in terms for factor in term):
        raise InputError(f"Arithmetic in a formula belongs inside I(): see {text!r}.")
    positions = [tuple(sorted(int(factor[1:]) for factor in term)) for term in terms]
    return positions, len(terms) < len(expanded)

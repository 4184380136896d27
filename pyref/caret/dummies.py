"""caret's `dummyVars`."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.contrasts import model_matrix
from pyref.core.design import Column, Design
from pyref.core.errors import InputError
from pyref.core.formula import Formula
from pyref.core.inputs import Encoder, as_table

_PLAIN_NAME = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")


@dataclass(frozen=True, repr=False)
class DummyVars:
    """A formula with the levels that its factors had in training."""

    formula: Formula
    encoder: Encoder
    full_rank: bool
    names: tuple[str, ...]
    """Of the columns that `predict` gives."""

    def predict(self, data: Any) -> pd.DataFrame:
        """A table of numbers with the same rows. A missing value makes its columns NaN."""
        table = as_table(data)
        design = self.encoder.encode(self.formula.frame(table), allow_missing=True)
        terms, intercept = self.formula.terms, self.formula.intercept
        expanded = model_matrix(design, terms, intercept, full_rank=self.full_rank)
        return pd.DataFrame(expanded.values, table.index, list(self.names))

    def __repr__(self) -> str:
        return f"<DummyVars: {len(self.encoder.columns)} variable(s), {len(self.names)} column(s)>"


def dummy_vars(
    formula: str,
    data: Any,
    *,
    sep: str | None = ".",
    levels_only: bool = False,
    full_rank: bool = False,
) -> DummyVars:
    """`dummyVars`: learn how to turn the factors of a table into columns of numbers.

    Parameters
    ----------
    formula : such as "~ ." for all columns, or "y ~ ." for all but `y`.
    sep : goes between the name of a `category` column and its level. As in R, it is not used for
        text, logicals, interactions or names that need backticks.
    levels_only : name those columns by the level alone.
    full_rank : leave out each factor's first level, as a linear model does.
    """
    if not isinstance(formula, str):
        raise InputError('The first argument must be a formula, such as "~ .".')
    if not isinstance(sep, str | None):
        raise InputError(f"sep must be text or None, not {sep!r}.")
    table = as_table(data)
    parsed = Formula.parse(formula, list(table.columns), needs_response=False)
    frame = parsed.frame(table)
    columns = tuple(Column.describing(name, values) for name, values in frame.items())
    categories = set(frame.select_dtypes("category"))
    if levels_only:
        _require_distinct_levels([column for column in columns if column.name in categories])

    def names_with(labelled: tuple[Column, ...]) -> list[str]:
        empty = Design(np.empty((0, len(columns))), labelled)
        return model_matrix(empty, parsed.terms, parsed.intercept, full_rank=full_rank).names

    # Under names that no table has, each level's own column can be told from all the others.
    marked = tuple(replace(column, name=f"\0{place}\0") for place, column in enumerate(columns))
    renamed = {
        mark.name + level: level if levels_only else f"{column.name}{sep or ''}{level}"
        for column, mark in zip(columns, marked, strict=True)
        if column.name in categories and _PLAIN_NAME.fullmatch(column.name)
        for level in column.levels
    }
    pairs = zip(names_with(columns), names_with(marked), strict=True)
    names = tuple(renamed.get(mark, name) for name, mark in pairs)
    return DummyVars(parsed, Encoder(columns), full_rank, names)


def _require_distinct_levels(factors: list[Column]) -> None:
    for level, count in Counter(level for factor in factors for level in factor.levels).items():
        if count > 1:
            raise InputError(
                f"levels_only needs distinct levels, but {count} factors have {level!r}."
            )

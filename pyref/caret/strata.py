"""How caret groups an outcome before it samples within each group."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.arithmetic import r_quantile
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Column
from pyref.core.errors import InputError, require_choice
from pyref.core.inputs import as_series, require_complete
from pyref.core.labels import dictionary_order, glibc_order

COLLATIONS: dict[str, Callable[[str], Any]] = {"en_US": glibc_order, "C": str}
"""The orders of an R that does not collate with ICU."""

_collation: ContextVar[Callable[[str], Any] | None] = ContextVar("collation", default=None)


@contextmanager
def collation(name: str) -> Iterator[None]:
    """Within this, folds drawn on this thread visit their strata in that locale's order."""
    require_choice("collation", name, COLLATIONS)
    token = _collation.set(COLLATIONS[name])
    try:
        yield
    finally:
        _collation.reset(token)


def as_outcome(y: Any, name: str = "y") -> pd.Series:
    outcome = as_series(y, name)
    require_complete(outcome.to_frame())
    if len(outcome) < 2:
        raise InputError(f"Too few rows: resampling needs at least 2, not {len(outcome)}.")
    return outcome


def strata(outcome: pd.Series, n_breaks: int, *, by_label: bool) -> list[Ints]:
    """The rows of each level, or of each interval between quantiles of a numeric outcome.

    Strata come in their natural order, or in the order of their labels as text.
    """
    column = Column.describing(outcome.name, outcome)
    values = column.encode(outcome)
    if column.kind == "number":
        breaks = np.unique(r_quantile(values, np.linspace(0, 1, n_breaks)))
        codes = np.maximum(np.searchsorted(breaks, values), 1) - 1
        labels = list(map(_collation.get() or str, interval_labels(breaks)))
    else:
        codes = values.astype(int) - (column.kind != "logical")
        labels = list(map(_collation.get() or dictionary_order, column.levels or ("FALSE", "TRUE")))
    groups = pd.Series(codes).groupby(codes).indices
    is_reordered = by_label and len(groups) > 1
    return [
        groups[code] for code in sorted(groups, key=labels.__getitem__ if is_reordered else None)
    ]


def interval_labels(breaks: Floats) -> list[str]:
    """The labels of `cut(include.lowest = TRUE)`: three digits, or more if two look alike."""
    for digits in range(3, 13):
        ends = list(pairwise(f"{value + 0:.{digits}g}" for value in breaks))
        if all(low != high for low, high in ends):
            return [f"{'(' if i else '['}{low},{high}]" for i, (low, high) in enumerate(ends)]
    return [f"Range_{number}" for number in range(1, len(breaks))]

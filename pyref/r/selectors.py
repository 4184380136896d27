"""dplyr's ways of choosing columns. A selector is a name, a number from 1, several, or a rule."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError, require_choice, require_count

__all__ = [
    "all_but",
    "columns_among",
    "columns_between",
    "columns_matching",
    "columns_of_type",
    "columns_present",
    "dropping",
    "select",
    "selected",
]

Rule = Callable[[pd.DataFrame], list[str]]
_TYPES: dict[str, Callable[[Any], bool]] = {
    "numeric": lambda dtype: dtype.kind in "iuf",
    "logical": lambda dtype: dtype.kind == "b",
    "factor": lambda dtype: isinstance(dtype, pd.CategoricalDtype),
    "character": lambda dtype: dtype.kind == "O" and not isinstance(dtype, pd.CategoricalDtype),
}


@dataclass(frozen=True)
class Dropped:
    selectors: tuple[Any, ...]


def select(table: pd.DataFrame, *selectors: Any) -> pd.DataFrame:
    return table[selected(table, *selectors)]


def selected(table: pd.DataFrame, *selectors: Any) -> list[str]:
    """The names, in the order in which they are first chosen."""
    starts_full = bool(selectors) and isinstance(selectors[0], Dropped)
    names = dict.fromkeys(table.columns if starts_full else ())
    for selector in selectors:
        if isinstance(selector, Dropped):
            dropped = set(selected(table, *selector.selectors))
            names = {name: None for name in names if name not in dropped}
        else:
            names |= dict.fromkeys(_names(table, selector))
    return list(names)


def dropping(*selectors: Any) -> Dropped:
    """`-x`, which takes from what is chosen so far."""
    return Dropped(selectors)


def all_but(*selectors: Any) -> Rule:
    """`!x`, which adds all the others."""
    return lambda table: selected(table, Dropped(selectors))


def columns_present(names: Any) -> Rule:
    return lambda table: [name for name in np.atleast_1d(names).tolist() if name in table.columns]


def columns_among(*selectors: Any) -> Rule:
    return lambda table: selected(table, *selectors)


def columns_between(first: Any, last: Any) -> Rule:
    def rule(table: pd.DataFrame) -> list[str]:
        start, end = (table.columns.get_loc(_names(table, each)[0]) for each in (first, last))
        names = list(table.columns[min(start, end) : max(start, end) + 1])
        return names if start <= end else names[::-1]

    return rule


def columns_matching(pattern: str, ignore_case: bool = True) -> Rule:
    search = re.compile(pattern, re.IGNORECASE if ignore_case else 0).search
    return lambda table: list(filter(search, table.columns))


def columns_of_type(kind: str) -> Rule:
    require_choice("type of column", kind, _TYPES)
    return lambda table: [name for name, dtype in table.dtypes.items() if _TYPES[kind](dtype)]


def _names(table: pd.DataFrame, selector: Any) -> list[str]:
    if callable(selector):
        return selector(table)
    items = [] if selector is None else np.atleast_1d(selector).tolist()
    if all(isinstance(item, str) for item in items):
        for item in items:
            require_choice("column", item, table.columns)
        return items
    if any(isinstance(item, bool) for item in items):
        raise InputError("Columns must be chosen by name or number, not by TRUE and FALSE.")
    if all(item < 0 for item in items):
        return selected(table, dropping([-item for item in items]))
    width = table.shape[1]
    return [table.columns[require_count("A column's number", n, 1, width) - 1] for n in items]

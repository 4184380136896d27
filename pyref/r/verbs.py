"""The parts of dplyr and tidyr that pandas does not already do in the same way."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from pyref import r
from pyref.core.errors import InputError
from pyref.r.selectors import selected
from pyref.r.values import items
from pyref.random import RRandom

__all__ = [
    "as_column",
    "bind_rows",
    "by_group",
    "case_when",
    "extreme_rows",
    "filter_rows",
    "gather",
    "join",
    "mutate_each",
    "plain_table",
    "renumbered",
    "sample_rows",
    "shifted",
    "slice_rows",
    "summarise",
]

Step = Callable[[pd.DataFrame], Any]


def plain_table(value: Any) -> pd.DataFrame:
    if not isinstance(value, pd.DataFrame) or isinstance(value, r.Matrix):
        raise InputError(f"This step needs a table without groups, not a {type(value).__name__}.")
    return value


def renumbered(table: pd.DataFrame) -> pd.DataFrame:
    """dplyr numbers the rows afresh, unless they have names."""
    if table.index.dtype.kind == "i":
        return table.reset_index(drop=True)
    names = table.index.to_series()
    places = pd.Series(range(1, len(table) + 1), table.index).astype(str).to_numpy()
    return table.set_axis(np.where(names.duplicated(keep=False), names + "..." + places, names))


def as_column(value: Any) -> Any:
    """Drops the labels that pandas would align by, and lets one value stand for every row."""
    if isinstance(value, pd.DataFrame):
        if value.shape[1] != 1:
            raise InputError(f"A column cannot hold {value.shape[1]} columns.")
        value = value.iloc[:, 0]
    if value is None or isinstance(value, list | dict):
        raise InputError("A column must be a vector, not NULL or a list.")
    if isinstance(value, pd.Series):
        value = value.array if value.dtype == "category" else value.to_numpy()
    return value[0] if isinstance(value, np.ndarray) and len(value) == 1 else value


def mutate_each(table: pd.DataFrame, selector: Any, change: Callable[[Any], Any]) -> pd.DataFrame:
    """`mutate(across(selector, change))`."""
    changed = table.copy()
    for name in selected(table, selector):
        changed[name] = as_column(change(r.column(table, name)))
    return changed


def filter_rows(table: pd.DataFrame, test: Step, keeps_labels: bool = False) -> pd.DataFrame:
    """`filter`, for a test that may give one answer for all rows."""
    kept = table.loc[np.broadcast_to(np.ravel(test(table)), len(table)).astype(bool)]
    return kept if keeps_labels else renumbered(kept)


def slice_rows(table: pd.DataFrame, rows: Step) -> pd.DataFrame:
    """`slice`: numbers from 1, or negative ones to drop. Those past the end are ignored."""
    numbers = np.asarray(rows(table), float).ravel()
    numbers = numbers[(numbers != 0) & ~np.isnan(numbers)]
    if (numbers % 1).any() or ((numbers < 0).any() and (numbers > 0).any()):
        raise InputError("slice takes whole numbers that are all positive or all negative.")
    if (numbers < 0).any():
        return renumbered(table[~np.isin(-np.arange(1, len(table) + 1), numbers)])
    return renumbered(table.iloc[numbers[numbers <= len(table)].astype(int) - 1])


def sample_rows(
    table: pd.DataFrame,
    rng: RRandom,
    *,
    size: float | None = None,
    fraction: float | None = None,
    n: float | None = None,
    prop: float | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """`sample_n(size)`, `sample_frac(fraction)`, which rounds, or `slice_sample(n, prop)`."""
    count = len(table)
    if fraction is not None:
        size = round(count * fraction)
    elif size is None:
        size = np.floor(prop * count) if prop is not None else 1 if n is None else n
        size = size if replace else min(size, count)
    return renumbered(table.iloc[rng.sample_positions(count, size, replace)])


def by_group(groups: DataFrameGroupBy, step: Step, *, in_place: bool = False) -> pd.DataFrame:
    """A step on each group. `in_place` keeps the rows in their order, not in the groups'."""
    parts = [step(part) for part in _parts(groups)] or [step(groups.obj)]
    whole = pd.concat(parts)
    for name in whole:
        if len({isinstance(part[name].dtype, pd.CategoricalDtype) for part in parts}) > 1:
            raise InputError(f"Column {name} is a factor in only some groups.")
        if parts[0][name].dtype == "category":
            whole[name] = pd.api.types.union_categoricals([part[name] for part in parts])
    return (whole.sort_index() if in_place else whole).reset_index(drop=True)


def summarise(table: pd.DataFrame | DataFrameGroupBy, /, **steps: Step) -> pd.DataFrame:
    """One row, or one for each group in the order of its keys."""
    is_grouped = isinstance(table, DataFrameGroupBy)
    parts = list(_parts(table)) if is_grouped else [table]
    keys = pd.DataFrame(index=[0])
    if is_grouped:
        firsts = table.obj.iloc[[part.index[0] for part in parts]]
        keys = firsts[table.keys].reset_index(drop=True)
    for name, step in steps.items():
        values = [as_column(step(part)) for part in parts]
        if any(np.ndim(value) for value in values):
            raise InputError(f"The summary {name} must be one number or text for each group.")
        keys[name] = values
    return keys


def _parts(groups: DataFrameGroupBy) -> Iterator[pd.DataFrame]:
    table = groups.obj.reset_index(drop=True).sort_values(groups.keys, kind="stable")
    for _, part in table.groupby(np.cumsum(~table.duplicated(groups.keys).to_numpy())):
        yield part


def bind_rows(*tables: Any) -> pd.DataFrame:
    """Columns are matched by name, and factors gain each other's levels."""
    parts = []
    for each in tables:
        members = list(each.values()) if isinstance(each, Mapping) else each
        parts += [
            part for part in (members if isinstance(members, list) else [each]) if part is not None
        ]
    if not all(type(part) is pd.DataFrame for part in parts):
        raise InputError("bind_rows takes tables, or lists of tables.")
    parts = [part for part in parts if part.shape[1]] or [pd.DataFrame()]
    whole = pd.concat(parts)
    for name in whole:
        found = [part[name] for part in parts if name in part]
        if all(column.dtype == "category" for column in found):
            levels = dict.fromkeys(level for column in found for level in column.cat.categories)
            is_ordered = all(c.cat.ordered and c.dtype == found[0].dtype for c in found)
            whole[name] = pd.Categorical(whole[name], list(levels), is_ordered)
        elif {column.dtype.kind for column in found} & set("if") and whole[name].dtype == object:
            whole[name] = whole[name].astype(float)
    has_names = all(part.index.dtype.kind != "i" for part in parts)
    return renumbered(whole) if has_names else whole.reset_index(drop=True)


def gather(
    table: pd.DataFrame, key: str, value: str, *selectors: Any, by_row: bool = False
) -> pd.DataFrame:
    """`gather`, or with `by_row`, `pivot_longer`. The columns must be all numbers or all text."""
    names = selected(table, *selectors) if selectors else list(table.columns)
    if len({table[name].dtype.kind in "iuf" for name in names}) != 1 or any(
        table[name].dtype == "category" for name in names
    ):
        raise InputError("The columns that are gathered must be all numbers, or all text.")
    kept = [name for name in table if name not in names]
    long = table.reset_index(drop=True).melt(kept, names, key, "\0", ignore_index=False)
    long = long.sort_index(kind="stable") if by_row else long
    return long.rename(columns={"\0": value}).reset_index(drop=True)


def case_when(*cases: tuple[Any, Any], default: Any = np.nan) -> np.ndarray:
    """The value of the first case that holds. A condition has no NA."""
    conditions, values = zip(*cases, strict=True)
    options = [np.asarray(value) for value in (*values, default)]
    if any(isinstance(value, pd.Categorical) for value in (*values, default)):
        raise InputError("case_when and if_else are not matched on factors. Use as.character.")
    if any(option.dtype.kind in "UOb" for option in options):
        options = [option.astype(object) for option in options]
    masks = [np.asarray(condition, bool) for condition in conditions]
    if masks[-1].all():
        masks, options = masks[:-1] or masks, options[:-1] if masks[:-1] else options[:1] * 2
    shape = np.broadcast_shapes(*map(np.shape, (*conditions, *values, default)), (1,))
    return items(np.broadcast_to(np.select(masks, options[:-1], options[-1]), shape).copy())


def shifted(values: Any, by: int, default: Any = None) -> Any:
    """`lag`, or for a negative number, `lead`."""
    column = pd.Series(values)
    moved = column.shift(by) if default is None else column.shift(by, fill_value=default)
    return moved.array if moved.dtype == "category" else moved.to_numpy()


def join(left: pd.DataFrame, right: pd.DataFrame, by: list[str], how: str) -> pd.DataFrame:
    """`left_join` or `inner_join`: the left's rows in order, each with its matches in order."""
    order = ["\0left", "\0right"]
    others = right.assign(**{order[1]: range(len(right))})
    joined = left.assign(**{order[0]: range(len(left))}).merge(
        others, how, by, suffixes=(".x", ".y")
    )
    for name in by:
        if "category" in (left[name].dtype.name, right[name].dtype.name):
            joined[name] = joined[name].astype(bind_rows(left[[name]], right[[name]])[name].dtype)
    return joined.sort_values(order).drop(columns=order).reset_index(drop=True)


def extreme_rows(table: pd.DataFrame, name: str, n: int, *, largest: bool) -> pd.DataFrame:
    """`slice_max` or `slice_min`, which keep ties, and reach NA last."""
    ordered = table.sort_values(name, ascending=not largest, kind="stable")
    places = pd.factorize(ordered[name], use_na_sentinel=False)[0]
    return renumbered(ordered[np.isin(places, places[:n])])

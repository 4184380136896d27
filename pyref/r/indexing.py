"""`[`, `[[` and `$`, with R's one-based, negative, logical and named subscripts.

Replacing gives a new value and leaves the old one as it was.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.r import values as v
from pyref.r.operators import match
from pyref.r.values import Items

__all__ = [
    *(
        "ALL",
        "field",
        "index",
        "item",
        "replace",
        "replace_item",
        "several_columns",
        "with_columns",
        "without",
    ),
]

ALL = slice(None)
"""An empty subscript."""
_NA = -1


def positions(subscript: Any, length: int, names: Items | None = None) -> Items:
    """Zero-based, and -1 for NA. A position may lie past the end."""
    if subscript is ALL:
        return np.arange(length)
    if v.is_factor(subscript):
        return pd.Categorical(subscript).codes.astype(int)
    found = v.items(subscript)
    if v.is_text(found):
        return np.nan_to_num(match(found, names)).astype(int) - 1
    if v.is_logical(found):
        truth = np.resize(v.truths(found), max(length, len(found)) if len(found) else 0)
        return np.where(np.isnan(truth), _NA, np.arange(len(truth)))[truth != 0]
    found = np.trunc(found)
    if (found < 0).any():
        if not (found <= 0).all():
            raise InputError("Negative subscripts cannot be mixed with positive ones or NA.")
        return np.setdiff1d(np.arange(length), -found - 1)
    return np.nan_to_num(found[found != 0]).astype(int) - 1


def _within(subscript: Any, axis: pd.Index) -> Items:
    at = positions(subscript, len(axis), _names_for(subscript, axis))
    if ((at < 0) | (at >= len(axis))).any():
        raise InputError(f"The subscript {subscript!r} is NA or out of bounds.")
    return at


def _names_for(subscript: Any, axis: pd.Index) -> Items | None:
    is_named = subscript is not ALL and v.is_text(v.items(subscript))
    return v.row_labels(axis) if is_named else None


def taken(x: Any, at: Items) -> Any:
    """Elements of an array or a factor, with NA for what is not there."""
    at = np.where(at >= len(x), _NA, at)
    return pd.api.extensions.take(x, at, allow_fill=True) if (at < 0).any() else x[at]


def plain(x: Any) -> Any:
    """A vector or a factor without names."""
    return pd.Categorical(x) if v.is_factor(x) else v.items(x)


def index(x: Any, *subscripts: Any, drop: bool = True) -> Any:
    """`x[i]` or `x[i, j]`."""
    if len(subscripts) == 2:
        return (_of_table if v.is_table(x) else _of_matrix)(x, *subscripts, drop)
    (subscript,) = subscripts
    if x is None:
        return None
    if v.is_table(x) and not v.is_matrix(subscript):
        return x.iloc[:, _within(subscript, x.columns)]
    names = v.names_of(x) if not v.is_table(x) else None
    if v.is_list(x):
        members = list(x.values()) if isinstance(x, dict) else x
        at = positions(subscript, len(x), names)
        chosen = [members[place] if 0 <= place < len(x) else None for place in at]
        return chosen if names is None else listed(chosen, taken(names, at))
    found = plain(x)
    if (
        isinstance(x, pd.Categorical)
        and _names_for(subscript, pd.RangeIndex(0)) is not None
        and not v.is_factor(subscript)
    ):
        raise InputError("A factor keeps no names here, so it cannot be indexed by name.")
    at = positions(_flattened(subscript, x), len(found), names)
    found = taken(found, at)
    if names is not None:
        return v.vector(found, taken(names, at))
    return found[0] if _is_one(subscript) and not v.is_factor(found) else found


def listed(members: list[Any], names: Any) -> dict[str, Any]:
    found = dict(zip(names, members, strict=True))
    if len(found) < len(members) or not all(isinstance(name, str) and name for name in found):
        raise InputError("A list with empty or repeated names has no translation.")
    return found


def _is_one(subscript: Any) -> bool:
    if not v.is_scalar(subscript) or isinstance(subscript, bool | np.bool_):
        return False
    return isinstance(subscript, str) or subscript >= 1


def _flattened(subscript: Any, x: Any) -> Any:
    """A matrix of two columns of numbers names a cell in each row."""
    is_pairs = v.is_matrix(subscript) and getattr(x, "ndim", 1) == subscript.shape[1] == 2
    if not is_pairs or v.is_logical(v.items(subscript)):
        return subscript
    rows, columns = v.numbers(subscript).reshape(2, -1)
    return rows + (columns - 1) * len(x)


def _of_table(x: pd.DataFrame, rows: Any, columns: Any, drop: bool) -> Any:
    x = x.iloc[:, _within(columns, x.columns)]
    at = positions(rows, len(x), _names_for(rows, x.index))
    if drop and x.shape[1] == 1:
        found = taken(v.unlabelled(x.iloc[:, 0]), at)
        return found[0] if _is_one(rows) and not v.is_factor(found) else found
    is_there = (at >= 0) & (at < len(x))
    if is_there.all():
        return x.iloc[at]
    labels = np.where(is_there, taken(v.row_labels(x.index), at), "NA")
    return x.reset_index(drop=True).reindex(at).set_axis(labels)


def _of_matrix(x: Any, rows: Any, columns: Any, drop: bool) -> Any:
    if not v.is_matrix(x):
        raise InputError(f"A {type(x).__name__} cannot take two subscripts.")
    x = v.as_matrix(x)
    down, across = _within(rows, x.index), _within(columns, x.columns)
    cells = x.to_numpy()[np.ix_(down, across)]
    names = [
        None if isinstance(axis, pd.RangeIndex) else v.row_labels(axis[at])
        for axis, at in ((x.index, down), (x.columns, across))
    ]
    if not drop or 1 not in cells.shape:
        return v.matrix_of(cells, *names)
    if cells.size != 1:
        return v.vector(cells.ravel(), names[cells.shape[0] == 1])
    if (names[0] is None) != (names[1] is None):
        return v.vector(cells.ravel(), names[names[0] is None])
    return cells[0, 0]


def several_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Refuses a choice of columns that leaves one, which R would turn into a vector."""
    if table.shape[1] == 1:
        raise InputError(f"Only {table.columns[0]!r} is left, which R would turn into a vector.")
    return table


def without(x: Any, rows: Items | None = None, *, columns: Items | None = None) -> Any:
    """`x[-rows, ]` or `x[-rows]` for zero-based positions. As in R, none at all keeps nothing."""
    if columns is not None:
        return x.iloc[:, positions(-1 - np.asarray(columns), x.shape[1])]
    kept = positions(-1 - np.asarray(rows), len(x))
    return x.iloc[kept] if isinstance(x, pd.DataFrame | pd.Series) else x[kept]


def item(x: Any, *subscripts: Any) -> Any:
    """`x[[i]]` or `x[[i, j]]`."""
    if x is None:
        return None
    if len(subscripts) == 2:
        return v.single(index(x, *subscripts))
    (subscript,) = subscripts
    key = v.single(positions(subscript, 0) + 1 if v.is_factor(subscript) else subscript)
    if isinstance(key, str) and (v.is_table(x) or v.is_list(x)):
        if v.is_table(x):
            return v.column(x, key, None)
        return x.get(key) if isinstance(x, dict) else None
    if v.is_table(x):
        return v.unlabelled(x.iloc[:, v.single(_within(key, x.columns))])
    if v.is_list(x):
        members = list(x.values()) if isinstance(x, dict) else x
        return members[v.single(_within(key, pd.RangeIndex(len(x))))]
    found = plain(x)
    at = _within(key, x.index if isinstance(x, pd.Series) else pd.RangeIndex(len(found)))
    return found[at] if v.is_factor(found) else v.single(found[at])


def field(x: Any, name: str, *, exact: bool = False) -> Any:
    """`x$name`, where the start of a name is enough."""
    if x is None or isinstance(x, list):
        return None
    if not (v.is_table(x) or isinstance(x, dict)):
        raise InputError(f"`${name}` of a {type(x).__name__} has no translation here.")
    fitting = [each for each in x if str(each).startswith(name)]
    return item(x, fitting[0] if len(fitting) == 1 and not exact else name)


def as_column(values: Any, length: int) -> Any:
    """Recycled to a table's length."""
    if getattr(values, "ndim", 1) == 2 and values.shape[1] != 1:
        raise InputError("A column that holds several columns has no translation.")
    found = plain(v.unlabelled(values.iloc[:, 0]) if v.is_table(values) else values)
    if len(found) != length and (not len(found) or length % len(found)):
        raise InputError(f"A column of {len(found)} values does not fit {length} rows.")
    return found if len(found) == length else found[np.arange(length) % len(found)]


def with_columns(table: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The table with these columns set by position. None removes one."""
    table = table.copy()
    for name, values in columns.items():
        if values is None:
            table = table.drop(columns=name, errors="ignore")
        else:
            table[name] = as_column(values, len(table))
    return table


def _extended(subscript: Any, length: int, names: Items | None) -> tuple[Items, Items | None]:
    """The positions to write, and the names once any new ones are added."""
    if subscript is not ALL and not v.is_factor(subscript) and v.is_text(v.items(subscript)):
        known = [""] * length if names is None else list(names)
        new = [each for each in dict.fromkeys(v.items(subscript)) if each not in known]
        names = v.objects(known + new)
    at = positions(subscript, length, names)
    if names is not None:
        names = v.objects([*names, *[""] * (at.max(initial=-1) + 1 - len(names))])
    return at, names


def _written(x: Any, at: Items, value: Any) -> Any:
    if not len(at):
        return x
    new = v.items(value)
    if v.is_factor(value) and not v.is_factor(x):
        new = v.items(match(value, pd.Categorical(value).categories))
    if not len(new) or (len(new) > 1 and (at < 0).any()):
        raise InputError("The replacement is empty, or its subscript holds NA.")
    at = at[at >= 0]
    found = taken(x, np.arange(max(len(x), at.max(initial=-1) + 1)))
    if v.is_factor(x):
        codes = found.codes.copy()
        codes[at] = np.resize(positions(v.texts(new), 0, v.texts(x.categories)), len(at))
        return pd.Categorical.from_codes(codes, dtype=x.dtype)
    found = v.concatenated([found, new])
    found, new = found[: -len(new)], found[-len(new) :]
    found[at] = np.resize(new, len(at))
    return v.items(found)


def replace(x: Any, *subscripts: Any, value: Any) -> Any:
    """`x[i] <- value` or `x[i, j] <- value`."""
    if v.is_table(x):
        return _replaced_in_table(x, subscripts, value)
    if len(subscripts) == 2:
        x = v.as_matrix(x)
        down, across = _within(subscripts[0], x.index), _within(subscripts[1], x.columns)
        return v.like(_written(v.items(x), (across[:, None] * len(x) + down).ravel(), value), x)
    (subscript,) = subscripts
    if v.is_list(x) or v.is_list(value):
        members = None if value is None else as_members(value)
        return _replaced_in_list(x, subscript, members)
    found = plain(x)
    names = v.names_of(x)
    is_mask = subscript is not ALL and v.is_logical(v.items(subscript))
    if is_mask and (extra := len(v.items(subscript)) - len(found)) > 0:
        found = taken(found, np.arange(len(found) + extra))
        names = None if names is None else v.objects([*names, *[""] * extra])
    at, names = _extended(_flattened(subscript, x), len(found), names)
    found = _written(found, at, value)
    return v.like(found, x) if v.is_matrix(x) else v.vector(found, names)


def as_members(x: Any) -> list[Any]:
    """What a loop over `x` meets."""
    if v.is_table(x):
        return [v.unlabelled(part) for _, part in x.items()]
    if v.is_list(x):
        return list(x.values() if isinstance(x, dict) else x)
    return v.items(x).tolist()


def _replaced_in_list(x: Any, subscript: Any, new: list[Any] | None) -> Any:
    members = as_members(x)
    at, names = _extended(subscript, len(members), v.names_of(x))
    members += [None] * (at.max(initial=-1) + 1 - len(members))
    if new is None:
        kept = np.setdiff1d(np.arange(len(members)), at)
        members, names = [members[place] for place in kept], None if names is None else names[kept]
    else:
        for count, place in enumerate(at[at >= 0]):
            members[place] = new[count % len(new)]
    return members if names is None else listed(members, names)


def _replaced_in_table(x: pd.DataFrame, subscripts: tuple[Any, ...], value: Any) -> pd.DataFrame:
    if len(subscripts) == 1 and v.is_matrix(subscripts[0]):
        if not v.is_logical(v.items(subscripts[0])):
            raise InputError("Replacing a table's cells by pairs of positions has no translation.")
        masks, value = v.where_true(subscripts[0]).reshape(x.shape[1], -1), v.single(value)
        parts = zip(x.columns, as_members(x), masks, strict=True)
        return with_columns(x, {n: _written(p, np.flatnonzero(m), value) for n, p, m in parts})
    rows, columns = subscripts if len(subscripts) == 2 else (ALL, subscripts[0])
    across, known = _extended(columns, x.shape[1], v.texts(x.columns))
    assert known is not None
    names = [known[place] or f"V{place + 1}" for place in across]
    if value is None:
        return with_columns(x, dict.fromkeys(names))
    down, labels = _extended(rows, len(x), _names_for(rows, x.index))
    if (length := down.max(initial=-1) + 1) > len(x):
        if labels is None and x.index.dtype.kind == "i":
            labels = np.append(x.index, np.arange(len(x), length))
        elif labels is None:
            labels = np.append(x.index, v.texts(np.arange(len(x), length) + 1))
        x = x.reset_index(drop=True).reindex(range(length)).set_axis(labels)
    if v.is_list(value) or v.is_table(value):
        given = as_members(value)
    elif len(names) == 1 or len(v.items(value)) == 1:
        given = [value]
    else:
        given = list(np.resize(v.items(value), (len(names), len(down))))
    new = {name: given[count % len(given)] for count, name in enumerate(names)}
    if rows is not ALL:
        empty = np.full(len(x), np.nan, object)
        for name, part in new.items():
            new[name] = _written(v.column(x, name, empty), down, part)
    return with_columns(x, new)


def replace_item(x: Any, subscript: Any, value: Any) -> Any:
    """`x[[i]] <- value` or `x$name <- value`."""
    if v.is_table(x):
        return replace(x, subscript, value=None if value is None else [value])
    if x is None or v.is_list(x):
        return _replaced_in_list(x, subscript, None if value is None else [value])
    return replace(x, subscript, value=v.single(value))

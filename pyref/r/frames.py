"""Making, joining and naming tables and matrices, and applying functions to their parts."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.errors import InputError
from pyref.r import values as v
from pyref.r import vectors
from pyref.r.headings import checked_names
from pyref.r.indexing import ALL, as_column, as_members, index, listed, plain, with_columns
from pyref.r.values import Items

__all__ = [
    *("apply", "as_data_frame", "cbind", "colnames", "complete_cases", "data_frame", "dim"),
    *("lapply", "make_names", "mapply", "matrix", "merge", "na_omit", "ncol", "nrow", "rbind"),
    *("rownames", "sapply", "set_colnames", "set_rownames", "simplified", "split", "tapply"),
    *("bind_all", "data_matrix", "transposed", "written"),
]

Part = tuple[str, Any]
"""A name, which may be empty, and a value."""


class _Written(str):
    """How an argument without a name was written, which names it if nothing else does."""


def written(text: str, value: Any) -> Part:
    return _Written(text), value


def make_names(names: Any, unique: bool = False) -> Items:
    found = list(v.texts(names))
    return v.objects(checked_names(found) if unique else [checked_names([n])[0] for n in found])


def _parts(unnamed: Sequence[Any], named: dict[str, Any]) -> list[Part]:
    """A tuple among the unnamed is a name and a value."""
    parts = [each if isinstance(each, tuple) else ("", each) for each in unnamed]
    return [(name, part) for name, part in [*parts, *named.items()] if part is not None]


def _columns(tag: str, x: Any) -> list[Part]:
    if not (isinstance(x, dict) or getattr(x, "ndim", 1) == 2):
        if not tag or isinstance(x, list):
            raise InputError("A column needs a name, and cannot be a list without names.")
        return [(str(tag), x)]
    names = v.names_of(x) if isinstance(x, dict) else colnames(x)
    parts = as_members(x if isinstance(x, dict) else pd.DataFrame(x))
    if len(parts) == 1 and names is None:
        return _columns(tag, parts[0])
    names = v.texts(np.arange(len(parts)) + 1) if names is None else names
    prefix = f"{tag}." if tag and not isinstance(tag, _Written) and len(parts) > 1 else ""
    return [(f"{prefix}{name}", part) for name, part in zip(names, parts, strict=True)]


def data_frame(
    *unnamed: Any, check_names: bool = True, strings_as_factors: bool = False, **named: Any
) -> pd.DataFrame:
    """`data.frame(...)`. Row names come from the first part that has any."""
    parts = _parts(unnamed, named)
    columns = [each for part in parts for each in _columns(*part)]
    length = max((len(v.items(part)) for _, part in columns), default=0)
    cells = [as_column(part, length) for _, part in columns]
    if strings_as_factors:
        cells = [vectors.as_factor(each) if v.is_text(v.items(each)) else each for each in cells]
    table = pd.DataFrame(dict(enumerate(cells)), index=pd.RangeIndex(length))
    for _, part in parts:
        rows = part.index if isinstance(part, pd.Series | pd.DataFrame) else table.index
        is_usable = len(rows) == length and (rows.is_unique or v.is_table(part))
        if is_usable and not rows.equals(table.index):
            table.index = rows
            break
    names = [name for name, _ in columns]
    return table.set_axis(checked_names(names) if check_names else names, axis="columns")


def as_data_frame(x: Any, name: str | None = None) -> pd.DataFrame:
    if v.is_table(x):
        return x
    if not v.is_matrix(x):
        return data_frame(x) if v.is_list(x) else data_frame((name or "", x), check_names=False)
    names = colnames(x)
    names = [
        each or f"V{at}" for at, each in enumerate([""] * ncol(x) if names is None else names, 1)
    ]
    return data_frame(set_colnames(x, names), check_names=False)


def matrix(data: Any = np.nan, nrow: Any = None, ncol: Any = None, byrow: bool = False) -> v.Matrix:
    found = v.items(data)
    if nrow is None:
        nrow = len(found) if ncol is None else -(-len(found) // v.whole(ncol))
    shape = v.whole(nrow), -(-len(found) // v.whole(nrow)) if ncol is None else v.whole(ncol)
    cells = np.resize(found if len(found) else np.nan, shape[0] * shape[1])
    return v.matrix_of(cells.reshape(shape, order="C" if byrow else "F"))


def data_matrix(x: Any) -> v.Matrix:
    """Factors and text become their codes."""
    if not v.is_table(x):
        return v.as_matrix(x)
    return v.as_matrix(with_columns(x, {name: vectors.sort_key(v.column(x, name)) for name in x}))


def transposed(x: Any) -> v.Matrix:
    return v.as_matrix(x).T


def cbind(*unnamed: Any, **named: Any) -> Any:
    parts = _parts(unnamed, named)
    if any(v.is_table(part) for _, part in parts):
        return data_frame(*parts, check_names=False)
    return _side_by_side(parts)


def _side_by_side(parts: list[Part]) -> Any:
    heights = [len(part) for _, part in parts if v.is_matrix(part)]
    height = max(heights or [vectors.length(part) for _, part in parts], default=0)
    cells, names, rows = [], [], None
    for tag, part in parts:
        if v.is_matrix(part):
            found, labels = colnames(part), rownames(part)
            names += [""] * part.shape[1] if found is None else list(found)
            cells.append(v.items(part))
        elif count := vectors.length(part):
            if count != len(v.items(part)):
                raise InputError("A matrix of lists has no translation.")
            labels = v.names_of(part) if count == height else None
            names.append("" if isinstance(tag, _Written) and not _is_name(tag) else str(tag))
            part = vectors.as_integer(part) if v.is_factor(part) else part
            cells.append(np.resize(v.items(part), height))
        else:
            continue
        rows = labels if rows is None else rows
    if not cells:
        return None
    grid = v.concatenated(cells).reshape((height, len(names)), order="F")
    return v.matrix_of(grid, rows, names if any(names) else None)


def _is_name(text: str) -> bool:
    return checked_names([text]) == [text]


def rbind(*unnamed: Any, **named: Any) -> Any:
    parts = _parts(unnamed, named)
    if not (tables := [part for _, part in parts if v.is_table(part)]):
        found = _side_by_side([(n, transposed(p) if v.is_matrix(p) else p) for n, p in parts])
        return None if found is None else found.T
    parts = [(name, part) for name, part in parts if not (v.is_table(part) and part.empty)]
    if not parts:
        return tables[0]
    if not (names := next((list(part) for _, part in parts if v.is_table(part)), None)):
        raise InputError("rbind() of an empty table and a vector has no translation.")
    blocks = [_as_rows(part, names) for _, part in parts]
    table = pd.DataFrame({name: _stacked([v.column(b, name) for b in blocks]) for name in names})
    if not all(block.index.equals(pd.RangeIndex(len(block))) for block in blocks):
        starts = np.cumsum([0, *map(len, blocks)])
        labels = [
            v.row_labels(b.index + start if b.index.equals(pd.RangeIndex(len(b))) else b.index)
            for b, start in zip(blocks, starts, strict=False)
        ]
        table.index = _made_unique(np.concatenate(labels), "")
    return table


def _as_rows(part: Any, names: list[str]) -> pd.DataFrame:
    if v.is_matrix(part):
        part = as_data_frame(part)
    elif not v.is_table(part):
        members = as_members(part)
        labels = list(part) if isinstance(part, dict) else names
        members = [members[at % len(members)] for at in range(len(labels))]
        part = data_frame(*zip(labels, members, strict=True), check_names=False)
    if sorted(part) != sorted(names):
        raise InputError(f"rbind() is given the columns {names} and {list(part)}.")
    return part


def _stacked(columns: list[Any]) -> Any:
    if not v.is_factor(columns[0]):
        return v.items(columns)
    levels = [vectors.levels(each) if v.is_factor(each) else each for each in columns]
    known = [each for each in levels if v.is_text(v.items(each))]
    return vectors.factor(v.items(columns), v.items(known), ordered=columns[0].ordered)


def bind_all(bind: Callable[..., Any], parts: Any) -> Any:
    """`do.call(rbind, parts)` or `do.call(cbind, parts)`."""
    return bind(*(parts.items() if isinstance(parts, dict) else as_members(parts)))


def _made_unique(names: Items, separator: str) -> Items:
    taken, counts, found = set(names), dict[str, int](), []
    for stem in names:
        name = stem
        while stem in counts and name in taken:
            counts[stem] += 1
            name = f"{stem}{separator}{counts[stem]}"
        counts.setdefault(stem, 0)
        taken.add(name)
        found.append(name)
    return v.objects(found)


def dim(x: Any) -> Any:
    return np.array(x.shape) if getattr(x, "ndim", 1) == 2 else None


def nrow(x: Any) -> Any:
    return index(dim(x), 1)


def ncol(x: Any) -> Any:
    return index(dim(x), 2)


def colnames(x: Any) -> Any:
    return v.axis_names(x.columns) if isinstance(x, pd.DataFrame) else None


def rownames(x: Any) -> Any:
    if v.is_table(x):
        return _made_unique(v.row_labels(x.index), ".")
    return v.axis_names(x.index) if isinstance(x, v.Matrix) else None


def _with_axis(x: Any, names: Any, axis: int) -> Any:
    x = x if v.is_table(x) else v.as_matrix(x)
    labels = pd.RangeIndex(x.shape[axis]) if names is None else list(v.texts(names))
    return x.set_axis(labels, axis=axis)


def set_rownames(x: Any, names: Any) -> Any:
    return _with_axis(x, names, 0)


def set_colnames(x: Any, names: Any) -> Any:
    return _with_axis(x, names, 1)


def complete_cases(x: Any) -> Items:
    return x.notna().all(axis=1).to_numpy() if isinstance(x, pd.DataFrame) else pd.notna(v.items(x))


def na_omit(x: Any) -> Any:
    rows = (complete_cases(x), ALL) if getattr(x, "ndim", 1) == 2 else (complete_cases(x),)
    return index(x, *rows, drop=False)


def merge(x: pd.DataFrame, y: pd.DataFrame, by: Any = None) -> pd.DataFrame:
    """The rows whose one key is in both, sorted by it."""
    keys = [name for name in x if name in y] if by is None else list(v.texts(by))
    if len(keys) != 1 or x[keys].duplicated().any() or y[keys].duplicated().any():
        raise InputError("merge() is translated for one key, whose values are not repeated.")
    joined = x.merge(y, on=keys, suffixes=(".x", ".y"))
    joined = joined[keys + [name for name in joined if name not in keys]]
    return joined.iloc[vectors.order(v.column(joined, keys[0]))].reset_index(drop=True)


def split(x: Any, f: Any) -> dict[str, Any]:
    if v.is_list(f) or v.is_table(f):
        raise InputError("Splitting by several factors has no translation.")
    groups = pd.Categorical(vectors.as_factor(f))
    rest = (ALL,) if v.is_table(x) else ()
    return {
        level: index(x, groups.codes == code, *rest, drop=False)
        for code, level in enumerate(vectors.levels(groups))
    }


def _each(x: Any) -> list[Any]:
    return [plain(x)[at : at + 1] for at in range(len(x))] if v.is_factor(x) else as_members(x)


def lapply(x: Any, function: Callable[[Any], Any]) -> Any:
    found, names = [function(each) for each in _each(x)], v.names_of(x)
    return found if names is None else listed(found, names)


def _names_to_use(x: Any) -> Any:
    is_text = not (v.is_list(x) or v.is_table(x)) and vectors.is_a(x, "character")
    return v.items(x) if is_text and v.names_of(x) is None else v.names_of(x)


def sapply(x: Any, function: Callable[[Any], Any]) -> Any:
    return simplified([function(each) for each in _each(x)], _names_to_use(x))


def mapply(function: Callable[..., Any], *parts: Any) -> Any:
    columns = [_each(part) for part in parts]
    calls = range(max(map(len, columns)))
    found = [function(*(each[at % len(each)] for each in columns)) for at in calls]
    return simplified(found, _names_to_use(parts[0]))


def simplified(results: list[Any], names: Any = None) -> Any:
    """A vector if each result is one value, a matrix if all are as long, and else a list."""
    is_atomic = all(v.is_scalar(each) or hasattr(each, "ndim") for each in results)
    lengths = {vectors.length(each) for each in results} if is_atomic else {0}
    if len(lengths) != 1 or lengths == {0}:
        if results and all(map(v.is_list, results)) and len(set(map(len, results))) == 1:
            raise InputError("A matrix of lists has no translation.")
        return results if names is None else listed(results, names)
    if any(map(v.is_table, results)):
        raise InputError("A matrix of lists has no translation.")
    if lengths == {1}:
        tags = [""] * len(results) if names is None else names
        return vectors.combined(list(zip(tags, results, strict=True)))
    cells = v.items(results).reshape((-1, len(results)), order="F")
    return v.matrix_of(cells, v.names_of(results[0]), names)


def apply(x: Any, margin: Any, function: Callable[[Any], Any]) -> Any:
    x = v.as_matrix(x)
    if list(v.items(margin)) == [1, 2]:
        return v.like(v.items([v.single(function(each)) for each in as_members(x)]), x)
    x = {1: x, 2: x.T}[v.whole(margin)]
    names = colnames(x)
    found = simplified([function(v.vector(row, names)) for row in x.to_numpy()], rownames(x))
    is_flat = not (v.is_list(found) or v.is_matrix(found))
    return v.vector(plain(found), rownames(x)) if is_flat else found


def tapply(x: Any, groups: Any, function: Callable[[Any], Any]) -> Any:
    parts = split(x, groups)
    found = [v.single(function(part)) if len(part) else np.nan for part in parts.values()]
    return v.vector(v.items(found), list(parts))

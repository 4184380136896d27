"""Making, converting, ordering and naming vectors and factors."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyref.core.decimals import base_number
from pyref.core.errors import InputError
from pyref.core.labels import dictionary_order
from pyref.r import values as v
from pyref.r.indexing import ALL, as_members, index, listed, plain
from pyref.r.operators import is_in, match
from pyref.r.values import Items
from pyref.random import RRandom

__all__ = [
    *("append", "as_character", "as_integer", "as_logical", "as_numeric", "as_vector", "c"),
    *("colon", "cut", "droplevels", "duplicated", "factor", "head", "intersect", "is_a", "length"),
    *("levels", "members", "names", "one_to", "order", "rep", "rev", "sample", "seq", "set_levels"),
    *("set_names", "setdiff", "sort", "tail", "union", "unique", "unlist", "unname", "which"),
    *("as_factor", "as_list", "relevel", "which_max", "which_min"),
]

members = as_members


def c(*parts: Any, **named: Any) -> Any:
    """`c(...)`. Its arguments must be all named, or have the named ones last."""
    pairs = [("", part) for part in parts] + list(named.items())
    pairs = [(tag, part) for tag, part in pairs if part is not None]
    if not any(v.is_list(part) or v.is_table(part) for _, part in pairs):
        return combined(pairs)
    found = [each for _, part in pairs for each in as_members(part)]
    tags = _tags(pairs)
    return found if tags is None else listed(found, tags)


def _tags(pairs: list[tuple[str, Any]]) -> Items | None:
    if not any(tag or v.names_of(part) is not None for tag, part in pairs):
        return None
    tags = []
    for tag, part in pairs:
        inner, count = v.names_of(part), length(part)
        for place, name in enumerate([""] * count if inner is None else inner, 1):
            numbered = f"{tag}{place}" if tag and count > 1 else tag
            tags.append(f"{tag}.{name}" if tag and name else name or numbered)
    return v.objects(tags)


def combined(pairs: list[tuple[str, Any]]) -> Any:
    parts = [part for _, part in pairs]
    if not parts:
        return None
    if all(map(v.is_factor, parts)):
        found = factor(v.items(parts), unique(v.items([levels(part) for part in parts])))
    else:
        found = v.items([as_integer(part) if v.is_factor(part) else part for part in parts])
    return v.vector(found, _tags(pairs))


def unlist(x: Any, use_names: bool = True) -> Any:
    if not (v.is_list(x) or v.is_table(x)):
        return x
    tags = v.names_of(x)
    pairs = zip([""] * length(x) if tags is None else tags, map(unlist, as_members(x)), strict=True)
    found = combined([(tag, part) for tag, part in pairs if part is not None])
    return found if use_names else unname(found)


def append(x: Any, values: Any) -> Any:
    return c(x, values)


def length(x: Any) -> int:
    if v.is_table(x):
        return x.shape[1]
    return len(x) if v.is_list(x) else len(v.items(x))


def colon(start: Any, end: Any) -> Items:
    """`start:end`, which counts down if it must."""
    start, end = v.single(start), v.single(end)
    steps = np.arange(int(abs(end - start) + 1 + 2.0**-23))
    return (int(start) if start == int(start) else start) + (steps if end >= start else -steps)


def one_to(n: Any) -> Items:
    """`1:n`, which refuses to count down."""
    if v.single(n) < 1:
        raise InputError(f"1:{n} counts down in R, which is seldom meant.")
    return colon(1, n)


def seq(start: Any = None, to: Any = None, by: Any = None, length_out: Any = None) -> Items:
    if to is None and by is None and length_out is None:
        return colon(1, start) if length(start) == 1 else np.arange(length(start)) + 1
    start, to, by = (None if each is None else v.single(each) for each in (start, to, by))
    if length_out is not None:
        steps = np.arange(math.ceil(v.single(length_out)))
        if start is None or to is None:
            by = 1 if by is None else by
            if to is not None:
                return to - steps[::-1] * by
            return (1 if start is None else start) + steps * by
        found = start + steps * ((to - start) / max(len(steps) - 1, 1))
        return np.append(found[:-1], to) if len(found) > 1 else found
    start, to = (1 if each is None else each for each in (start, to))
    if by is None or start == to:
        return colon(start, to)
    if by == 0 or (count := (to - start) / by) < 0:
        raise InputError(f"Steps of {by} do not lead from {start} to {to}.")
    found = start + np.arange(int(count + 1e-10) + 1) * by
    return np.minimum(found, to) if by > 0 else np.maximum(found, to)


def rep(x: Any, times: Any = 1, length_out: Any = None, each: Any = 1) -> Any:
    at = np.repeat(np.arange(length(x)) + 1, v.whole(each))
    counts = v.numbers(times).astype(int)
    if length_out is not None:
        return index(x, np.resize(at, v.whole(length_out)))
    return index(x, np.tile(at, counts[0]) if len(counts) == 1 else np.repeat(at, counts))


def rev(x: Any) -> Any:
    return index(x, np.arange(length(x), 0, -1))


def head(x: Any, n: int = 6) -> Any:
    return _part(x, slice(v.whole(n)))


def tail(x: Any, n: int = 6) -> Any:
    return _part(x, slice(-v.whole(n), None if v.whole(n) else 0))


def _part(x: Any, kept: slice) -> Any:
    if getattr(x, "ndim", 1) == 2:
        return index(x, np.arange(len(x))[kept] + 1, ALL, drop=False)
    return index(x, np.arange(length(x))[kept] + 1)


def sample(rng: RRandom, x: Any, size: Any = None, replace: bool = False, prob: Any = None) -> Any:
    """`sample(x, ...)`, which takes one number n for 1 to n."""
    size = None if size is None else v.whole(size)
    if length(x) == 1 and is_a(x, "numeric") and v.single(x) >= 1:
        return rng.sample(v.single(x), size, replace, prob)
    return index(x, rng.sample_positions(length(x), size, replace, prob) + 1)


def _bare(found: Items, x: Any) -> Any:
    return found[0] if v.is_scalar(x) else found


def as_vector(x: Any) -> Any:
    return x if v.is_list(x) else _bare(v.items(x), x)


def as_numeric(x: Any) -> Any:
    """A factor gives its codes, and text that is no number gives NA."""
    if (v.is_list(x) or v.is_table(x)) and any(length(each) != 1 for each in as_members(x)):
        raise InputError("A list can become numbers only if each item is one value.")
    if v.is_list(x) or v.is_table(x):
        return v.numbers([as_numeric(each) for each in as_members(x)])
    if v.is_factor(x):
        return v.numbers(match(x, levels(x)))
    found = v.items(x)
    return _bare(np.array(list(map(_read, found))) if v.is_text(found) else v.numbers(found), x)


def _read(text: Any) -> float:
    try:
        number = float.fromhex(text) if "x" in str(text).lower() else float(text)
    except ValueError:
        return math.nan
    if "_" in str(text):
        return math.nan
    return (
        base_number(text.strip()) if math.isfinite(number) and "x" not in text.lower() else number
    )


def as_integer(x: Any) -> Any:
    found = np.trunc(v.numbers(as_numeric(x)))
    fits = np.abs(found) < 2**31
    return _bare(found.astype(int) if fits.all() else np.where(fits, found, np.nan), x)


def as_character(x: Any) -> Any:
    return _bare(v.texts(x), x)


def as_logical(x: Any) -> Any:
    found = v.truths(x)
    return _bare(v.logicals(found == 1, np.isnan(found)), x)


def is_a(x: Any, what: str) -> bool:
    """`is.numeric(x)`, `is.factor(x)` and so on."""
    checks = {"factor": v.is_factor, "data.frame": v.is_table, "matrix": v.is_matrix}
    if what in checks:
        return checks[what](x)
    if what == "list" or x is None or v.is_list(x) or v.is_table(x) or v.is_factor(x):
        return what == "list" and (v.is_list(x) or v.is_table(x))
    found = v.items(x)
    return what == (
        "character" if v.is_text(found) else "logical" if v.is_logical(found) else "numeric"
    )


def names(x: Any) -> Any:
    return v.names_of(x)


def set_names(x: Any, names: Any) -> Any:
    """`names(x) <- names`."""
    if names is None:
        return unname(x)
    found = index(v.texts(names), np.arange(length(x)) + 1)
    if v.is_table(x):
        return x.set_axis(list(found), axis="columns")
    return listed(as_members(x), found) if v.is_list(x) else v.vector(plain(x), found)


def unname(x: Any) -> Any:
    if isinstance(x, pd.DataFrame):
        return v.matrix_of(v.as_matrix(x).to_numpy())
    return as_members(x) if v.is_list(x) else plain(x) if isinstance(x, pd.Series) else x


def sort_key(x: Any) -> Items:
    """Numbers that sort as `x` does."""
    if v.is_factor(x) or v.is_text(v.items(x)):
        return as_numeric(as_factor(x))
    return v.numbers(x)


def order(*keys: Any, decreasing: bool = False) -> Items:
    """Zero-based. Ties keep their order, and NA comes last."""
    return np.lexsort([sort_key(key) * (-1 if decreasing else 1) for key in reversed(keys)])


def sort(x: Any, decreasing: bool = False) -> Any:
    at = order(x, decreasing=decreasing)
    return index(x, at[~pd.isna(v.items(x))[at]] + 1)


def duplicated(x: Any) -> Items:
    return (x if isinstance(x, pd.DataFrame) else pd.Series(v.items(x))).duplicated().to_numpy()


def unique(x: Any) -> Any:
    if v.is_list(x):
        raise InputError("unique() of a list has no translation.")
    return (x if isinstance(x, pd.DataFrame) else plain(x))[~duplicated(x)]


def setdiff(x: Any, y: Any) -> Any:
    return unique(v.items(x)[~is_in(v.items(x), y)])


def intersect(x: Any, y: Any) -> Any:
    found = v.alike([v.items(x), v.items(y)])[0]
    return unique(found[is_in(found, y)])


def union(x: Any, y: Any) -> Any:
    return unique(v.items([x, y]))


def which(x: Any) -> Any:
    """`which(x)`: one-based, with names."""
    return _named_places(x, np.flatnonzero(v.where_true(x)))


def _named_places(x: Any, at: Items) -> Any:
    return v.vector(at + 1, None if (found := v.names_of(x)) is None else found[at])


def which_min(x: Any) -> Any:
    return _first(x, order(v.numbers(x)))


def which_max(x: Any) -> Any:
    return _first(x, order(v.numbers(x), decreasing=True))


def _first(x: Any, ordered: Items) -> Any:
    if np.isnan(v.numbers(x)).all():
        raise InputError("There is no least or greatest value, as all are NA.")
    return ordered[0] + 1 if v.names_of(x) is None else _named_places(x, ordered[:1])


def factor(x: Any, levels: Any = None, labels: Any = None, ordered: bool | None = None) -> Any:
    found = v.items(x)
    if ordered is None:
        ordered = v.is_factor(x) and pd.Categorical(x).ordered
    if levels is None:
        present = pd.unique(found[~pd.isna(found)])
        if v.is_factor(x):
            levels = intersect(pd.Categorical(x).categories, present)
        else:
            levels = sorted(present, key=dictionary_order if v.is_text(found) else None)
    known = [each for each in dict.fromkeys(v.texts(_floats(levels, found))) if each == each]
    codes = np.nan_to_num(match(v.texts(found), v.objects(known))).astype(int) - 1
    made = pd.Categorical.from_codes(codes, known, ordered=ordered)
    if labels is not None and length(labels) == 1 < len(known):
        labels = [f"{v.single(labels)}{place + 1}" for place in range(len(known))]
    return made if labels is None else set_levels(made, labels)


def _floats(levels: Any, found: Items) -> Items:
    """Levels in the type of the values, so that both give the same labels."""
    known = v.items(levels)
    return known.astype(found.dtype) if known.dtype.kind + found.dtype.kind == "if" else known


def as_factor(x: Any) -> Any:
    return x if v.is_factor(x) else factor(x)


def levels(x: Any) -> Any:
    return v.texts(pd.Categorical(x).categories) if v.is_factor(x) else None


def set_levels(x: Any, labels: Any) -> Any:
    """`levels(x) <- labels`. Levels that are given one label become one."""
    if not v.is_factor(x) or (v.is_list(labels) and isinstance(labels, dict)):
        raise InputError("Levels can be set only on a factor, and from a vector.")
    old, new = pd.Categorical(x), v.texts(labels)
    if len(new) < len(old.categories):
        raise InputError(f"{len(new)} labels are too few for {len(old.categories)} levels.")
    return factor(
        index(new, np.where(old.codes < 0, np.nan, old.codes + 1.0)), new, None, old.ordered
    )


def relevel(x: Any, ref: Any) -> Any:
    first = index(levels(x), ref) if is_a(ref, "numeric") else ref
    if not is_in(v.single(first), levels(x)):
        raise InputError(f"{ref!r} is not a level of the factor.")
    return factor(x, union(first, levels(x)))


def as_list(x: Any) -> Any:
    if v.is_factor(x):
        raise InputError("A factor as a list has no translation.")
    return as_members(x) if names(x) is None else listed(as_members(x), names(x))


def droplevels(x: Any) -> Any:
    if not v.is_table(x):
        return factor(x)
    return x.assign(**{name: factor(part) for name, part in x.items() if v.is_factor(part)})


def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
) -> Any:
    found, edges = v.numbers(x), np.sort(v.numbers(breaks))
    if len(edges) == 1:
        low, high = np.nanmin(found), np.nanmax(found)
        edges = seq(low, high, length_out=int(edges[0]) + 1)
        edges[[0, -1]] = low - (high - low) / 1000, high + (high - low) / 1000
    if len(set(edges)) < len(edges):
        raise InputError("The breaks of cut() are not all different.")
    places = np.searchsorted(edges, found, "left" if right else "right").astype(float)
    if include_lowest:
        places[found == edges[0 if right else -1]] = 1 if right else len(edges) - 1
    places[(places < 1) | (places >= len(edges))] = np.nan
    if labels is False:
        return places
    if labels is None:
        labels = _intervals(edges, include_lowest, right)
    return factor(places, np.arange(1, len(edges)), labels)


def _intervals(edges: Items, include_lowest: bool, right: bool) -> list[str]:
    for digits in range(3, 13):
        shown = [f"{edge + 0.0:.{digits}g}".replace("inf", "Inf") for edge in edges]
        if len(set(shown)) == len(shown):
            break
    labels = []
    for place in range(len(edges) - 1):
        is_closed = include_lowest and place == (0 if right else len(edges) - 2)
        opening, closing = "[]" if is_closed else "(]" if right else "[)"
        labels.append(f"{opening}{shown[place]},{shown[place + 1]}{closing}")
    return labels

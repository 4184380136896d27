"""The candidates to tune over, and the fits that are needed to score them."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyref.caret.methods import Method
from pyref.caret.methods.record import NO_PARAMETER, Grid, expand_grid
from pyref.core.arrays import Floats, Ints
from pyref.core.design import Design, as_numbers
from pyref.core.errors import InputError, require_choice, require_count
from pyref.core.inputs import as_table, require_complete
from pyref.random import RRandom


class Fit(NamedTuple):
    """One model to fit on each resample, and the rows of the grid that it scores."""

    tuning: dict[str, Any]
    candidates: list[int]
    stages: list[Any]
    """The staged parameter's value for each candidate; empty if the method has none."""


def make_grid(
    method: Method,
    given: Grid | None,
    length: int,
    search: str,
    design: Design,
    target: Floats,
    rng: RRandom,
) -> pd.DataFrame:
    """The distinct candidates, with columns in the order of caret's results."""
    if given is not None:
        grid = checked_grid(method, given)
    else:
        make = method.grid if search == "grid" else method.random_grid
        grid = make(design, target, require_count("tune_length", length), rng)
    first_rows = {tuple(values): row for row, values in reversed(list(enumerate(_rows(grid))))}
    grid = grid.take(sorted(first_rows.values())).reset_index(drop=True)
    if method.staged_by and len(grid) > 1:
        grid = grid[list(method.staged_by)].take(order_by(grid, method.staged_by))
        return (method.arrange(grid) if method.arrange else grid).reset_index(drop=True)
    return grid


def checked_grid(method: Method, given: Grid) -> pd.DataFrame:
    if not isinstance(given, Mapping | pd.DataFrame):
        raise InputError("tune_grid must be a dictionary of values, or a data frame of candidates.")
    grid = as_table(expand_grid(given) if isinstance(given, Mapping) else given)
    grid = grid.rename(columns=lambda name: name.removeprefix("."))  # old caret's spelling
    for name in grid.columns:
        require_choice("tuning parameter", name, method.parameters)
        if name != NO_PARAMETER:
            as_numbers(name, grid[name])
    if absent := [name for name in method.parameters if name not in grid.columns]:
        raise InputError(f"tune_grid lacks {', '.join(absent)}.")
    if grid.empty:
        raise InputError("tune_grid has no candidates.")
    require_complete(grid)
    return grid


def plan_fits(method: Method, grid: pd.DataFrame) -> list[Fit]:
    """The fits in caret's order, which decides the seed that each one gets."""
    candidates = [
        (row, dict(zip(grid, values, strict=True))) for row, values in enumerate(_rows(grid))
    ]
    if not method.staged_by:
        return [Fit(tuning, [row], []) for row, tuning in candidates]
    *shared, staged = method.staged_by
    fits = []
    for _, group in groupby(candidates, lambda candidate: [candidate[1][name] for name in shared]):
        rows, tunings = zip(*group, strict=True)
        fits.append(Fit(tunings[-1], list(rows), [tuning[staged] for tuning in tunings]))
    return fits


def order_by(table: pd.DataFrame, names: Sequence[str], descending: Collection[str] = ()) -> Ints:
    """The positions of the rows, in a stable sort by some columns."""
    ranks = [
        np.unique(table[name].to_numpy(), return_inverse=True)[1]
        * (-1 if name in descending else 1)
        for name in reversed(names)
    ]
    return np.lexsort([np.arange(len(table)), *ranks])


def _rows(grid: pd.DataFrame) -> list[tuple[Any, ...]]:
    return list(zip(*(values.tolist() for _, values in grid.items()), strict=True))

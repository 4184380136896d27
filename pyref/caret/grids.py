"""The candidates to tune over, and the fits that are needed to score them."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from pyref.caret.methods import Method
from pyref.caret.methods.record import expand_grid
from pyref.core.arrays import Floats
from pyref.core.design import Design, as_numbers
from pyref.core.errors import InputError, require_choice, require_count
from pyref.core.inputs import as_table, require_complete
from pyref.random import RRandom

Grid: TypeAlias = Mapping[str, Any] | pd.DataFrame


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
    grid = grid.drop_duplicates(ignore_index=True)
    if method.staged_by and len(grid) > 1:
        grid = grid[list(method.staged_by)].sort_values(list(method.staged_by))
        return (method.arrange(grid) if method.arrange else grid).reset_index(drop=True)
    return grid


def checked_grid(method: Method, given: Grid) -> pd.DataFrame:
    if not isinstance(given, Mapping | pd.DataFrame):
        raise InputError("tune_grid must be a dictionary of values, or a data frame of candidates.")
    grid = as_table(expand_grid(given) if isinstance(given, Mapping) else given)
    grid = grid.rename(columns=lambda name: name.removeprefix("."))  # old caret's spelling
    for name in grid.columns:
        require_choice("tuning parameter", name, method.parameters)
        as_numbers(name, grid[name])
    if absent := [name for name in method.parameters if name not in grid.columns]:
        raise InputError(f"tune_grid lacks {', '.join(absent)}.")
    if grid.empty:
        raise InputError("tune_grid has no candidates.")
    require_complete(grid)
    return grid


def plan_fits(method: Method, grid: pd.DataFrame) -> list[Fit]:
    """The fits in caret's order, which decides the seed that each one gets."""
    candidates = list(enumerate(grid.to_dict("records")))
    if not method.staged_by:
        return [Fit(tuning, [row], []) for row, tuning in candidates]
    *shared, staged = method.staged_by
    fits = []
    for _, group in groupby(candidates, lambda candidate: [candidate[1][name] for name in shared]):
        rows, tunings = zip(*group, strict=True)
        fits.append(Fit(tunings[-1], list(rows), [tuning[staged] for tuning in tunings]))
    return fits
